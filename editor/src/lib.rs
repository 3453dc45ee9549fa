//! The DigitalHeaven level editor, as a module that plugs into the game client.
//!
//! Hand [`plug`]'s result to [`dh_engine::Client::with_module`], and F2 opens the editor.

mod actions;
mod bar;
mod carry;
mod editor;
mod files;
mod hierarchy;
mod history;
mod inspector;
mod kinds;
mod panels;
mod selection;
mod verbs;
mod viewport;

use dh_compiler::{MapSource, Workspace};
use dh_engine::Plug;

/// The editor for the map at `source`, which `workspace` builds.
pub fn plug(workspace: Workspace, source: MapSource) -> Plug {
    let files = files::Files::new(workspace, source);
    Plug::new(move |game| Box::new(editor::Editor::new(game, files)))
        .preferences(bar::PREFERENCES)
        .preferences(hierarchy::PREFERENCES)
        .preferences(history::PREFERENCES)
        .preferences(panels::PREFERENCES)
        .preferences(&viewport::PREFERENCES.concat())
        .verbs(verbs::all())
}
