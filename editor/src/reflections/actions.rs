//! The rows, buttons and verbs of reflection probes.

use dh_content::{Described, ReflectionProbe};
use dh_engine::{Game, Notice};
use dh_world::Handle;
use glam::Affine3A;
use halcyon::{Align, Button, Edges, Style, Ui, icons};

use super::bake;
use crate::actions::{Action, Obstacle};
use crate::editing::needs_authority;
use crate::editor::Editor;
use crate::viewport::manipulators::FieldPoint;

/// Their group in the Map menu.
pub(crate) const ROWS: &[&Action] = &[&BAKE_ALL, &CLEAR];

const CAPTURE_POINT: FieldPoint = FieldPoint {
    kind: ReflectionProbe::KIND,
    path: "capturePoint",
    frame: |object| Affine3A::from_translation(object.pivot()),
};

pub(super) const BAKE_ALL: Action = Action {
    verb: "reflection.bake",
    needs_map: true,
    label: "Bake all reflections",
    help: "Captures every reflection probe in the world as it stands, and writes the cubes beside the map.",
    obstacle: cannot_write,
    run: |editor, game| {
        let probes: Vec<_> = game.scene().cube_places().map(|place| place.id).collect();
        if probes.is_empty() {
            let why = "this map has no reflection probe: add one from Add ▸ Volumes";
            return game.notify(Notice::Refusal, why);
        }
        bake::start(editor, game, probes);
    },
    ..Action::PLAIN
};

pub(super) const BAKE_SELECTED: Action = Action {
    verb: "reflection.bakeSelected",
    needs_map: true,
    label: "Bake",
    help: "Captures each selected reflection probe in the world as it stands, and writes the cubes beside the map.",
    obstacle: |editor, game| {
        let is_none = selected(editor, game).next().is_none();
        let nothing = is_none.then_some(Obstacle::Refused("Select a reflection probe"));
        cannot_write(editor, game).or(nothing)
    },
    run: |editor, game| {
        let probes = selected(editor, game).map(|it| game.scene().id(it).clone());
        let probes = probes.collect();
        bake::start(editor, game, probes);
    },
    ..Action::PLAIN
};

pub(super) const CLEAR: Action = Action {
    verb: "reflection.clear",
    needs_map: true,
    label: "Clear all reflections",
    help: "Drops every reflection probe's cube, and deletes the file that holds them.",
    obstacle: cannot_write,
    run: bake::clear,
    ..Action::PLAIN
};

pub(super) const CANCEL: Action = Action {
    verb: "reflection.cancel",
    label: "Stop baking reflections",
    help: "Ends a bake of reflections. The cubes that are finished are kept.",
    obstacle: |editor, _| {
        let idle = Obstacle::Idle("No reflections are being baked");
        (!editor.reflections.is_busy()).then_some(idle)
    },
    run: bake::stop,
    ..Action::PLAIN
};

pub(super) const EDIT_CAPTURE_POINT: Action = Action {
    verb: "reflection.editCapturePoint",
    label: "Edit Capture Point",
    help: "Stands the move handles on the probe's mirror ball, or back on its box.",
    checked: Some(|editor, _| editor.viewport.manipulator.point.is_on(&CAPTURE_POINT)),
    obstacle: |editor, game| {
        let is_one = editor.selection.members().len() == 1;
        let is_probe = is_one && selected(editor, game).next().is_some();
        let other = (!is_probe).then_some(Obstacle::Refused("Select one reflection probe"));
        needs_authority(editor, game).or(other)
    },
    run: |editor, _| (editor.viewport.manipulator).toggle_point(&editor.selection, &CAPTURE_POINT),
    ..Action::PLAIN
};

/// Shows over the view how far a bake has come. A click stops it.
pub(crate) fn chip(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some((done, all)) = editor.reflections.progress(game) else {
        return;
    };
    // Under the place of a debug view's own chip.
    let place = (Style::column().at(game.view.rect())).padding(Edges::new(0.0, 56.0, 0.0, 0.0));
    let clicked = (ui.keyed("reflections")).container(place.align(Align::Center), |ui| {
        let words = format_args!("Baking reflections: {done} of {all}");
        let chip = Button::new(words);
        ui.add(chip.icon(icons::X))
            .tooltip(ui, CANCEL.help)
            .clicked()
    });
    if clicked {
        CANCEL.invoke(editor, game);
    }
}

fn cannot_write(editor: &Editor, game: &Game) -> Option<Obstacle> {
    let reason = if !editor.map.has_source() {
        Some("This map has no source on this machine")
    } else {
        (editor.reflections.is_busy()).then_some("Reflections are being baked")
    };
    needs_authority(editor, game).or(reason.map(Obstacle::Refused))
}

fn selected<'a>(editor: &'a Editor, game: &'a Game) -> impl Iterator<Item = Handle> + 'a {
    let members = editor.selection.members().iter().copied();
    members.filter(|&it| (game.scene().get(it)).is_some_and(|it| it.capture_point().is_some()))
}
