//! The items of one list or object, each with an identity, and the comments between them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Excerpt, outdent};
use crate::jsonc::{Scanner, comment_length};
use crate::{Fields, Value, jsonc};

/// A stretch of a text whose syntax is sound.
#[derive(Clone, Debug)]
pub(crate) struct Piece<'a> {
    pub(crate) text: &'a str,
    pub(crate) range: Range<usize>,
}

impl<'a> Piece<'a> {
    pub(crate) fn whole(text: &'a str) -> Self {
        let range = 0..text.len();
        Self { text, range }
    }

    pub(crate) fn as_str(&self) -> &'a str {
        &self.text[self.range.clone()]
    }

    /// A list or object like this one, with nothing in it.
    pub(crate) fn emptied(&self) -> Piece<'static> {
        Piece::whole(if self.is_list() { "[]" } else { "{}" })
    }

    pub(crate) fn is_list(&self) -> bool {
        self.as_str().starts_with('[')
    }

    /// Whether this is an entry that deletes a part or an inherited record.
    pub(crate) fn is_removal(&self) -> bool {
        let says_so = |fields: &Fields| fields.get("removed") == Some(&true.into());
        self.as_str().contains("removed") && self.value().as_object().is_some_and(says_so)
    }

    pub(crate) fn outdented(&self) -> String {
        outdent(self.as_str(), self.text, self.range.start)
    }

    pub(crate) fn value(&self) -> Value {
        jsonc::parse(self.as_str()).unwrap_or_default()
    }

    /// Whether two values have the same meaning and comments, however they are laid out.
    pub(crate) fn agrees(&self, other: &Piece) -> bool {
        let comments = |piece: &Piece| {
            let mut comments: Vec<_> = piece.comments().map(|found| found.words()).collect();
            comments.sort();
            comments
        };
        self.as_str() == other.as_str()
            || (self.value() == other.value() && comments(self) == comments(other))
    }

    /// A comment's text, whatever its indentation and line ends.
    pub(crate) fn words(&self) -> String {
        let lines: Vec<_> = self.as_str().lines().map(str::trim).collect();
        lines.join("\n")
    }

    fn comments(&self) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        let (text, Range { mut start, end }) = (self.text, self.range.clone());
        std::iter::from_fn(move || {
            loop {
                start += text[start..end].find(['"', '/'])?;
                if let Some(length) = comment_length(&text[start..]) {
                    start += length;
                    let range = start - length..start;
                    return Some(Piece { text, range });
                }
                let mut scanner = Scanner::at(text, start);
                scanner.skip().ok()?;
                start = scanner.offset();
            }
        })
    }
}

/// What makes an item the same one in another version: its name, and how many before it share that.
pub(crate) type Identity = (String, usize);

/// A member or an element.
pub(crate) struct Item<'a> {
    pub(crate) identity: Identity,
    /// Where its key starts, or else its value.
    pub(crate) start: usize,
    pub(crate) value: Piece<'a>,
}

impl Item<'_> {
    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.value.range.end
    }
}

/// Where a comment stands, in relation to the item that it belongs to or to its container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Seat {
    Opening,
    Above(usize),
    AfterKey(usize),
    Beside(usize),
    Closing,
}

impl Seat {
    pub(crate) fn item(self) -> Option<usize> {
        match self {
            Self::Above(item) | Self::AfterKey(item) | Self::Beside(item) => Some(item),
            Self::Opening | Self::Closing => None,
        }
    }

    /// The same seat by another item, if `find` has one.
    pub(crate) fn map(self, find: impl FnOnce(usize) -> Option<usize>) -> Option<Self> {
        match self {
            Self::Above(item) => find(item).map(Self::Above),
            Self::AfterKey(item) => find(item).map(Self::AfterKey),
            Self::Beside(item) => find(item).map(Self::Beside),
            Self::Opening | Self::Closing => Some(self),
        }
    }
}

/// One version of a list, an object or a whole file.
pub(crate) struct Layout<'a> {
    pub(crate) text: &'a str,
    /// What lies between the brackets.
    pub(crate) inside: Range<usize>,
    pub(crate) items: Vec<Item<'a>>,
    /// In the order of the text.
    pub(crate) comments: Vec<(Seat, Piece<'a>)>,
    indices: FxHashMap<Identity, usize>,
}

impl<'a> Layout<'a> {
    /// A file, whose one item is its root.
    pub(crate) fn of_file(text: &'a str) -> Self {
        let mut scanner = Scanner::new(text);
        scanner.peek();
        let start = scanner.offset();
        let root = scanner.skip().ok();
        let root = root.map(|()| (String::new(), start, start..scanner.offset()));
        Self::new(text, 0..text.len(), root.into_iter().collect())
    }

