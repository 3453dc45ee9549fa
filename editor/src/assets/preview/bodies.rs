//! The bodies that a material is shown on.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use dh_content::{Barcode, ModelMesh, Surface};
use dh_geometry::{Mesh, Vertex};
use dh_render::Piece;
use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

/// How far above the horizon the camera rests, in degrees.
pub(super) const RESTING: f32 = 18.0;
/// Half the width of the water, in metres. Waves are metres long, and a bath would show only a tilt.
pub(super) const SHORE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Body {
    Sphere,
    Cube,
    Plane,
    Pond,
    Tub,
}

/// A body as it stands. Angles are in degrees.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stand {
    pub body: Body,
    pub cube_yaw: f32,
    pub plane_tilt: f32,
}

impl Body {
    pub(super) const SOLID: &[(Self, &str)] = &[
        (Self::Sphere, "Sphere"),
        (Self::Cube, "Cube"),
        (Self::Plane, "Plane"),
    ];
    pub(super) const WATER: &[(Self, &str)] = &[(Self::Pond, "Pond"), (Self::Tub, "Tub")];

    /// As a preference spells it.
    pub(super) const fn word(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Cube => "cube",
            Self::Plane => "plane",
            Self::Pond => "pond",
            Self::Tub => "tub",
        }
    }

    /// Of the sphere about the origin that the camera frames.
    pub(super) fn radius(self) -> f32 {
        match self {
            Self::Sphere => 0.5,
            Self::Cube => 0.75_f32.sqrt(),
            Self::Plane => 0.5_f32.sqrt(),
            Self::Pond => SHORE * 1.2,
            Self::Tub => SHORE * 1.6,
        }
    }
}

impl Stand {
    pub(super) fn pieces(self, material: &Barcode) -> Vec<Piece> {
        let wearing = |mesh: Mesh, transform| {
            let whole = Surface {
                indices: 0..mesh.indices.len() as u32,
                material: material.clone(),
            };
            let mesh = Some(Arc::new(ModelMesh::new(mesh, vec![whole])));
            Piece { mesh, transform }
        };
        let water = || {
            let surface = square(Vec3::ZERO, Vec3::Y, 2.0 * SHORE);
            wearing(surface, Affine3A::IDENTITY)
        };
        match self.body {
            Body::Sphere => vec![wearing(sphere(), Affine3A::IDENTITY)],
            Body::Cube => {
                let turned = Affine3A::from_rotation_y(self.cube_yaw.to_radians());
                vec![wearing(cube(), turned)]
            }
            Body::Plane => {
                let leaned = Affine3A::from_rotation_x(-(RESTING + self.plane_tilt).to_radians());
                vec![wearing(square(Vec3::ZERO, Vec3::Z, 1.0), leaned)]
            }
            Body::Pond => {
                let ground = vec3(SHORE * 24.0, 0.2, SHORE * 24.0);
                vec![water(), slab(Vec3::Y * -1.1, ground, 0.0)]
            }
            Body::Tub => {
                // Most of it lies under the water, and the camera looks at the origin.
                let lifted = |piece: Piece| Piece {
                    transform: Affine3A::from_translation(Vec3::Y * 2.0) * piece.transform,
                    ..piece
                };
                basin().chain([water()]).map(lifted).collect()
            }
        }
    }
}

fn slab(center: Vec3, size: Vec3, slope: f32) -> Piece {
    let leaned = Quat::from_rotation_x(slope);
    Piece {
        mesh: None,
        transform: Affine3A::from_scale_rotation_translation(size, leaned, center),
    }
}

/// Four walls, and a floor that falls from one metre deep to nearly four, away from the viewer.
fn basin() -> impl Iterator<Item = Piece> {
    const WALL: f32 = 0.3;
    let (width, fall) = (2.0 * SHORE, 2.8_f32);
    let floor = vec3(width + WALL, 0.1, width.hypot(fall) + WALL);
    let walls = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|out| {
        let length = width + 2.0 * WALL * out.z.abs();
        let size = out.abs() * WALL + out.cross(Vec3::Y).abs() * length + Vec3::Y * 4.5;
        slab(out * (SHORE + WALL / 2.0) - Vec3::Y * 1.8, size, 0.0)
    });
    let floor = slab(Vec3::Y * -2.45, floor, -fall.atan2(width));
    walls.into_iter().chain([floor])
}

/// Squares of vertices, whose `place` runs from the top left, at zero, to the bottom right, at one.
fn sheet(columns: u32, rows: u32, vertex: impl Fn(Vec2) -> Vertex) -> Mesh {
    let mut mesh = Mesh::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |it| (row, it))) {
        let place = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
        mesh.vertices.push(vertex(place));
        if row < rows && column < columns {
            let top = row * (columns + 1) + column;
            let under = top + columns + 1;
            (mesh.indices).extend([top, under, under + 1, top, under + 1, top + 1]);
        }
    }
    mesh
}

/// A texture covers each half once, and the seams are at the sides.
fn sphere() -> Mesh {
    sheet(64, 32, |place| {
        let (around, down) = ((place.x - 0.25) * TAU, place.y * PI);
        let across = Vec2::from_angle(around);
        let normal = vec3(across.y * down.sin(), down.cos(), across.x * down.sin());
        Vertex {
            position: normal * 0.5,
            normal,
            tangent: [across.x, 0.0, -across.y, 1.0],
            uv: place * vec2(2.0, 1.0),
            ..Vertex::default()
        }
    })
}

/// A texture covers each metre once, as on a map's boxes.
fn square(center: Vec3, normal: Vec3, side: f32) -> Mesh {
    let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
    let down = right.cross(normal);
    sheet(1, 1, |place| Vertex {
        position: center + (right * (place.x - 0.5) + down * (place.y - 0.5)) * side,
        normal,
        tangent: right.extend(1.0).into(),
        uv: place * side,
        ..Vertex::default()
    })
}

fn cube() -> Mesh {
    let mut cube = Mesh::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        cube.append(&square(normal * 0.5, normal, 1.0));
    }
    cube
}
