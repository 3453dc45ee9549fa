//! Moves, turns, scales and mirrors a solid. Quarter turns and mirrors only reorder its numbers.

use glam::{DAffine3, DMat3, DVec3};

use super::{Convex, Invalid, Plane};

/// One of the three axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Across.
    X,
    /// Up.
    Y,
    /// Toward the viewer.
    Z,
}

impl Axis {
    /// The unit vector along it.
    pub fn unit(self) -> DVec3 {
        DVec3::AXES[self as usize]
    }
}

/// The mirror that reverses an axis about the plane where that coordinate is `at`.
pub fn mirror(axis: Axis, at: f64) -> DAffine3 {
    let matrix = DMat3::from_diagonal(DVec3::ONE - 2.0 * axis.unit());
    DAffine3::from_mat3_translation(matrix, 2.0 * at * axis.unit())
}

/// The middle of a box, rounded so that it is the same one after a mirror or a turn about it.
pub fn middle([min, max]: [DVec3; 2]) -> DVec3 {
    (min + max).map(|sum| (sum * 32_000.0).round() / 64_000.0)
}

/// Some exact turns of 90° about a line through `pivot`, anticlockwise seen from the axis's far end.
pub fn quarter_turns(axis: Axis, count: i32, pivot: DVec3) -> DAffine3 {
    let unit = axis.unit();
    let [x, y, z] = DVec3::AXES.map(|it| unit.cross(it) + unit * unit.dot(it));
    let turn = |all: DMat3, _| DMat3::from_cols(x, y, z) * all;
    let matrix = (0..count.rem_euclid(4)).fold(DMat3::IDENTITY, turn);
    DAffine3::from_mat3_translation(matrix, pivot - matrix * pivot)
}

impl<T: Clone> Convex<T> {
    /// The solid under any transform that does not flatten it. Its faces keep their order.
    pub fn transform(&self, transform: &DAffine3) -> Result<Self, Invalid> {
        let matrix = transform.matrix3;
        let normals = matrix.inverse().transpose();
        if !normals.is_finite() {
            return Err(Invalid::Empty);
        }
        let is_whole = |entry: &f64| [-1.0, 0.0, 1.0].contains(entry);
        let only_reorders = normals == matrix && matrix.to_cols_array().iter().all(is_whole);
        let sides = self.faces.iter().enumerate().map(|(index, face)| {
            let equation = face.plane.equation();
            let direction = normals * equation.truncate();
            let plane = match only_reorders {
                true => Plane::from_equation(direction.extend(equation.w))?
                    .translated(transform.translation),
                false => {
                    let middle = self.face_center(index);
                    let on = middle - face.plane.normal() * face.plane.height(middle);
                    Plane::through(transform.transform_point3(on), direction)
                }
            };
            Ok((plane?, face.data.clone()))
        });
        Self::from_planes(sides.collect::<Result<Vec<_>, Invalid>>()?)
    }
}
