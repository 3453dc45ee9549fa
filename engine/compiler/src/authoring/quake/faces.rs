//! Turns a Quake brush into one of ours, with each spelling's texture mapping.
//!
//! Our texture coordinates are texels over 32, so they are metres at a scale of 1, and stay right
//! whatever size of picture a slot is given later.

use dh_content::brush::{Alignment, Brush, Finish};
use dh_geometry::solid::{Convex, Invalid, Plane, REACH};
use glam::{DVec2, DVec3, dvec2, dvec3};

use super::materials::{Materials, Texture};
use super::roles::Role;
use super::syntax::{self, Mapping};
use super::{UNITS, direction, place};

/// The solid, and the roles of its faces.
pub(super) fn solid(
    brush: &syntax::Brush,
    materials: &mut Materials,
) -> Result<(Brush, Vec<Role>), Invalid> {
    // Compilers pass over a face whose points are in a line, and so the brush may still be sound.
    let sides = brush.faces.iter().filter_map(|face| {
        let [a, b, c] = face.points.map(place);
        let role = Role::of(&face.texture.to_lowercase(), face.flags);
        Some((Plane::from_points([b, a, c]).ok()?, (face, role)))
    });
    // A face that lies far beyond reach closes nothing.
    let mut points = brush.faces.iter().flat_map(|face| face.points);
    let solid = Convex::from_planes(sides).map_err(|why| {
        let is_far = points.any(|it| place(it).abs().max_element() > REACH);
        if is_far { Invalid::TooFar } else { why }
    })?;
    let worn = || solid.faces().iter().map(|face| face.data);
    // Only a brush that wears nothing else is water, and maps hide a liquid's sides.
    let water = worn().find(|(_, role)| *role == Role::Water);
    let finished = solid.map(|face| {
        let (source, role) = water
            .filter(|_| face.data.1 != Role::Water)
            .unwrap_or(face.data);
        let (normal, texture) = (face.plane.normal(), materials.texture(source.texture, role));
        Finish {
            material: Some(texture.slot.clone()),
            alignment: alignment(&face.data.0.mapping, normal, texture).simplified(normal),
        }
    });
    Ok((finished, worn().map(|(_, role)| role).collect()))
}

fn alignment(mapping: &Mapping, normal: DVec3, texture: &Texture) -> Alignment {
    let normal = dvec3(normal.x, -normal.z, normal.y);
    let (axes, shift, rotation, scale) = match *mapping {
        Mapping::Standard([across, down, rotation, wide, tall]) => (
            nearest_axes(normal),
            dvec2(across, down),
            rotation,
            dvec2(wide, tall),
        ),
        Mapping::Valve(rows, scale) => {
            let shift = DVec2::from(rows.map(|row| row[3]));
            (
                rows.map(|row| DVec3::from_slice(&row)),
                shift,
                0.0,
                scale.into(),
            )
        }
        Mapping::Matrix(rows) => {
            let [s, t] = axes_in_plane(normal);
            let axes = [0, 1].map(|it| (s * rows[it][0] + t * rows[it][1]) * texture.size[it]);
            (
                axes,
                DVec2::from(rows.map(|row| row[2])) * texture.size,
                0.0,
                DVec2::ONE,
            )
        }
    };
    Alignment {
        shift: shift / UNITS,
        scale: scale.map(|it| if it == 0.0 { 1.0 } else { it }),
        rotation,
        axes: Some(axes.map(direction)),
    }
}

/// The Standard spelling projects along the nearest axis. Of two, Z comes first and then X.
fn nearest_axes(normal: DVec3) -> [DVec3; 2] {
    let lean = normal.abs();
    if lean.z >= lean.x.max(lean.y) {
        [DVec3::X, DVec3::NEG_Y]
    } else if lean.x >= lean.y {
        [DVec3::Y, DVec3::NEG_Z]
    } else {
        [DVec3::X, DVec3::NEG_Z]
    }
}

/// The axes that a `brushDef`'s matrix is measured along: level, and straight down the face.
fn axes_in_plane(normal: DVec3) -> [DVec3; 2] {
    let level = DVec3::Z.cross(normal).normalize_or(DVec3::Y);
    [level, level.cross(normal)]
}
