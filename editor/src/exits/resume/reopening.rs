//! Opens a session's tabs again, one at a time, so that each can offer its unsaved edits.

use std::collections::VecDeque;

use dh_engine::{Game, Module, Notice};
use halcyon::Ui;

use super::address;
use super::record::{Place, Record};
use crate::editor::Editor;
use crate::maps::{self, Destination};
use crate::tabs;

pub(super) struct Reopening {
    waiting: VecDeque<Place>,
    /// Whether the front tab has been given its map. The others get tabs of their own.
    has_begun: bool,
    /// The one that is being opened, until it has its camera.
    arriving: Option<Place>,
    /// The map to end up in.
    front: Option<String>,
}

impl Reopening {
    pub(super) fn of(record: &Record) -> Self {
        Self {
            waiting: record.tabs.iter().cloned().collect(),
            has_begun: false,
            arriving: None,
            front: record.tabs.get(record.front).map(|it| it.map.clone()),
        }
    }

    pub(super) fn of_map(map: String) -> Self {
        Self::of(&Record {
            tabs: vec![Place { map, camera: None }],
            front: 1,
            ..Record::default()
        })
    }

    /// Says whether there is more to do.
    pub(super) fn go_on(&mut self, ui: &mut Ui, editor: &mut Editor, game: &mut Game) -> bool {
        let is_here = |place: &mut Place| game.is_editing() && place.map == address(&editor.map);
        if let Some(view) = self.arriving.take_if(is_here).and_then(|it| it.camera) {
            editor.viewport.navigation.camera.jump_to(&view);
            ui.request_frame();
        }
        if editor.is_asking() {
            return true;
        }
        ui.request_frame();
        let is_loading = editor.building.is_busy() || editor.tabs.is_switching();
        if is_loading || !game.is_settled() || editor.recovery.is_looking() {
            return true;
        }
        self.arriving = self.waiting.pop_front();
        let Some(Place { map, .. }) = &self.arriving else {
            let front = self.front.take();
            front.iter().for_each(|map| tabs::return_to(editor, map));
            return front.is_some();
        };
        let opened = match std::mem::replace(&mut self.has_begun, true) {
            true => tabs::open_named(editor, map),
            false => open_in_front(editor, game, map),
        };
        if let Err(why) = opened {
            game.notify(Notice::Warning, format!("not opened again: {why}"));
        }
        true
    }
}

/// It is built first, since the session may have saved what its last build lacks.
fn open_in_front(editor: &mut Editor, game: &mut Game, name: &str) -> Result<(), String> {
    if name == address(&editor.map) {
        return Ok(());
    }
    let map = (editor.map.workspace.locate(name)).map_err(|problems| problems.to_string())?;
    let is_built = map.file.is_none();
    maps::go(editor, game, Destination::Listed { map, is_built }).map(drop)
}
