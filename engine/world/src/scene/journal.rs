//! The list of objects that changed, which each reader follows at its own pace.

use std::sync::atomic::{AtomicU64, Ordering};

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
    /// Read the whole scene again: the cursor is new or far behind, or the map or library is another.
    Everything,
    /// These objects changed, came or went. One may be listed more than once.
    Some(&'a [Handle]),
}

pub(super) struct Journal {
    /// Unique in the process, so that a cursor from another scene is never trusted.
    identity: u64,
    dropped: u64,
    entries: Vec<Handle>,
}

impl Journal {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self {
            identity: NEXT.fetch_add(1, Ordering::Relaxed),
            dropped: 0,
            entries: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, handle: Handle) {
        if self.entries.len() == 2 * KEPT {
            self.entries.drain(..KEPT);
            self.dropped += KEPT as u64;
        }
        self.entries.push(handle);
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
        Self::new()
    }
}
