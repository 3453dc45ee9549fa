//! The ways into a mode: the Tools menu, the toolbox's buttons and `editor.tool`.

use dh_engine::{Arguments, Game, Outcome, Verb, reply};
use halcyon::{IconButton, Role, Sense, Style, Ui};
use serde_json::json;

use super::leave;
use super::lifecycle::{choose, lend};
use crate::actions::Action;
use crate::editor::Editor;
use crate::features::{self, Feature, Phase};

pub(crate) const FEATURE: Feature = Feature {
    verbs: &[Verb {
        name: "editor.tool",
        usage: "[MODE|none] [SUBTOOL]",
        help: "Prints the tool that is on, with its sub-tool and its gesture. Given one, enters it.",
        run,
    }],
    frame: &[(Phase::Tool, super::follow)],
    ..Feature::EMPTY
};

pub(crate) const HEADING: &str = "Tools";

/// Every feature's modes, and then a group for each that has rows.
pub(crate) const MENU: &[&[&Action]] = &[&[&Action {
    submenu: Some(rows),
    ..Action::PLAIN
}]];

fn rows(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    features::modes().for_each(|mode| mode.action.row(ui, editor, game));
    for group in features::tool_rows() {
        ui.separator();
        group.iter().for_each(|row| row.row(ui, editor, game));
    }
}

/// Adds a button for each mode to a row of the toolbox.
pub(crate) fn buttons(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    for mode in features::modes() {
        let action = &mode.action;
        let obstacle = (action.obstacle)(editor, game);
        let mut cell = (ui.keyed(mode.name)).node(Role::Group, Style::row(), Sense::BLOCK);
        if let Some(obstacle) = obstacle {
            // It asks before the button, whose own tooltip then stands down.
            let why = format_args!("{}\n{}", action.label, obstacle.reason());
            cell.response().tooltip(&mut cell, why);
        }
        let mut button = (IconButton::new(mode.icon, action.label).raised())
            .selected(editor.tools.is_on(mode))
            .enabled(obstacle.is_none());
        if let Some(chord) = action.chord(&game.preferences) {
            button = button.shortcut(chord);
        }
        if cell.add(button).clicked() {
            action.invoke(editor, game);
            cell.request_frame();
        }
    }
}

fn run(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    if arguments.is_empty() {
        let state = lend(editor, game, |tool, cx| tool.state(cx));
        let tools = &editor.tools;
        return reply(&json!({
            "mode": tools.mode.map(|mode| mode.name),
            "subtool": tools.mode.map(|mode| mode.subtools[tools.subtool].label.to_lowercase()),
            "gesture": tools.gesture.as_ref().map(|gesture| &gesture.label),
            "pressed": tools.is_pressed(),
            "state": state,
        }));
    }
    let name = arguments.word()?;
    if name == "none" {
        leave(editor, game);
        return Ok(None);
    }
    let mode = features::modes().find(|mode| mode.name == name);
    let mode = mode.ok_or_else(|| unknown(name, features::modes().map(|mode| mode.name)))?;
    let mut subtool = None;
    if !arguments.is_empty() {
        let (word, labels) = (arguments.word()?, mode.subtools.iter().map(|it| it.label));
        let found = labels.clone().position(|it| it.eq_ignore_ascii_case(word));
        subtool = Some(found.ok_or_else(|| unknown(word, labels))?);
    }
    if !editor.tools.is_on(mode) {
        if let Some(obstacle) = (mode.action.obstacle)(editor, game) {
            return Err(obstacle.reason().to_owned());
        }
        (mode.action.run)(editor, game);
    }
    if let Some(subtool) = subtool.filter(|_| editor.tools.is_on(mode)) {
        choose(editor, game, subtool);
    }
    Ok(None)
}

fn unknown<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<String> = known.map(str::to_lowercase).collect();
    format!("`{word}` is no tool; say {}", known.join(", "))
}
