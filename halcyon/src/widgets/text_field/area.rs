//! The text area: any number of lines, edited as a field's one is.

use super::editing::Lines;
use super::exchange::{Exchange, TextFieldResponse, Value};
use super::{Attention, CaretLook, TEXT_INSET, paint_well};
use crate::{Align, Cursor, Edges, Painter, Rect, Role, Sense, Style, Ui, Widget, vec2};

/// The width of an area that nothing stretches.
const NATURAL_WIDTH: f32 = 240.0;
const VERTICAL_INSET: f32 = 4.0;
/// The scroll bar's room is always kept, so that its coming does not wrap the text anew.
const BAR_ROOM: f32 = 10.0;

/// Editable text of any number of lines, up to 16 MiB. Only the lines in view are shaped.
///
/// Enter starts a line. Ctrl+Enter or leaving commits, and Escape puts back what the area held,
/// which undo takes back in turn. It reports as a [`TextField`](super::TextField) does.
///
/// ```
/// # fn panel(ui: &mut halcyon::Ui, notes: &mut String) {
/// let area = ui.add(halcyon::TextArea::bound(notes).label("Notes").rows(8));
/// if let Some(notes) = area.committed() {
///     println!("{} lines", notes.lines().count());
/// }
/// # }
/// ```
#[must_use]
pub struct TextArea<'a> {
    value: Value<'a>,
    label: Option<&'a str>,
    placeholder: &'a str,
    style: Style,
    rows: u16,
    lines: Lines,
    mono: bool,
    read_only: bool,
    focus: bool,
}

impl<'a> TextArea<'a> {
    /// An area that shows `value` and reports what the user makes of it.
    pub fn new(value: &'a str) -> Self {
        Self::of(Value::Shown(value))
    }

    /// An area that writes every change into `value` as well.
    pub fn bound(value: &'a mut String) -> Self {
        Self::of(Value::Bound(value))
    }

    fn of(value: Value<'a>) -> Self {
        Self {
            value,
            label: None,
            placeholder: "",
            style: Style::new().shrink(),
            rows: 5,
            lines: Lines::Wrapped,
            mono: false,
            read_only: false,
            focus: false,
        }
    }

    /// Names the area for screen readers and tests. Without this, the placeholder names it.
    pub fn label(mut self, label: &'a str) -> Self {
        self.label = Some(label);
        self
    }

    /// What an empty area shows, faintly.
    pub fn placeholder(mut self, placeholder: &'a str) -> Self {
        self.placeholder = placeholder;
        self
    }

    /// Its height in rows of text, unless its style gives it another. The default is five.
    pub fn rows(mut self, rows: u16) -> Self {
        self.rows = rows.max(1);
        self
    }

    /// Lets long lines run on and scrolls sideways, as for code.
    pub fn unwrapped(mut self) -> Self {
        self.lines = Lines::Unwrapped;
        self
    }

    /// Uses the monospaced face.
    pub fn mono(mut self) -> Self {
        self.mono = true;
        self
    }

    /// With `true`, the text can be scrolled, selected and copied, but not changed.
    pub fn read_only(mut self, read_only: bool) -> Self {
        self.read_only = read_only;
        self
    }

    /// Sizes and places the area. By default it stretches in a column and shrinks in a row.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// With `true`, takes the caret now.
    pub fn focus(mut self, focus: bool) -> Self {
        self.focus = focus;
        self
    }
}

impl Widget for TextArea<'_> {
    type Response = TextFieldResponse;

    fn show(mut self, ui: &mut Ui) -> TextFieldResponse {
        let theme = ui.theme();
        let font = if self.mono { theme.mono } else { theme.body };
        let height = f32::from(self.rows) * font.line_height(ui.scale()) + 2.0 * VERTICAL_INSET;
        let sense = Sense::DRAG | Sense::CARET;
        let mut node = ui.node(Role::TextInput, self.style, sense);
        node.set_content_size(vec2(NATURAL_WIDTH, height));
        node.set_label(self.label.unwrap_or(self.placeholder));
        if self.focus {
            let id = node.id();
            node.focus(id);
        }
        let mut response = TextFieldResponse::new(node.response());
        if response.hovered() || response.held() {
            node.set_cursor(Cursor::Text);
        }
        let area = text_area(response.rect);
        node.with_state(|node, exchange: &mut Exchange| {
            exchange.editing.lines = self.lines;
            exchange.editing.read_only = self.read_only;
            if response.has_focus() || exchange.is_open() {
                exchange.run(node, &mut self.value, (area, font), &mut response, false);
            } else {
                exchange.editing.adopt(self.value.text());
            }
            let editing = &mut exchange.editing;
            if editing.scroll(node, area, font) {
                node.set_sense(sense | Sense::WHEEL);
            }
            node.text(self.placeholder, font);
            let text = editing.show(node, area, font);
            node.set_value(editing.shown());
            let look = Look {
                attention: Attention::of(&response, response.has_focus(), response.hovered()),
                empty: editing.shown().is_empty(),
                text,
            };
            node.paint(look, |painter, look| look.paint(painter));
        });
        response
    }
}

#[derive(PartialEq)]
struct Look {
    attention: Attention,
    empty: bool,
    text: CaretLook,
}

impl Look {
    fn paint(&self, painter: &mut Painter) {
        let (theme, area) = (painter.theme(), text_area(painter.rect()));
        paint_well(painter, painter.rect(), self.attention);
        if self.empty {
            let first_row = { area }.cut_top(painter.shaped(0).size().y);
            painter.text(0, first_row, Align::Start, theme.faint);
        }
        let ink = match self.attention {
            Attention::Disabled => theme.faint,
            Attention::Active => theme.bright,
            Attention::None | Attention::Hovered => theme.ink,
        };
        self.text.paint_in(painter, area, ink);
    }
}

fn text_area(rect: Rect) -> Rect {
    rect.inset(Edges {
        left: TEXT_INSET,
        right: BAR_ROOM,
        top: VERTICAL_INSET,
        bottom: VERTICAL_INSET,
    })
}

impl Ui {
    /// A [`TextArea`] that edits `value` in place.
    #[track_caller]
    pub fn text_area(&mut self, value: &mut String) -> TextFieldResponse {
        self.add(TextArea::bound(value))
    }
}
