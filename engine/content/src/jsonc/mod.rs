//! JSON with comments and trailing commas.

mod node;
mod scanner;
mod skim;

pub(crate) use node::{Node, Step};
pub(crate) use scanner::{Fault, Scanner, comment_length};

use crate::Value;

/// Reads a whole text as one value.
pub(crate) fn parse(text: &str) -> Result<Value, Fault> {
    let mut scanner = Scanner::new(text);
    let value = scanner.value()?;
    scanner.finish()?;
    scanner
        .take_flaws()
        .into_iter()
        .next()
        .map_or(Ok(value), Err)
}
