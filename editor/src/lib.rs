//! The DigitalHeaven level editor, as a module that plugs into the game client.
//!
//! A game makes its development program from [`Program`], and adds to the editor through
//! [`extension`]. One with a host of its own hands [`plug`]'s result to
//! [`dh_engine::Client::with_module`], and F2 opens the editor.

mod actions;
mod adding;
mod animator;
mod any_case;
mod arranging;
mod assets;
mod bar;
mod barcode_label;
mod body;
mod brushes;
mod building;
mod cameras;
mod carry;
mod cli;
mod console;
mod diagnostics;
mod dialog;
mod editing;
mod editor;
mod exits;
pub mod extension;
mod faces;
mod features;
mod git;
mod hierarchy;
mod history;
mod inspector;
mod kinds;
mod lighting;
mod maps;
mod network;
mod open_map;
mod options;
mod palette;
mod panels;
mod playing;
mod prefabs;
mod questions;
mod recovery;
mod reflections;
mod rigs;
mod room;
mod saving;
mod selection;
mod shortcuts;
mod spawns;
mod tabs;
mod terrain;
mod transient;
mod verbs;
mod viewport;
mod water;
mod window_family;
mod wiring;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use dh_compiler::{MapSource, Workspace};
use dh_engine::Plug;

pub use cli::Program;
pub use open_map::{MapReload, Whereabouts};

/// The editor for the map at `source`, which `workspace` builds.
pub fn plug(workspace: Workspace, source: MapSource) -> Plug {
    plug_with(workspace, source, Options::default())
}

/// How the editor treats the files around its map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether new builds of the map are brought in.
    pub reload: MapReload,
    /// Where to keep snapshots of unsaved edits, and to find those that a crash has left.
    pub recovery: Option<PathBuf>,
    /// Kept up to date as the editor opens other maps.
    pub whereabouts: Whereabouts,
    /// In a joined room, the folder of pallets in which its maps' sources are looked for.
    pub sources: Option<PathBuf>,
}

/// The same editor, with options.
pub fn plug_with(workspace: Workspace, source: MapSource, options: Options) -> Plug {
    // Plain play follows the map's builds too, and hands that work over when the editor is made.
    let mut map = open_map::OpenMap::new(workspace, source, options.reload, options.whereabouts);
    map.sources = options.sources;
    let in_play = Rc::new(RefCell::new((map, building::Building::default())));
    let mut unread = options.recovery.clone();
    let handed_over = in_play.clone();
    let plug = Plug::new(move |game| {
        let (map, building) = &mut *handed_over.borrow_mut();
        building.follow_room(game, map);
        let recovery = recovery::Recovery::new(options.recovery);
        let mut editor = editor::Editor::new(game, map.clone(), recovery);
        editor.building = std::mem::take(building);
        Box::new(editor)
    });
    let mut markers = viewport::markers::Markers::default();
    let mut wires = wiring::Diagram::default();
    let plug = plug.standby(move |ui, game| {
        exits::resume::look_from_play(&mut unread, game);
        wires.draw_in_play(ui, game, &mut markers);
        let (map, building) = &mut *in_play.borrow_mut();
        building.follow_room(game, map);
        building.update(ui, game, map);
    });
    features::preferences()
        .fold(plug, Plug::preferences)
        .verbs(verbs::all())
        .pause_row("Change Map…", maps::OPEN.verb)
        .pause_row("Options…", "editor.options")
}
