//! Meshes, each written once however often it is placed.

use std::sync::Arc;

use dh_content::{Barcode, ModelMesh};
use dh_geometry::{Aabb, Mesh, Vertex};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::buffer::{Buffer, FLOAT, UNSIGNED_BYTE, UNSIGNED_INT};
use super::materials::Materials;
use super::{ExportNode, ExportShape};

#[derive(Default)]
pub(super) struct Meshes {
    pub(super) written: Vec<Value>,
    known: FxHashMap<Key, Option<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// Its size, and its size in the world, which its texture is laid out by.
    Box([[u32; 3]; 2], Option<Barcode>),
    Mesh(*const ModelMesh),
}

impl Meshes {
    /// The mesh that draws a node's shape, unless that has no triangles. With a `rest` to carry,
    /// the node gets a copy of its own.
    pub(super) fn index(
        &mut self,
        shape: &ExportShape,
        node: &ExportNode,
        rest: Option<Affine3A>,
        materials: &mut Materials,
        buffer: &mut Buffer,
    ) -> Result<Option<usize>, String> {
        let scale = Vec3::new(
            node.world.x_axis.length(),
            node.world.y_axis.length(),
            node.world.z_axis.length(),
        );
        let key = match shape {
            ExportShape::Box(size, material) => Key::Box(
                [*size, *size * scale].map(|size| size.to_array().map(f32::to_bits)),
                material.clone(),
            ),
            ExportShape::Mesh(mesh) => Key::Mesh(Arc::as_ptr(mesh)),
        };
        if let Some(known) = self.known.get(&key).filter(|_| rest.is_none()) {
            return Ok(*known);
        }
        let (mut mesh, mut surfaces) = match shape {
            ExportShape::Box(size, material) => {
                (box_mesh(*size, scale), vec![(0..36, material.as_ref())])
            }
            ExportShape::Mesh(model) => {
                let surfaces = model
                    .surfaces
                    .iter()
                    .map(|surface| (surface.indices.clone(), Some(&surface.material)));
                (model.mesh.clone(), surfaces.collect())
            }
        };
        surfaces.retain(|(range, _)| !range.is_empty());
        if surfaces.is_empty() {
            return Ok(None);
        }
        if let Some(rest) = rest {
            bake(&mut mesh, rest);
        }

        let bumpy = surfaces.iter().any(|(_, material)| {
            material.is_some_and(|material| materials.has_normal_map(material))
        });
        let mut attributes = attributes(&mesh.vertices, bumpy, buffer);
        let mut worn = surfaces.iter().filter_map(|(_, material)| *material);
        if worn.any(|material| materials.follows_second_uvs(material)) {
            let uvs: Vec<Vec2> = (0..mesh.vertices.len())
                .map(|index| mesh.second_uv(index))
                .collect();
            attributes["TEXCOORD_1"] = buffer.accessor(&uvs, "VEC2", FLOAT).into();
        }
        let mut primitives: Vec<Value> = Vec::new();
        for (range, material) in surfaces {
            let indices = buffer.accessor(
                &mesh.indices[range.start as usize..range.end as usize],
                "SCALAR",
                UNSIGNED_INT,
            );
            let material = materials.index(material, buffer)?;
            primitives.push(
                json!({ "attributes": attributes, "indices": indices, "material": material }),
            );
        }
        self.written
            .push(json!({ "name": node.name, "primitives": primitives }));
        let index = Some(self.written.len() - 1);
        if rest.is_none() {
            self.known.insert(key, index);
        }
        Ok(index)
    }
}

/// A box whose texture repeats each metre from a face's lower left corner, as the renderer draws it.
fn box_mesh(size: Vec3, scale: Vec3) -> Mesh {
    let mut mesh = Mesh::unit_box();
    for vertex in &mut mesh.vertices {
        let right = Vec4::from(vertex.tangent).truncate();
        let metres =
            |along: Vec3| (vertex.position.dot(along) + 0.5) * (size * scale).dot(along.abs());
        vertex.uv = Vec2::new(metres(right), -metres(vertex.normal.cross(right)));
        vertex.position *= size;
    }
    mesh
}

fn bake(mesh: &mut Mesh, transform: Affine3A) {
    let [x, y, z] = [transform.x_axis, transform.y_axis, transform.z_axis].map(Vec3::from);
    // The cofactors turn normals even where there is no inverse.
    let normals = glam::Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    for vertex in &mut mesh.vertices {
        let tangent = Vec4::from(vertex.tangent);
        vertex.position = transform.transform_point3(vertex.position);
        vertex.normal = (normals * vertex.normal).normalize_or(vertex.normal);
        vertex.tangent = transform
            .transform_vector3(tangent.truncate())
            .extend(tangent.w)
            .into();
    }
}

fn attributes(vertices: &[Vertex], with_tangents: bool, buffer: &mut Buffer) -> Value {
    fn column<T>(vertices: &[Vertex], of: impl Fn(&Vertex) -> T) -> Vec<T> {
        vertices.iter().map(of).collect()
    }
    let positions = column(vertices, |vertex| vertex.position);
    let position = buffer.accessor(&positions, "VEC3", FLOAT);
    let bounds = Aabb::from_points(positions);
    buffer.accessors[position]["min"] = json!(bounds.min);
    buffer.accessors[position]["max"] = json!(bounds.max);

    let mut attributes = json!({
        "POSITION": position,
        "NORMAL": buffer.accessor(&column(vertices, |vertex| vertex.normal.normalize_or(Vec3::Y)), "VEC3", FLOAT),
        "TEXCOORD_0": buffer.accessor(&column(vertices, |vertex| vertex.uv), "VEC2", FLOAT),
    });
    if with_tangents {
        let unit = |vertex: &Vertex| {
            let tangent = Vec4::from(vertex.tangent);
            tangent
                .truncate()
                .normalize_or(Vec3::X)
                .extend(1_f32.copysign(tangent.w))
                .to_array()
        };
        attributes["TANGENT"] = buffer
            .accessor(&column(vertices, unit), "VEC4", FLOAT)
            .into();
    }
    if vertices.iter().any(|vertex| vertex.color != [255; 4]) {
        let color = buffer.accessor(
            &column(vertices, |vertex| vertex.color),
            "VEC4",
            UNSIGNED_BYTE,
        );
        buffer.accessors[color]["normalized"] = true.into();
        attributes["COLOR_0"] = color.into();
    }
    attributes
}
