//! Flattens a ufbx scene into nodes in the model's frame, with their lights and cameras.

use std::f32::consts::PI;

use dh_content::{CameraLens, Color, Described, Light, LightKind};
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;
use ufbx::{Exporter, LightType, Matrix, ProjectionMode, Scene};

use super::rigs::{self, Placing};
use crate::limits;
use crate::model::rigs::NodeRig;
use crate::model::{Node, lamp_range};

/// A mesh as a node wears it. Nodes that agree in all of this share one mesh.
pub(super) struct Shape {
    pub(super) mesh: usize,
    /// From the file's vertices to the node's frame, in metres.
    pub(super) to_node: DAffine3,
    pub(super) materials: Vec<u32>,
}

/// The nodes, depth first, and the shapes that their meshes index.
pub(super) fn read(scene: &Scene) -> Result<(Vec<Node>, Vec<Shape>, Placing), String> {
    limits::check_parts(scene.nodes.len() - 1)?;
    // The file's unit goes into the vertices, so that a part made in centimetres has a scale of 1.
    // Blender's vertices are in metres already, and its nodes undo the unit.
    let exporter = scene.metadata.exporter;
    let from_blender = matches!(exporter, Exporter::BlenderBinary | Exporter::BlenderAscii);
    let unit = match from_blender {
        true => 1.0,
        false => affine(&scene.root_node.node_to_world).x_axis.length(),
    };
    let to_metres = DAffine3::from_scale(DVec3::splat(unit));

    let (mut nodes, mut shapes, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut parts = vec![None; scene.nodes.len()];
    let roots = scene.root_node.children.iter().rev();
    let mut waiting: Vec<(&ufbx::Node, Option<usize>)> = roots.map(|it| (&**it, None)).collect();
    while let Some((source, parent)) = waiting.pop() {
        let name = &*source.element.name;
        let transform = (affine(&source.node_to_world) * to_metres.inverse()).as_affine3a();
        if !transform.is_finite() {
            return Err(format!("the transform of \"{name}\" is not finite"));
        }
        let mesh = source.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0);
        let mesh = mesh.map(|mesh| {
            let materials = source.materials.iter().map(|it| it.element.typed_id);
            let shape = Shape {
                mesh: mesh.element.typed_id as usize,
                to_node: to_metres * affine(&source.geometry_to_node),
                materials: materials.collect(),
            };
            let frame = shape.to_node.to_cols_array().map(f64::to_bits);
            let key = (shape.mesh, frame, shape.materials.clone());
            *known.entry(key).or_insert_with(|| {
                shapes.push(shape);
                shapes.len() - 1
            })
        });
        let lights = source.light.iter().filter(|it| it.cast_light);
        let lights = lights.map(|it| light(it, from_blender).to_component());
        let cameras = source.camera.iter().map(|it| lens(it).to_component());
        let children = source.children.iter().rev();
        waiting.extend(children.map(|child| (&**child, Some(nodes.len()))));
        parts[source.element.typed_id as usize] = Some(nodes.len() as u32);
        nodes.push(Node {
            name: (!name.trim().is_empty()).then(|| name.into()),
            parent,
            transform,
            mesh,
            components: lights.chain(cameras).collect(),
            rig: NodeRig {
                local: rigs::local(&source.local_transform, unit),
                ..NodeRig::default()
            },
        });
    }
    Ok((nodes, shapes, Placing { parts, unit }))
}

pub(super) fn vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

pub(super) fn affine(matrix: &Matrix) -> DAffine3 {
    DAffine3::from_cols(
        DVec3::new(matrix.m00, matrix.m10, matrix.m20),
        DVec3::new(matrix.m01, matrix.m11, matrix.m21),
        DVec3::new(matrix.m02, matrix.m12, matrix.m22),
        DVec3::new(matrix.m03, matrix.m13, matrix.m23),
    )
}

/// Unlike `clamp`, this lets no NaN through.
pub(super) fn within(value: f64, least: f32, most: f32) -> f32 {
    (value as f32).max(least).min(most)
}

fn lens(camera: &ufbx::Camera) -> CameraLens {
    let mut lens = CameraLens::default();
    if camera.projection_mode == ProjectionMode::Perspective {
        lens.fov = within(camera.field_of_view_deg.y, 1.0, 179.0);
    }
    lens
}

fn light(source: &ufbx::Light, from_blender: bool) -> Light {
    // Blender writes watts. Elsewhere, 1 is what makes a white surface look white.
    let scale = match (from_blender, source.type_) {
        (true, LightType::Directional) => 1.0,
        (true, _) => 0.25 / PI,
        (false, _) => PI,
    };
    let color = vector(source.color).to_array();
    let mut light = Light {
        color: Color::from_linear(color.map(|channel| within(channel, 0.0, 1.0)).into()),
        intensity: within(source.intensity, 0.0, 1e30) * scale,
        ..Light::default()
    };
    let range = lamp_range(light.intensity);
    match source.type_ {
        LightType::Directional => light.light = LightKind::Directional,
        LightType::Spot => {
            (light.light, light.range) = (LightKind::Spot, range);
            light.outer_angle = within(source.outer_angle / 2.0, 0.0, 90.0);
            light.inner_angle = within(source.inner_angle / 2.0, 0.0, light.outer_angle);
        }
        _ => (light.light, light.range) = (LightKind::Point, range),
    }
    light
}
