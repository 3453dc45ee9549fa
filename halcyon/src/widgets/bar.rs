//! The strip across the top of a window, and the flat, full-height things on it.

use super::menu::{self, Opener};
use crate::{
    Align, Color, Face, Icon, Node, Response, Role, Sense, Style, Text, Ui, Widget, icons, vec2,
};

const ICON_GAP: f32 = 4.0;

/// A word or icon on a bar that lights up under the pointer.
#[must_use = "show it with `ui.add`"]
pub struct BarItem<T> {
    text: T,
    icon: Option<Icon>,
    color: Option<Color>,
    bold: bool,
    lit: bool,
    enabled: bool,
}

impl<T: Text> BarItem<T> {
    /// An item with these words.
    pub fn new(text: T) -> Self {
        Self {
            text,
            icon: None,
            color: None,
            bold: false,
            lit: false,
            enabled: true,
        }
    }

    /// Puts an icon before the words.
    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Sets the ink.
    pub fn color(mut self, color: Color) -> Self {
        self.color = Some(color);
        self
    }

    /// Uses the bold face.
    pub fn bold(mut self) -> Self {
        self.bold = true;
        self
    }

    /// Stands it in the accent's wash, to say that what it opens is open.
    pub fn lit(mut self, lit: bool) -> Self {
        self.lit = lit;
        self
    }

    /// With `false`, it is drawn dead and takes no clicks.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.enabled = enabled;
        self
    }

    #[track_caller]
    fn open<'a>(&self, ui: &'a mut Ui, role: Role) -> Node<'a> {
        let theme = ui.theme();
        let mut font = theme.bar_text;
        if self.bold {
            font.face = Face::Bold;
        }
        let icon_room = self.icon.map_or(0.0, |_| theme.icon_size + ICON_GAP);
        let style = Style::new().align_self(Align::Stretch).padding((10.0, 0.0));
        let mut node = ui.node(role, style, Sense::CLICK | Sense::FOCUS);
        node.set_enabled(self.enabled);
        node.text(&self.text, font);
        node.set_content_size(node.text_size(0) + vec2(icon_room, 0.0));
        node
    }

    fn paint(&self, node: &mut Node, response: &Response, lit: bool) {
        let theme = node.theme();
        let fill = match (lit, response.hovered()) {
            (true, true) => theme.selection.mix(theme.accent, 0.04),
            (true, false) => theme.selection,
            (false, true) => theme.hover,
            (false, false) => Color::TRANSPARENT,
        };
        let ink = if response.enabled() {
            self.color.unwrap_or(theme.ink)
        } else {
            theme.faint
        };
        let look = (fill, ink, self.icon, response.focus_visible());
        node.paint(look, |painter, &(fill, ink, icon, ring)| {
            painter.fill(painter.rect(), 0.0, fill);
            let mut room = painter.content();
            if let Some(icon) = icon {
                let size = painter.theme().icon_size;
                painter.icon(icon, room.cut_left(size).center(), size, ink);
                room.cut_left(ICON_GAP);
            }
            painter.text(0, room, Align::Start, ink);
            if ring {
                painter.focus_ring(painter.rect(), 0.0);
            }
        });
    }
}

impl<T: Text> Widget for BarItem<T> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let mut node = self.open(ui, Role::Button);
        let response = node.response();
        self.paint(&mut node, &response, self.lit);
        response
    }
}

/// A word on a bar that pulls down a menu.
///
/// A press opens it and another shuts it. While one is open, sliding onto another switches to that,
/// and so do Left and Right. F10 opens the first.
#[must_use = "show it with `show`"]
pub struct BarMenu<T>(BarItem<T>);

impl<T: Text> BarMenu<T> {
    /// A menu under these words.
    pub fn new(text: T) -> Self {
        Self(BarItem::new(text))
    }

    /// Sets the ink of the words.
    pub fn color(self, color: Color) -> Self {
        Self(self.0.color(color))
    }

    /// Uses the bold face.
    pub fn bold(self) -> Self {
        Self(self.0.bold())
    }

    /// Shows the words, and the rows while the menu is open.
    #[track_caller]
    pub fn show<R>(self, ui: &mut Ui, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        let mut node = self.0.open(ui, Role::MenuItem);
        let response = node.response();
        let shown = menu::pull_down(&mut node, &response, Opener::Bar, rows);
        self.0.paint(&mut node, &response, shown.is_some());
        shown
    }
}

/// The square at the end of a bar that closes its window. It turns red under the pointer.
#[must_use = "show it with `ui.add`"]
pub struct BarCloseBox<'a> {
    label: &'a str,
    size: Option<f32>,
}

impl<'a> BarCloseBox<'a> {
    /// A box as tall as the bar, labelled "Close".
    pub fn new() -> Self {
        Self {
            label: "Close",
            size: None,
        }
    }

    /// Names it for screen readers and tests.
    pub fn label(mut self, label: &'a str) -> Self {
        self.label = label;
        self
    }

    /// Sets the side of the square, for a bar that is not the theme's height.
    pub fn size(mut self, size: f32) -> Self {
        self.size = Some(size);
        self
    }
}

impl Default for BarCloseBox<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl Widget for BarCloseBox<'_> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let side = self.size.unwrap_or(ui.theme().bar_height);
        let style = Style::new().width(side).height(side);
        let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
        let response = node.response();
        node.set_label(self.label);
        node.paint(
            response.hovered() || response.focus_visible(),
            |painter, &hot| {
                let (theme, rect) = (painter.theme(), painter.rect());
                if hot {
                    painter.fill(rect, 0.0, theme.danger);
                }
                let size = (rect.height() / 4.0).round() * 2.0;
                painter.icon(
                    icons::X,
                    rect.center(),
                    size,
                    if hot { theme.on_accent } else { theme.ink },
                );
            },
        );
        response
    }
}

impl Ui {
    /// Shows a menu bar: a row of [`BarMenu`]s, [`BarItem`]s and whatever else.
    #[track_caller]
    pub fn bar<R>(&mut self, content: impl FnOnce(&mut Ui) -> R) -> R {
        let (height, color) = (self.theme().bar_height, self.theme().bar);
        let mut node = self.node(
            Role::MenuBar,
            Style::row().height(height).clip(),
            Sense::BLOCK,
        );
        node.plate(color.into());
        menu::along_bar(&mut node, content)
    }

    /// Shows a word on a bar that pulls down `rows`. [`BarMenu`] has the options.
    #[track_caller]
    pub fn menu<R>(&mut self, text: impl Text, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        BarMenu::new(text).show(self, rows)
    }
}
