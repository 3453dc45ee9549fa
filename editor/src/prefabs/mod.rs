//! The acts on instances of objects: Make Prefab, Apply, Revert and Unpack.

mod offsets;

use dh_content::{Barcode, ObjectId, Record, RecordKind};
use dh_engine::{Game, Notice, Verb, reply};
use dh_world::{Handle, Object, Scene};

pub(crate) use self::offsets::Offsets;
use crate::actions::{Action, Obstacle};
use crate::adding;
use crate::assets::files::objects;
use crate::editing::{changes_the_selection, family};
use crate::editor::Editor;
use crate::features::Feature;
use crate::history::{Act, of_act};
use crate::spawns;
use crate::verbs::Run;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[&MAKE, &APPLY, &REVERT, &UNPACK],
    verbs: VERBS,
    ..Feature::EMPTY
};

const MENU: Action = Action {
    label: "Prefab",
    rows: &[&MAKE, &APPLY, &REVERT, &UNPACK],
    ..Action::PLAIN
};

/// For the Edit menu, and a row's in the Hierarchy.
pub(crate) const ROWS: &[&Action] = &[&MENU];

const MAKE: Action = Action {
    verb: "prefab.make",
    label: "Make Prefab",
    help: "Writes the selection into a new object's file, and puts an instance of that in its place.",
    obstacle: |editor, game| {
        let parts = Obstacle::Refused("A part belongs to its instance; unpack that first");
        (changes_the_selection(editor, game).or_else(|| needs_the_files(editor, game)))
            .or_else(|| spawns::needs_none(editor, game))
            .or((!editor.selection.holds_a_record(game.scene())).then_some(parts))
    },
    run: |editor, game| {
        let (scene, members) = (game.scene(), editor.selection.members().to_vec());
        let stem = match family::tops(scene, &members)[..] {
            [only] => scene.name(only),
            _ => editor
                .selection
                .active()
                .map_or("object", |it| scene.name(it)),
        };
        objects::make(editor, members, stem.to_owned());
    },
    ..Action::PLAIN
};

pub(crate) const APPLY: Action = Action {
    verb: "prefab.apply",
    label: "Apply Overrides",
    help: "Writes the overrides of the active instance or part into its object's file, for every instance.",
    obstacle: |editor, game| {
        let source = active_instance(editor, game.scene()).and_then(Object::source);
        let is_built_in = source.is_some_and(|it| it.pallet() == "core")
            && game.scene().barcode().pallet() != "core";
        (needs_an_object(editor, game).or_else(|| needs_the_files(editor, game)))
            .or(is_built_in.then_some(Obstacle::Refused("Core's objects are built in")))
    },
    run: |editor, _| {
        if let Some(active) = editor.selection.active() {
            objects::apply(editor, active);
        }
    },
    ..Action::PLAIN
};

pub(crate) const REVERT: Action = Action {
    verb: "prefab.revert",
    label: "Revert Overrides",
    help: "Puts the selected instances or parts back as their sources have them.",
    obstacle: |editor, game| {
        let is_one = active_instance(editor, game.scene()).is_some();
        changes_the_selection(editor, game)
            .or((!is_one).then_some(Obstacle::Refused("Select an instance, or a part of one")))
    },
    run: |editor, game| {
        let (scene, members) = (game.scene(), editor.selection.members());
        let act = Act::named(of_act("Revert", members, scene));
        match scene.reverting_overrides(members) {
            edits if edits.is_empty() => game.notify(Notice::Info, "It has no overrides to revert"),
            edits => editor.history.perform(act, edits, game),
        }
    },
    ..Action::PLAIN
};

