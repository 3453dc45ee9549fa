//! Adds and removes comments, and carries an item to another place with its own.

use std::ops::Range;

use super::lines::{
    after_spaces, before_spaces, begins_line, comma_after, end_of_quiet_line, indentation,
    line_end_at,
};
use super::{Splicer, Style, Surroundings};

/// An item as some text wrote it, with the comments that belong to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Excerpt {
    pub(crate) above: Vec<String>,
    /// From its key to the end of its value.
    pub(crate) text: String,
    pub(crate) beside: Vec<String>,
    /// What it left behind when it was deleted from the place that it now returns to.
    pub(crate) surroundings: Surroundings,
}

/// `piece`, which starts at `offset` of `text`, with plain line ends and less its line's indentation.
pub(crate) fn outdent(piece: &str, text: &str, offset: usize) -> String {
    if !piece.contains('\n') {
        return piece.into();
    }
    let margin = indentation(text, offset);
    let lines = piece.lines();
    let lines = lines.map(|line| line.strip_prefix(margin).unwrap_or(line));
    lines.collect::<Vec<_>>().join("\n")
}

impl Style<'_> {
    /// The reverse of [`outdent`], for this place.
    pub(super) fn indent(&self, piece: &str) -> String {
        piece.replace('\n', &self.new_line())
    }

    /// A comment and what parts it from the text that follows.
    pub(super) fn lead(&self, comment: &str, own_line: bool) -> String {
        if own_line || comment.starts_with("//") {
            self.indent(comment) + &self.new_line()
        } else {
            self.indent(comment) + " "
        }
    }
}

impl Splicer<'_> {
    /// Puts an outdented `piece` in place of the value at `range`.
    pub(crate) fn overwrite(&mut self, range: Range<usize>, piece: &str) {
        let written = self.style.near(self.text, range.start).indent(piece);
        self.replace(range, written);
    }

    /// Puts a comment before the item, comment or closer at `offset`.
    pub(crate) fn comment_before(&mut self, offset: usize, comment: &str) {
        let style = self.style.near(self.text, offset);
        let own_line = offset == 0 || begins_line(self.text, offset);
        if offset == self.text.len() && !own_line {
            // The last line may end in a comment, which would swallow this one.
            return self.replace(offset..offset, style.new_line() + &style.indent(comment));
        }
        let closes = own_line && self.text[offset..].starts_with([']', '}']);
        let step = style.unit.filter(|_| closes).unwrap_or_default();
        let written = format!("{step}{}", style.lead(comment, own_line));
        self.replace(offset..offset, written);
    }

    /// Puts a comment on the line of the value or opener that ends at `offset`.
    pub(crate) fn comment_after(&mut self, offset: usize, comment: &str) {
        let next = after_spaces(self.text, offset);
        let has_comma = self.text[next..].starts_with(',');
        let mut offset = if has_comma { next + 1 } else { offset };
        let style = self.style.near(self.text, offset);
        let mut written = format!(" {}", style.indent(comment));
        if comment.starts_with("//") {
            match end_of_quiet_line(self.text, offset) {
                Some(line_end) => offset = line_end,
                None => written += &style.new_line(),
            }
        }
        self.replace(offset..offset, written);
    }

    /// Removes a comment, and its line if nothing else is on it.
    pub(crate) fn remove_comment(&mut self, comment: Range<usize>) {
        if self.remove_lines(comment.clone()) {
            return;
        }
        let range = if begins_line(self.text, comment.start) {
            comment.start..after_spaces(self.text, comment.end)
        } else {
            before_spaces(self.text, comment.start)..comment.end
        };
        self.replace(range, "");
    }

    /// Removes the `comments` of an `item` that is being removed too.
    pub(crate) fn remove_comments_of(&mut self, item: Range<usize>, comments: &[Range<usize>]) {
        let mut end = item.end;
        for comment in comments {
            self.remove_comment(comment.clone());
            let between = self.text.get(end..comment.start);
            if between.is_some_and(|between| !between.contains('/')) {
                end = comment.end;
            }
        }
        if end > item.end && comma_after(self.text, end).is_none() {
            self.remove_lines(item.start..end);
        }
    }

    /// Removes the lines of `span` if nothing else is on them, and says whether it did.
    fn remove_lines(&mut self, span: Range<usize>) -> bool {
        let left = before_spaces(self.text, span.start);
        let right = after_spaces(self.text, span.end);
        let line_end = line_end_at(self.text, right);
        let line_end = line_end.filter(|_| left == 0 || begins_line(self.text, span.start));
        if let Some(line_end) = line_end {
            self.replace(left..right + line_end.len(), "");
        }
        line_end.is_some()
    }
}
