//! Shows two ways of splicing one text as one text, with git's markers where they differ.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Splicer;

/// A text with conflict markers.
#[derive(Default)]
pub(crate) struct Marked {
    pub(crate) text: String,
    /// For each conflict, where it ended in the original text, and the line of its first marker.
    conflicts: Vec<(usize, u32)>,
    lines: usize,
}

impl Marked {
    /// What `ours` and `theirs` make of the text that both splice.
    pub(crate) fn of_splices(ours: &mut Splicer, theirs: &mut Splicer, line_end: &str) -> Self {
        let (mut marked, mut carried) = (Self::default(), 0);
        ours.sort();
        theirs.sort();
        let text = ours.text;
        for region in regions(ours, theirs) {
            marked.push(&text[carried..region.start]);
            let sides = [&*ours, &*theirs].map(|side| side.within(region.clone()).concat());
            marked.push_both(&sides[0], &sides[1], region.end, line_end);
            carried = region.end;
        }
        marked.push(&text[carried..]);
        marked
    }

    /// Two whole texts, with one conflict from the first line that differs to the last.
    pub(crate) fn of_texts(ours: &str, theirs: &str, line_end: &str) -> Self {
        let mut marked = Self::default();
        marked.push_both(ours, theirs, ours.len(), line_end);
        marked
    }

    /// The line of the marker for a conflict at, or soon after, `offset` of the original text.
    pub(crate) fn line(&self, offset: usize) -> u32 {
        let index = self.conflicts.partition_point(|(end, _)| *end <= offset);
        let conflict = self.conflicts.get(index).or(self.conflicts.last());
        conflict.map_or(1, |(_, line)| *line)
    }

    fn push_both(&mut self, ours: &str, theirs: &str, end: usize, line_end: &str) {
        if ours == theirs {
            return self.push(ours);
        }
        let lines = |text| str::split_inclusive(text, '\n');
        let head = shared_length(lines(ours), lines(theirs));
        self.push(&ours[..head]);
        let (ours, theirs) = (&ours[head..], &theirs[head..]);
        let tail = shared_length(lines(ours).rev(), lines(theirs).rev());
        self.conflicts.push((end, self.lines as u32 + 1));
        for (marker, side) in [("<<<<<<< ours", ours), ("=======", theirs)] {
            let side = &side[..side.len() - tail];
            let open = !side.is_empty() && !side.ends_with('\n');
            let close = if open { line_end } else { "" };
            self.push(&format!("{marker}{line_end}{side}{close}"));
        }
        self.push(&format!(">>>>>>> theirs{line_end}"));
        self.push(&ours[ours.len() - tail..]);
    }

    fn push(&mut self, text: &str) {
        self.lines += text.matches('\n').count();
        self.text += text;
    }
}

/// The runs of whole lines that either splicer touches, in order.
fn regions(ours: &Splicer, theirs: &Splicer) -> Vec<Range<usize>> {
    let text = ours.text;
    let all = ours.replacements.iter().chain(&theirs.replacements);
    let all: FxHashSet<_> = all.map(|(range, _)| (range.start, range.end)).collect();
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_unstable();
    let mut regions: Vec<Range<usize>> = Vec::new();
    for (start, end) in all {
        let line_end = || text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
        match regions.last_mut() {
            Some(last) if end < last.end => {}
            Some(last) if start < last.end || last.end == text.len() => last.end = line_end(),
            _ => regions.push(text[..start].rfind('\n').map_or(0, |at| at + 1)..line_end()),
        }
    }
    regions
}

/// How many bytes of lines are the same before the first two that are not.
fn shared_length<'a>(a: impl Iterator<Item = &'a str>, b: impl Iterator<Item = &'a str>) -> usize {
    let shared = a.zip(b).take_while(|(a, b)| a == b);
    shared.map(|(line, _)| line.len()).sum()
}
