//! The meshes of one terrain that are on the device: those that are drawn, and a few that just were.

use std::collections::hash_map::Entry;
use std::hash::Hasher;
use std::ops::Range;

use dh_geometry::Aabb;
use dh_geometry::heightfield::{Heightfield, Node, Seams, TILE};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHasher};

use super::meshes::{Meshes, Triangles, Vertex};

/// Chunks that are kept though they are not drawn, for an eye that goes to and fro.
const SPARE: usize = 96;

pub(super) struct Chunk {
    vertices: Range<u32>,
    pub(super) bounds: Aabb,
    /// Hashes of its positions, and of all its vertices' data.
    form: u64,
    content: u64,
    /// Whether the ground has changed in or beside it since it was meshed.
    is_suspect: bool,
    last_round: u64,
}

#[derive(Default)]
pub(super) struct Chunks {
    held: FxHashMap<Node, Chunk>,
    shown: Vec<(Node, Seams)>,
    /// The eye that they were chosen for, and whether the terrain was mirrored.
    sight: Option<(Vec3, bool)>,
    is_outdated: bool,
    round: u64,
}

/// How the chunks that are drawn have changed.
#[derive(Default)]
pub(super) struct Shift {
    pub(super) written: u32,
    /// Where there are other triangles, in the terrain's frame.
    pub(super) reshaped: Vec<Aabb>,
}

impl Chunks {
    pub(super) fn shown(&self) -> impl Iterator<Item = (&Chunk, Seams)> {
        (self.shown.iter()).filter_map(|(node, seams)| Some((self.held.get(node)?, *seams)))
    }

    /// Notes which chunks may differ in a newer field.
    pub(super) fn outdate(&mut self, field: &Heightfield, older: &Heightfield) {
        if field.grid() != older.grid() {
            self.is_outdated = true;
            return self.held.values_mut().for_each(|it| it.is_suspect = true);
        }
        field.changes(older, 0, |tile| {
            self.is_outdated = true;
            // Normals read a sample past a chunk's edge.
            let region = tile.region().grown(2);
            let levels = 0..=Node::root(field.grid()).level;
            for node in levels.flat_map(|level| Node::covering(level, region)) {
                self.held.entry(node).and_modify(|it| it.is_suspect = true);
            }
        });
    }

    /// Chooses the chunks for an eye, and sends those that the device lacks. Returns nothing if all
    /// is as it was.
    pub(super) fn choose(
        &mut self,
        field: &Heightfield,
        sight: (Vec3, bool),
        detail: u32,
        meshes: &mut Meshes,
    ) -> Option<Shift> {
        let (before, is_outdated) = (
            self.sight.replace(sight),
            std::mem::take(&mut self.is_outdated),
        );
        if before == Some(sight) && !is_outdated {
            return None;
        }
        let chosen = field.select(sight.0, detail as f32 / TILE as f32);
        if chosen == self.shown && before.is_some_and(|it| it.1 == sight.1) && !is_outdated {
            return None;
        }
        let key = |(node, seams): &(Node, Seams)| {
            let chunk = self.held.get(node)?;
            Some(((*node, *seams, chunk.form), chunk.bounds))
        };
        let mut gone: FxHashMap<_, _> = self.shown.iter().filter_map(key).collect();
        let mut shift = Shift::default();
        self.round += 1;
        for &(node, seams) in &chosen {
            shift.written += u32::from(self.send(field, node, meshes));
            if let Some(chunk) = self.held.get_mut(&node) {
                chunk.last_round = self.round;
                if gone.remove(&(node, seams, chunk.form)).is_none() {
                    shift.reshaped.push(chunk.bounds);
                }
            }
        }
        shift.reshaped.extend(gone.into_values());
        self.shown = chosen;
        self.trim(meshes);
        Some(shift)
    }

    pub(super) fn give_back(self, meshes: &mut Meshes) {
        for chunk in self.held.into_values() {
            meshes.vertices.give_back(chunk.vertices);
        }
    }

    /// Returns whether the device lacked a node's vertices as they are now.
    fn send(&mut self, field: &Heightfield, node: Node, meshes: &mut Meshes) -> bool {
        if self.held.get(&node).is_some_and(|it| !it.is_suspect) {
            return false;
        }
        let mesh = field.mesh(node, Seams::default());
        let vertices: Vec<Vertex> = Vertex::all_of(&mesh).collect();
        let content = hash_of(&vertices);
        if let Some(same) = self.held.get_mut(&node).filter(|it| it.content == content) {
            same.is_suspect = false;
            return false;
        }
        if let Some(old) = self.held.remove(&node) {
            meshes.vertices.give_back(old.vertices);
        }
        let Some(vertices) = meshes.vertices.add(vertices.into_iter()) else {
            log::error!("some ground is not drawn: the device's largest buffer is full");
            return false;
        };
        let positions: Vec<Vec3> = mesh.vertices.iter().map(|it| it.position).collect();
        let chunk = Chunk {
            vertices,
            bounds: mesh.bounds(),
            form: hash_of(&positions),
            content,
            is_suspect: false,
            last_round: self.round,
        };
        self.held.insert(node, chunk);
        true
    }

    /// Gives back those that have gone undrawn for longest.
    fn trim(&mut self, meshes: &mut Meshes) {
        let excess = self.held.len().saturating_sub(self.shown.len() + SPARE);
        if excess == 0 {
            return;
        }
        let mut nodes: Vec<Node> = self.held.keys().copied().collect();
        nodes.sort_by_cached_key(|node| self.held[node].last_round);
        for chunk in nodes[..excess].iter().filter_map(|it| self.held.remove(it)) {
            meshes.vertices.give_back(chunk.vertices);
        }
    }
}

fn hash_of<T: bytemuck::Pod>(items: &[T]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytemuck::cast_slice(items));
    hasher.finish()
}

/// The lists of indices that all chunks share: one for each set of seams, plain or mirrored.
#[derive(Default)]
pub(super) struct Stitches(FxHashMap<(Seams, bool), Range<u32>>);

impl Stitches {
    pub(super) fn over(
        &mut self,
        meshes: &mut Meshes,
        chunk: &Chunk,
        seams: Seams,
        is_mirrored: bool,
    ) -> Option<Triangles> {
        let indices = match self.0.entry((seams, is_mirrored)) {
            Entry::Occupied(it) => it.into_mut(),
            Entry::Vacant(it) => it.insert(meshes.add_indices(&seams.indices(), is_mirrored)?),
        };
        Some(Triangles {
            indices: indices.clone(),
            base_vertex: chunk.vertices.start as i32,
        })
    }
}
