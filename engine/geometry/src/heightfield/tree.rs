//! The quadtree of shared tiles: reading it, writing it, and finding where two differ.

use std::hash::Hasher;
use std::sync::Arc;

use glam::{UVec2, Vec3};
use rustc_hash::FxHasher;

use super::{Grid, Heightfield, Node, Patch, TILE, UNPAINTED, Weights};
use crate::Aabb;

/// A tile holds its far edges too, so that it needs no neighbour to be met or measured.
const ROW: u32 = TILE + 1;
const SAMPLES: usize = (ROW * ROW) as usize;

/// A node that is not all flat and unpainted.
pub(super) struct Quad {
    /// Its lowest and its highest sample.
    range: [f32; 2],
    stamp: u64,
    content: Content,
}

enum Content {
    Tile(Tile),
    Quarters([Option<Arc<Quad>>; 4]),
}

#[derive(Clone, Default)]
struct Tile {
    heights: Option<Arc<[f32]>>,
    weights: Option<Arc<[Weights]>>,
}

/// A node, with what the tree holds for it.
#[derive(Clone, Copy)]
pub(super) struct Branch<'a> {
    pub(super) node: Node,
    quad: Option<&'a Quad>,
}

impl Heightfield {
    /// Gives the samples of a patch these heights.
    pub fn write_heights(&mut self, patch: &Patch<f32>) {
        self.write(patch, 0.0, |tile| &mut tile.heights);
    }

    /// Gives the samples of a patch these weights.
    pub fn write_weights(&mut self, patch: &Patch<Weights>) {
        self.write(patch, UNPAINTED, |tile| &mut tile.weights);
    }

    /// A hash of a node's heights and weights, however they came about. Flat unpainted ground has 0.
    pub fn stamp(&self, node: Node) -> u64 {
        self.branch(node).stamp()
    }

    /// Visits each node of a level whose samples differ in `older`, at a cost that follows their
    /// number. On another grid, every node does.
    pub fn changes(&self, older: &Self, level: u32, mut visit: impl FnMut(Node)) {
        let is_alike = self.grid == older.grid;
        let mut waiting = vec![(self.top(), is_alike.then(|| older.top()))];
        while let Some((new, old)) = waiting.pop() {
            if old.is_some_and(|old| old.stamp() == new.stamp()) {
                continue;
            }
            if new.node.level <= level {
                visit(new.node);
            } else {
                let pair = |index| (new.quarter(index), old.map(|old| old.quarter(index)));
                waiting.extend((0..4).map(pair));
            }
        }
    }

    pub(super) fn top(&self) -> Branch<'_> {
        Branch {
            node: Node::root(self.grid),
            quad: self.root.as_deref(),
        }
    }

    pub(super) fn branch(&self, node: Node) -> Branch<'_> {
        let mut branch = self.top();
        while branch.node.level > node.level {
            let shift = branch.node.level - 1 - node.level;
            let (x, z) = ((node.place.x >> shift) & 1, (node.place.y >> shift) & 1);
            branch = branch.quarter((x + 2 * z) as usize);
        }
        branch
    }

    pub(super) fn read(&self, sample: UVec2) -> (f32, Weights) {
        let sample = sample.min(UVec2::splat(self.grid.cells()));
        let place = sample.min(UVec2::splat(self.grid.cells() - 1)) / TILE;
        self.branch(Node { level: 0, place }).read(sample)
    }

    fn write<Value: Copy + PartialEq>(
        &mut self,
        patch: &Patch<Value>,
        blank: Value,
        part: fn(&mut Tile) -> &mut Option<Arc<[Value]>>,
    ) {
        let root = Node::root(self.grid);
        if let Some(new) = rewritten(&self.root, root, patch, blank, part) {
            self.root = new;
        }
    }
}

