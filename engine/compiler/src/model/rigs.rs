//! What every importer's skins, blendshapes and clips go through on their way into a model.

use std::sync::Arc;

use dh_content::{
    BindVertex, Blendshape, Clip, Deformer, Local, ModelMesh, Rig, RigNode, ShapeOffset, Skin,
};
use dh_geometry::Mesh;
use glam::{Affine3A, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Node;
use crate::limits;

/// A node's share of a rig.
#[derive(Default)]
pub(super) struct NodeRig {
    pub(super) local: Local,
    pub(super) skin: Option<Skin>,
    /// In place of its mesh's own.
    pub(super) weights: Vec<f32>,
}

/// What bends each vertex, as the file numbers them.
pub(super) struct Bends {
    /// The strongest four, strongest first.
    influences: Vec<[(u16, f32); 4]>,
    offsets: Vec<Vec<ShapeOffset>>,
    offset_count: u64,
}

impl Bends {
    pub(super) fn new(vertices: usize) -> Result<Self, String> {
        check_bent(vertices)?;
        Ok(Self {
            influences: vec![[(0, 0.0); 4]; vertices],
            offsets: vec![Vec::new(); vertices],
            offset_count: 0,
        })
    }

    pub(super) fn bind(&mut self, vertex: usize, joint: u16, weight: f32) -> Result<(), String> {
        let known = self.influences.get_mut(vertex);
        let known = known.ok_or("a bone holds a vertex that the mesh does not have")?;
        if !weight.is_finite() {
            return Err("a bone's weight is not a finite number".into());
        }
        if let Some(rank) = known.iter().position(|it| it.1 < weight) {
            known[rank..].rotate_right(1);
            known[rank] = (joint, weight);
        }
        Ok(())
    }

    pub(super) fn shift(&mut self, vertex: usize, offset: ShapeOffset) -> Result<(), String> {
        let known = self.offsets.get_mut(vertex);
        let known = known.ok_or("a blendshape moves a vertex that the mesh does not have")?;
        if !(offset.position.is_finite() && offset.normal.is_finite()) {
            return Err("a blendshape's offset is not a finite number".into());
        }
        if (offset.position, offset.normal) != (Vec3::ZERO, Vec3::ZERO) {
            known.push(offset);
            self.offset_count += 1;
        }
        check_offsets(self.offset_count)
    }

    /// Adds a finished piece to a mesh and its deformer. `origins` has the file's vertex for each
    /// corner: two that are alike at rest, as on closed lips, may part, and so are kept apart.
    pub(super) fn append(
        &self,
        piece: &Mesh,
        origins: &[u32],
        mesh: &mut Mesh,
        deformer: &mut Deformer,
    ) -> Result<(), String> {
        let (mut apart, mut known) = (Mesh::default(), FxHashMap::default());
        for (&index, &origin) in piece.indices.iter().zip(origins) {
            let next = apart.vertices.len() as u32;
            let place = *known.entry((index, origin)).or_insert(next);
            apart.indices.push(place);
            if place != next {
                continue;
            }
            let vertex = piece.vertices[index as usize];
            apart.vertices.push(vertex);
            (apart.second_uvs).extend(piece.second_uvs.get(index as usize));
            let influences = self.influences[origin as usize];
            let total: f32 = influences.iter().map(|it| it.1).sum();
            let start = deformer.offsets.len() as u32;
            deformer.offsets.extend(&self.offsets[origin as usize]);
            deformer.vertices.push(BindVertex {
                position: vertex.position,
                normal: vertex.normal,
                tangent: Vec3::from_slice(&vertex.tangent),
                joints: influences.map(|it| it.0),
                weights: influences.map(|it| it.1 / total.max(f32::MIN_POSITIVE)),
                offsets: [start, deformer.offsets.len() as u32],
            });
            check_bent(deformer.vertices.len())?;
            check_offsets(deformer.offsets.len() as u64)?;
        }
        mesh.append(&apart);
        Ok(())
    }
}

fn check_bent(vertices: usize) -> Result<(), String> {
    let what = "vertices in skins and blendshapes";
    limits::check(vertices as u64, limits::BENT_VERTICES, what)
}

fn check_offsets(count: u64) -> Result<(), String> {
    limits::check(count, limits::SHAPE_OFFSETS, "offsets in blendshapes")
}

/// Blendshapes from the file's names and weights.
pub(super) fn shapes(stated: Vec<(&str, f32)>) -> Result<Vec<Blendshape>, String> {
    limits::check(stated.len() as u64, limits::SHAPES, "blendshapes in a mesh")?;
    let names = named_apart(stated.iter().map(|it| it.0), "shape");
    let shape = |(name, (_, weight))| Blendshape { name, weight };
    Ok(names.into_iter().zip(stated).map(shape).collect())
}

/// A blank becomes `kind` and its index, and a later namesake `name.2`.
fn named_apart<'a>(names: impl Iterator<Item = &'a str>, kind: &str) -> Vec<Arc<str>> {
    let (mut taken, mut counts) = (FxHashSet::default(), FxHashMap::default());
    let name = |(index, given): (usize, &str)| {
        let plain = match given.replace(char::is_control, " ").trim() {
            "" => format!("{kind}{index}"),
            trimmed => trimmed.to_owned(),
        };
        let (mut name, count) = (plain.clone(), counts.entry(plain.clone()).or_insert(1));
        while !taken.insert(name.clone()) {
            *count += 1;
            name = format!("{plain}.{count}");
        }
        name.into()
    };
    names.enumerate().map(name).collect()
}

