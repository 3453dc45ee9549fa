//! Removes and inserts the items of one list or object, and keeps its commas right.

use std::ops::Range;

use super::lines::{
    after_spaces, before_spaces, begins_line, comma_after, end_of_quiet_line, line_end_at,
};
use super::{Excerpt, Splicer, Style};
use crate::Value;

/// A new member or element.
pub(crate) struct Insertion<'a> {
    /// How many of the existing items come before it.
    pub(crate) before: usize,
    pub(crate) key: Option<&'a str>,
    pub(crate) value: &'a Value,
    /// The item's own text, if it has one, to write in place of the key and the value.
    pub(crate) excerpt: Option<&'a Excerpt>,
}

impl Splicer<'_> {
    /// Changes which `items` the container at `range` holds. `removed` and `insertions` are in order.
    pub(crate) fn rearrange(
        &mut self,
        range: Range<usize>,
        items: &[Range<usize>],
        removed: &[usize],
        insertions: &[Insertion],
    ) {
        let inside = range.start + 1..range.end - 1;
        let Some(last) = items.last() else {
            return self.fill(inside, insertions);
        };
        // Comments part the runs, so that they are left standing.
        let touching = |a: &usize, b: &usize| {
            a + 1 == *b && !self.text[items[*a].end..items[*b].start].contains('/')
        };
        let runs: Vec<_> = removed.chunk_by(touching).collect();
        for run in &runs {
            self.remove(items[run[0]].start..items[run[run.len() - 1]].end);
        }
        if removed.len() == items.len() && insertions.is_empty() && runs.len() == 1 {
            let margins = [inside.start..items[0].start, last.end..inside.end];
            if !margins
                .into_iter()
                .any(|margin| self.text[margin].contains('/'))
            {
                self.replace(inside.clone(), "");
            }
        }

        let kept_before =
            |end: usize| (0..end).rfind(|index| removed.binary_search(index).is_err());
        let last_kept = kept_before(items.len());
        let trailing_comma = comma_after(self.text, last.end).is_some();
        let mut ends_as_it_should = trailing_comma;
        let anchored: Vec<_> = insertions
            .iter()
            .map(|new| (kept_before(new.before), new))
            .collect();
        for group in anchored.chunk_by(|a, b| a.0 == b.0) {
            let anchor = group[0].0;
            let group: Vec<_> = group.iter().map(|(_, new)| *new).collect();
            let comma = trailing_comma || anchor != last_kept;
            match anchor {
                Some(anchor) => self.insert_after(&items[anchor..], &group, comma),
                None => self.insert_first(inside.start, &items[0], &group, comma),
            }
            ends_as_it_should |= anchor == last_kept;
        }
        if let Some(index) = last_kept.filter(|_| !ends_as_it_should) {
            self.remove_comma(items[index].end);
        }
    }

    /// Removes some items and their comma, and their lines if nothing else is on them.
    fn remove(&mut self, span: Range<usize>) {
        let text = self.text;
        let mut end = span.end;
        match comma_after(text, end) {
            Some(comma) if !text[end..comma].contains('/') => end = comma + 1,
            _ => self.remove_comma(end),
        }
        let (left, right) = (before_spaces(text, span.start), after_spaces(text, end));
        let range = match line_end_at(text, right) {
            Some(line_end) if begins_line(text, span.start) => left..right + line_end.len(),
            Some(_) => left..right,
            None if text[right..].starts_with([']', '}']) => {
                // The closer comes up to the line above, unless a comment might swallow it there.
                let above = text[..left].trim_end();
                let commented = above
                    .rsplit(['\n', '\r'])
                    .next()
                    .is_some_and(|line| line.contains("//"));
                if begins_line(text, span.start) && commented {
                    span.start..right
                } else {
                    above.len()..end
                }
            }
            None => span.start..right,
        };
        self.replace(range, "");
    }

    fn remove_comma(&mut self, after: usize) {
        if let Some(comma) = comma_after(self.text, after) {
            self.replace(comma..comma + 1, "");
        }
    }

    /// Inserts after the first of `items`. `comma` says whether one must follow the last insertion.
    fn insert_after(&mut self, items: &[Range<usize>], group: &[&Insertion], comma: bool) {
        let (text, anchor) = (self.text, &items[0]);
        let style = self.style.beside(text, anchor);
        let shares_line = items
            .get(1)
            .is_some_and(|next| !text[anchor.end..next.start].contains('\n'));
        let own_line = begins_line(text, anchor.start) && !shares_line;
        let gap = if own_line {
            style.new_line()
        } else {
            style.space.into()
        };
        let old_comma = comma_after(text, anchor.end);
        let line_end = end_of_quiet_line(text, old_comma.map_or(anchor.end, |comma| comma + 1));
        if let Some(line_end) = line_end.filter(|_| own_line) {
            if old_comma.is_none() {
                self.insert(anchor.end, ",".into());
            }
            return self.insert_lines(line_end, &style, group, comma);
        }
        let written = join(&style, group, &gap);
        self.insert(anchor.end, format!(",{gap}{written}"));
        if !comma {
            self.remove_comma(anchor.end);
        }
    }

    fn insert_first(
        &mut self,
        inside: usize,
        first: &Range<usize>,
        group: &[&Insertion],
        comma: bool,
    ) {
        let style = self.style.beside(self.text, first);
        match end_of_quiet_line(self.text, inside) {
            Some(line_end) => self.insert_lines(line_end, &style, group, comma),
            None => {
                let (comma, space) = if comma { (",", style.space) } else { ("", "") };
                let written = join(&style, group, style.space);
                self.insert(first.start, format!("{written}{comma}{space}"));
            }
        }
    }

    /// Inserts into a container that holds nothing but blank space and comments.
    fn fill(&mut self, inside: Range<usize>, insertions: &[Insertion]) {
        if insertions.is_empty() {
            return;
        }
        let style = self.style.near(self.text, inside.start);
        let group: Vec<_> = insertions.iter().collect();
        if let Some(line_end) = end_of_quiet_line(self.text, inside.start) {
            return self.insert_lines(line_end, &style.deeper(), &group, style.trailing_comma);
        }
        let written = if insertions.iter().all(|new| new.excerpt.is_none()) {
            let items: Vec<_> = insertions.iter().map(|new| (new.key, new.value)).collect();
            style.write_inside(&items)
        } else if style.unit.is_none() {
            join(&style, &group, style.space)
        } else if insertions[0].key.is_some() {
            format!(
                "{0}{1}{0}",
                style.padding,
                join(&style, &group, style.space)
            )
        } else {
            lines(&style.deeper(), &group, style.trailing_comma) + &style.new_line()
        };
        let blank = self.text[inside.clone()].trim().is_empty();
        let end = if blank { inside.end } else { inside.start };
        self.replace(inside.start..end, written);
    }

    /// Inserts after the line that ends at `start`. An item that returns goes between its old lines.
    fn insert_lines(&mut self, start: usize, style: &Style, group: &[&Insertion], comma: bool) {
        let (mut written, mut end) = (String::new(), start);
        for (index, &new) in group.iter().enumerate() {
            let around = new.excerpt.map(|excerpt| &excerpt.surroundings);
            let seat = around.map_or(end, |around| around.past_lead(self.text, end));
            written += &self.text[end..seat];
            written += &lines(style, &[new], comma || index + 1 < group.len());
            end = seat;
            if let Some((trail, line)) = around.and_then(|it| it.stranded(self.text, seat)) {
                written += trail;
                end = line.end;
            }
        }
        self.replace(start..end, written);
    }

    fn insert(&mut self, offset: usize, text: String) {
        self.replace(offset..offset, text);
    }
}

