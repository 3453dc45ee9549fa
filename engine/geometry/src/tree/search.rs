//! The walk that looks for whatever scores least, most promising branch first.

use super::node::{Child, Node, WIDTH};
use crate::Aabb;

/// Calls `visit(leaf)` for each leaf under `child` whose box has a `least` score under `limit`.
/// `visit` answers with the new limit.
pub(super) fn search(
    nodes: &[Node],
    child: Child,
    mut limit: f32,
    least: &impl Fn(&Aabb) -> f32,
    visit: &mut impl FnMut(usize) -> f32,
) -> f32 {
    if child.is_leaf() {
        return limit.min(visit(child.index()));
    }
    let Some(node) = nodes.get(child.index()) else {
        return limit;
    };
    let mut lanes = [(f32::INFINITY, Child::NONE); WIDTH];
    for lane in node.used_lanes() {
        lanes[lane] = (least(&node.lane_bounds(lane)), node.children[lane]);
    }
    lanes.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    for (score, child) in lanes {
        if score < limit {
            limit = search(nodes, child, limit, least, visit);
        }
    }
    limit
}
