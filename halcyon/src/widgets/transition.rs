//! Fades and slides content in and out.

use std::hash::Hash;

use crate::{Id, Layer, Motion, Role, Sense, Style, Ui, Vec2, vec2};

/// Content that fades and slides in when it opens, and out before it goes.
///
/// Call it in every frame, open or not. Content that is leaving takes no input.
///
/// ```
/// # fn describe(ui: &mut halcyon::Ui, is_open: bool) {
/// halcyon::Transition::panel("details", is_open).show(ui, |ui| ui.label("Details"));
/// # }
/// ```
#[must_use = "show it with `show`"]
pub struct Transition {
    salt: Id,
    open: bool,
    motion: Motion,
    distance: Vec2,
    /// A further slide, in lengths of the content itself.
    lengths: Vec2,
    fades: bool,
    style: Style,
    layer: Option<Layer>,
}

impl Transition {
    /// For a dialog or panel: it snaps up into place from a little below.
    pub fn panel(salt: impl Hash, open: bool) -> Self {
        Self {
            salt: Id::new(salt),
            open,
            motion: Motion::PANEL,
            distance: vec2(0.0, 10.0),
            lengths: Vec2::ZERO,
            fades: true,
            style: Style::column(),
            layer: None,
        }
    }

    /// For a bar: it slides down out of the top edge in 240 ms.
    pub fn chrome(salt: impl Hash, open: bool) -> Self {
        let transition = Self::panel(salt, open).motion(Motion::CHROME);
        transition.slide_by_size(Vec2::NEG_Y)
    }

    /// Sets its length and pace.
    pub fn motion(mut self, motion: Motion) -> Self {
        self.motion = motion;
        self
    }

    /// Enters from, and leaves to, this far from its place.
    pub fn slide(mut self, distance: Vec2) -> Self {
        (self.distance, self.lengths) = (distance, Vec2::ZERO);
        self
    }

    /// As [`Transition::slide`], in widths and heights of the content: `Vec2::X` is a drawer on
    /// the right.
    pub fn slide_by_size(mut self, lengths: Vec2) -> Self {
        (self.distance, self.lengths) = (Vec2::ZERO, lengths);
        self
    }

    /// With `false`, it only slides.
    pub fn fade(mut self, fades: bool) -> Self {
        self.fades = fades;
        self
    }

    /// Sizes and places the box, and arranges the content in it.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Puts the box in a layer. A layer that is opened inside the content does not move or fade.
    pub fn layer(mut self, layer: Layer) -> Self {
        self.layer = Some(layer);
        self
    }

    /// Describes the content, unless it is wholly gone.
    #[track_caller]
    pub fn show<R>(self, ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        let id = ui.id_for(self.salt);
        let presence = ui.animate(id, f32::from(self.open), self.motion);
        if presence <= 0.0 && !self.open {
            return None;
        }
        let ui = ui.identified(id);
        let mut node = match self.layer {
            Some(layer) => ui.layer_node(layer, Role::Group, self.style, Sense::NONE),
            None => ui.node(Role::Group, self.style, Sense::NONE),
        };
        node.set_enabled(self.open);
        let size = node.response().rect.size();
        node.set_shift((self.distance + self.lengths * size) * (1.0 - presence));
        // In its first frame it has no size to slide by, and so must not be seen.
        node.set_opacity(if self.fades {
            presence
        } else {
            presence.ceil()
        });
        Some(content(&mut node))
    }
}
