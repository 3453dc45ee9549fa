//! Photographs a map for its thumbnail, on a thread and a device of its own.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dh_compiler::{MapSource, Progress, Workspace};
use dh_engine::{Game, Notice};
use dh_geometry::Camera;
use dh_render::{Headroom, Renderer, View};
use dh_world::{Replica, Scene};
use glam::UVec2;
use halcyon::{Gpu, Ui};
use image::{ImageFormat, RgbaImage};

use super::viewpoint;
use crate::building::Task;

/// A captured thumbnail's side, in pixels.
const SIDE: u32 = 512;

pub(crate) type Failure = Box<dyn Error + Send + Sync>;

/// Where a map's own picture is kept: `maps/yard.thumbnail.png`.
fn beside_source(map: &MapSource) -> Option<PathBuf> {
    Some(map.file.as_ref()?.with_extension("thumbnail.png"))
}

/// Photographs a map's last build. Looking at a list of maps compiles none of them.
pub(crate) fn photograph_build(
    gpu: &Gpu,
    workspace: &Workspace,
    map: &MapSource,
    side: u32,
) -> Result<RgbaImage, Failure> {
    let built = workspace.last_built(map, &Progress::new());
    let library = built.map_err(|problems| problems.to_string())?.library;
    let replica = Replica::local(map.barcode.clone(), Arc::new(library))
        .map_err(|refusal| refusal.to_string())?;
    let camera = viewpoint::choose(&replica, glam::Vec2::splat(side as f32));
    photograph(gpu, replica.scene(), camera, side)
}

fn photograph(gpu: &Gpu, scene: &Scene, camera: Camera, side: u32) -> Result<RgbaImage, Failure> {
    let mut view = View::new(camera, UVec2::splat(side));
    view.headroom = Headroom::NONE;
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    renderer.render(scene, &view);
    let picture = RgbaImage::from_raw(side, side, renderer.read_back()?);
    Ok(picture.ok_or("the picture came back short")?)
}

/// Replaces the file whole, or not at all.
fn store(picture: &RgbaImage, file: &Path) -> Result<(), Failure> {
    let mut png = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png)?;
    Ok(dh_content::write_atomically(file, png.get_ref())?)
}

pub(super) enum Capture {
    Wanted(Box<Scene>, Camera, PathBuf),
    Running(Task<Result<(), Failure>>, PathBuf),
}

impl Capture {
    /// The world as it stands, with its unsaved edits.
    pub(super) fn of(game: &Game, map: &MapSource) -> Option<Self> {
        let file = beside_source(map)?;
        let camera = viewpoint::authored(game.scene()).unwrap_or(game.view.camera);
        Some(Self::Wanted(Box::new(game.scene().clone()), camera, file))
    }

    /// What is left of it after this frame.
    pub(super) fn go_on(self, ui: &Ui, game: &mut Game) -> Option<Self> {
        match self {
            Self::Wanted(scene, camera, file) => {
                let target = file.clone();
                let work =
                    move || store(&photograph(&Gpu::open()?, &scene, camera, SIDE)?, &target);
                Some(Self::Running(Task::start(ui.waker(), work), file))
            }
            Self::Running(task, file) => {
                let Some(result) = task.poll() else {
                    return Some(Self::Running(task, file));
                };
                let file = file.display();
                match result.unwrap_or_else(|stopped| Err(stopped.to_string().into())) {
                    Ok(()) => game.notify(Notice::Success, format!("captured {file}")),
                    Err(cause) => {
                        game.notify(Notice::Refusal, format!("cannot capture {file}: {cause}"));
                    }
                }
                None
            }
        }
    }
}
