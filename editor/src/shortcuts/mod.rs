//! Which chords run an action: its own, unless the user has bound others.

mod page;
mod verbs;

use std::fmt;

use dh_engine::{Preference, Preferences, preferences};
use halcyon::{Chord, Key};

use crate::actions::Action;
use crate::features::{self, Feature};

preferences! {
    const PREFERENCES;
    /// The shortcuts that you have changed, as words like `editor.move:Q`. `editor.move:` has none.
    BINDINGS: str = Preference::text("client.editor.shortcuts", "");
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    verbs: verbs::VERBS,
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
        // The user's binding wins over an action's own chord, even one that a later version adds.
        let is_free =
            |own: &Chord| bindings(preferences).all(|(_, chord)| chord.parse() != Ok(*own));
        own.iter().copied().filter(is_free).chain(bound)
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

/// Keys that the game or the interface takes before any action can.
const RESERVED: [Key; 4] = [Key::F2, Key::Escape, Key::Enter, Key::Tab];

pub(crate) fn is_reserved(chord: Chord) -> bool {
    RESERVED.map(Chord::new).contains(&chord)
        || chord == Chord::new(Key::Tab).shift()
        || chord.key.modifier().is_some()
}

/// Whether an action's key is the game's own, and so cannot be changed.
pub(crate) fn is_fixed(action: &Action) -> bool {
    action.shortcuts.iter().copied().any(is_reserved)
}

/// The action that `chord` runs.
pub(crate) fn holder(chord: Chord, preferences: &Preferences) -> Option<&'static Action> {
    features::actions().find(|action| action.chords(preferences).any(|held| held == chord))
}

/// Why `chord` is not free for `action`.
pub(crate) fn conflict(action: &Action, chord: Chord, preferences: &Preferences) -> Option<String> {
    if is_reserved(chord) {
        return Some(format!("{chord} is reserved, and cannot be bound"));
    }
    let holder = holder(chord, preferences).filter(|holder| holder.verb != action.verb)?;
    Some(format!(
        "{chord} already runs {} ({})",
        holder.label, holder.verb
    ))
}

/// Gives `action` a further chord, which becomes the one that menus show.
pub(crate) fn add(action: &Action, chord: Chord, preferences: &mut Preferences) {
    let others = action.chords(preferences).filter(|other| *other != chord);
    let chords: Vec<Chord> = [chord].into_iter().chain(others).collect();
    assign(action, &chords, preferences);
}

/// Gives `action` exactly these chords, taking them from whichever actions had them.
pub(crate) fn assign(action: &Action, chords: &[Chord], preferences: &mut Preferences) {
    let mut words = Vec::new();
    for (verb, chord) in bindings(preferences).filter(|(verb, _)| *verb != action.verb) {
        let is_taken = chord.parse().is_ok_and(|chord| chords.contains(&chord));
        words.push(format!("{verb}:{}", if is_taken { "" } else { chord }));
    }
    if chords != action.shortcuts {
        words.extend(
            chords
                .iter()
                .map(|chord| format!("{}:{chord}", action.verb)),
        );
        words.extend(chords.is_empty().then(|| format!("{}:", action.verb)));
    }
    preferences.set(&BINDINGS, words.join(" "));
}
