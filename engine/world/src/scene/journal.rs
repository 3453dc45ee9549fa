//! The list of objects that changed, which each reader follows at its own pace.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashSet;

use super::Handle;

/// A reader this far behind is told that everything changed.
const KEPT: usize = 1 << 15;

/// How far one reader has followed a scene's changes. A new one has seen nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    journal: u64,
    position: u64,
}

/// What changed since a reader last looked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delta<'a> {
    /// Read the whole scene again: the cursor is new or far behind, or the map is another.
    Everything,
    /// These objects changed, came or went. One may be listed more than once. After a revision the
    /// library is another, and the users of a changed material or texture are not listed.
    Some(&'a [Handle]),
}

pub(super) struct Journal {
    /// Unique in the process, so that a cursor from another scene is never trusted.
    identity: u64,
    dropped: u64,
    entries: Vec<Handle>,
    /// Every object that has changed since the scene was loaded. There is no set while it loads.
    touched: Option<FxHashSet<Handle>>,
}

impl Journal {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self {
            identity: NEXT.fetch_add(1, Ordering::Relaxed),
            dropped: 0,
            entries: Vec::new(),
            touched: None,
        }
    }

    pub(super) fn note_touches(&mut self) {
        self.touched = Some(FxHashSet::default());
    }

    pub(super) fn touched(&self) -> impl Iterator<Item = Handle> + '_ {
        self.touched.iter().flatten().copied()
    }

    /// Takes over the readers of an older scene's journal, and tells them of these changes.
    pub(super) fn succeed(&mut self, older: &mut Self, changed: &[Handle]) {
        let touched = self.touched.take();
        std::mem::swap(self, older);
        self.touched = None;
        changed.iter().for_each(|&handle| self.push(handle));
        self.touched = touched;
    }

    pub(super) fn push(&mut self, handle: Handle) {
        if self.entries.len() == 2 * KEPT {
            self.entries.drain(..KEPT);
            self.dropped += KEPT as u64;
        }
        self.entries.push(handle);
        if let Some(touched) = &mut self.touched {
            touched.insert(handle);
        }
    }

    pub(super) fn since(&self, cursor: &mut Cursor) -> Delta<'_> {
        let end = Cursor {
            journal: self.identity,
            position: self.dropped + self.entries.len() as u64,
        };
        let seen = std::mem::replace(cursor, end);
        match seen.position.checked_sub(self.dropped) {
            Some(start) if seen.journal == self.identity => {
                Delta::Some(&self.entries[start as usize..])
            }
            _ => Delta::Everything,
        }
    }
}

/// A copy of a scene goes its own way, so it starts a journal of its own.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self {
            touched: self.touched.clone(),
            ..Self::new()
        }
    }
}
