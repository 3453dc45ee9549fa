//! The Lighting window's verbs, which are console verbs too.

use dh_engine::{Game, Verb, reply};
use serde_json::json;

use super::settings;
use super::window::Standing;
use crate::actions::view::flip;
use crate::actions::{Action, Obstacle};
use crate::editing::needs_authority;
use crate::editor::Editor;
use crate::verbs::Run;

pub(super) const ALL: &[&Action] = &[
    &OPEN,
    &TOGGLE,
    &BAKE,
    &CANCEL,
    &CLEAR,
    &VIEW,
    &super::cards::SHOW_PROBES,
];

pub(crate) const OPEN: Action = Action {
    verb: "editor.lighting",
    needs_map: true,
    label: "Lighting…",
    help: "Opens the window in which the map's light is baked.",
    run: |editor, _| editor.to_raise = Some(super::window::NAME),
    ..Action::PLAIN
};

pub(super) const TOGGLE: Action = Action {
    verb: "editor.toggleLighting",
    label: "Lighting",
    help: "Shows or hides the Lighting window.",
    checked: Some(|_, game| game.preferences.on(&settings::WINDOW_OPEN)),
    run: |_, game| flip(game, &settings::WINDOW_OPEN),
    ..Action::PLAIN
};

pub(super) const BAKE: Action = Action {
    verb: "lightmap.bake",
    needs_map: true,
    label: "Render Bake",
    help: "Bakes the map as it stands, into files beside its source.",
    obstacle: changes_the_files,
    run: |editor, game| editor.lighting.wanted = Some(settings::parts(&game.preferences)),
    ..Action::PLAIN
};

const CANCEL: Action = Action {
    verb: "lightmap.cancel",
    label: "Cancel Bake",
    help: "Stops the running bake, and keeps the one before it.",
    obstacle: |editor, _| {
        (editor.lighting.job.is_none()).then_some(Obstacle::Idle("No bake is running"))
    },
    run: |editor, game| editor.lighting.job.iter().for_each(|job| job.cancel(game)),
    ..Action::PLAIN
};

pub(super) const CLEAR: Action = Action {
    verb: "lightmap.clear",
    needs_map: true,
    label: "Clear Bake",
    help: "Takes the bake off the world, and deletes its files from beside the source.",
    obstacle: changes_the_files,
    run: |editor, game| {
        let parts = settings::parts(&game.preferences);
        match parts.reach_import(&game.scene().settings().section()) {
            true => editor.lighting.clearing = Some(parts),
            false => super::clear(parts, editor, game),
        }
    },
    ..Action::PLAIN
};

pub(super) const VIEW: Action = Action {
    verb: "lightmap.view",
    needs_map: true,
    label: "View Lightmap",
    help: "Opens the atlas in a picture window.",
    obstacle: |editor, game| {
        if editor.lighting.viewers.is_opening() {
            return Some(Obstacle::Idle("The atlas is being read"));
        }
        let is_missing = super::viewer::Atlas::at_hand(&editor.lighting, game).is_none();
        is_missing.then_some(Obstacle::Refused("Nothing has been baked"))
    },
    run: |editor, game| {
        if let Some(atlas) = super::viewer::Atlas::at_hand(&editor.lighting, game) {
            editor.lighting.viewers.open(atlas, game.scene());
        }
    },
    ..Action::PLAIN
};

pub(super) const STATUS: Verb<Run> = Verb {
    name: "lightmap.status",
    usage: "",
    help: "Prints what the Lighting window says: what is bound, and how far a running bake is.",
    run: |editor, game, _| {
        let (lighting, scene) = (&mut editor.lighting, game.scene());
        let standing: Standing = lighting.window.standing(scene);
        let baking = lighting.job.as_ref().map(|job| {
            let progress = job.control.progress();
            let (stage, fraction) = (progress.to_string(), progress.fraction);
            json!({ "stage": stage, "fraction": fraction, "previews": job.previews })
        });
        reply(&json!({
            "lightmap": standing,
            "probes": scene.probes().is_some(),
            "previewOnly": lighting.unshipped.is_some(),
            "baking": baking,
        }))
    },
};

fn changes_the_files(editor: &Editor, game: &Game) -> Option<Obstacle> {
    let parts = settings::parts(&game.preferences);
    let reason = if !editor.map.has_source() {
        Some(crate::actions::file::NOT_HERE.reason())
    } else if editor.lighting.is_baking() {
        Some("A bake is running")
    } else {
        (!parts.lightmap && !parts.probes).then_some("Switch on Lightmap or Probes")
    };
    needs_authority(editor, game).or(reason.map(Obstacle::Refused))
}
