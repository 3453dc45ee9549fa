//! The water kernel: waves, bodies, the field that they fold into, and the bed that they carve.
//!
//! A `Vec2` here is a place on the ground plane: the world's X and Z.

mod body;
mod carve;
mod field;
mod fold;
mod sheet;
mod waves;

use glam::Vec2;

pub use body::{Body, Fault, Kind, Plan, Reading, Station};
pub use carve::{Bed, Carver, carve};
pub use field::{Field, Grid, Ground, Rest, TILE, Texel, Tile};
pub use waves::{Sea, Spectrum, Surface, WAVES, Wave, Waves, calm};

/// A rectangle of the ground plane. Its edges belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The least X and Z.
    pub min: Vec2,
    /// The greatest.
    pub max: Vec2,
}

impl Area {
    /// The whole plane.
    pub const ALL: Self = Self {
        min: Vec2::NEG_INFINITY,
        max: Vec2::INFINITY,
    };

    /// The least one that holds some places. With none, it meets nothing that is finite.
    pub fn around(places: impl IntoIterator<Item = Vec2>) -> Self {
        let ends = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let (min, max) = (places.into_iter()).fold(ends, |all, it| (all.0.min(it), all.1.max(it)));
        Self { min, max }
    }

    /// The same, with a margin on every side.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        let (min, max) = (self.min - margin, self.max + margin);
        Self { min, max }
    }

    /// Whether the two share a place.
    pub fn intersects(&self, other: &Self) -> bool {
        self.min.max(other.min).cmple(self.max.min(other.max)).all()
    }

    /// Whether it holds a place.
    pub fn contains(&self, place: Vec2) -> bool {
        (self.min.cmple(place) & place.cmple(self.max)).all()
    }
}

/// From 0 to 1, level at both ends.
fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// From 0 to 1, level at the far end only. A shore that was level would lie in the water's own plane.
fn bowl(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * (2.0 - share)
}
