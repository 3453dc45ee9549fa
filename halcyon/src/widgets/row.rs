//! A selectable row of a list or tree.

use std::ops::Deref;

use super::checkbox::spell;
use crate::{
    Align, Color, Edges, Icon, Node, Painter, Response, Role, Sense, Style, Text, TextStyle, Ui,
    Vec2, Widget, icons, vec2,
};

pub(super) const INSET: f32 = 6.0;
pub(super) const INDENT: f32 = 14.0;
/// The width of the chevron's place, and of each mark's.
pub(super) const CELL: f32 = 16.0;
const ICON_ROOM: f32 = 19.0;
/// Kept clear at the right for a scroll bar, beyond the padding.
const END_ROOM: f32 = 2.0;

/// A row of a list or tree: an indent, a chevron, an icon, words, and marks at the right.
#[must_use = "show it with `ui.add`"]
pub struct Row<'a, T> {
    text: T,
    depth: Option<usize>,
    fold: Option<bool>,
    icon: Option<Icon>,
    icon_color: Option<Color>,
    color: Option<Color>,
    height: Option<f32>,
    padding: f32,
    chevron_width: f32,
    text_size: Option<f32>,
    wash: Option<Color>,
    selected: bool,
    faint: bool,
    sense: Sense,
    role: Role,
    lit: bool,
    marks: &'a [Mark<'a>],
    detail_color: Option<Color>,
    detail: Option<std::fmt::Arguments<'a>>,
}

/// A small icon at the end of a [`Row`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Mark<'a> {
    glyph: Glyph,
    color: Option<Color>,
    label: Option<&'a str>,
    spoken: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Glyph {
    Icon(Icon),
    More(usize),
}

/// What the user did to a [`Row`]. It derefs to the response of the row's own body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RowResponse {
    /// The row, apart from its chevron and its buttons.
    pub response: Response,
    /// Whether the chevron was clicked.
    pub toggled: bool,
    /// Which mark was clicked.
    pub mark: Option<usize>,
    /// How far from the row's left edge its words start.
    pub text_inset: f32,
}

impl<'a> Mark<'a> {
    /// A mark that is only looked at.
    pub const fn new(icon: Icon) -> Self {
        Self::of(Glyph::Icon(icon))
    }

    /// `+3`, for marks that there was no room for.
    pub const fn more(count: usize) -> Self {
        Self::of(Glyph::More(count))
    }

    const fn of(glyph: Glyph) -> Self {
        Self {
            glyph,
            color: None,
            label: None,
            spoken: None,
        }
    }

    /// Names it to a screen reader: the whole name, or for a button the verb before its label.
    pub const fn spoken(mut self, words: &'a str) -> Self {
        self.spoken = Some(words);
        self
    }

    /// Sets its ink.
    pub const fn color(mut self, color: Color) -> Self {
        self.color = Some(color);
        self
    }

    /// Makes it a button, with this label and tooltip.
    pub const fn button(mut self, label: &'a str) -> Self {
        self.label = Some(label);
        self
    }
}

impl<'a, T: Text> Row<'a, T> {
    /// A row with these words.
    pub fn new(text: T) -> Self {
        Self {
            text,
            depth: None,
            fold: None,
            icon: None,
            icon_color: None,
            color: None,
            height: None,
            padding: INSET,
            chevron_width: CELL,
            text_size: None,
            wash: None,
            selected: false,
            faint: false,
            sense: Sense::CLICK,
            role: Role::ListItem,
            lit: false,
            marks: &[],
            detail_color: None,
            detail: None,
        }
    }

    /// Makes it a row of a tree, this many levels deep, with room for a chevron.
    pub fn indent(mut self, depth: usize) -> Self {
        self.depth = Some(depth);
        self
    }

    /// Shows a chevron that is open or shut, or none for a row with no children.
    pub fn fold(mut self, open: Option<bool>) -> Self {
        self.depth.get_or_insert(0);
        self.fold = open;
        self
    }

    /// Puts an icon before the words.
    pub fn icon(mut self, icon: Icon) -> Self {
        self.icon = Some(icon);
        self
    }

