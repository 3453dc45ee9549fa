//! The picture of the world. One rectangle sizes the image, the projection and the pick ray.

use std::time::Duration;

use dh_content::CameraLens;
use dh_geometry::{Camera, Projection, Ray};
use dh_render::{
    DebugView, Dressing, Grid, Headroom, Hidden, OutlineStyle, Outlines, PassTime, Renderer, Stats,
    Streaming, View, WaterMesh,
};
use dh_world::{Handle, Object, Replica, Scene, Waters};
use glam::{Quat, UVec2, Vec2, Vec3};
use halcyon::{Image, Rect, RenderContext, Response, Role, Sense, Style, TextureId, Ui};

use crate::draft::{self, Draft};
use crate::mirror_balls::Balls;
use crate::readouts::{self, Meter};
use crate::{CubeCapture, Inset, Preferences};

/// In a draft the rings keep at least this share of their pixels, or they would break up.
const THINNEST_RINGS: f32 = 0.5;

/// A window that cannot draw never gives its memory back, and must not spin while it tries.
const SHORTEST_WAIT: f64 = 0.02;

/// Water in view is drawn again after this many seconds, when nothing else asks for a frame.
const WATER_FRAME: f64 = 1.0 / 60.0;

/// Where the world is drawn, from where it is seen, and what wears an outline in it.
pub struct GameView {
    /// The point of view. The player's body sets it in play, and the module while editing.
    pub camera: Camera,
    /// What wears an outline.
    pub outlined: Outlined,
    /// The grid. Its lines are as wide in the interface's pixels as it says.
    pub grid: Option<Grid>,
    /// The reflection cube that it is capturing.
    pub cube: CubeCapture,
    /// The second picture, through a camera of the map.
    pub inset: Inset,
    pub(crate) balls: Balls,
    /// Whether the renderer has drawn something else since the picture.
    has_looked_away: bool,
    debug: DebugView,
    /// The spare room in the images that the world is drawn into.
    pub headroom: Headroom,
    pub(crate) meter: Meter,
    /// Whether this frame has shown the picture.
    shown: bool,
    /// What the last frame that showed the picture asked of it.
    asked: Option<Shot>,
    pictures_drawn: u64,
    hidden: Vec<Handle>,
    hidden_version: u64,
    dressing: Option<Dressing>,
    dressing_version: u64,
    timings: Vec<PassTime>,
    /// Whether a drag is under way, when a quick frame matters more than its shadows.
    pub(crate) hurried: bool,
    pub(crate) streaming: Streaming,
    streamed: dh_render::Streamed,
    picture: TextureId,
    rect: Rect,
    scale: f32,
    renderer: Option<Renderer>,
    draft: Option<Draft>,
    /// What the picture shows, and the size that it was drawn at.
    drawn: Option<(Shot, UVec2)>,
    drawn_outlined: Outlined,
    /// The water clock when the picture was drawn.
    drawn_water: f64,
    /// Whether waves alone are worth a picture. With no GPU, it would never rest.
    follows_waves: bool,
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
    /// In play, what the Use key would act on. It takes the selection's place.
    pub(crate) usable: Vec<Handle>,
    /// The rings' widths and colours.
    pub style: OutlineStyle,
}

/// All that the picture depends on but the outlines. While it stays, the world is not drawn again.
#[derive(Clone, Copy, PartialEq)]
struct Shot {
    camera: Camera,
    size: UVec2,
    headroom: Headroom,
    scene_version: u64,
    hidden_version: u64,
    dressing_version: u64,
    balls_version: u64,
    debug: DebugView,
    grid: Option<Grid>,
    streaming: Streaming,
}

impl GameView {
    pub(crate) fn new() -> Self {
        Self {
            camera: Camera::looking(Vec3::ZERO, Vec3::NEG_Z),
            outlined: Outlined::default(),
            debug: DebugView::Off,
            grid: None,
            cube: CubeCapture::default(),
            inset: Inset::new(),
            balls: Balls::default(),
            has_looked_away: false,
            headroom: Headroom::default(),
            meter: Meter::default(),
            shown: false,
            asked: None,
            pictures_drawn: 0,
            hidden: Vec::new(),
            hidden_version: 0,
            dressing: None,
            dressing_version: 0,
            timings: Vec::new(),
            hurried: false,
            streaming: Streaming {
                waits: false,
                ..Streaming::default()
            },
            streamed: Default::default(),
            picture: TextureId::unique(),
            rect: Rect::ZERO,
            scale: 1.0,
            renderer: None,
            draft: Some(Draft::default()),
            drawn: None,
            drawn_outlined: Outlined::default(),
            drawn_water: 0.0,
            follows_waves: false,
        }
    }

