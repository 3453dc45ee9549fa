//! Buttons, with words or with an icon alone.

use crate::{
    Align, Chord, Color, Icon, Painter, Response, Role, Sense, Style, Text, Theme, Ui, Vec2,
    Widget, vec2,
};

const ICON_GAP: f32 = 5.0;

/// How a button stands: what its fill and ink follow from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stance {
    lit: bool,
    flat: bool,
    enabled: bool,
    hovered: bool,
    held: bool,
    ring: bool,
}

impl Stance {
    pub(super) fn new(response: &Response, lit: bool, flat: bool) -> Self {
        Self {
            lit,
            flat,
            enabled: response.enabled(),
            hovered: response.hovered(),
            held: response.held() && response.hovered(),
            ring: response.focus_visible(),
        }
    }

    fn colors(self, theme: &Theme) -> (Color, Color) {
        match self {
            Self {
                enabled: false,
                flat: true,
                ..
            } => (Color::TRANSPARENT, theme.faint),
            Self { enabled: false, .. } => (theme.hover, theme.faint),
            Self {
                lit: true,
                hovered: true,
                held: false,
                ..
            } => (theme.accent_hover, theme.on_accent),
            Self { lit: true, .. } => (theme.accent, theme.on_accent),
            Self { held: true, .. } => (theme.line, theme.bright),
            Self { hovered: true, .. } => (theme.control_hover, theme.bright),
            Self { flat: true, .. } => (Color::TRANSPARENT, theme.dim),
            _ => (theme.control, theme.ink),
        }
    }

    /// Paints the plate and returns the ink that goes on it.
    fn paint(self, painter: &mut Painter) -> Color {
        self.paint_within(painter, [painter.theme().radius; 4])
    }

    pub(super) fn paint_within(self, painter: &mut Painter, corners: [f32; 4]) -> Color {
        let (fill, ink) = self.colors(painter.theme());
        painter.fill(painter.rect(), corners, fill);
        if self.ring {
            paint_ring(painter, self.lit);
        }
        ink
    }
}

/// Rings a control that has the focus. On the accent a ring alone is faint, so it gets a lining.
pub(super) fn paint_ring(painter: &mut Painter, on_accent: bool) {
    let (theme, rect) = (painter.theme(), painter.rect());
    if on_accent {
        painter.border(rect, theme.radius, 2.0, theme.on_accent);
    }
    painter.focus_ring(rect, theme.radius);
}

/// A button with words.
#[must_use = "show it with `ui.add`"]
pub struct Button<T> {
    text: T,
    icon: Option<Icon>,
    height: Option<f32>,
    primary: bool,
    selected: Option<bool>,
    enabled: bool,
    wide: bool,
}

impl<T: Text> Button<T> {
    /// A button as wide as its words.
    pub fn new(text: T) -> Self {
        Self {
            text,
            icon: None,
            height: None,
            primary: false,
            selected: None,
            enabled: true,
            wide: false,
        }
    }

    /// Puts an icon before the words.
    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Wears the accent, as the answer that a dialog expects.
    pub fn primary(mut self) -> Self {
        self.primary = true;
        self
    }

    /// Makes it a switch that wears the accent while it is on.
    pub fn selected(mut self, selected: bool) -> Self {
        self.selected = Some(selected);
        self
    }

    /// With `false`, it is drawn dead and takes no clicks.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self
    }

    /// Takes all the width there is.
    pub fn wide(mut self) -> Self {
        self.wide = true;
        self
    }

    /// Sets the height, in place of the theme's.
    pub fn height(mut self, height: f32) -> Self {
        self.height = Some(height);
        self
    }
}

