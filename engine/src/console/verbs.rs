//! The verbs that are about the console itself.

use super::{Arguments, Outcome, Severity, Verb, reply, unknown_verb};
use crate::Game;

/// Run by [`help`], which is also told of the verbs that only the line's host knows.
pub(crate) const HELP: Verb<()> = Verb {
    name: "help",
    usage: "[VERB]",
    help: "Prints every verb, or one, or those that begin with a word: its usage and what it does.",
    run: (),
};

pub(crate) const VERBS: &[Verb<super::queries::Run>] = &[
    Verb {
        name: "clear",
        usage: "",
        help: "Empties the console.",
        run: |game, _| {
            game.console.clear();
            Ok(None)
        },
    },
    Verb {
        name: "console.lines",
        usage: "",
        help: "Prints the lines that the console holds, each with its severity.",
        run: lines,
    },
    Verb {
        name: "quit",
        usage: "",
        help: "Ends the program. It asks first about unsaved edits.",
        run: |game, _| {
            game.quit();
            Ok(None)
        },
    },
];

pub(crate) fn help(known: &[Verb<()>], arguments: &mut Arguments) -> Outcome {
    let wanted = arguments.rest();
    let is_exact = known.iter().any(|verb| verb.name == wanted);
    let rows: Vec<[&str; 3]> = (known.iter())
        .filter(|verb| verb.name == wanted || (!is_exact && verb.name.starts_with(&wanted)))
        .map(|verb| [verb.name, verb.usage, verb.help])
        .collect();
    if rows.is_empty() {
        return Err(unknown_verb(&wanted, known));
    }
    reply(&rows)
}

fn lines(game: &mut Game, _: &mut Arguments) -> Outcome {
    game.console.collect();
    let lines = game.console.lines().map(|line| {
        let severity = match line.severity {
            Severity::Info => "info",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        [severity, line.text.as_str()]
    });
    reply(&lines.collect::<Vec<[&str; 2]>>())
}
