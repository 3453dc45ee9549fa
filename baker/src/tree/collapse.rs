//! The cheapest tree of eight children to a node that a binary tree holds (Ylitie, Karras and
//! Laine, 2017).

use std::ops::Range;

use dh_geometry::Aabb;

use super::binary::{Binary, Node, PARALLEL_PIECES};
use super::bins::half_area;

/// A tree with up to eight children to a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Wide {
    /// The root is first, and is there even with no triangles. The nodes that are one node's
    /// children stand together, in order.
    pub nodes: Vec<WideNode>,
    /// The triangles of the leaves; those of one node's leaves stand together, in order. A triangle
    /// that was cut is in several leaves.
    pub order: Vec<u32>,
}

/// A node of a [`Wide`] tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WideNode {
    /// At most eight, each with its box.
    pub children: Vec<(Aabb, Child)>,
}

/// What one of a node's boxes holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Child {
    /// An index into [`Wide::nodes`].
    Node(u32),
    /// A range of [`Wide::order`], never empty.
    Leaf(Range<u32>),
}

impl Wide {
    /// The most nodes on the way from the root to a leaf, whatever the triangles.
    pub const MOST_DEPTH: u32 = 14;

    /// The tree in which a ray costs least, given what it costs to test a node and a triangle.
    pub fn collapse(
        binary: &Binary,
        most_leaf_triangles: u32,
        node_cost: f32,
        triangle_cost: f32,
    ) -> Self {
        let costs = Costs {
            most_leaf_triangles,
            node: node_cost,
            leaf: 0.0,
            triangle: triangle_cost,
        };
        Self::cheapest(binary, &costs)
    }

    pub(super) fn cheapest(binary: &Binary, costs: &Costs) -> Self {
        let mut wide = Self {
            nodes: vec![WideNode::default()],
            order: Vec::with_capacity(binary.order.len()),
        };
        if !binary.nodes.is_empty() {
            let mut choices = vec![[0; 8]; binary.nodes.len()];
            choose(&binary.nodes, &mut choices, costs);
            let plan = Plan { binary, choices };
            plan.fill(&mut wide, 0, Subtree::default(), Self::MOST_DEPTH);
        }
        wide
    }
}

/// What a ray pays to test each thing.
pub(super) struct Costs {
    pub(crate) most_leaf_triangles: u32,
    pub node: f32,
    pub leaf: f32,
    pub triangle: f32,
}

/// How a binary node best fills some of a wide node's slots. At 0, whether it is a leaf when it has
/// one slot. At `n`, how many of `n + 1` slots go to its first child, or 0 if `n` do as well.
type Choice = [u8; 8];

/// Fills in a subtree's choices, and returns its least costs in one to seven slots.
fn choose(nodes: &[Node], choices: &mut [Choice], costs: &Costs) -> [f32; 7] {
    let node = &nodes[0];
    let (choice, below) = choices.split_first_mut().expect("a node has a choice");
    let area = half_area(node.bounds.size());
    let as_leaf = area * (costs.leaf + costs.triangle * node.leaves as f32);
    if node.leaves == 1 {
        choice[0] = 1;
        return [as_leaf; 7];
    }
    let middle = 2 * nodes[1].leaves as usize - 1;
    let (first, second) = below.split_at_mut(middle);
    let mut first = || choose(&nodes[1..], first, costs);
    let mut second = || choose(&nodes[1 + middle..], second, costs);
    let (first, second) = match (node.leaves as usize) < PARALLEL_PIECES {
        true => (first(), second()),
        false => rayon::join(first, second),
    };
    let share = |slots: usize| {
        let mut best = (first[0] + second[slots - 2], 1);
        for given in 2..slots {
            let cost = first[given - 1] + second[slots - given - 1];
            if cost < best.0 {
                best = (cost, given as u8);
            }
        }
        best
    };
    let (children, given) = share(8);
    let as_node = children + area * costs.node;
    let is_leaf = node.leaves <= costs.most_leaf_triangles && as_leaf <= as_node;
    (choice[0], choice[7]) = (is_leaf.into(), given);
    let mut least = [if is_leaf { as_leaf } else { as_node }; 7];
    for index in 1..7 {
        (least[index], choice[index]) = match share(index + 1) {
            shared if shared.0 < least[index - 1] => shared,
            _ => (least[index - 1], 0),
        };
    }
    least
}

/// A binary node, and where its leaves begin in the binary tree's order.
#[derive(Clone, Copy, Default)]
struct Subtree {
    node: usize,
    start: usize,
}

struct Plan<'a> {
    binary: &'a Binary,
    choices: Vec<Choice>,
}

impl Plan<'_> {
    fn node(&self, subtree: Subtree) -> &Node {
        &self.binary.nodes[subtree.node]
    }

    fn halves(&self, Subtree { node, start }: Subtree) -> [Subtree; 2] {
        let leaves = self.binary.nodes[node + 1].leaves as usize;
        [(node + 1, start), (node + 2 * leaves, start + leaves)]
            .map(|(node, start)| Subtree { node, start })
    }

    /// Lists the cheapest way for a subtree to fill some slots.
    fn spread(&self, subtree: Subtree, slots: usize, list: &mut Vec<Subtree>) {
        let choice = &self.choices[subtree.node];
        let Some(index) = (1..slots).rfind(|index| choice[*index] != 0) else {
            return list.push(subtree);
        };
        let ([first, second], given) = (self.halves(subtree), usize::from(choice[index]));
        self.spread(first, given, list);
        self.spread(second, index + 1 - given, list);
    }

    /// Lists what lies some levels under a subtree's root.
    fn descend(&self, subtree: Subtree, levels: u32, list: &mut Vec<Subtree>) {
        if levels == 0 || self.node(subtree).leaves == 1 {
            return list.push(subtree);
        }
        for half in self.halves(subtree) {
            self.descend(half, levels - 1, list);
        }
    }

    /// Makes the wide node at `index` and all under it, in at most `room` levels.
    fn fill(&self, wide: &mut Wide, index: usize, subtree: Subtree, room: u32) {
        let mut list = Vec::with_capacity(8);
        self.spread(subtree, 8, &mut list);
        let too_high = |child: &Subtree| self.node(*child).height > 3 * (room - 1);
        if list.iter().any(too_high) {
            list.clear();
            self.descend(subtree, 3, &mut list);
        }
        let is_leaf = |child: &Subtree| self.choices[child.node][0] != 0;
        let first_node = wide.nodes.len();
        let children = list.iter().map(|child| {
            let Node { bounds, leaves, .. } = *self.node(*child);
            if !is_leaf(child) {
                wide.nodes.push(WideNode::default());
                return (bounds, Child::Node(wide.nodes.len() as u32 - 1));
            }
            let start = wide.order.len();
            for triangle in &self.binary.order[child.start..][..leaves as usize] {
                if !wide.order[start..].contains(triangle) {
                    wide.order.push(*triangle);
                }
            }
            (bounds, Child::Leaf(start as u32..wide.order.len() as u32))
        });
        wide.nodes[index].children = children.collect();
        for (offset, child) in list.iter().filter(|child| !is_leaf(child)).enumerate() {
            self.fill(wide, first_node + offset, *child, room - 1);
        }
    }
}
