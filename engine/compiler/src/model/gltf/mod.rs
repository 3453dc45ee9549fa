//! The importer of glTF 2.0, as `.gltf` and as `.glb`.

mod accessor;
mod container;
mod lightmap;
mod materials;
mod nodes;
mod packed;
mod primitive;
mod rigs;
mod schema;

pub(crate) use nodes::LUMENS_PER_WATT;

use std::borrow::Cow;
use std::collections::BTreeSet;

use dh_content::{Deformer, ModelMesh, Surface};
use dh_geometry::Mesh;

use self::container::Container;
use self::materials::Materials;
use self::schema::lookup;
use super::packing::{Layer, Transfer};
use super::pictures::{PictureTable, PictureUse};
use super::{Format, Imported, Input, Picture, Surroundings, Survey, each_in_parallel};
use crate::limits;

pub(super) const FORMAT: Format = Format {
    extensions: &["gltf", "glb"],
    survey,
    read,
    lit_triangles: Some(lightmap::lit_triangles),
};

fn survey(bytes: &[u8], _: &Surroundings) -> Result<Survey, String> {
    let (document, _) = container::open(bytes)?;
    let materials = Materials::read(&document, PictureTable::for_survey())?;
    let uris = document.buffers.iter().filter_map(|it| it.needed_uri());
    let companions: BTreeSet<_> = uris.filter_map(container::path_of).collect();

    let mut warnings = materials.warnings;
    let mut primitives = document.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if primitives.any(|primitive| {
        primitive
            .mode
            .is_some_and(|mode| mode < primitive::TRIANGLES)
    }) {
        warnings.push("its points and lines are left out, since only triangles are drawn".into());
    }
    if let count @ 2.. = document.scenes.len() {
        let scene = document.scene.unwrap_or(0);
        let name = lookup(&document.scenes, scene, "scene")?.name.as_ref();
        let name = name.map_or(String::new(), |name| format!(" (\"{name}\")"));
        warnings.push(format!(
            "of its {count} scenes, only scene {scene}{name} is imported"
        ));
    }
    Ok(Survey {
        companions: companions.into_iter().collect(),
        pictures: materials.pictures.files,
        warnings,
        ..Survey::default()
    })
}

fn read<'a>(input: &Input<'a>) -> Result<Imported<'a>, String> {
    let container = Container::new(input.bytes, input.companions)?;
    let materials = Materials::read(&container.document, PictureTable::for_import(input))?;
    let (mut nodes, parts) = nodes::read(&container)?;
    rigs::attach_skins(&container, &parts, &mut nodes)?;
    let clips = rigs::clips(&container, &parts)?;

    // Only the meshes that the scene places, and that have triangles, are kept.
    let placed: BTreeSet<usize> = nodes.iter().filter_map(|node| node.mesh).collect();
    let (mut kept, mut total, mut vertices) = (Vec::new(), 0_usize, 0_usize);
    for index in placed {
        let before = total;
        for primitive in &lookup(&container.document.meshes, index, "mesh")?.primitives {
            total = total.saturating_add(primitive::triangle_count(&container, primitive)?);
            vertices = vertices.saturating_add(primitive::vertex_count(&container, primitive)?);
        }
        limits::check_triangles(total)?;
        limits::check_vertices(vertices)?;
        kept.extend((total > before).then_some(index));
    }
    for node in &mut nodes {
        node.mesh = node.mesh.and_then(|index| kept.binary_search(&index).ok());
    }
    let meshes = each_in_parallel(&kept, |&index| {
        read_mesh(&container, index, &materials, input)
            .map_err(|cause| format!("mesh {index}: {cause}"))
    })?;

    // Many images may name one large view, and each is copied.
    let mut copied = 0;
    let pictures = (materials.pictures.embedded.iter())
        .map(|picture| {
            let picture = read_picture(&container, picture, input)?;
            copied += picture.layers[0].bytes.len() as u64;
            limits::check(copied, limits::UNPACKED_BYTES, "bytes of embedded pictures")
                .map(|()| picture)
        })
        .collect::<Result<_, _>>()?;
    Ok(Imported {
        nodes,
        meshes,
        materials: materials.into_list(),
        pictures,
        clips,
    })
}

fn read_mesh(
    container: &Container,
    index: usize,
    materials: &Materials,
    input: &Input,
) -> Result<ModelMesh, String> {
    let source = &container.document.meshes[index];
    let mut deformer = Deformer::default();
    deformer.shapes = rigs::shapes(source)?;
    let is_bound = |it: &schema::Primitive| it.attributes.contains_key("JOINTS_0");
    let bends = !deformer.shapes.is_empty() || source.primitives.iter().any(is_bound);
    let pieces = each_in_parallel(&source.primitives, |primitive| {
        input.progress.proceed()?;
        if primitive::triangle_count(container, primitive)? == 0 {
            return Ok(None);
        }
        let (material, mapping) = materials.worn(primitive.material)?;
        let (piece, origins) = primitive::read(container, primitive, mapping)?;
        Ok(Some((piece, bends.then_some(origins), material.clone())))
    })?;

    let (mut mesh, mut surfaces) = (Mesh::default(), Vec::new());
    for (primitive, piece) in source.primitives.iter().zip(pieces) {
        let Some((piece, origins, material)) = piece else {
            continue;
        };
        let start = mesh.indices.len() as u32;
        match origins {
            Some(origins) => {
                let bends = rigs::bends(container, primitive)?;
                bends.append(&piece, &origins, &mut mesh, &mut deformer)?;
            }
            None => mesh.append(&piece),
        }
        let indices = start..mesh.indices.len() as u32;
        surfaces.push(Surface { indices, material });
    }
    let mut mesh = ModelMesh::new(mesh, surfaces);
    mesh.deformer = bends.then(|| deformer.into());
    Ok(mesh)
}

fn read_picture<'a>(
    container: &Container,
    picture: &PictureUse,
    input: &Input<'a>,
) -> Result<Picture<'a>, String> {
    let image = &container.document.images[picture.image];
    let label = format!("image {}", picture.image);
    let bytes = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => container::fetch(uri, input.companions)?,
        (None, Some(view)) => Cow::Owned(container.view(view)?.0.to_vec()),
        (None, None) => return Err(format!("{label} has neither a URI nor a buffer view")),
    };
    Ok(Picture {
        barcode: picture.barcode.clone(),
        layers: vec![Layer {
            label,
            bytes,
            transfer: Transfer::Whole,
        }],
        usage: picture.usage,
    })
}
