//! A list of any length, of which only the rows in view are described.

use std::ops::Deref;

use super::lines::{View, show_ring};
use crate::{Align, Justify, Key, Response, Role, Style, Ui};

/// Rows of one height. Its cost is that of the rows in view, however many there are.
#[must_use = "show it with `show`"]
pub struct List<'a> {
    name: &'a str,
    count: usize,
    row_height: Option<f32>,
    style: Style,
    scroll_to: Option<usize>,
    follows_end: bool,
    dropped: usize,
    has_cursor: bool,
    current: Option<usize>,
}

/// What the user did to a [`List`]. It derefs to the response of the list itself, which is clicked
/// on the blank past the last row, and has the focus after any press.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ListResponse {
    /// The list itself.
    pub response: Response,
    /// The row that a key asks to make current.
    pub moved_to: Option<usize>,
    /// The current row, if Enter was pressed.
    pub activated: Option<usize>,
}

impl<'a> List<'a> {
    /// A list that takes the room there is. `name` is its id among its siblings, and its label.
    pub fn new(name: &'a str, count: usize) -> Self {
        let style = Style::column().grow(1.0).align_self(Align::Stretch);
        Self {
            name,
            count,
            row_height: None,
            style,
            scroll_to: None,
            follows_end: false,
            dropped: 0,
            has_cursor: false,
            current: None,
        }
    }

    /// Sets the height of every row, in place of the theme's. It is rounded to physical pixels.
    pub fn row_height(mut self, height: f32) -> Self {
        self.row_height = Some(height);
        self
    }

    /// Sizes and places it. Give it a height or room to grow; its padding and gap are not used.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Scrolls as little as brings this row into view. Pass it in one frame, not in all.
    pub fn scroll_to(mut self, row: Option<usize>) -> Self {
        self.scroll_to = row;
        self
    }

    /// While it is scrolled to the end, it stays there as rows are added, like a log.
    pub fn follow_end(mut self) -> Self {
        self.follows_end = true;
        self
    }

    /// Says how many rows have ever left from the top, as they do from a ring. The rows in view then
    /// stay where they are, and keep their ids, while their indices fall.
    pub fn dropped(mut self, rows: usize) -> Self {
        self.dropped = rows;
        self
    }

    /// Says which row is current, so that the arrows, Page Up, Page Down, Home and End move from it.
    ///
    /// A list that is never told has no cursor, and those keys scroll it.
    pub fn current(mut self, row: Option<usize>) -> Self {
        self.has_cursor = true;
        self.current = row.filter(|&row| row < self.count);
        self
    }

    /// Calls `row` with the index of each row in view.
    #[track_caller]
    pub fn show(self, ui: &mut Ui, mut row: impl FnMut(&mut Ui, usize)) -> ListResponse {
        let height = self.row_height.unwrap_or(ui.theme().list_row_height);
        let mut view = View::open(ui, self.name, Role::List, self.style, height);
        let response = view.response;
        let earlier = std::mem::replace(&mut view.lines.dropped, self.dropped);
        if !(self.follows_end && follow_end(&mut view, self.count)) {
            let gone = self.dropped.saturating_sub(earlier) as f64 * view.lines.height;
            view.lines.scrolls.y.offset -= gone;
        }
        let mut moved_to = None;
        if self.has_cursor {
            let step = view.step(self.current, self.count, 1, false);
            moved_to = step.map(|step| step.to);
        } else if response.has_focus() {
            scroll_by_key(&mut view);
        }
        let activated = self.current.filter(|_| view.enter());
        view.lines.wanted = moved_to.or(self.scroll_to).or(view.lines.wanted);

        let slot = Style::column()
            .height(view.lines.height as f32)
            .justify(Justify::Center);
        let shown = view.advance(self.count, false);
        let cursor = self.current.filter(|row| shown.contains(row));
        for index in shown {
            view.node.keyed(self.dropped + index).container(slot, |ui| {
                row(ui, index);
                if response.focus_visible() && cursor == Some(index) {
                    show_ring(ui, 0.0);
                }
            });
        }
        view.close(cursor.is_some());
        ListResponse {
            response,
            moved_to,
            activated,
        }
    }
}

/// Returns whether it was at the end.
fn follow_end(view: &mut View, count: usize) -> bool {
    let scroll = &mut view.lines.scrolls.y;
    if scroll.offset + 1.0 < scroll.end() {
        return false;
    }
    if !view.response.rect.is_empty() {
        scroll.view = view.response.rect.height().into();
    }
    if scroll.view > 0.0 {
        scroll.length = count as f64 * view.lines.height;
        scroll.offset = scroll.end();
    } else {
        view.lines.wanted = count.checked_sub(1);
    }
    true
}

fn scroll_by_key(view: &mut View) {
    let (line, scroll) = (view.lines.height, view.lines.scrolls.y);
    let page = (scroll.view - line).max(line);
    for (key, distance) in [
        (Key::Up, -line),
        (Key::Down, line),
        (Key::PageUp, -page),
        (Key::PageDown, page),
        (Key::Home, -scroll.length),
        (Key::End, scroll.length),
    ] {
        // After a click in a list with no cursor, these keys still belong to the application.
        let is_ours = view.response.focus_visible() || matches!(key, Key::PageUp | Key::PageDown);
        if is_ours && view.key(key) {
            view.lines.scrolls.y.offset += distance;
        }
    }
}

impl Deref for ListResponse {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.response
    }
}

impl Ui {
    /// Shows `count` rows, calling `row` for those in view. [`List`] has the options.
    #[track_caller]
    pub fn list(&mut self, name: &str, count: usize, row: impl FnMut(&mut Ui, usize)) -> Response {
        List::new(name, count).show(self, row).response
    }
}
