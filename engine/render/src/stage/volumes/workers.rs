//! The threads that read chunks and mesh them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use bytemuck::Zeroable;
use dh_content::voxels::{Container, Face, Finish, Purpose};
use dh_geometry::{Aabb, Mesh};

use super::stream::Key;
use crate::stage::meshes::Vertex;

/// The most faces in one draw.
pub(super) const PAGE_FACES: usize = 2048;
const MOST_THREADS: usize = 6;

/// Some faces of one chunk, in one finish.
pub(super) struct Sheet {
    /// Padded to a power of two. With so few lengths, what one chunk gives back fits the next.
    pub(super) vertices: Vec<Vertex>,
    pub(super) faces: u32,
    pub(super) finish: Finish,
    pub(super) bounds: Aabb,
}

impl Sheet {
    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&*self.vertices) as u64
    }

    fn of(faces: &[Face]) -> Self {
        let mesh = Mesh {
            vertices: faces.iter().flat_map(Face::vertices).collect(),
            second_uvs: faces.iter().flat_map(|it| it.light).collect(),
            ..Mesh::default()
        };
        let mut vertices = Vec::from_iter(Vertex::all_of(&mesh));
        vertices.resize(vertices.len().next_power_of_two(), Vertex::zeroed());
        Self {
            vertices,
            faces: faces.len() as u32,
            finish: faces[0].finish,
            bounds: Aabb::from_points(faces.iter().flat_map(|it| it.corners)),
        }
    }
}

type Order = (Key, Arc<Container>);
type Made = (Key, Vec<Sheet>);

/// They start with the first order, and end when this is dropped.
#[derive(Default)]
pub(super) struct Workers(Option<Running>);

struct Running {
    orders: Sender<Order>,
    done: Sender<Made>,
    made: Receiver<Made>,
}

impl Workers {
    pub(super) fn order(&mut self, key: Key, container: Arc<Container>) {
        let running = self.0.get_or_insert_with(Running::start);
        // Where no thread would start, the work is done here.
        if let Err(unsent) = running.orders.send((key, container)) {
            running.done.send(make(unsent.0)).ok();
        }
    }

    /// With `waits`, an order must be outstanding.
    pub(super) fn take(&self, waits: bool) -> Option<Made> {
        let made = &self.0.as_ref()?.made;
        match waits {
            true => made.recv().ok(),
            false => made.try_recv().ok(),
        }
    }
}

impl Running {
    fn start() -> Self {
        let ((orders, queue), (done, made)) = (channel::<Order>(), channel());
        let queue = Arc::new(Mutex::new(queue));
        let cores = thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..(cores - 1).clamp(1, MOST_THREADS) {
            let (queue, done) = (queue.clone(), done.clone());
            let next = move || queue.lock().unwrap_or_else(PoisonError::into_inner).recv();
            let work = move || {
                while let Ok(order) = next()
                    && done.send(make(order)).is_ok()
                {}
            };
            let thread = thread::Builder::new().name("voxel mesher".into());
            thread.spawn(work).ok();
        }
        Self { orders, done, made }
    }
}

/// A frame may be waiting for the answer, so even a panic gives one.
fn make((key, container): Order) -> Made {
    let sheets = AssertUnwindSafe(|| {
        let mut faces = container.faces(key.address, Purpose::Picture(key.lighting));
        faces.sort_by_key(|face| face.finish as u8);
        let alike = faces.chunk_by(|one, next| one.finish == next.finish);
        let pages = alike.flat_map(|faces| faces.chunks(PAGE_FACES));
        pages.map(Sheet::of).collect()
    });
    (key, catch_unwind(sheets).unwrap_or_default())
}
