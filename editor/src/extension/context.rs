//! As much of the editor as a game's command, panel or tool is lent.

use dh_content::ObjectId;
use dh_engine::Game;
use dh_world::{Edit, Handle, Scene};
use glam::Vec3;

use super::{Command, command};
use crate::editor::Editor;
use crate::history::Act;

/// The editor, as an extension sees it.
pub struct Context<'a> {
    pub(super) editor: &'a mut Editor,
    pub(super) game: &'a mut Game,
}

impl Context<'_> {
    /// The map. An edit shows in it once the server has answered, in a later frame.
    pub fn scene(&self) -> &Scene {
        self.game.scene()
    }

    /// The game: its preferences, its notices and its way to the server.
    pub fn game(&mut self) -> &mut Game {
        self.game
    }

    /// What is selected. The last is the active one.
    pub fn selection(&self) -> &[Handle] {
        self.editor.selection.members()
    }

    /// Replaces the selection.
    pub fn select(&mut self, objects: impl IntoIterator<Item = Handle>) {
        let scene = self.game.scene();
        let present = objects.into_iter().filter(|it| scene.get(*it).is_some());
        self.editor.selection = present.collect();
    }

    /// Flies the camera to the selection.
    pub fn frame_selection(&mut self) {
        (self.editor.viewport.navigation).frame(self.game, &self.editor.selection);
    }

    /// Where the Add menu would put an object now.
    pub fn place_ahead(&self) -> Vec3 {
        crate::adding::place(self.editor, self.game)
    }

    /// Changes the map, as one entry of the history called `label`. What it inserts is selected.
    pub fn edit(&mut self, label: impl Into<String>, edits: Vec<Edit>) {
        let (label, mut selects) = (label.into(), Vec::new());
        note_insertions(&edits, &mut selects);
        (self.editor.history).perform(Act { label, selects }, edits, self.game);
    }

    /// Runs a command as its menu row does, or tells the user why it cannot run.
    pub fn run<C: Command>(&mut self) {
        command::action::<C>().invoke(self.editor, self.game);
    }
}

/// Keeps `inserted` to the records that these edits and earlier ones have added and left.
pub(super) fn note_insertions(edits: &[Edit], inserted: &mut Vec<ObjectId>) {
    for edit in edits {
        match edit {
            Edit::Insert { record, .. } => inserted.push(record.id.clone()),
            Edit::Delete { object } => inserted.retain(|it| it != object),
            _ => {}
        }
    }
}
