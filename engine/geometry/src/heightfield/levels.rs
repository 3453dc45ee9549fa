//! The nodes of the quadtree, and which of them an eye is shown.

use glam::{IVec2, UVec2, Vec3};
use rustc_hash::FxHashSet;

use super::{Grid, Heightfield, Region, TILE};

/// A square of ground that is meshed with [`TILE`] cells a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// 0 is one tile at full detail. Each level above has twice the side, and every second sample.
    pub level: u32,
    /// Which of that level's squares it is, along X and Z.
    pub place: UVec2,
}

/// The edges of a node that meet a neighbour one level coarser, as bits in the order -X, +X, -Z, +Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seams(pub u8);

impl Seams {
    /// The way to the neighbour over each edge.
    const WAYS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
}

impl Node {
    /// The node that is all of a grid.
    pub fn root(grid: Grid) -> Self {
        let (level, place) = ((grid.cells() / TILE).ilog2(), UVec2::ZERO);
        Self { level, place }
    }

    /// The nodes of a level that hold a cell between the samples of a region.
    pub fn covering(level: u32, region: Region) -> impl Iterator<Item = Self> {
        let cells = Region::new(region.start, region.end.saturating_sub(UVec2::ONE));
        let places = cells.squares(TILE << level).samples();
        places.map(move |place| Self { level, place })
    }

    /// Samples from one of its vertices to the next.
    pub(crate) fn stride(self) -> u32 {
        1 << self.level
    }

    /// Its samples, with all four edges.
    pub fn region(self) -> Region {
        let side = TILE << self.level;
        Region::new(self.place * side, (self.place + 1) * side + 1)
    }

    /// Whether its mesh may differ when `changed` does. Its normals read one sample past its edges.
    pub fn reads(self, changed: Self) -> bool {
        !self.region().grown(1).within(changed.region()).is_empty()
    }

    /// Bit 0 of the index chooses the greater X, and bit 1 the greater Z.
    pub(super) fn quarter(self, index: usize) -> Self {
        let place = self.place * 2 + UVec2::new(index as u32 & 1, index as u32 >> 1);
        let level = self.level - 1;
        Self { level, place }
    }

    /// The parent of the node of its own level that lies this way, unless that is off the grid.
    fn parent_toward(self, way: IVec2, root: Self) -> Option<Self> {
        let place = self.place.checked_add_signed(way)?;
        (place.max_element() < 1 << (root.level - self.level)).then_some(Self {
            level: self.level + 1,
            place: place / 2,
        })
    }
}

impl Heightfield {
    /// Nodes that cover it once, finer toward an eye in its own frame. A node is split when the eye
    /// is nearer than `reach` times its side. Neighbours differ by one level at most.
    pub fn select(&self, eye: Vec3, reach: f32) -> Vec<(Node, Seams)> {
        let (root, mut split) = (Node::root(self.grid), FxHashSet::default());
        let mut waiting = vec![self.top()];
        while let Some(branch) = waiting.pop() {
            let bounds = branch.bounds(self.grid);
            let distance = eye.max(bounds.min).min(bounds.max).distance(eye);
            if branch.node.level > 0 && distance < reach * bounds.size().x {
                divide(branch.node, root, &mut split);
                waiting.extend((0..4).map(|index| branch.quarter(index)));
            }
        }
        let (mut chosen, mut waiting) = (Vec::new(), vec![root]);
        while let Some(node) = waiting.pop() {
            if split.contains(&node) {
                waiting.extend((0..4).map(|index| node.quarter(index)));
                continue;
            }
            let is_coarser = Seams::WAYS
                .map(|way| (node.parent_toward(way, root)).is_some_and(|it| !split.contains(&it)));
            let bits = (0..4).map(|edge| u8::from(is_coarser[edge]) << edge);
            chosen.push((node, Seams(bits.sum())));
        }
        chosen
    }
}

/// Splits a node, and whatever must be split for it to have neighbours of its own level.
fn divide(node: Node, root: Node, split: &mut FxHashSet<Node>) {
    if split.insert(node) {
        let parents = Seams::WAYS.map(|way| node.parent_toward(way, root));
        (parents.into_iter().flatten()).for_each(|parent| divide(parent, root, split));
    }
}
