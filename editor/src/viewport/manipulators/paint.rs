//! Paints a manipulator's sketch over the game view.

use dh_engine::Game;
use halcyon::{Color, Style, Ui};

use super::chassis::Grip;
use super::settings::{DRAG_DIM, HIGHLIGHT, PLANE_ALPHA, THICKNESS, WEDGE_ALPHA};
use super::sketch::{Form, Sketch};

/// How much of its colour a face keeps with no light on it.
const AMBIENT: f32 = 0.3;

/// `lit` is the handle under the pointer, or the one that is `held`.
pub(super) fn handles(ui: &mut Ui, game: &Game, sketch: &Sketch, lit: Option<Grip>, held: bool) {
    let preferences = &game.preferences;
    let width = preferences.number(&THICKNESS);
    let highlight = preferences.color(&HIGHLIGHT);
    let [dim, panel, wedge] =
        [&DRAG_DIM, &PLANE_ALPHA, &WEDGE_ALPHA].map(|alpha| preferences.number(alpha));
    ui.canvas(Style::new().at(game.view.rect()), |painter| {
        let axes = painter.theme().axes;
        for (grip, form, points) in sketch.marks() {
            let is_lit = lit == Some(grip);
            // The world is no lighter under a light theme, so the neutral handle is not its ink.
            let own = match grip {
                Grip::Axis(index) | Grip::Plane(index) => axes[index],
                Grip::Whole => Color::hex(0xe8eaee),
            };
            let hue = own.mix(
                highlight.with_alpha(1.0),
                f32::from(is_lit) * highlight.alpha * 0.9,
            );
            let opacity = if held && !is_lit { dim } else { 1.0 };
            let ink = hue.with_alpha(opacity);
            // A dark edge keeps the green arrow readable on grass.
            let edge = Color::BLACK.with_alpha(0.4 * opacity * opacity);
            match form {
                Form::Line => {
                    let width = if is_lit { width * 1.3 } else { width };
                    painter.polyline(points, width + 1.5, edge);
                    painter.polyline(points, width, ink);
                }
                Form::Solid => {
                    painter.polyline(points, 1.5, edge);
                    painter.polygon(points, ink);
                }
                // Faces over a dimmed solid would make it opaque again.
                Form::Facet(_) if opacity < 1.0 => {}
                Form::Facet(light) => {
                    let shaded = Color::BLACK.mix(hue, (AMBIENT + light * 0.8).min(1.0));
                    painter.polygon(points, shaded);
                }
                Form::Panel => {
                    let fill = if is_lit {
                        (panel * 2.0).min(1.0)
                    } else {
                        panel
                    };
                    painter.polygon(points, hue.with_alpha(fill * opacity));
                    painter.polyline(points, width * 0.6 + 1.0, edge);
                    painter.polyline(points, width * 0.6, ink);
                }
                Form::Guide(alpha) => {
                    painter.polyline(points, width * 0.5, hue.with_alpha(alpha * opacity));
                }
                Form::Wedge => painter.polygon(points, hue.with_alpha(wedge)),
            }
        }
    });
}
