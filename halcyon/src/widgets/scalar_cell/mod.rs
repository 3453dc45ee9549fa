//! The one number field: a box to type in, and a letter or caption to drag.

mod arithmetic;
mod gesture;
mod number;
mod scrub;

use std::ops::RangeInclusive;

pub use arithmetic::evaluate;
use gesture::Gesture;
pub use number::Number;

use super::text_field::{Attention, CaretLook, TEXT_INSET, paint_well};
use crate::text::{Face, TextStyle};
use crate::{
    Align, Color, Cursor, EditResponse, Node, Painter, Rect, Response, Role, Sense, Style, Text,
    Ui, Widget, vec2,
};

const LETTER_WIDTH: f32 = 12.0;
/// The width of a box that nothing stretches, and the least room that one has for its number.
const NATURAL_WIDTH: f32 = 60.0;
const LEAST_ROOM: f32 = 24.0;
/// A squeezed box keeps this much after its number.
const END_INSET: f32 = 2.0;
const MIXED: &str = "—";

const NUMBER_SLOT: usize = 0;
const LETTER_SLOT: usize = 1;

#[derive(Clone, Copy)]
enum Handle<'a> {
    None,
    Axis(usize),
    Letter(&'a str, Color),
    Caption(&'a str, f32),
    Widget(&'a Response),
}

/// A number that can be typed, as arithmetic too, or scrubbed by its letter or caption.
///
/// In a scrub, Shift is four times as coarse, Alt four times as fine, and Escape cancels. Up and
/// Down step the number, by ten steps with Shift and a tenth with Alt.
///
/// Text that is no number leaves the value as it was. The box is never narrower than its number.
///
/// ```
/// # fn panel(ui: &mut halcyon::Ui, x: &mut f64) {
/// let cell = ui.add(halcyon::ScalarCell::new(*x).axis(0).label("Position X"));
/// if let Some(value) = cell.changed() {
///     *x = value;
/// }
/// # }
/// ```
#[must_use]
pub struct ScalarCell<'a, L = &'a str> {
    quantity: Quantity,
    handle: Handle<'a>,
    label: Option<L>,
    style: Option<Style>,
    read_only: bool,
}

/// The number, and the rules that it is changed by.
struct Quantity {
    value: f64,
    decimals: u8,
    range: RangeInclusive<f64>,
    step: Option<f64>,
    mixed: bool,
}

impl<'a> ScalarCell<'a> {
    /// A cell that shows `value` to two decimals.
    #[inline]
    pub fn new(value: impl Into<f64>) -> Self {
        Self {
            quantity: Quantity {
                value: value.into(),
                decimals: 2,
                range: f64::NEG_INFINITY..=f64::INFINITY,
                step: None,
                mixed: false,
            },
            handle: Handle::None,
            label: None,
            style: None,
            read_only: false,
        }
    }
}

impl<'a, L: Text> ScalarCell<'a, L> {
    /// Scrubs by an X, Y or Z in the theme's colour for axis 0, 1 or 2. Any later axis is a W.
    #[inline]
    pub fn axis(mut self, axis: usize) -> Self {
        self.handle = Handle::Axis(axis);
        self
    }

    /// Scrubs by a letter of one's own.
    #[inline]
    pub fn letter(mut self, letter: &'a str, color: Color) -> Self {
        self.handle = Handle::Letter(letter, color);
        self
    }

    /// Scrubs by a caption, which takes `width` before the box.
    pub fn caption(mut self, caption: &'a str, width: f32) -> Self {
        self.handle = Handle::Caption(caption, width);
        self
    }

    /// Scrubs by a widget that is already shown, and that senses [`Sense::DRAG`].
    pub fn handle(mut self, widget: &'a Response) -> Self {
        self.handle = Handle::Widget(widget);
        self
    }

    /// Names the cell for screen readers and tests. Without this, its letter or caption names it.
    #[inline]
    pub fn label<T: Text>(self, label: T) -> ScalarCell<'a, T> {
        ScalarCell {
            quantity: self.quantity,
            handle: self.handle,
            label: Some(label),
            style: self.style,
            read_only: self.read_only,
        }
    }

    /// The decimals that are shown and scrubbed. A typed number keeps its own, unless this is 0.
    #[inline]
    pub fn decimals(mut self, decimals: u8) -> Self {
        self.quantity.decimals = decimals;
        self
    }

    /// Holds what the user enters to a range.
    #[inline]
    pub fn range(mut self, range: RangeInclusive<f64>) -> Self {
        self.quantity.range = range;
        self
    }

    /// What Up and Down add and take away. By default 0.1, or 1 for a number with no decimals.
    #[inline]
    pub fn step(mut self, step: f64) -> Self {
        self.quantity.step = Some(step);
        self
    }

    /// With `true`, the number is only shown, and offers nothing to grab.
    #[inline]
    pub fn read_only(mut self, read_only: bool) -> Self {
        self.read_only = read_only;
        self
    }

    /// With `true`, the cell shows a dash, for a selection whose members disagree.
    #[inline]
    pub fn mixed(mut self, mixed: bool) -> Self {
        self.quantity.mixed = mixed;
        self
    }

    /// Sizes and places the box with its letter, but for its least width, which is the number's.
    ///
    /// By default, cells share their row's width.
    #[inline]
    pub fn style(mut self, style: Style) -> Self {
        self.style = Some(style);
        self
    }

    /// The width under which a row cannot squeeze the box and its letter, if it has one.
    pub fn least_width(&self, ui: &Ui) -> f32 {
        let has_letter = matches!(self.handle, Handle::Axis(_) | Handle::Letter(..));
        LETTER_WIDTH * f32::from(has_letter) + self.floor(ui.theme().body)
    }

    /// The least width of the box.
    #[inline]
    fn floor(&self, font: TextStyle) -> f32 {
        let room = Number::new(self.quantity.value, self.quantity.decimals).room(font);
        TEXT_INSET + room.max(LEAST_ROOM) + END_INSET
    }

    #[track_caller]
    fn show_with_caption(self, ui: &mut Ui, caption: &str, width: f32) -> EditResponse<f64> {
        let (font, height) = (ui.theme().body, ui.theme().control_height);
        let row = Style::row().grow(f32::from(ui.is_in_row()));
        ui.container(row.min_width(width + self.floor(font)), |ui| {
            let sense = if self.read_only {
                Sense::NONE
            } else {
                Sense::DRAG
            };
            let mut node = ui.node(Role::Label, Style::new().size(vec2(width, height)), sense);
            let response = node.response();
            node.text(caption, font);
            node.paint(response.enabled(), |painter, &enabled| {
                let theme = painter.theme();
                let color = if enabled { theme.dim } else { theme.faint };
                painter.text(0, painter.rect(), Align::Start, color);
            });
            drop(node);
            let cell = ScalarCell {
                handle: Handle::Widget(&response),
                ..self
            };
            match cell.label {
                Some(_) => cell.show_box(ui),
                None => cell.label(caption).show_box(ui),
            }
        })
    }

    /// Runs the gestures of a cell that is in use, and describes what is then in its box.
    fn interact(
        &self,
        node: &mut Node,
        letter_width: f32,
        font: TextStyle,
        response: &mut EditResponse<f64>,
    ) -> Box<Gesture> {
        let mut gesture = node
            .state::<Option<Box<Gesture>>>()
            .take()
            .unwrap_or_default();
        let on_letter = response.press_origin().x < response.rect.min.x + letter_width;
        // A scrub may move the box, as its number grows.
        let own = Some(response.response).filter(|_| on_letter || gesture.scrub.is_some());
        if own.is_some_and(|own| own.pressed()) {
            // The press gave the whole node the caret, but the letter is no place to type.
            node.clear_focus();
            response.response = node.response();
        }
        let area = text_area(response.rect, letter_width);
        gesture.type_in(node, &self.quantity, (area, font), response);
        let grip = match self.handle {
            Handle::Widget(handle) => Some(*handle),
            _ => own,
        };
        gesture.scrub(node, &self.quantity, grip, response);
        gesture
    }
}

impl<L: Text> Widget for ScalarCell<'_, L> {
    type Response = EditResponse<f64>;

    fn show(self, ui: &mut Ui) -> EditResponse<f64> {
        match self.handle {
            Handle::Caption(caption, width) => self.show_with_caption(ui, caption, width),
            _ => self.show_box(ui),
        }
    }
}

