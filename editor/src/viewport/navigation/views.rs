//! The actions and verbs that choose a side and a projection, or go back to the first view.

use dh_engine::{Arguments, Game, Outcome, Verb, reply};
use halcyon::{Chord, Key};
use serde::Serialize;

use crate::actions::Action;
use crate::editor::Editor;
use crate::features::Feature;
use crate::viewport::camera::{Side, Viewpoint};

pub(crate) const FEATURE: Feature = Feature {
    actions: &[
        &TOP,
        &BOTTOM,
        &FRONT,
        &BACK,
        &RIGHT,
        &LEFT,
        &ORTHOGRAPHIC,
        &RESET,
    ],
    verbs: &[
        Verb {
            name: "camera.view",
            usage: "VIEW",
            help: "Cuts to top, bottom, front, back, right (or side), left, orthographic or perspective.",
            run: view,
        },
        Verb {
            name: "camera.get",
            usage: "",
            help: "Prints the editor camera's eye, pivot, distance, yaw, pitch and projection.",
            run: get,
        },
    ],
    ..Feature::EMPTY
};

pub(crate) const MENU: Action = Action {
    label: "Camera",
    rows: &[&TOP, &BOTTOM, &FRONT, &BACK, &RIGHT, &LEFT, &ORTHOGRAPHIC],
    ..Action::PLAIN
};

macro_rules! side_view {
    ($verb:literal, $side:expr, $chord:expr, $help:literal) => {
        Action {
            verb: $verb,
            label: $side.name(),
            help: $help,
            shortcuts: &[$chord],
            checked: Some(|editor, _| {
                let camera = &editor.viewport.navigation.camera;
                camera.is_orthographic() && camera.side() == Some($side)
            }),
            run: |editor, _| editor.viewport.navigation.camera.view_from($side),
            ..Action::PLAIN
        }
    };
}

const TOP: Action = side_view!(
    "camera.top",
    Side::Top,
    Chord::new(Key::Numpad7),
    "Glides to the orthographic view from above."
);
const BOTTOM: Action = side_view!(
    "camera.bottom",
    Side::Bottom,
    Chord::ctrl(Key::Numpad7),
    "Glides to the orthographic view from below."
);
const FRONT: Action = side_view!(
    "camera.front",
    Side::Front,
    Chord::new(Key::Numpad1),
    "Glides to the orthographic view from +Z."
);
const BACK: Action = side_view!(
    "camera.back",
    Side::Back,
    Chord::ctrl(Key::Numpad1),
    "Glides to the orthographic view from -Z."
);
const RIGHT: Action = side_view!(
    "camera.right",
    Side::Right,
    Chord::new(Key::Numpad3),
    "Glides to the orthographic view from +X."
);
const LEFT: Action = side_view!(
    "camera.left",
    Side::Left,
    Chord::ctrl(Key::Numpad3),
    "Glides to the orthographic view from -X."
);

const ORTHOGRAPHIC: Action = Action {
    verb: "camera.orthographic",
    label: "Orthographic",
    help: "Switches between perspective and orthographic, and keeps the aim.",
    shortcuts: &[Chord::new(Key::Numpad5)],
    checked: Some(|editor, _| editor.viewport.navigation.camera.is_orthographic()),
    run: |editor, _| {
        let camera = &mut editor.viewport.navigation.camera;
        camera.set_orthographic(!camera.is_orthographic());
    },
    ..Action::PLAIN
};

pub(crate) const RESET: Action = Action {
    verb: "camera.reset",
    label: "Reset View",
    help: "Glides back to the view that the editor opened with.",
    shortcuts: &[Chord::new(Key::F).shift()],
    run: |editor, _| editor.viewport.navigation.reset(),
    ..Action::PLAIN
};

fn view(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let word = arguments.word()?;
    if !game.is_editing() {
        return Err("the editor is shut; open it with `editor` first".to_owned());
    }
    let camera = &mut editor.viewport.navigation.camera;
    let is_named = |side: &Side| side.name().eq_ignore_ascii_case(word);
    match (word, Side::ALL.into_iter().find(is_named)) {
        (_, Some(side)) => camera.view_from(side),
        ("side", _) => camera.view_from(Side::Right),
        ("orthographic", _) => camera.set_orthographic(true),
        ("perspective", _) => camera.set_orthographic(false),
        _ => {
            return Err(format!(
                "`{word}` is not top, bottom, front, back, right, left, orthographic or perspective"
            ));
        }
    }
    camera.advance(0.0, 0.0);
    Ok(None)
}

fn get(editor: &mut Editor, _: &mut Game, _: &mut Arguments) -> Outcome {
    #[derive(Serialize)]
    struct Described {
        eye: glam::Vec3,
        #[serde(flatten)]
        view: Viewpoint,
    }
    let camera = &editor.viewport.navigation.camera;
    reply(&Described {
        eye: camera.camera().eye,
        view: camera.viewpoint(),
    })
}
