//! The actions that step the interface scale.

use dh_engine::interface::{SCALE, step_scale};
use halcyon::{Chord, Key};

use crate::actions::Action;

pub(crate) const MENU: Action = Action {
    label: "Interface Scale",
    rows: &[&LARGER, &SMALLER, &ACTUAL],
    ..Action::PLAIN
};

pub(super) const LARGER: Action = Action {
    verb: "editor.largerInterface",
    label: "Larger",
    help: "Raises the interface scale by a step.",
    shortcuts: &[
        Chord::ctrl(Key::Equals),
        Chord::ctrl(Key::Plus),
        Chord::ctrl(Key::Equals).shift(),
    ],
    run: |_, game| step_scale(game, 1),
    ..Action::PLAIN
};

pub(super) const SMALLER: Action = Action {
    verb: "editor.smallerInterface",
    label: "Smaller",
    help: "Lowers the interface scale by a step.",
    shortcuts: &[Chord::ctrl(Key::Minus)],
    run: |_, game| step_scale(game, -1),
    ..Action::PLAIN
};

pub(super) const ACTUAL: Action = Action {
    verb: "editor.actualSizeInterface",
    label: "Actual Size",
    help: "Puts the interface scale back at 100%.",
    shortcuts: &[Chord::ctrl(Key::Digit0)],
    run: |_, game| game.preferences.reset(&SCALE.declaration()),
    ..Action::PLAIN
};
