//! A grid of any number of tiles, of which only those in view are described.

use std::ops::{Deref, DerefMut};

use super::lines::{View, show_ring};
use super::selection::Picker;
use crate::{
    Align, Color, Edges, Icon, ItemSelection, ItemsResponse, Justify, Node, Painter, Response,
    Role, Sense, Style, Text, Ui, Vec2, vec2,
};

const GAP: f32 = 6.0;
const PADDING: f32 = 6.0;
const CAPTION_HEIGHT: f32 = 22.0;

/// Tiles of one size, as many to a line as fit. Its cost is that of the tiles in view.
///
/// ```
/// # use halcyon::{Grid, ItemSelection, Ui, icons};
/// # fn panel(ui: &mut Ui, files: &[String], selection: &mut ItemSelection) {
/// let grid = Grid::new("Files", files.len(), selection).show(ui, |tile, index| {
///     tile.caption(&files[index]);
///     tile.glyph(icons::FILE, tile.theme().dim);
/// });
/// if let Some(index) = grid.activated {
///     println!("open {}", files[index]);
/// }
/// # }
/// ```
#[must_use = "show it with `show`"]
pub struct Grid<'a> {
    name: &'a str,
    count: usize,
    selection: &'a mut ItemSelection,
    tile_size: Vec2,
    style: Style,
    scroll_to: Option<usize>,
}

/// One tile of a [`Grid`]. It derefs to the [`Ui`], whose widgets go above the caption.
pub struct Tile<'a> {
    node: Node<'a>,
    look: Look,
}

#[derive(Clone, Copy, PartialEq)]
struct Look {
    selected: bool,
    hovered: bool,
    has_caption: bool,
    glyph: Option<(Icon, Color)>,
}

/// The tile that stays on the top line while the number of columns changes.
#[derive(Clone, Copy, Default)]
struct Anchor {
    tile: usize,
    columns: usize,
}

impl<'a> Grid<'a> {
    /// A grid that takes the room there is. `name` is its id among its siblings, and its label.
    pub fn new(name: &'a str, count: usize, selection: &'a mut ItemSelection) -> Self {
        Self {
            name,
            count,
            selection,
            tile_size: vec2(88.0, 104.0),
            style: Style::column().grow(1.0).align_self(Align::Stretch),
            scroll_to: None,
        }
    }

    /// Sets the size of every tile, caption included.
    pub fn tile_size(mut self, size: Vec2) -> Self {
        self.tile_size = size.map(|side| side.max(1.0));
        self
    }

    /// Sizes and places it. Give it a height or room to grow; its padding and gap are not used.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Scrolls as little as brings this tile into view. Pass it in one frame, not in all.
    pub fn scroll_to(mut self, tile: Option<usize>) -> Self {
        self.scroll_to = tile;
        self
    }

    /// Calls `fill` for each tile in view.
    #[track_caller]
    pub fn show(self, ui: &mut Ui, mut fill: impl FnMut(&mut Tile, usize)) -> ItemsResponse {
        let pitch = self.tile_size + GAP;
        let mut view = View::open(ui, self.name, Role::Custom("grid"), self.style, pitch.y);
        let width = match view.response.rect.is_empty() {
            true => view.node.bounds().width(),
            false => view.response.rect.width(),
        };
        let columns = (((width - GAP) / pitch.x) as usize).max(1);
        reflow(&mut view, columns);
        let wanted = self.scroll_to.map(|tile| tile / columns);
        view.lines.wanted = wanted.or(view.lines.wanted);
        let mut picker = Picker::new(&mut view, self.selection, self.count, columns);

        let line_style = Style::row()
            .height(view.lines.height as f32)
            .padding((GAP, 0.0))
            .gap(GAP);
        let style = Style::column()
            .size(self.tile_size)
            .padding(Edges::new(PADDING, PADDING, PADDING, CAPTION_HEIGHT))
            .align(Align::Center)
            .justify(Justify::Center);
        // A tile keeps its id, and so its state and its drag, when it wraps onto another line.
        let id = view.response.id.with("tile");
        for line in view.advance(self.count.div_ceil(columns), false) {
            let mut node = view
                .node
                .keyed(line)
                .node(Role::Group, line_style, Sense::NONE);
            for index in (line * columns..self.count).take(columns) {
                let ui = node.identified(id.with(index));
                let mut node = ui.node(Role::Custom("gridCell"), style, Sense::DRAG);
                let response = node.response();
                picker.touch(index, &response);
                let look = Look {
                    selected: picker.selection.contains(index),
                    hovered: response.hovered(),
                    has_caption: false,
                    glyph: None,
                };
                node.set_value(if look.selected { "selected" } else { "" });
                let mut tile = Tile { node, look };
                fill(&mut tile, index);
                tile.node.paint(tile.look, paint);
                if picker.is_ringed(index) {
                    let radius = tile.theme().card_radius;
                    show_ring(&mut tile, radius);
                }
            }
        }
        view.close(picker.selection.cursor().is_some());
        picker.result
    }
}

fn reflow(view: &mut View, columns: usize) {
    let offset = &mut view.lines.scrolls.y.offset;
    let line = (*offset / view.lines.height) as usize;
    let anchor = view.node.memory::<Anchor>(view.response.id);
    let before = std::mem::replace(&mut anchor.columns, columns);
    if before > 0 && before != columns {
        if anchor.tile / before != line {
            anchor.tile = line * before;
        }
        *offset += ((anchor.tile / columns) as f64 - line as f64) * view.lines.height;
        let wanted = &mut view.lines.wanted;
        *wanted = wanted.map(|line| line * before / columns);
    }
}

impl Tile<'_> {
    /// Sets the words under the picture, which are also the tile's label.
    pub fn caption(&mut self, text: impl Text) {
        let font = self.theme().body;
        self.node.text(text, font);
        self.look.has_caption = true;
    }

    /// Shows a large icon in place of a picture.
    pub fn glyph(&mut self, icon: Icon, color: Color) {
        self.look.glyph = Some((icon, color));
    }

    /// What the user did to the tile, for its tooltip, menu or drag.
    pub fn response(&self) -> Response {
        self.node.response()
    }
}

fn paint(painter: &mut Painter, look: &Look) {
    let (theme, mut rect, room) = (painter.theme(), painter.rect(), painter.content());
    if look.selected || look.hovered {
        let fill = if look.selected {
            theme.selection
        } else {
            theme.hover
        };
        painter.fill(rect, theme.card_radius, fill);
    }
    if let Some((icon, ink)) = look.glyph {
        let size = (room.size().min_element() * 0.9).round();
        painter.icon(icon, room.center(), size, ink);
    }
    if look.has_caption {
        let ink = if look.selected {
            theme.bright
        } else {
            theme.ink
        };
        let strip = rect.cut_bottom(CAPTION_HEIGHT + 2.0).inset((4.0, 0.0));
        painter.text(0, strip, Align::Center, ink);
    }
}

impl Deref for Tile<'_> {
    type Target = Ui;

    fn deref(&self) -> &Ui {
        &self.node
    }
}

impl DerefMut for Tile<'_> {
    fn deref_mut(&mut self) -> &mut Ui {
        &mut self.node
    }
}
