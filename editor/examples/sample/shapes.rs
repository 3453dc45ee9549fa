//! The solids that everything is built from: blocks, prisms, turned shapes and tubes.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use crate::materials::Material;
use crate::mesh::{Mesh, Vertex};
use crate::noise::{hash, mix};

/// A box between two corners, with its texture projected so that it carries on across neighbours.
pub(crate) fn block(material: &'static Material, from: [f32; 3], to: [f32; 3]) -> Mesh {
    bevelled(material, from, to, 0.0)
}

/// A box with softened edges.
pub(crate) fn bevelled(
    material: &'static Material,
    from: [f32; 3],
    to: [f32; 3],
    bevel: f32,
) -> Mesh {
    let (from, to) = (Vec3::from(from), Vec3::from(to));
    let (center, half) = (from.midpoint(to), (to - from).abs() * 0.5);
    // The vertex that the face along `axis` has at the corner with these signs.
    let vertex = |axis: usize, signs: Vec3| {
        let normal = Vec3::AXES[axis] * signs;
        Vertex::projected(center + signs * (half - bevel) + normal * bevel, normal)
    };
    let around = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let mut mesh = Mesh::default();
    for axis in 0..3 {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        let signs = |own: f32, (a, b): (f32, f32)| {
            Vec3::AXES[axis] * own + Vec3::AXES[next] * a + Vec3::AXES[last] * b
        };
        for side in [-1.0, 1.0] {
            mesh.face(
                material,
                &around.map(|corner| vertex(axis, signs(side, corner))),
            );
        }
        for corner in around {
            let (start, end) = (signs(-1.0, corner), signs(1.0, corner));
            let strip = [(next, start), (next, end), (last, end), (last, start)];
            mesh.face(material, &strip.map(|(axis, signs)| vertex(axis, signs)));
            if axis == 0 {
                for signs in [start, end] {
                    mesh.face(material, &[0, 1, 2].map(|axis| vertex(axis, signs)));
                }
            }
        }
    }
    mesh
}

/// A box whose grain runs along its longest side, in a tone of its own.
pub(crate) fn timber(material: &'static Material, from: [f32; 3], to: [f32; 3]) -> Mesh {
    let grain = Vec3::AXES[(Vec3::from(to) - Vec3::from(from)).abs().max_position()];
    let cell = (Vec3::from(from) * 100.0).as_ivec3();
    let own = hash(cell.x, cell.y, cell.z.cast_unsigned());
    let mut mesh = block(material, from, to);
    for vertex in mesh.vertices_mut() {
        if let Some(down) = grain.cross(vertex.normal).try_normalize() {
            vertex.uv = vec2(vertex.position.dot(grain), vertex.position.dot(down)) + own;
        }
    }
    mesh.tinted(Vec3::splat(mix(0.8, 1.0, own)))
}

/// A convex outline in the XY plane, drawn out from `back` to `front` along Z.
pub(crate) fn prism(material: &'static Material, outline: &[Vec2], back: f32, front: f32) -> Mesh {
    let mut mesh = Mesh::default();
    for (z, normal) in [(back, Vec3::NEG_Z), (front, Vec3::Z)] {
        let points: Vec<Vec3> = outline.iter().map(|point| point.extend(z)).collect();
        mesh.flat(material, normal, &points);
    }
    let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
    for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let across = (b - a).perp().normalize();
        let normal = (across * across.dot(a - middle).signum()).extend(0.0);
        let side = [
            a.extend(back),
            b.extend(back),
            b.extend(front),
            a.extend(front),
        ];
        mesh.flat(material, normal, &side);
    }
    mesh
}

/// A level sheet facing up, cut into cells so that it can be weathered.
pub(crate) fn floor(
    material: &'static Material,
    from: [f32; 2],
    to: [f32; 2],
    y: f32,
    cell: f32,
) -> Mesh {
    let vertex = |x, z| Vertex::projected(vec3(x, y, z), Vec3::Y);
    let row = |z| cuts(from[0], to[0], cell).map(|x| vertex(x, z)).collect();
    let mut mesh = Mesh::default();
    mesh.sheet(
        material,
        &cuts(from[1], to[1], cell).map(row).collect::<Vec<_>>(),
    );
    mesh
}

