//! The last Saves, Builds and bakes, and how each ended. An entry has no room for a name or a path.

use std::cell::RefCell;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

const KEPT: usize = 64;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Seconds since 1970.
    time: u64,
    work: Work,
    outcome: Outcome,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Work {
    Save,
    Build,
    Bake,
    Snapshot,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Outcome {
    Done,
    Failed,
    Clashed,
    Canceled,
}

thread_local! {
    /// Like the log, it is one for all of a window's tabs. With it goes the count of all there ever were.
    static JOURNAL: RefCell<(VecDeque<Entry>, u64)> = const { RefCell::new((VecDeque::new(), 0)) };
}

/// Call it on the frame thread.
pub(crate) fn note(work: Work, outcome: Outcome) {
    let time = crate::exits::resume::record::now() / 1000;
    JOURNAL.with_borrow_mut(|(entries, count)| {
        if entries.len() == KEPT {
            entries.pop_front();
        }
        entries.push_back(Entry {
            time,
            work,
            outcome,
        });
        *count += 1;
    });
}

pub(crate) fn count() -> u64 {
    JOURNAL.with_borrow(|(_, count)| *count)
}

/// The oldest first.
pub(crate) fn entries() -> Vec<Entry> {
    JOURNAL.with_borrow(|(entries, _)| entries.iter().copied().collect())
}
