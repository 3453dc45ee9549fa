//! A plane, held in the numbers that a file states.

use glam::{DVec3, DVec4};

use super::numbers::{plainest_along, round_within, shorten};
use super::{Invalid, TOLERANCE};

/// The points where `ax + by + cz = d`. Its front is where that sum is greater.
///
/// `a`, `b` and `c` are small whole numbers wherever they can be, so a plane through grid points is
/// exact, and short to write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    direction: DVec3,
    offset: f64,
    length: f64,
}

impl Plane {
    /// The plane with exactly this `a`, `b`, `c` and `d`.
    pub fn from_equation(equation: DVec4) -> Result<Self, Invalid> {
        let direction = equation.truncate() + 0.0;
        // Summed in one order, so that a quarter turn gives the same length to the last bit.
        let mut squares = (direction * direction).to_array();
        squares.sort_by(f64::total_cmp);
        let length = squares.iter().sum::<f64>().sqrt();
        if !equation.is_finite() || !(1e-12..1e12).contains(&length) {
            return Err(Invalid::NoPlane);
        }
        Ok(Self {
            direction,
            offset: equation.w + 0.0,
            length,
        })
    }

    /// The plane through a point that faces along `normal`, which may have any length.
    pub fn through(point: DVec3, normal: DVec3) -> Result<Self, Invalid> {
        if !normal.is_finite() || normal == DVec3::ZERO {
            return Err(Invalid::NoPlane);
        }
        let direction = plainest_along(normal);
        Self::from_equation(direction.extend(0.0))?.at_offset(direction.dot(point))
    }

    /// The plane through three points, which run anticlockwise seen from its front.
    pub fn from_points([a, b, c]: [DVec3; 3]) -> Result<Self, Invalid> {
        let normal = (b - a).cross(c - a);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        if normal.length() <= 0.1 * TOLERANCE * longest {
            return Err(Invalid::NoPlane);
        }
        Self::through(a, normal)
    }

    /// Its `a`, `b`, `c` and `d`.
    pub fn equation(&self) -> DVec4 {
        self.direction.extend(self.offset)
    }

    /// The unit vector out of its front.
    pub fn normal(&self) -> DVec3 {
        self.direction / self.length
    }

    /// Metres from it to a point, which are negative behind it.
    pub fn height(&self, point: DVec3) -> f64 {
        (self.direction.dot(point) - self.offset) / self.length
    }

    /// The same points, facing the other way.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self {
            direction: DVec3::ZERO - self.direction,
            offset: 0.0 - self.offset,
            length: self.length,
        }
    }

    /// The plane that lies `distance` in front of it.
    pub fn advanced(&self, distance: f64) -> Result<Self, Invalid> {
        self.at_offset(self.offset + distance * self.length)
    }

    /// The plane that it becomes when every point moves by `offset`.
    pub fn translated(&self, offset: DVec3) -> Result<Self, Invalid> {
        match self.direction.dot(offset) {
            0.0 => Ok(*self),
            along => self.at_offset(self.offset + along),
        }
    }

    /// Whether the two differ only by the noise of arithmetic.
    pub fn is_like(&self, other: &Self) -> bool {
        self.normal().abs_diff_eq(other.normal(), 1e-10)
            && (self.height(DVec3::ZERO) - other.height(DVec3::ZERO)).abs() < 1e-8
    }

    /// The one point that three planes share. It is no number if they have none, or a whole line.
    pub(super) fn meeting([a, b, c]: [&Self; 3]) -> DVec3 {
        let across = b.direction.cross(c.direction);
        let sum = across * a.offset
            + c.direction.cross(a.direction) * b.offset
            + a.direction.cross(b.direction) * c.offset;
        sum / a.direction.dot(across)
    }

    fn at_offset(&self, offset: f64) -> Result<Self, Invalid> {
        let offset = round_within(offset, 1e-9 * self.length).unwrap_or_else(|| shorten(offset));
        (offset.is_finite().then_some(Self { offset, ..*self })).ok_or(Invalid::NoPlane)
    }
}
