//! The painter's text and icons.

use super::painter::Pen;
use super::{Painter, Primitive, PrimitiveKind};
use crate::layout::TEXT_SLACK;
use crate::rect::snap;
use crate::text::GlyphQuad;
use crate::{Align, Color, Fonts, Icon, Rect, Shaped, Text, TextStyle, Vec2, vec2};

impl Painter<'_> {
    /// Draws one of the node's texts, centred on the height of `rect` and elided or wrapped to its
    /// width. Returns where it went.
    ///
    /// # Panics
    /// If the node has no text in that slot.
    pub fn text(&mut self, slot: usize, rect: Rect, align: Align, color: Color) -> Rect {
        let placed = self.fit_text(slot, rect, align);
        let shaped = &self.texts[slot].shaped;
        self.pen.glyphs(self.fonts, shaped, placed.min, color);
        placed
    }

    /// Elides or wraps a text as [`Painter::text`] does, and returns where that would draw it.
    #[inline]
    pub fn fit_text(&mut self, slot: usize, rect: Rect, align: Align) -> Rect {
        let text = &mut self.texts[slot];
        if text.wraps {
            text.shaped.wrap(rect.width() + TEXT_SLACK);
        } else {
            text.shaped.elide(rect.width() + TEXT_SLACK);
        }
        rect.align(vec2(align.fraction(), 0.5), text.shaped.size())
    }

    /// Draws the whole of one of the node's texts from its top left corner.
    pub fn text_at(&mut self, slot: usize, top_left: Vec2, color: Color) {
        let shaped = &mut self.texts[slot].shaped;
        shaped.elide(f32::INFINITY);
        self.pen.glyphs(self.fonts, shaped, top_left, color);
    }

    /// One of the node's texts, to measure.
    pub fn shaped(&self, slot: usize) -> &Shaped {
        &self.texts[slot].shaped
    }

    /// Draws text that the caller shaped.
    pub fn glyphs(&mut self, shaped: &Shaped, top_left: Vec2, color: Color) {
        self.pen.glyphs(self.fonts, shaped, top_left, color);
    }

    /// The size that [`Painter::label`] would give this text.
    pub fn measure(&mut self, text: impl Text, style: TextStyle) -> Vec2 {
        self.string.clear();
        text.write(self.string);
        self.fonts
            .shape(self.string, style, self.pen.scale, self.shaped);
        self.shaped.size()
    }

    /// Shapes and draws text so that its `anchor`, from (0, 0) to (1, 1), lies on `point`.
    /// Returns where it went.
    pub fn label(
        &mut self,
        text: impl Text,
        style: TextStyle,
        point: Vec2,
        anchor: Vec2,
        color: Color,
    ) -> Rect {
        let size = self.measure(text, style);
        let top_left = point - size * anchor;
        self.pen.glyphs(self.fonts, self.shaped, top_left, color);
        Rect::from_min_size(top_left, size)
    }

    /// Draws an icon in a square of side `size`.
    pub fn icon(&mut self, icon: Icon, center: Vec2, size: f32, color: Color) {
        let mut quad = self.fonts.icon(icon, size, self.pen.scale);
        quad.min += (self.pen.point(center) - snap(size * self.pen.scale) / 2.0).map(snap);
        self.pen.glyph(quad, color);
    }
}

impl Pen<'_> {
    fn glyphs(&mut self, fonts: &mut Fonts, shaped: &Shaped, top_left: Vec2, color: Color) {
        let origin = self.point(top_left).map(snap);
        fonts.glyphs(shaped, origin, |quad| self.glyph(quad, color));
    }

    #[inline]
    fn glyph(&mut self, quad: GlyphQuad, color: Color) {
        let glyph = Primitive {
            kind: if quad.colored {
                PrimitiveKind::ColorGlyph
            } else {
                PrimitiveKind::Glyph
            },
            bounds: Rect::from_min_size(quad.min, quad.size),
            shape: bytemuck::cast(Rect::from_min_size(quad.texel, quad.size)),
            ..Primitive::EMPTY
        };
        self.push(color, glyph);
    }
}