impl<L: Text> ScalarCell<'_, L> {
    #[track_caller]
    fn show_box(self, ui: &mut Ui) -> EditResponse<f64> {
        let theme = ui.theme();
        let (letter, color, handle) = match self.handle {
            Handle::None | Handle::Caption(..) => ("", theme.dim, None),
            Handle::Axis(axis @ 0..3) => (["X", "Y", "Z"][axis], theme.axes[axis], None),
            Handle::Axis(_) => ("W", theme.dim, None),
            Handle::Letter(letter, color) => (letter, color, None),
            Handle::Widget(widget) => ("", theme.dim, Some(*widget)),
        };
        let letter_width = if letter.is_empty() { 0.0 } else { LETTER_WIDTH };
        let font = theme.body;
        let letter_font = TextStyle::new(theme.small.size, Face::Bold);
        let size = vec2(letter_width + NATURAL_WIDTH, theme.control_height);
        let number = Number::new(self.quantity.value, self.quantity.decimals);
        let floor = letter_width + self.floor(font);
        let style = (self.style).unwrap_or_else(|| Style::new().grow(f32::from(ui.is_in_row())));
        let sense = if self.read_only {
            Sense::NONE
        } else {
            Sense::DRAG | Sense::CARET
        };

        let mut node = ui.node(Role::TextInput, style.min_width(floor), sense);
        node.set_content_size(size);
        match &self.label {
            Some(label) => node.set_label(label),
            None => node.set_label(letter),
        }
        let mut response = EditResponse::new(node.response());
        let mut over_handle = handle.is_some_and(|handle| handle.hovered());
        let mut over_box = response.hovered();
        if over_box && let Some(pointer) = node.input().pointer() {
            over_box = pointer.x >= response.rect.min.x + letter_width;
            over_handle = !over_box;
        }
        if !self.read_only && over_handle {
            node.set_cursor(Cursor::ResizeHorizontal);
        } else if !self.read_only && over_box {
            node.set_cursor(Cursor::Text);
        }

        let gripped = handle.is_some_and(|handle| handle.held());
        let wanted = response.has_focus() || response.held() || gripped;
        let mut gesture = None;
        if (wanted && !self.read_only) || node.state::<Option<Box<Gesture>>>().is_some() {
            gesture = Some(self.interact(&mut node, letter_width, font, &mut response));
        }

        let number = response
            .changed()
            .map_or(number, |value| Number::new(value, self.quantity.decimals));
        if self.quantity.mixed {
            node.text(MIXED, font);
            node.set_value(MIXED);
        } else {
            node.text(number, font);
            node.set_value(number);
        }
        node.text(letter, letter_font);
        let mut caret = None;
        let gesture = gesture.filter(|gesture| !gesture.is_idle());
        let active = gesture.is_some();
        if let Some(mut gesture) = gesture {
            if let Some(editing) = &mut gesture.editing {
                caret = Some(editing.show(&mut node, text_area(response.rect, letter_width), font));
                node.set_value(editing.shown());
            }
            *node.state() = Some(gesture);
        }
        let attention = match self.read_only {
            true => Attention::Disabled,
            false => Attention::of(&response, active, over_box),
        };
        let look = Look {
            attention,
            letter_width,
            color,
            caret,
        };
        node.paint(look, |painter, look| look.paint(painter));
        response
    }
}

