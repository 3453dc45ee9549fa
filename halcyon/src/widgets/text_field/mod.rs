//! The single-line text field, and the editing that it shares with areas and numbers.

mod area;
mod blink;
mod buffer;
mod editing;
mod exchange;
mod grip;
mod keys;
mod look;
mod sheet;
mod view;

pub use area::TextArea;
pub(super) use buffer::Buffer;
pub(super) use editing::{Editing, Exit, FirstClick};
pub use exchange::TextFieldResponse;
use exchange::{Exchange, Value};
pub(super) use grip::Grip;
pub(super) use look::{Attention, CaretLook, TEXT_INSET, paint_well};

use crate::text::Icon;
use crate::{Align, Cursor, Painter, Rect, Role, Sense, Style, Ui, Widget, vec2};

/// The width of a field that nothing stretches.
const NATURAL_WIDTH: f32 = 140.0;
const ICON_ROOM: f32 = 18.0;

/// One line of editable text, of up to 64 KiB.
///
/// Enter or leaving the field commits, and Escape puts back what it held. A field that the user
/// has not touched follows its value and reports nothing.
///
/// ```
/// # fn panel(ui: &mut halcyon::Ui, name: &str) {
/// let field = ui.add(halcyon::TextField::new(name).label("Name"));
/// if let Some(name) = field.committed() {
///     println!("renamed to {name}");
/// }
/// # }
/// ```
#[must_use]
pub struct TextField<'a> {
    value: Value<'a>,
    label: Option<&'a str>,
    placeholder: &'a str,
    icon: Option<Icon>,
    style: Option<Style>,
    mono: bool,
    first_click: FirstClick,
    focus: bool,
    keep_focus: bool,
    sense: Sense,
}

impl<'a> TextField<'a> {
    /// A field that shows `value` and reports what the user makes of it.
    pub fn new(value: &'a str) -> Self {
        Self::of(Value::Shown(value))
    }

    /// A field that writes every change into `value` as well.
    pub fn bound(value: &'a mut String) -> Self {
        Self::of(Value::Bound(value))
    }

    fn of(value: Value<'a>) -> Self {
        Self {
            value,
            label: None,
            placeholder: "",
            icon: None,
            style: None,
            mono: false,
            first_click: FirstClick::PlacesCaret,
            focus: false,
            keep_focus: false,
            sense: Sense::DRAG | Sense::CARET,
        }
    }

    /// Names the field for screen readers and tests. Without this, the placeholder names it.
    pub fn label(mut self, label: &'a str) -> Self {
        self.label = Some(label);
        self
    }

    /// What an empty field shows, faintly.
    pub fn placeholder(mut self, placeholder: &'a str) -> Self {
        self.placeholder = placeholder;
        self
    }

    /// Puts an icon before the text.
    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Uses the monospaced face.
    pub fn mono(mut self) -> Self {
        self.mono = true;
        self
    }

    /// Sizes and places the field. By default it stretches in a column and shrinks in a row.
    pub fn style(mut self, style: Style) -> Self {
        self.style = Some(style);
        self
    }

    /// Selects the whole text however the field gets the caret, as Tab always does.
    pub fn select_all_on_focus(mut self) -> Self {
        self.first_click = FirstClick::SelectsAll;
        self
    }

    /// With `true`, takes the caret now.
    pub fn focus(mut self, focus: bool) -> Self {
        self.focus = focus;
        self
    }

    /// Keeps the caret after Enter and starts again from the value, as a prompt does.
    /// When it gets the keyboard back, the caret is where it was left.
    pub fn keep_focus(mut self) -> Self {
        self.keep_focus = true;
        self
    }

    /// Leaves Tab to the caller, for completion. Shift+Tab still leaves the field.
    pub fn keep_tab(mut self) -> Self {
        self.sense = self.sense | Sense::TAB;
        self
    }
}

/// A prompt's text when it last had the keyboard, and where its caret stood.
#[derive(Default)]
struct LastCaret(String, usize);

impl Widget for TextField<'_> {
    type Response = TextFieldResponse;

    fn show(mut self, ui: &mut Ui) -> TextFieldResponse {
        let theme = ui.theme();
        let font = if self.mono { theme.mono } else { theme.body };
        let size = vec2(NATURAL_WIDTH, theme.control_height);
        let style = self.style.unwrap_or(Style::new().shrink());
        let mut node = ui.node(Role::TextInput, style, self.sense);
        node.set_content_size(size);
        node.set_label(self.label.unwrap_or(self.placeholder));
        if self.focus {
            let id = node.id();
            node.focus(id);
        }
        let mut response = TextFieldResponse::new(node.response());
        if response.hovered() || response.held() {
            node.set_cursor(Cursor::Text);
        }
        node.with_state(|node, edit: &mut Option<Exchange>| {
            let area = text_area(response.rect, self.icon);
            if edit.is_none() && response.has_focus() {
                let mut editing = Editing::new(self.value.text(), &response, self.first_click);
                if let Some(LastCaret(text, caret)) = node.recall(response.id) {
                    let same = text == editing.text();
                    let caret = if same { *caret } else { editing.text().len() };
                    editing.buffer.move_to(caret, false);
                }
                *edit = Some(Exchange::new(editing));
            }
            if let Some(exchange) = edit {
                let (value, place) = (&mut self.value, (area, font));
                exchange.run(node, value, place, &mut response, self.keep_focus);
                if self.keep_focus {
                    let last = node.memory::<LastCaret>(response.id);
                    exchange.editing.text().clone_into(&mut last.0);
                    last.1 = exchange.editing.buffer.caret();
                }
                edit.take_if(|exchange| !exchange.is_open());
            }
            let value = self.value.text();
            node.text(
                if value.is_empty() || edit.is_some() {
                    self.placeholder
                } else {
                    value
                },
                font,
            );
            let caret = edit
                .as_mut()
                .map(|edit| edit.editing.show(node, area, font));
            let shown = edit.as_ref().map_or(value, |edit| edit.editing.shown());
            node.set_value(shown);
            let look = Look {
                attention: Attention::of(&response, caret.is_some(), response.hovered()),
                icon: self.icon,
                empty: shown.is_empty(),
                caret,
            };
            node.paint(look, |painter, look| look.paint(painter));
        });
        response
    }
}

#[derive(PartialEq)]
struct Look {
    attention: Attention,
    icon: Option<Icon>,
    empty: bool,
    caret: Option<CaretLook>,
}

impl Look {
    fn paint(&self, painter: &mut Painter) {
        let (theme, rect) = (painter.theme(), painter.rect());
        paint_well(painter, rect, self.attention);
        if let Some(icon) = self.icon {
            let center = vec2(rect.min.x + TEXT_INSET + 6.0, rect.center().y);
            painter.icon(icon, center, 12.0, theme.dim);
        }
        let area = text_area(rect, self.icon);
        if self.empty || self.caret.is_none() {
            let faint = self.empty || self.attention == Attention::Disabled;
            painter.text(
                0,
                area,
                Align::Start,
                if faint { theme.faint } else { theme.ink },
            );
        }
        if let Some(caret) = &self.caret {
            caret.paint(painter, area);
        }
    }
}

fn text_area(rect: Rect, icon: Option<Icon>) -> Rect {
    let mut area = rect.inset((TEXT_INSET, 0.0));
    area.cut_left(icon.map_or(0.0, |_| ICON_ROOM));
    area
}

impl Ui {
    /// A [`TextField`] that edits `value` in place.
    #[track_caller]
    pub fn text_field(&mut self, value: &mut String) -> TextFieldResponse {
        self.add(TextField::bound(value))
    }
}
