//! The six sides from which the world is seen squarely.

use glam::{Vec2, Vec3};

/// Where the eye stands: `Top` is on +Y and looks down, `Front` on +Z, `Right` on +X.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Right,
    Top,
    Front,
    Left,
    Bottom,
    Back,
}

impl Side {
    /// The positive ends of X, Y and Z, and then the negative ones.
    pub(crate) const ALL: [Self; 6] = [
        Self::Right,
        Self::Top,
        Self::Front,
        Self::Left,
        Self::Bottom,
        Self::Back,
    ];

    pub(crate) const fn name(self) -> &'static str {
        ["Right", "Top", "Front", "Left", "Bottom", "Back"][self as usize]
    }

    /// 0, 1 or 2, for X, Y or Z.
    pub(crate) fn axis(self) -> usize {
        self as usize % 3
    }

    pub(crate) fn is_positive(self) -> bool {
        (self as usize) < 3
    }

    /// From the pivot toward the eye.
    pub(crate) fn direction(self) -> Vec3 {
        Vec3::AXES[self.axis()] * if self.is_positive() { 1.0 } else { -1.0 }
    }

    /// The yaw and the pitch of its view. From above and from below, +X is to the right.
    pub(super) fn aim(self) -> Vec2 {
        match self {
            Self::Right => Vec2::new(90.0, 0.0),
            Self::Top => Vec2::new(0.0, -90.0),
            Self::Front => Vec2::ZERO,
            Self::Left => Vec2::new(-90.0, 0.0),
            Self::Bottom => Vec2::new(0.0, 90.0),
            Self::Back => Vec2::new(180.0, 0.0),
        }
    }
}
