//! Writes new values in the manner of the text around them.

use std::ops::Range;

use super::lines::{begins_line, comma_after, indentation};
use crate::Value;
use crate::jsonc::Node;
use crate::value::Quoted;

/// How many of a list's elements are searched for a habit.
const SAMPLE: usize = 8;

/// The habits of a text, at one place in it.
#[derive(Clone, Debug)]
pub(crate) struct Style<'a> {
    /// What follows a colon, or a comma within a line.
    pub(super) space: &'a str,
    /// What follows the opening brace of an object on one line.
    pub(super) padding: &'a str,
    /// One level of indentation; `None` where the whole text is on one line.
    pub(super) unit: Option<&'a str>,
    line_end: &'a str,
    indentation: String,
    /// Whether the last of a list of lines has a comma.
    pub(super) trailing_comma: bool,
    /// Whether objects have a line for each member.
    expanded: bool,
    /// Whether lists of numbers have a line for each, as formatters leave them.
    tall_numbers: bool,
}

impl<'a> Style<'a> {
    /// The habits of a document, from its root and the elements of its main list.
    pub(crate) fn of(text: &'a str, root: &Node, elements: &[Range<usize>]) -> Self {
        let first = root.children.first();
        let tight = first.is_some_and(|member| text[..member.value.start].ends_with(':'));
        let space = if tight { "" } else { " " };
        let unpadded = elements
            .first()
            .is_some_and(|first| text[first.start..].starts_with("{\""));
        let starts = root.children.iter().map(|member| member.start);
        let mut starts = starts.chain(elements.iter().map(|element| element.start));
        let unit = starts
            .find(|&start| begins_line(text, start))
            .map(|start| indentation(text, start))
            .or_else(|| text[root.value.clone()].contains('\n').then_some("  "));
        let last = elements
            .last()
            .cloned()
            .or(root.children.last().map(Node::span));
        Self {
            space,
            padding: if unpadded { "" } else { space },
            unit: unit.or((!tight && elements.is_empty()).then_some("  ")),
            line_end: "\n",
            indentation: String::new(),
            trailing_comma: last.is_some_and(|last| comma_after(text, last.end).is_some()),
            expanded: false,
            tall_numbers: elements
                .iter()
                .take(SAMPLE)
                .any(|element| has_tall_numbers(&text[element.clone()])),
        }
    }

    /// With the indentation and line end of the line that holds `offset`.
    pub(super) fn near(&self, text: &str, offset: usize) -> Self {
        // A text on one line would be searched whole for every edit.
        if self.unit.is_none() {
            return self.clone();
        }
        let end = text[offset..]
            .find('\n')
            .map(|length| offset + length)
            .or_else(|| text.rfind('\n'));
        let windows = end.is_some_and(|end| text[..end].ends_with('\r'));
        Self {
            line_end: if windows { "\r\n" } else { "\n" },
            indentation: indentation(text, offset).into(),
            ..self.clone()
        }
    }

    /// For a sibling of the item at `neighbour`.
    pub(super) fn beside(&self, text: &str, neighbour: &Range<usize>) -> Self {
        let inside = text[neighbour.clone()].strip_prefix('{');
        Self {
            expanded: inside.is_some_and(|inside| inside.starts_with(['\r', '\n'])),
            ..self.near(text, neighbour.start)
        }
    }

    /// One level further in.
    pub(super) fn deeper(&self) -> Self {
        Self {
            indentation: format!("{}{}", self.indentation, self.unit.unwrap_or_default()),
            ..self.clone()
        }
    }

    /// A line end and the next line's indentation.
    pub(super) fn new_line(&self) -> String {
        format!("{}{}", self.line_end, self.indentation)
    }

    pub(super) fn write(&self, value: &Value) -> String {
        match value {
            Value::List(elements) => {
                let items: Vec<_> = elements.iter().map(|element| (None, element)).collect();
                format!("[{}]", self.write_inside(&items))
            }
            Value::Object(fields) => {
                let items: Vec<_> = fields
                    .iter()
                    .map(|(key, value)| (Some(&**key), value))
                    .collect();
                format!("{{{}}}", self.write_inside(&items))
            }
            _ => value.to_string(),
        }
    }

    /// A member, or with no key an element.
    pub(super) fn write_item(&self, key: Option<&str>, value: &Value) -> String {
        match key {
            Some(key) => format!("{}:{}{}", Quoted(key), self.space, self.write(value)),
            None => self.write(value),
        }
    }

    /// What goes between brackets or braces. Objects in a list get a line each.
    pub(super) fn write_inside(&self, items: &[(Option<&str>, &Value)]) -> String {
        let (tall, padding) = match items.first() {
            None => return String::new(),
            Some((Some(_), _)) => (self.expanded, self.padding),
            Some((None, value)) => (value.as_object().is_some() || self.tall_numbers, ""),
        };
        let join = |style: &Self, gap: &str| {
            let written = items
                .iter()
                .map(|(key, value)| style.write_item(*key, value));
            written.collect::<Vec<_>>().join(&format!(",{gap}"))
        };
        if tall && self.unit.is_some() {
            let inner = self.deeper();
            let comma = if self.trailing_comma { "," } else { "" };
            let gap = inner.new_line();
            return format!("{gap}{}{comma}{}", join(&inner, &gap), self.new_line());
        }
        format!("{padding}{}{padding}", join(self, self.space))
    }
}

fn has_tall_numbers(text: &str) -> bool {
    let is_numeric = |letter: char| letter == '-' || letter.is_ascii_digit();
    let mut insides = text.split('[').skip(1);
    insides.any(|inside| {
        inside.starts_with(['\r', '\n']) && inside.trim_start().starts_with(is_numeric)
    })
}
