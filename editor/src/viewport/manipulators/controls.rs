//! The manipulators' part of the toolbox: where the handles stand, and snapping with its steps.

use dh_engine::{Game, Preference};
use halcyon::{Button, Chord, IconButton, Key, Label, Popover, ScalarCell, Style, Ui, icons};

use super::Mode;
use super::settings::{self, POSITION, SNAP, SNAP_DEGREES, SNAP_FACTOR, SNAP_METRES};
use crate::actions::{Action, view::flip};

pub(super) const HANDLE_POSITION: Action = Action {
    verb: "editor.handlePosition",
    label: "Handle position",
    help: "Switches the handles between the active object's pivot and the selection's center.",
    shortcuts: &[Chord::new(Key::Z)],
    run: |_, game| flip_position(game),
    ..Action::PLAIN
};

pub(super) const SNAPPING: Action = Action {
    verb: "editor.snap",
    label: "Snap",
    help: "Switches snapping on or off.",
    checked: Some(|_, game| game.preferences.on(&SNAP)),
    run: |_, game| flip(game, &SNAP),
    ..Action::PLAIN
};

/// What a snapped drag goes by in one mode.
pub(super) struct Step {
    name: &'static str,
    pub preference: &'static Preference<f32>,
    unit: &'static str,
    /// What a pixel of scrubbing adds.
    scrub: f64,
}

static STEPS: [Step; 3] = [
    Step {
        name: "Move",
        preference: &SNAP_METRES,
        unit: " m",
        scrub: 0.01,
    },
    Step {
        name: "Rotate",
        preference: &SNAP_DEGREES,
        unit: "°",
        scrub: 0.5,
    },
    Step {
        name: "Scale",
        preference: &SNAP_FACTOR,
        unit: "×",
        scrub: 0.01,
    },
];

impl Step {
    pub(super) fn of(mode: Mode) -> &'static Self {
        match mode {
            Mode::Move | Mode::ViewOnly => &STEPS[0],
            Mode::Rotate => &STEPS[1],
            Mode::Scale => &STEPS[2],
        }
    }
}

/// The toolbox's Pivot or Center button.
pub(crate) fn position_switch(ui: &mut Ui, game: &mut Game) {
    let (icon, name) = if settings::is_centred(&game.preferences) {
        (icons::BOUNDING_BOX, "Center")
    } else {
        (icons::CROSSHAIR_SIMPLE, "Pivot")
    };
    let position = ui.add(Button::new(name).icon(icon));
    let hint = HANDLE_POSITION.hint(&game.preferences);
    if position
        .tooltip(ui, format_args!("Handle position{hint}"))
        .clicked()
    {
        flip_position(game);
    }
}

/// Adds the snap switch, which shows the mode's step, and its caret to a row of the toolbox.
pub(crate) fn snap_switch(ui: &mut Ui, game: &mut Game, mode: Mode) {
    let step = Step::of(mode);
    let size = game.preferences.number(step.preference);
    let on = game.preferences.on(&SNAP);
    let label = format_args!("{size}{}", step.unit);
    let switch = ui.add(Button::new(label).icon(icons::MAGNET).selected(on));
    let help = "Snap. Ctrl does the opposite while it is held.";
    if switch.tooltip(ui, help).clicked() {
        flip(game, &SNAP);
    }
    let more = ui.add(IconButton::new(icons::CARET_DOWN, "Snap steps"));
    Popover::new(&more, "Snapping")
        .style(Style::column().padding(8.0).gap(6.0).width(220.0))
        .show(ui, |ui| steps(ui, game));
}

fn steps(ui: &mut Ui, game: &mut Game) {
    for step in &STEPS {
        let size = game.preferences.number(step.preference);
        let unit = step.unit.trim();
        let edit = ui
            .keyed(step.name)
            .property(format_args!("{} ({unit})", step.name), |ui| {
                let cell = ScalarCell::new(size)
                    .range(step.preference.range())
                    .step(step.scrub);
                ui.add(cell.decimals(4).label(format_args!("{} step", step.name)))
            });
        if let Some(size) = edit.changed() {
            game.preferences.set(step.preference, size);
        }
    }
    let hint = "Hold V to snap to vertices, or Ctrl+Shift to slide along surfaces.";
    ui.add(Label::new(hint).dim().wrap());
}

fn flip_position(game: &mut Game) {
    let other = if settings::is_centred(&game.preferences) {
        "pivot"
    } else {
        "center"
    };
    game.preferences.set(&POSITION, other);
}
