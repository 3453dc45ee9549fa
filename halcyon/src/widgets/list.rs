//! A list of any length, of which only the rows in view are described.

use super::scroll::Scroll;
use crate::{Align, Justify, Response, Role, Sense, Style, Ui, vec2};

/// Rows of one height. Its cost is that of the rows in view, however many there are.
#[must_use = "show it with `show`"]
pub struct List<'a> {
    name: &'a str,
    count: usize,
    row_height: Option<f32>,
    style: Style,
    scroll_to: Option<usize>,
    follows_end: bool,
}

#[derive(Clone, Copy, Default)]
struct Place {
    scroll: Scroll,
    /// The height of the pane around the list when `scroll.view` was measured.
    pane_height: f32,
    /// A row to bring into view once the list's height is known.
    wanted: Option<usize>,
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

    /// Calls `row` with the index of each row in view.
    ///
    /// The response is clicked on the blank past the last row, and has the focus after any press.
    #[track_caller]
    pub fn show(self, ui: &mut Ui, mut row: impl FnMut(&mut Ui, usize)) -> Response {
        let scale = f64::from(ui.scale());
        let asked = f64::from(self.row_height.unwrap_or(ui.theme().list_row_height));
        let height = (asked * scale).round().max(1.0) / scale;
        let pane_height = ui.bounds().height();

        let style = self.style.padding(0.0).gap(0.0).clip();
        let sense = Sense::CLICK | Sense::WHEEL | Sense::FOCUS;
        let mut node = ui.keyed(self.name).node(Role::List, style, sense);
        node.set_label(self.name);
        let response = node.response();
        let mut place = *node.memory::<Place>(response.id);
        self.advance(&mut place, &response, height);

        // The list is laid out after its rows are described, so allow for its having just grown.
        let scroll = &mut place.scroll;
        let growth = pane_height - std::mem::replace(&mut place.pane_height, pane_height);
        let reach = match response.rect.is_empty() {
            true => f64::from(pane_height),
            false => scroll.view + f64::from(growth.max(0.0)),
        };
        let tallest = f64::from(node.window_rect().height()).max(pane_height.into()) * 4.0;
        let first = (scroll.offset / height) as usize;
        let last = ((scroll.offset + reach.min(tallest)) / height).ceil() as usize;
        node.set_scroll(vec2(0.0, (scroll.offset - first as f64 * height) as f32));

        let slot = Style::column()
            .height(height as f32)
            .justify(Justify::Center);
        for index in first..last.min(self.count) {
            node.keyed(index).container(slot, |ui| row(ui, index));
        }
        scroll.show_bar(&mut node);
        *node.memory(response.id) = place;
        node.paint(response.focus_visible(), |painter, &ring| {
            if ring {
                painter.focus_ring(painter.rect(), 0.0);
            }
        });
        response
    }

    fn advance(&self, place: &mut Place, response: &Response, height: f64) {
        let scroll = &mut place.scroll;
        let was_at_end = scroll.offset + 1.0 >= scroll.end();
        scroll.length = self.count as f64 * height;
        if !response.rect.is_empty() {
            scroll.view = response.rect.height().into();
        }
        if self.follows_end && was_at_end && scroll.view > 0.0 {
            scroll.offset = scroll.end();
        } else if self.follows_end && was_at_end {
            place.wanted = self.count.checked_sub(1);
        }
        scroll.offset -= f64::from(response.scroll().y);
        place.wanted = self.scroll_to.or(place.wanted);
        if let Some(row) = place.wanted.take_if(|_| scroll.view > 0.0) {
            scroll.reveal(row as f64 * height, height);
        }
        scroll.clamp();
    }
}

impl Ui {
    /// Shows `count` rows, calling `row` for those in view. [`List`] has the options.
    #[track_caller]
    pub fn list(&mut self, name: &str, count: usize, row: impl FnMut(&mut Ui, usize)) -> Response {
        List::new(name, count).show(self, row)
    }
}
