//! The card that shows the speed multiplier for a moment after the wheel has changed it.

use dh_engine::Game;
use glam::Vec2;
use halcyon::{Motion, Rect, Role, Sense, Style, TextStyle, Ui};

use super::Navigation;
use crate::viewport::chip;

const SIZE: Vec2 = Vec2::new(110.0, 44.0);
/// Where its middle is, as shares of the view.
const PLACE: Vec2 = Vec2::new(0.5, 0.75);
/// How far it rises as it fades in.
const RISE: f32 = 6.0;

impl Navigation {
    pub(in crate::viewport) fn draw_speed(&self, ui: &mut Ui, game: &Game) {
        let left = self.speed_shown_until - ui.time();
        if left > 0.0 {
            ui.request_frame_after(left);
        }
        let shown = ui.animate(
            ui.id_for("fly speed"),
            f32::from(left > 0.0),
            Motion::CHROME,
        );
        if left <= 0.0 && shown == 0.0 {
            return;
        }
        let view = game.view.rect();
        let middle = view.min + view.size() * PLACE + Vec2::Y * RISE * (1.0 - shown);
        let card = Rect::from_center_size(middle, SIZE);
        let text = format_args!("{:.2}x", self.camera.trim());
        let mut node = ui.node(Role::Status, Style::new().at(card), Sense::NONE);
        node.set_label("Fly speed");
        node.set_value(text);
        node.draw(|painter| {
            let large = TextStyle {
                size: 22.0,
                ..painter.theme().strong
            };
            chip::paint(painter, card, (text, large), shown);
        });
    }
}
