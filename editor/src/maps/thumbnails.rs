//! The pictures of the maps in view, read or rendered one at a time off the frame thread.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dh_compiler::{Listed, Progress, Workspace};
use dh_engine::{Game, Preference, preferences};
use dh_world::Replica;
use halcyon::{Gpu, Picture, Ui};
use image::{DynamicImage, ImageReader, RgbaImage};
use rustc_hash::FxHashMap;

use super::capture::{self, Failure};
use super::viewpoint;
use crate::building::Task;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether the map picker renders a picture of each built map that has none of its own.
    RENDERS: bool = Preference::switch("client.editor.renderThumbnails", true);
}

/// The longest side that is kept, which fills a tile at 200%.
const SIDE: u32 = 256;

/// In the order in which they are tried. Every tile in view is read before any is rendered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Read,
    Render,
}

enum Thumbnail {
    Needs(Step),
    Ready(Picture),
    Missing,
}

/// Maps are known by their place in the caller's list.
#[derive(Default)]
pub(super) struct Thumbnails {
    known: FxHashMap<usize, Thumbnail>,
    /// The most pressing need among this frame's tiles.
    wanted: Option<(Step, usize)>,
    running: Option<(Step, usize, Task<Option<RgbaImage>>)>,
    gpu: Arc<OnceLock<Option<Gpu>>>,
}

impl Thumbnails {
    pub(super) fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// The picture, if it is here yet. Asking is what sends for it.
    pub(super) fn get(&mut self, index: usize) -> Option<&Picture> {
        let known = self.known.entry(index);
        match known.or_insert(Thumbnail::Needs(Step::Read)) {
            Thumbnail::Ready(picture) => return Some(picture),
            Thumbnail::Needs(step) if self.wanted.is_none_or(|(first, _)| *step < first) => {
                self.wanted = Some((*step, index));
            }
            Thumbnail::Needs(_) | Thumbnail::Missing => {}
        }
        None
    }

    /// Takes in what has arrived. Call it before the tiles are described.
    pub(super) fn collect(&mut self, game: &Game) {
        let Some((step, index, task)) = &self.running else {
            return;
        };
        let Some(image) = task.poll() else { return };
        let picture = (image.ok().flatten())
            .and_then(|image| Picture::new(image.dimensions().into(), image.into_raw()).ok());
        let thumbnail = match picture {
            Some(picture) => Thumbnail::Ready(picture),
            None if *step == Step::Read && game.preferences.on(&RENDERS) => {
                Thumbnail::Needs(Step::Render)
            }
            None => Thumbnail::Missing,
        };
        self.known.insert(*index, thumbnail);
        self.running = None;
    }

    /// Sends for one of the pictures that this frame's tiles lacked.
    pub(super) fn send(&mut self, ui: &Ui, workspace: &Workspace, maps: &[Listed]) {
        let Some((step, index)) = self.wanted.take().filter(|_| self.running.is_none()) else {
            return;
        };
        let (map, workspace, gpu) = (maps[index].clone(), workspace.apart(), self.gpu.clone());
        let task = Task::start(ui.waker(), move || match step {
            Step::Read => read(&workspace, &map),
            Step::Render => render(&workspace, &map, &gpu)
                .inspect_err(|cause| log::debug!("{}: no thumbnail: {cause}", map.source.barcode))
                .ok(),
        });
        self.running = Some((step, index, task));
    }
}

fn cached(workspace: &Workspace, map: &Listed) -> PathBuf {
    let name = blake3::hash(map.source.address().as_bytes()).to_hex();
    let folder = workspace.cache().join("thumbnails");
    folder.join(format!("{}.png", &name[..32]))
}

/// The picture beside the source, or else the cached one unless the pallet was built since.
fn read(workspace: &Workspace, map: &Listed) -> Option<RgbaImage> {
    let own = capture::beside_source(&map.source).and_then(|file| decode(&file));
    own.or_else(|| {
        let file = cached(workspace, map);
        let rendered = file.metadata().ok()?.modified().ok()?;
        (rendered >= map.built?).then(|| decode(&file))?
    })
}

fn decode(file: &Path) -> Option<RgbaImage> {
    let image: DynamicImage = ImageReader::open(file).ok()?.decode().ok()?;
    Some(match image.width().max(image.height()) > SIDE {
        true => image.thumbnail(SIDE, SIDE).into_rgba8(),
        false => image.into_rgba8(),
    })
}

/// Renders the last build. Looking at a list of maps compiles none of them.
fn render(
    workspace: &Workspace,
    map: &Listed,
    gpu: &OnceLock<Option<Gpu>>,
) -> Result<RgbaImage, Failure> {
    let built = workspace.last_built(&map.source, &Progress::new());
    let library = built.map_err(|problems| problems.to_string())?.library;
    let replica = Replica::local(map.source.barcode.clone(), Arc::new(library))
        .map_err(|refusal| refusal.to_string())?;
    let gpu = gpu.get_or_init(|| Gpu::open().ok());
    let gpu = gpu.as_ref().ok_or("there is no graphics adapter")?;
    let camera = viewpoint::choose(&replica, glam::Vec2::splat(SIDE as f32));
    let picture = capture::photograph(gpu, replica.scene(), camera, SIDE)?;
    let file = cached(workspace, map);
    // A full or read-only cache only costs another render.
    file.parent().map(std::fs::create_dir_all);
    capture::store(&picture, &file).ok();
    Ok(picture)
}
