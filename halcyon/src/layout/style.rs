//! How a node is sized and placed, and how it arranges its children.

use bytemuck::NoUninit;
use glam::Vec2;

use crate::{Edges, Rect};

/// The longest length. Sizes are clamped to it, so that no sum overflows.
pub(super) const LONGEST: f32 = 1.0e7;
const AUTO: f32 = -1.0;

/// Where children sit across their parent's direction, or text across its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub enum Align {
    /// At the left or top.
    Start,
    /// In the middle.
    Center,
    /// At the right or bottom.
    End,
    /// Filling the room, unless they have a size of their own.
    Stretch,
}

impl Align {
    /// The share of the spare room that goes before.
    pub(crate) fn fraction(self) -> f32 {
        match self {
            Self::Start | Self::Stretch => 0.0,
            Self::Center => 0.5,
            Self::End => 1.0,
        }
    }
}

/// Where children sit along their parent's direction, when none grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
#[non_exhaustive]
pub enum Justify {
    /// At the left or top.
    Start,
    /// In the middle.
    Center,
    /// At the right or bottom.
    End,
    /// From one end to the other, with equal room between.
    SpaceBetween,
}

/// The side of a rectangle that a popup prefers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Side {
    /// Under it, with left edges level.
    Below,
    /// Over it, with left edges level.
    Above,
    /// To its right, with tops level.
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub(crate) enum Placement {
    Flow,
    /// `place` is the rectangle in the window.
    At,
    /// `place.min` is the anchor and `place.max` the offset.
    Pin,
    /// As `Pin`, but a size that is not given is the parent's.
    Cover,
    /// `place` is the rectangle to stand beside.
    Below,
    Above,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
enum OwnAlign {
    Parent,
    Hug,
    Start,
    Center,
    End,
    Stretch,
}

/// A node's flexbox style, in logical pixels. Sizes include padding.
///
/// A size that is not given comes from the content. A NaN or negative length counts as zero.
#[derive(Clone, Copy, Debug, NoUninit)]
#[repr(C)]
#[must_use]
pub struct Style {
    size: Vec2,
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
    pub(crate) padding: Edges,
    pub(crate) margin: Edges,
    pub(crate) place: Rect,
    pub(crate) gap: f32,
    pub(crate) grow: f32,
    pub(crate) placement: Placement,
    pub(crate) is_row: bool,
    pub(crate) wraps: bool,
    pub(crate) clips: bool,
    pub(crate) shrinks: bool,
    pub(crate) align: Align,
    own_align: OwnAlign,
    pub(crate) justify: Justify,
}

impl Style {
    /// A box the size of its content. Any children stack as in a column.
    #[inline]
    pub const fn new() -> Self {
        Self {
            size: Vec2::splat(AUTO),
            min: Vec2::ZERO,
            max: Vec2::splat(LONGEST),
            padding: Edges::ZERO,
            margin: Edges::ZERO,
            place: Rect::ZERO,
            gap: 0.0,
            grow: 0.0,
            placement: Placement::Flow,
            is_row: false,
            wraps: false,
            clips: false,
            shrinks: false,
            align: Align::Stretch,
            own_align: OwnAlign::Parent,
            justify: Justify::Start,
        }
    }

    /// Children run from top to bottom, stretched to the width.
    #[inline]
    pub const fn column() -> Self {
        Self::new()
    }

    /// Children run from left to right, centred on the height.
    #[inline]
    pub const fn row() -> Self {
        Self {
            is_row: true,
            align: Align::Center,
            ..Self::new()
        }
    }

    /// Fixes the width.
    #[inline]
    pub const fn width(mut self, width: f32) -> Self {
        self.size.x = length(width);
        self
    }

    /// Fixes the height.
    #[inline]
    pub const fn height(mut self, height: f32) -> Self {
        self.size.y = length(height);
        self
    }

    /// Fixes the width and height.
    #[inline]
    pub const fn size(self, size: Vec2) -> Self {
        self.width(size.x).height(size.y)
    }

    /// The least width.
    #[inline]
    pub const fn min_width(mut self, width: f32) -> Self {
        self.min.x = length(width);
        self
    }

    /// The least height.
    #[inline]
    pub const fn min_height(mut self, height: f32) -> Self {
        self.min.y = length(height);
        self
    }

    /// The greatest width.
    #[inline]
    pub const fn max_width(mut self, width: f32) -> Self {
        self.max.x = length(width);
        self
    }

    /// The greatest height.
    #[inline]
    pub const fn max_height(mut self, height: f32) -> Self {
        self.max.y = length(height);
        self
    }

    /// Room inside the edges.
    #[inline]
    pub fn padding(mut self, edges: impl Into<Edges>) -> Self {
        self.padding = map_edges(edges.into(), length);
        self
    }

    /// Room outside the edges, which may be negative.
    #[inline]
    pub fn margin(mut self, edges: impl Into<Edges>) -> Self {
        self.margin = map_edges(edges.into(), coordinate);
        self
    }

    /// Room between children.
    #[inline]
    pub const fn gap(mut self, gap: f32) -> Self {
        self.gap = length(gap);
        self
    }

    /// Takes a share of the parent's spare room along its direction, whatever the content's size.
    #[inline]
    pub const fn grow(mut self, weight: f32) -> Self {
        self.grow = length(weight);
        self
    }

    /// Gives up width when its row is too short.
    #[inline]
    pub const fn shrink(mut self) -> Self {
        self.shrinks = true;
        self
    }

    /// Children that do not fit start a new line.
    #[inline]
    pub const fn wrap(mut self) -> Self {
        self.wraps = true;
        self
    }

    /// Nothing of it or of its children is drawn or hit outside its rectangle.
    #[inline]
    pub const fn clip(mut self) -> Self {
        self.clips = true;
        self
    }

    /// Where children sit across the direction.
    #[inline]
    pub const fn align(mut self, align: Align) -> Self {
        self.align = align;
        self
    }

    /// Where this node sits across its parent's direction.
    #[inline]
    pub const fn align_self(mut self, align: Align) -> Self {
        self.own_align = match align {
            Align::Start => OwnAlign::Start,
            Align::Center => OwnAlign::Center,
            Align::End => OwnAlign::End,
            Align::Stretch => OwnAlign::Stretch,
        };
        self
    }

    /// Keeps its own size in a parent that stretches its children.
    #[inline]
    pub const fn hug(mut self) -> Self {
        self.own_align = OwnAlign::Hug;
        self
    }

    /// Where children sit along the direction.
    #[inline]
    pub const fn justify(mut self, justify: Justify) -> Self {
        self.justify = justify;
        self
    }

    /// Leaves the flow for a rectangle of the window. Its response has that rectangle at once.
    #[inline]
    pub fn at(self, rect: Rect) -> Self {
        self.placed(Placement::At, rect).size(rect.size())
    }

    /// Leaves the flow and keeps its own size. `anchor` runs from (0, 0), the parent's top left
    /// corner, to (1, 1), and `offset` moves it from there.
    #[inline]
    pub fn pin(self, anchor: Vec2, offset: Vec2) -> Self {
        self.placed(Placement::Pin, Rect::from_min_max(anchor, offset))
    }

    /// Leaves the flow and fills the parent, less the margin. After [`Style::pin`], a fixed width
    /// or height keeps to that anchor.
    #[inline]
    pub fn cover(self) -> Self {
        self.placed(Placement::Cover, self.place)
    }

    /// Leaves the flow to stand beside a rectangle of the window. It takes the opposite side where
    /// there is no room, and stays inside the window.
    #[inline]
    pub fn beside(self, rect: Rect, side: Side) -> Self {
        let placement = match side {
            Side::Below => Placement::Below,
            Side::Above => Placement::Above,
            Side::Right => Placement::Right,
        };
        self.placed(placement, rect)
    }

    #[inline]
    fn placed(mut self, placement: Placement, place: Rect) -> Self {
        self.placement = placement;
        self.place = Rect::from_min_max(place.min.map(coordinate), place.max.map(coordinate));
        self
    }

    #[inline]
    pub(crate) fn in_flow(&self) -> bool {
        self.placement == Placement::Flow
    }

    /// The size that is given on an axis: 0 for width, 1 for height.
    #[inline]
    pub(crate) fn fixed(&self, axis: usize) -> Option<f32> {
        Some(self.size[axis]).filter(|&size| size >= 0.0)
    }

    /// `size` held to the limits on an axis. The least wins over the greatest.
    #[inline]
    pub(crate) fn limit(&self, axis: usize, size: f32) -> f32 {
        let least = self.min[axis].max(self.padding.sum()[axis]);
        size.min(self.max[axis]).max(least)
    }

    #[inline]
    pub(crate) fn align_in(&self, parent: &Self) -> Align {
        match self.own_align {
            OwnAlign::Hug if parent.align == Align::Stretch => Align::Start,
            OwnAlign::Parent | OwnAlign::Hug => parent.align,
            OwnAlign::Start => Align::Start,
            OwnAlign::Center => Align::Center,
            OwnAlign::End => Align::End,
            OwnAlign::Stretch => Align::Stretch,
        }
    }
}

impl Default for Style {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Style {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // Every node's style is compared in every frame, and comparing bytes calls `memcmp`.
        let [ours, theirs] =
            [*self, *other].map(bytemuck::cast::<_, [u64; size_of::<Style>() / 8]>);
        let pairs = ours.into_iter().zip(theirs);
        pairs.fold(0, |bits, (ours, theirs)| bits | (ours ^ theirs)) == 0
    }
}

#[inline]
const fn length(value: f32) -> f32 {
    if value > 0.0 { value.min(LONGEST) } else { 0.0 }
}

#[inline]
const fn coordinate(value: f32) -> f32 {
    if value.is_nan() {
        0.0
    } else {
        value.clamp(-LONGEST, LONGEST)
    }
}

#[inline]
fn map_edges(edges: Edges, map: impl Fn(f32) -> f32) -> Edges {
    Edges::new(
        map(edges.left),
        map(edges.top),
        map(edges.right),
        map(edges.bottom),
    )
}
