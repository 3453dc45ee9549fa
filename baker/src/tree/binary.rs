//! The tree with two children to a node and one piece of a triangle to a leaf.

use dh_geometry::Aabb;
use glam::Vec3;
use rayon::prelude::*;

use super::pieces::{self, Piece};
use super::{Wide, bins};
use crate::{BakeError, Control};

/// A wide node can always take in three levels, so this bounds the wide tree too.
const MOST_HEIGHT: u32 = 3 * Wide::MOST_DEPTH;
/// A subtree with fewer pieces is one thread's work.
pub(super) const PARALLEL_PIECES: usize = 2048;

/// A binary tree of boxes, from which the wide trees are made.
pub struct Binary {
    /// Each node is followed by its first subtree, and then its second.
    pub(super) nodes: Vec<Node>,
    /// The triangle of each leaf, from first to last.
    pub(super) order: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub bounds: Aabb,
    /// The leaves under it. Its subtree has one node fewer than twice as many.
    pub leaves: u32,
    /// The steps down to its deepest leaf.
    pub height: u32,
}

impl Binary {
    /// The most triangles in a tree.
    pub(crate) const MOST_TRIANGLES: usize = 1 << 27;

    /// Builds on all cores. Triangles with a corner that is not finite are left out.
    pub fn build(triangles: &[[Vec3; 3]], control: &Control) -> Result<Self, BakeError> {
        if triangles.len() > Self::MOST_TRIANGLES {
            return Err(BakeError::Refused(format!(
                "the map has {} static triangles, and a bake takes at most {}",
                triangles.len(),
                Self::MOST_TRIANGLES
            )));
        }
        let mut pieces = pieces::cut(triangles, control)?;
        let count = (2 * pieces.len()).saturating_sub(1);
        let mut nodes: Vec<Node> = rayon::iter::repeat_n(Node::default(), count).collect();
        if !pieces.is_empty() {
            grow(&mut nodes, &mut pieces, MOST_HEIGHT, control);
        }
        control.check()?;
        let order = pieces.par_iter().map(Piece::triangle).collect();
        Ok(Self { nodes, order })
    }

    /// The box around all of it.
    pub fn bounds(&self) -> Aabb {
        self.nodes.first().map_or(Aabb::EMPTY, |root| root.bounds)
    }
}

/// Fills `nodes` with the subtree over `pieces`, no higher than `room`.
fn grow(nodes: &mut [Node], pieces: &mut [Piece], room: u32, control: &Control) {
    let count = pieces.len();
    let (node, below) = nodes.split_first_mut().expect("a piece has a node");
    node.leaves = count as u32;
    if let [piece] = pieces {
        node.bounds = Aabb::new(piece.min.truncate(), piece.max.truncate());
        return;
    }
    let middle = match count.next_power_of_two().ilog2() < room {
        true => bins::part(pieces),
        false => bins::halve(pieces),
    };
    let (first_pieces, second_pieces) = pieces.split_at_mut(middle);
    let (first, second) = below.split_at_mut(2 * middle - 1);
    let mut grow_first = || grow(first, first_pieces, room - 1, control);
    let mut grow_second = || grow(second, second_pieces, room - 1, control);
    if count < PARALLEL_PIECES {
        grow_first();
        grow_second();
    } else if !control.is_canceled() {
        rayon::join(grow_first, grow_second);
    }
    node.bounds = first[0].bounds.union(&second[0].bounds);
    node.height = 1 + first[0].height.max(second[0].height);
}
