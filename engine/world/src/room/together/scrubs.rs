//! Scrubs, whose edits apply as they go. One that its session cannot finish is taken back.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::authors::{Aspect, Subject, read};
use crate::{Applied, Edit, PeerId, Server};

/// For every value that a scrub has touched, its last edit and its first inverse.
type Steps = FxHashMap<(Subject, Aspect), (Edit, Edit)>;

/// The scrubs that are under way.
#[derive(Default)]
pub(super) struct Scrubs(BTreeMap<PeerId, Steps>);

impl Scrubs {
    pub(super) fn set(&mut self, peer: PeerId, is_under_way: bool) {
        self.0.remove(&peer);
        if is_under_way {
            self.0.insert(peer, FxHashMap::default());
        }
    }

    pub(super) fn fold(&mut self, peer: PeerId, applied: &Applied) {
        let Some(steps) = self.0.get_mut(&peer) else {
            return;
        };
        for (edit, inverse) in applied.edits.iter().zip(applied.inverse.iter().rev()) {
            let step = steps.entry(read(edit));
            step.or_insert_with(|| (edit.clone(), inverse.clone())).0 = edit.clone();
        }
    }
}

impl Server {
    pub(super) fn review_scrubs(&mut self) {
        let is_cut_off = |peer: &PeerId| self.peers.get(peer).is_none_or(|it| !it.admin);
        let scrubs = &mut self.company.scrubs.0;
        let cut_off: Vec<_> = scrubs.extract_if(.., |peer, _| is_cut_off(peer)).collect();
        for (_, steps) in cut_off {
            let (guards, inverse) = steps.into_values().unzip();
            // A guarded batch is never refused.
            self.edit(inverse, Some(guards)).ok();
        }
    }
}
