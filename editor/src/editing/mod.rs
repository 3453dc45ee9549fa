//! The acts on the selection as a whole: duplicate, delete, the clipboard, filing and the switches.

mod cascade;
pub(crate) mod clipboard;
pub(crate) mod copies;
pub(crate) mod family;
mod filing;
mod ledger;
mod map_text;

use dh_content::Property;
use dh_engine::{Game, Verb, reply};
use dh_world::{Answer, Edit, Handle, Scene};
use halcyon::{Chord, Key};

use crate::actions::edit::needs_a_selection;
use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::features::{Feature, Phase};
use crate::verbs::Run;
pub(crate) use filing::file;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[
        &CUT,
        &COPY,
        &PASTE,
        &DUPLICATE,
        &GROUP,
        &UNGROUP,
        &FLATTEN,
        &TO_FRONT,
        &TO_BACK,
        &TOGGLE_ENABLED,
        &TOGGLE_LOCKED,
    ],
    verbs: VERBS,
    frame: &[(Phase::Finish, clipboard::exchange)],
    is_busy: |editor| editor.editing.clipboard.is_busy(),
    ..Feature::EMPTY
};

/// The Edit menu's rows that copy objects.
pub(crate) const MAKING_ROWS: &[&Action] = &[&CUT, &COPY, &PASTE, &DUPLICATE];
/// Those that change the tree.
pub(crate) const FILING_ROWS: &[&Action] = &[&GROUP, &UNGROUP, &FLATTEN, &TO_FRONT, &TO_BACK];
/// Those that throw the selection's switches.
pub(crate) const SWITCH_ROWS: &[&Action] = &[&TOGGLE_ENABLED, &TOGGLE_LOCKED];

/// What these acts keep between frames. It lasts as long as the map does.
#[derive(Default)]
pub(crate) struct Editing {
    cascades: cascade::Cascades,
    ledger: ledger::Ledger,
    pub clipboard: clipboard::Clipboard,
}

impl Editing {
    pub(crate) fn answered(&mut self, answer: &Answer, scene: &Scene) {
        if let Ok(applied) = &answer.result {
            self.cascades.hear(applied, scene);
        }
    }
}

/// The words of the server's own gate.
pub(crate) const NO_AUTHORITY: &str =
    "editing this map: requires world authority (admin or server console)";

/// Why this player can change nothing, if that is so.
pub(crate) fn lacks_authority(game: &Game) -> Option<&'static str> {
    let may_edit = game.authority().may_edit();
    may_edit.err().map(|_| NO_AUTHORITY)
}

pub(crate) fn needs_authority(_: &Editor, game: &Game) -> Option<Obstacle> {
    lacks_authority(game).map(Obstacle::Refused)
}

pub(crate) fn changes_the_selection(editor: &Editor, game: &Game) -> Option<Obstacle> {
    let members = editor.selection.members().iter().copied();
    let refused = crate::spawns::lacks_authority_over(game, members).map(Obstacle::Refused);
    refused.or_else(|| needs_the_maps_own(editor, game))
}

fn needs_the_maps_own(editor: &Editor, game: &Game) -> Option<Obstacle> {
    let foreign = editor.selection.holds_a_transient(game.scene());
    let reason = "A player is no part of the map, and cannot be edited";
    needs_a_selection(editor, game).or(foreign.then_some(Obstacle::Refused(reason)))
}

fn needs_a_record(editor: &Editor, game: &Game) -> Option<Obstacle> {
    let only_parts = !editor.selection.holds_a_record(game.scene());
    needs_the_maps_own(editor, game).or(only_parts.then_some(Obstacle::Refused(copies::PARTS)))
}

const ON_SELECTION: Action = Action {
    obstacle: changes_the_selection,
    ..Action::PLAIN
};

const ON_RECORDS: Action = Action {
    obstacle: |editor, game| needs_authority(editor, game).or_else(|| needs_a_record(editor, game)),
    ..Action::PLAIN
};

