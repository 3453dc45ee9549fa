//! Which chords run an action: its own, unless the user has bound others.

use std::fmt;

use dh_engine::{Preference, Preferences, preferences};
use halcyon::Chord;

use crate::actions::Action;
use crate::features::Feature;

preferences! {
    const PREFERENCES;
    /// The shortcuts that you have changed, as words like `editor.move:Q`. `editor.move:` has none.
    BINDINGS: str = Preference::text("client.editor.shortcuts", "");
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    ..Feature::EMPTY
};

/// The user's bindings. A verb that this build lacks stays among them.
fn bindings(preferences: &Preferences) -> impl Iterator<Item = (&str, &str)> + Clone {
    let words = preferences.text(&BINDINGS).split_whitespace();
    words.filter_map(|word| word.split_once(':'))
}

impl Action {
    /// The chords that run it now.
    pub(crate) fn chords(&self, preferences: &Preferences) -> impl Iterator<Item = Chord> {
        let bound = bindings(preferences).filter(|(verb, _)| *verb == self.verb);
        let own = match bound.clone().next() {
            Some(_) => &[],
            None => self.shortcuts,
        };
        let bound = bound.filter_map(|(_, chord)| chord.parse().ok());
        own.iter().copied().chain(bound)
    }

    /// The chord that menus, tooltips and the palette show.
    pub(crate) fn chord(&self, preferences: &Preferences) -> Option<Chord> {
        self.chords(preferences).next()
    }

    /// ` (Ctrl+S)` or nothing, for the end of a tooltip.
    pub(crate) fn hint(&self, preferences: &Preferences) -> impl fmt::Display + use<> {
        let chord = self.chord(preferences);
        fmt::from_fn(move |out| chord.map_or(Ok(()), |chord| write!(out, " ({chord})")))
    }
}
