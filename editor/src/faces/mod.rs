//! What the faces of brushes wear, and how it lies on them.

pub(crate) mod lock;
mod wear;

#[allow(unused_imports, reason = "the tools ask for it")]
pub(crate) use self::wear::{Wear, current};
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[lock::PREFERENCES],
    actions: &[&lock::SWITCH],
    tool_rows: &[&lock::SWITCH],
    ..Feature::EMPTY
};

/// What outlasts the Faces tool.
#[derive(Default)]
pub(crate) struct Faces {
    /// What was last chosen for new brushes to wear.
    pub chosen: Option<Wear>,
}
