//! A second, small picture of the world, through a camera of the map and with nothing of an editor in it.

use std::cell::Cell;

use dh_content::CameraLens;
use dh_geometry::Camera;
use dh_render::{Aside, Headroom, Hidden, Renderer, Streamed, Streaming, View};
use dh_world::{Object, Replica};
use glam::{UVec2, Vec2};
use halcyon::{Rect, RenderContext, TextureId};

/// It is drawn in the frames that ask for it, and holds no images in any other.
pub struct Inset {
    texture: TextureId,
    wanted: Cell<Option<Framing>>,
    held: Option<Held>,
    pictures_drawn: u64,
}

#[derive(Clone, Copy, PartialEq)]
struct Framing {
    camera: Camera,
    depths: (f32, f32),
    size: UVec2,
}

#[derive(Default)]
struct Held {
    images: Aside,
    /// What they show: the framing, the scene's version, the water's clock and the voxels' chunks.
    drawn: Option<(Framing, u64, f64, Streamed)>,
}

impl Inset {
    pub(crate) fn new() -> Self {
        Self {
            texture: TextureId::unique(),
            wanted: Cell::new(None),
            held: None,
            pictures_drawn: 0,
        }
    }

    /// Asks, for this frame, for what a camera sees. The texture is for an image to show.
    pub fn ask(&self, object: &Object, size: UVec2) -> Option<TextureId> {
        let depths = object.component::<CameraLens>()?.depths();
        self.wanted.set(Some(Framing {
            camera: crate::camera_of(object)?,
            depths: (depths.start, depths.end),
            size,
        }));
        Some(self.texture)
    }

    /// The pixels of the picture that it holds on the device, if it holds one.
    pub fn size(&self) -> Option<UVec2> {
        Some(self.held.as_ref()?.drawn?.0.size)
    }

    /// How often it has been drawn.
    pub fn pictures_drawn(&self) -> u64 {
        self.pictures_drawn
    }

    pub(crate) fn begin_frame(&mut self) {
        self.wanted.set(None);
    }

    pub(crate) fn is_wanted(&self) -> bool {
        self.wanted.get().is_some()
    }

    pub(crate) fn forget_device(&mut self) {
        self.held = None;
    }

    pub(crate) fn release_if_unwanted(&mut self, context: &mut RenderContext) {
        if !self.is_wanted() && self.held.take().is_some() {
            context.backend.remove_texture(self.texture);
        }
    }

    /// Brings the picture up to date, and says whether that took drawing it.
    pub(crate) fn render(
        &mut self,
        context: &mut RenderContext,
        renderer: &mut Renderer,
        replica: &Replica,
        follows_waves: bool,
        (streaming, streamed): (Streaming, Streamed),
    ) -> bool {
        let Some(framing) = self.wanted.get() else {
            return false;
        };
        let scene = replica.scene();
        let flows = follows_waves && !replica.waters().is_empty();
        let clock = if flows { replica.water_time() } else { 0.0 };
        let now = Some((framing, scene.version(), clock, streamed));
        let held = self.held.get_or_insert_default();
        if std::mem::replace(&mut held.drawn, now) == now {
            return false;
        }
        self.pictures_drawn += 1;
        let mut view = View::new(framing.camera, framing.size);
        view.depths = framing.depths.0..framing.depths.1;
        (view.headroom, view.streaming) = (Headroom::NONE, streaming);
        (view.water_time, view.ripples) = (replica.water_time(), replica.ripples());
        let bodies: Vec<_> = scene.private_transients().collect();
        view.hidden = Hidden {
            objects: &bodies,
            // Far from the game view's count, and from a cube's.
            version: u64::MAX / 2 + self.pictures_drawn,
        };
        let picture = renderer.render_aside(scene, &view, &mut held.images);
        context.backend.set_texture(self.texture, &picture.view);
        let used = Rect::from_min_size(Vec2::ZERO, picture.uv);
        context.ui.set_image_uv(self.texture, used);
        true
    }
}
