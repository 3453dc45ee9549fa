//! The editor's console verbs: every action, and those that take arguments or answer a question.

use dh_engine::{Arguments, Game, Outcome, Verb, reply};
use dh_geometry::Ray;
use dh_world::Handle;
use serde::Serialize;

use crate::editor::Editor;
use crate::features::{self, Feature};

pub(crate) type Run = fn(&mut Editor, &mut Game, &mut Arguments) -> Outcome;

pub(crate) const FEATURE: Feature = Feature {
    verbs: VERBS,
    ..Feature::EMPTY
};

const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "editor.select",
        usage: "[OBJ…]",
        help: "Replaces the selection. The last object is the active one.",
        run: |editor, game, arguments| {
            let mut members: Vec<Handle> = Vec::new();
            while !arguments.is_empty() {
                members.push(arguments.object(game.scene())?);
            }
            editor.selection = members.into_iter().collect();
            Ok(None)
        },
    },
    Verb {
        name: "editor.selection",
        usage: "",
        help: "Prints the ids of the selection.",
        run: |editor, game, _| {
            let ids = editor
                .selection
                .members()
                .iter()
                .map(|member| game.scene().id(*member).as_str());
            reply(&ids.collect::<Vec<&str>>())
        },
    },
    Verb {
        name: "editor.create",
        usage: "KIND [x y z]",
        help: "Adds a folder, or an object with the component KIND, and prints its id.",
        run: crate::adding::create,
    },
    Verb {
        name: "editor.pending",
        usage: "",
        help: "Prints the ids of the objects that differ from the map's source.",
        run: |_, game, _| reply(&game.scene().pending()),
    },
    Verb {
        name: "editor.saveField",
        usage: "OBJ PROPERTY [FIELD]",
        help: "Saves one property, or one field of a component. All else stays pending.",
        run: crate::inspector::field::save,
    },
    Verb {
        name: "editor.discardField",
        usage: "OBJ PROPERTY [FIELD]",
        help: "Puts one property, or one field of a component, back as the file has it.",
        run: crate::inspector::field::discard,
    },
    Verb {
        name: "editor.saveCopy",
        usage: "PALLET NAME",
        help: "Writes the map as it stands into a new pallet, builds that, and goes there.",
        run: |editor, game, arguments| {
            let (id, name) = (arguments.word()?, arguments.word()?);
            if editor.map.is_prefab() {
                return Err("only a map can be copied into a new pallet".to_owned());
            }
            editor.building.save_copy(game, &editor.map, id, name)?;
            Ok(None)
        },
    },
    Verb {
        name: "camera.look",
        usage: "ex ey ez tx ty tz",
        help: "Stands the editor's camera at an eye, facing a target.",
        run: |editor, game, arguments| {
            let (eye, target) = (arguments.vector()?, arguments.vector()?);
            if !game.is_editing() {
                return Err("the editor is shut; open it with `editor` first".to_owned());
            }
            editor.viewport.navigation.camera.stand(eye, target);
            Ok(None)
        },
    },
    Verb {
        name: "scene.pick",
        usage: "ox oy oz dx dy dz",
        help: "Prints what a click along this ray would take, or null.",
        run: pick,
    },
];

pub(crate) fn all() -> impl Iterator<Item = Verb<()>> {
    let actions = features::actions().map(|action| Verb {
        name: action.verb,
        usage: "",
        help: action.help,
        run: (),
    });
    features::verbs().map(Verb::described).chain(actions)
}

pub(crate) fn run(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let name = arguments.verb();
    if let Some(verb) = features::verbs().find(|verb| verb.name == name) {
        return (verb.run)(editor, game, arguments);
    }
    let action = features::actions().find(|action| action.verb == name);
    action
        .expect("the client sends only the verbs that `all` lists")
        .run_typed(editor, game)
}

fn pick(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    #[derive(Serialize)]
    struct Picked<'a> {
        id: &'a str,
        distance: f32,
    }
    let origin = arguments.vector()?;
    let direction = arguments
        .vector()?
        .try_normalize()
        .ok_or("a ray needs a direction")?;
    let stack = editor.viewport.picker.targets.along(
        game,
        &editor.viewport.hiding,
        &Ray::new(origin, direction),
    );
    reply(&stack.first().map(|target| Picked {
        id: game.scene().id(target.object).as_str(),
        distance: target.distance,
    }))
}