/// A profile of (radius, height) turned about Y. Its outside is to the right as it is walked.
pub(crate) fn lathe(material: &'static Material, sides: u32, profile: &[(f32, f32)]) -> Mesh {
    let points: Vec<Vec2> = profile.iter().copied().map(Vec2::from).collect();
    let outward = |pair: &[Vec2]| -(pair[1] - pair[0]).perp().normalize();
    let normals: Vec<Vec2> = points.windows(2).map(outward).collect();
    let widest = points
        .iter()
        .fold(0.0_f32, |widest, point| widest.max(point.x));
    let mut mesh = Mesh::default();
    let mut walked = 0.0;
    for (index, &own) in normals.iter().enumerate() {
        let ring = |point: Vec2, neighbour: Option<&Vec2>, walked: f32| {
            // Gentle bends are smoothed, and sharp ones stay creases.
            let smooth = neighbour.filter(|other| other.dot(own) > 0.6);
            let normal = smooth.map_or(own, |&other| (own + other).normalize());
            let vertex = |side: u32| {
                let angle = side as f32 * TAU / sides as f32;
                let spin = |flat: Vec2| vec3(flat.x * angle.sin(), flat.y, flat.x * angle.cos());
                let position = spin(point);
                let uv = match own.y.abs() > 0.97 {
                    true => vec2(position.x, position.z * own.y.signum()),
                    false => vec2(angle * widest, -walked),
                };
                Vertex::new(position, spin(normal), uv)
            };
            (0..=sides).map(vertex).collect()
        };
        let lower = ring(points[index], normals[..index].last(), walked);
        walked += points[index].distance(points[index + 1]);
        let upper = ring(points[index + 1], normals.get(index + 1), walked);
        mesh.sheet(material, &[lower, upper]);
    }
    mesh
}

pub(crate) fn ball(material: &'static Material, sides: u32, radius: f32) -> Mesh {
    let rings = sides / 2;
    let point = |ring| {
        let angle = ring as f32 * PI / rings as f32;
        (radius * angle.sin(), -radius * angle.cos())
    };
    lathe(material, sides, &(0..=rings).map(point).collect::<Vec<_>>())
}

/// An open-ended rod along a path, tapering from the first radius to the second.
pub(crate) fn tube(
    material: &'static Material,
    sides: u32,
    radii: [f32; 2],
    path: &[Vec3],
) -> Mesh {
    let last = path.len() - 1;
    let mut across = (path[1] - path[0]).normalize().any_orthonormal_vector();
    let mut walked = 0.0;
    let mut rings = Vec::new();
    for (index, &point) in path.iter().enumerate() {
        let before = path[index.saturating_sub(1)];
        let ahead = (path[last.min(index + 1)] - before).normalize();
        across = across.reject_from(ahead).normalize();
        walked += point.distance(before);
        let radius = mix(radii[0], radii[1], index as f32 / last as f32);
        let vertex = |side: u32| {
            let angle = side as f32 * TAU / sides as f32;
            let normal = across * angle.cos() + across.cross(ahead) * angle.sin();
            Vertex::new(
                point + normal * radius,
                normal,
                vec2(walked, angle * radii[0]),
            )
        };
        rings.push((0..=sides).map(vertex).collect());
    }
    let mut mesh = Mesh::default();
    mesh.sheet(material, &rings);
    mesh
}

/// Evenly spaced values from `from` to `to`, both included, at most `spacing` apart.
pub(crate) fn cuts(from: f32, to: f32, spacing: f32) -> impl Iterator<Item = f32> {
    let count = ((to - from).abs() / spacing - 1e-3).ceil().max(1.0);
    (0..=count as u32).map(move |index| mix(from, to, index as f32 / count))
}
