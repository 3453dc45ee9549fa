//! The DigitalHeaven level editor, as a module that plugs into the game client.
//!
//! Hand [`plug`]'s result to [`dh_engine::Client::with_module`], and F2 opens the editor.

mod actions;
mod adding;
mod bar;
mod building;
mod carry;
mod dialog;
mod editor;
mod git;
mod hierarchy;
mod history;
mod inspector;
mod kinds;
mod open_map;
mod panels;
mod recovery;
mod saving;
mod selection;
mod verbs;
mod viewport;

use std::path::PathBuf;

use dh_compiler::{MapSource, Workspace};
use dh_engine::Plug;

/// The editor for the map at `source`, which `workspace` builds.
pub fn plug(workspace: Workspace, source: MapSource) -> Plug {
    plug_with_recovery(workspace, source, None)
}

/// The same editor. Given a folder, it keeps snapshots of unsaved edits there, and offers those that
/// a crash has left.
pub fn plug_with_recovery(
    workspace: Workspace,
    source: MapSource,
    folder: Option<PathBuf>,
) -> Plug {
    let map = open_map::OpenMap { workspace, source };
    Plug::new(move |game| {
        Box::new(editor::Editor::new(
            game,
            map,
            recovery::Recovery::new(folder),
        ))
    })
    .preferences(adding::PREFERENCES)
    .preferences(bar::PREFERENCES)
    .preferences(hierarchy::PREFERENCES)
    .preferences(history::PREFERENCES)
    .preferences(panels::PREFERENCES)
    .preferences(&viewport::PREFERENCES.concat())
    .verbs(verbs::all())
}
