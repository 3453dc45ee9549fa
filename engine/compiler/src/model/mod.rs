//! Imports models. Each file format is a [`Format`] that gives an [`Imported`]; the rest is shared.

mod companions;
mod fbx;
mod gltf;
mod packing;
mod parts;
mod pictures;
mod rigs;

pub(crate) use gltf::LUMENS_PER_WATT;

use std::sync::Arc;

use dh_content::{
    AlphaMode, Asset, Barcode, Color, Component, Entry, Material, MaterialMappings, Model,
    ModelMesh, TextureMapping, UvSet,
};
use dh_geometry::Mesh;
use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use self::companions::{Companions, Surroundings, companion_path};
use self::packing::{Layer, Transfer};
use crate::texture::{self, Usage};
use crate::{Progress, limits};

const FORMATS: &[Format] = &[gltf::FORMAT, fbx::FBX, fbx::OBJ];

/// A lamp that states no range ends where it gives this irradiance.
const FAINTEST_IRRADIANCE: f32 = 0.005;

/// An importer. It works on bytes and never opens a file, so the build knows all of its inputs.
pub(crate) struct Format {
    extensions: &'static [&'static str],
    /// A quick look, which every build takes.
    pub(crate) survey: fn(&[u8], &Surroundings) -> Result<Survey, String>,
    /// The whole import, which a build skips when no input has changed.
    read: for<'a> fn(&Input<'a>) -> Result<Imported<'a>, String>,
    /// Finds the triangles in a lightmap from another program, if the format says where they are.
    pub(crate) lit_triangles: Option<LightmapReader>,
}

/// Gives each triangle of each of the import's meshes, or none for one that is not in the lightmap.
type LightmapReader = fn(&[u8], &Companions) -> Result<Vec<Vec<Option<LitTriangle>>>, String>;

/// Where a triangle lies in such a lightmap.
#[derive(Clone, Copy)]
pub(crate) struct LitTriangle {
    pub(crate) page: usize,
    pub(crate) uvs: [glam::Vec2; 3],
}

/// What is known of a model without reading its meshes or pictures.
#[derive(Default)]
pub(crate) struct Survey {
    /// The files that hold its data, relative to its folder and with `/`.
    pub(crate) companions: Vec<String>,
    /// The picture files that it uses, named likewise. They are compiled apart from it, so that
    /// models and materials can share them.
    pub(crate) pictures: Vec<(String, Usage)>,
    /// Those of the companions that are pictures, which it packs into textures of its own.
    pub(crate) packed: Vec<String>,
    /// Pictures that are nowhere, and that a build does without.
    pub(crate) absent: Vec<String>,
    /// What the import will leave out.
    pub(crate) warnings: Vec<String>,
}

/// What an importer is handed.
pub(crate) struct Input<'a> {
    /// The model's own barcode, inside which its materials and pictures are named.
    pub(crate) barcode: &'a Barcode,
    pub(crate) bytes: &'a [u8],
    pub(crate) companions: &'a Companions,
    /// The survey's pictures.
    pub(crate) pictures: &'a [(String, Usage)],
    /// The texture made of each of them.
    pub(crate) textures: &'a [Barcode],
    pub(crate) progress: &'a Progress,
}

/// A model in metres with Y up, whatever file it came from.
struct Imported<'a> {
    /// Parents first.
    nodes: Vec<Node>,
    meshes: Vec<ModelMesh>,
    materials: Vec<(Barcode, Material)>,
    pictures: Vec<Picture<'a>>,
    clips: Vec<dh_content::Clip>,
}

struct Node {
    name: Option<String>,
    parent: Option<usize>,
    /// In the model's frame.
    transform: Affine3A,
    mesh: Option<usize>,
    components: Vec<Component>,
    rig: rigs::NodeRig,
}

/// A texture inside the model, and what it is made of.
struct Picture<'a> {
    barcode: Barcode,
    layers: Vec<Layer<'a>>,
    usage: Usage,
}

