//! A scrub, from its first edit to the answer to its last.

use dh_world::{Scrub, Ticket};

use super::Act;
use crate::selection::Selection;

/// The edits that were sent between a press and its release.
#[derive(Default)]
pub(super) struct Gesture {
    /// Requests up to this one were sent before it began.
    pub after: Option<Ticket>,
    /// Its last request, once the hand has let go.
    pub until: Option<Ticket>,
    pub cancelled: bool,
    /// Its own name, if it has one.
    pub act: Option<Act>,
    /// The selection as it began.
    pub before: Selection,
    pub scrub: Scrub,
}
