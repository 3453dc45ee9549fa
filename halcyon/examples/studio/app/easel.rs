//! The poster itself: a node that senses the pointer and draws freely.

use halcyon::{Color, Rect, Role, Sense, Style, Ui, Vec2};

use super::poster::{PAPER, Poster, SHEET};

const MOST_SIDES: usize = 64;

pub(super) fn show(ui: &mut Ui, pane: Rect, poster: &mut Poster) {
    let zoom = ((pane.size() - 48.0) / SHEET).min_element().max(0.05);
    let sheet = Rect::from_center_size(pane.center(), SHEET * zoom);
    let mut node = ui.node(Role::Custom("easel"), Style::new().at(pane), Sense::DRAG);
    node.set_label("Easel");

    let response = node.response();
    if response.pressed() {
        poster.selected = poster.shape_at((response.press_origin() - sheet.min) / zoom);
        node.request_frame();
    }
    if let Some(shape) = poster.selected_mut().filter(|_| response.dragged()) {
        shape.center += response.drag_delta() / zoom;
    }

    let place = |point: Vec2| sheet.min + point * zoom;
    node.draw(|painter| {
        let theme = painter.theme();
        painter.fill(pane, 0.0, theme.line);
        painter.shadow(sheet, 0.0, 18.0, Color::BLACK.with_alpha(0.3));
        painter.fill(sheet, 0.0, PAPER);
        painter.clipped(sheet, |painter| {
            for shape in poster.shapes.iter().filter(|shape| shape.shown) {
                let mut corners = [Vec2::ZERO; MOST_SIDES];
                let placed = corners.iter_mut().zip(shape.corners());
                let count = placed.map(|(slot, corner)| *slot = place(corner)).count();
                painter.polygon(&corners[..count], shape.ink);
            }
        });
        if let Some(index) = poster.selected {
            let shape = &poster.shapes[index];
            for corner in shape.corners().step_by((shape.sides as usize).div_ceil(8)) {
                painter.circle(place(corner), 4.5, theme.accent);
                painter.circle(place(corner), 3.0, Color::WHITE);
            }
        }
    });
}
