//! The mover's card: its state, its fields, and buttons that play it without editing the map.

use dh_content::{Described, Description, Mover};
use dh_engine::Game;
use halcyon::{Label, Ui};

use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::inspector::components::Extension;
use crate::inspector::rows::Sheet;

pub(super) const CARD: Extension = Extension {
    kind: Mover::KIND,
    body: Some(body),
    foot: &[&OPEN, &CLOSE, &TOGGLE],
    ..Extension::PLAIN
};

// Their verbs only tell the buttons apart: the console has `logic.call`.
const OPEN: Action = Action {
    verb: "mover.open",
    label: "Open",
    help: "Opens it, as a wire would. This is play, and no edit.",
    obstacle,
    run: |editor, game| call(editor, game, "dh.mover.open"),
    ..Action::PLAIN
};

const CLOSE: Action = Action {
    verb: "mover.close",
    label: "Close",
    help: "Closes it, as a wire would. This is play, and no edit.",
    run: |editor, game| call(editor, game, "dh.mover.close"),
    ..OPEN
};

const TOGGLE: Action = Action {
    verb: "mover.toggle",
    label: "Toggle",
    help: "Sends it the other way, as a wire would. This is play, and no edit.",
    run: |editor, game| call(editor, game, "dh.mover.toggle"),
    ..OPEN
};

fn obstacle(_: &Editor, game: &Game) -> Option<Obstacle> {
    let is_refused = game.authority().may_edit().is_err();
    is_refused.then_some(Obstacle::Refused("You have no authority over this world"))
}

fn call(editor: &Editor, game: &mut Game, input: &str) {
    for &mover in editor.selection.members() {
        game.call(mover, input, None);
    }
}

fn body(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    let scene = sheet.scene;
    let state = {
        let movers = sheet.owners().iter().filter_map(|&it| scene.get(it?));
        let mut states = movers.map(|it| it.played().state.as_deref().unwrap_or("closed"));
        let first = states.next();
        first.filter(|first| states.all(|other| other == *first))
    };
    let tooltip = "What it is doing now. The map does not hold this.";
    sheet.fact(ui, "State", tooltip, |ui, _, _| {
        ui.add(Label::new(state.unwrap_or("Mixed")).dim());
    });
    sheet.fields(ui, description);
}
