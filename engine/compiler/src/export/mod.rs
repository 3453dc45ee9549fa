//! A map as one GLB file, for other engines and for Blender.

mod buffer;
mod components;
mod materials;
mod meshes;
mod pages;

pub use pages::export_lightmap;

use std::path::Path;
use std::sync::Arc;

use dh_content::bake::ChartRect;
use dh_content::{Barcode, Component, Diagnostic, Library, ModelMesh, write_atomically};
use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value, json};

use buffer::Buffer;
use components::Fixtures;
use materials::Materials;
use meshes::Meshes;

/// One object of the map, as it stands.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportNode {
    /// Its id, which goes into `extras`.
    pub id: String,
    /// Its name.
    pub name: String,
    /// The index of the node that it is filed under, which must be an earlier one.
    pub parent: Option<usize>,
    /// Where it is in the world.
    pub world: Affine3A,
    /// What it draws.
    pub shape: Option<ExportShape>,
    /// Its components. A light or a camera also becomes glTF's own.
    pub components: Vec<Component>,
    /// Its keys and components that nothing describes, which go into `extras` too.
    pub undescribed: crate::UndescribedMembers,
    /// Where its shape lies in the lightmap.
    pub plot: Option<ExportPlot>,
}

/// An object's share of a lightmap, which becomes one more set of texture coordinates.
#[derive(Clone, Debug)]
pub struct ExportPlot {
    /// Texels along a page's side.
    pub side: u32,
    /// A rectangle for each of its mesh's charts.
    pub rects: Vec<ChartRect>,
}

/// What an [`ExportNode`] draws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ExportShape {
    /// A box of this size about the node's origin, in a material.
    Box(Vec3, Option<Barcode>),
    /// A model's mesh.
    Mesh(Arc<ModelMesh>),
}

/// Writes the nodes, with their materials and textures from `library`, as a GLB file.
pub fn export(nodes: &[ExportNode], library: &Library, out: &Path) -> Result<(), Diagnostic> {
    let bytes = glb(nodes, library).map_err(|cause| Diagnostic::error(out, cause))?;
    write_atomically(out, &bytes)
}

fn glb(nodes: &[ExportNode], library: &Library) -> Result<Vec<u8>, String> {
    let (mut buffer, mut materials) = (Buffer::default(), Materials::new(library));
    let (mut meshes, mut fixtures) = (Meshes::default(), Fixtures::default());
    let (mut written, mut standing): (Vec<Value>, Vec<Affine3A>) = (Vec::new(), Vec::new());
    let mut roots: Vec<usize> = Vec::new();

    for (index, node) in nodes.iter().enumerate() {
        let parent = node.parent.filter(|parent| *parent < index);
        let above = parent.map_or(Affine3A::IDENTITY, |parent| standing[parent]);
        let placement = Placement::nearest(above.inverse() * node.world);
        standing.push(above * placement.matrix());

        let mut entry = json!({ "name": node.name });
        placement.state(&mut entry);
        if let Some(shape) = &node.shape
            && let Some(mesh) =
                meshes.index(shape, node, placement.rest, &mut materials, &mut buffer)?
        {
            entry["mesh"] = mesh.into();
        }
        fixtures.attach(node, library.registry(), &mut entry);
        // Most programs read no primitive's extras.
        let mesh = entry
            .get("mesh")
            .and_then(Value::as_u64)
            .map(|it| &meshes.written[it as usize]);
        if let Some(lightmap) = mesh.and_then(|mesh| mesh.pointer("/extras/lightmap")) {
            entry["extras"]["lightmap"] = lightmap.clone();
        }
        written.push(entry);
        match parent.map(|parent| &mut written[parent]["children"]) {
            Some(Value::Array(children)) => children.push(index.into()),
            Some(none) => *none = json!([index]),
            None => roots.push(index),
        }
    }

    let mut document = json!({
        "asset": { "version": "2.0", "generator": "DigitalHeaven" },
        "scene": 0,
        "scenes": [if roots.is_empty() { json!({}) } else { json!({ "nodes": roots }) }],
    });
    let mut extensions = materials.state(&mut document);
    extensions.extend(fixtures.state(&mut document));
    put(
        &mut document,
        "extensionsUsed",
        extensions.into_iter().map(Value::from).collect(),
    );
    put(&mut document, "nodes", written);
    put(&mut document, "meshes", meshes.written);
    buffer.finish(document)
}

/// glTF allows no empty list.
fn put(document: &mut Value, key: &str, list: Vec<Value>) {
    if !list.is_empty() {
        document[key] = list.into();
    }
}

/// A transform as glTF can state it, and what is left for the vertices to carry.
struct Placement {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
    /// A shear, or a scale of zero, which no node may have.
    rest: Option<Affine3A>,
}

impl Placement {
    fn nearest(local: Affine3A) -> Self {
        let axes = [local.x_axis, local.y_axis, local.z_axis].map(Vec3::from);
        let sound =
            local.matrix3.inverse().is_finite() && axes.iter().all(|axis| axis.length() > 1e-12);
        let (scale, rotation, _) = if sound {
            local.to_scale_rotation_translation()
        } else {
            (Vec3::ONE, Quat::IDENTITY, Vec3::ZERO)
        };
        let mut placement = Self {
            translation: local.translation.into(),
            rotation: rotation.normalize(),
            scale,
            rest: None,
        };
        let rest = placement.matrix().matrix3.inverse() * local.matrix3;
        if !rest.abs_diff_eq(Affine3A::IDENTITY.matrix3, 1e-4) {
            placement.rest = Some(Affine3A::from_mat3(rest.into()));
        }
        placement
    }

    fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    fn state(&self, node: &mut Value) {
        if self.translation != Vec3::ZERO {
            node["translation"] = json!(self.translation);
        }
        if self.rotation != Quat::IDENTITY {
            node["rotation"] = json!(self.rotation);
        }
        if self.scale != Vec3::ONE {
            node["scale"] = json!(self.scale);
        }
    }
}
