//! The tree as the device reads it: eight boxes in 80 bytes, a byte to a plane (after Ylitie, Karras
//! and Laine, 2017).

use bytemuck::{Pod, Zeroable};
use dh_geometry::Aabb;
use glam::Vec3;
use rayon::prelude::*;

use crate::trace::scenery::Scenery;
use crate::tree::{Binary, Child, Wide, WideNode};

const LEAF_TRIANGLES: u32 = 3;
/// What a triangle costs a ray, against a node. Fewer lanes take part, so it is more than its arithmetic.
const TRIANGLE_COST: f32 = 0.5;
/// The share of a step by which a box is widened, for the kernel's rounding.
const MARGIN: f32 = 0.004;

/// `Node` in `trace.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Node {
    origin: Vec3,
    holds: u32,
    first_node: u32,
    first_triangle: u32,
    /// The top halves of the steps along X and Y.
    steps_xy: u32,
    step_z: f32,
    planes: [[[u8; 8]; 2]; 3],
}

/// `Triangle` in `trace.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Triangle {
    corner: Vec3,
    index: u32,
    edge_u: Vec3,
    has_holes: u32,
    edge_v: Vec3,
    padding: u32,
}

pub(in crate::trace) struct Compressed {
    pub(super) nodes: Vec<Node>,
    pub(super) triangles: Vec<Triangle>,
}

pub(in crate::trace) fn compress(binary: &Binary, scenery: &Scenery) -> Compressed {
    let wide = Wide::collapse(binary, LEAF_TRIANGLES, 1.0, TRIANGLE_COST);
    let packed: Vec<_> = wide.nodes.par_iter().map(pack).collect();

    // The kernel finds a child by counting the slots before it, so siblings go in the order of their slots.
    let mut nodes = vec![packed[0].0; packed.len()];
    let mut order = vec![0; wide.order.len()];
    for ((node, slots), source) in packed.iter().zip(&wide.nodes) {
        let (mut next_node, mut next) = (node.first_node as usize, node.first_triangle as usize);
        for &child in slots.iter().flatten() {
            match &source.children[usize::from(child)].1 {
                Child::Node(index) => {
                    nodes[next_node] = packed[*index as usize].0;
                    next_node += 1;
                }
                Child::Leaf(range) => {
                    let leaf = &wide.order[range.start as usize..range.end as usize];
                    order[next..next + leaf.len()].copy_from_slice(leaf);
                    next += leaf.len();
                }
            }
        }
    }
    let triangles = order.par_iter().map(|&index| {
        let [a, b, c] = scenery.corners[index as usize];
        Triangle {
            corner: a,
            index,
            edge_u: b - a,
            has_holes: scenery.has_holes(index).into(),
            edge_v: c - a,
            padding: 0,
        }
    });
    Compressed {
        nodes,
        triangles: triangles.collect(),
    }
}

/// A node, and the child in each of its slots.
fn pack(source: &WideNode) -> (Node, [Option<u8>; 8]) {
    let boxes = source.children.iter().map(|(bounds, _)| bounds);
    let Some(bounds) = boxes.copied().reduce(|all, it| all.union(&it)) else {
        return (Node::default(), [None; 8]);
    };
    let round_up = |step: f32| f32::from_bits((step.max(1e-9).to_bits() + 0xffff) & 0xffff_0000);
    let step = (bounds.size() / 254.0).map(round_up);
    let mut node = Node {
        origin: bounds.min - step * 0.5,
        first_node: u32::MAX,
        first_triangle: u32::MAX,
        steps_xy: step.x.to_bits() | step.y.to_bits() >> 16,
        step_z: step.z,
        ..Node::default()
    };
    let slots = seat(source, &bounds);
    for (slot, child) in slots.iter().enumerate() {
        let Some((bounds, child)) = child.map(|it| &source.children[usize::from(it)]) else {
            continue;
        };
        let low = ((bounds.min - node.origin) / step - MARGIN).floor();
        let high = ((bounds.max - node.origin) / step + MARGIN).ceil();
        for (axis, planes) in node.planes.iter_mut().enumerate() {
            (planes[0][slot], planes[1][slot]) = (low[axis] as u8, high[axis] as u8);
        }
        match child {
            Child::Node(index) => {
                node.holds |= 1 << (24 + slot);
                node.first_node = node.first_node.min(*index);
            }
            Child::Leaf(range) => {
                node.holds |= ((1 << range.len()) - 1) << (3 * slot);
                node.first_triangle = node.first_triangle.min(range.start);
            }
        }
    }
    (node, slots)
}

/// Seats each child in the slot whose corner it lies towards, so that a ray's signs order them from near to far.
fn seat(source: &WideNode, bounds: &Aabb) -> [Option<u8>; 8] {
    let mut fits = [[0.0; 8]; 8];
    for (fits, (child, holds)) in fits.iter_mut().zip(&source.children) {
        // A node's triangles are all tested before its nodes, so only the nodes' order matters.
        let weight = f32::from(matches!(holds, Child::Node(_)));
        let offset = (child.center() - bounds.center()) * weight;
        for (slot, fit) in fits.iter_mut().enumerate() {
            let corner = [1, 2, 4].map(|bit| if slot & bit == 0 { -1.0 } else { 1.0 });
            *fit = offset.dot(corner.into());
        }
    }
    let mut seated: [usize; 8] = std::array::from_fn(|slot| slot);
    for _ in 0..4 {
        let before = seated;
        for (a, b) in (0..8).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if fits[seated[a]][b] + fits[seated[b]][a] > fits[seated[a]][a] + fits[seated[b]][b] {
                seated.swap(a, b);
            }
        }
        if seated == before {
            break;
        }
    }
    seated.map(|child| (child < source.children.len()).then_some(child as u8))
}
