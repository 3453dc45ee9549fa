//! The console, and its lines: a verb, its arguments, and what it answers.

mod completion;
mod counters;
mod history;
pub(crate) mod logger;
mod prompt;
pub(crate) mod queries;
mod rigs;
mod rows;
mod scrollback;
mod state;
pub(crate) mod verbs;
mod view;

use dh_world::{Handle, Scene};
use glam::Vec3;
use serde::Serialize;

pub use logger::log_to_console;
pub use scrollback::Severity;
pub use state::Console;

/// Where a queued line came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Its author is looking at the console, and needs no toast.
    Prompt,
    Elsewhere,
}

/// What a line answers: one line of JSON from a query, nothing from a command, or why it was refused.
pub type Outcome = Result<Option<String>, String>;

/// The answer of a query.
pub fn reply(value: &impl Serialize) -> Outcome {
    serde_json::to_string(value)
        .map(Some)
        .map_err(|error| error.to_string())
}

/// A row of a table of console verbs. `F` is the function that runs it.
#[derive(Clone, Copy, Debug)]
pub struct Verb<F> {
    /// The first word of the line.
    pub name: &'static str,
    /// The arguments, as `help` shows them.
    pub usage: &'static str,
    /// What it does, in a sentence.
    pub help: &'static str,
    /// Runs it.
    pub run: F,
}

impl<F> Verb<F> {
    /// The row without its function.
    pub fn described(&self) -> Verb<()> {
        Verb {
            name: self.name,
            usage: self.usage,
            help: self.help,
            run: (),
        }
    }
}

/// The words after a verb, read from left to right. Every mistake is answered with the usage.
#[derive(Debug)]
pub struct Arguments<'a> {
    verb: Verb<()>,
    words: &'a [String],
}

impl<'a> Arguments<'a> {
    /// Refuses more words than the usage names, before the verb has done anything.
    pub(crate) fn new(verb: Verb<()>, words: &'a [String]) -> Result<Self, String> {
        let arguments = Self { verb, words };
        let named = verb.usage.split_whitespace().count();
        match words.get(named) {
            Some(extra) if !verb.usage.contains('…') => {
                Err(arguments.misuse(&format!("`{extra}` is one word too many")))
            }
            _ => Ok(arguments),
        }
    }

    /// The verb that these words follow.
    pub fn verb(&self) -> &'static str {
        self.verb.name
    }

    /// Whether every word has been read.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The next word.
    pub fn word(&mut self) -> Result<&'a str, String> {
        let first = self.words.split_off_first();
        first
            .map(String::as_str)
            .ok_or_else(|| self.misuse("an argument is missing"))
    }

    /// All the words that are left, with a space between each two.
    pub fn rest(&mut self) -> String {
        std::mem::take(&mut self.words).join(" ")
    }

    /// The next word, as a finite number.
    pub fn number(&mut self) -> Result<f32, String> {
        let word = self.word()?;
        let number = word.parse::<f32>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| self.misuse(&format!("`{word}` is not a number")))
    }

    /// The next three words, as a vector.
    pub fn vector(&mut self) -> Result<Vec3, String> {
        Ok(Vec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// The object that the next word names: an id, a part's path, or a name that only one has.
    pub fn object(&mut self, scene: &Scene) -> Result<Handle, String> {
        scene
            .find(self.word()?)
            .map_err(|refusal| refusal.to_string())
    }

    fn misuse(&self, mistake: &str) -> String {
        let usage = format!("{} {}", self.verb.name, self.verb.usage);
        format!("{mistake}; write `{}`", usage.trim_end())
    }
}

pub(crate) fn unknown_verb(name: &str, known: &[Verb<()>]) -> String {
    let hint = suggestion(name, known.iter().map(|verb| verb.name));
    format!("there is no verb `{name}`{hint}")
}

/// `; did you mean …?` with the known word nearest to `word`, or nothing if none is near.
pub(crate) fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    // Edit distance is quadratic, and nothing this long is a typing mistake.
    let word: String = word.chars().take(100).collect();
    known
        .map(|candidate| (strsim::damerau_levenshtein(&word, candidate), candidate))
        .filter(|(distance, candidate)| *distance <= candidate.len().div_ceil(3))
        .min()
        .map_or_else(String::new, |(_, nearest)| {
            format!("; did you mean `{nearest}`?")
        })
}
