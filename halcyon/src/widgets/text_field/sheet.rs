//! Text of any length, laid out in rows. A paragraph is shaped only when something looks at it.

use std::ops::Range;
use std::rc::Rc;

use crate::{Fonts, Shaped, TextStyle};

/// Past this many shaped paragraphs, all are forgotten and those in view are shaped again.
const MOST_SHAPED: usize = 2048;
/// The width of an average character in ems, for guessing the rows of an unshaped paragraph.
const AVERAGE_ADVANCE: f32 = 0.5;

/// One line on screen: a line of a wrapped paragraph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row {
    pub(super) paragraph: usize,
    pub(super) line: usize,
}

/// All that shaping and wrapping depend on, but for the text.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Setting {
    pub(super) style: TextStyle,
    pub(super) scale: f32,
    pub(super) wrap: Option<f32>,
}

struct Paragraph {
    start: usize,
    /// A guess, until the paragraph has been shaped.
    rows: usize,
    shaped: Option<Rc<Shaped>>,
}

pub(super) struct Sheet {
    text: String,
    setting: Setting,
    /// Never empty: empty text is one empty paragraph.
    paragraphs: Vec<Paragraph>,
    shaped_count: usize,
}

impl Default for Sheet {
    fn default() -> Self {
        let only = Paragraph {
            start: 0,
            rows: 1,
            shaped: None,
        };
        Self {
            text: String::new(),
            setting: Setting::default(),
            paragraphs: vec![only],
            shaped_count: 0,
        }
    }
}

impl Sheet {
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn setting(&self) -> Setting {
        self.setting
    }

    pub(super) fn line_height(&self) -> f32 {
        self.setting.style.line_height(self.setting.scale)
    }

    pub(super) fn set_setting(&mut self, setting: Setting) {
        let changed = std::mem::replace(&mut self.setting, setting) != setting;
        if changed || self.shaped_count > MOST_SHAPED {
            self.shaped_count = 0;
            for paragraph in &mut self.paragraphs {
                paragraph.shaped = None;
            }
        }
        if changed {
            self.guess_rows(0..self.paragraphs.len());
        }
    }

    /// Takes on `text`, and keeps the paragraphs before and after what differs.
    pub(super) fn set_text(&mut self, text: &str) {
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let head = common_length(old.chunks(64).zip(new.chunks(64)));
        let tail = common_length(old[head..].rchunks(64).zip(new[head..].rchunks(64)));
        if head == old.len() && head == new.len() {
            return;
        }
        let (first, last) = (self.paragraph_of(head), self.paragraph_of(old.len() - tail));
        for later in &mut self.paragraphs[last + 1..] {
            later.start = later.start + new.len() - old.len();
        }
        let breaks =
            (self.paragraphs[first].start..new.len() - tail).filter(|&at| new[at] == b'\n');
        let starts = std::iter::once(self.paragraphs[first].start).chain(breaks.map(|at| at + 1));
        let fresh = starts.map(|start| Paragraph {
            start,
            rows: 1,
            shaped: None,
        });
        let kept_after = self.paragraphs.len() - last - 1;
        self.paragraphs.splice(first..=last, fresh);
        text.clone_into(&mut self.text);
        self.guess_rows(first..self.paragraphs.len() - kept_after);
    }

    pub(super) fn paragraph_count(&self) -> usize {
        self.paragraphs.len()
    }

    /// A paragraph's bytes, without its line end.
    pub(super) fn bytes(&self, paragraph: usize) -> Range<usize> {
        let start = self.paragraphs[paragraph].start;
        let Some(next) = self.paragraphs.get(paragraph + 1) else {
            return start..self.text.len();
        };
        let is_pair = self.text[start..next.start].ends_with("\r\n");
        start..next.start - 1 - usize::from(is_pair)
    }

    pub(super) fn shaped(&mut self, fonts: &mut Fonts, paragraph: usize) -> &Rc<Shaped> {
        let text = &self.text[self.bytes(paragraph)];
        let Paragraph { rows, shaped, .. } = &mut self.paragraphs[paragraph];
        shaped.get_or_insert_with(|| {
            let mut shaped = Shaped::default();
            fonts.shape(text, self.setting.style, self.setting.scale, &mut shaped);
            shaped.wrap(self.setting.wrap.unwrap_or(f32::INFINITY));
            *rows = shaped.line_count().max(1);
            self.shaped_count += 1;
            Rc::new(shaped)
        })
    }

    /// Where a paragraph's left edge lies. Wrapped right-to-left text keeps to the right.
    pub(super) fn indent(&mut self, fonts: &mut Fonts, paragraph: usize) -> f32 {
        let wrap = self.setting.wrap;
        let shaped = self.shaped(fonts, paragraph);
        let wrap = wrap.filter(|_| shaped.is_right_to_left());
        wrap.map_or(0.0, |width| width - shaped.size().x)
    }

