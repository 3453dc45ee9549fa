//! A bar that shows how much is done.

use crate::{Response, Role, Sense, Style, Ui, vec2};

const THICKNESS: f32 = 4.0;

impl Ui {
    /// Shows a bar across the width there is, filled to `fraction`, from 0 to 1.
    #[track_caller]
    pub fn progress(&mut self, fraction: f32) -> Response {
        let fraction = if fraction > 0.0 {
            fraction.min(1.0)
        } else {
            0.0
        };
        let style = Style::new().height(THICKNESS * 3.0).min_width(48.0);
        let style = if self.is_in_row() {
            style.grow(1.0)
        } else {
            style
        };
        let mut node = self.node(Role::ProgressBar, style, Sense::NONE);
        node.set_label("Progress");
        node.set_value(format_args!("{}%", (fraction * 100.0) as u32));
        node.paint(fraction, |painter, &fraction| {
            let (theme, rect) = (painter.theme(), painter.rect());
            let mut track = rect.align(vec2(0.0, 0.5), vec2(rect.width(), THICKNESS));
            painter.fill(track, THICKNESS, theme.control_hover);
            painter.fill(
                track.cut_left(rect.width() * fraction),
                THICKNESS,
                theme.accent,
            );
        });
        node.response()
    }
}
