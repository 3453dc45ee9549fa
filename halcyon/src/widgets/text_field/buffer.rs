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

/// One replacement, as it is taken back: the `length` bytes at `start` become `text` again.
struct Splice {
    start: usize,
    length: usize,
    text: String,
}

/// What one undo or redo does: its splices, last first, and the selection that it leaves.
struct Step {
    splices: Vec<Splice>,
    anchor: usize,
    caret: usize,
}

/// Text with a selection between two byte offsets.
#[derive(Default)]
pub(crate) struct Buffer {
    text: String,
    anchor: usize,
    caret: usize,
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    open_run: Option<EditKind>,
    /// Rises with every change of the text.
    revision: u64,
}

impl Buffer {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn caret(&self) -> usize {
        self.caret
    }

    pub(super) fn anchor(&self) -> usize {
        self.anchor
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn selection(&self) -> Range<usize> {
        self.anchor.min(self.caret)..self.anchor.max(self.caret)
    }

    /// Starts again from `text`, with no history. A selection of everything stays one.
    pub(crate) fn reset(&mut self, text: &str) {
        let everything = !self.text().is_empty() && self.selection().len() == self.text().len();
        text.clone_into(&mut self.text);
        self.select(if everything { 0 } else { text.len() }, text.len());
        self.undo.clear();
        self.redo.clear();
        self.revision += 1;
    }

    pub(crate) fn select(&mut self, anchor: usize, caret: usize) {
        self.anchor = self.text().floor_char_boundary(anchor);
        self.caret = self.text().floor_char_boundary(caret);
        self.open_run = None;
    }

    pub(crate) fn select_all(&mut self) {
        self.select(0, self.text().len());
    }

    pub(super) fn move_to(&mut self, caret: usize, extend: bool) {
        self.select(if extend { self.anchor } else { caret }, caret);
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
            self.undo.push_back(self.empty_step());
        }
        self.redo.clear();
        let end = range.start + text.len();
        let splice = self.splice(range, text);
        let step = self.undo.back_mut().expect("an open run has a step");
        step.splices.push(splice);
        self.select(end, end);
        // A space ends a run, so that undo takes back a word at a time.
        self.open_run = Some(kind).filter(|_| !text.ends_with([' ', '\n']));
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
        let (before, after) = self.text.split_at(self.caret);
        if forwards {
            self.caret + length_through_word(after.graphemes(true))
        } else {
            self.caret - length_through_word(before.graphemes(true).rev())
        }
    }

    /// The word at `byte`, or else the run of spaces or punctuation there.
    pub(super) fn word_at(&self, byte: usize) -> Range<usize> {
        let line = self.line_at(byte);
        let text = self.text[line.clone()].trim_end_matches(['\r', '\n']);
        let within = byte - line.start;
        let touching = pieces(text).filter(|piece| (piece.start..=piece.end).contains(&within));
        let best = touching.max_by_key(|piece| class(&text[piece.clone()]) == Class::Word);
        best.map_or(byte..byte, |word| {
            line.start + word.start..line.start + word.end
        })
    }

    /// The unwrapped line at `byte`, with its line end.
    pub(super) fn line_at(&self, byte: usize) -> Range<usize> {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(byte));
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        start..before.len() + after.find('\n').map_or(after.len(), |end| end + 1)
    }

    fn empty_step(&self) -> Step {
        Step {
            splices: Vec::new(),
            anchor: self.anchor,
            caret: self.caret,
        }
    }

    /// Replaces `range`, and returns the splice that takes that back.
    fn splice(&mut self, range: Range<usize>, text: &str) -> Splice {
        let inverse = Splice {
            start: range.start,
            length: text.len(),
            text: self.text[range.clone()].to_owned(),
        };
        self.text.replace_range(range, text);
        inverse
    }

    /// Carries out `step`, and returns the step that takes that back.
    fn restore(&mut self, step: Step) -> Step {
        let mut inverse = self.empty_step();
        for splice in step.splices.iter().rev() {
            let range = splice.start..splice.start + splice.length;
            inverse.splices.push(self.splice(range, &splice.text));
        }
        self.select(step.anchor, step.caret);
        self.revision += 1;
        inverse
    }
}

/// The bytes up to the far end of the first word among `graphemes`.
fn length_through_word<'a>(graphemes: impl Iterator<Item = &'a str>) -> usize {
    let mut in_word = false;
    let passed = graphemes.take_while(|grapheme| {
        let is_word = class(grapheme) == Class::Word;
        !std::mem::replace(&mut in_word, is_word) || is_word
    });
    passed.map(str::len).sum()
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
