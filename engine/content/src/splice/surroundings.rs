//! What a deleted item leaves standing around it, so that it can go back between the same lines.

use std::ops::Range;

use super::lines::{after_spaces, begins_line, comma_after, end_of_quiet_line, line_end_at};
use super::{Layout, Piece};

/// The comments and blank lines around an item.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    /// The lines between the item before and this one, each with the line end that precedes it.
    lead: String,
    /// The comments that end the item's line. A deletion leaves them on a line of their own.
    trail: String,
}

impl Surroundings {
    /// An item in its surroundings, as one text for [`Self::split`].
    pub(crate) fn with_item(layout: &Layout, index: usize) -> String {
        let (text, item) = (layout.text, &layout.items[index]);
        let past_comma = |end| comma_after(text, end).map_or(end, |comma| comma + 1);
        let previous = index.checked_sub(1).map(|index| layout.items[index].span());
        let start = previous.map_or(layout.inside.start, |span| past_comma(span.end));
        let lead = end_of_quiet_line(text, start).filter(|_| begins_line(text, item.start));
        let lead = lead.and_then(|start| text[start..item.start].rsplit_once('\n'));
        let lead = lead.map_or("", |(lead, _)| lead.strip_suffix('\r').unwrap_or(lead));
        let end = past_comma(item.span().end);
        let trail = end_of_quiet_line(text, end).map_or("", |line_end| &text[end..line_end]);
        format!("{lead}\n{}{trail}", item.value.outdented())
    }

    /// Parts a value from what surrounds it.
    pub(crate) fn split(text: &str) -> Option<(Piece<'_>, Self)> {
        let value = Layout::of_file(text).items.pop()?.value;
        let lead = text[..value.range.start].strip_suffix('\n');
        let surroundings = Self {
            lead: lead.unwrap_or_default().into(),
            trail: text[value.range.end..].into(),
        };
        Some((value, surroundings))
    }

    /// Where the lead ends, if it still follows the line that ends at `offset`; or else `offset`.
    pub(super) fn past_lead(&self, text: &str, offset: usize) -> usize {
        let end = offset + self.lead.len();
        let stands = text[offset..].starts_with(&self.lead) && line_end_at(text, end).is_some();
        if stands { end } else { offset }
    }

    /// The trail and the stretch that it fills, if it is the line after the one ending at `offset`.
    pub(super) fn stranded(&self, text: &str, offset: usize) -> Option<(&str, Range<usize>)> {
        let comments = Some(self.trail.trim_start()).filter(|it| !it.is_empty())?;
        let start = after_spaces(text, offset + line_end_at(text, offset)?.len());
        let end = start + comments.len();
        let stands = text[start..].starts_with(comments) && line_end_at(text, end).is_some();
        stands.then_some((&*self.trail, offset..end))
    }
}
