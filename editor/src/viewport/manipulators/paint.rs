//! Draws a manipulator's handles over the game view.

use dh_engine::Game;
use glam::Vec2;
use halcyon::{Style, Ui};

use super::chassis::{Grip, Mark};
use super::{DRAG_DIM, Drag, HIGHLIGHT, PLANE_ALPHA, THICKNESS, WEDGE_ALPHA};

pub(super) fn handles(
    ui: &mut Ui,
    game: &Game,
    marks: &[(Grip, Mark)],
    hot: Option<Grip>,
    drag: Option<&Drag>,
) {
    let (view, preferences) = (game.view.rect(), &game.preferences);
    let lit = drag.map(|drag| drag.grip).or(hot);
    let width = preferences.number(&THICKNESS);
    let place = |point: Vec2| point + view.min;
    ui.canvas(Style::new().at(view), |painter| {
        let theme = painter.theme();
        let hue = |grip: Grip| match grip {
            Grip::Axis(index) | Grip::Plane(index) => theme.axes[index],
            Grip::Whole => theme.ink,
        };
        if let Some(drag) = drag {
            let fill = hue(drag.grip).with_alpha(preferences.number(&WEDGE_ALPHA));
            drag.stroke.wedges(&mut |corners| {
                painter.polygon(
                    &corners.iter().copied().map(place).collect::<Vec<Vec2>>(),
                    fill,
                );
            });
        }
        // A dark edge keeps the green arrow readable on grass.
        let edge = halcyon::Color::BLACK.with_alpha(0.45);
        for (_, mark) in marks.iter().filter(|_| drag.is_none()) {
            match *mark {
                Mark::Line(from, to) => painter.line(place(from), place(to), width + 2.0, edge),
                Mark::Head(corners) => painter.polygon(&grown(corners.map(place)), edge),
                Mark::Block(corners) => painter.polygon(&grown(corners.map(place)), edge),
                Mark::Panel(_) => {}
            }
        }
        for (grip, mark) in marks {
            let color = if lit == Some(*grip) {
                hue(*grip).mix(preferences.color(&HIGHLIGHT), 0.85)
            } else if drag.is_some() {
                hue(*grip).with_alpha(preferences.number(&DRAG_DIM))
            } else {
                hue(*grip)
            };
            match *mark {
                Mark::Line(from, to) => painter.line(place(from), place(to), width, color),
                Mark::Head(corners) => painter.polygon(&corners.map(place), color),
                Mark::Block(corners) => painter.polygon(&corners.map(place), color),
                Mark::Panel(corners) => {
                    let corners = corners.map(place);
                    painter.polygon(
                        &corners,
                        color.with_alpha(color.alpha * preferences.number(&PLANE_ALPHA)),
                    );
                    for side in 0..4 {
                        painter.line(corners[side], corners[(side + 1) % 4], width / 2.0, color);
                    }
                }
            }
        }
    });
}

fn grown<const N: usize>(corners: [Vec2; N]) -> [Vec2; N] {
    let centre = corners.iter().sum::<Vec2>() / N as f32;
    corners.map(|corner| corner + (corner - centre).normalize_or_zero() * 2.0)
}