/// Gives each node its mesh as it rests, under its own skin and weights, and gathers the rig.
pub(super) fn settle(
    nodes: &mut [Node],
    meshes: &mut Vec<ModelMesh>,
    mut clips: Vec<Clip>,
) -> Result<Rig, String> {
    clips.retain(|clip| !clip.tracks.is_empty());
    if clips.is_empty() && meshes.iter().all(|it| it.deformer.is_none()) {
        return Ok(Rig::default());
    }
    let names = named_apart(clips.iter().map(|it| &*it.name), "clip");
    for (clip, name) in clips.iter_mut().zip(names) {
        clip.name = name;
    }
    let mut rig = Rig {
        clips,
        ..Rig::default()
    };
    let (mut made, mut replaced) = (FxHashMap::default(), FxHashSet::default());
    let mut bound = FxHashMap::default();
    let (mut vertices, mut offsets, mut triangles) = (0, 0, 0);
    for index in 0..nodes.len() {
        rig.nodes.push(RigNode {
            local: nodes[index].rig.local,
            ..RigNode::default()
        });
        let Some(mesh) = nodes[index].mesh else {
            continue;
        };
        let source = bound.entry(mesh).or_insert_with(|| {
            let bent = meshes[mesh].deformer.take();
            bent.map(|it| (meshes[mesh].mesh.clone(), it))
        });
        let Some((source, deformer)) = source else {
            continue;
        };
        let skin = nodes[index].rig.skin.take();
        let palette = (skin.as_ref()).map(|it| it.palette(|part| nodes[part].transform));
        let palette = palette.unwrap_or_default();
        rig.skins.extend(skin);
        let own = &nodes[index].rig.weights;
        let weights: Vec<f32> = (deformer.shapes.iter().enumerate())
            .map(|(shape, it)| own.get(shape).copied().unwrap_or(it.weight))
            .collect();
        let numbers = palette.iter().flat_map(Affine3A::to_cols_array);
        let bits: Vec<u32> = numbers.chain(weights.clone()).map(f32::to_bits).collect();
        let key = (mesh, bits);
        if !made.contains_key(&key) {
            vertices += deformer.vertices.len();
            offsets += deformer.offsets.len() as u64;
            triangles += source.triangle_count();
            check_bent(vertices)?;
            check_offsets(offsets)?;
            limits::check_triangles(triangles)?;
            let name = nodes[index].name.as_deref().unwrap_or_default();
            let (rest, deformer) = at_rest(source, deformer, palette, &weights)
                .map_err(|cause| format!("the mesh of \"{name}\": {cause}"))?;
            let mut rest = ModelMesh::new(rest, meshes[mesh].surfaces.clone());
            rest.deformer = deformer;
            if replaced.insert(mesh) {
                meshes[mesh] = rest;
                made.insert(key.clone(), mesh);
            } else {
                made.insert(key.clone(), meshes.len());
                meshes.push(rest);
            }
        }
        nodes[index].mesh = Some(made[&key]);
    }
    Ok(rig)
}

fn at_rest(
    bound: &Mesh,
    deformer: &Deformer,
    palette: Vec<Affine3A>,
    weights: &[f32],
) -> Result<(Mesh, Option<Arc<Deformer>>), String> {
    let (mut mesh, mut deformer) = (bound.clone(), deformer.clone());
    if palette.is_empty() && weights.is_empty() {
        return Ok((mesh, None));
    }
    // A pose with such a bone would never equal the last one, even if no vertex follows it.
    if !palette.iter().all(Affine3A::is_finite) {
        return Err("a bone, or its bind matrix, is at no finite place".into());
    }
    for vertex in &mut deformer.vertices {
        if palette.is_empty() {
            vertex.weights = [0.0; 4];
        }
        if let Some((joint, _)) = vertex.influences().find(|it| it.0 >= palette.len()) {
            let count = palette.len();
            return Err(format!(
                "bone {joint} is used, but its skin has only {count}"
            ));
        }
    }
    for (shape, &weight) in deformer.shapes.iter_mut().zip(weights) {
        shape.weight = weight;
    }
    deformer.bend(&mut mesh, &palette, weights);
    if !mesh.vertices.iter().all(|it| it.position.is_finite()) {
        return Err("its skin or its blendshapes put a vertex at no finite place".into());
    }
    deformer.rest_palette = palette;
    deformer.measure();
    Ok((mesh, Some(Arc::new(deformer))))
}
