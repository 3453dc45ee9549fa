//! Ordered lists of children, in which adding, removing, finding a place and reading by place each
//! cost a logarithm.
//!
//! Each list is a treap that is ordered by position alone, so an entry can be taken out when its old
//! sort key is no longer known.

use super::entry::Entry;

/// The slot that stands for "none". Its size stays zero.
const NONE: usize = 0;

#[derive(Default)]
pub(super) struct Forest {
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// There is one while it is in a list.
    entry: Option<Entry>,
    parent: Option<Entry>,
    /// The top of the treap of its own children.
    children: u32,
    sides: [u32; 2],
    above: u32,
    size: u32,
}

impl Forest {
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
    }

    /// Makes room up to an entry, so that a long scan pays for its memory as it goes.
    pub(super) fn reserve(&mut self, entry: Entry) {
        if self.nodes.len() <= slot(entry) {
            self.nodes.resize(slot(entry) + 1, Node::default());
        }
    }

    /// The entry whose list it is in.
    pub(super) fn parent(&self, entry: Entry) -> Option<Entry> {
        self.node(slot(entry)).parent
    }

    pub(super) fn child_count(&self, parent: Entry) -> usize {
        self.size(self.node(slot(parent)).children as usize)
    }

    pub(super) fn child(&self, parent: Entry, mut index: usize) -> Option<Entry> {
        let mut at = self.node(slot(parent)).children as usize;
        while at != NONE {
            let before = self.size(self.side(at, 0));
            if index == before {
                break;
            }
            let is_after = index > before;
            index -= if is_after { before + 1 } else { 0 };
            at = self.side(at, usize::from(is_after));
        }
        self.node(at).entry
    }

    pub(super) fn place(&self, entry: Entry) -> Option<usize> {
        let mut at = slot(entry);
        self.node(at).entry?;
        let mut place = self.size(self.side(at, 0));
        loop {
            let above = self.nodes[at].above as usize;
            if above == NONE {
                return Some(place);
            }
            if self.side(above, 1) == at {
                place += self.size(above) - self.size(at);
            }
            at = above;
        }
    }

    /// Puts an entry that is in no list into its parent's, after all those that it `follows`.
    pub(super) fn insert(&mut self, entry: Entry, parent: Entry, follows: impl Fn(Entry) -> bool) {
        self.reserve(entry);
        self.reserve(parent);
        let new = slot(entry);
        let (mut above, mut side) = (NONE, 0);
        let mut at = self.nodes[slot(parent)].children as usize;
        while at != NONE && priority(at) > priority(new) {
            self.nodes[at].size += 1;
            (above, side) = (at, usize::from(self.nodes[at].entry.is_some_and(&follows)));
            at = self.side(above, side);
        }
        let [before, after] = self.split(at, &follows);
        (self.nodes[new].entry, self.nodes[new].parent) = (Some(entry), Some(parent));
        self.join(new, 0, before);
        self.join(new, 1, after);
        self.recount(new);
        self.hang(new, parent, above, side);
    }

    /// Takes an entry out of its list, and returns whose that was. It keeps its own children.
    pub(super) fn remove(&mut self, entry: Entry) -> Option<Entry> {
        let (parent, old) = (self.parent(entry)?, slot(entry));
        let mut above = self.nodes[old].above as usize;
        let rest = self.merge(self.side(old, 0), self.side(old, 1));
        self.hang(rest, parent, above, usize::from(self.side(above, 1) == old));
        while above != NONE {
            self.nodes[above].size -= 1;
            above = self.nodes[above].above as usize;
        }
        (self.nodes[old].entry, self.nodes[old].parent) = (None, None);
        Some(parent)
    }

    fn split(&mut self, top: usize, follows: &impl Fn(Entry) -> bool) -> [usize; 2] {
        let Some(entry) = self.nodes[top].entry else {
            return [NONE; 2];
        };
        let side = usize::from(follows(entry));
        let mut halves = self.split(self.side(top, side), follows);
        self.join(top, side, halves[1 - side]);
        self.recount(top);
        halves[1 - side] = top;
        halves
    }

    fn merge(&mut self, before: usize, after: usize) -> usize {
        if before == NONE || after == NONE {
            return before.max(after);
        }
        let (top, side, rest) = match priority(before) > priority(after) {
            true => (before, 1, self.merge(self.side(before, 1), after)),
            false => (after, 0, self.merge(before, self.side(after, 0))),
        };
        self.join(top, side, rest);
        self.recount(top);
        top
    }

    /// Hangs a treap on one side of `above`, or with none makes it the whole of a parent's list.
    fn hang(&mut self, top: usize, parent: Entry, above: usize, side: usize) {
        if above == NONE {
            self.nodes[slot(parent)].children = top as u32;
            self.nodes[top].above = NONE as u32;
        } else {
            self.join(above, side, top);
        }
    }

    fn join(&mut self, above: usize, side: usize, below: usize) {
        self.nodes[above].sides[side] = below as u32;
        self.nodes[below].above = above as u32;
    }

    fn recount(&mut self, at: usize) {
        self.nodes[at].size =
            (1 + self.size(self.side(at, 0)) + self.size(self.side(at, 1))) as u32;
    }

    fn node(&self, at: usize) -> Node {
        self.nodes.get(at).copied().unwrap_or_default()
    }

    fn side(&self, at: usize, side: usize) -> usize {
        self.nodes[at].sides[side] as usize
    }

    fn size(&self, at: usize) -> usize {
        self.nodes.get(at).map_or(0, |node| node.size as usize)
    }
}

fn slot(entry: Entry) -> usize {
    entry.number() + 1
}

/// SplitMix64's finaliser: neighbouring slots must get unrelated priorities.
fn priority(slot: usize) -> u64 {
    let mixed = (slot as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}