impl Format {
    /// The importer for a file's name.
    pub(crate) fn of(path: &str) -> Option<&'static Self> {
        let extension = path.rsplit_once('.')?.1.to_ascii_lowercase();
        FORMATS
            .iter()
            .find(|format| format.extensions.contains(&extension.as_str()))
    }

    /// Every extension that has an importer, for a message.
    pub(crate) fn extensions() -> String {
        let all = FORMATS.iter().flat_map(|format| format.extensions);
        all.map(|extension| format!(".{extension}"))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The model, and the entries of the materials and textures inside it.
    pub(crate) fn import(&self, input: &Input) -> Result<(Model, Vec<Entry>), String> {
        let mut imported = (self.read)(input)?;
        name_apart(&mut imported.materials);
        let pixels = (imported.pictures.iter()).map(|it| packing::pixels(&it.layers));
        limits::check(pixels.sum(), limits::EMBEDDED_PIXELS, "embedded pixels")?;
        parts::check_paths(&imported.nodes)?;
        let compile = |picture: &Picture| {
            input.progress.proceed()?;
            let packed = packing::pack(&picture.layers)?;
            let masked = picture
                .layers
                .iter()
                .any(|it| it.transfer == Transfer::Mask);
            let blends = masked && packing::is_translucent(&packed);
            let usage = if blends {
                Usage::Blended
            } else {
                picture.usage
            };
            let texture = Asset::Texture(texture::of_picture(packed, usage));
            let entry = Entry::encode(picture.barcode.path(), &texture);
            Ok((entry, blends.then(|| picture.barcode.clone())))
        };
        let compiled = each_in_parallel(&imported.pictures, compile)?;
        let (mut entries, blended): (Vec<_>, Vec<_>) = compiled.into_iter().unzip();
        let blended: FxHashSet<Barcode> = blended.into_iter().flatten().collect();
        for (barcode, mut material) in imported.materials {
            if (material.textures.base_color.as_ref()).is_some_and(|it| blended.contains(it)) {
                material.alpha_mode = AlphaMode::Blend;
            }
            entries.push(Entry::encode(barcode.path(), &Asset::from(material)));
        }
        let mut meshes = imported.meshes;
        let rig = rigs::settle(&mut imported.nodes, &mut meshes, imported.clips)?;
        cut_charts(&mut meshes, &imported.nodes, input.progress)?;
        let shapes: Vec<u64> = meshes
            .par_iter()
            .map(|it| parts::shape_of(&it.mesh))
            .collect();
        let parts = parts::table(imported.nodes, &shapes);
        let model = Model {
            prefab: None,
            rig: rig.fitted(&parts),
            parts,
            meshes: meshes.into_iter().map(Arc::new).collect(),
        };
        Ok((model, entries))
    }
}

/// Each mesh is cut for the largest scale that a node draws it at. One that bends is never baked.
fn cut_charts(meshes: &mut [ModelMesh], nodes: &[Node], progress: &Progress) -> Result<(), String> {
    let mut scales = vec![0.0_f32; meshes.len()];
    for node in nodes {
        if let Some(mesh) = node.mesh {
            let axes = [0, 1, 2].map(|axis| node.transform.matrix3.col(axis).length());
            scales[mesh] = axes.into_iter().fold(scales[mesh], f32::max);
        }
    }
    let each = meshes.par_iter_mut().zip(scales);
    let each = each.filter(|(shared, _)| shared.deformer.is_none());
    each.try_for_each(|(shared, scale)| {
        progress.proceed()?;
        // The nearest power of two, so that an exporter's noise changes no chart.
        let rough = f32::from_bits((scale * 1.414).to_bits() & f32::INFINITY.to_bits());
        shared.mesh.cut_scaled_charts(rough);
        Ok(())
    })
}

/// Of several failures, gives the first in the list and not the first in time.
fn each_in_parallel<Item: Sync, Made: Send>(
    items: &[Item],
    make: impl Fn(&Item) -> Result<Made, String> + Sync + Send,
) -> Result<Vec<Made>, String> {
    let results: Vec<_> = items.par_iter().map(make).collect();
    results.into_iter().collect()
}

