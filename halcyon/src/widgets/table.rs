//! A table of any size under a header that stays put, of which only the cells in view are described.

use super::lines::{Lines, View, show_ring};
use super::selection::Picker;
use crate::{
    Align, Chord, Color, Cursor, Edges, ItemSelection, ItemsResponse, Justify, Key, Node, Painter,
    Response, Role, Sense, Style, Ui, Vec2, icons, vec2,
};

const CELL_PADDING: f32 = 8.0;
const GRIP_WIDTH: f32 = 7.0;
const NARROWEST: f32 = 32.0;
const WIDEST: f32 = 4096.0;
const KEY_STEP: f32 = 8.0;

/// A column of a [`Table`]. Keep it from frame to frame: the user's resizing is written to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Column {
    /// The words of its header.
    pub title: String,
    /// Its width.
    pub width: f32,
    /// Whether its cells keep to the right, as numbers should.
    pub is_numeric: bool,
    /// Whether a click on its header sorts, in a table that has a [`Sort`].
    pub is_sortable: bool,
}

/// The order that the user asked a [`Table`] for. The host does the sorting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sort {
    /// The index of the column.
    pub column: usize,
    /// Whether the greatest comes first.
    pub descending: bool,
}

/// A cell of a [`Table`] that is to be filled.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TableCell {
    /// The index of its row.
    pub row: usize,
    /// The index of its column.
    pub column: usize,
    /// What the user did to the whole row, for its menu or drag.
    pub response: Response,
}

/// Rows and columns that select, sort, resize and scroll both ways.
///
/// A header that has the keyboard sorts with Enter, and resizes with Shift and Left or Right.
///
/// ```
/// # use halcyon::{Column, ItemSelection, Table, Ui};
/// # fn panel(ui: &mut Ui, columns: &mut [Column], selection: &mut ItemSelection) {
/// Table::new("Products", columns, 1_000_000, selection).show(ui, |ui, cell| {
///     ui.label(format_args!("{}", cell.row * cell.column));
/// });
/// # }
/// ```
#[must_use = "show it with `show`"]
pub struct Table<'a> {
    name: &'a str,
    columns: &'a mut [Column],
    count: usize,
    selection: &'a mut ItemSelection,
    sort: Option<&'a mut Sort>,
    row_height: Option<f32>,
    style: Style,
    scroll_to: Option<usize>,
}

impl Column {
    /// A sortable column of this width.
    pub fn new(title: impl Into<String>, width: f32) -> Self {
        Self {
            title: title.into(),
            width,
            is_numeric: false,
            is_sortable: true,
        }
    }

    /// Keeps its cells to the right.
    #[must_use]
    pub fn numeric(mut self) -> Self {
        self.is_numeric = true;
        self
    }

    /// Makes its header no button.
    #[must_use]
    pub fn unsortable(mut self) -> Self {
        self.is_sortable = false;
        self
    }

    fn set_width(&mut self, width: f32) {
        self.width = if width >= NARROWEST {
            width.min(WIDEST).round()
        } else {
            NARROWEST
        };
    }
}

impl<'a> Table<'a> {
    /// A table of `count` rows that takes the room there is. `name` is its id among its siblings,
    /// and its label.
    pub fn new(
        name: &'a str,
        columns: &'a mut [Column],
        count: usize,
        selection: &'a mut ItemSelection,
    ) -> Self {
        Self {
            name,
            columns,
            count,
            selection,
            sort: None,
            row_height: None,
            style: Style::column().grow(1.0).align_self(Align::Stretch),
            scroll_to: None,
        }
    }

    /// Lets the headers change the order. The response says when they have.
    pub fn sort(mut self, sort: &'a mut Sort) -> Self {
        self.sort = Some(sort);
        self
    }

    /// Sets the height of every row, in place of the theme's. It is rounded to physical pixels.
    pub fn row_height(mut self, height: f32) -> Self {
        self.row_height = Some(height);
        self
    }

    /// Sizes and places it. Give it a height or room to grow.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Scrolls as little as brings this row into view. Pass it in one frame, not in all.
    pub fn scroll_to(mut self, row: Option<usize>) -> Self {
        self.scroll_to = row;
        self
    }

