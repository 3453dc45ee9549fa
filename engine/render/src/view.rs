//! What a caller asks of one frame.

use std::sync::Arc;
use std::time::Duration;

use dh_content::{Assets, Barcode};
use dh_geometry::{Camera, Projection};
use dh_world::{Handle, Ripple};
use glam::{Mat4, UVec2, Vec3, Vec4};

/// One picture of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// Where it is taken from.
    pub camera: Camera,
    /// The metres in front of a perspective camera that it shows. The end may be infinite.
    pub depths: std::ops::Range<f32>,
    /// Physical pixels. Each side is held between 1 and the device's limit.
    pub size: UVec2,
    /// The objects that wear an outline.
    pub outlines: Outlines<'a>,
    /// The objects that are left out.
    pub hidden: Hidden<'a>,
    /// A material that is tried on.
    pub dressing: Option<&'a Dressing>,
    /// What is shown in place of the lit scene.
    pub debug: DebugView,
    /// The grid that is drawn with the scene.
    pub grid: Option<Grid>,
    /// How much larger than the picture its targets are kept.
    pub headroom: Headroom,
    /// Whether lamps' shadows may trail what moves by some frames, to keep this one quick.
    pub hurried: bool,
    /// The reflection probes that wear a mirror ball.
    pub balls: crate::MirrorBalls<'a>,
    /// The moment that the water is shown at, in seconds of the water clock.
    pub water_time: f64,
    /// The rings that spread over the water.
    pub ripples: &'a [Ripple],
    /// How much of the voxel volumes it shows.
    pub streaming: Streaming,
    /// Whether surfaces mirror the reflection probes' cubes.
    pub(crate) reflects: bool,
}

impl View<'_> {
    /// A view of the whole lit scene, with no outlines, no grid and the default headroom.
    pub fn new(camera: Camera, size: UVec2) -> Self {
        Self {
            camera,
            depths: Camera::NEAR..f32::INFINITY,
            size,
            outlines: Outlines::default(),
            hidden: Hidden::default(),
            dressing: None,
            debug: DebugView::Off,
            grid: None,
            headroom: Headroom::default(),
            hurried: false,
            balls: crate::MirrorBalls::default(),
            water_time: 0.0,
            ripples: &[],
            streaming: Streaming::default(),
            reflects: true,
        }
    }

    /// The camera's clip matrix, with depth running from 1 to 0 over `depths`.
    pub(crate) fn clip(&self, size: UVec2) -> Mat4 {
        let mut clip = self.camera.clip(size.x as f32 / size.y as f32);
        if let Projection::Perspective { .. } = self.camera.projection {
            let ratio = self.depths.start / self.depths.end;
            clip.z_axis.z = ratio / (1.0 - ratio);
            clip.w_axis.z = self.depths.start / (1.0 - ratio);
        }
        clip
    }
}

/// Which chunks of the voxel volumes a view has: the nearest that are in reach and fit the budget.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Streaming {
    /// The most bytes of their meshes.
    pub budget: u64,
    /// Metres from the eye, or from the nearest point of a volume that the eye is outside.
    pub reach: f32,
    /// Whether the frame waits for them. Otherwise it shows those that are ready.
    pub waits: bool,
    /// The camera that they are chosen for, if not the view's own. Two views that take turns at one
    /// renderer would otherwise mesh them anew in every frame.
    pub around: Option<Camera>,
}

impl Default for Streaming {
    fn default() -> Self {
        Self {
            budget: 192 << 20,
            reach: 384.0,
            waits: true,
            around: None,
        }
    }
}

/// How the chunks of all voxel volumes stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Streamed {
    /// How many are in reach.
    pub near: u32,
    /// How many of those are drawn.
    pub held: u32,
    /// How many more a later frame may bring.
    pub awaited: u32,
    /// What those that are drawn take of the budget.
    pub bytes: u64,
}

/// Objects that one viewer leaves out, though the scene shows them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hidden<'a> {
    /// In any order. A handle stands for its own triangles and light, not its children's.
    pub objects: &'a [Handle],
    /// Differs whenever `objects` does: the list is read again only then.
    pub version: u64,
}

/// A material that one viewer tries on, though the scene does not wear it.
#[derive(Clone, Debug)]
pub struct Dressing {
    /// What wears it.
    pub wearer: Wearer,
    /// The material.
    pub material: Barcode,
    /// In place of the scene's, which may lack the material.
    pub assets: Assets,
}

impl PartialEq for Dressing {
    fn eq(&self, other: &Self) -> bool {
        (&self.wearer, &self.material) == (&other.wearer, &other.material)
            && self.assets.version() == other.assets.version()
    }
}

/// What a material is put on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wearer {
    /// Every surface that goes by this slot.
    Slot(Arc<str>),
    /// One box.
    Box(Handle),
    /// Some faces of boxes and brushes, by their places in [`Scene::brush`](dh_world::Scene::brush).
    Faces(Vec<(Handle, usize)>),
}

/// A diagnostic picture of the scene. None of them is exposed, fogged or tone-mapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugView {
    /// The lit scene.
    #[default]
    Off,
    /// The base colour.
    Albedo,
    /// The shading normal in the world's axes: -1 is black and 1 is full.
    Normals,
    /// From black for a mirror to white for matt.
    Roughness,
    /// White for metal.
    Metallic,
    /// How much of the sky's light arrives.
    Occlusion,
    /// The edges of the visible triangles.
    Wireframe,
    /// How many surfaces cover each pixel, hidden ones included.
    Overdraw,
    /// How many lamps each pixel's cluster lists.
    Lights,
    /// A white surface under the baked irradiance, from texels or from light probes.
    Lightmap,
    /// A square for each texel that a bake would have, coloured by how dense they are.
    LightmapTexels,
}

