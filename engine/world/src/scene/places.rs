//! Where records stand in the file. The overlay, or an edit during a Save, parts that from the live order.

use std::collections::BTreeMap;

use dh_content::Place;
use rustc_hash::FxHashSet;

use super::{Handle, Scene};

impl Scene {
    /// The records that the overlay deletes and a Save leaves in the file, by their places there.
    pub(super) fn covered_records(&self) -> BTreeMap<u64, Handle> {
        let handles = self.overlay.keys().filter_map(|id| self.handle(id));
        let covered = handles.filter(|&it| self.has_home(it) && self.is_covered(self.slot(it)));
        covered.map(|it| (self.order.home(it), it)).collect()
    }

    /// Where a Save has to write a record.
    pub(super) fn place_in_file(&self, handle: Handle, covered: &BTreeMap<u64, Handle>) -> Place {
        let live = self
            .order
            .before(handle)
            .map_or(0, |it| self.order.label(it));
        match covered.range(live..self.order.label(handle)).next_back() {
            Some((_, &nearer)) => Place::After(self.id(nearer).clone()),
            None => self.place_of(handle),
        }
    }

    /// Notes where a Save wrote these records, in its order. One that has moved since is pending.
    pub(super) fn mark_places_saved(&mut self, placed: &[(Handle, &Place)]) {
        let mut waiting: FxHashSet<Handle> = placed.iter().map(|(handle, _)| *handle).collect();
        let mut moved = Vec::new();
        for &(handle, place) in placed {
            waiting.remove(&handle);
            let is_placed = |it: &Handle| self.has_home(*it) && !waiting.contains(it);
            let after = match place {
                Place::First => None,
                Place::After(id) => match self.handle(id).filter(is_placed) {
                    None => continue,
                    known => known,
                },
            };
            if self.has_home(handle) && self.order.homes_before(handle).find(is_placed) != after {
                let renumbered = self.order.mark_saved_after(handle, after);
                self.rerank(&renumbered);
                self.reassess(handle);
                moved.push(handle);
            }
        }
        for handle in moved {
            let live = self.slot(handle).held.then_some(handle);
            self.settle_order([live, None]);
        }
    }

    /// Whether the file has it as a record, and decides its place.
    fn has_home(&self, handle: Handle) -> bool {
        let object = self.slot(handle);
        object.saved.is_some() && object.can_reorder()
    }
}
