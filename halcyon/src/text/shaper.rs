//! Splits text into runs of one direction, script and font, and shapes each with swash.

use std::ops::Range;

use glam::Vec2;
use swash::shape::cluster::GlyphCluster;
use swash::shape::{Direction, ShapeContext};
use swash::text::cluster::{CharCluster, Parser, Token};
use swash::text::{BidiClass, Codepoint, Script};
use unicode_bidi::BidiInfo;
use unicode_segmentation::UnicodeSegmentation;

use super::Face;
use super::faces::{Faces, FontIndex};
use super::latin::{LatinTable, PLAIN_FORMS, is_printable_ascii};
use super::shaped::{Cell, Shaped};

const SPACES_PER_TAB: f32 = 4.0;

#[derive(Clone, PartialEq)]
struct Run {
    bytes: Range<usize>,
    font: FontIndex,
    /// `None` until the run meets a letter: spaces and punctuation belong to no script.
    script: Option<Script>,
    level: u8,
}

/// Shaping state that is kept to be reused.
#[derive(Default)]
pub(super) struct Shaper {
    context: ShapeContext,
    tables: [Option<LatinTable>; 3],
    runs: Vec<Run>,
}

impl Shaper {
    /// Fills a freshly reset `out` and lays it out unwrapped.
    pub(super) fn shape(&mut self, faces: &mut Faces, text: &str, face: Face, out: &mut Shaped) {
        let index = face as FontIndex;
        let font = faces.font(index);
        let table = self.tables[face as usize]
            .get_or_insert_with(|| LatinTable::new(&mut self.context, font));
        if is_printable_ascii(text) {
            return table.shape(&mut self.context, (index, font), text.as_bytes(), out);
        }

        let bidi = has_right_to_left(text).then(|| BidiInfo::new(text, None));
        self.split_into_runs(faces, text, face, bidi.as_ref());
        for index in 0..self.runs.len() {
            self.shape_run(faces, text, self.runs[index].clone(), out);
        }
        mark_breaks(text, &mut out.cells);
        if let Some(bidi) = bidi {
            mark_right_to_left_paragraphs(&bidi, &mut out.cells);
        }
        out.finish_lines();
    }

    fn split_into_runs(
        &mut self,
        faces: &mut Faces,
        text: &str,
        face: Face,
        bidi: Option<&BidiInfo>,
    ) {
        self.runs.clear();
        for (start, grapheme) in text.grapheme_indices(true) {
            let end = start + grapheme.len();
            let font = faces.font_for(grapheme, face);
            let level = bidi.map_or(0, |bidi| bidi.levels[start].number());
            let script = grapheme.chars().map(Codepoint::script).find(|script| {
                !matches!(script, Script::Common | Script::Inherited | Script::Unknown)
            });
            match self.runs.last_mut() {
                Some(run)
                    if (run.font, run.level) == (font, level)
                        && run.script.or(script) == script.or(run.script) =>
                {
                    run.bytes.end = end;
                    run.script = run.script.or(script);
                }
                _ => self.runs.push(Run {
                    bytes: start..end,
                    font,
                    script,
                    level,
                }),
            }
        }
    }

    fn shape_run(&mut self, faces: &Faces, text: &str, run: Run, out: &mut Shaped) {
        let font = faces.font(run.font);
        let bundled = self.tables.get(usize::from(run.font));
        let table = bundled.and_then(Option::as_ref);
        let script = run.script.unwrap_or(Script::Latin);
        let right_to_left = run.level % 2 == 1;
        let mut shaper = self
            .context
            .builder(font.reference())
            .script(script)
            .direction(if right_to_left {
                Direction::RightToLeft
            } else {
                Direction::LeftToRight
            })
            .size(out.pixel_size)
            .variations([("wght", font.weight)])
            .features(PLAIN_FORMS.into_iter().filter(|_| bundled.is_some()))
            .build();

        let characters = text[run.bytes.clone()].char_indices();
        let tokens = characters.map(|(offset, character)| {
            let shown = match character {
                _ if character.is_control() || is_line_end(character) => ' ',
                _ if right_to_left => character.mirror().unwrap_or(character),
                _ => character,
            };
            Token {
                ch: shown,
                offset: (run.bytes.start + offset) as u32,
                len: character.len_utf8() as u8,
                info: shown.into(),
                data: 0,
            }
        });
        let mut parser = Parser::new(script, tokens);
        let mut cluster = CharCluster::new();
        while parser.next(&mut cluster) {
            cluster.map(|character| {
                let ascii = table.and_then(|table| table.glyph(character));
                ascii.unwrap_or_else(|| font.glyph(character))
            });
            shaper.add_cluster(&cluster);
        }
        shaper.shape_with(|cluster| push_cluster(cluster, text, &run, &mut out.cells));
    }
}

