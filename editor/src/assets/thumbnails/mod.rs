//! The small picture of an asset, which every row, tile and field draws alike.

use dh_content::Barcode;
use dh_engine::Game;
use halcyon::{Response, Role, Sense, Style, Ui};

use super::Kind;
use crate::editor::Editor;

/// A square of `side` pixels that shows an asset, or its kind's badge while there is no picture.
pub(crate) fn picture(
    ui: &mut Ui,
    (_editor, _game): (&Editor, &Game),
    barcode: &Barcode,
    side: f32,
    sense: Sense,
) -> Response {
    let mut node = ui.node(Role::Image, Style::new().width(side).height(side), sense);
    node.set_label(barcode.name());
    node.paint(Kind::of(barcode).icon(), |painter, &icon| {
        let (rect, ink) = (painter.rect(), painter.theme().dim);
        painter.icon(icon, rect.center(), rect.width() * 0.6, ink);
    });
    node.response()
}
