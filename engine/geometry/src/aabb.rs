//! Boxes that are aligned with the axes.

use glam::{Affine3A, BVec3, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::Ray;

/// A box aligned with the axes. Its faces belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds nothing. Its union with another box is that box.
    pub const EMPTY: Self = Self::new(Vec3::INFINITY, Vec3::NEG_INFINITY);

    /// The box between two corners.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The box of a given size about a point.
    pub fn from_center_size(center: Vec3, size: Vec3) -> Self {
        let half = size.abs() * 0.5;
        Self::new(center - half, center + half)
    }

    /// The least box that holds the points.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| {
            Self::new(bounds.min.min(point), bounds.max.max(point))
        })
    }

    /// Whether it holds no point. A flat box is not empty.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The least box that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Whether the point is inside or on a face.
    pub fn contains(&self, point: Vec3) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// Whether the two share a point.
    pub fn intersects(&self, other: &Self) -> bool {
        self.min.max(other.min).cmple(self.max.min(other.max)).all()
    }

    /// Its middle.
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Its length along each axis; zero when it is empty.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// Its corners. Bits 0, 1 and 2 of the index choose the greater X, Y and Z.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            let greater = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            Vec3::select(greater, self.max, self.min)
        })
    }

    /// The least box that holds this one after a transform.
    #[must_use]
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let (mut min, mut max) = (Vec3A::ZERO, Vec3A::ZERO);
        for axis in 0..3 {
            let column = transform.matrix3.col(axis);
            let (a, b) = (column * self.min[axis], column * self.max[axis]);
            min += a.min(b);
            max += a.max(b);
        }
        let offset = transform.translation;
        Self::new((min + offset).into(), (max + offset).into())
    }

    /// The distance at which the ray enters; zero when it starts inside.
    pub fn hit(&self, ray: &Ray) -> Option<f32> {
        if self.is_empty() {
            return None;
        }
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let low = self.min[axis] - ray.origin[axis];
            let high = self.max[axis] - ray.origin[axis];
            let step = ray.direction[axis];
            if step != 0.0 {
                let (a, b) = (low / step, high / step);
                enter = enter.max(a.min(b));
                leave = leave.min(a.max(b));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter)
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}
