//! Finds the boxes that touch a box.

use dh_geometry::Aabb;

use crate::Control;

const LEAF: usize = 4;

/// Boxes halved at their median, again and again.
#[derive(Default)]
pub(super) struct BoxTree {
    /// The halves of node N are 2N + 1 and 2N + 2. Each has the greatest index below it.
    nodes: Vec<(Aabb, u32)>,
    items: Vec<(Aabb, u32)>,
}

impl BoxTree {
    /// After a cancel it is unfinished.
    pub(super) fn new(boxes: Vec<Aabb>, control: &Control) -> Self {
        let mut items: Vec<_> = boxes
            .into_iter()
            .zip(0..)
            .filter(|it| !it.0.is_empty())
            .collect();
        let leaves = items.len().div_ceil(LEAF).next_power_of_two();
        let mut nodes = vec![(Aabb::EMPTY, 0); 2 * leaves - 1];
        split(&mut nodes, 0, &mut items, control);
        Self { nodes, items }
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.nodes[0].0
    }

    /// Visits the index of each box that touches `bounds`, leaving out those before `first`.
    pub(super) fn each_touching(&self, bounds: &Aabb, first: usize, visit: &mut impl FnMut(usize)) {
        let is_wanted = |it: &(Aabb, u32)| it.1 as usize >= first && it.0.intersects(bounds);
        self.descend(0, &self.items, &is_wanted, visit);
    }

    fn descend(
        &self,
        node: usize,
        items: &[(Aabb, u32)],
        is_wanted: &impl Fn(&(Aabb, u32)) -> bool,
        visit: &mut impl FnMut(usize),
    ) {
        if !is_wanted(&self.nodes[node]) {
            return;
        }
        if items.len() <= LEAF {
            return items
                .iter()
                .filter(|it| is_wanted(it))
                .for_each(|it| visit(it.1 as usize));
        }
        let (low, high) = items.split_at(items.len() / 2);
        self.descend(2 * node + 1, low, is_wanted, visit);
        self.descend(2 * node + 2, high, is_wanted, visit);
    }
}

fn split(nodes: &mut [(Aabb, u32)], node: usize, items: &mut [(Aabb, u32)], control: &Control) {
    let join = |all: (Aabb, u32), it: &(Aabb, u32)| (all.0.union(&it.0), all.1.max(it.1));
    nodes[node] = items.iter().fold(nodes[node], join);
    if items.len() <= LEAF || control.is_canceled() {
        return;
    }
    let (axis, half) = (nodes[node].0.size().max_position(), items.len() / 2);
    let middle = |it: &(Aabb, u32)| it.0.min[axis] + it.0.max[axis];
    items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
    let (low, high) = items.split_at_mut(half);
    split(nodes, 2 * node + 1, low, control);
    split(nodes, 2 * node + 2, high, control);
}
