//! Divides boxes among a node's lanes by the binned surface area heuristic.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::node::WIDTH;
use crate::Aabb;

const BINS: usize = 16;

/// Below this depth groups are halved by count, which bounds the depth on any input.
const DEEPEST_BY_AREA: u32 = 24;

/// One box to be placed.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) bounds: Aabb,
    pub(super) id: u32,
}

impl Item {
    fn center(&self) -> Vec3A {
        Vec3A::from(self.bounds.min) * 0.5 + Vec3A::from(self.bounds.max) * 0.5
    }
}

/// A run of items, and the box around them.
pub(super) struct Group {
    pub(super) range: Range<usize>,
    pub(super) bounds: Aabb,
}

impl Group {
    fn new(items: &[Item], range: Range<usize>) -> Self {
        let mut bin = Bin::EMPTY;
        items[range.clone()].iter().for_each(|item| bin.add(item));
        Self {
            range,
            bounds: Aabb::new(bin.min.into(), bin.max.into()),
        }
    }
}

/// Half the area of a box of this size, to which the chance that a ray meets it is proportional.
pub(super) fn area(size: Vec3) -> f32 {
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// Reorders the items into as many as four groups. One of `leaf_size` or fewer is left whole.
pub(super) fn divide(items: &mut [Item], leaf_size: usize, depth: u32) -> Vec<Group> {
    let mut groups = Vec::with_capacity(WIDTH);
    groups.push(Group::new(items, 0..items.len()));
    while groups.len() < WIDTH {
        let weight = |index: &usize| area(groups[*index].bounds.size());
        let Some(largest) = (0..groups.len())
            .filter(|&index| groups[index].range.len() > leaf_size)
            .max_by(|a, b| weight(a).total_cmp(&weight(b)))
        else {
            break;
        };
        let range = groups[largest].range.clone();
        let middle = range.start + bisect(&mut items[range.clone()], leaf_size, depth);
        groups[largest] = Group::new(items, range.start..middle);
        groups.push(Group::new(items, middle..range.end));
    }
    groups
}

#[derive(Clone, Copy)]
struct Bin {
    min: Vec3A,
    max: Vec3A,
    count: usize,
}

impl Bin {
    const EMPTY: Self = Self {
        min: Vec3A::INFINITY,
        max: Vec3A::NEG_INFINITY,
        count: 0,
    };

    fn add(&mut self, item: &Item) {
        self.absorb(&Self {
            min: item.bounds.min.into(),
            max: item.bounds.max.into(),
            count: 1,
        });
    }

    fn absorb(&mut self, other: &Self) {
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
        self.count += other.count;
    }

    /// A leaf costs the same however full it is. An empty side is no split at all.
    fn cost(&self, leaf_size: usize) -> f32 {
        match self.count {
            0 => f32::INFINITY,
            count => area((self.max - self.min).into()) * count.div_ceil(leaf_size) as f32,
        }
    }
}

/// Reorders two or more items into two sides, neither empty, and gives the first one's length.
fn bisect(items: &mut [Item], leaf_size: usize, depth: u32) -> usize {
    let (mut least, mut greatest) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for center in items.iter().map(Item::center) {
        (least, greatest) = (least.min(center), greatest.max(center));
    }
    let scale = BINS as f32 / (greatest - least).max(Vec3A::splat(1e-30));
    let bin_of = |item: &Item| {
        let place = (item.center() - least) * scale;
        place.min(Vec3A::splat(BINS as f32 - 1.0)).as_uvec3()
    };

    if depth < DEEPEST_BY_AREA
        && items.len() > 2
        && let Some((axis, last)) = cheapest_plane(items, leaf_size, bin_of)
    {
        let mut middle = 0;
        for index in 0..items.len() {
            let first_side = bin_of(&items[index])[axis] <= last;
            items.swap(index, middle);
            middle += usize::from(first_side);
        }
        return middle;
    }
    let (axis, middle) = ((greatest - least).max_position(), items.len() / 2);
    items.select_nth_unstable_by(middle, |a, b| a.center()[axis].total_cmp(&b.center()[axis]));
    middle
}

/// The axis to cut across, and the last bin of the first side.
fn cheapest_plane(
    items: &[Item],
    leaf_size: usize,
    bin_of: impl Fn(&Item) -> glam::UVec3,
) -> Option<(usize, u32)> {
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for item in items {
        for (row, place) in bins.iter_mut().zip(bin_of(item).to_array()) {
            row[place as usize].add(item);
        }
    }
    let (mut cheapest, mut plane) = (f32::INFINITY, None);
    for (axis, row) in bins.iter().enumerate() {
        let (mut side, mut beyond) = (Bin::EMPTY, [f32::INFINITY; BINS]);
        for index in (1..BINS).rev() {
            side.absorb(&row[index]);
            beyond[index - 1] = side.cost(leaf_size);
        }
        side = Bin::EMPTY;
        for (index, bin) in row.iter().enumerate().filter(|(_, bin)| bin.count > 0) {
            side.absorb(bin);
            let cost = side.cost(leaf_size) + beyond[index];
            if cost < cheapest {
                (cheapest, plane) = (cost, Some((axis, index as u32)));
            }
        }
    }
    plane
}