    /// Sets the icon's ink.
    pub fn icon_color(mut self, color: Color) -> Self {
        self.icon_color = Some(color);
        self
    }

    /// Sets the ink of the words.
    pub fn color(mut self, color: Color) -> Self {
        self.color = Some(color);
        self
    }

    /// Sets the height, to match a list whose rows are not the theme's.
    pub fn height(mut self, height: f32) -> Self {
        self.height = Some(height);
        self
    }

    /// Sets the inset at each side.
    pub fn padding(mut self, padding: f32) -> Self {
        self.padding = padding;
        self
    }

    /// Sets the width of the column that the chevron is clicked in.
    pub fn chevron_width(mut self, width: f32) -> Self {
        self.chevron_width = width;
        self
    }

    /// Sets the size of the words.
    pub fn text_size(mut self, size: f32) -> Self {
        self.text_size = Some(size);
        self
    }

    /// Sets the fill that it has while selected, in place of the theme's.
    pub fn wash(mut self, color: Color) -> Self {
        self.wash = Some(color);
        self
    }

    /// Stands it in the selection's wash.
    pub fn selected(mut self, selected: bool) -> Self {
        self.selected = selected;
        self
    }

    /// Draws it faintly, as for something switched off. It still takes clicks.
    pub fn faint(mut self, faint: bool) -> Self {
        self.faint = faint;
        self
    }

    /// Reports drags as well as clicks.
    pub fn draggable(mut self) -> Self {
        self.sense = Sense::DRAG;
        self
    }

    /// Fills it as if the pointer were over it, as when the thing that it names is hovered elsewhere.
    pub fn lit(mut self, lit: bool) -> Self {
        self.lit = lit;
        self
    }

    /// Sets what it is to a screen reader, in place of a list item.
    pub fn role(mut self, role: Role) -> Self {
        self.role = role;
        self
    }

    /// Shows quiet words at the right, such as a size. They give way to the row's own.
    pub fn detail(mut self, words: std::fmt::Arguments<'a>) -> Self {
        self.detail = Some(words);
        self
    }

    /// Sets the ink of those words.
    pub fn detail_color(mut self, color: Color) -> Self {
        self.detail_color = Some(color);
        self
    }

    /// Whether its chevron is open.
    pub fn is_unfolded(&self) -> bool {
        self.fold == Some(true)
    }

