//! The real client with the editor open, offscreen, on a map that is written for it.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dh_compiler::{MapSource, Progress, Workspace};
use dh_editor::{MapReload, Options};
use dh_engine::{Client, Preferences};
use dh_world::{Link, LocalLink, Replica, Request, Scene, Server, Ticket, Update};
use glam::{Vec2, Vec3};
use halcyon::{Event, Gpu, Offscreen, PointerButton};
use tempfile::TempDir;

/// How a part of a benchmark ended.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Fails the run unless it showed what it claims to.
pub fn ensure(holds: bool, otherwise: &str) -> Outcome {
    holds.then_some(()).ok_or_else(|| otherwise.into())
}

const PALLET: &str = "bench";
const MAP: &str = "level.dh-map";
const MATERIALS: usize = 8;
/// The records of a room: a folder, a lamp and boxes.
pub const ROOM: usize = 100;
const FRAME: f64 = 1.0 / 60.0;

/// A client that is editing, and the host that feeds it.
pub struct Session {
    /// The game, with the editor plugged in.
    pub client: Client,
    /// What sends it input and runs its frames.
    pub host: Offscreen,
    sent: Arc<AtomicUsize>,
    _folder: TempDir,
}

impl Session {
    /// The interface is 1600 × 900, drawn at a quarter of that size.
    pub fn drawn(gpu: &Gpu, objects: usize) -> Outcome<Self> {
        Self::open(drawing_host(gpu), objects, |_| Ok(()))
    }

    /// Like [`Self::drawn`], on a map of these records. Its slots are `paint0` to `paint7`.
    pub fn drawn_on(gpu: &Gpu, records: &str) -> Outcome<Self> {
        Self::drawn_among(gpu, records, |_| Ok(()))
    }

    /// Like [`Self::drawn_on`], in a pallet that `furnish` adds files to.
    pub fn drawn_among(
        gpu: &Gpu,
        records: &str,
        furnish: impl FnOnce(&Path) -> Outcome,
    ) -> Outcome<Self> {
        Self::open(drawing_host(gpu), 0, |pallet| {
            fs::write(pallet.join(MAP), map_of(records))?;
            furnish(pallet)
        })
    }

    /// The interface is 1600 × 900, and goes as far as its paint list.
    pub fn described(objects: usize) -> Outcome<Self> {
        Self::open(Offscreen::new([1600, 900], 1.0), objects, |_| Ok(()))
    }

    /// Like [`Self::described`], with one room, in a pallet that `furnish` adds files to.
    pub fn furnished(furnish: impl FnOnce(&Path) -> Outcome) -> Outcome<Self> {
        Self::open(Offscreen::new([1600, 900], 1.0), ROOM, furnish)
    }

    fn open(
        host: Offscreen,
        objects: usize,
        furnish: impl FnOnce(&Path) -> Outcome,
    ) -> Outcome<Self> {
        let folder = tempfile::tempdir()?;
        let (workspace, source) = level(folder.path(), objects)?;
        furnish(&folder.path().join(PALLET))?;
        let library = workspace.load(&source, &Progress::new())?.library;
        let server = Server::new(Scene::new(source.barcode.clone(), Arc::new(library))?);
        let (link, scene) = LocalLink::host(Arc::new(Mutex::new(server)));
        let sent = Arc::<AtomicUsize>::default();
        let replica = Replica::new(scene, Counted(link, sent.clone()));
        let mut options = Options::default();
        options.reload = MapReload::Never;
        let client = Client::new(replica, Preferences::open(&folder.path().join("config")))
            .with_module(dh_editor::plug_with(workspace, source, options));
        let mut session = Self {
            client,
            host,
            sent,
            _folder: folder,
        };
        // As on a GPU, where a moving picture is never a draft.
        session.run("set client.softwareDraftRows 0")?;
        session.run("editor")?;
        ensure(
            session.client.game().is_editing(),
            "the editor did not open",
        )?;
        session.look_ahead()?;
        Ok(session)
    }

    /// Puts the camera at a corner of the level, looking over all of it.
    pub fn look_ahead(&mut self) -> Outcome {
        self.run("camera.look -14 12 -12 4 0 6")
    }

    /// Runs a console line, and the frames that carry it out.
    pub fn run(&mut self, line: &str) -> Outcome {
        self.client.run(line)?;
        for _ in 0..3 {
            self.host.frame(&mut self.client, FRAME);
        }
        Ok(())
    }

    /// One frame, from the input that is waiting until its commands have been submitted and run.
    pub fn frame(&mut self) -> Outcome {
        self.host.frame(&mut self.client, FRAME);
        Ok(self.host.draw(&mut self.client)?)
    }

