//! The reflection cube that the game view has been asked for, which takes it a face a frame.

use dh_content::bake::{BakedCube, CubePlace};
use dh_render::Renderer;
use dh_world::Scene;

/// One cube at a time, from the asking to the collecting.
#[derive(Default)]
pub struct CubeCapture {
    wanted: Option<CubePlace>,
    finished: Option<Result<BakedCube, String>>,
    /// Whether the renderer may hold faces that were taken for an earlier asking.
    is_fresh: bool,
}

impl CubeCapture {
    /// Asks for a cube, in place of any other. With `None` it asks for none.
    pub fn ask(&mut self, place: Option<CubePlace>) {
        (self.wanted, self.finished, self.is_fresh) = (place, None, true);
    }

    /// Whether frames must be drawn for it.
    pub fn is_wanted(&self) -> bool {
        self.wanted.is_some()
    }

    /// The cube, once, when it is ready. Or else why there is none.
    pub fn take(&mut self) -> Option<Result<BakedCube, String>> {
        self.finished.take()
    }

    pub(crate) fn finish(&mut self, result: Result<BakedCube, String>) {
        (self.wanted, self.finished) = (None, Some(result));
    }

    /// Takes the next face, and says whether there was one to take.
    pub(crate) fn go_on(&mut self, renderer: &mut Renderer, scene: &Scene) -> bool {
        if std::mem::take(&mut self.is_fresh) {
            renderer.give_up_cube();
        }
        let Some(place) = &self.wanted else {
            return false;
        };
        if let Some(result) = renderer.capture_face(scene, place).transpose() {
            self.finish(result.map_err(|cause| cause.to_string()));
        }
        true
    }
}
