//! An Inspector row: the gutter that marks a pending field, its name, and its controls.

use halcyon::{Align, Rect, Role, Sense, Style, Ui};

/// The name's and the controls' shares of the row.
const SPLIT: (f32, f32) = (0.3, 0.7);
const GUTTER: f32 = 8.0;

/// The gutter's room is kept on every row, so that one lighting up moves nothing.
pub(super) fn row<R>(
    ui: &mut Ui,
    name: &str,
    tooltip: &str,
    pending: bool,
    controls: impl FnOnce(&mut Ui) -> R,
) -> R {
    let height = ui.theme().row_height;
    ui.keyed(name)
        .container(Style::row().height(height).gap(4.0), |ui| {
            let response = {
                let mut label = ui.node(
                    Role::Label,
                    Style::new().grow(SPLIT.0).height(height),
                    Sense::BLOCK,
                );
                let font = label.theme().body;
                label.text(name, font);
                label.set_value(if pending { "changed" } else { "" });
                label.paint(pending, |painter, &pending| {
                    let (theme, mut rect) = (painter.theme(), painter.rect());
                    let gutter = rect.cut_left(GUTTER);
                    if pending {
                        let bar =
                            Rect::new(gutter.min.x, gutter.min.y + 4.0, 2.5, gutter.height() - 8.0);
                        painter.fill(bar, 1.0, theme.accent);
                    }
                    painter.text(
                        0,
                        rect,
                        Align::Start,
                        if pending { theme.bright } else { theme.dim },
                    );
                });
                label.response()
            };
            response.tooltip(ui, tooltip);
            ui.container(Style::row().grow(SPLIT.1).gap(4.0), controls)
        })
}