fn push_cluster(cluster: &GlyphCluster, text: &str, run: &Run, cells: &mut Vec<Cell>) {
    let start = cluster.source.start;
    let source = text.get(cluster.source.to_range()).unwrap_or_default();
    let mut cell = Cell {
        start,
        advance: cluster.advance(),
        font: run.font,
        level: run.level,
        flags: Cell::BLANK,
        ..Cell::default()
    };
    let first = source.chars().next().unwrap_or_default();
    if is_line_end(first) {
        // The line feed of a CRLF belongs to the carriage return before it.
        if first != '\n' || !text[..start as usize].ends_with('\r') {
            cell.advance = 0.0;
            cell.flags |= Cell::LINE_END;
            cells.push(cell);
        }
        return;
    }
    if matches!(first, ' ' | '\t' | '\u{3000}') && source.len() == first.len_utf8() {
        cell.advance *= if first == '\t' { SPACES_PER_TAB } else { 1.0 };
        cell.flags |= Cell::SPACE;
        return cells.push(cell);
    }

    // The graphemes of a ligature share its width, so that the caret can stand between them.
    let parts = if cluster.is_ligature() {
        source.graphemes(true).count().max(1)
    } else {
        1
    };
    let whole = cell.advance;
    cell.advance /= parts as f32;
    let mut pen = if run.level % 2 == 1 {
        cell.advance - whole
    } else {
        0.0
    };
    if cluster.glyphs.is_empty() {
        cells.push(cell);
    }
    for (index, glyph) in cluster.glyphs.iter().enumerate() {
        cells.push(Cell {
            glyph: glyph.id,
            offset: Vec2::new(pen + glyph.x, -glyph.y),
            advance: if index == 0 { cell.advance } else { 0.0 },
            flags: if index == 0 { 0 } else { Cell::CONTINUES },
            ..cell
        });
        pen += glyph.advance;
    }
    for (offset, _) in source.grapheme_indices(true).take(parts).skip(1) {
        let start = start + offset as u32;
        cells.push(Cell { start, ..cell });
    }
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn has_right_to_left(text: &str) -> bool {
    use BidiClass::{AL, AN, R, RLE, RLI, RLO};
    text.chars()
        .filter(|character| !character.is_ascii())
        .any(|character| matches!(character.bidi_class(), R | AL | AN | RLE | RLI | RLO))
}

fn mark_breaks(text: &str, cells: &mut [Cell]) {
    let mut cells = cells.iter_mut().peekable();
    for (byte, _) in unicode_linebreak::linebreaks(text) {
        while cells.next_if(|cell| (cell.start as usize) < byte).is_some() {}
        if let Some(cell) = cells.next_if(|cell| cell.start as usize == byte) {
            cell.flags |= Cell::BREAK_BEFORE;
        }
    }
}

fn mark_right_to_left_paragraphs(bidi: &BidiInfo, cells: &mut [Cell]) {
    let mut cells = cells.iter_mut().peekable();
    for paragraph in &bidi.paragraphs {
        while let Some(cell) = cells.next_if(|cell| (cell.start as usize) < paragraph.range.end) {
            if paragraph.level.is_rtl() {
                cell.flags |= Cell::RIGHT_TO_LEFT_PARAGRAPH;
            }
        }
    }
}
