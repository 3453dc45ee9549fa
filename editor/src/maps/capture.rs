//! Photographs a map for its thumbnail, on a thread and a device of its own.

use std::error::Error;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dh_compiler::MapSource;
use dh_content::{Barcode, CameraLens, Library};
use dh_engine::{Game, Notice, camera_of};
use dh_geometry::Camera;
use dh_render::{Headroom, Hidden, Renderer, View};
use dh_world::{Object, Replica, Scene};
use glam::UVec2;
use halcyon::{Gpu, Ui};
use image::{ImageFormat, RgbaImage};

use super::viewpoint;
use crate::building::Task;

pub(crate) type Failure = Box<dyn Error + Send + Sync>;

/// Where a map's own picture is kept: `maps/yard.thumbnail.png`.
fn beside_source(map: &MapSource) -> Option<PathBuf> {
    Some(map.file.as_ref()?.with_extension("thumbnail.png"))
}

/// Photographs a map that is not open.
pub(crate) fn photograph(
    gpu: &Gpu,
    map: &Barcode,
    library: Library,
    side: u32,
) -> Result<RgbaImage, Failure> {
    let replica =
        Replica::local(map.clone(), Arc::new(library)).map_err(|refusal| refusal.to_string())?;
    let camera = viewpoint::choose(&replica, glam::Vec2::splat(side as f32));
    let lens = replica.scene().main_camera().map(|(_, lens)| lens);
    let mut shot = Shot::of(camera, lens.unwrap_or_default());
    shot.size = (shot.size * side / shot.size.max_element()).max(UVec2::ONE);
    shot.take(gpu, replica.scene())
}

/// Takes a built map's thumbnail again, if its camera asks for that and the map's source is newer
/// than the picture. Returns the file that it wrote.
pub(crate) fn auto_capture(
    map: &MapSource,
    library: Arc<Library>,
) -> Result<Option<PathBuf>, Failure> {
    let Some(file) = beside_source(map) else {
        return Ok(None);
    };
    let written = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    let asks = |lens: &CameraLens| lens.takes_thumbnail() && lens.auto_capture;
    // The records are at hand, and a scene would have to be loaded.
    let stated = library.map(&map.barcode)?;
    let mut lenses = (stated.records.iter()).filter_map(|it| it.properties.component());
    if written(&file) >= map.file.as_deref().and_then(written) || !lenses.any(|it| asks(&it)) {
        return Ok(None);
    }
    let scene = Scene::new(map.barcode.clone(), library)?;
    let main = scene.main_camera().filter(|(_, lens)| asks(lens));
    let Some(shot) = main.and_then(Shot::through) else {
        return Ok(None);
    };
    store(&shot.take(&Gpu::open()?, &scene)?, &file)?;
    Ok(Some(file))
}

/// How a thumbnail is framed.
pub(super) struct Shot {
    camera: Camera,
    lens: CameraLens,
    size: UVec2,
}

impl Shot {
    fn of(camera: Camera, lens: CameraLens) -> Self {
        let size = match lens.takes_thumbnail() {
            true => lens.thumbnail_pixels(),
            false => CameraLens::default().thumbnail_pixels(),
        };
        Self { camera, lens, size }
    }

    fn through((object, lens): (&Object, CameraLens)) -> Option<Self> {
        Some(Self::of(camera_of(object)?, lens))
    }

    /// Players and spawns are no part of the map, and are left out.
    fn take(&self, gpu: &Gpu, scene: &Scene) -> Result<RgbaImage, Failure> {
        let mut view = View::new(self.camera, self.size);
        (view.headroom, view.depths) = (Headroom::NONE, self.lens.depths());
        let visitors: Vec<_> = scene.visitors().collect();
        view.hidden = Hidden {
            objects: &visitors,
            version: 1,
        };
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        renderer.render(scene, &view);
        let picture = RgbaImage::from_raw(self.size.x, self.size.y, renderer.read_back()?);
        Ok(picture.ok_or("the picture came back short")?)
    }
}

/// Replaces the file whole, or not at all.
fn store(picture: &RgbaImage, file: &Path) -> Result<(), Failure> {
    let mut png = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png)?;
    Ok(dh_content::write_atomically(file, png.get_ref())?)
}

pub(super) enum Capture {
    Wanted(Box<(Scene, Shot)>, PathBuf),
    /// After a build.
    Offered(MapSource, Arc<Library>),
    Running(Task<Result<Option<PathBuf>, Failure>>),
}

impl Capture {
    /// The world as it stands, with its unsaved edits. With no camera, it is seen as the view sees it.
    pub(super) fn of(
        camera: Option<(&Object, CameraLens)>,
        game: &Game,
        map: &MapSource,
    ) -> Option<Self> {
        let as_seen = || Shot::of(game.view.camera, CameraLens::default());
        let shot = camera.and_then(Shot::through).unwrap_or_else(as_seen);
        let sitting = Box::new((game.scene().clone(), shot));
        Some(Self::Wanted(sitting, beside_source(map)?))
    }

    /// What is left of it after this frame, or else whether it wrote a file.
    pub(super) fn go_on(self, ui: &Ui, game: &mut Game) -> ControlFlow<bool, Self> {
        match self {
            Self::Wanted(sitting, file) => {
                let work = move || {
                    let (scene, shot) = &*sitting;
                    store(&shot.take(&Gpu::open()?, scene)?, &file)?;
                    Ok(Some(file))
                };
                ControlFlow::Continue(Self::Running(Task::start(ui.waker(), work)))
            }
            Self::Offered(map, library) => {
                let work = move || auto_capture(&map, library);
                ControlFlow::Continue(Self::Running(Task::start(ui.waker(), work)))
            }
            Self::Running(task) => {
                let Some(result) = task.poll() else {
                    return ControlFlow::Continue(Self::Running(task));
                };
                let result = result.unwrap_or_else(|stopped| Err(stopped.to_string().into()));
                match &result {
                    Ok(None) => {}
                    Ok(Some(file)) => {
                        let name = file.file_name().unwrap_or_default().display();
                        game.notify(Notice::Success, format!("captured {name} beside the map"));
                    }
                    Err(cause) => {
                        let message = format!("cannot capture the thumbnail: {cause}");
                        game.notify(Notice::Refusal, message);
                    }
                }
                ControlFlow::Break(matches!(result, Ok(Some(_))))
            }
        }
    }
}
