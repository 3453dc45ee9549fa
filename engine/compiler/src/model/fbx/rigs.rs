//! Reads a ufbx scene's skins, blend shapes and takes.

use dh_content::{Blendshape, Channel, Clip, Interpolation, Local, ShapeOffset, Skin, Track};
use glam::{DAffine3, DQuat, DVec3, Vec3};
use rustc_hash::FxHashMap;
use ufbx::{BakeOpts, BakedVec3, Scene};

use super::nodes::{Shape, affine, vector};
use crate::limits;
use crate::model::Node;
use crate::model::rigs::{self, Bends};

/// Keys to the second that a curve is followed with.
const CURVE_RATE: f64 = 60.0;

/// How a scene's nodes became ours.
pub(super) struct Placing {
    /// By the node's `typed_id`.
    pub(super) parts: Vec<Option<u32>>,
    /// Metres to the unit that the nodes' positions are in.
    pub(super) unit: f64,
}

pub(super) fn local(transform: &ufbx::Transform, unit: f64) -> Local {
    Local {
        position: (vector(transform.translation) * unit).as_vec3(),
        rotation: quaternion(transform.rotation),
        scale: vector(transform.scale).as_vec3(),
    }
}

fn quaternion(it: ufbx::Quat) -> glam::Quat {
    DQuat::from_xyzw(it.x, it.y, it.z, it.w).as_quat()
}

fn clusters(mesh: &ufbx::Mesh) -> impl Iterator<Item = (&ufbx::SkinCluster, &ufbx::Node)> {
    let skin = mesh.skin_deformers.iter().take(1);
    (skin.flat_map(|skin| skin.clusters.iter()))
        .filter_map(|cluster| Some((&**cluster, &**cluster.bone_node.as_ref()?)))
}

fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    let deformers = mesh.blend_deformers.iter();
    deformers.flat_map(|it| it.channels.iter().map(|channel| &**channel))
}

/// Nothing, for a mesh with no skin and no blend shape.
pub(super) fn bends(
    mesh: &ufbx::Mesh,
    shape: &Shape,
) -> Result<Option<(Bends, Vec<Blendshape>)>, String> {
    let stated = channels(mesh).map(|it| (&*it.element.name, it.weight as f32));
    let shapes = rigs::shapes(stated.collect())?;
    if shapes.is_empty() && clusters(mesh).next().is_none() {
        return Ok(None);
    }
    let mut bends = Bends::new(mesh.vertex_position.values.len())?;
    for (joint, (cluster, _)) in clusters(mesh).enumerate() {
        for (&vertex, &weight) in cluster.vertices.iter().zip(cluster.weights.iter()) {
            bends.bind(vertex as usize, joint as u16, weight as f32)?;
        }
    }
    let for_normals = shape.to_node.matrix3.inverse().transpose();
    let for_normals = for_normals * for_normals.determinant().abs().cbrt().recip();
    for (index, channel) in (0..).zip(channels(mesh)) {
        let Some(target) = &channel.target_shape else {
            continue;
        };
        let moved = target.offset_vertices.iter();
        for (at, (&vertex, &by)) in moved.zip(target.position_offsets.iter()).enumerate() {
            let normal = target.normal_offsets.get(at);
            let offset = ShapeOffset {
                shape: index,
                position: shape.to_node.transform_vector3(vector(by)).as_vec3(),
                normal: normal.map_or(Vec3::ZERO, |&it| (for_normals * vector(it)).as_vec3()),
            };
            bends.shift(vertex as usize, offset)?;
        }
    }
    Ok(Some((bends, shapes)))
}

pub(super) fn attach_skins(
    scene: &Scene,
    shapes: &[Shape],
    placing: &Placing,
    nodes: &mut [Node],
) -> Result<(), String> {
    let (to_metres, mut total) = (DAffine3::from_scale(DVec3::splat(placing.unit)), 0);
    for (part, node) in (0..).zip(nodes) {
        let Some(shape) = node.mesh.map(|it| &shapes[it]) else {
            continue;
        };
        let (mut joints, mut inverse_binds) = (Vec::new(), Vec::new());
        for (cluster, bone) in clusters(&scene.meshes[shape.mesh]) {
            let joint = placing.parts[bone.element.typed_id as usize];
            joints.push(joint.ok_or("a skin follows the scene's root, which is no bone")?);
            let bind = to_metres * affine(&cluster.geometry_to_bone) * shape.to_node.inverse();
            inverse_binds.push(bind.as_affine3a());
        }
        total += joints.len() as u64;
        limits::check_bones(joints.len(), total)?;
        node.rig.skin = (!joints.is_empty()).then_some(Skin {
            part,
            joints,
            inverse_binds,
        });
    }
    Ok(())
}

