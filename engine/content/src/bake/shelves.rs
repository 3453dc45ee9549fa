//! Packs rectangles onto square pages, without turning them.
//!
//! Each free space takes the tallest rectangle that fits, and what is left of it becomes two more
//! spaces. Rectangles of one size are handled as one kind, so the search is over few things.

use std::ops::Range;

/// The rectangles of one zone, sorted.
pub(super) struct Stock {
    /// Their indices, tallest first and then widest.
    order: Vec<u32>,
    kinds: Vec<Kind>,
    padding: u32,
}

struct Kind {
    /// With the padding.
    size: [u32; 2],
    members: Range<usize>,
}

impl Stock {
    /// Takes each rectangle's index and size. They will lie `padding` texels apart.
    pub(super) fn new(rects: impl Iterator<Item = (u32, [u16; 2])>, padding: u32) -> Self {
        let key = |(index, [width, height]): (u32, [u16; 2])| {
            u64::from(!height) << 48 | u64::from(!width) << 32 | u64::from(index)
        };
        let mut keys: Vec<u64> = rects.map(key).collect();
        keys.sort_unstable();
        let mut end = 0;
        let kinds = keys.chunk_by(|a, b| a >> 32 == b >> 32).map(|alike| {
            end += alike.len();
            Kind {
                size: [32, 48].map(|shift| u32::from(!(alike[0] >> shift) as u16) + padding),
                members: end - alike.len()..end,
            }
        });
        Self {
            kinds: kinds.collect(),
            order: keys.iter().map(|&key| key as u32).collect(),
            padding,
        }
    }

    /// The fewest pages that their area allows.
    pub(super) fn least_pages(&self, side: u32) -> u64 {
        let area = |kind: &Kind| u64::from(kind.size[0] * kind.size[1]) * kind.members.len() as u64;
        let page = u64::from(side + self.padding).pow(2);
        self.kinds.iter().map(area).sum::<u64>().div_ceil(page)
    }

    /// Tells `place` each rectangle's index, page and corner, and counts the pages. It gives up
    /// past `most` of them.
    pub(super) fn pack(
        &self,
        side: u32,
        most: u32,
        mut place: impl FnMut(u32, u32, [u32; 2]),
    ) -> Option<u32> {
        let mut left: Vec<_> = self.kinds.iter().map(|it| it.members.clone()).collect();
        let mut widths = Widths::new(&self.kinds);
        let lowest = self.kinds.last().map_or(0, |kind| kind.size[1]);
        let mut pages = 0;
        while !widths.is_empty() {
            if pages == most {
                return None;
            }
            // No padding is needed past a page's edge.
            let mut spaces = vec![([0, 0], [side + self.padding; 2])];
            while let Some(([x, y], [width, height])) = spaces.pop() {
                let first = self.kinds.partition_point(|kind| kind.size[1] > height);
                let Some(kind) = widths.first_within(first, width) else {
                    continue;
                };
                let [wide, tall] = self.kinds[kind].size;
                let mut used = 0;
                for member in left[kind].by_ref().take((width / wide) as usize) {
                    place(self.order[member], pages, [x + used, y]);
                    used += wide;
                }
                if left[kind].is_empty() {
                    widths.remove(kind);
                }
                if height - tall < lowest {
                    // A sliver that could hold nothing stays with the space beside it, and may grow.
                    spaces.push(([x + used, y], [width - used, height]));
                } else {
                    spaces.push(([x, y + tall], [width, height - tall]));
                    spaces.push(([x + used, y], [width - used, tall]));
                }
            }
            pages += 1;
        }
        Some(pages)
    }
}

/// A binary tree over the kinds that remain. Each node holds the least width below it.
struct Widths(Vec<u32>);

impl Widths {
    const GONE: u32 = u32::MAX;

    fn new(kinds: &[Kind]) -> Self {
        // One leaf to spare, so that a search may start past the last kind.
        let leaves = (kinds.len() + 1).next_power_of_two();
        let mut nodes = vec![Self::GONE; leaves * 2];
        for (leaf, kind) in nodes[leaves..].iter_mut().zip(kinds) {
            *leaf = kind.size[0];
        }
        for node in (1..leaves).rev() {
            nodes[node] = nodes[node * 2].min(nodes[node * 2 + 1]);
        }
        Self(nodes)
    }

    fn is_empty(&self) -> bool {
        self.0[1] == Self::GONE
    }

    fn remove(&mut self, kind: usize) {
        let mut node = self.0.len() / 2 + kind;
        self.0[node] = Self::GONE;
        while node > 1 {
            node /= 2;
            self.0[node] = self.0[node * 2].min(self.0[node * 2 + 1]);
        }
    }

    /// The first kind from `start` on that is no wider than `width`.
    fn first_within(&self, start: usize, width: u32) -> Option<usize> {
        let leaves = self.0.len() / 2;
        let mut node = leaves + start;
        while self.0[node] > width {
            node >>= node.trailing_ones();
            if node == 0 {
                return None;
            }
            node += 1;
        }
        while node < leaves {
            node = node * 2 + usize::from(self.0[node * 2] > width);
        }
        Some(node - leaves)
    }
}
