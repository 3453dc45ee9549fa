//! A hierarchy of keyed boxes that come, go and move.

use rustc_hash::FxHashMap;

use super::node::{Child, Node, Probe};
use super::search::search;
use super::split::{Item, area, divide};
use crate::{Aabb, Ray};

/// A hierarchy of boxes, each under a key below 2³¹ - 1.
///
/// Collecting builds the best tree. A later change costs the tree's depth, and a branch that
/// changes have made lopsided is rebuilt alone. A box that is empty or not finite is left out.
#[derive(Clone, Debug)]
pub struct BoxTree {
    /// The root is the first.
    nodes: Vec<Node>,
    branches: Vec<Branch>,
    spare: Vec<usize>,
    leaves: FxHashMap<u32, Lane>,
}

/// What a change needs to know about a node, and a ray does not.
#[derive(Clone, Copy, Debug, Default)]
struct Branch {
    parent: Option<Lane>,
    leaves: u32,
}

#[derive(Clone, Copy, Debug)]
struct Lane {
    node: usize,
    lane: usize,
}

impl BoxTree {
    /// A tree with nothing in it.
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::EMPTY],
            branches: vec![Branch::default()],
            spare: Vec::new(),
            leaves: FxHashMap::default(),
        }
    }

    /// How many boxes it holds.
    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    /// The least box that holds them all.
    pub fn bounds(&self) -> Aabb {
        self.nodes[0].bounds()
    }

    /// Puts a box under a key, in place of any that it had.
    pub fn insert(&mut self, key: u32, bounds: Aabb) {
        self.remove(key);
        if !is_placeable(&bounds) {
            return;
        }
        let place = self.make_room(&bounds);
        self.attach(place, Child::leaf(key as usize), &bounds);
        self.refit(place.node);
        self.rebalance(place.node);
    }

    /// Like [`Self::insert`], but cheaper for a box that stays among its neighbours.
    pub fn update(&mut self, key: u32, bounds: Aabb) {
        if let Some(&place) = self.leaves.get(&key)
            && is_placeable(&bounds)
            && let around = self.nodes[place.node].bounds()
            && around.union(&bounds) == around
        {
            self.nodes[place.node].set(place.lane, Child::leaf(key as usize), &bounds);
            self.refit(place.node);
        } else {
            self.insert(key, bounds);
        }
    }

    /// Like [`Self::update`], for a box that will soon move on by about `stride`. It is kept larger
    /// than it is, so that most such moves change nothing. An update makes it tight again.
    pub fn update_loosely(&mut self, key: u32, bounds: Aabb, stride: f32) {
        const STRIDES: f32 = 8.0;
        let held = self.leaves.get(&key);
        let held = held.map(|place| self.nodes[place.node].lane_bounds(place.lane));
        if held.is_none_or(|held| held.union(&bounds) != held) {
            let slack = (stride * STRIDES).min(bounds.size().max_element());
            self.update(key, Aabb::new(bounds.min - slack, bounds.max + slack));
        }
    }

    /// Takes out the key's box, if it has one.
    pub fn remove(&mut self, key: u32) {
        let Some(Lane { node, lane }) = self.leaves.remove(&key) else {
            return;
        };
        self.nodes[node].set(lane, Child::NONE, &Aabb::EMPTY);
        let left = self.nodes[node];
        let mut lanes = left.used_lanes();
        match (self.branches[node].parent, lanes.next(), lanes.next()) {
            (Some(parent), Some(only), None) => {
                self.attach(parent, left.children[only], &left.lane_bounds(only));
                self.spare.push(node);
                self.refit(parent.node);
            }
            _ => self.refit(node),
        }
    }

    /// Calls `visit(key, entry)` for the boxes along a ray, nearer branches first.
    ///
    /// `visit` answers with the distance past which nothing matters any more: that of the nearest
    /// hit so far, or infinity to see every box. The least answer stands. `entry` is never past
    /// the point where the ray enters the box.
    pub fn cast(&self, ray: &Ray, mut visit: impl FnMut(u32, f32) -> f32) {
        if let Some(probe) = Probe::new(ray) {
            let mut visit = |key: usize, entry, reach: f32| reach.min(visit(key as u32, entry));
            probe.walk(&self.nodes, (Child::node(0), 0.0), f32::MAX, &mut visit);
        }
    }

    /// Calls `visit(key)` for each box that shares a point with `region`.
    pub fn overlapping(&self, region: &Aabb, visit: impl FnMut(u32)) {
        self.matching(|bounds| bounds.intersects(region), visit);
    }

    /// Calls `visit(key)` for each box that `enters` accepts. It must accept any box around such a one.
    pub fn matching(&self, enters: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(u32)) {
        self.matching_under(0, &enters, &mut visit);
    }

    /// Looks for what scores least, under `limit`. `least` gives a score that nothing inside a box
    /// can beat. `visit(key)` answers with the new limit, and boxes that cannot beat it are skipped.
    pub fn search(
        &self,
        limit: f32,
        least: impl Fn(&Aabb) -> f32,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        let mut visit = |key: usize| visit(key as u32);
        search(&self.nodes, Child::node(0), limit, &least, &mut visit);
    }

    fn matching_under(
        &self,
        node: usize,
        enters: &impl Fn(&Aabb) -> bool,
        visit: &mut impl FnMut(u32),
    ) {
        let node = &self.nodes[node];
        for lane in node
            .used_lanes()
            .filter(|&lane| enters(&node.lane_bounds(lane)))
        {
            match node.children[lane] {
                child if child.is_leaf() => visit(child.index() as u32),
                child => self.matching_under(child.index(), enters, visit),
            }
        }
    }

    /// Goes down where the box adds the least area, and gives a free lane beside the leaf there.
    fn make_room(&mut self, bounds: &Aabb) -> Lane {
        let mut node = 0;
        loop {
            let here = self.nodes[node];
            let growth = |lane: &usize| {
                let before = here.lane_bounds(*lane);
                let after = area(before.union(bounds).size());
                // Among boxes that already hold it, the smallest wins.
                after - 0.999 * area(before.size())
            };
            let best = here
                .used_lanes()
                .min_by(|a, b| growth(a).total_cmp(&growth(b)));
            if let Some(lane) = best.filter(|&lane| !here.children[lane].is_leaf()) {
                node = here.children[lane].index();
            } else if let Some(lane) = here.children.iter().position(|&it| it == Child::NONE) {
                return Lane { node, lane };
            } else {
                let lane = best.expect("a node with no free lane has a used one");
                let (sibling, around) = (here.children[lane], here.lane_bounds(lane));
                let pair = self.new_node();
                self.attach(Lane { node, lane }, Child::node(pair), &around);
                node = pair;
                self.attach(Lane { node, lane: 0 }, sibling, &around);
            }
        }
    }

    fn new_node(&mut self) -> usize {
        let node = self.spare.pop().unwrap_or_else(|| {
            self.nodes.push(Node::EMPTY);
            self.branches.push(Branch::default());
            self.nodes.len() - 1
        });
        self.nodes[node] = Node::EMPTY;
        node
    }

    fn attach(&mut self, place: Lane, child: Child, bounds: &Aabb) {
        self.nodes[place.node].set(place.lane, child, bounds);
        if child.is_leaf() {
            self.leaves.insert(child.index() as u32, place);
        } else {
            self.branches[child.index()].parent = Some(place);
        }
    }

    /// Brings the boxes and counts up to date from a node to the root.
    fn refit(&mut self, mut node: usize) {
        loop {
            let here = &self.nodes[node];
            let count = |lane: usize| match here.children[lane] {
                child if child.is_leaf() => 1,
                child => self.branches[child.index()].leaves,
            };
            self.branches[node].leaves = here.used_lanes().map(count).sum();
            let Some(parent) = self.branches[node].parent else {
                return;
            };
            let bounds = here.bounds();
            self.nodes[parent.node].set(parent.lane, Child::node(node), &bounds);
            node = parent.node;
        }
    }

    /// Rebuilds the lowest branch above a new leaf that is too tall for what it holds.
    fn rebalance(&mut self, mut node: usize) {
        for height in 1.. {
            let branch = self.branches[node];
            if height > branch.leaves.ilog2() + 1 {
                let mut items = Vec::with_capacity(branch.leaves as usize);
                self.uproot(node, &mut items);
                return self.grow(node, &mut items, 0);
            }
            match branch.parent {
                Some(parent) => node = parent.node,
                None => return,
            }
        }
    }

    /// Empties a node, freeing those under it and gathering their leaves.
    fn uproot(&mut self, node: usize, items: &mut Vec<Item>) {
        let here = std::mem::replace(&mut self.nodes[node], Node::EMPTY);
        for lane in here.used_lanes() {
            let child = here.children[lane];
            if child.is_leaf() {
                let (bounds, id) = (here.lane_bounds(lane), child.index() as u32);
                items.push(Item { bounds, id });
            } else {
                self.uproot(child.index(), items);
                self.spare.push(child.index());
            }
        }
    }

    fn grow(&mut self, node: usize, items: &mut [Item], depth: u32) {
        self.branches[node].leaves = items.len() as u32;
        for (lane, group) in divide(items, 1, depth).into_iter().enumerate() {
            let child = match &mut items[group.range] {
                [] => continue,
                [item] => Child::leaf(item.id as usize),
                several => {
                    let below = self.new_node();
                    self.grow(below, several, depth + 1);
                    Child::node(below)
                }
            };
            self.attach(Lane { node, lane }, child, &group.bounds);
        }
    }
}

impl Default for BoxTree {
    fn default() -> Self {
        Self::new()
    }
}

/// Of boxes with the same key, the last stands.
impl FromIterator<(u32, Aabb)> for BoxTree {
    fn from_iter<I: IntoIterator<Item = (u32, Aabb)>>(boxes: I) -> Self {
        let mut items: Vec<Item> = boxes
            .into_iter()
            .map(|(id, bounds)| Item { bounds, id })
            .collect();
        items.reverse();
        items.sort_by_key(|item| item.id);
        items.dedup_by_key(|item| item.id);
        items.retain(|item| is_placeable(&item.bounds));

        let mut tree = Self::new();
        tree.leaves.reserve(items.len());
        tree.grow(0, &mut items, 0);
        tree
    }
}

fn is_placeable(bounds: &Aabb) -> bool {
    !bounds.is_empty() && bounds.min.is_finite() && bounds.max.is_finite()
}
