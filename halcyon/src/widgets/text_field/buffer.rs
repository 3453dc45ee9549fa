//! Text being edited: its selection, movement by grapheme and word, and its own undo.

use std::collections::VecDeque;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

const UNDO_STEPS: usize = 200;

/// The kind of an edit. A run of one kind, other than `Whole`, is undone in one step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EditKind {
    Typing,
    Erasing,
    Whole,
}

/// Text with a selection between two byte offsets.
#[derive(Clone, Default)]
struct Snapshot {
    text: String,
    anchor: usize,
    caret: usize,
}

#[derive(Default)]
pub(super) struct Buffer {
    now: Snapshot,
    undo: VecDeque<Snapshot>,
    redo: Vec<Snapshot>,
    open_run: Option<EditKind>,
    /// Rises with every change of the text.
    revision: u64,
}

impl Buffer {
    pub(super) fn text(&self) -> &str {
        &self.now.text
    }

    pub(super) fn caret(&self) -> usize {
        self.now.caret
    }

    pub(super) fn anchor(&self) -> usize {
        self.now.anchor
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn selection(&self) -> Range<usize> {
        self.now.anchor.min(self.now.caret)..self.now.anchor.max(self.now.caret)
    }

    /// Starts again from `text`, with no history. A selection of everything stays one.
    pub(super) fn reset(&mut self, text: &str) {
        let everything = !self.text().is_empty() && self.selection().len() == self.text().len();
        text.clone_into(&mut self.now.text);
        self.select(if everything { 0 } else { text.len() }, text.len());
        self.undo.clear();
        self.redo.clear();
        self.revision += 1;
    }

    pub(super) fn select(&mut self, anchor: usize, caret: usize) {
        self.now.anchor = self.text().floor_char_boundary(anchor);
        self.now.caret = self.text().floor_char_boundary(caret);
        self.open_run = None;
    }

    pub(super) fn select_all(&mut self) {
        self.select(0, self.text().len());
    }

    pub(super) fn move_to(&mut self, caret: usize, extend: bool) {
        self.select(if extend { self.now.anchor } else { caret }, caret);
    }

    /// Replaces `range` with `text` and leaves the caret after it.
    pub(super) fn replace(&mut self, range: Range<usize>, text: &str, kind: EditKind) {
        if range.is_empty() && text.is_empty() {
            return;
        }
        if self.open_run != Some(kind) || kind == EditKind::Whole {
            if self.undo.len() == UNDO_STEPS {
                self.undo.pop_front();
            }
            self.undo.push_back(self.now.clone());
        }
        self.redo.clear();
        let end = range.start + text.len();
        self.now.text.replace_range(range, text);
        self.select(end, end);
        // A space ends a run, so that undo takes back a word at a time.
        self.open_run = Some(kind).filter(|_| !text.ends_with(' '));
        self.revision += 1;
    }

    /// Erases the selection or, if there is none, from the caret to `otherwise`.
    pub(super) fn erase(&mut self, otherwise: usize) {
        let mut range = self.selection();
        if range.is_empty() {
            range = range.start.min(otherwise)..range.end.max(otherwise);
        }
        self.replace(range, "", EditKind::Erasing);
    }

    pub(super) fn undo(&mut self) {
        if let Some(earlier) = self.undo.pop_back() {
            let left = self.restore(earlier);
            self.redo.push(left);
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(later) = self.redo.pop() {
            let left = self.restore(later);
            self.undo.push_back(left);
        }
    }

    /// The next grapheme boundary after the caret, or before it.
    pub(super) fn grapheme_boundary(&self, forwards: bool) -> usize {
        let (before, after) = self.text().split_at(self.caret());
        if forwards {
            before.len() + after.graphemes(true).next().map_or(0, str::len)
        } else {
            before.len() - before.graphemes(true).next_back().map_or(0, str::len)
        }
    }

    /// The end of the word after the caret, or the start of the word before it.
    pub(super) fn word_boundary(&self, forwards: bool) -> usize {
        let (text, caret) = (self.text(), self.caret());
        let words = pieces(text).filter(|piece| class(&text[piece.clone()]) == Class::Word);
        if forwards {
            let mut ends = words.map(|word| word.end);
            ends.find(|&end| end > caret).unwrap_or(text.len())
        } else {
            let starts = words.map(|word| word.start);
            starts
                .take_while(|&start| start < caret)
                .last()
                .unwrap_or(0)
        }
    }

    /// The word at `byte`, or else the run of spaces or punctuation there.
    pub(super) fn word_at(&self, byte: usize) -> Range<usize> {
        let text = self.text();
        let touching = pieces(text).filter(|piece| (piece.start..=piece.end).contains(&byte));
        let best = touching.max_by_key(|piece| class(&text[piece.clone()]) == Class::Word);
        best.unwrap_or(byte..byte)
    }

    fn restore(&mut self, snapshot: Snapshot) -> Snapshot {
        self.open_run = None;
        self.revision += 1;
        std::mem::replace(&mut self.now, snapshot)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Word,
    Space,
    Other,
}

fn class(text: &str) -> Class {
    match text.chars().next() {
        Some(first) if first.is_alphanumeric() || first == '_' => Class::Word,
        Some(first) if first.is_whitespace() => Class::Space,
        _ => Class::Other,
    }
}

/// Runs of graphemes of one class. Unicode's word rules would take `core:maps.town` as one word.
fn pieces(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut graphemes = text.grapheme_indices(true).peekable();
    std::iter::from_fn(move || {
        let (start, first) = graphemes.next()?;
        let alike = |(_, next): &(usize, &str)| class(next) == class(first);
        while graphemes.next_if(alike).is_some() {}
        Some(start..graphemes.peek().map_or(text.len(), |&(end, _)| end))
    })
}
