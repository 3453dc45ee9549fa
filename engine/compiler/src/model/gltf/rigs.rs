//! Reads a document's skins, morph targets and animations.

use std::sync::Arc;

use dh_content::{Blendshape, Channel, Clip, Interpolation, ShapeOffset, Skin, Track};
use glam::{Affine3A, Mat4, Vec3};

use super::container::Container;
use super::primitive::{UNEVEN, vertex_count};
use super::schema::{self, Primitive, lookup};
use crate::limits;
use crate::model::Node;
use crate::model::rigs::{self, Bends};

/// A mesh's blendshapes, by the names that exporters leave in its `extras`.
pub(super) fn shapes(mesh: &schema::Mesh) -> Result<Vec<Blendshape>, String> {
    let count = mesh.primitives.iter().map(|it| it.targets.len()).max();
    let stated = (0..count.unwrap_or(0)).map(|index| {
        let name = mesh.extras["targetNames"][index].as_str();
        let weight = mesh.weights.get(index).copied();
        (name.unwrap_or_default(), weight.unwrap_or(0.0))
    });
    rigs::shapes(stated.collect())
}

pub(super) fn bends(container: &Container, primitive: &Primitive) -> Result<Bends, String> {
    let count = vertex_count(container, primitive)?;
    let mut bends = Bends::new(count)?;
    for set in 0.. {
        let attribute = |name: &str| primitive.attributes.get(&format!("{name}_{set}"));
        let (Some(&joints), Some(&weights)) = (attribute("JOINTS"), attribute("WEIGHTS")) else {
            break;
        };
        let joints = column::<4>(container, joints, count)?;
        let weights = column::<4>(container, weights, count)?;
        for (vertex, (joints, weights)) in joints.into_iter().zip(weights).enumerate() {
            for (joint, weight) in joints.into_iter().zip(weights) {
                bends.bind(vertex, joint as u16, weight)?;
            }
        }
    }
    for (shape, target) in (0..).zip(&primitive.targets) {
        let read = |name: &str| match target.get(name) {
            Some(&accessor) => column::<3>(container, accessor, count),
            None => Ok(vec![[0.0; 3]; count]),
        };
        let pairs = read("POSITION")?.into_iter().zip(read("NORMAL")?);
        for (vertex, (position, normal)) in pairs.enumerate() {
            let offset = ShapeOffset {
                shape,
                position: Vec3::from(position),
                normal: Vec3::from(normal),
            };
            bends.shift(vertex, offset)?;
        }
    }
    Ok(bends)
}

fn column<const N: usize>(
    container: &Container,
    accessor: usize,
    count: usize,
) -> Result<Vec<[f32; N]>, String> {
    match lookup(&container.document.accessors, accessor, "accessor")?.count == count {
        true => container.vectors(accessor),
        false => Err(UNEVEN.into()),
    }
}

/// Gives the nodes their skins. `placed` has our index for each of the document's nodes.
pub(super) fn attach_skins(
    container: &Container,
    placed: &[Option<usize>],
    nodes: &mut [Node],
) -> Result<(), String> {
    let mut total = 0;
    for (source, &part) in container.document.nodes.iter().zip(placed) {
        if let (Some(index), Some(part)) = (source.skin, part) {
            let stated = lookup(&container.document.skins, index, "skin")?;
            total += stated.joints.len() as u64;
            limits::check_bones(stated.joints.len(), total)?;
            let skin = skin(container, stated, placed, part);
            let skin = skin.map_err(|cause| format!("skin {index}: {cause}"))?;
            nodes[part].rig.skin = Some(skin).filter(|it| !it.joints.is_empty());
        }
    }
    Ok(())
}