    pub(super) fn row_of(&mut self, fonts: &mut Fonts, byte: usize) -> Row {
        let paragraph = self.paragraph_of(byte);
        let within = byte - self.paragraphs[paragraph].start;
        let line = self.shaped(fonts, paragraph).line_of(within);
        Row { paragraph, line }
    }

    pub(super) fn row_bytes(&mut self, fonts: &mut Fonts, row: Row) -> Range<usize> {
        let start = self.paragraphs[row.paragraph].start;
        let within = self.shaped(fonts, row.paragraph).line_bytes(row.line);
        start + within.start..start + within.end
    }

    pub(super) fn caret_x(&mut self, fonts: &mut Fonts, row: Row, byte: usize) -> f32 {
        let within = byte.saturating_sub(self.paragraphs[row.paragraph].start);
        let x = self.shaped(fonts, row.paragraph).caret_x(row.line, within);
        // Spaces may hang past the end of a wrapped row, but the caret stays in sight.
        let widest = self.setting.wrap.unwrap_or(f32::INFINITY);
        (x + self.indent(fonts, row.paragraph)).min(widest).max(0.0)
    }

    pub(super) fn byte_at(&mut self, fonts: &mut Fonts, row: Row, x: f32) -> usize {
        let x = x - self.indent(fonts, row.paragraph);
        let point = crate::vec2(x, (row.line as f32 + 0.5) * self.line_height());
        self.paragraphs[row.paragraph].start + self.shaped(fonts, row.paragraph).byte_at(point)
    }

    /// The caret place beside `byte` on screen. Past a row's edge, it is on the next in reading.
    pub(super) fn beside(
        &mut self,
        fonts: &mut Fonts,
        (row, byte): (Row, usize),
        rightwards: bool,
    ) -> Option<(Row, usize)> {
        let start = self.paragraphs[row.paragraph].start;
        let shaped = self.shaped(fonts, row.paragraph);
        if let Some(within) = shaped.caret_beside(row.line, byte - start, rightwards) {
            return Some((row, start + within));
        }
        let forwards = rightwards != shaped.is_right_to_left();
        let next = Some(self.step(fonts, row, if forwards { 1 } else { -1 }));
        let next = next.filter(|&next| next != row)?;
        let shaped = self.shaped(fonts, next.paragraph);
        let within = shaped.caret_at_edge(next.line, forwards == shaped.is_right_to_left());
        Some((next, self.paragraphs[next.paragraph].start + within))
    }

    /// The row that lies `count` rows below `from`, or the first or last if there is none.
    pub(super) fn step(&mut self, fonts: &mut Fonts, from: Row, count: isize) -> Row {
        let last = self.paragraphs.len() - 1;
        let mut paragraph = from.paragraph.min(last);
        let mut rows = self.rows_in(fonts, paragraph);
        let mut line = (from.line.min(rows as usize - 1) as isize).saturating_add(count);
        while line < 0 && paragraph > 0 {
            paragraph -= 1;
            rows = self.rows_in(fonts, paragraph);
            line += rows;
        }
        while line >= rows && paragraph < last {
            line -= rows;
            paragraph += 1;
            rows = self.rows_in(fonts, paragraph);
        }
        let line = line.clamp(0, rows - 1) as usize;
        Row { paragraph, line }
    }

    /// About how many rows there are in all.
    pub(super) fn row_count(&self) -> usize {
        self.paragraphs.iter().map(|paragraph| paragraph.rows).sum()
    }

    /// About how many rows lie above `row`.
    pub(super) fn rows_above(&self, row: Row) -> usize {
        let above = self.paragraphs.iter().take(row.paragraph);
        above.map(|paragraph| paragraph.rows).sum::<usize>() + row.line
    }

    /// The inverse of [`Sheet::rows_above`].
    pub(super) fn row_at(&self, mut line: usize) -> Row {
        let mut paragraph = 0;
        while line >= self.paragraphs[paragraph].rows && paragraph + 1 < self.paragraphs.len() {
            line -= self.paragraphs[paragraph].rows;
            paragraph += 1;
        }
        Row { paragraph, line }
    }

    fn rows_in(&mut self, fonts: &mut Fonts, paragraph: usize) -> isize {
        self.shaped(fonts, paragraph).line_count().max(1) as isize
    }

    fn paragraph_of(&self, byte: usize) -> usize {
        let begun = |paragraph: &Paragraph| paragraph.start <= byte;
        self.paragraphs.partition_point(begun) - 1
    }

    fn guess_rows(&mut self, paragraphs: Range<usize>) {
        let width = self.setting.wrap.unwrap_or(f32::INFINITY);
        let per_row = (width / (self.setting.style.size * AVERAGE_ADVANCE)).max(1.0);
        for paragraph in paragraphs {
            let length = self.bytes(paragraph).len() as f32;
            self.paragraphs[paragraph].rows = (length / per_row) as usize + 1;
        }
    }
}

/// The bytes in the leading pairs of blocks that are alike, which may be short of all that is.
fn common_length<'a>(blocks: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
    let alike = blocks.take_while(|(old, new)| old == new);
    alike.map(|(block, _)| block.len()).sum()
}
