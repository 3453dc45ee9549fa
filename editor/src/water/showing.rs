//! The View menu's rows for the engine's water readouts and marks.

use dh_engine::water;

use crate::actions::Action;
use crate::actions::view::flip;
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    actions: ROWS,
    ..Feature::EMPTY
};

pub(crate) const MENU: Action = Action {
    label: "Water Debug",
    rows: ROWS,
    ..Action::PLAIN
};

/// A macro, because an action's functions can capture nothing.
macro_rules! row {
    ($switch:ident, $verb:literal) => {
        &Action {
            verb: concat!("editor.waterDebug.", $verb),
            label: water::$switch.label,
            help: water::$switch.help,
            checked: Some(|_, game| game.preferences.on(water::$switch.preference)),
            run: |_, game| flip(game, water::$switch.preference),
            ..Action::PLAIN
        }
    };
}

const ROWS: &[&Action] = &[
    row!(COUNTS, "counts"),
    row!(MESH, "mesh"),
    row!(TILES, "tiles"),
    row!(LEVELS, "lod"),
    row!(FLOW, "flow"),
    row!(CHANNELS, "info"),
    row!(RIPPLES, "ripples"),
    row!(BUOYANCY, "buoyancy"),
];