    /// Calls `fill` for each cell in view.
    #[track_caller]
    pub fn show(mut self, ui: &mut Ui, mut fill: impl FnMut(&mut Ui, TableCell)) -> ItemsResponse {
        let height = self.row_height.unwrap_or(ui.theme().list_row_height);
        let header_height = ui.theme().row_height;
        for column in &mut *self.columns {
            column.set_width(column.width);
        }
        let style = self.style.padding(0.0).gap(0.0).clip();
        let mut table = ui.keyed(self.name).node(Role::Group, style, Sense::NONE);

        // The header is described last, when the body has settled how far both are scrolled.
        let style = Style::column()
            .margin(Edges::new(0.0, header_height, 0.0, 0.0))
            .cover();
        let mut view = View::open(&mut table, self.name, Role::Custom("table"), style, height);
        view.lines.wanted = self.scroll_to.or(view.lines.wanted);
        let width: f32 = self.columns.iter().map(|column| column.width).sum();
        view.lines.scrolls.x.length = width.into();
        for (key, distance) in [(Key::Left, -60.0), (Key::Right, 60.0)] {
            if view.key(key) {
                view.lines.scrolls.x.offset += distance;
            }
        }
        let id = view.response.id;
        let mut picker = Picker::new(&mut view, self.selection, self.count, 1);
        show_rows(&mut view, &mut picker, self.columns, self.count, &mut fill);
        let offset = view.lines.scrolls.x.offset as f32;
        view.close(picker.selection.cursor().is_some());
        let mut result = picker.result;

        let style = Style::row()
            .height(header_height)
            .pin(Vec2::ZERO, Vec2::ZERO);
        let mut header = table.node(Role::Group, style.cover().clip(), Sense::BLOCK);
        header.set_scroll(vec2(offset, 0.0));
        header.paint((), |painter, ()| {
            let (theme, mut rect) = (painter.theme(), painter.rect());
            painter.fill(rect, 0.0, theme.heading);
            painter.fill(rect.cut_bottom(painter.hairline()), 0.0, theme.line);
        });
        for index in 0..self.columns.len() {
            result.sorted |= self.show_heading(&mut header, index);
        }
        if let Some(rect) = header.focus_to_reveal() {
            let start = offset + rect.min.x - result.rect.min.x;
            let scroll = &mut header.memory::<Lines>(id).scrolls.x;
            scroll.reveal(start.into(), rect.width().into());
        }
        result
    }

    /// Says whether it changed the order.
    fn show_heading(&mut self, ui: &mut Ui, index: usize) -> bool {
        let column = &mut self.columns[index];
        let style = Style::new()
            .width(column.width)
            .align_self(Align::Stretch)
            .padding((CELL_PADDING, 0.0));
        let role = Role::Custom("columnHeader");
        let mut node = ui
            .keyed(index)
            .node(role, style, Sense::CLICK | Sense::FOCUS);
        let response = node.response();
        let mut sort = self.sort.as_deref_mut().filter(|_| column.is_sortable);
        if let Some(sort) = sort.as_deref_mut().filter(|_| response.clicked()) {
            sort.descending = sort.column == index && !sort.descending;
            sort.column = index;
        }
        let sort = sort.map(|sort| *sort);
        let look = Heading {
            descending: sort
                .filter(|sort| sort.column == index)
                .map(|sort| sort.descending),
            hovered: sort.is_some() && response.hovered(),
            is_numeric: column.is_numeric,
        };
        let font = node.theme().strong;
        node.text(&column.title, font);
        node.set_value(match look.descending {
            Some(true) => "descending",
            Some(false) => "ascending",
            None => "",
        });
        node.paint(look, paint_heading);
        for (key, step) in [(Key::Left, -KEY_STEP), (Key::Right, KEY_STEP)] {
            if response.has_focus() && node.shortcut(Chord::new(key).shift()) {
                column.set_width(column.width + step);
            }
        }
        show_grip(&mut node, column);
        if response.focus_visible() {
            show_ring(&mut node, 0.0);
        }
        sort.is_some() && response.clicked()
    }
}

