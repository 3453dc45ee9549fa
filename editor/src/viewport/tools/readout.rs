//! The plate that says how far a drag has come.

use std::fmt::{self, Write};

use glam::Vec2;
use halcyon::{Label, Plate, Rect, Side, Style, Ui};

use super::{Context, Tool};

/// The room that it needs, in pixels.
pub(crate) const SIZE: Vec2 = Vec2::new(120.0, 30.0);
const PADDING: Vec2 = Vec2::new(8.0, 4.0);
/// From the pointer to the plate's corner.
const BESIDE_POINTER: Vec2 = Vec2::new(16.0, 18.0);

/// Shows a row of labels with its corner at a point, or as near to that as the view allows.
pub(crate) fn plate(ui: &mut Ui, view: Rect, corner: Vec2, labels: impl FnOnce(&mut Ui)) {
    let corner = corner.min(view.max - SIZE).max(view.min);
    let style = (Style::row().padding((PADDING.x, PADDING.y)).gap(5.0))
        .beside(Rect::from_min_size(corner.round(), Vec2::ZERO), Side::Below);
    let theme = ui.theme();
    let plate = Plate::new(theme.panel.with_alpha(0.92)).radius(theme.radius);
    ui.panel(style, plate.border(theme.line), labels);
}

/// A number to the millimetre, which prints with no sign on zero and no trailing digits.
pub(crate) fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e3).round() / 1e3 + 0.0
}

pub(super) fn of_tool(ui: &mut Ui, tool: &dyn Tool, cx: &mut Context) {
    let mut words = std::mem::take(&mut cx.editor.tools.words);
    words.clear();
    write!(words, "{}", fmt::from_fn(|out| tool.readout(cx, out))).ok();
    if let Some(pointer) = ui.input().pointer().filter(|_| !words.is_empty()) {
        let (color, view) = (ui.theme().bright, cx.game.view.rect());
        ui.scope("readout", |ui| {
            // A refusal is a whole sentence, which needs more room than a number.
            let mut corner = pointer + BESIDE_POINTER;
            ui.canvas(Style::new().at(view), |painter| {
                let width = painter.measure(words.as_str(), painter.theme().body).x;
                corner.x = corner.x.min(view.max.x - width - 3.0 * PADDING.x);
            });
            plate(ui, view, corner, |ui| {
                ui.add(Label::new(words.as_str()).color(color));
            });
        });
    }
    cx.editor.tools.words = words;
}
