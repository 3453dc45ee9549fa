//! A small pill that names a filter or a tag.

use super::checkbox::spell;
use crate::{Align, Icon, Painter, Response, Role, Sense, Style, Text, Ui, Widget, vec2};

const ICON_SIZE: f32 = 12.0;
const ICON_ROOM: f32 = 16.0;

/// A small pill that names a filter or a tag, and wears the accent while it is selected.
#[must_use = "show it with `ui.add`"]
pub struct Chip<T> {
    text: T,
    icon: Option<Icon>,
    selected: bool,
    enabled: bool,
    spoken: Option<&'static str>,
}

#[derive(PartialEq)]
struct Look {
    icon: Option<Icon>,
    selected: bool,
    enabled: bool,
    hovered: bool,
    ring: bool,
}

impl<T: Text> Chip<T> {
    /// A chip with these words.
    pub fn new(text: T) -> Self {
        Self {
            text,
            icon: None,
            selected: false,
            enabled: true,
            spoken: None,
        }
    }

    /// Puts an icon before the words.
    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// With `true`, wears the accent.
    pub fn selected(mut self, selected: bool) -> Self {
        self.selected = selected;
        self
    }

    /// Puts a verb before its words for a screen reader, such as "Show".
    pub fn spoken(mut self, verb: &'static str) -> Self {
        self.spoken = Some(verb);
        self
    }

    /// With `false`, it is drawn dead and takes no clicks.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self
    }
}

struct Spoken<'a, T>(&'static str, &'a T);

impl<T: Text> Text for Spoken<'_, T> {
    fn write(&self, out: &mut String) {
        out.extend([self.0, " "]);
        self.1.write(out);
    }
}

impl<T: Text> Widget for Chip<T> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let (font, height) = (ui.theme().small, ui.theme().control_height);
        let style = Style::new().height(height).padding((9.0, 0.0)).hug();
        let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
        node.set_enabled(self.enabled);
        let response = node.response();
        node.text(&self.text, font);
        if let Some(verb) = self.spoken {
            node.set_label(Spoken(verb, &self.text));
        }
        node.set_content_size(node.text_size(0) + vec2(self.icon.map_or(0.0, |_| ICON_ROOM), 0.0));
        node.set_value(spell(self.selected));
        let look = Look {
            icon: self.icon,
            selected: self.selected,
            enabled: response.enabled(),
            hovered: response.hovered(),
            ring: response.focus_visible(),
        };
        node.paint(look, paint);
        response
    }
}

fn paint(painter: &mut Painter, look: &Look) {
    let (theme, rect, mut room) = (painter.theme(), painter.rect(), painter.content());
    let (fill, ink) = match (look.enabled, look.selected, look.hovered) {
        (false, true, _) => (theme.control_hover, theme.dim),
        (false, false, _) => (theme.hover, theme.faint),
        (_, true, true) => (theme.accent_hover, theme.on_accent),
        (_, true, false) => (theme.accent, theme.on_accent),
        (_, false, true) => (theme.control_hover, theme.bright),
        (_, false, false) => (theme.control, theme.dim),
    };
    painter.fill(rect, rect.height() / 2.0, fill);
    if let Some(icon) = look.icon {
        painter.icon(
            icon,
            room.cut_left(ICON_ROOM).cut_left(ICON_SIZE).center(),
            ICON_SIZE,
            ink,
        );
    }
    painter.text(0, room, Align::Start, ink);
    if look.ring {
        painter.focus_ring(rect.expand(2.0), rect.height());
    }
}

impl Ui {
    /// Shows a chip that flips `selected`. [`Chip`] has the options.
    #[track_caller]
    pub fn chip(&mut self, selected: &mut bool, text: impl Text) -> Response {
        let mut response = self.add(Chip::new(text).selected(*selected));
        if response.clicked() {
            *selected ^= true;
            response.mark_changed();
        }
        response
    }
}
