//! The single-line text field.

mod buffer;
mod editing;
mod look;

use std::ops::Deref;

pub(super) use editing::{Editing, Exit, FirstClick};
pub(super) use look::{Attention, CaretLook, TEXT_INSET, paint_well};

use crate::text::{Icon, TextStyle};
use crate::{Align, Cursor, Node, Painter, Rect, Response, Role, Sense, Style, Ui, Widget, vec2};

/// The width of a field that nothing stretches.
const NATURAL_WIDTH: f32 = 140.0;
const ICON_ROOM: f32 = 18.0;

enum Value<'a> {
    Shown(&'a str),
    Bound(&'a mut String),
}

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
    pub fn keep_focus(mut self) -> Self {
        self.keep_focus = true;
        self
    }

    fn value(&self) -> &str {
        match &self.value {
            Value::Shown(value) => value,
            Value::Bound(value) => value,
        }
    }

    /// Runs one frame of an edit, and leaves `slot` empty if that ends it.
    fn edit(
        &mut self,
        node: &mut Node,
        slot: &mut Option<Edit>,
        font: TextStyle,
        response: &mut TextFieldResponse,
    ) {
        let edit = slot.get_or_insert_with(|| Edit {
            editing: Editing::new(self.value(), response, self.first_click),
            original: None,
            last_value: self.value().to_owned(),
        });
        // A value that differs from the user's text may only be lagging behind it. It is news from
        // outside if it had caught up before.
        let had_caught_up = edit.last_value == edit.editing.text();
        if had_caught_up && edit.last_value != self.value() {
            edit.editing.adopt(self.value());
        }
        self.value().clone_into(&mut edit.last_value);

        let revision = edit.editing.revision();
        let area = text_area(response.rect, self.icon);
        response.exit = edit.editing.take_input(node, response, area, font);
        response.edited = edit.editing.revision() != revision;
        if response.edited && edit.original.is_none() {
            edit.original = Some(edit.last_value.clone());
            response.began = true;
        }
        response.touched = edit.original.is_some();
        if response.exit == Some(Exit::Escape) {
            response.edited = response.touched;
            response.text = edit.original.take().unwrap_or_default();
        } else if response.edited || response.exit.is_some() {
            response.text = edit.editing.text().to_owned();
        }
        if response.edited {
            response.response.mark_changed();
            if let Value::Bound(value) = &mut self.value {
                value.clone_from(&response.text);
                edit.last_value.clone_from(&response.text);
            }
        }

        match response.exit {
            Some(Exit::Enter) if self.keep_focus => {
                edit.original = None;
                edit.last_value.clone_from(&response.text);
            }
            Some(exit) => {
                *slot = None;
                if exit != Exit::Left {
                    node.clear_focus();
                }
            }
            None => {}
        }
    }
}

struct Edit {
    editing: Box<Editing>,
    /// What Escape puts back, from the user's first change on.
    original: Option<String>,
    last_value: String,
}

impl Widget for TextField<'_> {
    type Response = TextFieldResponse;

    fn show(mut self, ui: &mut Ui) -> TextFieldResponse {
        let theme = ui.theme();
        let font = if self.mono { theme.mono } else { theme.body };
        let size = vec2(NATURAL_WIDTH, theme.control_height);
        let style = self.style.unwrap_or(Style::new().shrink());
        let mut node = ui.node(Role::TextInput, style, Sense::DRAG | Sense::CARET);
        node.set_content_size(size);
        node.set_label(self.label.unwrap_or(self.placeholder));
        if self.focus {
            let id = node.id();
            node.focus(id);
        }
        let mut response = TextFieldResponse {
            response: node.response(),
            text: String::new(),
            began: false,
            edited: false,
            touched: false,
            exit: None,
        };
        if response.hovered() || response.held() {
            node.set_cursor(Cursor::Text);
        }
        node.with_state(|node, edit: &mut Option<Edit>| {
            if edit.is_some() || response.has_focus() {
                self.edit(node, edit, font, &mut response);
            }
            let value = self.value();
            node.text(
                if value.is_empty() || edit.is_some() {
                    self.placeholder
                } else {
                    value
                },
                font,
            );
            let area = text_area(response.rect, self.icon);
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

/// What the user did to a [`TextField`] in this frame. It derefs to the plain [`Response`].
#[derive(Clone, Debug)]
pub struct TextFieldResponse {
    response: Response,
    text: String,
    began: bool,
    edited: bool,
    touched: bool,
    exit: Option<Exit>,
}

impl TextFieldResponse {
    /// Whether the user made a first change. One commit or one cancel will follow.
    pub fn began(&self) -> bool {
        self.began
    }

    /// The text, whenever the user changes it, and the earlier text when Escape puts it back.
    pub fn changed(&self) -> Option<&str> {
        self.edited.then_some(&self.text)
    }

    /// The text, when the user has changed it and then presses Enter or leaves the field.
    pub fn committed(&self) -> Option<&str> {
        let finished = matches!(self.exit, Some(Exit::Enter | Exit::Left));
        (finished && self.touched).then_some(&self.text)
    }

    /// The text, when the user presses Enter, whether or not it was changed.
    pub fn submitted(&self) -> Option<&str> {
        (self.exit == Some(Exit::Enter)).then_some(&self.text)
    }

    /// Whether the user pressed Escape.
    pub fn cancelled(&self) -> bool {
        self.exit == Some(Exit::Escape)
    }

    /// Whether editing ended in any way: by Enter, by Escape or by leaving.
    pub fn ended(&self) -> bool {
        self.exit.is_some()
    }
}

impl Deref for TextFieldResponse {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.response
    }
}

impl Ui {
    /// A [`TextField`] that edits `value` in place.
    #[track_caller]
    pub fn text_field(&mut self, value: &mut String) -> TextFieldResponse {
        self.add(TextField::bound(value))
    }
}
