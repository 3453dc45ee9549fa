//! A rule between things.

use crate::{Align, Role, Sense, Style, Ui, Vec2};

const ROOM: f32 = 9.0;

impl Ui {
    /// Draws a hairline across the row or column, with a little room on either side.
    #[track_caller]
    pub fn separator(&mut self) {
        let upright = self.is_in_row();
        let style = Style::new().align_self(Align::Stretch);
        let style = if upright {
            style.width(ROOM)
        } else {
            style.height(ROOM)
        };
        let mut node = self.node(Role::Separator, style, Sense::NONE);
        node.paint(upright, |painter, &upright| {
            let mut size = painter.rect().size();
            size[usize::from(!upright)] = painter.hairline();
            let rule = painter.rect().align(Vec2::splat(0.5), size);
            painter.fill(rule, 0.0, painter.theme().line);
        });
    }
}
