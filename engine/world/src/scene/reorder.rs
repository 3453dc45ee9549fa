//! Moving a record within the authored order.

use dh_content::Place;

use super::{Handle, Object, Scene};
use crate::{Edit, Refusal};

impl Object {
    /// Whether this map decides its place in the order, and not a model or the parent map.
    pub fn can_reorder(&self) -> bool {
        self.node.is_none() && self.inherited.is_none() && !self.is_transient() && !self.spawned
    }
}

impl Scene {
    pub(super) fn stands_at(&self, handle: Handle, place: &Place) -> bool {
        let is_own = |each: &Handle| self.slot(*each).inherited.is_none();
        let wanted = self.live_record_at(place).filter(is_own);
        wanted == Some(handle) || wanted == self.order.before(handle).filter(is_own)
    }

    pub(super) fn reorder(
        &mut self,
        handle: Handle,
        follows: &Place,
    ) -> Result<Option<Edit>, Refusal> {
        let object = self.id(handle).clone();
        if !self.slot(handle).can_reorder() {
            let reason = "a part keeps its model's order, an inherited record its map's, and a spawn has none";
            return Err(Refusal::invalid(object, reason));
        }
        if self.stands_at(handle, follows) {
            return Ok(None);
        }
        let (left, neighbours) = (self.place_of(handle), self.order.neighbours(handle));
        let after = self.live_record_at(follows);
        self.order.remove(handle);
        let mut renumbered = self.order.insert(handle, after);
        renumbered.push(handle);
        self.rerank(&renumbered);
        self.reassess(handle);
        self.settle_order(neighbours);
        self.journal.push(handle);
        for part in self.slot(handle).parts().to_vec() {
            self.journal.push(part);
        }
        self.versions.any += 1;
        self.versions.structure += 1;
        Ok(Some(Edit::Reorder {
            object,
            follows: left,
        }))
    }

    /// A record that leaves may have been all that kept its neighbours from their places in the
    /// file. They return there, so that a map whose order is the file's has nothing pending.
    pub(super) fn settle_order(&mut self, neighbours: [Option<Handle>; 2]) {
        let mut waiting: Vec<Handle> = neighbours.into_iter().flatten().collect();
        while let Some(handle) = waiting.pop() {
            if self.order.return_home(handle) {
                self.rerank(&[handle]);
                self.reassess(handle);
                waiting.extend(self.order.neighbours(handle).into_iter().flatten());
            }
        }
    }
}
