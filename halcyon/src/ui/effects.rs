//! What a description hands to the paint pass besides its nodes: fades, shifts and pixels.

use super::{Node, Ui};
use crate::{Picture, Response, Role, Sense, Style, Text, TextureId, Vec2};

impl Node<'_> {
    /// Fades the node and its children, from 0 for unseen to 1, until it is set again.
    ///
    /// Each shape fades by itself, so those that overlap show through one another.
    pub fn set_opacity(&mut self, opacity: f32) {
        let ui: &mut Ui = self;
        let effect = &mut ui.tree.elements[ui.builder.top().index].effect;
        let opacity = if opacity > 0.0 { opacity.min(1.0) } else { 0.0 };
        ui.tree.moved |= std::mem::replace(&mut effect.opacity, opacity) != opacity;
    }

    /// Moves the node and its children from where layout puts them, until it is set again. Its
    /// siblings stay put, and so does a child that is placed with [`Style::at`].
    pub fn set_shift(&mut self, shift: Vec2) {
        let ui: &mut Ui = self;
        let effect = &mut ui.tree.elements[ui.builder.top().index].effect;
        let shift = if shift.is_finite() { shift } else { Vec2::ZERO };
        ui.tree.moved |= std::mem::replace(&mut effect.shift, shift) != shift;
    }
}

impl Ui {
    /// The texture of a picture, for an [`Image`](crate::Image) or a painter. Ask in each frame
    /// that shows it, so that changes to its bytes are seen.
    pub fn texture(&mut self, picture: &Picture) -> TextureId {
        self.scene.keep_pixels(&picture.pixels);
        picture.pixels.texture
    }

    /// Shows a picture at its own size, a texel to a logical pixel.
    #[track_caller]
    pub fn picture(&mut self, picture: &Picture, label: impl Text) -> Response {
        let texture = self.texture(picture);
        let mut node = self.node(Role::Image, Style::new().size(picture.size()), Sense::NONE);
        node.set_label(label);
        node.paint(texture, |painter, &texture| {
            painter.pixelated_image(painter.rect(), texture);
        });
        node.response()
    }
}
