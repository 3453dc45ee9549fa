//! Players' bodies in the editor: the Player menu for your own, and the cards of another's.

pub(crate) mod cards;

use dh_engine::ExitMode;

use crate::actions::{Action, Obstacle};
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[&TELEPORT, FOLLOW, BRING, STAY],
    ..Feature::EMPTY
};

pub(crate) const MENU: &[&[&Action]] = &[crate::playing::ROWS, &[&TELEPORT, &BODY]];

const TELEPORT: Action = Action {
    verb: "editor.teleportSelf",
    label: "Teleport Self Here",
    help: "Moves your body so that its eye is at the camera. You stay in the editor.",
    obstacle: |_, game| {
        let reason = "The camera is in your body; eject, or enter the editor first";
        game.is_in_body().then_some(Obstacle::Refused(reason))
    },
    run: |_, game| game.teleport_to_camera(),
    ..Action::PLAIN
};

const BODY: Action = Action {
    label: "Body",
    rows: &[FOLLOW, BRING, STAY],
    ..Action::PLAIN
};

/// A macro, because an action's functions can capture nothing.
macro_rules! mode {
    ($mode:ident, $name:literal, $label:literal, $help:literal) => {
        &Action {
            verb: concat!("editor.body.", $name),
            label: $label,
            help: $help,
            checked: Some(|_, game| game.preferences.exit_mode() == ExitMode::$mode),
            run: |_, game| game.preferences.set_exit_mode(ExitMode::$mode),
            ..Action::PLAIN
        }
    };
}

const FOLLOW: &Action = mode!(
    Follow,
    "follow",
    "Follows Camera",
    "Your body rides under the camera while you edit."
);
const BRING: &Action = mode!(
    TeleportOnExit,
    "teleportOnExit",
    "Brought Along On Exit",
    "Your body waits, and comes to the camera as you leave the editor."
);
const STAY: &Action = mode!(
    Stay,
    "stay",
    "Left Behind",
    "Your body waits, and leaving the editor takes you back to it."
);