    /// An object, or a list whose elements all get a name from `name`.
    pub(crate) fn of(piece: &Piece<'a>, name: impl Fn(&Piece) -> Option<String>) -> Option<Self> {
        let (text, mut found) = (piece.text, Vec::new());
        let mut scanner = Scanner::at(text, piece.range.start);
        let mut item = |scanner: &mut Scanner, key: Option<&str>, start| {
            let value = scanner.offset();
            scanner.skip()?;
            let range = value..scanner.offset();
            let element = Piece { text, range };
            let named = key.map(Into::into).or_else(|| name(&element));
            found.push(named.map(|named| (named, start, element.range)));
            Ok(())
        };
        let scanned = if piece.is_list() {
            scanner.elements(|scanner| item(scanner, None, scanner.offset()))
        } else if piece.as_str().starts_with('{') {
            scanner.members(|scanner, key, start| item(scanner, Some(key), start))
        } else {
            return None;
        };
        let found = scanned.ok().and(found.into_iter().collect())?;
        let inside = piece.range.start + 1..piece.range.end - 1;
        Some(Self::new(text, inside, found))
    }

    /// The index here of the item that is `index` in `other`.
    pub(crate) fn find(&self, other: &Layout, index: usize) -> Option<usize> {
        self.indices.get(&other.items[index].identity).copied()
    }

    /// The indices of the comments that belong to an item.
    pub(crate) fn comments_of(&self, item: usize) -> Range<usize> {
        let rank = |seat: Seat| match seat {
            Seat::Opening => 0,
            seat => seat.item().map_or(usize::MAX, |item| item + 1),
        };
        let first = |wanted| (self.comments).partition_point(|(seat, _)| rank(*seat) < wanted);
        first(item + 1)..first(item + 2)
    }

    /// The same, less any that a blank line parts from the item, as it does a heading.
    pub(crate) fn close_comments_of(&self, item: usize) -> Range<usize> {
        let comments = self.comments_of(item);
        let is_parted = |index: &usize| {
            let (seat, comment) = &self.comments[*index];
            let rest = &self.text[comment.range.end..];
            let blank = &rest[..rest.len() - rest.trim_start().len()];
            *seat == Seat::Above(item) && blank.matches('\n').count() > 1
        };
        let last_parted = comments.clone().rfind(is_parted);
        last_parted.map_or(comments.start, |index| index + 1)..comments.end
    }

    /// Where some of the comments here lie.
    pub(crate) fn ranges(&self, comments: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
        comments
            .map(|index| self.comments[index].1.range.clone())
            .collect()
    }

    /// An item that reads `text`, with some of the comments here.
    pub(crate) fn excerpt(&self, text: String, comments: impl Iterator<Item = usize>) -> Excerpt {
        let mut excerpt = Excerpt {
            text,
            ..Excerpt::default()
        };
        for (seat, comment) in comments.map(|index| &self.comments[index]) {
            match seat {
                Seat::Above(_) => excerpt.above.push(comment.outdented()),
                Seat::Beside(_) => excerpt.beside.push(comment.outdented()),
                _ => {}
            }
        }
        excerpt
    }

    fn new(text: &'a str, inside: Range<usize>, found: Vec<(String, usize, Range<usize>)>) -> Self {
        let mut layout = Self {
            text,
            inside,
            items: Vec::new(),
            comments: Vec::new(),
            indices: FxHashMap::default(),
        };
        let mut counts = FxHashMap::default();
        let mut end = layout.inside.start;
        for (index, (name, start, range)) in found.into_iter().enumerate() {
            layout.read_gap(end..start, Seat::Above(index));
            let key = start..range.start;
            let after_key = Piece { text, range: key }.comments();
            (layout.comments).extend(after_key.map(|found| (Seat::AfterKey(index), found)));
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1);
            let identity = (name, *count.or_insert(0));
            layout.indices.insert(identity.clone(), index);
            end = range.end;
            let value = Piece { text, range };
            layout.items.push(Item {
                identity,
                start,
                value,
            });
        }
        layout.read_gap(end..layout.inside.end, Seat::Closing);
        layout
    }

    /// A comment that ends the line of what comes before belongs to that; any other, to `next`.
    fn read_gap(&mut self, gap: Range<usize>, next: Seat) {
        let (text, range) = (self.text, gap.clone());
        let previous = match self.items.len().checked_sub(1) {
            Some(index) => Seat::Beside(index),
            None if gap.start == 0 => next,
            None => Seat::Opening,
        };
        for comment in (Piece { text, range }).comments() {
            let trails = !text[gap.start..comment.range.start].contains('\n')
                && (next == Seat::Closing || text[gap.clone()].contains('\n'));
            let seat = if trails { previous } else { next };
            self.comments.push((seat, comment));
        }
    }
}

/// The text under `key`, if `piece` is an object that has one.
pub(crate) fn text_member(piece: &Piece, key: &str) -> Option<String> {
    let mut found = None;
    if piece.as_str().starts_with('{') {
        let mut scanner = Scanner::at(piece.text, piece.range.start);
        let scanned = scanner.members(|scanner, name, _| {
            if name != key || scanner.peek() != b'"' {
                return scanner.skip();
            }
            found = Some(scanner.string()?.into_owned());
            Ok(())
        });
        scanned.ok()?;
    }
    found
}
