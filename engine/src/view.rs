//! The picture of the world. One rectangle sizes the image, the projection and the pick ray.

use dh_content::CameraLens;
use dh_geometry::{Camera, Projection, Ray};
use dh_render::{
    DebugView, Grid, Headroom, Hidden, OutlineStyle, Outlines, PassTime, Renderer, Stats, View,
};
use dh_world::{Handle, Object, Scene};
use glam::{Quat, UVec2, Vec2, Vec3};
use halcyon::{Image, Rect, RenderContext, Response, Role, Sense, Style, TextureId, Ui};

use crate::Preferences;
use crate::draft::Draft;

/// In a draft the rings keep at least this share of their pixels, or they would break up.
const THINNEST_RINGS: f32 = 0.5;

/// Where the world is drawn, from where it is seen, and what wears an outline in it.
pub struct GameView {
    /// The point of view. The player's body sets it in play, and the module while editing.
    pub camera: Camera,
    /// What wears an outline.
    pub outlined: Outlined,
    /// The grid. Its lines are as wide in the interface's pixels as it says.
    pub grid: Option<Grid>,
    debug: DebugView,
    hidden: Vec<Handle>,
    hidden_version: u64,
    timings: Vec<PassTime>,
    picture: TextureId,
    rect: Rect,
    scale: f32,
    renderer: Option<Renderer>,
    draft: Option<Draft>,
    /// What the picture shows, and the size that it was drawn at.
    drawn: Option<(Shot, UVec2)>,
    drawn_outlined: Outlined,
}

/// The objects that wear each outline.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outlined {
    /// The selection.
    pub selected: Vec<Handle>,
    /// The part of the selection whose ring is heavier.
    pub active: Vec<Handle>,
    /// What is under the pointer.
    pub hovered: Vec<Handle>,
    /// The rings' widths and colours.
    pub style: OutlineStyle,
}

/// All that the picture depends on but the outlines. While it stays, the world is not drawn again.
#[derive(Clone, Copy, PartialEq)]
struct Shot {
    camera: Camera,
    size: UVec2,
    scene_version: u64,
    hidden_version: u64,
    debug: DebugView,
    grid: Option<Grid>,
}

impl GameView {
    pub(crate) fn new() -> Self {
        Self {
            camera: Camera::looking(Vec3::ZERO, Vec3::NEG_Z),
            outlined: Outlined::default(),
            debug: DebugView::Off,
            grid: None,
            hidden: Vec::new(),
            hidden_version: 0,
            timings: Vec::new(),
            picture: TextureId::unique(),
            rect: Rect::ZERO,
            scale: 1.0,
            renderer: None,
            draft: Some(Draft::default()),
            drawn: None,
            drawn_outlined: Outlined::default(),
        }
    }

    /// Shows the picture at `rect`, which is the view's rectangle from then on.
    pub fn show(&mut self, ui: &mut Ui, rect: Rect) -> Response {
        self.rect = rect;
        self.scale = ui.scale();
        let image = Image::new(self.picture)
            .style(Style::new().at(rect))
            .role(Role::Custom("gameView"))
            .label("The world")
            .sense(Sense::DRAG | Sense::WHEEL);
        ui.add(image)
    }

    /// What [`Self::hide`] last left out of the picture.
    pub fn hidden(&self) -> &[Handle] {
        &self.hidden
    }

    /// The view's rectangle, in the interface's pixels.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// The view's size, never zero.
    pub fn size(&self) -> Vec2 {
        self.rect.size().max(Vec2::ONE)
    }

    /// The ray through a point of the interface.
    pub fn ray(&self, pointer: Vec2) -> Ray {
        self.camera.ray(pointer - self.rect.min, self.size())
    }