fn skin(
    container: &Container,
    stated: &schema::Skin,
    placed: &[Option<usize>],
    part: usize,
) -> Result<Skin, String> {
    let joint = |&node: &usize| match lookup(placed, node, "node")? {
        Some(part) => Ok(*part as u32),
        None => Err(format!("its bone, node {node}, is not in the scene")),
    };
    let joints: Vec<u32> = stated.joints.iter().map(joint).collect::<Result<_, _>>()?;
    let mut inverse_binds = vec![Affine3A::IDENTITY; joints.len()];
    if let Some(accessor) = stated.inverse_bind_matrices {
        let matrices = container.vectors::<16>(accessor)?;
        if matrices.len() < joints.len() {
            return Err("it has fewer bind matrices than bones".into());
        }
        for (bind, matrix) in inverse_binds.iter_mut().zip(&matrices) {
            *bind = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
        }
    }
    Ok(Skin {
        part: part as u32,
        joints,
        inverse_binds,
    })
}

pub(super) fn clips(container: &Container, placed: &[Option<usize>]) -> Result<Vec<Clip>, String> {
    let (mut clips, mut keys) = (Vec::new(), 0);
    for (index, animation) in container.document.animations.iter().enumerate() {
        let mut tracks = Vec::new();
        for channel in &animation.channels {
            let read = read_channel(container, placed, animation, channel, &mut keys);
            tracks.extend(read.map_err(|cause| format!("animation {index}: {cause}"))?);
        }
        let ends = tracks.iter().filter_map(|it| it.times.last().copied());
        clips.push(Clip {
            name: animation.name.as_deref().unwrap_or_default().into(),
            duration: ends.fold(0.0, f32::max),
            tracks,
        });
    }
    Ok(clips)
}

/// A channel of weights gives a track for each blendshape. One that moves nothing of ours gives none.
fn read_channel(
    container: &Container,
    placed: &[Option<usize>],
    animation: &schema::Animation,
    stated: &schema::Channel,
    keys: &mut u64,
) -> Result<Vec<Track>, String> {
    let document = &container.document;
    let Some(node) = stated.target.node else {
        return Ok(Vec::new());
    };
    let Some(part) = *lookup(placed, node, "node")? else {
        return Ok(Vec::new());
    };
    let channels = match (stated.target.path.as_str(), document.nodes[node].mesh) {
        ("translation", _) => vec![Channel::Position],
        ("rotation", _) => vec![Channel::Rotation],
        ("scale", _) => vec![Channel::Scale],
        ("weights", Some(mesh)) => {
            let count = shapes(lookup(&document.meshes, mesh, "mesh")?)?.len();
            (0..count as u32).map(Channel::Shape).collect()
        }
        _ => Vec::new(),
    };
    let Some(first) = channels.first() else {
        return Ok(Vec::new());
    };
    let sampler = lookup(&animation.samplers, stated.sampler, "sampler")?;
    let interpolation = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => Interpolation::Linear,
        Some("STEP") => Interpolation::Step,
        Some("CUBICSPLINE") => Interpolation::Cubic,
        Some(other) => return Err(format!("\"{other}\" is no kind of interpolation")),
    };
    let count = |accessor| lookup(&document.accessors, accessor, "accessor").map(|it| it.count);
    *keys = keys.saturating_add(count(sampler.input)?.max(count(sampler.output)?) as u64);
    limits::check_keys(*keys)?;
    let times: Arc<[f32]> = container.vectors::<1>(sampler.input)?.concat().into();
    let values = match first.width() {
        1 => container.vectors::<1>(sampler.output)?.into_flattened(),
        3 => container.vectors::<3>(sampler.output)?.into_flattened(),
        _ => container.vectors::<4>(sampler.output)?.into_flattened(),
    };
    let track = |(index, &channel)| {
        let own = values.iter().skip(index).step_by(channels.len());
        let track = Track {
            part: part as u32,
            channel,
            interpolation,
            times: times.clone(),
            values: own.copied().collect(),
        };
        track.check()?;
        Ok(track)
    };
    channels.iter().enumerate().map(track).collect()
}
