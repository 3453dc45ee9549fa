//! Turns a glTF primitive into indexed triangles with whole vertices.

use dh_content::UvSet;
use dh_geometry::{Mesh, Vertex};
use glam::{Vec2, Vec3};

use super::container::Container;
use super::schema::{Primitive, lookup};

pub(super) const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(super) const UNEVEN: &str = "its attributes differ in length";

/// What a primitive's material asks of its vertices.
#[derive(Clone, Copy, Default)]
pub(super) struct Mapping {
    pub(super) uv_set: usize,
    pub(super) second_uv_set: Option<usize>,
    /// Which of the two its normal map follows, if it has one.
    pub(super) normal_map: Option<UvSet>,
}

/// How many triangles it has, found without reading them.
pub(super) fn triangle_count(
    container: &Container,
    primitive: &Primitive,
) -> Result<usize, String> {
    let Some(&positions) = primitive.attributes.get("POSITION") else {
        return Ok(0);
    };
    let accessor = primitive.indices.unwrap_or(positions);
    let corners = lookup(&container.document.accessors, accessor, "accessor")?.count;
    Ok(match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => corners / 3,
        STRIP | FAN => corners.saturating_sub(2),
        _ => 0,
    })
}

/// How many vertices reading it makes.
pub(super) fn vertex_count(container: &Container, primitive: &Primitive) -> Result<usize, String> {
    let Some(&positions) = primitive.attributes.get("POSITION") else {
        return Ok(0);
    };
    Ok(lookup(&container.document.accessors, positions, "accessor")?.count)
}

/// Reads a primitive that has triangles, with the file's vertex for each of their corners.
pub(super) fn read(
    container: &Container,
    primitive: &Primitive,
    mapping: Mapping,
) -> Result<(Mesh, Vec<u32>), String> {
    let attributes = Attributes {
        container,
        primitive,
    };
    let positions = attributes.vectors("POSITION")?.unwrap_or_default();
    if !positions.iter().all(|position| position.is_finite()) {
        return Err("a vertex's position is not a finite number".into());
    }
    let corners = match primitive.indices {
        Some(accessor) => container.indices(accessor)?,
        None => (0..positions.len() as u32).collect(),
    };
    if let Some(index) = corners
        .iter()
        .find(|&&index| index as usize >= positions.len())
    {
        return Err(format!(
            "vertex {index} is used, but there are only {}",
            positions.len()
        ));
    }
    let vertex = |position| Vertex {
        position,
        ..Vertex::default()
    };
    let mut mesh = Mesh {
        vertices: positions.into_iter().map(vertex).collect(),
        indices: triangle_list(corners, primitive.mode.unwrap_or(TRIANGLES)),
        ..Mesh::default()
    };

    let uvs = |set: usize| attributes.read(&format!("TEXCOORD_{set}"));
    let finite = |uv: [f32; 2]| {
        Some(Vec2::from(uv))
            .filter(|uv| uv.is_finite())
            .unwrap_or_default()
    };
    fill(&mut mesh, uvs(mapping.uv_set)?, |vertex, uv| {
        vertex.uv = finite(uv)
    })?;
    if let Some(second) = mapping.second_uv_set.map(uvs).transpose()?.flatten() {
        if second.len() != mesh.vertices.len() {
            return Err(UNEVEN.into());
        }
        mesh.second_uvs = second.into_iter().map(finite).collect();
    }
    fill(
        &mut mesh,
        attributes.read::<4>("COLOR_0")?,
        |vertex, color| {
            vertex.color = color.map(|channel| (channel * 255.0).round() as u8);
        },
    )?;
    let normals = attributes.vectors("NORMAL")?;
    let has_normals = fill(&mut mesh, normals, |vertex, normal| {
        vertex.normal = normal.normalize_or_zero();
    })?;
    // Tangents mean nothing without the normals that they were made for.
    let tangents = attributes.read::<4>("TANGENT")?.filter(|_| has_normals);
    let has_tangents = fill(&mut mesh, tangents, |vertex, [x, y, z, sign]| {
        let direction = Vec3::new(x, y, z).normalize_or(Vec3::X);
        vertex.tangent = direction.extend(1.0_f32.copysign(sign)).to_array();
    })?;

    let origins = mesh.indices.clone();
    crate::model::finish_mesh(&mut mesh, has_normals, has_tangents, mapping.normal_map);
    Ok((mesh, origins))
}

struct Attributes<'a> {
    container: &'a Container<'a>,
    primitive: &'a Primitive,
}

impl Attributes<'_> {
    fn read<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>, String> {
        let accessor = self.primitive.attributes.get(name);
        accessor
            .map(|&index| self.container.vectors(index))
            .transpose()
    }

    fn vectors(&self, name: &str) -> Result<Option<Vec<Vec3>>, String> {
        let values = self.read(name)?;
        Ok(values.map(|it| it.into_iter().map(Vec3::from_array).collect()))
    }
}

/// Hands each vertex its value, and tells whether there were any.
fn fill<T>(
    mesh: &mut Mesh,
    values: Option<Vec<T>>,
    set: impl Fn(&mut Vertex, T),
) -> Result<bool, String> {
    let Some(values) = values else {
        return Ok(false);
    };
    if values.len() != mesh.vertices.len() {
        return Err(UNEVEN.into());
    }
    for (vertex, value) in mesh.vertices.iter_mut().zip(values) {
        set(vertex, value);
    }
    Ok(true)
}

fn triangle_list(mut corners: Vec<u32>, mode: u32) -> Vec<u32> {
    let windows = corners.windows(3);
    match mode {
        STRIP => windows
            .enumerate()
            .flat_map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]])
            .collect(),
        FAN => windows
            .flat_map(|run| [run[1], run[2], corners[0]])
            .collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}
