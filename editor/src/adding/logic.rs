//! The Add menu's Logic submenu.

use dh_content::{
    AndGate, Button, Described, MapStart, Mover, NotGate, OrGate, PhysicsProp, PressurePlate, Timer,
};

use super::{ROW, add};
use crate::actions::Action;
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    actions: ROWS,
    ..Feature::EMPTY
};

pub(super) const MENU: Action = Action {
    label: "Logic",
    rows: ROWS,
    ..Action::PLAIN
};

macro_rules! row {
    ($verb:literal, $label:literal, $kind:expr, $help:literal) => {
        &Action {
            verb: $verb,
            label: $label,
            help: $help,
            run: |editor, game| add(editor, game, $kind, |_| {}),
            ..ROW
        }
    };
}

const ROWS: &[&Action] = &[
    row!(
        "editor.addButton",
        "Button",
        Button::KIND,
        "Adds a block that the Use key presses."
    ),
    row!(
        "editor.addDoor",
        "Door",
        Mover::KIND,
        "Adds a slab that slides open, by a wire or by the Use key."
    ),
    row!(
        "editor.addPressurePlate",
        "Pressure Plate",
        PressurePlate::KIND,
        "Adds a pad that fires when something is on it."
    ),
    row!(
        "editor.addPhysicsProp",
        "Physics Prop",
        PhysicsProp::KIND,
        "Adds a crate that falls and can be pushed."
    ),
    row!(
        "editor.addTrigger",
        "Trigger",
        "trigger",
        "Adds an unseen box that fires when something enters it."
    ),
    row!(
        "editor.addTimer",
        "Timer",
        Timer::KIND,
        "Adds a timer that fires a while after it is started."
    ),
    row!(
        "editor.addAndGate",
        "And Gate",
        AndGate::KIND,
        "Adds a gate that is true while both of its inputs are."
    ),
    row!(
        "editor.addOrGate",
        "Or Gate",
        OrGate::KIND,
        "Adds a gate that is true while either of its inputs is."
    ),
    row!(
        "editor.addNotGate",
        "Not Gate",
        NotGate::KIND,
        "Adds a gate that is true while its input is false."
    ),
    row!(
        "editor.addMapStart",
        "Map Start",
        MapStart::KIND,
        "Adds an object that fires as the map starts."
    ),
];
