//! Which lines pass the filters, cut into rows that fit the view.

use std::collections::VecDeque;
use std::ops::Range;

use super::scrollback::Scrollback;

/// A stretch of a line.
pub(super) struct Row {
    pub serial: u64,
    pub bytes: Range<usize>,
}

/// What decides the rows.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Filter {
    /// By severity.
    pub hidden: [bool; 3],
    pub search: String,
    /// How many characters fit on a row.
    pub columns: usize,
}

/// The rows. A frame costs the lines that are new, unless the filter has changed.
#[derive(Default)]
pub(super) struct Rows {
    pub all: VecDeque<Row>,
    /// How many have left from the top, with the lines that the ring dropped.
    pub dropped: usize,
    filter: Filter,
    /// The first line that has not been looked at.
    next: u64,
}

impl Rows {
    pub(super) fn follow(&mut self, scrollback: &Scrollback, filter: &Filter) {
        if self.filter != *filter {
            self.filter = filter.clone();
            self.all.clear();
            self.next = 0;
        }
        let held = scrollback.serials();
        let dropped = self.all.partition_point(|row| row.serial < held.start);
        self.all.drain(..dropped);
        self.dropped += dropped;
        for serial in self.next.max(held.start)..held.end {
            let line = scrollback.line(serial);
            if filter.hidden[line.severity as usize] || find(&line.text, &filter.search).is_none() {
                continue;
            }
            let mut start = 0;
            loop {
                let end = start + row_length(&line.text[start..], filter.columns);
                let bytes = start..end;
                self.all.push_back(Row { serial, bytes });
                start = end;
                if end == line.text.len() {
                    break;
                }
            }
        }
        self.next = held.end;
    }
}

/// The bytes of `text` that fit in `columns`, up to a space or comma if one is in their later half.
fn row_length(text: &str, columns: usize) -> usize {
    let (mut used, mut opening) = (0, None);
    for (byte, character) in text.char_indices() {
        // What the monospaced face lacks comes from another, and may be twice as wide.
        used += if character < '\u{530}' { 1 } else { 2 };
        if used > columns && byte > 0 {
            return opening.unwrap_or(byte);
        }
        if matches!(character, ' ' | ',') && used * 2 > columns {
            opening = Some(byte + 1);
        }
    }
    text.len()
}

/// Where `wanted` first occurs in `text`, whatever the case of either.
pub(super) fn find(text: &str, wanted: &str) -> Option<usize> {
    if wanted.is_empty() {
        return Some(0);
    }
    if text.is_ascii() && wanted.is_ascii() {
        let mut stretches = text.as_bytes().windows(wanted.len());
        return stretches.position(|stretch| stretch.eq_ignore_ascii_case(wanted.as_bytes()));
    }
    text.char_indices().map(|(byte, _)| byte).find(|&byte| {
        let mut here = text[byte..].chars().flat_map(char::to_lowercase);
        let mut wanted = wanted.chars().flat_map(char::to_lowercase);
        wanted.all(|character| here.next() == Some(character))
    })
}
