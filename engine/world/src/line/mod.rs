//! Edits as console lines. Every [`Edit`] prints as a line that [`parse`] reads back as that edit.

mod arguments;
mod brushes;
mod faces;
mod materials;
mod objects;
mod print;
mod spawns;
mod terrain;
mod verbs;
mod water;
mod words;

pub use self::faces::faces_named;
pub use self::spawns::{RELOAD, SPAWN};
pub use self::verbs::VERBS;
pub use self::words::{quote, split};
use crate::{Edit, Scene};

/// A console verb that edits the map.
#[derive(Clone, Copy)]
pub struct Verb {
    /// Its first word.
    pub name: &'static str,
    /// What follows that word.
    pub usage: &'static str,
    /// One sentence on what it does.
    pub help: &'static str,
    /// Reads the words after the name. It changes nothing: the edits are for the server.
    pub parse: fn(&[String], &Scene) -> Result<Vec<Edit>, String>,
    /// Which word of the line, counting the name as the zeroth, is a closing JSON value.
    value_at: Option<usize>,
}

/// The verb of this name.
pub fn verb(name: &str) -> Option<&'static Verb> {
    VERBS.iter().find(|verb| verb.name == name)
}

/// The edits that a line asks for. A blank line or a comment asks for none.
pub fn parse(line: &str, scene: &Scene) -> Result<Vec<Edit>, String> {
    let words = split(line)?;
    let Some((name, arguments)) = words.split_first() else {
        return Ok(Vec::new());
    };
    let verb = verb(name).ok_or_else(|| format!("`{name}` is not a verb that edits the map"))?;
    (verb.parse)(arguments, scene)
}