impl<T: Text> Widget for Button<T> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let theme = ui.theme();
        let font = if self.primary {
            theme.strong
        } else {
            theme.body
        };
        let icon_room = self.icon.map_or(0.0, |_| theme.icon_size + ICON_GAP);
        let style = Style::new()
            .height(self.height.unwrap_or(theme.control_height))
            .padding((9.0, 0.0));
        let style = match self.wide {
            true if ui.is_in_row() => style.grow(1.0),
            true => style.align_self(Align::Stretch),
            false => style.hug(),
        };
        let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
        node.set_enabled(self.enabled);
        let response = node.response();
        node.text(self.text, font);
        node.set_content_size(node.text_size(0) + vec2(icon_room, 0.0));
        if let Some(selected) = self.selected {
            node.set_value(super::checkbox::spell(selected));
        }

        let stance = Stance::new(
            &response,
            self.primary || self.selected == Some(true),
            false,
        );
        node.paint(
            (stance, self.icon, icon_room),
            |painter, &(stance, icon, icon_room)| {
                let ink = stance.paint(painter);
                let mut room = painter.content();
                room.cut_left(icon_room);
                let words = painter.text(0, room, Align::Center, ink);
                if let Some(icon) = icon {
                    let size = painter.theme().icon_size;
                    painter.icon(
                        icon,
                        vec2(words.min.x - ICON_GAP - size / 2.0, room.center().y),
                        size,
                        ink,
                    );
                }
            },
        );
        response
    }
}

/// A square button that shows an icon. Its label is its tooltip.
#[must_use = "show it with `ui.add`"]
pub struct IconButton<T> {
    icon: Icon,
    label: T,
    size: Option<f32>,
    color: Option<Color>,
    shortcut: Option<Chord>,
    selected: Option<bool>,
    enabled: bool,
    flat: bool,
}

impl<T: Text> IconButton<T> {
    /// A button with no plate until the pointer is on it.
    pub fn new(icon: Icon, label: T) -> Self {
        Self {
            icon,
            label,
            size: None,
            color: None,
            shortcut: None,
            selected: None,
            enabled: true,
            flat: true,
        }
    }

    /// Names, in its tooltip, the chord that does the same.
    pub fn shortcut(mut self, chord: Chord) -> Self {
        self.shortcut = Some(chord);
        self
    }

    /// Always shows its plate, as in a toolbox.
    pub fn raised(mut self) -> Self {
        self.flat = false;
        self
    }

    /// Sets the side of the square, in place of the theme's control height.
    pub fn size(mut self, size: f32) -> Self {
        self.size = Some(size);
        self
    }

    /// Sets the icon's ink while it is not selected.
    pub fn color(mut self, color: Color) -> Self {
        self.color = Some(color);
        self
    }

    /// Makes it a switch that wears the accent while it is on.
    pub fn selected(mut self, selected: bool) -> Self {
        self.selected = Some(selected);
        self
    }

    /// With `false`, it is drawn dead and takes no clicks.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self
    }
}

impl<T: Text> Widget for IconButton<T> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let side = self.size.unwrap_or(ui.theme().control_height);
        let style = Style::new().size(Vec2::splat(side));
        let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
        node.set_enabled(self.enabled);
        let response = node.response();
        node.set_label(&self.label);
        if let Some(selected) = self.selected {
            node.set_value(super::checkbox::spell(selected));
        }

        let stance = Stance::new(&response, self.selected == Some(true), self.flat);
        let color = self.color.filter(|_| stance.enabled && !stance.lit);
        node.paint(
            (stance, self.icon, color),
            |painter, &(stance, icon, color)| {
                let ink = stance.paint(painter);
                let rect = painter.rect();
                let size = painter
                    .theme()
                    .icon_size
                    .max((rect.height() * 0.3).round() * 2.0);
                painter.icon(icon, rect.center(), size, color.unwrap_or(ink));
            },
        );
        response.tooltip(&mut node, Hint(self.label, self.shortcut))
    }
}

/// A label, and its chord in brackets if it has one.
struct Hint<T>(T, Option<Chord>);

impl<T: Text> Text for Hint<T> {
    fn write(&self, out: &mut String) {
        self.0.write(out);
        if let Some(chord) = self.1 {
            format_args!(" ({chord})").write(out);
        }
    }
}

impl Ui {
    /// Shows a button. [`Button`] has the options.
    #[track_caller]
    pub fn button(&mut self, text: impl Text) -> Response {
        self.add(Button::new(text))
    }

    /// Shows a button that is only an icon. [`IconButton`] has the options.
    #[track_caller]
    pub fn icon_button(&mut self, icon: Icon, label: impl Text) -> Response {
        self.add(IconButton::new(icon, label))
    }
}
