//! The authored order of records, kept as sparse numbers so that no edit renumbers the map.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use super::Handle;

const SPACING: u64 = 1 << 32;
/// The labels of spawns lie above this, and so after every record of the map.
const SPAWNS: u64 = 1 << 63;

/// A deleted record keeps its number, and a moved one keeps the number of its place in the file. So
/// an undo returns to exactly that place, and a record that is back there is not pending.
#[derive(Clone, Default)]
pub(super) struct Order {
    live: BTreeMap<u64, Handle>,
    reserved: BTreeMap<u64, Handle>,
    labels: Vec<Labels>,
    /// The last inherited record's label. The map's own records all come after it.
    floor: u64,
    /// They are listed, but no record of the map comes before or after one in its file.
    spawns: BTreeMap<u64, Handle>,
    spawns_labelled: u64,
}

/// Zero is no label.
#[derive(Clone, Copy, Default)]
struct Labels {
    now: u64,
    home: u64,
}

impl Order {
    /// The order of a file's records, after those that it inherits.
    pub(super) fn of(inherited: &[Handle], own: impl Iterator<Item = Handle>) -> Self {
        let live: BTreeMap<u64, Handle> = (1..)
            .map(|count| count * SPACING)
            .zip(inherited.iter().copied().chain(own))
            .collect();
        let mut order = Self {
            reserved: live.clone(),
            floor: inherited.len() as u64 * SPACING,
            ..Self::default()
        };
        for (&now, &handle) in &live {
            *order.labels_mut(handle) = Labels { now, home: now };
        }
        Self { live, ..order }
    }