fn show_rows(
    view: &mut View,
    picker: &mut Picker,
    columns: &[Column],
    count: usize,
    fill: &mut impl FnMut(&mut Ui, TableCell),
) {
    let rows = view.advance(count, false);
    let scroll = view.lines.scrolls.x;
    let left = scroll.offset as f32;
    let right = left + view.response.rect.width().max(view.node.bounds().width());
    let (mut shown, mut hidden_width, mut start) = (0..0, 0.0, 0.0);
    for (index, column) in columns.iter().enumerate() {
        if start < right {
            shown.end = index + 1;
        }
        start += column.width;
        if start <= left {
            (shown.start, hidden_width) = (index + 1, start);
        }
    }

    let style = Style::row()
        .height(view.lines.height as f32)
        .min_width(scroll.length as f32)
        .padding(Edges::new(hidden_width, 0.0, 0.0, 0.0))
        .align(Align::Stretch);
    for row in rows {
        let mut node = view
            .node
            .keyed(row)
            .node(Role::Custom("row"), style, Sense::DRAG);
        let response = node.response();
        picker.touch(row, &response);
        let (theme, selected) = (node.theme(), picker.selection.contains(row));
        let wash = match row % 2 {
            _ if selected => theme.selection,
            _ if response.hovered() => theme.hover,
            1 => theme.card.with_alpha(0.5),
            _ => Color::TRANSPARENT,
        };
        node.plate(wash.into());
        node.set_value(if selected { "selected" } else { "" });
        for column in shown.clone() {
            let Column {
                width, is_numeric, ..
            } = columns[column];
            let style = Style::row()
                .width(width)
                .padding((CELL_PADDING, 0.0))
                .gap(node.theme().gap)
                .justify(if is_numeric {
                    Justify::End
                } else {
                    Justify::Start
                })
                .clip();
            let cell = TableCell {
                row,
                column,
                response,
            };
            node.keyed(column).container(style, |ui| fill(ui, cell));
        }
        if picker.is_ringed(row) {
            show_ring(&mut node, 0.0);
        }
    }
}

/// The handle at the right of a header, which resizes its column.
fn show_grip(heading: &mut Node, column: &mut Column) {
    let style = Style::new()
        .width(GRIP_WIDTH)
        .pin(Vec2::X, Vec2::ZERO)
        .cover();
    let mut node = heading.node(Role::Splitter, style, Sense::DRAG);
    node.set_label(format_args!("Resize {}", column.title));
    let response = node.response();
    if response.pressed() {
        *node.state::<f32>() = column.width;
    }
    if response.dragged() && node.take_key(Key::Escape) {
        node.cancel_gesture();
        column.set_width(*node.state::<f32>());
    } else if response.dragged() {
        column.set_width(*node.state::<f32>() + response.drag_total().x);
    }
    let is_hot = response.hovered() || response.held();
    if is_hot {
        node.set_cursor(Cursor::ResizeHorizontal);
    }
    node.paint(is_hot, |painter, &is_hot| {
        let (theme, mut rect) = (painter.theme(), painter.rect());
        match is_hot {
            true => painter.fill(rect.cut_right(2.0), 0.0, theme.accent),
            false => {
                let rule = rect.cut_right(painter.hairline()).inset((0.0, 5.0));
                painter.fill(rule, 0.0, theme.control_hover);
            }
        }
    });
}

#[derive(Clone, Copy, PartialEq)]
struct Heading {
    /// The direction, if the table is sorted by this column.
    descending: Option<bool>,
    hovered: bool,
    is_numeric: bool,
}

fn paint_heading(painter: &mut Painter, look: &Heading) {
    let (theme, mut room) = (painter.theme(), painter.content());
    if look.hovered {
        painter.fill(painter.rect(), 0.0, theme.hover);
    }
    if let Some(descending) = look.descending {
        let icon = if descending {
            icons::CARET_DOWN
        } else {
            icons::CARET_UP
        };
        let place = if look.is_numeric {
            room.cut_left(12.0)
        } else {
            room.cut_right(12.0)
        };
        painter.icon(icon, place.center(), 12.0, theme.accent);
    }
    let ink = look.descending.map_or(theme.dim, |_| theme.bright);
    let align = if look.is_numeric {
        Align::End
    } else {
        Align::Start
    };
    painter.text(0, room, align, ink);
}