    /// One frame that is not drawn. Returns whether another is wanted, at once or later.
    pub fn step(&mut self) -> bool {
        self.host
            .frame(&mut self.client, FRAME)
            .next_frame
            .is_some()
    }

    /// Runs frames until work on another thread has made the scene so, for up to two minutes.
    pub fn wait_until(&mut self, is_so: impl Fn(&Scene) -> bool) -> Outcome {
        for _ in 0..12_000 {
            if is_so(self.client.game().scene()) {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(10));
            self.step();
        }
        Err("the editor did not finish its work".into())
    }

    /// How many messages with edits the client has sent.
    pub fn messages(&self) -> usize {
        self.sent.load(Ordering::Relaxed)
    }

    /// Sends an event, and runs a frame that is not drawn.
    pub fn send(&mut self, event: Event) {
        self.host.send(event);
        self.host.frame(&mut self.client, FRAME);
    }

    /// Presses or releases a button at a point.
    pub fn button(&mut self, at: Vec2, button: PointerButton, pressed: bool) {
        self.send(Event::PointerMoved(at));
        self.send(Event::Button { button, pressed });
    }

    /// Where the picture shows a box.
    pub fn position(&mut self, id: &str) -> Outcome<Vec3> {
        let scene = self.client.game().scene();
        let object = scene.handle(id).and_then(|handle| scene.get(handle));
        Ok(object.ok_or("a box is missing")?.world().translation.into())
    }
}

/// Writes a pallet into `folder`, with a map of this many records. Its boxes are `box2`, `box3` and so on.
pub fn level(folder: &Path, objects: usize) -> Outcome<(Workspace, MapSource)> {
    let pallet = folder.join(PALLET);
    fs::create_dir(&pallet)?;
    fs::write(pallet.join("pallet.dh"), r#"{"id": "bench"}"#)?;
    for index in 0..MATERIALS {
        fs::write(pallet.join(format!("paint{index}.dh-mat")), "{}")?;
    }
    let file = pallet.join(MAP);
    fs::write(&file, map(objects))?;
    let workspace = Workspace::new(folder.join("cache"), folder.join("work"));
    let source = workspace.locate(&file.to_string_lossy())?;
    Ok((workspace, source))
}

fn drawing_host(gpu: &Gpu) -> Offscreen {
    Offscreen::new([400, 225], 0.25).with_gpu(gpu.clone())
}

struct Counted(LocalLink, Arc<AtomicUsize>);

impl Link for Counted {
    fn send(&mut self, ticket: Ticket, request: Request) {
        if matches!(request, Request::Edit { .. }) {
            self.1.fetch_add(1, Ordering::Relaxed);
        }
        self.0.send(ticket, request);
    }

    fn receive(&mut self) -> Option<Update> {
        self.0.receive()
    }

    fn advance(&mut self, seconds: f32) {
        self.0.advance(seconds);
    }

    fn is_local(&self) -> bool {
        true
    }
}

/// Rooms 20 m across, in a square that grows from the origin: a larger level holds a smaller one.
fn map(objects: usize) -> String {
    let record = |index: usize| {
        let (room, place) = (index / ROOM, index % ROOM);
        let ring = room.isqrt();
        let along = room - ring * ring;
        let (column, row) = (along.min(ring), (2 * ring - along).min(ring));
        let (x, z) = (column * 20 + place % 10 * 2, row * 20 + place / 10 * 2);
        let parent = format!(r#""parent": "room{room}""#);
        match place {
            0 => format!(r#"{{"$type": "folder", "id": "room{room}"}}"#),
            1 => format!(
                r#"{{"$type": "object", "id": "lamp{room}", {parent}, "position": [{}, 4, {}], "components": [{{"$type": "dh.light"}}]}}"#,
                x + 8,
                z + 10,
            ),
            _ => format!(
                r#"{{"$type": "boxBrush", "id": "box{index}", {parent}, "position": [{x}, 0, {z}], "size": [1, {}, 1], "material": "paint{}"}}"#,
                1 + index % 3,
                index % MATERIALS,
            ),
        }
    };
    map_of(&(0..objects).map(record).collect::<Vec<_>>().join(",\n"))
}

fn map_of(records: &str) -> String {
    let slot = |index| format!(r#""paint{index}": "paint{index}.dh-mat""#);
    let slots = (0..MATERIALS).map(slot).collect::<Vec<_>>().join(", ");
    format!("{{\"materials\": {{{slots}}},\n\"objects\": [\n{records}\n]}}\n")
}
