//! A brush's triangles.

use dh_geometry::{Chart, ChartCorner, Mesh, Vertex};
use glam::{DVec2, DVec3};

use super::Brush;
use crate::{Barcode, ModelMesh, Surface};

/// The mesh of a brush. It has a surface for each slot, in [that slot's stand-in](Barcode::of_slot),
/// and a chart for each face, with the face's index.
pub fn mesh_of(brush: &Brush) -> ModelMesh {
    let mut mesh = Mesh::default();
    let mut runs: Vec<(&str, Vec<u32>)> = Vec::new();
    for (index, face) in brush.faces().iter().enumerate() {
        let first = mesh.vertices.len() as u32;
        add_corners(&mut mesh, brush, index);
        let slot = face.data.material.as_deref().unwrap_or_default();
        let run = match runs.iter().position(|(other, _)| *other == slot) {
            Some(known) => &mut runs[known],
            None => runs.push_mut((slot, Vec::new())),
        };
        let fan = first + 1..mesh.vertices.len() as u32 - 1;
        run.1.extend(fan.flat_map(|it| [first, it, it + 1]));
    }
    let surfaces = runs.into_iter().map(|(slot, indices)| {
        let start = mesh.indices.len() as u32;
        mesh.indices.extend(indices);
        Surface {
            indices: start..mesh.indices.len() as u32,
            material: Barcode::of_slot(slot),
        }
    });
    let surfaces = surfaces.collect();
    ModelMesh::new(mesh, surfaces)
}

fn add_corners(mesh: &mut Mesh, brush: &Brush, index: usize) {
    let face = &brush.faces()[index];
    let (normal, corners) = (face.plane.normal(), Vec::from_iter(brush.polygon(index)));
    let projection = face.data.alignment.projection(normal);
    let [u, v] = projection.gradients;
    // An unmirrored texture's V runs down, which makes this negative.
    let handedness = u.cross(v).dot(normal).signum();
    let tangent = (v.cross(normal) * handedness).normalize_or(normal.any_orthonormal_vector());
    let frame = Frame::least(&corners, normal);
    mesh.charts.pieces.push(Chart {
        across: (frame.axes[0] * frame.size.x).as_vec3(),
        along: (frame.axes[1] * frame.size.y).as_vec3(),
    });
    for corner in corners {
        let place = (measure(frame.axes, corner) - frame.min) / frame.size * f64::from(u16::MAX);
        mesh.charts.corners.push(ChartCorner {
            chart: index as u32,
            place: place.round().to_array().map(|it| it as u16),
        });
        mesh.vertices.push(Vertex {
            position: corner.as_vec3(),
            normal: normal.as_vec3(),
            tangent: tangent.extend(-handedness).as_vec4().to_array(),
            uv: projection.uv(corner).as_vec2(),
            ..Vertex::default()
        });
    }
}

/// A rectangle around a face.
struct Frame {
    axes: [DVec3; 2],
    min: DVec2,
    size: DVec2,
}

impl Frame {
    /// The least one lies along one of the face's edges.
    fn least(corners: &[DVec3], normal: DVec3) -> Self {
        let along = |edge: usize| {
            let across = corners[(edge + 1) % corners.len()] - corners[edge];
            let across = across.normalize_or(normal.any_orthonormal_vector());
            let axes = [across, across.cross(normal)];
            let places = corners.iter().map(|corner| measure(axes, *corner));
            let grow = |(min, max): (DVec2, DVec2), it| (min.min(it), max.max(it));
            let (min, max) = places.fold((DVec2::MAX, DVec2::MIN), grow);
            let size = (max - min).max(DVec2::splat(1e-6));
            Self { axes, min, size }
        };
        let area = |frame: &Self| frame.size.element_product();
        let frames = (0..corners.len()).map(along);
        (frames.min_by(|a, b| area(a).total_cmp(&area(b)))).expect("a face has corners")
    }
}

fn measure(axes: [DVec3; 2], point: DVec3) -> DVec2 {
    axes.map(|axis| axis.dot(point)).into()
}
