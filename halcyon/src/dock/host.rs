//! What a dock asks of the program whose windows it holds.

use crate::{Align, Node, Plate, Rect, Ui, Vec2, vec2};

const TAB_PADDING: f32 = 12.0;
const ACCENT_HEIGHT: f32 = 2.0;

/// How one tab stands, for whoever paints it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tab<'a> {
    /// Its window.
    pub window: &'a str,
    /// The window's title.
    pub title: &'a str,
    /// Whether its window is the one that shows in the pane.
    pub front: bool,
    /// Whether the pointer is on it.
    pub hovered: bool,
    /// Whether it has been pulled out, and a ghost of it rides the pointer.
    pub torn: bool,
}

/// The windows of a [`Dock`](super::Dock). Only [`body`](Self::body) must be written.
///
/// A closure `|ui: &mut Ui, window: &str, rect: Rect|` is a host whose titles are the names.
pub trait DockHost {
    /// Describes a window that shows, inside a clipped column that fills `rect`.
    ///
    /// `rect` is this frame's, on whole physical pixels, in the coordinates of the system window
    /// that `ui` describes. Ids depend on the window alone, so its widgets keep their state
    /// wherever it is moved.
    fn body(&mut self, ui: &mut Ui, window: &str, rect: Rect);

    /// Writes the window's title into `title`, which is empty.
    fn title(&self, window: &str, title: &mut String) {
        title.push_str(window);
    }

    /// The smallest body in which the window works.
    fn floor(&self, _window: &str) -> Vec2 {
        vec2(80.0, 40.0)
    }

    /// Adds the front window's own controls, in a row at the right of its strip.
    fn strip_tools(&mut self, _ui: &mut Ui, _window: &str) {}

    /// Adds the window's own rows to its tab's menu, above Close.
    fn tab_menu(&mut self, _ui: &mut Ui, _window: &str) {}

    /// The user asked to close a window that may close. Answer false to keep it, as when there
    /// is a question to ask first.
    fn close_requested(&mut self, _window: &str) -> bool {
        true
    }

    /// Whether the window may leave for a window of the operating system.
    fn can_pop_out(&self, _window: &str) -> bool {
        true
    }

    /// Whether the window has a box that folds it to its strip while it floats. That is a third
    /// box, so add 22 to the dock's `metrics.close_box`.
    fn can_fold(&self, _window: &str) -> bool {
        false
    }

    /// The width of a tab whose title is `title_width` wide in the theme's body text.
    fn tab_width(&self, _window: &str, title_width: f32) -> f32 {
        title_width + 2.0 * TAB_PADDING
    }

    /// Paints the strip behind a pane's tabs.
    fn paint_strip(&mut self, strip: &mut Node<'_>) {
        let color = strip.theme().well;
        strip.plate(Plate::new(color));
    }

    /// Paints a tab, or the ghost of one. The dock places the node and handles its input.
    fn paint_tab(&mut self, node: &mut Node<'_>, tab: Tab<'_>) {
        let font = node.theme().body;
        node.text(tab.title, font);
        let look = (
            tab.front,
            tab.hovered,
            tab.torn,
            node.response().focus_visible(),
        );
        node.paint(look, |painter, &(front, hovered, torn, focused)| {
            let (theme, rect) = (painter.theme(), painter.rect());
            if front {
                painter.fill(rect, 0.0, theme.panel);
                let accent = if torn { theme.faint } else { theme.accent };
                painter.fill({ rect }.cut_top(ACCENT_HEIGHT), 0.0, accent);
            } else if hovered {
                painter.fill(rect, 0.0, theme.hover);
            }
            let ink = match (torn, front || hovered) {
                (true, _) => theme.faint,
                (false, true) => theme.ink,
                (false, false) => theme.dim,
            };
            painter.text(0, rect.inset((2.0, 0.0)), Align::Center, ink);
            if focused {
                painter.focus_ring(rect.inset(2.0), theme.radius);
            }
        });
    }
}

impl<F: FnMut(&mut Ui, &str, Rect)> DockHost for F {
    fn body(&mut self, ui: &mut Ui, window: &str, rect: Rect) {
        self(ui, window, rect);
    }
}
