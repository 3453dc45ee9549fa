//! The splicer: changes values in a JSONC text and carries every other byte through.
//!
//! A caller says what a value was and what it is to be. The splicer finds the least that differs.

mod comments;
mod container;
mod layout;
mod lines;
mod markers;
mod style;
mod surroundings;

use std::ops::Range;

pub(crate) use comments::{Excerpt, outdent};
pub(crate) use container::Insertion;
pub(crate) use layout::{Layout, Piece, Seat, text_member};
pub(crate) use markers::Marked;
pub(crate) use style::Style;
pub(crate) use surroundings::Surroundings;

use crate::Value;
use crate::jsonc::Node;

/// Replacements in one text, all addressed by its original offsets.
pub(crate) struct Splicer<'a> {
    text: &'a str,
    style: Style<'a>,
    replacements: Vec<(Range<usize>, String)>,
}

impl<'a> Splicer<'a> {
    pub(crate) fn new(text: &'a str, style: Style<'a>) -> Self {
        let replacements = Vec::new();
        Self {
            text,
            style,
            replacements,
        }
    }

    /// Makes `node`, which reads as `old`, read as `new`.
    pub(crate) fn change(&mut self, node: &Node, old: &Value, new: &Value) {
        match (old, new) {
            _ if old == new => {}
            (Value::Object(_), Value::Object(_)) | (Value::List(_), Value::List(_)) => {
                self.change_children(node, &children(old), &children(new));
            }
            _ => {
                let written = self.style.near(self.text, node.start).write(new);
                self.replace(node.value.clone(), written);
            }
        }
    }

    /// Whether the text is as it was.
    pub(crate) fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }

    /// The new text, in order.
    pub(crate) fn pieces(&mut self) -> Vec<&str> {
        self.sort();
        self.within(0..self.text.len())
    }

    /// What has become of `range`, which no replacement straddles.
    pub(crate) fn spliced(&mut self, range: Range<usize>) -> String {
        self.sort();
        self.within(range).concat()
    }

    /// A splicer for `text`, with the habits of this one.
    pub(crate) fn like<'b>(&self, text: &'b str) -> Splicer<'b>
    where
        'a: 'b,
    {
        Splicer::new(text, self.style.clone())
    }

    fn sort(&mut self) {
        self.replacements
            .sort_by_key(|(range, _)| (range.start, range.end));
    }

    /// The pieces that `region` becomes, once the replacements are sorted.
    fn within(&self, region: Range<usize>) -> Vec<&str> {
        let first = |offset| (self.replacements).partition_point(|(range, _)| range.start < offset);
        let end = region.end + usize::from(region.end == self.text.len());
        let (mut pieces, mut carried) = (Vec::new(), region.start);
        for (range, replacement) in &self.replacements[first(region.start)..first(end)] {
            // An insertion may fall in the blank space that a removal takes with it.
            pieces.extend([&self.text[carried..range.start.max(carried)], replacement]);
            carried = range.end.max(carried);
        }
        pieces.push(&self.text[carried..region.end]);
        pieces
    }

    /// Keeps the children that both have, in order; removes and inserts the rest.
    fn change_children(&mut self, node: &Node, old: &[Child], new: &[Child]) {
        let (mut removed, mut insertions, mut next) = (Vec::new(), Vec::new(), 0);
        for (position, child) in new.iter().enumerate() {
            let same = |other: &Child| other.identity == child.identity;
            let mut found = old[next..].iter().position(same);
            if child.identity.is_none() && old.len() != new.len() {
                // A list that grew or shrank keeps the elements that are still in it.
                let equal = old[next..]
                    .iter()
                    .position(|other| other.value == child.value);
                let wanted_later = |other: &Child| {
                    new[position..]
                        .iter()
                        .any(|later| later.value == other.value)
                };
                found = equal.or(found.filter(|skipped| !wanted_later(&old[next + skipped])));
            }
            match found.map(|skipped| next + skipped) {
                Some(index) => {
                    removed.extend(next..index);
                    self.change(&node.children[index], old[index].value, child.value);
                    next = index + 1;
                }
                None => insertions.push(Insertion {
                    before: next,
                    key: child.key,
                    value: child.value,
                    excerpt: None,
                }),
            }
        }
        removed.extend(next..old.len());
        let items: Vec<_> = node.children.iter().map(Node::span).collect();
        self.rearrange(node.value.clone(), &items, &removed, &insertions);
    }

    fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.replacements.push((range, text.into()));
    }
}

/// A member or an element.
struct Child<'a> {
    key: Option<&'a str>,
    /// What makes it the same child after a change: its key, or what an object in a list calls itself.
    identity: Option<&'a str>,
    value: &'a Value,
}

fn children(container: &Value) -> Vec<Child<'_>> {
    let members = container
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.iter());
    let members = members.map(|(key, value)| Child {
        key: Some(key),
        identity: Some(key),
        value,
    });
    let elements = container.as_list().into_iter().flatten().map(|value| {
        let named = |key| value.as_object()?.get(key)?.as_str();
        let identity = ["id", "path", "$type"].into_iter().find_map(named);
        Child {
            key: None,
            identity,
            value,
        }
    });
    members.chain(elements).collect()
}