const ON_ORDER: Action = Action {
    obstacle: |editor, game| {
        let only_parts = !editor.selection.holds_a_record(game.scene());
        let fixed = Obstacle::Refused("A model's parts keep the order that the model gives them");
        changes_the_selection(editor, game).or(only_parts.then_some(fixed))
    },
    ..Action::PLAIN
};

pub(crate) const CUT: Action = Action {
    verb: "editor.cut",
    label: "Cut",
    help: "Copies the selection to the clipboard, and deletes it.",
    shortcuts: &[Chord::ctrl(Key::X)],
    run: |editor, game| clipboard::copy(editor, game, true),
    ..ON_RECORDS
};

pub(crate) const COPY: Action = Action {
    verb: "editor.copy",
    label: "Copy",
    help: "Puts the selection on the clipboard as map text, with all that is filed under it.",
    shortcuts: &[Chord::ctrl(Key::C)],
    run: |editor, game| clipboard::copy(editor, game, false),
    obstacle: needs_a_record,
    ..Action::PLAIN
};

pub(crate) const PASTE: Action = Action {
    verb: "editor.paste",
    label: "Paste",
    help: "Adds the objects of the map text on the clipboard, beside the active object.",
    shortcuts: &[Chord::ctrl(Key::V)],
    obstacle: needs_authority,
    run: |editor, _| editor.editing.clipboard.ask(),
    ..Action::PLAIN
};

pub(crate) const DUPLICATE: Action = Action {
    verb: "editor.duplicate",
    label: "Duplicate",
    help: "Copies the selection in place, with all that is filed under it.",
    shortcuts: &[Chord::ctrl(Key::D)],
    run: copies::duplicate,
    ..ON_RECORDS
};

pub(crate) const GROUP: Action = Action {
    verb: "editor.group",
    label: "Group",
    help: "Files the selection under a new folder.",
    shortcuts: &[Chord::ctrl(Key::G).shift()],
    obstacle: |editor, game| {
        changes_the_selection(editor, game).or_else(|| crate::spawns::needs_none(editor, game))
    },
    run: filing::group,
    ..Action::PLAIN
};

pub(crate) const UNGROUP: Action = Action {
    verb: "editor.ungroup",
    label: "Ungroup",
    help: "Deletes the selected folders, and leaves what they held in their places.",
    shortcuts: &[Chord::ctrl(Key::U).shift()],
    obstacle: |editor, game| {
        let has_one = editor.selection.holds_a_folder(game.scene());
        needs_authority(editor, game)
            .or((!has_one).then_some(Obstacle::Idle("No folder is selected")))
    },
    run: filing::ungroup,
    ..Action::PLAIN
};

const FLATTEN: Action = Action {
    verb: "editor.flatten",
    label: "Flatten",
    help: "Deletes every folder under the selection, and leaves what they held in their places.",
    obstacle: |editor, game| {
        let has_none = editor.selection.active().is_none();
        needs_authority(editor, game)
            .or(has_none.then_some(Obstacle::Idle("No object is selected")))
    },
    run: filing::flatten,
    ..Action::PLAIN
};

pub(crate) const TO_FRONT: Action = Action {
    verb: "editor.toFront",
    label: "Bring to Front",
    help: "Puts each selected object first among its siblings.",
    run: |editor, game| filing::to_end(editor, game, true),
    ..ON_ORDER
};

pub(crate) const TO_BACK: Action = Action {
    verb: "editor.toBack",
    label: "Send to Back",
    help: "Puts each selected object last among its siblings.",
    run: |editor, game| filing::to_end(editor, game, false),
    ..ON_ORDER
};

pub(crate) const TOGGLE_ENABLED: Action = Action {
    verb: "editor.toggleEnabled",
    label: "Enabled",
    help: "Switches the selection off with all that is filed under it, or back on.",
    checked: Some(is_enabled),
    run: |editor, game| {
        let on = !is_enabled(editor, game);
        editor.editing.switch(game, editor.selection.members(), on);
    },
    ..ON_SELECTION
};

