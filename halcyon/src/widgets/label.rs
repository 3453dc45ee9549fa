//! Text, and icons on their own.

use crate::{
    Align, Color, Face, Icon, Response, Role, Sense, Style, Text, TextStyle, Ui, Vec2, Widget,
};

/// A piece of text. It is cut with an ellipsis where it does not fit, unless it wraps.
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
        let mut node = ui.node(Role::Label, self.style, Sense::NONE);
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
            node.wrapped_text(self.text, font);
        } else {
            node.text(self.text, font);
        }
        node.paint((color, self.align), |painter, &(color, align)| {
            painter.text(0, painter.content(), align, color);
        });
        response
    }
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
