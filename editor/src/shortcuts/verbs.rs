//! The console's way to the shortcuts.

use std::collections::BTreeMap;

use dh_engine::{Arguments, Game, Outcome, Verb, reply};
use halcyon::Chord;

use super::BINDINGS;
use crate::actions::Action;
use crate::editor::Editor;
use crate::features;
use crate::verbs::Run;

pub(super) const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "bind",
        usage: "CHORD ACTION",
        help: "Makes a free chord, such as ctrl+shift+k, run an action, such as editor.save.",
        run: bind,
    },
    Verb {
        name: "unbind",
        usage: "CHORD|ACTION",
        help: "Frees a chord, or all the chords of an action.",
        run: unbind,
    },
    Verb {
        name: "bindings",
        usage: "",
        help: "Prints every action with the chords that run it.",
        run: |_, game, _| {
            let row = |action: &Action| {
                let chords = action
                    .chords(&game.preferences)
                    .map(|chord| chord.to_string());
                (action.verb, chords.collect::<Vec<String>>())
            };
            reply(&features::actions().map(row).collect::<BTreeMap<_, _>>())
        },
    },
    Verb {
        name: "bindings.manual",
        usage: "",
        help: "Prints the manual's page of every shortcut.",
        run: |_, _, _| reply(&super::page::markdown()),
    },
    Verb {
        name: "bindings.reset",
        usage: "",
        help: "Gives every action its own chords back.",
        run: |_, game, _| {
            game.preferences.reset(&BINDINGS.declaration());
            Ok(None)
        },
    },
];

fn bind(_: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let chord = parse(arguments.word()?)?;
    let verb = arguments.word()?;
    let action =
        find(verb).ok_or_else(|| format!("`{verb}` is not an action; `bindings` lists them"))?;
    refuse_fixed(action)?;
    if let Some(conflict) = super::conflict(action, chord, &game.preferences) {
        let advice = if super::is_reserved(chord) {
            ""
        } else {
            "; `unbind` it first"
        };
        return Err(conflict + advice);
    }
    super::add(action, chord, &mut game.preferences);
    Ok(None)
}

fn unbind(_: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let (word, preferences) = (arguments.word()?, &mut game.preferences);
    let (action, kept) = match find(word) {
        Some(action) => (action, Vec::new()),
        None => {
            let chord = parse(word)?;
            let action = super::holder(chord, preferences)
                .ok_or_else(|| format!("{chord} runs no action"))?;
            (
                action,
                action
                    .chords(preferences)
                    .filter(|kept| *kept != chord)
                    .collect(),
            )
        }
    };
    refuse_fixed(action)?;
    super::assign(action, &kept, preferences);
    Ok(None)
}

fn parse(word: &str) -> Result<Chord, String> {
    word.parse()
        .map_err(|error: halcyon::ChordError| error.to_string())
}

fn find(verb: &str) -> Option<&'static Action> {
    features::actions().find(|action| action.verb == verb)
}

fn refuse_fixed(action: &Action) -> Result<(), String> {
    if super::is_fixed(action) {
        return Err(format!(
            "the key of {} is the game's own, and cannot be changed",
            action.label
        ));
    }
    Ok(())
}
