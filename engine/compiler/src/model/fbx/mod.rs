//! The importers of FBX and OBJ, which ufbx parses into one kind of scene.

mod materials;
mod meshes;
mod nodes;
mod rigs;
mod textures;

use std::collections::BTreeSet;

use ufbx::{CoordinateAxes, ErrorType, FileFormat, LoadOpts, SceneRoot};

use self::materials::Materials;
use self::textures::Location;
use super::packing::{Layer, Transfer};
use super::pictures::PictureTable;
use super::{Format, Imported, Input, Picture, Surroundings, Survey, each_in_parallel};
use crate::limits;

pub(super) const FBX: Format = Format {
    extensions: &["fbx"],
    survey: |bytes, around| survey(FileFormat::Fbx, bytes, around),
    read: |input| read(FileFormat::Fbx, input),
    lit_triangles: None,
};

pub(super) const OBJ: Format = Format {
    extensions: &["obj"],
    survey: |bytes, around| survey(FileFormat::Obj, bytes, around),
    read: |input| read(FileFormat::Obj, input),
    lit_triangles: None,
};

fn survey(format: FileFormat, bytes: &[u8], around: &Surroundings) -> Result<Survey, String> {
    if without_mark(bytes).trim_ascii().is_empty() {
        return Err("the file is empty".into());
    }
    let libraries = Libraries::read(format, bytes, around)?;
    let scene = load(format, bytes, &libraries, true)?;
    let materials = Materials::read(&scene, PictureTable::for_survey(), around, &libraries);
    let mut warnings = materials.warnings;
    let missing = libraries.missing.iter();
    warnings.extend(missing.map(|name| format!("{name} is missing, so its materials are grey")));
    if !(scene.nurbs_surfaces.is_empty() && scene.nurbs_curves.is_empty()) {
        warnings.push("its NURBS are left out; convert them to polygons".into());
    }
    let mut lines = bytes.split(|&byte| byte == b'\n');
    if format == FileFormat::Obj && !lines.any(|line| line.trim_ascii_start().starts_with(b"f")) {
        warnings
            .push("it has no faces; it may be cut short, or end its lines with CR alone".into());
    }
    let layers = materials.packs.iter().flat_map(|pack| &pack.layers);
    let packed: BTreeSet<&String> = layers
        .filter_map(|(location, _)| match location {
            Location::File(name) => Some(name),
            Location::Embedded(_) => None,
        })
        .collect();
    let packed: Vec<String> = packed.into_iter().cloned().collect();
    Ok(Survey {
        companions: [libraries.names, packed.clone()].concat(),
        packed,
        absent: materials.absent,
        pictures: materials.pictures.files,
        warnings,
    })
}

fn read<'a>(format: FileFormat, input: &Input<'a>) -> Result<Imported<'a>, String> {
    // With only the files that the survey chose in sight, each search ends where it did then.
    let around = Surroundings {
        model: input.barcode.path(),
        contains: &|name| {
            input.companions.get(name).is_some() || input.pictures.iter().any(|it| it.0 == name)
        },
        read: &|name| Ok(input.companions.get(name).unwrap_or_default().to_vec()),
    };
    let libraries = Libraries::read(format, input.bytes, &around)?;
    let scene = load(format, input.bytes, &libraries, false)?;
    let materials = Materials::read(&scene, PictureTable::for_import(input), &around, &libraries);
    let (mut nodes, shapes, placing) = nodes::read(&scene)?;
    rigs::attach_skins(&scene, &shapes, &placing, &mut nodes)?;
    let memory = limits::parsing_memory(input.bytes.len());
    let clips = rigs::clips(&scene, &shapes, &placing, &nodes, memory)?;

    let counts = shapes.iter().map(|it| scene.meshes[it.mesh].num_triangles);
    limits::check_triangles(counts.fold(0, usize::saturating_add))?;
    let meshes = each_in_parallel(&shapes, |shape| {
        input.progress.proceed()?;
        meshes::read(&scene.meshes[shape.mesh], shape, &materials)
    })?;

    let layer = |location: &Location, transfer| {
        let (label, bytes) = match location {
            Location::File(name) => (
                name.clone(),
                input.companions.get(name).unwrap_or_default().into(),
            ),
            Location::Embedded(index) => {
                let file = &scene.texture_files[*index];
                (file.filename.to_string(), file.content.to_vec().into())
            }
        };
        Layer {
            label,
            bytes,
            transfer,
        }
    };
    let whole = materials.pictures.embedded.iter().map(|picture| Picture {
        barcode: picture.barcode.clone(),
        layers: vec![layer(&Location::Embedded(picture.image), Transfer::Whole)],
        usage: picture.usage,
    });
    let packed = materials.packs.iter().map(|pack| Picture {
        barcode: pack.barcode.clone(),
        layers: pack
            .layers
            .iter()
            .map(|(at, transfer)| layer(at, *transfer))
            .collect(),
        usage: pack.usage,
    });
    // Many materials may pack one large picture, and each copies it.
    let mut copied = 0;
    let pictures = whole.chain(packed).map(|picture| {
        copied += picture
            .layers
            .iter()
            .map(|it| it.bytes.len() as u64)
            .sum::<u64>();
        limits::check(copied, limits::UNPACKED_BYTES, "bytes of embedded pictures")
            .map(|()| picture)
    });
    Ok(Imported {
        nodes,
        meshes,
        clips,
        pictures: pictures.collect::<Result<_, _>>()?,
        materials: materials.into_list(),
    })
}