/// A material's name is its surfaces' slot, so a later namesake becomes `name.2`, and a blank is none.
fn name_apart(materials: &mut [(Barcode, Material)]) {
    for (_, material) in materials.iter_mut() {
        let name = material.name.as_deref().unwrap_or_default();
        let name = name.replace(char::is_control, " ");
        material.name = (!name.trim().is_empty()).then(|| name.trim().into());
    }
    let names = materials.iter().filter_map(|(_, it)| it.name.clone());
    let given: rustc_hash::FxHashSet<_> = names.collect();
    let mut last_numbers = rustc_hash::FxHashMap::default();
    for name in materials.iter_mut().filter_map(|(_, it)| it.name.as_mut()) {
        let number = last_numbers.entry(name.clone()).or_insert(0_usize);
        *number += 1;
        if *number > 1 {
            while given.contains(format!("{name}.{number}").as_str()) {
                *number += 1;
            }
            *name = format!("{name}.{number}").into();
        }
    }
}

/// What a mesh that names no material wears. An untextured level is hard to read in glTF's own
/// default, which is white rough metal.
fn plain_material() -> Material {
    Material {
        tint: Color::new(0.8, 0.8, 0.8),
        ..Material::default()
    }
}

/// Which of a mesh's two sets holds the `wanted` coordinates; none if both are taken by others.
fn claim_uv_set<Source: PartialEq>(sets: &mut Vec<Source>, wanted: Source) -> Option<UvSet> {
    let index = sets.iter().position(|set| *set == wanted).or_else(|| {
        (sets.len() < 2).then(|| {
            sets.push(wanted);
            sets.len() - 1
        })
    })?;
    Some([UvSet::First, UvSet::Second][index])
}

/// The first mapping becomes the material's own, and the others are stated where they differ.
/// They come in the order of [`Material::texture_mappings`].
fn set_mappings(material: &mut Material, mappings: [Option<TextureMapping>; 5]) {
    let shared = mappings
        .iter()
        .flatten()
        .next()
        .cloned()
        .unwrap_or_default();
    (material.uv_scale, material.uv_offset) = (shared.uv_scale, shared.uv_offset);
    material.uv_rotation = shared.uv_rotation;
    (material.wrap_u, material.wrap_v) = (shared.wrap_u, shared.wrap_v);
    let [_, normal, metallic_roughness, occlusion, emissive] =
        mappings.map(|own| own.filter(|own| *own != shared));
    material.mappings = MaterialMappings {
        normal,
        metallic_roughness,
        occlusion,
        emissive,
    };
}

fn lamp_range(intensity: f32) -> f32 {
    (intensity / FAINTEST_IRRADIANCE).sqrt().ceil().max(1.0)
}

/// Supplies the normals and tangents that a file left out or left as zero.
fn finish_mesh(mesh: &mut Mesh, has_normals: bool, has_tangents: bool, normal_map: Option<UvSet>) {
    if !has_normals {
        mesh.compute_normals();
    }
    for triangle in 0..mesh.triangle_count() {
        for corner in 0..3 {
            let index = mesh.indices[triangle * 3 + corner] as usize;
            if mesh.vertices[index].normal == Vec3::ZERO {
                let [a, b, c] = mesh.triangle(triangle);
                mesh.vertices[index].normal = (b - a).cross(c - a).normalize_or_zero();
            }
        }
    }
    for vertex in &mut mesh.vertices {
        vertex.normal = vertex.normal.normalize_or(Vec3::Y);
        if !has_tangents {
            vertex.tangent = vertex
                .normal
                .any_orthonormal_vector()
                .extend(1.0)
                .to_array();
        }
    }
    // MikkTSpace is the slowest step of an import, and only a normal map can tell.
    match normal_map.filter(|_| !has_tangents) {
        None => {}
        Some(UvSet::First) => mesh.compute_tangents(),
        Some(_) => {
            swap_uv_sets(mesh);
            mesh.compute_tangents();
            swap_uv_sets(mesh);
        }
    }
}

fn swap_uv_sets(mesh: &mut Mesh) {
    for (vertex, second) in mesh.vertices.iter_mut().zip(&mut mesh.second_uvs) {
        std::mem::swap(&mut vertex.uv, second);
    }
}
