//! The part of space that a rectangle of a camera's picture shows.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::{Aabb, Camera};

const PLANES: usize = 5;

/// What lies in front of a camera, within a rectangle of its picture. It has no far end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// A point is inside where its dot product with each is not negative.
    planes: [Vec4; PLANES],
}

impl Camera {
    /// What shows between two opposite corners, in a picture of `size`. A rectangle with no area has none.
    pub fn frustum(&self, one: Vec2, other: Vec2, size: Vec2) -> Option<Frustum> {
        let (min, max) = (one.min(other), one.max(other));
        if !(min.cmplt(max).all() && size.cmpgt(Vec2::ZERO).all()) {
            return None;
        }
        let through = |normal: Vec3, point: Vec3| {
            let normal = normal.normalize();
            normal.extend(-normal.dot(point))
        };
        // A side holds a corner's ray and one of the picture's axes, however thin the rectangle is.
        let (first, last) = (self.ray(min, size), self.ray(max, size));
        let planes = [
            through(first.direction.cross(self.up()), first.origin),
            through(first.direction.cross(self.right()), first.origin),
            through(self.up().cross(last.direction), last.origin),
            through(self.right().cross(last.direction), last.origin),
            through(self.forward(), self.eye + self.forward() * Self::NEAR),
        ];
        (planes.iter().all(|plane| plane.is_finite())).then_some(Frustum { planes })
    }
}

impl Frustum {
    /// The same region in the frame that `world` leads out of, which may be mirrored or flat.
    #[must_use]
    pub fn within(&self, world: &Affine3A) -> Self {
        let planes = self.planes.map(|plane| {
            let normal = world.matrix3.transpose() * plane.truncate();
            normal.extend(height(plane, world.translation.into()))
        });
        Self { planes }
    }

    /// Whether a ball reaches inside every side. With no radius, whether a point is inside.
    pub fn touches_ball(&self, center: Vec3, radius: f32) -> bool {
        (self.planes.iter()).all(|plane| height(*plane, center) >= -radius)
    }

    /// False only for a box that is wholly outside.
    pub fn may_touch(&self, bounds: &Aabb) -> bool {
        self.planes.iter().all(|plane| {
            let outward = plane.truncate().cmplt(Vec3::ZERO);
            height(*plane, Vec3::select(outward, bounds.min, bounds.max)) >= 0.0
        })
    }

    /// Whether any point of a triangle is inside.
    pub fn touches_triangle(&self, corners: [Vec3; 3]) -> bool {
        // Each plane adds at most one corner to a convex polygon; the rest is room for rounding.
        let mut polygon = [Vec3::ZERO; 2 * (3 + PLANES)];
        polygon[..3].copy_from_slice(&corners);
        let mut count = 3;
        for plane in self.planes {
            let before = polygon;
            let edges = std::mem::take(&mut count);
            for index in 0..edges {
                let (from, to) = (before[index], before[(index + 1) % edges]);
                let (start, end) = (height(plane, from), height(plane, to));
                let kept = (start >= 0.0).then_some(from);
                let crossing = (start * end < 0.0).then(|| from.lerp(to, start / (start - end)));
                for corner in kept.into_iter().chain(crossing) {
                    polygon[count] = corner;
                    count = (count + 1).min(polygon.len() - 1);
                }
            }
        }
        count > 0
    }
}

fn height(plane: Vec4, point: Vec3) -> f32 {
    plane.dot(point.extend(1.0))
}