    pub(super) fn records(&self) -> impl DoubleEndedIterator<Item = Handle> + '_ {
        self.live.values().copied()
    }

    pub(super) fn spawns(&self) -> impl ExactSizeIterator<Item = Handle> + '_ {
        self.spawns.values().copied()
    }

    /// Lists a spawn last, or where it was before.
    pub(super) fn insert_spawn(&mut self, handle: Handle) {
        if self.label(handle) == 0 {
            self.spawns_labelled += 1;
            let now = SPAWNS + self.spawns_labelled;
            *self.labels_mut(handle) = Labels { now, home: now };
        }
        self.spawns.insert(self.label(handle), handle);
    }

    /// A number that sorts records, deleted ones too. It is zero for what never had a place.
    pub(super) fn label(&self, handle: Handle) -> u64 {
        self.labels(handle).now
    }

    /// The live record before this one's place.
    pub(super) fn before(&self, handle: Handle) -> Option<Handle> {
        self.live_before(self.label(handle))
    }

    pub(super) fn is_moved(&self, handle: Handle) -> bool {
        let Labels { now, home } = self.labels(handle);
        now != home
    }

    pub(super) fn remove(&mut self, handle: Handle) {
        self.live.remove(&self.label(handle));
        self.spawns.remove(&self.label(handle));
    }

    /// Places a record after a live one, or first. Returns the live records that were renumbered to
    /// make room.
    pub(super) fn insert(&mut self, handle: Handle, after: Option<Handle>) -> Vec<Handle> {
        let Labels { now, home } = self.labels(handle);
        let after = after.filter(|&after| self.label(after) > self.floor);
        let after = after.or_else(|| self.live_before(self.floor + 1));
        let mut renumbered = Vec::new();
        let label = [home, now]
            .into_iter()
            .find(|&label| label != 0 && self.live_before(label) == after)
            .unwrap_or_else(|| {
                let low = after.map_or(0, |after| self.label(after));
                self.free_label(low.max(self.floor), &mut renumbered)
            });
        self.take(handle, label);
        renumbered
    }

    /// Puts a record that is out of the order back where the file has it.
    pub(super) fn insert_at_home(&mut self, handle: Handle) {
        self.take(handle, self.labels(handle).home);
    }

    /// The live records on either side of this one's place.
    pub(super) fn neighbours(&self, handle: Handle) -> [Option<Handle>; 2] {
        let mut following = self.live.range((Excluded(self.label(handle)), Unbounded));
        [self.before(handle), following.next().map(|(_, &next)| next)]
    }

    /// Gives a moved record its number in the file again, if that changes no order.
    pub(super) fn return_home(&mut self, handle: Handle) -> bool {
        let Labels { now, home } = self.labels(handle);
        let between = (Excluded(now.min(home)), Excluded(now.max(home)));
        let is_free = home != 0 && home != now && self.live.range(between).next().is_none();
        if is_free {
            self.remove(handle);
            self.take(handle, home);
        }
        is_free
    }

    /// Notes that the file now has the record where it stands.
    pub(super) fn mark_saved(&mut self, handle: Handle) {
        let Labels { now, home } = self.labels(handle);
        if home != now {
            self.reserved.remove(&home);
            self.labels_mut(handle).home = now;
        }
    }

    /// The number of a record's place in the file.
    pub(super) fn home(&self, handle: Handle) -> u64 {
        self.labels(handle).home
    }

    /// The map's own records whose places in the file come before this one's, the nearest first.
    pub(super) fn homes_before(&self, handle: Handle) -> impl Iterator<Item = Handle> + '_ {
        let earlier = self.reserved.range(..self.home(handle)).rev();
        let own = earlier.take_while(|(label, _)| **label > self.floor);
        own.filter_map(|(&label, &each)| (self.home(each) == label).then_some(each))
    }

    /// Notes that the file has a record right after another, or first, and not where it stands.
    /// Returns the live records that were renumbered to make room.
    pub(super) fn mark_saved_after(
        &mut self,
        handle: Handle,
        after: Option<Handle>,
    ) -> Vec<Handle> {
        self.mark_saved(handle);
        let mut renumbered = Vec::new();
        let low = after.map_or(self.floor, |after| self.home(after));
        let home = self.free_label(low, &mut renumbered);
        self.labels_mut(handle).home = home;
        self.reserved.insert(home, handle);
        renumbered
    }

    fn take(&mut self, handle: Handle, label: u64) {
        let Labels { now, home } = self.labels(handle);
        if now != home {
            self.reserved.remove(&now);
        }
        self.labels_mut(handle).now = label;
        self.reserved.insert(label, handle);
        self.live.insert(label, handle);
    }

    /// A label just above `low`. Where there is no gap, the fewest following labels are spread out
    /// that leave gaps as wide as they are many, which costs a logarithm over a run of inserts.
    fn free_label(&mut self, low: u64, renumbered: &mut Vec<Handle>) -> u64 {
        let mut crowd = Vec::new();
        let mut step = SPACING;
        for (&label, &handle) in self.reserved.range((Excluded(low), Unbounded)) {
            let gaps = crowd.len() as u64 + 2;
            if label - low >= gaps * gaps {
                step = ((label - low) / gaps).min(SPACING);
                break;
            }
            crowd.push((label, handle));
        }
        let mut moves = Vec::new();
        for (place, (old, handle)) in (2..).zip(crowd) {
            self.reserved.remove(&old);
            let live = self.live.remove(&old).is_some();
            let Labels { now, home } = self.labels(handle);
            moves.push((handle, low + place * step, live, now == old, home == old));
        }
        for (handle, label, live, is_now, is_home) in moves {
            self.reserved.insert(label, handle);
            let labels = self.labels_mut(handle);
            if is_now {
                labels.now = label;
            }
            if is_home {
                labels.home = label;
            }
            if live {
                self.live.insert(label, handle);
                renumbered.push(handle);
            }
        }
        low + step
    }

    fn live_before(&self, label: u64) -> Option<Handle> {
        let (_, &handle) = self.live.range(..label).next_back()?;
        Some(handle)
    }

    fn labels(&self, handle: Handle) -> Labels {
        self.labels.get(handle.index()).copied().unwrap_or_default()
    }

    fn labels_mut(&mut self, handle: Handle) -> &mut Labels {
        if self.labels.len() <= handle.index() {
            self.labels.resize(handle.index() + 1, Labels::default());
        }
        &mut self.labels[handle.index()]
    }
}
