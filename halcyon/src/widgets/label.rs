//! Text, and icons on their own.

use std::ops::Range;

use super::text_field::{Buffer, Grip};
use crate::{
    Align, Chord, Color, Cursor, Face, Icon, Key, Node, Painter, Rect, Response, Role, Sense,
    Style, Text, TextStyle, Ui, Vec2, Widget, vec2,
};

/// A piece of text. It is cut with an ellipsis where it does not fit, unless it wraps.
///
/// A label that was cut shows its whole text as a tooltip.
#[must_use = "show it with `ui.add`"]
pub struct Label<T> {
    text: T,
    style: Style,
    color: Option<Color>,
    size: Option<f32>,
    face: Option<Face>,
    align: Align,
    dim: bool,
    wraps: bool,
    selectable: bool,
    explains: bool,
}

impl<T: Text> Label<T> {
    /// Body text in the ordinary ink.
    #[inline]
    pub fn new(text: T) -> Self {
        Self {
            text,
            style: Style::new().shrink(),
            color: None,
            size: None,
            face: None,
            align: Align::Start,
            dim: false,
            wraps: false,
            selectable: false,
            explains: true,
        }
    }

    /// Sets the ink.
    pub fn color(mut self, color: Color) -> Self {
        self.color = Some(color);
        self
    }

    /// Uses the ink of captions.
    pub fn dim(mut self) -> Self {
        self.dim = true;
        self
    }

    /// Sets the size of the type.
    pub fn size(mut self, size: f32) -> Self {
        self.size = Some(size);
        self
    }

    /// Uses the bold face.
    pub fn bold(mut self) -> Self {
        self.face = Some(Face::Bold);
        self
    }

    /// Uses the fixed-width face.
    pub fn mono(mut self) -> Self {
        self.face = Some(Face::Mono);
        self
    }

    /// Breaks into lines instead of eliding.
    pub fn wrap(mut self) -> Self {
        self.wraps = true;
        self
    }

    /// Lets the user select the text with the pointer or Ctrl+A, and copy it with Ctrl+C.
    pub fn selectable(mut self) -> Self {
        self.selectable = true;
        self
    }

    /// Shows no tooltip when it is cut, which leaves room for one of the caller's.
    pub fn without_tooltip(mut self) -> Self {
        self.explains = false;
        self
    }

    /// Where the text sits in a box that is wider than it.
    pub fn align(mut self, align: Align) -> Self {
        self.align = align;
        self
    }

    /// Sizes and places its box.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }
}

impl<T: Text> Widget for Label<T> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let sense = if self.selectable {
            Sense::DRAG | Sense::FOCUS
        } else {
            Sense::NONE
        };
        let mut node = ui.node(Role::Label, self.style, sense);
        let response = node.response();
        let theme = node.theme();
        let color = match self.color {
            _ if !response.enabled() => theme.faint,
            Some(color) => color,
            None if self.dim => theme.dim,
            None => theme.ink,
        };
        let font = TextStyle::new(
            self.size.unwrap_or(theme.body.size),
            self.face.unwrap_or(theme.body.face),
        );
        if self.wraps {
            node.wrapped_text(&self.text, font);
        } else {
            node.text(&self.text, font);
        }
        if self.selectable {
            let look = SelectableLook {
                color,
                align: self.align,
                selection: self.select(&mut node, &response),
                ring: response.focus_visible(),
            };
            node.paint(look, |painter, look| look.paint(painter));
        } else {
            node.paint((color, self.align), |painter, &(color, align)| {
                painter.text(0, painter.content(), align, color);
            });
        }
        let is_cut = response.contains_pointer() && node.shaped(0).is_elided();
        drop(node);
        if is_cut && self.explains {
            response.tooltip(ui, self.text);
        }
        response
    }
}

/// A selectable label while it has the focus.
#[derive(Default)]
struct Selecting {
    buffer: Buffer,
    grip: Grip,
    latest: String,
}

impl<T: Text> Label<T> {
    /// Acts on this frame's input, and returns the selected bytes.
    fn select(&self, node: &mut Node, response: &Response) -> Range<usize> {
        node.with_state(|node, state: &mut Option<Selecting>| {
            if response.hovered() || response.held() {
                node.set_cursor(Cursor::Text);
            }
            if !response.has_focus() {
                *state = None;
                return 0..0;
            }
            let Selecting {
                buffer,
                grip,
                latest,
            } = state.get_or_insert_default();
            latest.clear();
            self.text.write(latest);
            if buffer.text() != latest {
                buffer.reset(latest);
            }
            let gripping = response.pressed() || response.dragged();
            if let Some(pointer) = node.input().pointer().filter(|_| gripping) {
                let shaped = node.shaped(0);
                let content = response.rect.inset(self.style.padding);
                let placed = text_rect(content, self.align, shaped.size());
                // Dragging over the ellipsis takes what it stands for.
                let is_past = shaped.is_elided() && pointer.x >= placed.max.x;
                let byte = match is_past && response.dragged() {
                    true => latest.len(),
                    false => shaped.byte_at(pointer - placed.min),
                };
                grip.follow(buffer, response, byte, node.input().modifiers().shift());
            }
            if node.take_key(Chord::ctrl(Key::A)) {
                buffer.select_all();
            }
            if !buffer.selection().is_empty() && node.take_key(Key::Escape) {
                buffer.select(0, 0);
            }
            let selection = buffer.selection();
            if !selection.is_empty() {
                // Owning the keys keeps Ctrl+C from the application's own Copy.
                node.set_sense(Sense::DRAG | Sense::CARET);
                if node.take_key(Chord::ctrl(Key::C)) {
                    node.copy(&latest[selection.clone()]);
                }
            }
            selection
        })
    }
}

#[derive(PartialEq)]
struct SelectableLook {
    color: Color,
    align: Align,
    selection: Range<usize>,
    ring: bool,
}

impl SelectableLook {
    fn paint(&self, painter: &mut Painter) {
        let content = painter.content();
        if !self.selection.is_empty() {
            // The highlight lies under the text, but its place is known only once that is fitted.
            let placed = painter.fit_text(0, content, self.align);
            let mut rects = Vec::new();
            painter
                .shaped(0)
                .selection(self.selection.clone(), |min, max| {
                    rects.push(Rect::from_min_max(min, max).translate(placed.min));
                });
            for rect in rects {
                painter.fill(rect, 0.0, painter.theme().selection);
            }
        }
        painter.text(0, content, self.align, self.color);
        if self.ring {
            painter.focus_ring(painter.rect(), painter.theme().radius);
        }
    }
}

fn text_rect(content: Rect, align: Align, size: Vec2) -> Rect {
    content.align(vec2(align.fraction(), 0.5), size)
}

impl Ui {
    /// Shows text. [`Label`] has the options.
    #[track_caller]
    pub fn label(&mut self, text: impl Text) -> Response {
        self.add(Label::new(text))
    }

    /// Shows an icon at the theme's size, in the ink of captions.
    #[track_caller]
    pub fn icon(&mut self, icon: Icon) -> Response {
        self.icon_with(icon, self.theme().icon_size, self.theme().dim)
    }

    /// Shows an icon at a size and in a colour.
    #[track_caller]
    pub fn icon_with(&mut self, icon: Icon, size: f32, color: Color) -> Response {
        let mut node = self.node(
            Role::Group,
            Style::new().size(Vec2::splat(size)),
            Sense::NONE,
        );
        node.paint((icon, size, color), |painter, &(icon, size, color)| {
            painter.icon(icon, painter.rect().center(), size, color);
        });
        node.response()
    }
}
