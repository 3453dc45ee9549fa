//! MagicaVoxel's `.vox`. Each placement of a model becomes a grid.

use std::path::Path;

use dh_content::limits::VOXEL_REACH;
use dh_content::voxels::{Block, Finish, Paint, Platform, Source, Writer};
use dot_vox::{Dict, DotVoxData, Model, SceneNode};
use glam::{DAffine3, DMat3, DVec3, IVec3};
use rustc_hash::FxHashSet;

use crate::folder::read_file;
use crate::limits;

/// Metres.
const CELL: f32 = 0.1;
/// Cells, counted for each placement.
const MOST_CELLS: usize = 1 << 28;
/// The same for chunks.
const MOST_CHUNKS: usize = 1 << 16;
/// Nodes, counted each time that one is reached.
const MOST_VISITS: usize = 1 << 18;

/// A model, or a node on the way to some.
#[derive(Clone, Copy)]
struct Placement<'a> {
    /// Into the file's frame, where Z is up.
    transform: DAffine3,
    name: Option<&'a str>,
    hidden: bool,
    depth: usize,
}

pub(super) fn convert(file: &Path) -> Result<Vec<u8>, String> {
    let bytes = read_file(file)?;
    let (models, nodes) = survey(&bytes)?;
    let data = dot_vox::load_bytes(&bytes).ok();
    // The reader leaves out a chunk that it cannot parse, which would renumber the others.
    let data = data.filter(|it| (it.models.len(), it.scenes.len()) == (models, nodes));
    let data = data.ok_or("it is damaged: one of its chunks cannot be read")?;
    let placements = placements(&data)?;
    check_size(&data, &placements)?;

    let source = Source {
        platform: Platform::MagicaVoxel,
        format: ".vox".into(),
        facts: vec![("Version".into(), data.version.to_string())],
        ..Source::default()
    };
    let (mut writer, mut blocks) = (Writer::new(source, CELL), [0; 256]);
    for (index, placement) in placements {
        let model = &data.models[index];
        for voxel in &model.voxels {
            if blocks[usize::from(voxel.i)] == 0 {
                blocks[usize::from(voxel.i)] = writer.block(&block(&data, voxel.i))?;
            }
        }
        let unnamed = format!("Model {}", index + 1);
        let grid = writer.grid(placement.name.unwrap_or(&unnamed), placement.hidden)?;
        let pivot = (size_of_model(model) / 2.0).floor();
        let cells = model.voxels.iter().map(|voxel| {
            let middle = DVec3::from([voxel.x, voxel.y, voxel.z].map(f64::from)) + 0.5 - pivot;
            let at = placement.transform.transform_point3(middle);
            // A quarter turn about X, which mirrors nothing.
            let cell = DVec3::new(at.x, at.z, -at.y).floor().as_ivec3();
            let beyond = IVec3::splat(2 * VOXEL_REACH);
            (cell.clamp(-beyond, beyond), blocks[usize::from(voxel.i)])
        });
        writer.add_cells(grid, cells)?;
    }
    match writer.is_empty() {
        true => Err("it has no voxels".into()),
        false => Ok(writer.finish()),
    }
}

/// Checks that the chunks lie flat and whole in the file, and counts its models and its nodes.
fn survey(bytes: &[u8]) -> Result<(usize, usize), String> {
    type Split<'a> = (&'a [u8], &'a [u8], &'a [u8]);
    /// A chunk's id, its children, and what follows it.
    fn split(bytes: &[u8]) -> Option<Split<'_>> {
        let (id, rest) = bytes.split_at_checked(4)?;
        let (content, rest) = rest.split_first_chunk()?;
        let (children, rest) = rest.split_first_chunk()?;
        let rest = rest.get(u32::from_le_bytes(*content) as usize..)?;
        let (children, rest) = rest.split_at_checked(u32::from_le_bytes(*children) as usize)?;
        Some((id, children, rest))
    }
    const SHORT: &str = "it is damaged: it is cut short";
    let body = bytes.strip_prefix(b"VOX ");
    let body = body.ok_or("it is not a MagicaVoxel file")?;
    let (_, mut rest, _) = body.get(4..).and_then(split).ok_or(SHORT)?;
    let (mut models, mut nodes, mut chunks) = (0, 0, 0);
    while !rest.is_empty() {
        let (id, children, after) = split(rest).ok_or(SHORT)?;
        if !children.is_empty() {
            return Err("it is damaged: its chunks are nested".into());
        }
        models += usize::from(id == b"XYZI");
        nodes += usize::from(matches!(id, b"nTRN" | b"nGRP" | b"nSHP"));
        (rest, chunks) = (after, chunks + 1);
        limits::check(chunks, MOST_VISITS as u64, "nodes, models and materials")?;
    }
    Ok((models, nodes))
}

fn size_of_model(model: &Model) -> DVec3 {
    DVec3::from([model.size.x, model.size.y, model.size.z].map(f64::from))
}

