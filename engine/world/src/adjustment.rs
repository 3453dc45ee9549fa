//! All that can be done to what a face wears. The Faces tool and the `face` verbs share it.

use std::sync::Arc;

use dh_content::brush::{Alignment, Brush, Finish};
use dh_geometry::solid::Plane;
use glam::{DVec2, DVec3};

use crate::Scene;

/// How far from a face's plane a point may lie, in metres, and still count as in it.
const IN_PLANE: f64 = 1e-3;
/// A texture is never drawn smaller than this, so that its scale is never stated as 0.
const LEAST_SCALE: f64 = 1e-4;

/// One change to a face of a solid that [`Scene::brush`] gave.
#[derive(Clone, Debug, PartialEq)]
pub enum Adjustment {
    /// Another slot, or none.
    Wear(Option<Arc<str>>),
    /// States some of the numbers: shift along U and V, scale along both, and rotation.
    State([Option<f64>; 5]),
    /// Adds to the shift.
    Shift(DVec2),
    /// Turns the texture anticlockwise, as seen from outside.
    Turn {
        /// By how much.
        degrees: f64,
        /// What stays put. A face whose plane does not hold it takes its own middle.
        about: Option<DVec3>,
    },
    /// Multiplies the scale. A factor of -1 flips the texture.
    Stretch {
        /// Along U and V.
        factors: DVec2,
        /// As for a turn.
        about: Option<DVec3>,
    },
    /// Makes the material repeat so often over the face, along U and V. An axis with none stays.
    Fit([Option<f64>; 2]),
    /// Turns the texture by the least that squares it with the line through two points, and puts a
    /// corner of its tiles on the first.
    Edge([DVec3; 2]),
    /// Upright, unscaled and in step with the world.
    Reset,
    /// What a face in this plane wears, continued round the corner.
    Wrap(Plane, Finish),
}

impl Adjustment {
    /// Changes one face. The scene says how large a material's tiles are.
    pub fn apply(&self, scene: &Scene, brush: &mut Brush, face: usize) {
        let (plane, old) = (brush.faces()[face].plane, &brush.faces()[face].data);
        let (normal, was) = (plane.normal(), old.alignment);
        let pivot = |about: &Option<DVec3>| {
            let given = about.filter(|it| plane.height(*it).abs() < IN_PLANE);
            given.unwrap_or_else(|| brush.face_center(face))
        };
        let alignment = match self {
            Self::Wear(slot) => return brush.data_mut(face).material.clone_from(slot),
            Self::Wrap(from, finish) => {
                *brush.data_mut(face) = Finish {
                    material: finish.material.clone(),
                    alignment: finish.alignment.wrapped(from, &plane),
                };
                return;
            }
            Self::State(numbers) => stated(was, numbers),
            Self::Shift(by) if *by == DVec2::ZERO => was,
            Self::Shift(by) => Alignment {
                shift: (was.shift + *by).map(short),
                ..was
            },
            Self::Turn { degrees: 0.0, .. } => was,
            Self::Turn { degrees, about } => {
                let [across, down] = axes_of(was, normal);
                let sense = -across.cross(down).dot(normal).signum();
                let rotation = within_a_turn(was.rotation + degrees * sense);
                pinned(Alignment { rotation, ..was }, was, normal, pivot(about))
            }
            Self::Stretch { factors, .. } if *factors == DVec2::ONE => was,
            Self::Stretch { factors, about } => {
                let scale = (was.scale * *factors).map(|it| visible(short(it)));
                pinned(Alignment { scale, ..was }, was, normal, pivot(about))
            }
            Self::Fit(repeats) => {
                let was = was.simplified(normal);
                let span = DVec2::from(repeats.map(|it| it.unwrap_or(1.0))) * scene.tile_of(old);
                let mut fitted = was.fitted(normal, brush.polygon(face), span);
                for axis in (0..2).filter(|axis| repeats[*axis].is_none()) {
                    (fitted.shift[axis], fitted.scale[axis]) = (was.shift[axis], was.scale[axis]);
                }
                fitted
            }
            Self::Edge(ends) => on_edge(was, normal, *ends, scene.tile_of(old)),
            Self::Reset => Alignment::default(),
        };
        brush.data_mut(face).alignment = alignment;
    }

