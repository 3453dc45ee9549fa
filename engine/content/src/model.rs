//! An imported model: its table of parts and the meshes that they share.

use std::fmt::{self, Debug, Formatter};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use dh_geometry::{Aabb, Mesh, TriangleTree};
use glam::Affine3A;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Barcode, Component, Deformer, Override, Prefab, Rig};

/// An imported model, or an object or a map that is placed like one.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Its nodes, parents first.
    pub parts: Vec<Part>,
    /// The meshes that the parts draw.
    pub meshes: Vec<Arc<ModelMesh>>,
    /// Where its parts come from, if it is a file of records and was not imported.
    pub prefab: Option<Prefab>,
    /// Its bones, skins and clips, if anything in it can move or bend.
    pub rig: Option<Arc<Rig>>,
}

impl Model {
    /// The part that each of an instance's overrides means, in time linear in parts and overrides.
    ///
    /// An override goes by its id, then by its path, and then by its path's last name if just one
    /// part has that. No part is given twice, and a better claim wins wherever it stands in the list.
    pub fn find(&self, overrides: &[Override]) -> Vec<Option<usize>> {
        let mut found = vec![None; overrides.len()];
        let mut taken = vec![false; self.parts.len()];
        // An override whose part went to another looks no further, or it would land on a stranger.
        let mut waiting: Vec<usize> = (0..overrides.len()).collect();
        let addresses: [for<'a> fn(&'a str, &'a str) -> &'a str; 3] =
            [|id, _| id, |_, path| path, |_, path| last_name(path)];
        for (pass, address) in addresses.into_iter().enumerate() {
            // A record keeps its id, so one that is not found by it is gone, and a namesake is a stranger.
            if pass == 2 && self.prefab.is_some() {
                waiting.retain(|&at| overrides[at].id.is_empty());
            }
            if waiting.is_empty() {
                break;
            }
            let mut parts = FxHashMap::default();
            for (index, part) in self.parts.iter().enumerate() {
                let entry = parts.entry(address(&part.id, &part.path));
                entry.and_modify(|only| *only = None).or_insert(Some(index));
            }
            waiting.retain(|&at| {
                let entry = &overrides[at];
                let Some(&Some(part)) = parts.get(address(&entry.id, &entry.path)) else {
                    return true;
                };
                found[at] = (!std::mem::replace(&mut taken[part], true)).then_some(part);
                false
            });
        }
        found
    }
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// One node of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Its id within the model.
    pub id: Arc<str>,
    /// The node's name.
    pub name: Arc<str>,
    /// The names from the model's root down to it. No two parts share one.
    pub path: Arc<str>,
    /// The index of its parent.
    pub parent: Option<u32>,
    /// Where it stands in the model's frame.
    pub transform: Affine3A,
    /// The index of its mesh.
    pub mesh: Option<u32>,
    /// The lights and cameras that it carries.
    pub components: Vec<Component>,
}

/// A run of a mesh's triangles that wears one material.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Surface {
    /// Its range of the mesh's indices.
    pub indices: Range<u32>,
    /// The model's own material, which also names its slot: see [`Assets::slot_of`](crate::Assets::slot_of).
    pub material: Barcode,
}

/// A mesh with its materials.
pub struct ModelMesh {
    /// The triangles, at rest.
    pub mesh: Mesh,
    /// The box around them.
    pub bounds: Aabb,
    /// Which triangles wear what.
    pub surfaces: Vec<Surface>,
    /// What bends it, if it has a skin or blendshapes.
    pub deformer: Option<Arc<Deformer>>,
    tree: OnceLock<TriangleTree>,
    shape: OnceLock<crate::Digest>,
}

impl ModelMesh {
    /// Measures a mesh.
    pub fn new(mesh: Mesh, surfaces: Vec<Surface>) -> Self {
        Self {
            bounds: mesh.bounds(),
            mesh,
            surfaces,
            deformer: None,
            tree: OnceLock::new(),
            shape: OnceLock::new(),
        }
    }

    /// The index of the surface that a triangle belongs to.
    pub fn surface_of(&self, triangle: usize) -> usize {
        (self.surfaces).partition_point(|surface| surface.indices.end as usize <= triangle * 3)
    }

    /// The tree that rays are cast through, built on first use.
    pub fn tree(&self) -> &TriangleTree {
        self.tree.get_or_init(|| TriangleTree::new(&self.mesh))
    }

    /// A digest of what a bake depends on, worked out on first use.
    pub(crate) fn shape(&self) -> &crate::Digest {
        self.shape.get_or_init(|| crate::bake::shape_of(&self.mesh))
    }
}

impl Debug for ModelMesh {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("ModelMesh")
            .field("triangles", &(self.mesh.indices.len() / 3))
            .field("surfaces", &self.surfaces)
            .finish_non_exhaustive()
    }
}
