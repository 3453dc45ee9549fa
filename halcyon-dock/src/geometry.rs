//! Points, sizes and rectangles in logical pixels, and the directions that a dock speaks of.

/// A position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Distance from the left.
    pub x: f32,
    /// Distance from the top.
    pub y: f32,
}

impl Point {
    /// The point at `x`, `y`.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(crate) fn along(self, axis: Axis) -> f32 {
        match axis {
            Axis::Horizontal => self.x,
            Axis::Vertical => self.y,
        }
    }
}

/// A width and a height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    /// The horizontal extent.
    pub width: f32,
    /// The vertical extent.
    pub height: f32,
}

impl Size {
    /// The size `width` by `height`.
    pub const fn new(width: f32, height: f32) -> Self {
        Self { width, height }
    }

    pub(crate) fn along(self, axis: Axis) -> f32 {
        match axis {
            Axis::Horizontal => self.width,
            Axis::Vertical => self.height,
        }
    }
}

/// The direction in which a split's children follow one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Left to right: columns.
    Horizontal,
    /// Top to bottom: rows.
    Vertical,
}

/// One side of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Towards smaller x.
    Left,
    /// Towards greater x.
    Right,
    /// Towards smaller y.
    Top,
    /// Towards greater y.
    Bottom,
}

impl Side {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// The axis of the split that docking on this side makes.
    pub fn axis(self) -> Axis {
        match self {
            Self::Left | Self::Right => Axis::Horizontal,
            Self::Top | Self::Bottom => Axis::Vertical,
        }
    }

    pub(crate) fn is_leading(self) -> bool {
        matches!(self, Self::Left | Self::Top)
    }

    pub(crate) fn of(axis: Axis, leading: bool) -> Self {
        match (axis, leading) {
            (Axis::Horizontal, true) => Self::Left,
            (Axis::Horizontal, false) => Self::Right,
            (Axis::Vertical, true) => Self::Top,
            (Axis::Vertical, false) => Self::Bottom,
        }
    }
}

/// The edge, or the two edges of a corner, by which a window is resized.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// One edge.
    One(Side),
    /// A corner: the left or right edge, then the top or bottom one.
    Corner(Side, Side),
}

impl Edges {
    /// The four edges, then the four corners, which win the regions that they share.
    pub const ALL: [Self; 8] = [
        Self::One(Side::Left),
        Self::One(Side::Right),
        Self::One(Side::Top),
        Self::One(Side::Bottom),
        Self::Corner(Side::Left, Side::Top),
        Self::Corner(Side::Right, Side::Top),
        Self::Corner(Side::Left, Side::Bottom),
        Self::Corner(Side::Right, Side::Bottom),
    ];

    /// Whether `side` moves.
    pub fn has(self, side: Side) -> bool {
        match self {
            Self::One(only) => only == side,
            Self::Corner(first, second) => first == side || second == side,
        }
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The horizontal extent.
    pub width: f32,
    /// The vertical extent.
    pub height: f32,
}

/// No length or coordinate is greater, so sums stay finite and whole numbers stay exact.
pub(crate) const FARTHEST: f32 = 1_000_000.0;

/// `value` held within its bounds, with NaN read as zero. `low` wins where the bounds cross.
pub(crate) fn bounded(value: f32, low: f32, high: f32) -> f32 {
    let value = if value.is_nan() { 0.0 } else { value };
    value.min(high).max(low)
}

impl Rect {
    /// The rectangle with its top left corner at `x`, `y`.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    /// The right edge.
    pub fn right(self) -> f32 {
        self.x + self.width
    }

    /// The bottom edge.
    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    /// The width and the height.
    pub fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    /// The middle.
    pub fn center(self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Whether `point` is inside. The right and bottom edges belong to the neighbour.
    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// A rectangle of `size` with the same middle.
    pub fn centered(self, size: Size) -> Self {
        let center = self.center();
        let (x, y) = (center.x - size.width / 2.0, center.y - size.height / 2.0);
        Self::new(x, y, size.width, size.height)
    }

    /// This rectangle grown to `floor`, then shrunk and moved as little as brings it into `room`.
    pub fn kept_within(self, room: Self, floor: Size) -> Self {
        let width = self.width.max(floor.width).min(room.width);
        let height = self.height.max(floor.height).min(room.height);
        let x = bounded(self.x, room.x, room.right() - width);
        let y = bounded(self.y, room.y, room.bottom() - height);
        Self::new(x, y, width, height)
    }

    /// This rectangle with only `edges` moved by `travel`. They stop at `floor` and at `room`.
    pub fn resized(self, edges: Edges, travel: Point, floor: Size, room: Self) -> Self {
        let mut rect = self;
        for side in Side::ALL.into_iter().filter(|&side| edges.has(side)) {
            let axis = side.axis();
            let (mut start, mut end) = (self.start(axis), self.end(axis));
            let (floor, travel) = (floor.along(axis), travel.along(axis));
            if side.is_leading() {
                start = (start + travel).min(end - floor).max(room.start(axis));
            } else {
                end = (end + travel).max(start + floor).min(room.end(axis));
            }
            rect = rect.with_span(axis, start, end);
        }
        rect
    }

    pub(crate) fn start(self, axis: Axis) -> f32 {
        Point::new(self.x, self.y).along(axis)
    }

    pub(crate) fn length(self, axis: Axis) -> f32 {
        self.size().along(axis)
    }

    pub(crate) fn end(self, axis: Axis) -> f32 {
        self.start(axis) + self.length(axis)
    }

    pub(crate) fn with_span(self, axis: Axis, start: f32, end: f32) -> Self {
        let length = (end - start).max(0.0);
        match axis {
            Axis::Horizontal => Self::new(start, self.y, length, self.height),
            Axis::Vertical => Self::new(self.x, start, self.width, length),
        }
    }

    /// The band along `side` that takes `share` of this rectangle.
    pub(crate) fn band(self, side: Side, share: f32) -> Self {
        let axis = side.axis();
        let length = self.length(axis) * share;
        if side.is_leading() {
            self.with_span(axis, self.start(axis), self.start(axis) + length)
        } else {
            self.with_span(axis, self.end(axis) - length, self.end(axis))
        }
    }

    /// How far inside `side` the point is; negative beyond it.
    pub(crate) fn inset_of(self, point: Point, side: Side) -> f32 {
        let axis = side.axis();
        if side.is_leading() {
            point.along(axis) - self.start(axis)
        } else {
            self.end(axis) - point.along(axis)
        }
    }

    /// Finite, of no negative size, and with its edges on multiples of `1 / scale`.
    pub(crate) fn snapped(self, scale: f32) -> Self {
        let position = |value| snap(bounded(value, -FARTHEST, FARTHEST), scale);
        let length = |value| snap(bounded(value, 0.0, FARTHEST), scale);
        Self::new(
            position(self.x),
            position(self.y),
            length(self.width),
            length(self.height),
        )
    }
}

pub(crate) fn snap(value: f32, scale: f32) -> f32 {
    // Adding zero turns a negative zero, which would spell as "-0", into the plain one.
    (value * scale).round() / scale + 0.0
}