    /// Shows the picture at `rect`, which is the view's rectangle from then on.
    pub fn show(&mut self, ui: &mut Ui, rect: Rect) -> Response {
        self.rect = rect;
        self.shown = !rect.is_empty();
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

    /// Whether this frame has shown the picture so far. One that is not shown is not drawn.
    pub fn is_shown(&self) -> bool {
        self.shown
    }

    /// How often the world has been drawn.
    pub fn pictures_drawn(&self) -> u64 {
        self.pictures_drawn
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

    /// Tries a material on in this picture alone, or with `None` takes it off. The scene knows nothing of it.
    pub fn dress(&mut self, dressing: Option<Dressing>) {
        self.dressing_version += u64::from(self.dressing != dressing);
        self.dressing = dressing;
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

    /// The patches that the zones' water is drawn with from here. It needs no device.
    pub(crate) fn water_mesh(&self, waters: &Waters) -> WaterMesh {
        let size = (self.size() * self.scale).round().as_uvec2();
        WaterMesh::select(waters, &View::new(self.camera, size))
    }

    pub(crate) fn window_pixel(&self, point: Vec3) -> Option<Vec2> {
        Some(self.project(point)? * self.scale)
    }

    pub(crate) fn begin_frame(&mut self) {
        self.shown = false;
        self.balls.begin_frame();
        self.inset.begin_frame();
    }

    /// Ends a frame, and asks for those that must follow it. With no GPU, a picture that it changed
    /// is a draft until it has rested.
    pub(crate) fn pace(
        &mut self,
        ui: &mut Ui,
        replica: &Replica,
        preferences: &Preferences,
        playing: bool,
    ) {
        let scene = replica.scene();
        self.debug = preferences.debug_view();
        self.streaming = crate::voxels::streaming(preferences, self.streaming.waits);
        self.follows_waves = self.draft.is_none() || preferences.on(&draft::WAVES);
        self.balls.end_frame();
        let shot = self.shot(scene);
        let before = self.asked;
        let counts = self.shown && (playing || before != Some(shot));
        let next_reading = self.meter.follow(ui.time(), counts, &self.timings);
        if !self.shown {
            return;
        }
        self.asked = Some(shot);
        if let Some(seconds) = next_reading.filter(|_| preferences.on(&readouts::FRAME)) {
            ui.request_frame_after(seconds);
        }
        // Memory goes back in a frame, and after a resize nothing else may ask for one.
        let resized =
            before.is_some_and(|old| (old.size, old.headroom) != (shot.size, shot.headroom));
        let waited = if resized {
            Some(Duration::ZERO)
        } else {
            self.oversized_for()
        };
        if let Some(waited) = waited {
            let left = self.headroom.settle.saturating_sub(waited);
            ui.request_frame_after(left.as_secs_f64().max(SHORTEST_WAIT));
        }
        let is_moving = self.has_moving_water();
        let changed =
            is_moving || self.awaits_voxels() || self.drawn.is_none_or(|(drawn, _)| drawn != shot);
        // Whether a changed picture shows water is known only once it is drawn.
        if is_moving
            || self.awaits_voxels()
            || (before != Some(shot) && !replica.waters().is_empty())
        {
            ui.request_frame_after(WATER_FRAME);
        }
        if let Some(draft) = &mut self.draft {
            draft.follow(ui, preferences, changed);
        }
    }

    /// From now on every picture is drawn at full size.
    pub(crate) fn forbid_drafts(&mut self) {
        self.draft = None;
    }

    /// Whether its scene is on the graphics device.
    pub fn is_resident(&self) -> bool {
        self.renderer.is_some()
    }

    /// Is shown from now on where another session's view was.
    pub(crate) fn take_place_of(&mut self, other: &mut Self) {
        // The interface keeps one picture alive for each id, so the id stays with the window.
        std::mem::swap(&mut self.picture, &mut other.picture);
        std::mem::swap(&mut self.draft, &mut other.draft);
        std::mem::swap(&mut self.meter, &mut other.meter);
        (self.rect, self.scale) = (other.rect, other.scale);
        self.streaming = other.streaming;
        (self.pictures_drawn, self.drawn) = (other.pictures_drawn, None);
        self.begin_frame();
    }

    /// Lets go of a lost device. The next picture is made afresh from the scene.
    pub(crate) fn forget_device(&mut self) {
        self.renderer = None;
        self.inset.forget_device();
        self.drawn = None;
    }

    pub(crate) fn render(&mut self, context: &mut RenderContext, replica: &Replica) {
        let (scene, water_time) = (replica.scene(), replica.water_time());
        self.inset.release_if_unwanted(context);
        if !self.shown && !self.cube.is_wanted() && !self.inset.is_wanted() {
            return;
        }
        if self.renderer.is_none() && !context.gpu.is_software() {
            self.forbid_drafts();
        }
        let renderer = self
            .renderer
            .get_or_insert_with(|| Renderer::new(&context.gpu.device, &context.gpu.queue));
        self.has_looked_away |= self.cube.go_on(renderer, scene);
        let around = Some(self.camera);
        let chunks = (
            Streaming {
                around,
                ..self.streaming
            },
            self.streamed,
        );
        self.has_looked_away |=
            (self.inset).render(context, renderer, replica, self.follows_waves, chunks);
        if !self.shown {
            return;
        }
        if let Some(renderer) = &mut self.renderer {
            renderer.timings().clone_into(&mut self.timings);
        }
        let shot = self.shot(scene);
        let size = (self.draft.as_ref()).map_or(shot.size, |draft| draft.size(shot.size));
        let settled = (self.oversized_for()).is_some_and(|time| time >= self.headroom.settle);
        let has_flowed = self.has_moving_water() && self.drawn_water != water_time;
        let same_world =
            self.drawn == Some((shot, size)) && !settled && !has_flowed && !self.awaits_voxels();
        if same_world && self.drawn_outlined == self.outlined {
            return;
        }
        let mut view = View::new(shot.camera, size);
        view.headroom = self.headroom;
        if size != shot.size {
            // A processor pays for the whole of each image, so a draft takes small ones at once.
            view.headroom.settle = Duration::ZERO;
        }
        let shrink = size.y as f32 / shot.size.y as f32;
        view.debug = self.debug;
        (view.hurried, view.streaming) = (self.hurried, self.streaming);
        (view.water_time, view.ripples) = (water_time, replica.ripples());
        view.grid = self.grid.map(|mut grid| {
            grid.line_width *= self.scale * shrink;
            grid
        });
        view.hidden = Hidden {
            objects: &self.hidden,
            version: self.hidden_version,
        };
        view.balls = self.balls.shown();
        view.dressing = self.dressing.as_ref();
        view.outlines = Outlines {
            selected: match self.outlined.usable.is_empty() {
                true => &self.outlined.selected,
                false => &self.outlined.usable,
            },
            active: &self.outlined.active,
            hovered: &self.outlined.hovered,
            style: self.outlined.style.scaled(shrink.max(THINNEST_RINGS)),
        };
        let renderer = self
            .renderer
            .get_or_insert_with(|| Renderer::new(&context.gpu.device, &context.gpu.queue));
        let same_world = !std::mem::take(&mut self.has_looked_away) && same_world;
        let outlined = same_world.then(|| renderer.outline_again(&view));
        let picture = (outlined.flatten()).unwrap_or_else(|| renderer.render(scene, &view));
        context.backend.set_texture(self.picture, &picture.view);
        context
            .ui
            .set_image_uv(self.picture, Rect::from_min_size(Vec2::ZERO, picture.uv));
        self.pictures_drawn += u64::from(!same_world);
        (self.drawn, self.drawn_water) = (Some((shot, size)), water_time);
        self.drawn_outlined.clone_from(&self.outlined);
        // Only now is it known whether chunks are on their way.
        let streamed = self.stats().voxels;
        if std::mem::replace(&mut self.streamed, streamed) != streamed {
            context.ui.waker().wake();
        }
    }

    fn awaits_voxels(&self) -> bool {
        self.streamed.awaited > 0
    }

    fn has_moving_water(&self) -> bool {
        self.follows_waves && self.stats().shows_water
    }

    fn oversized_for(&self) -> Option<Duration> {
        self.renderer.as_ref()?.oversized_for()
    }

    fn shot(&self, scene: &Scene) -> Shot {
        let (min, max) = (self.rect.min * self.scale, self.rect.max * self.scale);
        Shot {
            camera: self.camera,
            size: (max.round() - min.round()).max(Vec2::ONE).as_uvec2(),
            headroom: self.headroom,
            scene_version: scene.version(),
            hidden_version: self.hidden_version,
            dressing_version: self.dressing_version,
            balls_version: self.balls.version,
            debug: self.debug,
            grid: self.grid,
            streaming: self.streaming,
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
