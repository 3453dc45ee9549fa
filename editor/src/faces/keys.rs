//! The keys that nudge and turn textures. An arrow moves one the way that it points on the screen.

use dh_geometry::solid::widen;
use dh_world::Adjustment;
use glam::{DVec2, DVec3, Vec2};
use halcyon::{Chord, Key, Ui};

use super::STEP;
use super::drag::{Motion, runs};
use super::tool::Texturing;
use crate::viewport::manipulators::SNAP_DEGREES;
use crate::viewport::markers::Lens;
use crate::viewport::tools::Context;

/// Y runs down the screen.
const ARROWS: [(Key, DVec2); 4] = [
    (Key::Left, DVec2::NEG_X),
    (Key::Right, DVec2::X),
    (Key::Up, DVec2::NEG_Y),
    (Key::Down, DVec2::Y),
];

pub(super) fn take(tool: &mut Texturing, ui: &mut Ui, cx: &mut Context) {
    let Some(face) = tool.picked.active() else {
        return;
    };
    let Some((solid, side)) = tool.picked.solid(face).zip(tool.picked.side(face)) else {
        return;
    };
    let (middle, normal) = (solid.face_center(face.index), side.plane.normal());
    let runs = runs(&side.data.alignment.projection(normal), normal);
    let [step, turn] = [&STEP, &SNAP_DEGREES].map(|it| widen(cx.game.preferences.number(it)));
    let mut travel = DVec2::ZERO;
    for (key, way) in ARROWS {
        travel += way * presses(ui, key, [step, step * 4.0, step / 8.0]);
    }
    let turns = [turn, 90.0, 1.0];
    let degrees = presses(ui, Key::PageUp, turns) - presses(ui, Key::PageDown, turns);
    if travel != DVec2::ZERO {
        let shift = shift_for(travel, runs, middle, Lens::of(cx.game));
        tool.adjust(cx, Motion::Shift.label(), &Adjustment::Shift(shift));
    } else if degrees != 0.0 {
        let about = Some(middle);
        tool.adjust(
            cx,
            Motion::Turn.label(),
            &Adjustment::Turn { degrees, about },
        );
    }
}

/// The sum of a key's presses, each worth so much alone, with Shift and with Ctrl.
fn presses(ui: &mut Ui, key: Key, worth: [f64; 3]) -> f64 {
    let (plain, mut sum) = (Chord::new(key), 0.0);
    for (chord, worth) in [plain, plain.shift(), Chord::ctrl(key)]
        .into_iter()
        .zip(worth)
    {
        while ui.shortcut(chord) {
            sum += worth;
        }
    }
    sum
}

/// The texture's axis that lies flatter on the screen takes the sideways travel, and the other the
/// rest, so that the four arrows always go four ways.
fn shift_for(travel: DVec2, runs: [DVec3; 2], middle: DVec3, lens: Lens) -> DVec2 {
    let seen = runs.map(|run| {
        let (from, way) = (middle.as_vec3(), run.normalize().as_vec3());
        let ends = lens.project(from).zip(lens.project(from + way * 0.05));
        let unseen = Vec2::new(way.dot(lens.camera.right()), -way.dot(lens.camera.up()));
        (ends.map_or(unseen, |(from, to)| to - from)).normalize_or_zero()
    });
    let sideways = usize::from(seen[1].x.abs() > seen[0].x.abs());
    let mut shift = DVec2::ZERO;
    for (screen, axis) in [sideways, 1 - sideways].into_iter().enumerate() {
        let sense = f64::from(seen[axis][screen].signum());
        shift[axis] = -travel[screen] * sense / runs[axis].length();
    }
    shift
}
