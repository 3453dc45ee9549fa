//! Paints what every field shares: its well, and the text, selection and caret of an edit.

use std::ops::Range;

use crate::{Painter, Rect, Response, vec2};

/// The room between a well's edge and its text.
pub(crate) const TEXT_INSET: f32 = 5.0;

/// How much attention a field has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attention {
    Disabled,
    None,
    Hovered,
    Active,
}

impl Attention {
    #[inline]
    pub(crate) fn of(response: &Response, active: bool, hovered: bool) -> Self {
        match (response.enabled(), active, hovered) {
            (false, ..) => Self::Disabled,
            (_, true, _) => Self::Active,
            (_, _, true) => Self::Hovered,
            _ => Self::None,
        }
    }
}

/// An edit in progress. The offsets are bytes of the text in `slot`.
#[derive(Clone, PartialEq)]
pub(crate) struct CaretLook {
    pub(super) slot: usize,
    pub(super) scroll: f32,
    pub(super) caret: usize,
    pub(super) selection: Range<usize>,
    pub(super) composition: Range<usize>,
}

pub(crate) fn paint_well(painter: &mut Painter, rect: Rect, attention: Attention) {
    let theme = painter.theme();
    let border = match attention {
        Attention::Disabled | Attention::None => theme.line,
        Attention::Hovered => theme.faint,
        Attention::Active => theme.accent,
    };
    if attention != Attention::Disabled {
        painter.fill(rect, theme.radius, theme.well);
    }
    painter.border(rect, theme.radius, 1.0, border);
}

impl CaretLook {
    pub(crate) fn paint(&self, painter: &mut Painter, area: Rect) {
        let theme = painter.theme();
        let shaped = painter.shaped(self.slot);
        let height = shaped.line_height();
        let origin = vec2(area.min.x - self.scroll, area.center().y - height / 2.0);
        let caret = origin + shaped.caret_position(self.caret);
        let mut marks = Vec::new();
        shaped.selection(self.selection.clone(), |min, max| {
            marks.push((Rect::from_min_max(min, max), theme.selection));
        });
        shaped.selection(self.composition.clone(), |min, max| {
            marks.push((Rect::from_min_max(min, max).cut_bottom(1.0), theme.ink));
        });
        // The caret, and glyphs that overhang, may stand just outside the text's area.
        painter.clipped(area.inset((-2.0, 0.0)), |painter| {
            for (rect, color) in marks {
                painter.fill(rect.translate(origin), 0.0, color);
            }
            painter.text_at(self.slot, origin, theme.bright);
            let bar = Rect::new(caret.x, caret.y + 1.0, painter.hairline(), height - 2.0);
            painter.fill(bar, 0.0, theme.accent);
        });
    }
}