/// What takes a node's place once the patch is written, if anything in it differs.
fn rewritten<Value: Copy + PartialEq>(
    quad: &Option<Arc<Quad>>,
    node: Node,
    patch: &Patch<Value>,
    blank: Value,
    part: fn(&mut Tile) -> &mut Option<Arc<[Value]>>,
) -> Option<Option<Arc<Quad>>> {
    let region = node.region().within(patch.region());
    if region.is_empty() {
        return None;
    }
    let content = quad.as_ref().map(|quad| &quad.content);
    if node.level > 0 {
        let mut quarters = match content {
            Some(Content::Quarters(quarters)) => quarters.clone(),
            _ => Default::default(),
        };
        let mut differs = false;
        for (index, quarter) in quarters.iter_mut().enumerate() {
            if let Some(new) = rewritten(quarter, node.quarter(index), patch, blank, part) {
                (*quarter, differs) = (new, true);
            }
        }
        return differs.then(|| Quad::of_quarters(quarters));
    }
    let mut tile = match content {
        Some(Content::Tile(tile)) => tile.clone(),
        _ => Tile::default(),
    };
    let (values, first) = (part(&mut tile), node.region().start);
    let old = |at| values.as_ref().map_or(blank, |it| it[offset(at - first)]);
    if region.samples().all(|at| patch[at] == old(at)) {
        return None;
    }
    let mut new = (values.as_deref()).map_or_else(|| vec![blank; SAMPLES], <[Value]>::to_vec);
    (region.samples()).for_each(|at| new[offset(at - first)] = patch[at]);
    *values = new.iter().any(|it| *it != blank).then(|| new.into());
    Some(Quad::of_tile(tile))
}

fn offset(within: UVec2) -> usize {
    (within.y * ROW + within.x) as usize
}

impl Quad {
    fn of_tile(tile: Tile) -> Option<Arc<Self>> {
        if tile.heights.is_none() && tile.weights.is_none() {
            return None;
        }
        let (heights, weights) = (tile.heights.as_deref(), tile.weights.as_deref());
        let mut hasher = FxHasher::default();
        hasher.write(bytemuck::cast_slice(heights.unwrap_or_default()));
        hasher.write(weights.unwrap_or_default().as_flattened());
        let range = span(heights.unwrap_or(&[0.0]).iter().map(|&it| [it; 2]));
        Some(Self::new(range, &hasher, Content::Tile(tile)))
    }

    fn of_quarters(quarters: [Option<Arc<Self>>; 4]) -> Option<Arc<Self>> {
        quarters.iter().flatten().next()?;
        let mut hasher = FxHasher::default();
        let stamps = (quarters.each_ref()).map(|it| it.as_ref().map_or(0, |it| it.stamp));
        hasher.write(bytemuck::cast_slice(&stamps));
        let range = span((quarters.iter()).map(|it| it.as_ref().map_or([0.0; 2], |it| it.range)));
        Some(Self::new(range, &hasher, Content::Quarters(quarters)))
    }

    fn new(range: [f32; 2], hasher: &FxHasher, content: Content) -> Arc<Self> {
        let stamp = hasher.finish().max(1);
        Arc::new(Self {
            range,
            stamp,
            content,
        })
    }
}

fn span(ranges: impl Iterator<Item = [f32; 2]>) -> [f32; 2] {
    let nothing = [f32::INFINITY, f32::NEG_INFINITY];
    ranges.fold(nothing, |all, it| [all[0].min(it[0]), all[1].max(it[1])])
}

impl Branch<'_> {
    pub(super) fn quarter(self, index: usize) -> Self {
        let quad = self.quad.and_then(|quad| match &quad.content {
            Content::Quarters(quarters) => quarters[index].as_deref(),
            Content::Tile(_) => None,
        });
        let node = self.node.quarter(index);
        Self { node, quad }
    }

    pub(super) fn range(self) -> [f32; 2] {
        self.quad.map_or([0.0; 2], |quad| quad.range)
    }

    pub(super) fn bounds(self, grid: Grid) -> Aabb {
        let (region, [low, high]) = (self.node.region(), self.range());
        let (min, max) = (grid.place(region.start), grid.place(region.end - 1));
        Aabb::new(Vec3::new(min.x, low, min.y), Vec3::new(max.x, high, max.y))
    }

    /// A sample of a tile.
    pub(super) fn read(self, sample: UVec2) -> (f32, Weights) {
        let Some(Content::Tile(tile)) = self.quad.map(|quad| &quad.content) else {
            return (0.0, UNPAINTED);
        };
        let at = offset(sample - self.node.place * TILE);
        (
            tile.heights.as_ref().map_or(0.0, |it| it[at]),
            tile.weights.as_ref().map_or(UNPAINTED, |it| it[at]),
        )
    }

    fn stamp(self) -> u64 {
        self.quad.map_or(0, |quad| quad.stamp)
    }
}