/// Each insertion on a new line, for a place where a line end follows.
fn lines(style: &Style, group: &[&Insertion], last_comma: bool) -> String {
    let mut text = String::new();
    for (index, new) in group.iter().enumerate() {
        text += &style.new_line();
        for comment in new.excerpt.iter().flat_map(|excerpt| &excerpt.above) {
            text += &style.lead(comment, true);
        }
        text += &new.write(style);
        if last_comma || index + 1 < group.len() {
            text.push(',');
        }
        for comment in new.excerpt.iter().flat_map(|excerpt| &excerpt.beside) {
            text += &format!(" {}", style.indent(comment));
        }
    }
    text
}

/// The insertions, for a place where more may follow on the line. Comments go before their items.
fn join(style: &Style, group: &[&Insertion], gap: &str) -> String {
    let written = group.iter().map(|new| {
        let comments = new.excerpt.iter();
        let comments = comments.flat_map(|excerpt| excerpt.above.iter().chain(&excerpt.beside));
        let comments = comments.map(|comment| style.lead(comment, false));
        comments.collect::<String>() + &new.write(style)
    });
    written.collect::<Vec<_>>().join(&format!(",{gap}"))
}

impl Insertion<'_> {
    fn write(&self, style: &Style) -> String {
        match self.excerpt {
            Some(excerpt) => style.indent(&excerpt.text),
            None => style.write_item(self.key, self.value),
        }
    }
}
