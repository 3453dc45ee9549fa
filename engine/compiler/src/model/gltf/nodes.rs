//! Flattens a document's scene into nodes in the model's frame, with their lights and cameras.

use std::f32::consts::FRAC_PI_4;

use dh_content::{CameraLens, Color, Component, Described, Light, LightKind, Local};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::container::Container;
use super::schema::{self, Document, Instancing, lookup};
use crate::limits::{self, check_parts};
use crate::model::rigs::NodeRig;
use crate::model::{Node, lamp_range};

/// glTF counts light in candela and lux, and we in watts. Blender converts by the same figure.
pub(crate) const LUMENS_PER_WATT: f32 = 683.0;

/// The scene's nodes, depth first, and where among them each of the document's is. Their meshes are
/// still the document's indices.
pub(super) fn read(container: &Container) -> Result<(Vec<Node>, Vec<Option<usize>>), String> {
    let document = &container.document;
    let mut nodes: Vec<Node> = Vec::new();
    let mut placed = vec![None; document.nodes.len()];
    let roots = roots(document)?.into_iter().rev();
    let mut waiting: Vec<(usize, Option<usize>, usize)> = roots.map(|it| (it, None, 1)).collect();

    while let Some((index, parent, depth)) = waiting.pop() {
        let source = lookup(&document.nodes, index, "node")?;
        if placed[index].replace(nodes.len()).is_some() {
            return Err(format!(
                "node {index} has two parents, or is its own ancestor"
            ));
        }
        if depth > limits::NODE_DEPTH {
            return Err(limits::too_deep());
        }
        let above = parent.map_or(Affine3A::IDENTITY, |parent| nodes[parent].transform);
        let (here, transform) = (nodes.len(), above * local_transform(source));
        let instancing = source.extensions.instancing.as_ref();
        nodes.push(Node {
            name: source.name.clone().filter(|name| !name.trim().is_empty()),
            parent,
            transform,
            mesh: source.mesh.filter(|_| instancing.is_none()),
            components: components(document, source)?,
            rig: NodeRig {
                local: keyed_place(source),
                skin: None,
                weights: source.weights.clone(),
            },
        });
        if let Some(instancing) = instancing {
            for &accessor in instancing.attributes.values() {
                let count = lookup(&document.accessors, accessor, "accessor")?.count;
                check_parts(count.saturating_add(nodes.len()))?;
            }
            let copies = instances(container, instancing)?.into_iter().enumerate();
            nodes.extend(copies.map(|(number, local)| Node {
                name: Some(number.to_string()),
                parent: Some(here),
                transform: transform * local,
                mesh: source.mesh,
                components: Vec::new(),
                rig: NodeRig::default(),
            }));
        }
        check_parts(nodes.len())?;
        if !nodes[here..].iter().all(|node| node.transform.is_finite()) {
            return Err(format!("node {index}'s transform is not finite"));
        }
        let children = source.children.iter().rev();
        waiting.extend(children.map(|&child| (child, Some(here), depth + 1)));
    }
    Ok((nodes, placed))
}

/// The default scene's nodes; in a file with no scene, every node that has no parent.
fn roots(document: &Document) -> Result<Vec<usize>, String> {
    if !document.scenes.is_empty() {
        return Ok(
            lookup(&document.scenes, document.scene.unwrap_or(0), "scene")?
                .nodes
                .clone(),
        );
    }
    let children = document.nodes.iter().flat_map(|node| &node.children);
    let children: rustc_hash::FxHashSet<_> = children.collect();
    Ok((0..document.nodes.len())
        .filter(|index| !children.contains(index))
        .collect())
}

fn local_transform(node: &schema::Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => keyed_place(node).matrix(),
    }
}

/// A node with a matrix may not be animated, and the rig finds that matrix by itself.
fn keyed_place(node: &schema::Node) -> Local {
    place(Some(node.translation), node.rotation, node.scale)
}

fn place(
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> Local {
    let rotation = rotation.map_or(Vec4::W, Vec4::from);
    Local {
        position: translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: Quat::from_vec4(rotation.normalize_or(Vec4::W)),
        scale: scale.map_or(Vec3::ONE, Vec3::from),
    }
}

fn instances(container: &Container, instancing: &Instancing) -> Result<Vec<Affine3A>, String> {
    fn column<const N: usize>(
        container: &Container,
        accessor: Option<&usize>,
    ) -> Result<Vec<[f32; N]>, String> {
        let Some(&index) = accessor else {
            return Ok(Vec::new());
        };
        container.vectors(index)
    }
    let translations = column(container, instancing.attributes.get("TRANSLATION"))?;
    let rotations = column(container, instancing.attributes.get("ROTATION"))?;
    let scales = column(container, instancing.attributes.get("SCALE"))?;
    let count = translations.len().max(rotations.len()).max(scales.len());
    let instance = |at: usize| {
        place(
            translations.get(at).copied(),
            rotations.get(at).copied(),
            scales.get(at).copied(),
        )
        .matrix()
    };
    Ok((0..count).map(instance).collect())
}

fn components(document: &Document, node: &schema::Node) -> Result<Vec<Component>, String> {
    let mut components = Vec::new();
    if let Some(reference) = &node.extensions.punctual {
        let lights = &document.extensions.punctual.lights;
        components.push(light(lookup(lights, reference.light, "light")?)?.to_component());
    }
    if let Some(index) = node.camera {
        let mut lens = CameraLens::default();
        if let Some(perspective) = &lookup(&document.cameras, index, "camera")?.perspective {
            lens.fov = perspective.yfov.to_degrees().clamp(1.0, 179.0);
        }
        components.push(lens.to_component());
    }
    Ok(components)
}

fn light(source: &schema::Light) -> Result<Light, String> {
    let intensity = source.intensity.unwrap_or(1.0).clamp(0.0, 1e30) / LUMENS_PER_WATT;
    let mut light = Light {
        color: Color::from_linear(source.color.map_or(Vec3::ONE, Vec3::from)),
        intensity,
        ..Light::default()
    };
    let stated = source
        .range
        .filter(|range| *range > 0.0 && range.is_finite());
    let range = stated.unwrap_or_else(|| lamp_range(intensity));
    match source.kind.as_str() {
        "directional" => light.light = LightKind::Directional,
        "point" => (light.light, light.range) = (LightKind::Point, range),
        "spot" => {
            (light.light, light.range) = (LightKind::Spot, range);
            let outer = source.spot.outer_cone_angle.unwrap_or(FRAC_PI_4);
            light.outer_angle = outer.to_degrees().clamp(0.0, 90.0);
            let inner = source.spot.inner_cone_angle.to_degrees();
            light.inner_angle = inner.clamp(0.0, light.outer_angle);
        }
        other => return Err(format!("\"{other}\" is no kind of light")),
    }
    Ok(light)
}
