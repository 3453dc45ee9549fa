//! Pictures: an application's texture, and a canvas to draw on.

use crate::{Align, Color, Painter, Rect, Response, Role, Sense, Style, TextureId, Ui, Widget};

/// A texture, stretched over its box.
///
/// To render a scene at exactly the size that it is shown, ask [`Ui::image_bounds`] after the
/// frame, and give [`Ui::set_image_uv`] the part of the texture that was used.
#[must_use = "show it with `ui.add`"]
pub struct Image<'a> {
    texture: TextureId,
    uv: Rect,
    radius: f32,
    tint: Color,
    style: Style,
    role: Role,
    label: &'a str,
    sense: Sense,
}

impl<'a> Image<'a> {
    /// The whole texture, taking the room that there is.
    pub fn new(texture: TextureId) -> Self {
        Self {
            texture,
            uv: Rect::UNIT,
            radius: 0.0,
            tint: Color::WHITE,
            style: Style::new().grow(1.0).align_self(Align::Stretch),
            role: Role::Image,
            label: "",
            sense: Sense::NONE,
        }
    }

    /// Shows only this part, where the whole texture is [`Rect::UNIT`].
    pub fn uv(mut self, uv: Rect) -> Self {
        self.uv = uv;
        self
    }

    /// Rounds the corners.
    pub fn radius(mut self, radius: f32) -> Self {
        self.radius = radius;
        self
    }

    /// Multiplies the picture by a colour.
    pub fn tint(mut self, tint: Color) -> Self {
        self.tint = tint;
        self
    }

    /// Sizes and places its box.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Says what it is, if it is more than a picture.
    pub fn role(mut self, role: Role) -> Self {
        self.role = role;
        self
    }

    /// Names it for screen readers and tests.
    pub fn label(mut self, label: &'a str) -> Self {
        self.label = label;
        self
    }

    /// Makes it answer to input.
    pub fn sense(mut self, sense: Sense) -> Self {
        self.sense = sense;
        self
    }
}

impl Widget for Image<'_> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let mut node = ui.node(self.role, self.style, self.sense);
        node.set_label(self.label);
        let look = (self.texture, self.uv, self.radius, self.tint);
        node.paint(look, |painter, &(texture, uv, radius, tint)| {
            painter.image(painter.rect(), texture, uv, radius, tint);
        });
        node.response()
    }
}

impl Ui {
    /// Draws freely in window coordinates, clipped to the box. The pointer passes through.
    ///
    /// In the flow, `draw` sees the last layout's rectangle. With [`Style::at`], or [`Style::cover`]
    /// under that, it sees this frame's.
    #[track_caller]
    pub fn canvas(&mut self, style: Style, draw: impl FnOnce(&mut Painter)) -> Response {
        let mut node = self.node(Role::Canvas, style.clip(), Sense::NONE);
        node.draw(draw);
        node.response()
    }
}
