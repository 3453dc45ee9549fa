//! Paints what every field shares: its well, and the text, selection and caret of an edit.

use std::rc::Rc;

use crate::{Color, Painter, Rect, Response, Shaped, Vec2, vec2};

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

/// A paragraph in view. A changed paragraph is shaped anew, so its address tells it apart.
#[derive(Clone)]
pub(super) struct Placed {
    pub(super) shaped: Rc<Shaped>,
    pub(super) top_left: Vec2,
}

impl PartialEq for Placed {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.shaped, &other.shaped) && self.top_left == other.top_left
    }
}

/// The part of a text that is in view, measured from the view's top left corner.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Page {
    pub(super) paragraphs: Vec<Placed>,
    pub(super) selection: Vec<Rect>,
    pub(super) composition: Vec<Rect>,
    pub(super) caret: Option<Rect>,
    /// The height of the one line of a field, which is centred in its area.
    pub(super) single_line: Option<f32>,
}

/// The text, selection and caret of an edit.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct CaretLook(pub(super) Rc<Page>);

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
        self.paint_in(painter, area, painter.theme().bright);
    }

    pub(super) fn paint_in(&self, painter: &mut Painter, area: Rect, ink: Color) {
        let (theme, page) = (painter.theme(), &self.0);
        let spare = page.single_line.map_or(0.0, |line| area.height() - line);
        let origin = area.min + vec2(0.0, spare / 2.0);
        // The caret, and glyphs that overhang, may stand just outside the text's area.
        painter.clipped(area.inset((-2.0, 0.0)), |painter| {
            for rect in &page.selection {
                painter.fill(rect.translate(origin), 0.0, theme.selection);
            }
            for rect in &page.composition {
                let line = rect.translate(origin).cut_bottom(painter.hairline());
                painter.fill(line, 0.0, theme.ink);
            }
            for paragraph in &page.paragraphs {
                painter.glyphs(&paragraph.shaped, origin + paragraph.top_left, ink);
            }
            if let Some(caret) = page.caret {
                let size = vec2(painter.hairline(), caret.height() - 2.0);
                let bar = Rect::from_min_size(origin + caret.min + Vec2::Y, size);
                painter.fill(bar, 0.0, theme.accent);
            }
        });
    }
}
