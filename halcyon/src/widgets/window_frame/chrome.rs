//! The parts that every floating window wears: its plate, its boxes and its resize grips.

use halcyon_dock::{Edges, Side};

use crate::icons;
use crate::{Cursor, Id, Plate, Rect, Response, Role, Sense, Style, Theme, Ui, Vec2, Widget};

const BOX_SIZE: f32 = 18.0;
const GLYPH_SIZE: f32 = 12.0;
/// A grip lies mostly outside the window, where it takes nothing from a scroll bar or a tab.
const GRIP_OUTSIDE: f32 = 5.0;
const GRIP_INSIDE: f32 = 3.0;
const CORNER_INSIDE: f32 = 6.0;

pub(crate) fn floating_plate(theme: &Theme) -> Plate {
    Plate::new(theme.panel).border(theme.line).shadow(16.0)
}

/// A small chip in a window's title bar. Each holds the window's title, for its label.
#[derive(Clone, Copy)]
pub(crate) enum ChromeBox<'a> {
    Close(&'a str),
    Fold(&'a str),
    Unfold(&'a str),
    PopOut(&'a str),
    BringBack(&'a str),
}

impl Widget for ChromeBox<'_> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        // Only the box that discards the window goes red.
        let (verb, title, icon, discards) = match self {
            Self::Close(title) => ("Close", title, icons::X, true),
            Self::Fold(title) => ("Fold", title, icons::MINUS, false),
            Self::Unfold(title) => ("Unfold", title, icons::PLUS, false),
            Self::PopOut(title) => ("Pop out", title, icons::ARROW_SQUARE_OUT, false),
            Self::BringBack(title) => ("Bring back", title, icons::ARROW_SQUARE_IN, false),
        };
        let style = Style::new().size(Vec2::splat(BOX_SIZE));
        let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
        node.set_label(format_args!("{verb} {title}"));
        let response = node.response();
        let look = (icon, discards, response.hovered(), response.focus_visible());
        node.paint(look, |painter, &(icon, discards, hovered, focused)| {
            let (theme, rect) = (painter.theme(), painter.rect());
            let (fill, ink) = match (hovered, discards) {
                (true, true) => (theme.danger, theme.bright),
                (true, false) => (theme.accent, theme.on_accent),
                (false, _) => (theme.well, theme.dim),
            };
            painter.fill(rect, theme.radius, fill);
            painter.icon(icon, rect.center(), GLYPH_SIZE, ink);
            if focused {
                painter.focus_ring(rect, theme.radius);
            }
        });
        response
    }
}

/// The id of a window's grip, by its place in [`Edges::ALL`].
pub(super) fn grip_id(window: Id, index: usize) -> Id {
    window.with(("grip", index))
}

/// Adds a grip on each edge and corner of `rect`, and hands `answer` the response of each.
pub(crate) fn resize_grips(
    ui: &mut Ui,
    window: Id,
    rect: Rect,
    mut answer: impl FnMut(Edges, Cursor, Response),
) {
    for (index, edges) in Edges::ALL.into_iter().enumerate() {
        let (cursor, inside) = match edges {
            Edges::One(Side::Left | Side::Right) => (Cursor::ResizeHorizontal, GRIP_INSIDE),
            Edges::One(_) => (Cursor::ResizeVertical, GRIP_INSIDE),
            _ if edges.has(Side::Left) == edges.has(Side::Top) => {
                (Cursor::ResizeFalling, CORNER_INSIDE)
            }
            _ => (Cursor::ResizeRising, CORNER_INSIDE),
        };
        let mut grip = rect.expand(GRIP_OUTSIDE);
        for side in Side::ALL.into_iter().filter(|&side| edges.has(side)) {
            let depth = GRIP_OUTSIDE + inside;
            grip = match side {
                Side::Left => grip.cut_left(depth),
                Side::Right => grip.cut_right(depth),
                Side::Top => grip.cut_top(depth),
                Side::Bottom => grip.cut_bottom(depth),
            };
        }
        let response = ui
            .identified(grip_id(window, index))
            .node(
                Role::Custom("resizeGrip"),
                Style::new().at(grip),
                Sense::DRAG,
            )
            .response();
        if response.hovered() || response.held() {
            ui.set_cursor(cursor);
        }
        answer(edges, cursor, response);
    }
}
