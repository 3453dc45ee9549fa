//! Whether a card or a part is open, which is remembered.

use dh_engine::{Preference, Preferences};

use super::look::FOLDED;

/// How a fold starts, and so where it is remembered.
#[derive(Clone, Copy)]
pub(crate) enum Fold {
    StartsOpen,
    StartsShut,
    /// It is open while a preference of its own is on.
    Follows(&'static Preference<bool>),
}

impl Fold {
    pub(super) fn is_open(self, preferences: &Preferences, key: &str) -> bool {
        let is_listed = || preferences.text(&FOLDED).split(' ').any(|each| each == key);
        match self {
            Self::StartsOpen => !is_listed(),
            Self::StartsShut => is_listed(),
            Self::Follows(switch) => preferences.on(switch),
        }
    }

    pub(crate) fn set_open(self, preferences: &mut Preferences, key: &str, open: bool) {
        let is_listed = match self {
            Self::StartsOpen => !open,
            Self::StartsShut => open,
            Self::Follows(switch) => return preferences.set(switch, open),
        };
        let others = preferences
            .text(&FOLDED)
            .split_whitespace()
            .filter(|each| *each != key);
        let listed: Vec<_> = others.chain(is_listed.then_some(key)).collect();
        preferences.set(&FOLDED, listed.join(" "));
    }
}
