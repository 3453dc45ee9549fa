//! Axis-aligned rectangles, and distances from their four edges.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, vec2};

/// An axis-aligned rectangle. X runs right and Y runs down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner, which lies just outside.
    pub max: Vec2,
}

impl Rect {
    /// The empty rectangle at the origin.
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0, 0.0);
    /// From (0, 0) to (1, 1): the whole of a texture.
    pub const UNIT: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// A rectangle from its top left corner and its size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::from_min_max(vec2(x, y), vec2(x + width, y + height))
    }

    /// A rectangle between two corners.
    #[inline]
    pub const fn from_min_max(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    /// A rectangle from its top left corner and its size.
    #[inline]
    pub fn from_min_size(min: Vec2, size: Vec2) -> Self {
        Self::from_min_max(min, min + size)
    }

    /// A rectangle around a point.
    #[inline]
    pub fn from_center_size(center: Vec2, size: Vec2) -> Self {
        Self::from_min_size(center - size * 0.5, size)
    }

    /// The width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The distance from the left edge to the right.
    #[inline]
    pub fn width(self) -> f32 {
        self.max.x - self.min.x
    }

    /// The distance from the top edge to the bottom.
    #[inline]
    pub fn height(self) -> f32 {
        self.max.y - self.min.y
    }

    /// The point in the middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Whether it has no area. A rectangle with a NaN in it has none.
    #[inline]
    pub fn is_empty(self) -> bool {
        !(self.max.x > self.min.x && self.max.y > self.min.y)
    }

    /// Whether the point is inside. The top and left edges count; the others belong to the neighbours.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        (point.x >= self.min.x)
            & (point.x < self.max.x)
            & (point.y >= self.min.y)
            & (point.y < self.max.y)
    }

    /// The part that both cover, which may be empty.
    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        Self::from_min_max(min, self.max.min(other.max).max(min))
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::from_min_max(self.min.min(other.min), self.max.max(other.max))
    }

    /// The same size, moved.
    #[inline]
    pub fn translate(self, offset: Vec2) -> Self {
        Self::from_min_max(self.min + offset, self.max + offset)
    }

    /// Both corners multiplied, as from logical pixels to physical.
    #[inline]
    pub fn scale(self, factor: f32) -> Self {
        Self::from_min_max(self.min * factor, self.max * factor)
    }

    /// Grown by the same amount on every side.
    #[inline]
    pub fn expand(self, amount: f32) -> Self {
        Self::from_min_max(self.min - amount, self.max + amount)
    }

    /// Shrunk from each edge, to no less than nothing.
    #[inline]
    pub fn inset(self, edges: impl Into<Edges>) -> Self {
        let edges = edges.into();
        let min = self.min + edges.top_left();
        let max = self.max - vec2(edges.right, edges.bottom);
        Self::from_min_max(min, max.max(min))
    }

    /// A rectangle of `size` inside this one. `anchor` runs from (0, 0), top left, to (1, 1).
    #[inline]
    pub fn align(self, anchor: Vec2, size: Vec2) -> Self {
        Self::from_min_size(self.min + (self.size() - size) * anchor, size)
    }

    /// Removes a strip from the left and returns it.
    #[inline]
    pub fn cut_left(&mut self, width: f32) -> Self {
        let mut strip = *self;
        self.min.x = (self.min.x + width).min(self.max.x);
        strip.max.x = self.min.x;
        strip
    }

    /// Removes a strip from the right and returns it.
    #[inline]
    pub fn cut_right(&mut self, width: f32) -> Self {
        let mut strip = *self;
        self.max.x = (self.max.x - width).max(self.min.x);
        strip.min.x = self.max.x;
        strip
    }

    /// Removes a strip from the top and returns it.
    #[inline]
    pub fn cut_top(&mut self, height: f32) -> Self {
        let mut strip = *self;
        self.min.y = (self.min.y + height).min(self.max.y);
        strip.max.y = self.min.y;
        strip
    }

    /// Removes a strip from the bottom and returns it.
    #[inline]
    pub fn cut_bottom(&mut self, height: f32) -> Self {
        let mut strip = *self;
        self.max.y = (self.max.y - height).max(self.min.y);
        strip.min.y = self.max.y;
        strip
    }

    #[inline]
    pub(crate) fn snapped(self) -> Self {
        Self::from_min_max(self.min.map(snap), self.max.map(snap))
    }

    #[inline]
    pub(crate) fn unscale(self, factor: f32) -> Self {
        Self::from_min_max(self.min / factor, self.max / factor)
    }
}

/// The nearest whole pixel. Halves always go up, so a length does not depend on where it starts.
#[inline]
pub(crate) fn snap(pixels: f32) -> f32 {
    // Adding this leaves no bits for a fraction. `f32::round` is a library call on baseline x86-64.
    const WHOLE: f32 = 12_582_912.0;
    (pixels + 1.0 / 64.0 + WHOLE) - WHOLE
}

/// A distance from each edge. One number converts to all four, and a pair to (horizontal, vertical).
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Edges {
    /// From the left edge.
    pub left: f32,
    /// From the top edge.
    pub top: f32,
    /// From the right edge.
    pub right: f32,
    /// From the bottom edge.
    pub bottom: f32,
}

impl Edges {
    /// No distance from any edge.
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0, 0.0);

    /// Each edge in turn, clockwise from the left.
    #[inline]
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self {
            left,
            top,
            right,
            bottom,
        }
    }

    /// The left and top distances.
    #[inline]
    pub fn top_left(self) -> Vec2 {
        vec2(self.left, self.top)
    }

    /// The room that the edges take on each axis.
    #[inline]
    pub fn sum(self) -> Vec2 {
        vec2(self.left + self.right, self.top + self.bottom)
    }
}

impl From<f32> for Edges {
    #[inline]
    fn from(all: f32) -> Self {
        Self::new(all, all, all, all)
    }
}

impl From<(f32, f32)> for Edges {
    #[inline]
    fn from((horizontal, vertical): (f32, f32)) -> Self {
        Self::new(horizontal, vertical, horizontal, vertical)
    }
}