    /// The point of the interface that shows a point of the world, unless it is behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        Some(self.rect.min + self.camera.project(point, self.size())?)
    }

    /// Leaves these objects out of the picture, in place of those left out before. A handle stands for
    /// its own triangles, not its children's. Each call draws the world again.
    pub fn hide(&mut self, objects: impl IntoIterator<Item = Handle>) {
        self.hidden.clear();
        self.hidden.extend(objects);
        self.hidden_version += 1;
    }

    /// The device's time on each pass of a recent picture. There are none if it keeps no time.
    pub fn timings(&self) -> &[PassTime] {
        &self.timings
    }

    /// The counts of the last picture.
    pub fn stats(&self) -> Stats {
        self.renderer
            .as_ref()
            .map(Renderer::stats)
            .unwrap_or_default()
    }

    pub(crate) fn window_pixel(&self, point: Vec3) -> Option<Vec2> {
        Some(self.project(point)? * self.scale)
    }

    /// Ends a frame. With no GPU, a picture that it changed is a draft until it has rested.
    pub(crate) fn pace(&mut self, ui: &mut Ui, scene: &Scene, preferences: &Preferences) {
        self.debug = preferences.debug_view();
        let shot = self.shot(scene);
        let changed = self.drawn.is_none_or(|(drawn, _)| drawn != shot);
        if let Some(draft) = &mut self.draft {
            draft.follow(ui, preferences, changed);
        }
    }

    /// From now on every picture is drawn at full size.
    pub(crate) fn forbid_drafts(&mut self) {
        self.draft = None;
    }

    /// Lets go of a lost device. The next picture is made afresh from the scene.
    pub(crate) fn forget_device(&mut self) {
        self.renderer = None;
        self.drawn = None;
    }

    pub(crate) fn render(&mut self, context: &mut RenderContext, scene: &Scene) {
        if self.renderer.is_none() && !context.gpu.is_software() {
            self.forbid_drafts();
        }
        if let Some(renderer) = &mut self.renderer {
            renderer.timings().clone_into(&mut self.timings);
        }
        let shot = self.shot(scene);
        let size = (self.draft.as_ref()).map_or(shot.size, |draft| draft.size(shot.size));
        let same_world = self.drawn == Some((shot, size));
        if same_world && self.drawn_outlined == self.outlined {
            return;
        }
        let mut view = View::new(shot.camera, size);
        if size != shot.size {
            view.headroom = Headroom::NONE;
        }
        let shrink = size.y as f32 / shot.size.y as f32;
        view.debug = self.debug;
        view.grid = self.grid.map(|mut grid| {
            grid.line_width *= self.scale * shrink;
            grid
        });
        view.hidden = Hidden {
            objects: &self.hidden,
            version: self.hidden_version,
        };
        view.outlines = Outlines {
            selected: &self.outlined.selected,
            active: &self.outlined.active,
            hovered: &self.outlined.hovered,
            style: self.outlined.style.scaled(shrink.max(THINNEST_RINGS)),
        };
        let renderer = self
            .renderer
            .get_or_insert_with(|| Renderer::new(&context.gpu.device, &context.gpu.queue));
        let outlined = same_world.then(|| renderer.outline_again(&view));
        let picture = (outlined.flatten()).unwrap_or_else(|| renderer.render(scene, &view));
        context.backend.set_texture(self.picture, &picture.view);
        context
            .ui
            .set_image_uv(self.picture, Rect::from_min_size(Vec2::ZERO, picture.uv));
        self.drawn = Some((shot, size));
        self.drawn_outlined.clone_from(&self.outlined);
    }

    fn shot(&self, scene: &Scene) -> Shot {
        let (min, max) = (self.rect.min * self.scale, self.rect.max * self.scale);
        Shot {
            camera: self.camera,
            size: (max.round() - min.round()).max(Vec2::ONE).as_uvec2(),
            scene_version: scene.version(),
            hidden_version: self.hidden_version,
            debug: self.debug,
            grid: self.grid,
        }
    }
}

/// The point of view of an object that carries a camera.
pub fn camera_of(object: &Object) -> Option<Camera> {
    let lens = object.component::<CameraLens>()?;
    let (_, rotation, eye) = object.world().to_scale_rotation_translation();
    Some(Camera {
        eye,
        rotation: if rotation.is_finite() {
            rotation.normalize()
        } else {
            Quat::IDENTITY
        },
        projection: Projection::Perspective { fov_y: lens.fov },
    })
}
