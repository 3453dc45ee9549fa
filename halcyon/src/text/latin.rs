//! Shaping of printable ASCII from a table of glyph pairs, which is what makes numbers cheap.
//!
//! The bundled faces are set without ligatures or contextual forms and kern only by pairs, so the
//! shaper's answer for two characters holds wherever they meet.

use swash::shape::ShapeContext;
use swash::text::Script;
use swash::text::cluster::{CharCluster, Parser, Token};

use super::faces::{Font, FontIndex};
use super::shaped::{Cell, Shaped};

const FIRST: u8 = b' ';
const COUNT: usize = 95;
/// So that a number can gain digits without allocating.
const SPARE_CELLS: usize = 8;

/// A tool shows what was typed: `->` stays two characters, and `3x4` keeps its letter.
pub(super) const PLAIN_FORMS: [(&str, u16); 2] = [("calt", 0), ("liga", 0)];

/// One bundled face's ASCII glyphs and their advances, as fractions of the em.
pub(super) struct LatinTable {
    glyphs: [u16; COUNT],
    /// By character and by the one after it, with a last column for none. NaN until first needed.
    advances: Box<[[f32; COUNT + 1]]>,
}

pub(super) fn is_printable_ascii(text: &str) -> bool {
    text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}

impl LatinTable {
    pub(super) fn new(context: &mut ShapeContext, font: &Font) -> Self {
        let mut glyphs = std::array::from_fn(|index| font.glyph(char::from(FIRST + index as u8)));
        // `tnum` would also widen spaces and punctuation, so only its digits are taken.
        let builder = context.builder(font.reference());
        let mut shaper = builder
            .features(PLAIN_FORMS)
            .features([("tnum", 1)])
            .build();
        shaper.add_str("0123456789");
        shaper.shape_with(|cluster| {
            glyphs[usize::from(b'0' - FIRST) + cluster.source.start as usize] =
                cluster.glyphs[0].id;
        });
        Self {
            glyphs,
            advances: vec![[f32::NAN; COUNT + 1]; COUNT].into(),
        }
    }

    /// The glyph for a printable ASCII character.
    pub(super) fn glyph(&self, character: char) -> Option<u16> {
        let index = (character as usize).checked_sub(usize::from(FIRST))?;
        self.glyphs.get(index).copied()
    }

    /// Shapes and places one line of printable ASCII.
    pub(super) fn shape(
        &mut self,
        context: &mut ShapeContext,
        (index, font): (FontIndex, &Font),
        text: &[u8],
        out: &mut Shaped,
    ) {
        let mut pen = 0.0;
        let mut previous = 0;
        if out.cells.capacity() < text.len() {
            out.cells.reserve(text.len() + SPARE_CELLS);
        }
        for (start, &byte) in text.iter().enumerate() {
            let row = usize::from(byte - FIRST);
            let next = text.get(start + 1);
            let column = next.map_or(COUNT, |next| usize::from(next - FIRST));
            if self.advances[row][column].is_nan() {
                self.advances[row][column] = self.measure(context, font, byte, next.copied());
            }
            let advance = self.advances[row][column] * out.pixel_size;
            let mut flags = if byte == b' ' { Cell::SPACE } else { 0 };
            if may_break_between(previous, byte) {
                flags |= Cell::BREAK_BEFORE;
            }
            out.cells.push(Cell {
                start: start as u32,
                x: pen,
                advance,
                offset: glam::Vec2::ZERO,
                font: index,
                glyph: self.glyphs[row],
                level: 0,
                flags,
            });
            pen += advance;
            previous = byte;
        }
        out.finish_single_line(pen);
    }

    #[cold]
    fn measure(&self, context: &mut ShapeContext, font: &Font, first: u8, next: Option<u8>) -> f32 {
        let builder = context.builder(font.reference()).size(1.0);
        let mut shaper = builder.features(PLAIN_FORMS).build();
        let bytes = std::iter::once(first).chain(next);
        let tokens = bytes.zip(0..).map(|(byte, offset)| Token {
            ch: char::from(byte),
            offset,
            len: 1,
            info: char::from(byte).into(),
            data: 0,
        });
        let mut parser = Parser::new(Script::Latin, tokens);
        let mut cluster = CharCluster::new();
        while parser.next(&mut cluster) {
            cluster.map(|character| self.glyph(character).unwrap_or(0));
            shaper.add_cluster(&cluster);
        }
        let mut advance = None;
        shaper.shape_with(|cluster| advance = advance.or(Some(cluster.advance())));
        advance.unwrap_or(0.0)
    }
}

/// The common cases of Unicode's line breaking, for ASCII.
fn may_break_between(previous: u8, next: u8) -> bool {
    match previous {
        b' ' => !matches!(
            next,
            b' ' | b')' | b']' | b'}' | b'!' | b'?' | b',' | b'.' | b':' | b';' | b'/'
        ),
        b'-' | b'/' => next.is_ascii_alphabetic(),
        _ => false,
    }
}