    /// Shows marks at the right, in this order.
    pub fn marks(mut self, marks: &'a [Mark<'a>]) -> Self {
        self.marks = marks;
        self
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Look {
    fill: Color,
    ink: Color,
    icon: Option<(Icon, Color)>,
    detail: Option<Color>,
}

impl<T: Text> Widget for Row<'_, T> {
    type Response = RowResponse;

    fn show(self, ui: &mut Ui) -> RowResponse {
        let indent = self.padding + self.depth.unwrap_or(0) as f32 * INDENT;
        let left = indent
            + self.depth.map_or(2.0, |_| self.chevron_width)
            + self.icon.map_or(0.0, |_| ICON_ROOM);
        let right = END_ROOM + self.padding + self.marks.len() as f32 * CELL;
        let height = self.height.unwrap_or(ui.theme().list_row_height);
        let height = (height * ui.scale()).round() / ui.scale();
        let style = Style::new()
            .height(height)
            .padding(Edges::new(left, 0.0, right, 0.0));
        let mut node = ui.node(self.role, style, self.sense);
        let response = node.response();

        let theme = node.theme();
        let is_under_pointer = response.contains_pointer() && !node.input().any_button_down();
        let is_hovered = is_under_pointer || response.hovered() && !response.dragged();
        let fill = match self.selected {
            true => self.wash.unwrap_or(theme.selection),
            false if response.enabled() && (is_hovered || self.lit) => theme.hover,
            false => Color::TRANSPARENT,
        };
        let (ink, icon_ink) = match (self.faint || !response.enabled(), self.selected) {
            (true, true) => (theme.dim, theme.dim),
            (true, false) => (theme.faint, theme.faint),
            (false, true) => (
                self.color.unwrap_or(theme.bright),
                self.icon_color.unwrap_or(theme.ink),
            ),
            (false, false) => (
                self.color.unwrap_or(theme.ink),
                self.icon_color.unwrap_or(theme.dim),
            ),
        };
        let font = TextStyle::new(self.text_size.unwrap_or(theme.body.size), theme.body.face);
        node.text(self.text, font);
        if let Some(detail) = self.detail {
            let small = node.theme().small;
            node.text(detail, small);
        }
        let detail_ink = self.detail_color.unwrap_or(node.theme().dim);
        node.set_value(if self.selected { "selected" } else { "" });
        node.paint(
            Look {
                fill,
                ink,
                icon: self.icon.map(|icon| (icon, icon_ink)),
                detail: self.detail.map(|_| detail_ink),
            },
            paint,
        );

        let toggled = self.fold.is_some_and(|open| {
            let icon = if open {
                icons::CARET_DOWN
            } else {
                icons::CARET_RIGHT
            };
            let chevron = Mark::new(icon).color(node.theme().dim).button(if open {
                "Collapse"
            } else {
                "Expand"
            });
            let mut cell = open_cell(&mut node, &chevron, self.chevron_width, Vec2::ZERO, indent);
            cell.set_value(spell(open));
            cell.response().clicked()
        });
        let mut clicked_mark = None;
        for (position, mark) in self.marks.iter().enumerate() {
            let mut cell = open_cell(
                &mut node,
                mark,
                CELL,
                Vec2::X,
                (position + 1) as f32 * CELL - right,
            );
            if let Some(label) = mark.label
                && cell.response().tooltip(&mut cell, label).clicked()
            {
                clicked_mark = Some(position);
            }
        }
        RowResponse {
            response,
            toggled,
            mark: clicked_mark,
            text_inset: left,
        }
    }
}

#[track_caller]
fn open_cell<'u>(ui: &'u mut Ui, mark: &Mark, width: f32, anchor: Vec2, offset: f32) -> Node<'u> {
    let style = Style::new()
        .width(width)
        .pin(anchor, vec2(offset, 0.0))
        .cover();
    let (role, sense) = mark
        .label
        .map_or((Role::Group, Sense::NONE), |_| (Role::Button, Sense::CLICK));
    let mut node = ui.node(role, style, sense);
    let is_hot = mark.label.is_some() && node.response().hovered();
    let ink = if is_hot {
        node.theme().bright
    } else {
        mark.color.unwrap_or(node.theme().faint)
    };
    match (mark.spoken, mark.label) {
        (Some(verb), Some(label)) => node.set_label(format_args!("{verb} {label}")),
        (spoken, label) => node.set_label(spoken.or(label).unwrap_or_default()),
    }
    if let Glyph::More(count) = mark.glyph {
        node.set_value(format_args!("+{count}"));
    }
    node.paint((mark.glyph, ink), |painter, &(glyph, ink)| {
        let center = painter.rect().center();
        match glyph {
            Glyph::Icon(icon) => painter.icon(icon, center, 12.0, ink),
            Glyph::More(count) => {
                let font = painter.theme().small;
                painter.label(
                    format_args!("+{count}"),
                    font,
                    center,
                    Vec2::splat(0.5),
                    ink,
                );
            }
        }
    });
    node
}

fn paint(painter: &mut Painter, look: &Look) {
    let room = painter.content();
    painter.fill(painter.rect(), 0.0, look.fill);
    if let Some((icon, ink)) = look.icon {
        let size = painter.theme().icon_size;
        painter.icon(
            icon,
            vec2(room.min.x - ICON_ROOM + size / 2.0, room.center().y),
            size,
            ink,
        );
    }
    painter.text(0, room, Align::Start, look.ink);
    if let Some(ink) = look.detail {
        let mut rest = room.inset(Edges::new(0.0, 0.0, END_ROOM * 2.0, 0.0));
        rest.cut_left(painter.shaped(0).natural_width() + CELL);
        if rest.width() >= 2.0 * CELL {
            painter.text(1, rest, Align::End, ink);
        }
    }
}

impl Deref for RowResponse {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.response
    }
}
