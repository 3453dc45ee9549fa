//! Spawns in the editor: their card, the acts at its foot, and who may touch them.

pub(crate) mod card;

use std::cell::RefCell;

use dh_content::{Barcode, ObjectId};
use dh_engine::{Game, Notice};
use dh_world::{Edit, Handle, Object, Refusal, Scene, Ticket};

use crate::actions::{Action, Obstacle};
use crate::assets::{Wish, listing};
use crate::editing::{lacks_authority, needs_authority};
use crate::editor::Editor;
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[&LOAD, &RELOAD, &UNLOAD, &OPEN_SOURCE, &PERSIST],
    ..Feature::EMPTY
};

const NOT_ONE: Obstacle = Obstacle::Refused("Select one spawn");
const EMPTY: Obstacle = Obstacle::Refused("It has no asset loaded");

#[derive(Default)]
pub(crate) struct Spawns {
    /// What was last picked or typed on a spawn's card, until it is loaded.
    draft: RefCell<Option<Draft>>,
    /// The spawn whose asset is on its way, until this request is answered.
    loading: Option<(Handle, Ticket)>,
}

struct Draft {
    spawn: Handle,
    barcode: Barcode,
}

impl Spawns {
    /// What a spawn's Barcode row shows.
    fn shown(&self, spawn: Handle, object: &Object) -> Option<Barcode> {
        let draft = self.draft.borrow();
        let drafted = draft.as_ref().filter(|it| it.spawn == spawn);
        (drafted.map(|it| &it.barcode).or(object.source())).cloned()
    }

    fn set_draft(&self, spawn: Handle, barcode: Option<Barcode>) {
        *self.draft.borrow_mut() = barcode.map(|barcode| Draft { spawn, barcode });
    }

    fn is_loading(&self, spawn: Handle, game: &Game) -> bool {
        game.awaited()
            .is_some_and(|last| self.loading == Some((spawn, last)))
    }
}

const LOAD: Action = Action {
    verb: "editor.loadSpawn",
    label: "Load",
    help: "Gives the selected spawn the asset that its Barcode row names.",
    obstacle: |editor, game| {
        let Some((handle, object)) = selected(editor, game) else {
            return Some(NOT_ONE);
        };
        let is_loaded = editor.spawns.shown(handle, object).as_ref() == object.source();
        is_loaded.then_some(Obstacle::Idle("Barcode names nothing new to load"))
    },
    run: |editor, game| {
        if let Some((handle, object)) = selected(editor, game) {
            let source = editor.spawns.shown(handle, object);
            editor.spawns.set_draft(handle, None);
            send(game.scene().loading(handle, source), game);
            editor.spawns.loading = game.awaited().map(|ticket| (handle, ticket));
        }
    },
    ..Action::PLAIN
};

const RELOAD: Action = Action {
    verb: "editor.reloadSpawn",
    label: "Reload",
    help: "Loads the selected spawn's asset again from its files, and keeps its overrides.",
    obstacle: needs_an_asset,
    run: |editor, game| {
        if let Some((handle, _)) = selected(editor, game) {
            if let Err(why) = game.reload_spawn(handle) {
                game.notify(Notice::Refusal, why);
            }
            editor.spawns.loading = game.awaited().map(|ticket| (handle, ticket));
        }
    },
    ..Action::PLAIN
};

const UNLOAD: Action = Action {
    verb: "editor.unloadSpawn",
    label: "Unload",
    help: "Empties the selected spawn. Barcode stays, so that Load brings the asset back.",
    obstacle: needs_an_asset,
    run: |editor, game| {
        if let Some((handle, object)) = selected(editor, game) {
            let shown = editor.spawns.shown(handle, object);
            editor.spawns.set_draft(handle, shown);
            send(game.scene().loading(handle, None), game);
        }
    },
    ..Action::PLAIN
};

const OPEN_SOURCE: Action = Action {
    verb: "editor.openSpawnSource",
    label: "Open Source",
    help: "Shows the selected spawn's asset in the browser.",
    obstacle: |editor, game| {
        needs_an_asset(editor, game).or_else(|| {
            let source = selected(editor, game)?.1.source()?;
            let is_elsewhere = listing::holds(editor, source) == Some(false);
            is_elsewhere.then_some(Obstacle::Refused(
                "No pallet in this workspace holds its asset",
            ))
        })
    },
    run: |editor, game| {
        if let Some(source) = selected(editor, game).and_then(|(_, it)| it.source()) {
            editor.assets.wish(Wish::Reveal(source.clone()));
        }
    },
    ..Action::PLAIN
};

