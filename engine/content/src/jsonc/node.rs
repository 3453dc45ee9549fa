//! Where each key and value of one piece of a text lies.

use std::ops::Range;
use std::sync::Arc;

use json_spanned_value::{Settings, Value as Parsed, spanned};

use super::{Fault, Scanner, comment_length};

/// One step down into a value.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Key(Arc<str>),
    Index(usize),
}

/// The bytes of a value, and of everything in it.
#[derive(Debug, Default)]
pub(crate) struct Node {
    /// Its key, if it is a member of an object.
    pub(crate) key: Option<String>,
    /// Where its key starts, or else its value.
    pub(crate) start: usize,
    pub(crate) value: Range<usize>,
    /// Its members or elements, in the order of the text.
    pub(crate) children: Vec<Node>,
}

impl Node {
    /// Parses the value that lies at `range` of `text`.
    pub(crate) fn parse(text: &str, range: Range<usize>) -> Result<Self, Fault> {
        let settings = Settings {
            allow_trailing_comma: true,
            ..Settings::default()
        };
        // The space gives a bare number the byte of lookahead that its span counts on.
        let bare = without_comments(&text[range.clone()]) + " ";
        match json_spanned_value::from_str_with_settings(&bare, &settings) {
            Ok(parsed) => Ok(Self::new(&parsed, range.start)),
            Err(error) => Err(Fault {
                offset: range.start,
                message: error.to_string(),
            }),
        }
    }

    /// From its key to the end of its value.
    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.value.end
    }

    pub(crate) fn member(&self, key: &str) -> Option<&Self> {
        self.children
            .iter()
            .find(|child| child.key.as_deref() == Some(key))
    }

    /// The node at the end of `path`, or the last one along it that exists.
    pub(crate) fn follow<'a>(&self, path: impl IntoIterator<Item = &'a Step>) -> &Self {
        let mut node = self;
        for step in path {
            let child = match step {
                Step::Key(key) => node.member(key),
                Step::Index(index) => node.children.get(*index),
            };
            let Some(child) = child else { break };
            node = child;
        }
        node
    }

    /// Whether a comment lies between its children, rather than in one.
    pub(crate) fn has_comment(&self, text: &str) -> bool {
        let starts = std::iter::once(self.value.start)
            .chain(self.children.iter().map(|child| child.value.end));
        let ends = self
            .children
            .iter()
            .map(|child| child.start)
            .chain([self.value.end]);
        starts
            .zip(ends)
            .any(|(start, end)| text[start..end].contains('/'))
    }

    fn new(parsed: &spanned::Value, base: usize) -> Self {
        let mut children: Vec<Self> = match parsed.get_ref() {
            Parsed::Array(elements) => elements
                .iter()
                .map(|element| Self::new(element, base))
                .collect(),
            Parsed::Object(members) => {
                let member = |(key, value): (&spanned::String, _)| Self {
                    key: Some(key.get_ref().clone()),
                    start: base + key.start(),
                    ..Self::new(value, base)
                };
                members.iter().map(member).collect()
            }
            _ => Vec::new(),
        };
        children.sort_by_key(|child| child.start);
        Self {
            key: None,
            start: base + parsed.start(),
            value: base + parsed.start()..base + parsed.end(),
            children,
        }
    }
}

/// Spaces in place of comments, since json-spanned-value takes `/*/` for a whole one.
fn without_comments(text: &str) -> String {
    let mut bare = String::with_capacity(text.len() + 1);
    while let Some(run) = text[bare.len()..].find(['"', '/']) {
        let start = bare.len() + run;
        bare.push_str(&text[bare.len()..start]);
        if let Some(length) = comment_length(&text[start..]) {
            bare.extend(std::iter::repeat_n(' ', length));
            continue;
        }
        let mut scanner = Scanner::at(text, start);
        if scanner.skip().is_err() {
            break;
        }
        bare.push_str(&text[start..scanner.offset()]);
    }
    bare.push_str(&text[bare.len()..]);
    bare
}