    /// The edge of a face that is nearest to a point, for [`Self::Edge`], with its nearer end first.
    pub fn nearest_edge(brush: &Brush, face: usize, point: DVec3) -> [DVec3; 2] {
        let corners = brush.polygon(face);
        let edges = corners.clone().zip(corners.cycle().skip(1));
        let gap = |(from, to): &(DVec3, DVec3)| {
            let along = (point - from).dot(to - from) / from.distance_squared(*to);
            point.distance(from.lerp(*to, along.clamp(0.0, 1.0)))
        };
        let nearest = edges.min_by(|one, other| gap(one).total_cmp(&gap(other)));
        let (from, to) = nearest.expect("a face has edges");
        match point.distance(from) <= point.distance(to) {
            true => [from, to],
            false => [to, from],
        }
    }
}

impl Scene {
    /// How much of a face's texture coordinates one repeat of its material takes.
    pub(crate) fn tile_of(&self, finish: &Finish) -> DVec2 {
        let worn = (finish.material.as_ref()).and_then(|slot| self.settings().slot(slot));
        let material = worn.and_then(|worn| self.assets().material(worn).ok());
        let repeats = material.map_or(DVec2::ONE, |it| {
            it.uv_scale.to_array().map(dh_geometry::solid::widen).into()
        });
        repeats.map(|it| if it == 0.0 { 1.0 } else { it.abs().recip() })
    }
}

fn stated(was: Alignment, [u, v, wide, high, degrees]: &[Option<f64>; 5]) -> Alignment {
    Alignment {
        shift: DVec2::new(u.unwrap_or(was.shift.x), v.unwrap_or(was.shift.y)),
        scale: DVec2::new(
            wide.map_or(was.scale.x, visible),
            high.map_or(was.scale.y, visible),
        ),
        rotation: degrees.unwrap_or(was.rotation),
        axes: was.axes,
    }
}

fn on_edge(was: Alignment, normal: DVec3, [from, to]: [DVec3; 2], tile: DVec2) -> Alignment {
    let [across, down] = axes_of(was, normal).map(|axis| axis.dot(to - from));
    let along = (-down).atan2(across).to_degrees();
    let quarters = ((was.rotation - along) / 90.0).round();
    let rotation = within_a_turn(along + 90.0 * quarters);
    let mut turned = pinned(Alignment { rotation, ..was }, was, normal, from);
    let corner = turned.projection(normal).uv(from);
    turned.shift = (turned.shift + (corner / tile).round() * tile - corner).map(short);
    turned
}

/// `new`, shifted to show at a point what `old` shows there.
fn pinned(mut new: Alignment, old: Alignment, normal: DVec3, point: DVec3) -> Alignment {
    let slip = new.projection(normal).uv(point) - old.projection(normal).uv(point);
    new.shift = (new.shift - slip).map(short);
    new
}

/// The directions that it measures along before it turns and scales.
fn axes_of(alignment: Alignment, normal: DVec3) -> [DVec3; 2] {
    let bare = Alignment {
        axes: alignment.axes,
        ..Alignment::default()
    };
    bare.projection(normal).gradients
}

/// From above -180 up to 180.
fn within_a_turn(degrees: f64) -> f64 {
    short(180.0 - (180.0 - degrees).rem_euclid(360.0))
}

fn visible(scale: f64) -> f64 {
    scale.abs().max(LEAST_SCALE).copysign(scale)
}

/// With no digits that a texel could show.
fn short(number: f64) -> f64 {
    (number * 1e5).round() / 1e5 + 0.0
}
