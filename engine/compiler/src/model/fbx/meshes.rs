//! Turns a ufbx mesh's polygons into indexed triangles with whole vertices.

use dh_content::{Deformer, ModelMesh, Surface};
use dh_geometry::{Mesh, Vertex};
use glam::{DVec3, Vec2};
use rustc_hash::FxHashMap;

use super::materials::{Mapping, Materials};
use super::nodes::{Shape, vector};
use super::textures::Coordinates;
use crate::model::finish_mesh;

pub(super) fn read(
    source: &ufbx::Mesh,
    shape: &Shape,
    materials: &Materials,
) -> Result<ModelMesh, String> {
    let positions = &source.vertex_position;
    if (positions.indices.iter()).any(|&index| index as usize >= positions.values.len()) {
        return Err("a face uses a vertex that the file does not have".into());
    }
    let (mut mesh, mut surfaces) = (Mesh::default(), Vec::new());
    let (bends, mut deformer) = (super::rigs::bends(source, shape)?, Deformer::default());
    for part in source.material_parts.iter() {
        let (material, mapping) = materials.worn(shape.materials.get(part.index as usize));
        let (mut piece, origins) = triangles(source, &part.face_indices, shape, mapping);
        if piece.indices.is_empty() {
            continue;
        }
        if !piece.vertices.iter().all(|it| it.position.is_finite()) {
            return Err("a vertex's position is not a finite number".into());
        }
        let has_normals = source.vertex_normal.exists;
        finish_mesh(&mut piece, has_normals, false, mapping.normal_map);
        let start = mesh.indices.len() as u32;
        match &bends {
            Some((bends, _)) => bends.append(&piece, &origins, &mut mesh, &mut deformer)?,
            None => mesh.append(&piece),
        }
        surfaces.push(Surface {
            indices: start..mesh.indices.len() as u32,
            material: material.clone(),
        });
    }
    let mut mesh = ModelMesh::new(mesh, surfaces);
    if let Some((_, shapes)) = bends {
        deformer.shapes = shapes;
        mesh.deformer = Some(deformer.into());
    }
    Ok(mesh)
}

/// Also gives the file's vertex for each corner.
fn triangles(
    source: &ufbx::Mesh,
    faces: &[u32],
    shape: &Shape,
    mapping: &Mapping,
) -> (Mesh, Vec<u32>) {
    let for_normals = shape.to_node.matrix3.inverse().transpose();
    let mirrored = shape.to_node.matrix3.determinant() < 0.0;
    let unmapped = Coordinates::default();
    let first = uv_reader(source, mapping.sets.first().unwrap_or(&unmapped));
    let second = mapping.sets.get(1).map(|set| uv_reader(source, set));
    let (normals, colors) = (&source.vertex_normal, &source.vertex_color);

    let vertex_at = |corner: usize| {
        let position = vector(source.vertex_position[corner]);
        let mut vertex = Vertex {
            position: shape.to_node.transform_point3(position).as_vec3(),
            uv: first(corner),
            ..Vertex::default()
        };
        if let Some(&normal) = value_at(&normals.values, &normals.indices, corner) {
            vertex.normal = (for_normals * vector(normal)).normalize_or_zero().as_vec3();
        } else {
            vertex.normal = glam::Vec3::ZERO;
        }
        if let Some(color) = value_at(&colors.values, &colors.indices, corner) {
            let channels = [color.x, color.y, color.z, color.w];
            vertex.color = channels.map(|channel| (channel * 255.0).round() as u8);
        }
        vertex
    };

    let (mut mesh, mut shared, mut corners) = (Mesh::default(), FxHashMap::default(), Vec::new());
    let mut origins = Vec::new();
    for &face in faces {
        ufbx::triangulate_face_vec(&mut corners, source, source.faces[face as usize]);
        if mirrored {
            corners.reverse();
        }
        for &corner in &corners {
            origins.push(source.vertex_position.indices[corner as usize]);
            let vertex = vertex_at(corner as usize);
            let bits = bytemuck::bytes_of(&vertex);
            let bits: [u32; size_of::<Vertex>() / 4] = bytemuck::pod_read_unaligned(bits);
            let second = second.as_ref().map(|uv_at| uv_at(corner as usize));
            let key = (
                bits,
                second.unwrap_or_default().to_array().map(f32::to_bits),
            );
            mesh.indices.push(*shared.entry(key).or_insert_with(|| {
                mesh.second_uvs.extend(second);
                mesh.vertices.push(vertex);
                mesh.vertices.len() as u32 - 1
            }));
        }
    }
    (mesh, origins)
}

/// Gives each corner's coordinates.
fn uv_reader(source: &ufbx::Mesh, coordinates: &Coordinates) -> impl Fn(usize) -> Vec2 {
    let named = source
        .uv_sets
        .iter()
        .find(|it| *it.name == coordinates.uv_set);
    let uvs = named.map_or(&source.vertex_uv, |set| &set.vertex_uv);
    move |corner| {
        let Some(uv) = value_at(&uvs.values, &uvs.indices, corner) else {
            return Vec2::ZERO;
        };
        let uv = (coordinates.transform).transform_point3(DVec3::new(uv.x, uv.y, 0.0));
        // These formats count V from the bottom of the picture.
        let uv = Vec2::new(uv.x as f32, 1.0 - uv.y as f32);
        if uv.is_finite() { uv } else { Vec2::ZERO }
    }
}

/// None where the mesh, or just this corner, lacks the attribute.
fn value_at<'a, T>(values: &'a [T], indices: &[u32], corner: usize) -> Option<&'a T> {
    values.get(*indices.get(corner)? as usize)
}