/// Each with its model's index. Of an animation, the first frame.
fn placements(data: &DotVoxData) -> Result<Vec<(usize, Placement<'_>)>, String> {
    let root = Placement {
        transform: DAffine3::IDENTITY,
        name: None,
        hidden: false,
        depth: 0,
    };
    if data.scenes.is_empty() {
        let standing = |(index, model)| {
            let lift = DVec3::Z * (size_of_model(model).z / 2.0).floor();
            let mut placement = root;
            (placement.transform, placement.hidden) = (DAffine3::from_translation(lift), index > 0);
            (index, placement)
        };
        return Ok(data.models.iter().enumerate().map(standing).collect());
    }
    const LOST: &str = "it is damaged: a node refers to nothing";
    let (mut placed, mut waiting, mut visits) = (Vec::new(), vec![(0, root)], 0);
    while let Some((index, mut placement)) = waiting.pop() {
        (visits, placement.depth) = (visits + 1, placement.depth + 1);
        limits::check((visits + waiting.len()) as u64, MOST_VISITS as u64, "nodes")?;
        if placement.depth > limits::NODE_DEPTH {
            return Err(limits::too_deep() + ", or contain themselves");
        }
        match data.scenes.get(index as usize).ok_or(LOST)? {
            SceneNode::Transform {
                attributes,
                frames,
                child,
                layer_id,
            } => {
                if let Some(frame) = frames.first() {
                    let own = transform(&frame.attributes);
                    placement.transform *=
                        own.ok_or("it is damaged: a transform makes no sense")?;
                }
                let name = attributes.get("_name").filter(|it| !it.is_empty());
                let name = name.map(|it| &it[..it.floor_char_boundary(256)]);
                placement.name = name.or(placement.name);
                placement.hidden |= attributes.get("_hidden").is_some_and(|it| it == "1")
                    || (data.layers.get(*layer_id as usize)).is_some_and(|it| it.hidden());
                waiting.push((*child, placement));
            }
            SceneNode::Group { children, .. } => {
                waiting.extend(children.iter().rev().map(|&child| (child, placement)));
            }
            SceneNode::Shape { models, .. } => {
                if let Some(first) = models.first() {
                    data.models.get(first.model_id as usize).ok_or(LOST)?;
                    placed.push((first.model_id as usize, placement));
                }
            }
        }
    }
    Ok(placed)
}

/// A rotation is a byte: the column of the 1 in each of the first two rows, and each row's sign.
fn transform(frame: &Dict) -> Option<DAffine3> {
    let turn: u8 = frame.get("_r").map_or(Ok(4), |it| it.trim().parse()).ok()?;
    let (first, second) = (usize::from(turn & 3), usize::from(turn >> 2 & 3));
    (first != second && first.max(second) < 3).then_some(())?;
    let columns = [first, second, 3 - first - second];
    let [x, y, z] = [0, 1, 2].map(|row| match turn >> (4 + row) & 1 {
        0 => DVec3::AXES[columns[row]],
        _ => -DVec3::AXES[columns[row]],
    });
    let mut offset = frame.get("_t").map_or("0 0 0", |it| it).split_whitespace();
    let mut next = || offset.next()?.parse::<i32>().ok().map(f64::from);
    let offset = DVec3::new(next()?, next()?, next()?);
    let turn = DMat3::from_cols(x, y, z).transpose();
    Some(DAffine3::from_mat3_translation(turn, offset))
}

/// A small file can place a large model very often.
fn check_size(data: &DotVoxData, placements: &[(usize, Placement)]) -> Result<(), String> {
    let chunks_of = |model: &Model| {
        let chunks = model
            .voxels
            .iter()
            .map(|it| [it.x, it.y, it.z].map(|it| it / 32));
        FxHashSet::from_iter(chunks).len()
    };
    let chunks = Vec::from_iter(data.models.iter().map(chunks_of));
    let total = |of: &dyn Fn(usize) -> usize| placements.iter().map(|it| of(it.0) as u64).sum();
    let cells = total(&|model| data.models[model].voxels.len());
    limits::check(cells, MOST_CELLS as u64, "voxels")?;
    limits::check(total(&|model| chunks[model]), MOST_CHUNKS as u64, "chunks")?;
    let most = dh_content::limits::VOXEL_GRIDS as u64;
    limits::check(placements.len() as u64, most, "placed models")
}

fn block(data: &DotVoxData, index: u8) -> Block {
    let number = u32::from(index) + 1;
    let color = data.palette.get(usize::from(index));
    let material = data.materials.iter().find(|it| it.id == number);
    let amount = |key: &str| {
        let stated = material?.properties.get(key)?.parse::<f32>().ok();
        stated.filter(|it| it.is_finite())
    };
    // Older files have one weight, whatever the type.
    let weight = |key: &str| amount(key).or(amount("_weight")).unwrap_or(0.0);
    let (mut finish, mut opacity, mut glow) = (Finish::Matt, 1.0, 0.0);
    match material.and_then(|it| it.material_type()) {
        Some("_metal" | "_blend") if weight("_metal") >= 0.5 => finish = Finish::Metal,
        Some("_glass" | "_blend") => opacity = 1.0 - amount("_trans").unwrap_or(weight("_alpha")),
        Some("_emit") => glow = weight("_emit") * amount("_flux").unwrap_or(0.0).exp2(),
        _ => {}
    }
    if opacity < 1.0 {
        finish = Finish::Clear;
    }
    Block {
        id: format!("color {number}"),
        state: String::new(),
        paint: color.map(|it| Paint {
            color: [it.r, it.g, it.b, (opacity.max(0.2) * 255.0) as u8],
            finish,
            glow: (glow * 16.0) as u8,
        }),
    }
}
