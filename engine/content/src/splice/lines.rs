//! Questions about the blank space and comments around a place in a text.

use crate::jsonc::{Scanner, comment_length};

const SPACES: [char; 2] = [' ', '\t'];

/// Where the spaces that end at `offset` start.
pub(super) fn before_spaces(text: &str, offset: usize) -> usize {
    text[..offset].trim_end_matches(SPACES).len()
}

/// Where the spaces that start at `offset` end.
pub(super) fn after_spaces(text: &str, offset: usize) -> usize {
    text.len() - text[offset..].trim_start_matches(SPACES).len()
}

/// Whether only spaces come before `offset` on its line.
pub(super) fn begins_line(text: &str, offset: usize) -> bool {
    text[..before_spaces(text, offset)].ends_with('\n')
}

/// The spaces that begin the line that holds `offset`.
pub(super) fn indentation(text: &str, offset: usize) -> &str {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    &text[start..after_spaces(text, start)]
}

/// The line end that starts at `offset`, if one does.
pub(super) fn line_end_at(text: &str, offset: usize) -> Option<&'static str> {
    ["\r\n", "\n"]
        .into_iter()
        .find(|end| text[offset..].starts_with(end))
}

/// Where the line ends, if only spaces and comments follow `offset` on it.
pub(super) fn end_of_quiet_line(text: &str, offset: usize) -> Option<usize> {
    let mut offset = after_spaces(text, offset);
    while let Some(length) = comment_length(&text[offset..]) {
        offset = after_spaces(text, offset + length);
    }
    line_end_at(text, offset).map(|_| offset)
}

/// The comma that follows the value that ends at `offset`, if one does.
pub(super) fn comma_after(text: &str, offset: usize) -> Option<usize> {
    let mut scanner = Scanner::at(text, offset);
    (scanner.peek() == b',').then(|| scanner.offset())
}
