//! Meshes, each written once however often it is placed. Only lightmap coordinates are not shared.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use dh_content::{Barcode, ModelMesh};
use dh_geometry::{Aabb, Mesh, Vertex};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::buffer::{Buffer, FLOAT, UNSIGNED_BYTE, UNSIGNED_INT};
use super::materials::Materials;
use super::{ExportNode, ExportPlot, ExportShape};

#[derive(Default)]
pub(super) struct Meshes {
    pub(super) written: Vec<Value>,
    known: FxHashMap<Key, Written>,
}

/// A shape whose vertices are in the buffer.
struct Written {
    /// Each with its range of the shape's indices.
    primitives: Vec<(Range<u32>, Value)>,
    /// The mesh of the nodes that have no plot.
    unlit: Option<usize>,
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
        let mut own;
        let written = match rest {
            Some(_) => {
                own = Written::of(shape, scale, rest, materials, buffer)?;
                &mut own
            }
            None => match self.known.entry(key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(Written::of(shape, scale, None, materials, buffer)?)
                }
            },
        };
        if written.primitives.is_empty() {
            return Ok(None);
        }
        let index = self.written.len();
        let mut entry = json!({ "name": node.name });
        match (&node.plot, written.unlit) {
            (Some(plot), _) => {
                let mesh = match shape {
                    ExportShape::Box(..) => &Mesh::unit_box(),
                    ExportShape::Mesh(model) => &model.mesh,
                };
                if plot.rects.is_empty() || plot.rects.len() != mesh.charts.pieces.len() {
                    return Err(format!(
                        "the lightmap has other charts than '{}'",
                        node.name
                    ));
                }
                written.state_lit(mesh, plot, &mut entry, buffer);
            }
            (None, Some(unlit)) => return Ok(Some(unlit)),
            (None, None) => {
                written.unlit = Some(index);
                entry["primitives"] = written.primitives.iter().map(|it| it.1.clone()).collect();
            }
        }
        self.written.push(entry);
        Ok(Some(index))
    }
}

impl Written {
    fn of(
        shape: &ExportShape,
        scale: Vec3,
        rest: Option<Affine3A>,
        materials: &mut Materials,
        buffer: &mut Buffer,
    ) -> Result<Self, String> {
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
        let mut written = Self {
            primitives: Vec::new(),
            unlit: None,
        };
        surfaces.retain(|(range, _)| !range.is_empty());
        if surfaces.is_empty() {
            return Ok(written);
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
        for (range, material) in surfaces {
            let indices = buffer.accessor(
                &mesh.indices[range.start as usize..range.end as usize],
                "SCALAR",
                UNSIGNED_INT,
            );
            let material = materials.index(material, buffer)?;
            let primitive =
                json!({ "attributes": attributes, "indices": indices, "material": material });
            written.primitives.push((range, primitive));
        }
        Ok(written)
    }

    /// States its primitives with a plot's coordinates, split so that each lies on one page.
    fn state_lit(&self, mesh: &Mesh, plot: &ExportPlot, entry: &mut Value, buffer: &mut Buffer) {
        let corners = &mesh.charts.corners;
        let rect = |vertex: usize| plot.rects[corners[vertex].chart as usize];
        let uvs: Vec<Vec2> = (0..corners.len())
            .map(|vertex| rect(vertex).place(corners[vertex].uv()) / plot.side as f32)
            .collect();
        let uvs = buffer.accessor(&uvs, "VEC2", FLOAT);
        let set = 1 + u32::from(
            self.primitives[0].1["attributes"]
                .get("TEXCOORD_1")
                .is_some(),
        );
        let (mut primitives, mut pages) = (Vec::new(), Vec::new());
        for (range, whole) in &self.primitives {
            let mut by_page: BTreeMap<u16, Vec<u32>> = BTreeMap::new();
            for face in mesh.indices[range.start as usize..range.end as usize].chunks(3) {
                let page = rect(face[0] as usize).page;
                by_page.entry(page).or_default().extend(face);
            }
            for (&page, indices) in &by_page {
                let mut primitive = whole.clone();
                if by_page.len() > 1 {
                    primitive["indices"] = buffer.accessor(indices, "SCALAR", UNSIGNED_INT).into();
                }
                primitive["attributes"][format!("TEXCOORD_{set}")] = uvs.into();
                primitive["extras"] = json!({ "lightmap": { "texCoord": set, "page": page } });
                primitives.push(primitive);
                pages.push(page);
            }
        }
        entry["primitives"] = primitives.into();
        entry["extras"] = json!({ "lightmap": { "texCoord": set, "pages": pages } });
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
