//! Voxel volumes. Each is a look of its own, whose surfaces are the chunks that have been streamed in.

mod stream;
mod workers;

use std::ops::Range;
use std::sync::Arc;

use dh_content::voxels::{Face, Finish, Volume};
use dh_content::{Assets, VoxelLighting};
use dh_geometry::{Aabb, Camera, Projection, Ray};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use self::stream::{Key, Stream, Wanted};
use self::workers::PAGE_FACES;
use super::looks::{LookId, Surface};
use super::{Stage, Triangles};
use crate::gpu::Gpu;
use crate::{Streamed, View};

/// The eye is rounded to so many metres, so that the chunks are seldom chosen anew.
const STRIDE: f32 = 4.0;

struct Standing {
    volume: Arc<Volume>,
    look: LookId,
    /// The transform and the point that its chunks were chosen for.
    sight: Option<(Affine3A, Vec3)>,
    /// How many surfaces its look has for each finish.
    rooms: [usize; Finish::ALL.len()],
    is_outdated: bool,
}

#[derive(Default)]
pub(crate) struct Volumes {
    by_slot: FxHashMap<usize, Standing>,
    stream: Stream,
    /// The distance that the chunks were chosen within. None once a volume has gone.
    reach: Option<f32>,
    /// The indices that all pages share, plain and mirrored.
    indices: [Option<Range<u32>>; 2],
}

impl Volumes {
    pub(crate) fn figures(&self) -> Streamed {
        self.stream.figures
    }
}

impl Stage {
    /// Takes on the volume that stands in a slot, and returns its look.
    pub(super) fn take_volume(&mut self, slot: usize, volume: &Arc<Volume>) -> LookId {
        let standing = (self.volumes.by_slot.entry(slot)).or_insert_with(|| Standing {
            volume: volume.clone(),
            look: self.looks.add_chunked(),
            sight: None,
            rooms: Default::default(),
            is_outdated: true,
        });
        if std::mem::replace(&mut standing.volume, volume.clone()) != *volume {
            (standing.sight, standing.is_outdated) = (None, true);
        }
        self.looks.chunked(standing.look).bounds = volume.bounds;
        standing.look
    }

    pub(super) fn drop_volume(&mut self, slot: usize) {
        if self.volumes.by_slot.remove(&slot).is_some() {
            self.volumes.reach = None;
        }
    }

    /// Brings the chunks up to date with the view, as far as they have been meshed.
    pub(super) fn stream(&mut self, gpu: &Gpu, assets: &Assets, view: &View) {
        self.choose_chunks(view);
        // Other meshes share the buffer.
        let budget = (view.streaming.budget).min(gpu.device.limits().max_buffer_size / 4 * 3);
        let changed = (self.volumes.stream).advance(&mut self.meshes, budget, view.streaming.waits);
        let mut by_slot = std::mem::take(&mut self.volumes.by_slot);
        for (&slot, standing) in &mut by_slot {
            let (transform, volume) = (self.instances.get(slot).transform(), &standing.volume);
            let mut is_changed = std::mem::take(&mut standing.is_outdated);
            if is_changed {
                self.disturb(self.bounds);
            }
            for (_, bounds) in changed.iter().filter(|it| it.0.is_of(volume)) {
                self.disturb(bounds.transformed(&transform));
                is_changed = true;
            }
            if is_changed {
                self.list_pages(gpu, assets, standing, is_mirror(&transform));
            }
        }
        self.volumes.by_slot = by_slot;
    }

    fn choose_chunks(&mut self, view: &View) {
        let (volumes, reach) = (&mut self.volumes, view.streaming.reach);
        let mut is_stale = volumes.reach.replace(reach) != Some(reach);
        for (&slot, standing) in &mut volumes.by_slot {
            let transform = self.instances.get(slot).transform();
            let camera = view.streaming.around.as_ref().unwrap_or(&view.camera);
            let focus = focus(camera, &transform, &standing.volume);
            let before = (standing.sight).replace((transform, (focus / STRIDE).round() * STRIDE));
            is_stale |= before != standing.sight;
            standing.is_outdated |=
                before.map(|it| is_mirror(&it.0)) != Some(is_mirror(&transform));
        }
        if !is_stale {
            return;
        }
        let mut wanted = Vec::new();
        for Standing { volume, sight, .. } in volumes.by_slot.values() {
            let (transform, focus) = sight.expect("each was just given one");
            let nearest = |from: Vec3, bounds: &Aabb| {
                let bounds = bounds.transformed(&transform);
                from.max(bounds.min).min(bounds.max)
            };
            let distance = |from: Vec3, bounds: &Aabb| from.distance(nearest(from, bounds));
            // Measured from an eye outside it, a volume would be gone when it is framed.
            let entry = nearest(focus, &volume.bounds);
            let want = |address, bounds: &Aabb| {
                wanted.push(Wanted {
                    key: Key::new(volume, address),
                    container: volume.container.clone(),
                    distance: distance(focus, bounds),
                });
            };
            volume.each_chunk(|bounds| distance(entry, bounds) <= reach, want);
        }
        volumes.stream.want(wanted);
    }

    fn list_pages(&mut self, gpu: &Gpu, assets: &Assets, standing: &mut Standing, mirrored: bool) {
        let indices = &mut self.volumes.indices[usize::from(mirrored)];
        if indices.is_none() {
            let faces =
                (0..PAGE_FACES as u32).flat_map(|face| Face::INDICES.map(|it| 4 * face + it));
            *indices = self.meshes.add_indices(&Vec::from_iter(faces), mirrored);
        }
        let Some(first) = indices.as_ref().map(|it| it.start) else {
            return;
        };
        let pages = self.volumes.stream.pages_of(&standing.volume);
        let is_lit = standing.volume.lighting != VoxelLighting::Stored;
        let mut surfaces = Vec::new();
        for (finish, room) in Finish::ALL.into_iter().zip(&mut standing.rooms) {
            let material = (self.materials).id(gpu, assets, Some(&finish.barcode(is_lit)));
            let start = surfaces.len();
            surfaces.extend(pages.iter().filter(|it| it.finish == finish).map(|page| {
                let triangles = Triangles {
                    indices: first..first + page.faces * Face::INDICES.len() as u32,
                    base_vertex: page.vertices.start as i32,
                };
                Surface::new(triangles, page.bounds, material)
            }));
            if surfaces.len() - start > *room {
                *room = (surfaces.len() - start).next_power_of_two();
            }
            surfaces.resize_with(start + *room, || Surface::spare(material));
        }
        let look = self.looks.chunked(standing.look);
        self.batches.resurface(standing.look, look, surfaces);
    }
}

fn is_mirror(transform: &Affine3A) -> bool {
    transform.matrix3.determinant() < 0.0
}

/// The point that chunks are streamed around. How far off an orthographic eye is means nothing, so
/// what is in the middle of its picture stands in for it.
fn focus(camera: &Camera, transform: &Affine3A, volume: &Volume) -> Vec3 {
    if let Projection::Perspective { .. } = camera.projection {
        return camera.eye;
    }
    let ray = Ray::new(camera.eye, camera.forward());
    let middle = transform.transform_point3(volume.bounds.center());
    let met = volume.hit(&ray.transformed(&transform.inverse()), f32::INFINITY);
    ray.at(met.map_or((middle - ray.origin).dot(ray.direction), |it| it.0))
}
