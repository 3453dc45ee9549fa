//! Scrubs, whose edits apply as they go. One that its session cannot finish is taken back.

use std::collections::BTreeMap;

use crate::{Applied, PeerId, Scrub, Server};

/// The scrubs that are under way.
#[derive(Default)]
pub(super) struct Scrubs(BTreeMap<PeerId, Scrub>);

impl Scrubs {
    pub(super) fn set(&mut self, peer: PeerId, is_under_way: bool) {
        self.0.remove(&peer);
        if is_under_way {
            self.0.insert(peer, Scrub::default());
        }
    }

    pub(super) fn fold(&mut self, peer: PeerId, applied: &Applied) {
        if let Some(scrub) = self.0.get_mut(&peer) {
            scrub.fold(applied);
        }
    }
}

impl Server {
    pub(super) fn review_scrubs(&mut self) {
        let is_cut_off = |peer: &PeerId| self.peers.get(peer).is_none_or(|it| !it.admin);
        let scrubs = &mut self.company.scrubs.0;
        let cut_off: Vec<_> = scrubs.extract_if(.., |peer, _| is_cut_off(peer)).collect();
        for (_, scrub) in cut_off {
            let Applied { edits, inverse, .. } = scrub.sum(&self.scene);
            let guards = edits.into_iter().rev().collect();
            // A guarded batch is never refused.
            self.edit(inverse, Some(guards)).ok();
        }
    }
}
