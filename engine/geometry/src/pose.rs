//! Position, rotation and scale as a person states them.

use glam::{Affine3A, DAffine3, DMat3, DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A placement: scale first, then rotation, then position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Metres.
    pub position: Vec3,
    /// Degrees about X, then Y, then Z: the matrix is Rz·Ry·Rx.
    pub rotation: Vec3,
    /// A factor for each axis.
    pub scale: Vec3,
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// A pose that only moves.
    pub const fn at(position: Vec3) -> Self {
        Self {
            position,
            rotation: Vec3::ZERO,
            scale: Vec3::ONE,
        }
    }

    /// The rotation as a quaternion.
    pub fn quat(&self) -> Quat {
        glam::DQuat::from_mat3(&self.basis()).as_quat().normalize()
    }

    /// The whole transform. It is exact at multiples of 90°.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_mat3_translation(
            (self.basis() * DMat3::from_diagonal(self.scale.as_dvec3())).as_mat3(),
            self.position,
        )
    }

    /// The same in double precision, with each number [as a person meant it](crate::solid::widen).
    pub fn precise_matrix(&self) -> DAffine3 {
        let widen = |vector: Vec3| DVec3::from(vector.to_array().map(crate::solid::widen));
        let matrix = self.basis() * DMat3::from_diagonal(widen(self.scale));
        DAffine3::from_mat3_translation(matrix, widen(self.position))
    }

    /// Of all the angles in degrees that give `rotation`, those closest to `near`, so that a turn
    /// past 90° or 180° goes on counting and does not flip.
    pub fn euler_of(rotation: Quat, near: Vec3) -> Vec3 {
        let basis = DMat3::from_quat(rotation.as_dquat().normalize());
        let near = near.as_dvec3();
        let level = basis.x_axis.x.hypot(basis.x_axis.y);
        let y = (-basis.x_axis.z).atan2(level).to_degrees();
        let unwind = |angles: DVec3| angles + ((near - angles) / 360.0).round() * 360.0;

        if level < 1e-5 {
            // X and Z now turn about one line, so Z stays as it was and X takes the rest.
            let sign = y.signum();
            let both = (sign * basis.y_axis.x).atan2(basis.y_axis.y).to_degrees();
            return unwind(DVec3::new(both + sign * near.z, sign * 90.0, near.z)).as_vec3();
        }
        let x = basis.y_axis.z.atan2(basis.z_axis.z).to_degrees();
        let z = basis.x_axis.y.atan2(basis.x_axis.x).to_degrees();
        let direct = unwind(DVec3::new(x, y, z));
        let flipped = unwind(DVec3::new(x + 180.0, 180.0 - y, z + 180.0));
        if direct.distance_squared(near) <= flipped.distance_squared(near) {
            direct.as_vec3()
        } else {
            flipped.as_vec3()
        }
    }

    fn basis(&self) -> DMat3 {
        let [(sx, cx), (sy, cy), (sz, cz)] = self.rotation.to_array().map(sine_cosine);
        DMat3::from_cols(
            DVec3::new(cz * cy, sz * cy, -sy),
            DVec3::new(cz * sy * sx - sz * cx, sz * sy * sx + cz * cx, cy * sx),
            DVec3::new(cz * sy * cx + sz * sx, sz * sy * cx - cz * sx, cy * cx),
        )
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Whole quarter turns are taken out first, so that they come back as exact zeros and ones.
fn sine_cosine(degrees: f32) -> (f64, f64) {
    let degrees = f64::from(degrees);
    let quarters = (degrees / 90.0).round();
    let (sine, cosine) = (degrees - quarters * 90.0).to_radians().sin_cos();
    match (quarters as i64).rem_euclid(4) {
        0 => (sine, cosine),
        1 => (cosine, -sine),
        2 => (-sine, -cosine),
        _ => (-cosine, sine),
    }
}