/// An FBX turns by Euler angles about pivots, in layers. ufbx bakes all that to linear keys.
pub(super) fn clips(
    scene: &Scene,
    shapes: &[Shape],
    placing: &Placing,
    nodes: &[Node],
    memory_limit: usize,
) -> Result<Vec<Clip>, String> {
    let mut wearers: FxHashMap<u32, Vec<(u32, u32)>> = FxHashMap::default();
    for (part, node) in (0..).zip(nodes) {
        let meshes = node.mesh.iter().map(|&it| &scene.meshes[shapes[it].mesh]);
        for (shape, channel) in (0..).zip(meshes.flat_map(channels)) {
            let known = wearers.entry(channel.element.element_id).or_default();
            known.push((part, shape));
        }
    }
    let (mut clips, mut keys) = (Vec::new(), 0);
    for stack in scene.anim_stacks.iter() {
        let name = &*stack.element.name;
        let allocator = || ufbx::AllocatorOpts {
            memory_limit,
            ..Default::default()
        };
        let options = BakeOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            trim_start_time: true,
            resample_rate: CURVE_RATE,
            key_reduction_enabled: true,
            ..BakeOpts::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| {
            format!("the take \"{name}\": {}", error.description.to_lowercase())
        })?;
        let mut tracks = Vec::new();
        let mut add = |part, channel, (times, values): (Vec<f32>, Vec<f32>)| {
            keys += times.len() as u64;
            limits::check_keys(keys)?;
            if !times.is_empty() {
                let track = Track {
                    part,
                    channel,
                    interpolation: Interpolation::Linear,
                    times: times.into(),
                    values: values.into(),
                };
                (track.check()).map_err(|cause| format!("the take \"{name}\": {cause}"))?;
                tracks.push(track);
            }
            Ok::<(), String>(())
        };
        for node in baked.nodes.iter() {
            let Some(part) = placing.parts[node.typed_id as usize] else {
                continue;
            };
            let positions = numbers(&node.translation_keys, placing.unit, 3);
            add(part, Channel::Position, positions)?;
            add(part, Channel::Scale, numbers(&node.scale_keys, 1.0, 3))?;
            let turns = node.rotation_keys.iter();
            let times = turns.clone().map(|key| key.time as f32).collect();
            let values = turns.flat_map(|key| quaternion(key.value).to_array());
            add(part, Channel::Rotation, (times, values.collect()))?;
        }
        for element in baked.elements.iter() {
            let percent = element.props.iter().find(|it| &*it.name == "DeformPercent");
            if let (Some(percent), Some(wearers)) = (percent, wearers.get(&element.element_id)) {
                for &(part, shape) in wearers {
                    add(part, Channel::Shape(shape), numbers(&percent.keys, 0.01, 1))?;
                }
            }
        }
        let ends = tracks.iter().filter_map(|it| it.times.last().copied());
        let stated = Some(baked.playback_duration as f32).filter(|it| it.is_normal() && *it > 0.0);
        clips.push(Clip {
            name: name.into(),
            duration: stated.unwrap_or_else(|| ends.fold(0.0, f32::max)),
            tracks,
        });
    }
    Ok(clips)
}

/// The keys' times, and the first `width` numbers of each, scaled.
fn numbers(keys: &[BakedVec3], factor: f64, width: usize) -> (Vec<f32>, Vec<f32>) {
    let value = |key: &BakedVec3| (vector(key.value) * factor).as_vec3().to_array();
    let values = keys.iter().flat_map(|it| value(it).into_iter().take(width));
    let times = keys.iter().map(|key| key.time as f32);
    (times.collect(), values.collect())
}
