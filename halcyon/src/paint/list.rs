//! What a frame hands to a backend: one quad per primitive, back to front.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use bytemuck::{NoUninit, Pod, Zeroable};
use glam::Vec2;

use super::Pixels;
use crate::Rect;

/// Names a picture that the application gives to the backend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct TextureId(u32);

impl TextureId {
    /// The texture of a primitive that samples no picture.
    pub const NONE: Self = Self(0);

    /// The texture of a [`PrimitiveKind::Backdrop`], which the backend makes itself.
    pub const BACKDROP: Self = Self(u32::MAX);

    /// An id that no other picture in this process has.
    pub fn unique() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// How a [`Primitive`] covers its bounds, and what its `shape` and `extra` mean.
///
/// Points are measured from `bounds.min`. Edges are anti-aliased over one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u16)]
#[non_exhaustive]
pub enum PrimitiveKind {
    /// A rounded rectangle that fills the bounds. `shape` holds the corner radii, clockwise from the
    /// top left. If `extra[0]` is above zero, only a border of that width is drawn, inside the edge.
    Rect = 0,
    /// The shadow of a rounded rectangle: the bounds inset by `extra[0]`, with the radii in `shape`.
    /// Coverage falls smoothly from 1 to 0 between `extra[0]` inside its edge and `extra[0]` outside.
    Shadow = 1,
    /// Coverage from the glyph atlas. `shape` is the texel rectangle: left, top, right, bottom.
    Glyph = 2,
    /// As `Glyph`, but the atlas gives the colour, and only the primitive's alpha applies.
    ColorGlyph = 3,
    /// The texture times the colour. `shape` is the uv rectangle and `extra[0]` the corner radius.
    /// With bit 0 of `flags`, magnified texels are drawn as squares.
    Image = 4,
    /// A line with round caps between the two points in `shape`, `extra[0]` wide.
    ///
    /// Segments of a polyline share each joint along a cut. `extra[1]`, as an integer, and `flags`
    /// each hold a direction as two signed bytes, x in the low one, or zero for no cut. A pixel `p`
    /// is kept where `dot(p - start, first) >= 0` and `dot(p - end, second) < 0`.
    Line = 5,
    /// One triangle `a b c` of a convex polygon's fan, clockwise on screen: `a` and `b` in `shape`,
    /// `c` in `extra`. Edge `bc` is the polygon's own, as are `ab` with bit 0 of `flags` and `ca` with
    /// bit 1. The others are shared, and cut hard: a pixel `p` is kept where `cross(b - a, p - a) >= 0`
    /// and `cross(c - a, p - a) < 0`. A fan's triangles have the same bounds, so they meet exactly.
    Triangle = 6,
    /// A radial gradient with its centre and radius in `shape[0..3]`.
    /// Coverage is `max(0, 1 - distance / radius)` to the power `shape[3]`.
    Radial = 7,
    /// What was drawn before it, under a Gaussian blur of deviation `extra[0]`, times the alpha.
    /// `shape` holds the corner radii. A backend that cannot blur draws nothing.
    Backdrop = 8,
    /// Every other square of a chequerboard that has a corner at `shape[0..2]` and squares of side
    /// `shape[2]`.
    Checker = 9,
}

/// One quad, in physical pixels. The layout suits an instance buffer as it is.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit)]
#[repr(C)]
pub struct Primitive {
    /// The quad. It may be empty, and then draws nothing.
    pub bounds: Rect,
    /// See [`PrimitiveKind`].
    pub shape: [f32; 4],
    /// Linear and premultiplied.
    pub color: [f32; 4],
    /// See [`PrimitiveKind`].
    pub extra: [f32; 2],
    /// Nothing is drawn outside this rectangle: left, top, right, bottom.
    pub clip: [i16; 4],
    /// How the quad is covered.
    pub kind: PrimitiveKind,
    /// See [`PrimitiveKind`].
    pub flags: u16,
    /// The picture of an image.
    pub texture: TextureId,
}

impl Primitive {
    /// Draws nothing and is not clipped.
    pub const EMPTY: Self = Self {
        bounds: Rect::ZERO,
        shape: [0.0; 4],
        color: [0.0; 4],
        extra: [0.0; 2],
        clip: [i16::MIN, i16::MIN, i16::MAX, i16::MAX],
        kind: PrimitiveKind::Rect,
        flags: 0,
        texture: TextureId::NONE,
    };
}

/// A run of primitives that one draw call can draw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// Indices into [`PaintList::primitives`].
    pub range: Range<u32>,
    /// The one picture that the run samples besides the glyph atlas, or [`TextureId::NONE`].
    pub texture: TextureId,
}

/// Everything on screen, back to front, to be blended in linear light.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PaintList {
    /// The window's size in physical pixels.
    pub size: Vec2,
    /// The quads.
    pub primitives: Vec<Primitive>,
    /// The draw calls, which cover `primitives` in order.
    pub batches: Vec<Batch>,
    /// The pixels of every [`Picture`](crate::Picture) that the primitives may name.
    pub pictures: Vec<Pixels>,
    /// Rises whenever the list changes, so that a backend can skip an upload.
    pub revision: u64,
}
