//! The stains of age, as vertex colours that hide the repeat of the textures.

use glam::{Vec3, vec2, vec3};

use crate::mesh::{Mesh, Vertex};
use crate::noise::{clouds, ramp};

/// Stains a mesh that stands in the courtyard's frame.
pub(crate) fn weathered(mesh: Mesh) -> Mesh {
    mesh.painted(stain)
}

fn stain(vertex: &Vertex) -> Vec3 {
    let Vec3 { x, y, z } = vertex.position;
    let blotch = clouds(vec2(x + 0.6 * y, z + 0.8 * y) / 64.0, [22, 22], 2, 7);
    let mottle = Vec3::ONE.lerp(vec3(0.84, 0.8, 0.75), ramp(-0.4, 0.7, blotch));
    let upright = 1.0 - vertex.normal.y.abs();
    let damp = upright * ramp(1.3 + blotch, -0.2, y);
    mottle * Vec3::ONE.lerp(vec3(0.62, 0.57, 0.49), damp)
}