pub(crate) const UNPACK: Action = Action {
    verb: "prefab.unpack",
    label: "Unpack",
    help: "Turns the selected instances of objects into records of this map's own.",
    obstacle: |editor, game| {
        needs_an_object(editor, game).or_else(|| spawns::needs_none(editor, game))
    },
    run: |editor, game| {
        let scene = game.scene();
        let instance = |&it: &Handle| Some(scene.get(it)?.instance().unwrap_or(it));
        let mut instances: Vec<_> = editor
            .selection
            .members()
            .iter()
            .filter_map(instance)
            .collect();
        instances.retain(|&it| scene.get(it).is_some_and(places_an_object));
        instances.sort_by_cached_key(|&it| scene.order_key(it));
        instances.dedup();
        let label = of_act("Unpack", &instances, scene);
        let selects = instances.iter().map(|&it| scene.id(it).clone()).collect();
        match scene.unpacking(&instances) {
            Ok(edits) => editor.history.perform(Act { label, selects }, edits, game),
            Err(refusal) => game.notify(Notice::Refusal, refusal.to_string()),
        }
    },
    ..Action::PLAIN
};

const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "prefab.makeAs",
        usage: "NAME",
        help: "Make Prefab, into objects/NAME.dh-obj or the first free name after it.",
        run: |editor, game, arguments| {
            let stem = arguments.word()?.trim_end_matches(".dh-obj").to_owned();
            if let Some(obstacle) = (MAKE.obstacle)(editor, game) {
                return Err(obstacle.reason().into());
            }
            objects::make(editor, editor.selection.members().to_vec(), stem);
            Ok(None)
        },
    },
    Verb {
        name: "prefab.place",
        usage: "BARCODE [x y z]",
        help: "Adds an instance of an object, an avatar, a model or a map, and selects it.",
        run: |editor, game, arguments| {
            let source = Barcode::parse(arguments.word()?, game.scene().barcode().pallet())?;
            let mut record = match source.extension() {
                Some(_) => instance_of(&source),
                None => instance_of(&source.as_document()),
            };
            record.properties.name = Some(game.scene().unused_name(source.name()).into());
            record.properties.pose.position = match arguments.is_empty() {
                true => adding::place(editor, game),
                false => arguments.vector()?,
            };
            adding::insert(game, record);
            Ok(None)
        },
    },
    Verb {
        name: "prefab.overrides",
        usage: "OBJ",
        help: "Prints the parts that the map overrides in an instance or under a part, and the overrides that match none.",
        run: |_, game, arguments| {
            let (scene, handle) = (game.scene(), arguments.object(game.scene())?);
            let parts = scene.overridden(handle).into_iter().map(|it| scene.id(it));
            let lost = scene.stray_overrides(handle).iter();
            let lost = lost.map(|it| &**it.name());
            reply(
                &serde_json::json!({ "parts": Vec::from_iter(parts), "lost": Vec::from_iter(lost) }),
            )
        },
    },
];

/// A new instance, with no name or place yet.
pub(crate) fn instance_of(source: &Barcode) -> Record {
    let mut record = Record::new(ObjectId::mint(), RecordKind::Instance);
    record.source = Some(source.clone());
    record
}

/// Whether it is an instance whose source is here, and is an object, an avatar or a map.
pub(crate) fn places_an_object(object: &Object) -> bool {
    object.model().is_some_and(|it| it.prefab.is_some())
}

/// The active object if it is an instance, or else the one that it is a part of.
fn active_instance<'a>(editor: &Editor, scene: &'a Scene) -> Option<&'a Object> {
    let active = scene.get(editor.selection.active()?)?;
    let instance = active.instance().and_then(|it| scene.get(it));
    instance.or(active.source().map(|_| active))
}

fn needs_an_object(editor: &Editor, game: &Game) -> Option<Obstacle> {
    let why = match active_instance(editor, game.scene()) {
        Some(it) if it.is_placeholder() => Some("Its source is missing"),
        Some(it) if !places_an_object(it) => Some("An imported model has no records of its own"),
        Some(it) if it.inherited_from().is_some() => {
            Some("It is inherited; open the map that places it")
        }
        Some(_) => None,
        None => Some("Select an instance of an object, or a part of one"),
    };
    changes_the_selection(editor, game).or(why.map(Obstacle::Refused))
}

fn needs_the_files(editor: &Editor, game: &Game) -> Option<Obstacle> {
    let is_here = editor.map.has_source() && !game.room().saves_elsewhere();
    (!is_here).then_some(Obstacle::Refused("The map's source is not on this machine"))
}
