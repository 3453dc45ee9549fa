//! A widget of Studio's own, made from the public interface alone: a dial for an angle.

use halcyon::{Key, Response, Role, Sense, Style, Ui, Vec2, Widget};

pub(super) struct Dial<'a> {
    pub(super) label: &'a str,
    pub(super) degrees: &'a mut f32,
}

impl Widget for Dial<'_> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let style = Style::new().size(Vec2::splat(24.0));
        let mut node = ui.node(Role::Slider, style, Sense::DRAG | Sense::FOCUS);
        let mut response = node.response();

        let mut degrees = *self.degrees;
        if let Some(pointer) = node.input().pointer().filter(|_| response.held()) {
            degrees = (pointer - response.rect.center())
                .to_angle()
                .to_degrees()
                .round()
                + 90.0;
        }
        for (key, step) in [(Key::Left, -5.0), (Key::Right, 5.0)] {
            if response.has_focus() && node.take_key(key) {
                degrees += step;
            }
        }
        if degrees != *self.degrees {
            *self.degrees = degrees.rem_euclid(360.0);
            response.mark_changed();
        }

        node.set_label(self.label);
        node.set_value(format_args!("{}°", self.degrees));
        node.paint(
            (*self.degrees, response.focus_visible()),
            |painter, &(degrees, focused)| {
                let (theme, rect) = (painter.theme(), painter.rect());
                let hand = Vec2::from_angle((degrees - 90.0).to_radians()) * 9.0;
                painter.circle(rect.center(), 12.0, theme.control);
                painter.line(rect.center(), rect.center() + hand, 2.5, theme.accent);
                if focused {
                    painter.focus_ring(rect, 12.0);
                }
            },
        );
        response
    }
}