pub(crate) const TOGGLE_LOCKED: Action = Action {
    verb: "editor.toggleLocked",
    label: "Locked",
    help: "Makes clicks in the view pass through the selection, or stop at it again.",
    checked: Some(is_locked),
    run: |editor, game| {
        let (scene, locked) = (game.scene(), !is_locked(editor, game));
        let lock = |&it: &Handle| Edit::set(scene.id(it).clone(), Property::Locked, locked);
        game.edit(editor.selection.members().iter().map(lock).collect());
    },
    ..ON_SELECTION
};

const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "editor.file",
        usage: "PARENT [AFTER]",
        help: "Files the selection under PARENT, after its child AFTER or else last. \"\" is the top level, and first.",
        run: |editor, game, arguments| {
            let scene = game.scene();
            let find = |word: &str| {
                let found = (!word.is_empty()).then(|| scene.find(word));
                found.transpose().map_err(|why| why.to_string())
            };
            let parent = find(arguments.word()?)?;
            let after = match parent {
                _ if !arguments.is_empty() => find(arguments.word()?)?,
                Some(parent) => scene.children(parent).next_back(),
                None => scene.roots().next_back(),
            };
            if let Some(after) = after
                .and_then(|it| scene.get(it))
                .filter(|it| it.parent() != parent)
            {
                return Err(format!("{} is not filed there", after.name()));
            }
            file(game, editor.selection.members(), parent, after);
            Ok(None)
        },
    },
    Verb {
        name: "editor.ledger",
        usage: "",
        help: "Prints what is switched off or deleted, and can be restored.",
        run: |editor, game, _| {
            let scene = game.scene();
            let rows = editor.editing.ledger(scene).iter().map(|row| {
                let id = scene.id(row.handle);
                serde_json::json!({ "id": id, "deleted": row.deleted, "folded": row.folded.len() })
            });
            reply(&rows.collect::<Vec<_>>())
        },
    },
    Verb {
        name: "editor.restore",
        usage: "[ID]",
        help: "Brings back one row of the ledger, or all of them.",
        run: |editor, game, arguments| {
            let scene = game.scene();
            let mut only = None;
            if !arguments.is_empty() {
                let id = arguments.word()?;
                let mut rows = editor.editing.ledger(scene).iter().map(|row| row.handle);
                let row = rows.find(|&it| scene.id(it).as_str() == id);
                only =
                    Some(row.ok_or_else(|| format!("the ledger has no row with the id `{id}`"))?);
            }
            editor.editing.restore(game, only);
            Ok(None)
        },
    },
    Verb {
        name: "editor.mapText",
        usage: "",
        help: "Prints the map text that Copy would put on the clipboard.",
        run: |editor, game, _| {
            let records = copies::Originals::of(game.scene(), editor.selection.members());
            reply(&map_text::write(game.scene(), &records.handles)?)
        },
    },
    Verb {
        name: "editor.copyText",
        usage: "TEXT",
        help: "Puts text on the clipboard. A run with no window has a clipboard of its own.",
        run: |editor, _, arguments| {
            editor.editing.clipboard.put(arguments.word()?.to_owned());
            Ok(None)
        },
    },
];

/// Deletes the selection, with all that is filed under it.
pub(crate) fn delete(editor: &mut Editor, game: &mut Game) {
    game.edit(deletions(game.scene(), editor.selection.members()));
}

/// Children go first, so that none is ever left without its parent.
fn deletions(scene: &Scene, handles: &[Handle]) -> Vec<Edit> {
    let doomed = family::without_followers(scene, family::with_parts(scene, handles));
    let delete = |&it: &Handle| Edit::Delete {
        object: scene.id(it).clone(),
    };
    doomed.iter().rev().map(delete).collect()
}

/// A switch shows the active object's state, and gives every member the other.
fn is_enabled(editor: &Editor, game: &Game) -> bool {
    (editor.selection.active()).is_some_and(|it| !cascade::is_off(game.scene(), it))
}

fn is_locked(editor: &Editor, game: &Game) -> bool {
    let active = editor
        .selection
        .active()
        .and_then(|it| game.scene().get(it));
    active.is_some_and(|object| object.locked())
}