#[derive(PartialEq)]
struct Look {
    attention: Attention,
    letter_width: f32,
    color: Color,
    caret: Option<CaretLook>,
}

impl Look {
    fn paint(&self, painter: &mut Painter) {
        let theme = painter.theme();
        let (color, ink) = match self.attention {
            Attention::Disabled => (theme.faint, theme.dim),
            _ => (self.color, theme.ink),
        };
        let area = text_area(painter.rect(), self.letter_width);
        let mut well = painter.rect();
        painter.text(
            LETTER_SLOT,
            well.cut_left(self.letter_width),
            Align::Start,
            color,
        );
        paint_well(painter, well, self.attention);
        match &self.caret {
            Some(caret) => caret.paint(painter, area),
            None => _ = painter.text(NUMBER_SLOT, area, Align::Start, ink),
        }
    }
}

fn text_area(mut rect: Rect, letter_width: f32) -> Rect {
    rect.cut_left(letter_width + TEXT_INSET);
    rect.cut_right(END_INSET);
    rect
}

impl Ui {
    /// A [`ScalarCell`] that edits `value` in place, and is scrubbed by `caption`.
    #[track_caller]
    pub fn scalar(&mut self, caption: &str, value: &mut f32) -> EditResponse<f64> {
        let range = f32::MIN.into()..=f32::MAX.into();
        let response = self.add(ScalarCell::new(*value).range(range).caption(caption, 96.0));
        *value = response.changed().map_or(*value, |changed| changed as f32);
        response
    }
}
