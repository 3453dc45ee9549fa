//! Casts single rays on the processor.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;

use super::arena::Arena;
use super::collapse::Costs;
use super::packet::{Packet, Shear};
use super::simd::{Boxes, Instructions, Portable, Slopes, Stack};
use super::{Binary, Child, Wide, WideNode};

/// A link is a place in the arena, doubled, with this bit if a packet is there and not a node.
const LEAF: u32 = 1;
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
    /// Each node, followed by the packets of its leaves.
    arena: Arena,
    #[cfg(target_arch = "x86_64")]
    avx2: Option<super::simd::Avx2>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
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
        let length = |node: &WideNode| {
            let leaves = node.children.iter();
            let leaves = leaves.filter(|(_, child)| matches!(child, Child::Leaf(_)));
            Arena::places::<Node>() + Arena::places::<Packet>() * leaves.count() as u32
        };
        let lengths: Vec<u32> = wide.nodes.par_iter().map(length).collect();
        let mut end = 0;
        let advance = |length: &u32| {
            end += length;
            end - length
        };
        let places: Vec<u32> = lengths.iter().map(advance).collect();
        let mut arena = Arena::new(end + Arena::places::<Packet>());
        let fill = |(run, node, place): (&mut [u8], &WideNode, &u32)| {
            let (head, packets) = run.split_at_mut(size_of::<Node>());
            let (packets, mut packed) = (bytemuck::cast_slice_mut(packets), 0);
            // A slot that is not used leads to a packet of zeros, should overflow let a ray in.
            let mut children = [end << 1 | LEAF; 8];
            for (link, (_, child)) in children.iter_mut().zip(&node.children) {
                *link = match child {
                    Child::Node(index) => places[*index as usize] << 1,
                    Child::Leaf(range) => {
                        let leaf = &wide.order[range.start as usize..range.end as usize];
                        packets[packed as usize] = Packet::new(leaf, triangles, &special);
                        let offset = Arena::places::<Node>() + Arena::places::<Packet>() * packed;
                        packed += 1;
                        (place + offset) << 1 | LEAF
                    }
                };
            }
            let boxes = Boxes::new(node.children.iter().map(|child| child.0));
            *bytemuck::from_bytes_mut(head) = Node { boxes, children };
        };
        let runs = arena.runs(lengths.into_iter());
        (runs, &wide.nodes, &places).into_par_iter().for_each(fill);
        Self {
            arena,
            #[cfg(target_arch = "x86_64")]
            avx2: super::simd::Avx2::detect(),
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
        let mut room = [MaybeUninit::uninit(); STACK];
        let (mut stack, mut current) = (Stack::new(&mut room), 0);
        loop {
            while current & LEAF == 0 {
                let node: &Node = self.arena.get(current >> 1);
                let (mut lanes, distances) =
                    instructions.enter(&node.boxes, &slopes, best.distance);
                if lanes == 0 {
                    break;
                }
                let take = |lanes: &mut u32| {
                    let lane = lanes.trailing_zeros() as usize % 8;
                    *lanes &= *lanes - 1;
                    instructions.prefetch(self.arena.address(node.children[lane] >> 1));
                    u64::from(distances[lane]) << 32 | u64::from(node.children[lane])
                };
                let mut nearest = take(&mut lanes);
                // Up to three children are the common cases, and each has a branch to itself.
                if lanes != 0 {
                    let (other, floor) = (take(&mut lanes), stack.entries().len());
                    stack.push(nearest.max(other));
                    nearest = nearest.min(other);
                    if lanes != 0 {
                        let other = take(&mut lanes);
                        let (sinking, top) = (nearest.max(other), &mut stack.entries()[floor]);
                        let lesser = sinking.min(*top);
                        *top = sinking.max(*top);
                        stack.push(lesser);
                        nearest = nearest.min(other);
                        while lanes != 0 {
                            let other = take(&mut lanes);
                            let mut sinking = nearest.max(other);
                            nearest = nearest.min(other);
                            if !ANY {
                                for entry in &mut stack.entries()[floor..] {
                                    (*entry, sinking) = (sinking.max(*entry), sinking.min(*entry));
                                }
                            }
                            stack.push(sinking);
                        }
                    }
                }
                current = nearest as u32;
            }
            if current & LEAF != 0 {
                let packet: &Packet = self.arena.get(current >> 1);
                if packet.improve(&shear, &mut best, accept) && ANY {
                    return Some(best);
                }
            }
            current = loop {
                let Some(entry) = stack.pop() else {
                    return (best.distance < max).then_some(best);
                };
                if ANY || (entry >> 32) as u32 <= best.distance.to_bits() {
                    break entry as u32;
                }
            };
        }
    }
}