pub(crate) const PERSIST: Action = Action {
    verb: "editor.makePersistent",
    label: "Make Persistent",
    help: "Makes the selected spawns instances of the map, with all their overrides.",
    obstacle: |editor, game| {
        let mut members = editor
            .selection
            .members()
            .iter()
            .map(|&it| game.scene().get(it));
        let unfit = members.find_map(|object| match object.filter(|it| it.is_spawn()) {
            None => Some(Obstacle::Refused("Only a spawn is made persistent")),
            Some(spawn) => spawn.is_empty_spawn().then_some(EMPTY),
        });
        (needs_authority(editor, game).or(unfit))
            .or_else(|| crate::actions::edit::needs_a_selection(editor, game))
            .or_else(|| crate::adding::why_not(editor, game).map(Obstacle::Refused))
    },
    run: |editor, game| {
        let members = editor.selection.members().iter();
        let each = members.map(|&it| game.scene().persisting(it, ObjectId::mint()));
        send(
            each.collect::<Result<Vec<_>, _>>().map(|it| it.concat()),
            game,
        );
    },
    ..Action::PLAIN
};

/// Why this player cannot change these objects, if that is so. With cheats on, anybody may change spawns.
pub(crate) fn lacks_authority_over(
    game: &Game,
    handles: impl Iterator<Item = Handle>,
) -> Option<&'static str> {
    let reason = lacks_authority(game)?;
    let is_spawned = |it| game.scene().get(it).is_some_and(Object::is_spawned);
    let mut handles = handles.peekable();
    let are_spawns = handles.peek().is_some() && handles.all(is_spawned);
    (!are_spawns || game.authority().may_spawn().is_err()).then_some(reason)
}

/// The obstacle to an act that makes records of the map out of the selection.
pub(crate) fn needs_none(editor: &Editor, game: &Game) -> Option<Obstacle> {
    let mut members = editor.selection.members().iter();
    let has_one = members.any(|&it| game.scene().get(it).is_some_and(Object::is_spawned));
    has_one.then_some(Obstacle::Refused(
        "A spawn is no part of the map; Make Persistent first",
    ))
}

/// What the history calls an act that spawns, loads or makes persistent.
pub(crate) fn label(edits: &[Edit], scene: &Scene) -> Option<String> {
    let is_spawn = |id: &str| ObjectId::is_of_a_spawn(id);
    let (Edit::Insert { record, .. }, first) = (edits.last()?, edits.first()?) else {
        return None;
    };
    let name = scene.name(scene.handle(&record.id)?);
    match (first, is_spawn(&record.id)) {
        (Edit::Insert { .. }, true) if edits.len() == 1 => Some(format!("Spawn {name}")),
        (Edit::Delete { object }, true) if *object == record.id => Some(match record.source {
            Some(_) => format!("Load {name}"),
            None => format!("Unload {name}"),
        }),
        (Edit::Delete { object }, false) if is_spawn(object) => Some(match edits.len() / 2 {
            1 => format!("Make {name} Persistent"),
            count => format!("Make {count} objects Persistent"),
        }),
        _ => None,
    }
}

fn needs_an_asset(editor: &Editor, game: &Game) -> Option<Obstacle> {
    match selected(editor, game) {
        None => Some(NOT_ONE),
        Some((_, spawn)) => spawn.is_empty_spawn().then_some(EMPTY),
    }
}

fn send(edits: Result<Vec<Edit>, Refusal>, game: &mut Game) {
    match edits {
        Ok(edits) => game.edit(edits),
        Err(refusal) => game.notify(Notice::Refusal, refusal.to_string()),
    }
}

/// The spawn that is the whole selection.
fn selected<'a>(editor: &Editor, game: &'a Game) -> Option<(Handle, &'a Object)> {
    let &[only] = editor.selection.members() else {
        return None;
    };
    Some((only, game.scene().get(only).filter(|it| it.is_spawn())?))
}