impl DebugView {
    /// The linear colours of the counts 1, 2, 4, 8, 16 and 32, in the views that count.
    pub const HEAT: [[f32; 3]; 6] = [
        [0.0, 0.02, 0.3],
        [0.0, 0.3, 0.3],
        [0.1, 0.6, 0.0],
        [0.9, 0.7, 0.0],
        [0.9, 0.02, 0.0],
        [1.0, 1.0, 1.0],
    ];

    /// Each view's name in a preference or on a command line, in the order of the variants.
    pub const NAMES: &[&str] = &[
        "off",
        "albedo",
        "normals",
        "roughness",
        "metallic",
        "occlusion",
        "wireframe",
        "overdraw",
        "lights",
        "lightmap",
        "lightmapTexels",
    ];

    /// The view that has one of [`Self::NAMES`].
    pub fn named(name: &str) -> Option<Self> {
        let all = [
            Self::Off,
            Self::Albedo,
            Self::Normals,
            Self::Roughness,
            Self::Metallic,
            Self::Occlusion,
            Self::Wireframe,
            Self::Overdraw,
            Self::Lights,
            Self::Lightmap,
            Self::LightmapTexels,
        ];
        all.into_iter().find(|view| view.name() == name)
    }

    /// Its entry in [`Self::NAMES`].
    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// An endless grid through the world's origin. Its spacing is the power of ten that suits the zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The axis that stands on it: 0 for X, 1 for Y and 2 for Z.
    pub normal_axis: usize,
    /// The lines along X, Y and Z, in linear light.
    pub axis_colors: [Vec3; 3],
    /// The width of a line, in physical pixels.
    pub line_width: f32,
}

impl Grid {
    /// The ground in perspective, and otherwise the plane that the camera faces most squarely.
    pub fn for_camera(camera: &Camera) -> Self {
        Self {
            normal_axis: match camera.projection {
                Projection::Perspective { .. } => 1,
                Projection::Orthographic { .. } => camera.forward().abs().max_position(),
            },
            axis_colors: [
                Vec3::new(0.85, 0.07, 0.07),
                Vec3::new(0.2, 0.65, 0.06),
                Vec3::new(0.06, 0.22, 0.95),
            ],
            line_width: 1.0,
        }
    }
}

/// The objects whose silhouettes are ringed. A handle stands for its own triangles, not its children's.
#[derive(Clone, Debug, Default)]
pub struct Outlines<'a> {
    /// The selection. Where its rings cross the hover's, they are the ones seen.
    pub selected: &'a [Handle],
    /// The members of the selection whose inner ring is heavier.
    pub active: &'a [Handle],
    /// What the pointer is over. It has its own mask, so it never changes the selection's rings.
    pub hovered: &'a [Handle],
    /// Widths and colours.
    pub style: OutlineStyle,
}

/// The look of an outline: a coloured ring that hugs the shape, and a black one outside it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OutlineStyle {
    /// Width of the inner ring, in physical pixels.
    pub inner: f32,
    /// Width of the black ring, in physical pixels.
    pub outer: f32,
    /// Physical pixels added to the active member's inner ring.
    pub active_extra: f32,
    /// How much of the rings is left where the surface is hidden, from 0 to 1.
    pub occluded_dim: f32,
    /// The selection's inner ring: linear red, green and blue, then the opacity of both rings.
    pub selected_color: Vec4,
    /// The same for the hover.
    pub hover_color: Vec4,
}

impl OutlineStyle {
    /// The same style with its widths multiplied, as by the interface's scale.
    #[must_use]
    pub fn scaled(self, scale: f32) -> Self {
        Self {
            inner: self.inner * scale,
            outer: self.outer * scale,
            active_extra: self.active_extra * scale,
            ..self
        }
    }
}

impl Default for OutlineStyle {
    fn default() -> Self {
        Self {
            inner: 2.0,
            outer: 1.5,
            active_extra: 1.0,
            occluded_dim: 0.3,
            selected_color: Vec4::ONE,
            hover_color: Vec4::new(1.0, 0.68, 0.05, 1.0),
        }
    }
}

/// Spare room in the targets, so that a pane can be resized without allocating any.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Headroom {
    /// Room past the picture, as a fraction of it, from 0 to 2.
    pub spare: f32,
    /// Targets that exceed the picture by more than this fraction are given back. From `spare` to 4.
    pub shrink_slack: f32,
    /// How long they may stay that much too large.
    pub settle: Duration,
    /// The step, in pixels, that their size is rounded up to.
    pub quantum: u32,
}

impl Headroom {
    /// Targets of exactly the picture's size, for a single photograph.
    pub const NONE: Self = Self {
        spare: 0.0,
        shrink_slack: 0.0,
        settle: Duration::ZERO,
        quantum: 1,
    };
}

impl Default for Headroom {
    fn default() -> Self {
        Self {
            spare: 0.25,
            shrink_slack: 0.35,
            settle: Duration::from_millis(120),
            quantum: 8,
        }
    }
}
