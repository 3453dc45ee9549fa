//! The work that goes on behind the front tab: rooms, Saves, snapshots, and following a saved prefab.

use std::sync::Arc;

use dh_content::Barcode;
use dh_engine::{Game, Module};
use dh_world::{Object, Scene};
use halcyon::Ui;

use super::{Hidden, within};
use crate::editor::Editor;
use crate::open_map::is_prefab;

impl Hidden {
    /// Whether it has work under way that a script must wait for.
    pub(super) fn is_busy(&self) -> bool {
        let editor = &self.editor;
        !self.session.is_settled()
            || editor.saving.is_busy()
            || editor.building.is_busy()
            || editor.assets.files.is_writing()
            || editor.recovery.is_busy()
            || editor.carve.is_busy()
    }

    /// Work on another thread wakes the window by itself.
    pub(super) fn wants_a_frame(&self) -> bool {
        !self.session.is_settled()
            || self.editor.saving.is_busy()
            || self.editor.building.is_waiting_for_a_frame()
    }

    fn has_work(&self) -> bool {
        let recovery = &self.editor.recovery;
        self.is_busy() || self.session.is_networked() || recovery.lags(self.session.scene())
    }
}

/// Gives a turn to each hidden tab that has work. Any other is not touched.
pub(super) fn tend(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    super::begin(editor);
    take_stock(editor, game, editor.tabs.front);
    rebuild_next(editor, game);
    for index in 0..editor.tabs.list.len() {
        if !(editor.tabs.list[index].hidden.as_ref()).is_some_and(Hidden::has_work) {
            continue;
        }
        let (was_asking, is_asking) = within((editor, game), index, |editor, game| {
            let was_asking = editor.saving.is_asking();
            take_turn(ui, editor, game);
            (was_asking, editor.saving.is_asking())
        });
        take_stock(editor, game, index);
        // A Save that has met a clash needs its tab in front, to ask about it.
        if is_asking && !was_asking && !editor.saving.is_asking() {
            editor.tabs.wanted = Some(editor.tabs.list[index].id);
        }
    }
}

fn take_turn(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let (answers, has_switched) = game.tend(ui);
    if has_switched {
        editor.switched(game);
    }
    for answer in &answers {
        editor.answered(game, answer);
    }
    crate::room::follow(editor, game);
    editor.keep_up(ui, game, false);
    (editor.recovery).frame(ui, game, &editor.map, (&editor.saving, false));
    crate::assets::files::end_frame(ui, editor);
}

/// Brings what the list says of a tab up to date, and tells the others of its builds and its Saves.
pub(super) fn take_stock(editor: &mut Editor, game: &mut Game, index: usize) {
    follow_source(editor, game, index);
    let (stock, written, build, wrote_a_parent) = within((editor, game), index, |editor, game| {
        let (scene, written) = (game.scene(), std::mem::take(&mut editor.saving.written));
        let unsaved = scene.unsaved_count();
        let is_at_risk = unsaved > 0 && crate::exits::holds_the_last_copy(game);
        let stock = (unsaved, is_at_risk, game.remote().is_some());
        // Apply does so, through an instance of that map.
        let wrote_a_parent =
            !written.is_empty() && lineage(scene).skip(1).any(|it| written.contains(&it));
        (stock, written, scene.library().clone(), wrote_a_parent)
    });
    let tab = &mut editor.tabs.list[index];
    (tab.unsaved, tab.is_at_risk, tab.is_joined) = stock;
    let address = Arc::as_ptr(&build).addr();
    let is_rebuilt = std::mem::replace(&mut tab.build, address) != address;
    if !is_rebuilt && written.is_empty() {
        return;
    }
    // Nobody expects to build a prefab, so its Save does that.
    tab.is_behind |= is_prefab(&tab.source.barcode) && written.contains(&tab.source.barcode);
    tab.is_behind |= wrote_a_parent;
    let pallet = tab.source.pallet.clone();
    for other in (0..editor.tabs.list.len()).filter(|&other| other != index) {
        let is_behind = within((editor, game), other, |editor, game| {
            if is_rebuilt && editor.map.source.pallet == pallet {
                editor.building.trust(build.clone());
            }
            let may_edit = game.authority().may_edit().is_ok();
            let files = written.iter().filter(|_| may_edit);
            files.filter(|file| hear_of_save(file, game)).count() > 0 && editor.map.has_source()
        });
        editor.tabs.list[other].is_behind |= is_behind;
    }
}

/// Follows a tab to another map, and its recovery to another map in the Game View.
fn follow_source(editor: &mut Editor, game: &mut Game, index: usize) {
    let tab = &editor.tabs.list[index];
    let own = tab.hidden.as_ref().map_or(&*editor, |it| &*it.editor);
    let home = Some(&editor.tabs.list[0].source).filter(|_| index > 0);
    if own.map.source != tab.source || own.recovery.home.as_ref() != home {
        let (source, home) = (own.map.source.clone(), home.cloned());
        editor.tabs.assign(index, source);
        within((editor, game), index, |editor, _| {
            editor.recovery.home = home
        });
    }
}

/// One tab builds at a time, so that those which share a pallet compile it once.
fn rebuild_next(editor: &mut Editor, game: &mut Game) {
    let tabs = &editor.tabs;
    let mut front_first = std::iter::once(tabs.front).chain(0..tabs.list.len());
    let next = front_first.find(|&index| tabs.list[index].is_behind);
    let is_free = |editor: &Editor| !editor.building.is_building();
    let all_are_free = is_free(editor) && tabs.hidden().all(|it| is_free(&it.editor));
    if let Some(index) = next.filter(|_| all_are_free) {
        editor.tabs.list[index].is_behind = false;
        within((editor, game), index, |editor, _| {
            editor.building.catch_up(&editor.map.source);
        });
    }
}

/// Has the instances of a saved file stand anew. Says whether that is not enough: only a build
/// brings in the scene's own file, or one that it inherits.
fn hear_of_save(file: &Barcode, game: &mut Game) -> bool {
    let scene = game.scene();
    let is_made_of_it = |object: &Object| {
        let prefab = object.model().and_then(|model| model.prefab.as_ref());
        prefab.is_some_and(|it| it.sources.contains(file))
            || (object.is_placeholder() && object.source() == Some(file))
    };
    let needs_build = lineage(scene).any(|it| it == *file);
    if scene.objects().any(|(_, object)| is_made_of_it(object)) {
        game.fetch(vec![file.clone().into()]);
    }
    needs_build
}

/// A scene's own file, and then those that it inherits.
fn lineage(scene: &Scene) -> impl Iterator<Item = Barcode> {
    let parent = |of: &Barcode| {
        let map = scene.library().map(of).ok()?;
        Some(map.inherits.as_ref()?.as_document())
    };
    std::iter::successors(Some(scene.barcode().as_document()), parent)
}
