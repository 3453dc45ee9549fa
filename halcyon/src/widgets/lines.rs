//! The window onto many lines of one height that lists, trees, grids and tables share.

use std::ops::Range;

use super::drag_drop;
use super::scroll::Scrolls;
use crate::{Chord, Key, Modifiers, Node, Response, Role, Sense, Style, Ui, vec2};

/// What a view of lines remembers, shown or not.
#[derive(Clone, Copy, Default)]
pub(super) struct Lines {
    pub(super) scrolls: Scrolls,
    /// The height of each line: whole physical pixels.
    pub(super) height: f64,
    /// A line to bring into view once the view's height is known.
    pub(super) wanted: Option<usize>,
    /// How many lines had left from the top, as of the last frame.
    pub(super) dropped: usize,
    /// The height of the pane around the view when the view was measured.
    pane_height: f32,
}

/// A view's open node, and what was done to it.
pub(super) struct View<'u> {
    pub(super) node: Node<'u>,
    /// Its clicks are the pointer's, on the blank part.
    pub(super) response: Response,
    /// Whether Enter was pressed in it.
    pub(super) entered: bool,
    pub(super) lines: Lines,
}

/// Where a key sends the cursor.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) to: usize,
    pub(super) modifiers: Modifiers,
}

impl<'u> View<'u> {
    #[track_caller]
    pub(super) fn open(ui: &'u mut Ui, name: &str, role: Role, style: Style, height: f32) -> Self {
        let scale = f64::from(ui.scale());
        let style = style.padding(0.0).gap(0.0).clip();
        let passive = Sense::WHEEL | Sense::FOCUS;
        let mut node = ui.keyed(name).node(role, style, Sense::CLICK | passive);
        node.set_label(name);
        // The row that a drag began on may have scrolled away.
        drag_drop::advance(&mut node);
        let mut response = node.response();
        // A click with no release is the keyboard's, and is meant for the row under the cursor.
        let entered = response.clicked() && !response.released();
        if entered {
            node.set_sense(passive);
            response = node.response();
            node.set_sense(Sense::CLICK | passive);
        }
        let mut lines = *node.memory::<Lines>(response.id);
        let height = (f64::from(height) * scale).round().max(1.0) / scale;
        if lines.height > 0.0 && lines.height != height {
            lines.scrolls.y.offset *= height / lines.height;
        }
        lines.height = height;
        Self {
            node,
            response,
            entered,
            lines,
        }
    }

    /// Takes a press of a chord while the view has the keyboard.
    pub(super) fn key(&mut self, chord: impl Into<Chord>) -> bool {
        self.response.has_focus() && self.node.shortcut(chord)
    }

    /// Takes Enter.
    pub(super) fn enter(&mut self) -> bool {
        self.entered || self.key(Key::Enter)
    }

    /// Takes a key that moves a cursor over `count` items, `columns` to a line.
    ///
    /// With `ranges`, it may be held with Shift or Ctrl.
    pub(super) fn step(
        &mut self,
        from: Option<usize>,
        count: usize,
        columns: usize,
        ranges: bool,
    ) -> Option<Step> {
        if !self.response.has_focus() || self.node.input().events().is_empty() {
            return None;
        }
        let last = count.checked_sub(1)?;
        let lines = (self.lines.scrolls.y.view / self.lines.height) as usize;
        let page = lines.saturating_sub(1).max(1) * columns;
        let from = from.map(|from| from.min(last));
        let back = |by| from.map_or(0, |from| from.checked_sub(by).unwrap_or(from % columns));
        let on = |by| from.map_or(0, |from| from.saturating_add(by).min(last));
        let is_on_last_line = from.is_some_and(|from| from / columns == last / columns);
        let moves = [
            (Key::Up, back(columns)),
            (Key::Down, on(if is_on_last_line { 0 } else { columns })),
            (Key::PageUp, back(page)),
            (Key::PageDown, on(page)),
            (Key::Home, 0),
            (Key::End, last),
            (Key::Left, from.map_or(0, |from| from.saturating_sub(1))),
            (Key::Right, on(1)),
        ];
        let held = [Modifiers::NONE, Modifiers::SHIFT, Modifiers::CTRL];
        for &(key, to) in &moves[..if columns > 1 { 8 } else { 6 }] {
            for &modifiers in &held[..if ranges { 3 } else { 1 }] {
                if self.key(Chord { modifiers, key }) {
                    return Some(Step { to, modifiers });
                }
            }
        }
        None
    }

    /// Scrolls over `count` lines, and returns those to describe.
    pub(super) fn advance(&mut self, count: usize, own_drag: bool) -> Range<usize> {
        let Self { node, lines, .. } = self;
        let height = lines.height;
        lines.scrolls.y.length = count as f64 * height;
        lines.scrolls.steer(node, &self.response, own_drag);
        let scroll = &mut lines.scrolls.y;
        if let Some(line) = lines.wanted.take_if(|_| scroll.view > 0.0) {
            scroll.reveal(line as f64 * height, height);
        }
        scroll.clamp();

        // The view is laid out after its lines are described, so allow for its having just grown.
        let pane_height = node.bounds().height();
        let growth = pane_height - std::mem::replace(&mut lines.pane_height, pane_height);
        let reach = match self.response.rect.is_empty() {
            true => f64::from(pane_height),
            false => scroll.view + f64::from(growth.max(0.0)),
        };
        let tallest = f64::from(node.window_rect().height()).max(pane_height.into()) * 4.0;
        let first = (scroll.offset / height) as usize;
        let last = ((scroll.offset + reach.min(tallest)) / height).ceil() as usize;
        let within = scroll.offset - first as f64 * height;
        node.set_scroll(vec2(lines.scrolls.x.offset as f32, within as f32));
        first.min(count)..last.min(count)
    }

    /// Shows the bars. Without a cursor to wear the focus ring, the view wears it.
    pub(super) fn close(mut self, shows_cursor: bool) {
        if self.response.focus_visible() && !shows_cursor {
            show_ring(&mut self.node, 0.0);
        }
        self.lines.scrolls.show_bars(&mut self.node);
        *self.node.memory(self.response.id) = self.lines;
    }
}

/// Draws the focus ring just inside the open node, over its children.
pub(super) fn show_ring(ui: &mut Ui, radius: f32) {
    let mut node = ui.node(Role::Group, Style::new().cover(), Sense::NONE);
    node.paint(radius, |painter, &radius| {
        painter.border(painter.rect(), radius, 1.0, painter.theme().accent);
    });
}