fn load(
    format: FileFormat,
    bytes: &[u8],
    libraries: &Libraries,
    ignore_geometry: bool,
) -> Result<SceneRoot, String> {
    let memory_limit = limits::parsing_memory(bytes.len() + libraries.text.len());
    let allocator = || ufbx::AllocatorOpts {
        memory_limit,
        ..Default::default()
    };
    let axes = CoordinateAxes::right_handed_y_up();
    let options = LoadOpts {
        file_format: format,
        ignore_geometry,
        ignore_animation: ignore_geometry,
        skip_skin_vertices: true,
        use_blender_pbr_material: true,
        generate_missing_normals: format == FileFormat::Fbx,
        // An OBJ may give UVs to only some of its faces.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        pivot_handling: ufbx::PivotHandling::AdjustToRotationPivot,
        target_axes: axes,
        target_camera_axes: axes,
        target_light_axes: axes,
        target_unit_meters: 1.0,
        obj_axes: axes,
        obj_unit_meters: 1.0,
        obj_mtl_data: libraries.text.as_slice().into(),
        node_depth_limit: limits::NODE_DEPTH as u32,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ..LoadOpts::default()
    };
    ufbx::load_memory(without_mark(bytes), options).map_err(|error| match error.type_ {
        ErrorType::EmptyFile => "the file is empty".into(),
        ErrorType::TruncatedFile => "the file is truncated".into(),
        ErrorType::NodeDepthLimit => limits::too_deep(),
        ErrorType::MemoryLimit => format!(
            "it unpacks to more than {} MiB, the most that a file of its size may",
            memory_limit >> 20
        ),
        _ => format!("the file is damaged: {}", error.description.to_lowercase()),
    })
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}

/// The MTL files of an OBJ.
#[derive(Default)]
struct Libraries {
    names: Vec<String>,
    missing: Vec<String>,
    /// All of them, end to end.
    text: Vec<u8>,
}

impl Libraries {
    fn read(format: FileFormat, bytes: &[u8], around: &Surroundings) -> Result<Self, String> {
        let mut libraries = Self::default();
        if format != FileFormat::Obj {
            return Ok(libraries);
        }
        let lines = without_mark(bytes).split(|&byte| byte == b'\n');
        let lines = lines.filter_map(|line| line.trim_ascii().strip_prefix(b"mtllib"));
        for line in lines.collect::<BTreeSet<_>>() {
            let line = String::from_utf8_lossy(line.trim_ascii());
            // A space may be part of one name, or stand between two.
            let several = || {
                line.split_whitespace()
                    .map(|it| around.find(&[it]))
                    .collect()
            };
            let renamed = || around.find(&[&format!("{}.mtl", around.stem())]);
            let found: Option<Vec<String>> = (around.find(&[&line]).map(|name| vec![name]))
                .or_else(several)
                .or_else(|| renamed().map(|name| vec![name]));
            match found {
                Some(names) => libraries.names.extend(names),
                None => libraries.missing.push(line.into_owned()),
            }
        }
        libraries.names.sort_unstable();
        libraries.names.dedup();
        for name in &libraries.names {
            let text = (around.read)(name).map_err(|it| format!("it needs {name}, but {it}"))?;
            libraries.text.extend(without_mark(&text));
            libraries.text.push(b'\n');
        }
        Ok(libraries)
    }
}
