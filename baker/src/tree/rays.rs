//! Casts single rays on the processor.

use glam::Vec3;
use rayon::prelude::*;

use super::collapse::Costs;
use super::packet::{Packet, Shear};
use super::simd::{self, Boxes, Instructions, Portable, Slopes};
use super::{Binary, Child, Wide};

/// Marks a child that is an index into the packets, not the nodes.
const LEAF: u32 = 1 << 31;
/// Each level of the tree leaves at most seven children waiting.
const STACK: usize = 7 * Wide::MOST_DEPTH as usize + 1;
const COSTS: Costs = Costs {
    most_leaf_triangles: Packet::WIDTH,
    node: 1.0,
    leaf: 1.0,
    triangle: 0.0,
};

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hit {
    /// How far along the ray, in lengths of its direction.
    pub distance: f32,
    /// The triangle's index.
    pub triangle: u32,
    /// The weight of corner 1.
    pub u: f32,
    /// The weight of corner 2.
    pub v: f32,
    /// Whether the ray sees the corners run clockwise.
    pub back: bool,
}

/// Triangles arranged for the processor's rays. Both sides of a triangle are hit.
pub struct Rays {
    nodes: Vec<Node>,
    packets: Vec<Packet>,
    #[cfg(target_arch = "x86_64")]
    avx2: Option<simd::Avx2>,
}

#[repr(C, align(64))]
struct Node {
    boxes: Boxes,
    children: [u32; 8],
}

impl Rays {
    /// Arranges the triangles that `binary` was built from. A hit on one that is `special` counts
    /// only if the caster accepts it.
    pub fn new(
        binary: &Binary,
        triangles: &[[Vec3; 3]],
        special: impl Fn(u32) -> bool + Sync,
    ) -> Self {
        let wide = Wide::cheapest(binary, &COSTS);
        let mut leaves = Vec::new();
        let mut link = |child: &Child| match child {
            Child::Node(index) => *index,
            Child::Leaf(range) => {
                leaves.push(&wide.order[range.start as usize..range.end as usize]);
                LEAF | (leaves.len() as u32 - 1)
            }
        };
        // A slot that is not used leads to an empty packet, in case overflow lets a ray into it.
        let nothing = link(&Child::Leaf(0..0));
        let mut links = vec![[nothing; 8]; wide.nodes.len()];
        for (links, node) in links.iter_mut().zip(&wide.nodes) {
            for (slot, (_, child)) in links.iter_mut().zip(&node.children) {
                *slot = link(child);
            }
        }
        let nodes = wide
            .nodes
            .par_iter()
            .zip(links)
            .map(|(node, children)| Node {
                boxes: Boxes::new(node.children.iter().map(|child| child.0)),
                children,
            });
        let pack = |leaf| Packet::new(leaf, triangles, &special);
        Self {
            nodes: nodes.collect(),
            packets: leaves.into_par_iter().map(pack).collect(),
            #[cfg(target_arch = "x86_64")]
            avx2: simd::Avx2::detect(),
        }
    }

    /// Keeps to the instructions that every processor has. The hits are the same.
    #[must_use]
    pub fn portable(self) -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: None,
            ..self
        }
    }

    /// The first hit beyond the origin and short of `max`. `accept` is given a special triangle
    /// with `u` and `v`, in no set order and perhaps more than once.
    #[inline]
    pub fn nearest(
        &self,
        origin: Vec3,
        direction: Vec3,
        max: f32,
        accept: impl Fn(u32, f32, f32) -> bool,
    ) -> Option<Hit> {
        self.cast::<false>(origin, direction, max, &accept)
    }

    /// Whether [`Self::nearest`] would find a hit.
    #[inline]
    pub fn blocked(
        &self,
        origin: Vec3,
        direction: Vec3,
        max: f32,
        accept: impl Fn(u32, f32, f32) -> bool,
    ) -> bool {
        self.cast::<true>(origin, direction, max, &accept).is_some()
    }

    fn cast<const ANY: bool>(
        &self,
        origin: Vec3,
        direction: Vec3,
        max: f32,
        accept: &impl Fn(u32, f32, f32) -> bool,
    ) -> Option<Hit> {
        // Such a ray hits nothing, but might visit every node to find that out.
        if !(origin + direction).is_finite() || max.is_nan() {
            return None;
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.run(
                #[inline(always)]
                || self.walk::<ANY>(avx2, origin, direction, max, accept),
            );
        }
        self.walk::<ANY>(Portable, origin, direction, max, accept)
    }

    /// Visits the boxes that the ray meets, nearer children first.
    #[inline(always)]
    fn walk<const ANY: bool>(
        &self,
        instructions: impl Instructions,
        origin: Vec3,
        direction: Vec3,
        max: f32,
        accept: &impl Fn(u32, f32, f32) -> bool,
    ) -> Option<Hit> {
        let slopes = Slopes::new(origin, direction);
        let shear = Shear::new(origin, direction);
        let mut best = Hit {
            distance: max,
            ..Hit::default()
        };
        // A waiting child is its distance's bits above its link, so that they sort as integers.
        let (mut stack, mut waiting) = ([0_u64; STACK], 0);
        let mut current = 0;
        loop {
            while current & LEAF == 0 {
                let node = &self.nodes[current as usize];
                let (mut lanes, distances) =
                    instructions.enter(&node.boxes, &slopes, best.distance);
                if lanes == 0 {
                    break;
                }
                let take = |lanes: &mut u32| {
                    let lane = lanes.trailing_zeros() as usize % 8;
                    *lanes &= *lanes - 1;
                    u64::from(distances[lane]) << 32 | u64::from(node.children[lane])
                };
                let (mut nearest, floor) = (take(&mut lanes), waiting);
                while lanes != 0 {
                    let other = take(&mut lanes);
                    let mut sinking = nearest.max(other);
                    nearest = nearest.min(other);
                    if !ANY {
                        for entry in &mut stack[floor..waiting] {
                            (*entry, sinking) = (sinking.max(*entry), sinking.min(*entry));
                        }
                    }
                    stack[waiting] = sinking;
                    waiting += 1;
                }
                current = nearest as u32;
            }
            if current & LEAF != 0 {
                let packet = &self.packets[(current ^ LEAF) as usize];
                if packet.improve(&shear, &mut best, accept) && ANY {
                    return Some(best);
                }
            }
            current = loop {
                if waiting == 0 {
                    return (best.distance < max).then_some(best);
                }
                waiting -= 1;
                let entry = stack[waiting];
                if ANY || (entry >> 32) as u32 <= best.distance.to_bits() {
                    break entry as u32;
                }
            };
        }
    }
}
