//! What can be done to the selected faces at one stroke, and the console's ways to select and choose.

use dh_engine::{Arguments, Game, Outcome, Verb, reply};
use dh_geometry::solid::widen;
use dh_world::{Adjustment, Object};
use glam::{DVec2, DVec3};
use serde_json::json;

use super::drag::Motion;
use super::picked::{Picked, is_in};
use super::tool::{MODE, Texturing};
use super::{Face, REPEATS_U, REPEATS_V, Wear, lock, wear};
use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::verbs::Run;
use crate::viewport::tools::{self, Context};

pub(super) const ALL: &[&Action] = &[
    &FIT,
    &FIT_U,
    &FIT_V,
    &FLIP_U,
    &FLIP_V,
    &TURN_LEFT,
    &TURN_RIGHT,
    &RESET,
    &SELECT_BRUSH,
    &SELECT_COPLANAR,
    &SELECT_SAME,
    &lock::SWITCH,
];

pub(super) const MENU: Action = Action {
    label: "Selected Faces",
    rows: ALL.split_at(ALL.len() - 1).0,
    ..Action::PLAIN
};

pub(super) const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "faces.select",
        usage: "[OBJ FACES]…",
        help: "Enters the Faces tool, and selects these faces.",
        run: select,
    },
    Verb {
        name: "editor.material",
        usage: "[SLOT|BARCODE]",
        help: "Prints the current material, which new brushes wear. Given one, chooses it.",
        run: choose,
    },
];

const ON_FACES: Action = Action {
    obstacle: |editor, _| {
        let tool = editor.tools.get::<Texturing>();
        let reason = "Select faces with the Faces tool first";
        (tool.and_then(|it| it.picked.active()).is_none()).then_some(Obstacle::Refused(reason))
    },
    ..Action::PLAIN
};

pub(super) const FIT: Action = Action {
    verb: "faces.fit",
    label: "Fit Texture",
    help: "Makes the material repeat over each selected face as often as Repeats says.",
    run: |editor, game| fit(editor, game, [true, true]),
    ..ON_FACES
};

pub(super) const FIT_U: Action = Action {
    verb: "faces.fitU",
    label: "Fit Texture Across",
    help: "Fits the texture along U alone.",
    run: |editor, game| fit(editor, game, [true, false]),
    ..ON_FACES
};

pub(super) const FIT_V: Action = Action {
    verb: "faces.fitV",
    label: "Fit Texture Down",
    help: "Fits the texture along V alone.",
    run: |editor, game| fit(editor, game, [false, true]),
    ..ON_FACES
};

pub(super) const FLIP_U: Action = Action {
    verb: "faces.flipU",
    label: "Flip Texture Across",
    help: "Mirrors the selected faces' textures along U.",
    run: |editor, game| flip(editor, game, DVec2::new(-1.0, 1.0)),
    ..ON_FACES
};

pub(super) const FLIP_V: Action = Action {
    verb: "faces.flipV",
    label: "Flip Texture Down",
    help: "Mirrors the selected faces' textures along V.",
    run: |editor, game| flip(editor, game, DVec2::new(1.0, -1.0)),
    ..ON_FACES
};

pub(super) const TURN_LEFT: Action = Action {
    verb: "faces.turnLeft",
    label: "Turn Texture Left",
    help: "Turns the selected faces' textures a quarter anticlockwise.",
    run: |editor, game| turn(editor, game, 90.0),
    ..ON_FACES
};

pub(super) const TURN_RIGHT: Action = Action {
    verb: "faces.turnRight",
    label: "Turn Texture Right",
    help: "Turns the selected faces' textures a quarter clockwise.",
    run: |editor, game| turn(editor, game, -90.0),
    ..ON_FACES
};

pub(super) const RESET: Action = Action {
    verb: "faces.reset",
    label: "Reset Texture",
    help: "Lays the selected faces' textures upright, unscaled and in step with the world.",
    run: |editor, game| adjust(editor, game, "Reset Texture", |_| Adjustment::Reset),
    ..ON_FACES
};

pub(super) const SELECT_BRUSH: Action = Action {
    verb: "faces.selectBrush",
    label: "Select All Faces of Brush",
    help: "Adds every face of the brushes that have a selected one.",
    run: |editor, game| {
        widen_to(editor, game, |picked, cx| {
            let objects = cx.editor.selection.with_subtrees(cx.scene()).into_iter();
            let objects = objects.filter(|it| !cx.scene().is_locked(*it));
            Some((objects.flat_map(|it| picked.all_of(cx.scene(), it))).collect())
        });
    },
    ..ON_FACES
};

pub(super) const SELECT_COPLANAR: Action = Action {
    verb: "faces.selectCoplanar",
    label: "Select Coplanar Faces",
    help: "Adds every face in the plane of the one that was selected last.",
    run: |editor, game| {
        widen_to(editor, game, |picked, cx| {
            let plane = picked.side(picked.active()?)?.plane;
            let is_near = |object: &Object| {
                object.bounds().is_some_and(|it| {
                    let reach = it.size().as_dvec3().dot(plane.normal().abs()) / 2.0;
                    plane.height(it.center().as_dvec3()).abs() <= reach + 0.01
                })
            };
            Some(picked.everywhere(cx, is_near, |it| is_in(&plane, &it.plane)))
        });
    },
    ..ON_FACES
};

pub(super) const SELECT_SAME: Action = Action {
    verb: "faces.selectSame",
    label: "Select Faces in Same Slot",
    help: "Adds every face that wears the slot of the one that was selected last.",
    run: |editor, game| {
        widen_to(editor, game, |picked, cx| {
            let slot = picked.summary.slot.clone();
            Some(picked.everywhere(cx, |_| true, |it| it.data.material == slot))
        });
    },
    ..ON_FACES
};

/// Lends the tool, with nothing in hand and with its selection up to date.
fn with_tool(
    editor: &mut Editor,
    game: &mut Game,
    call: impl FnOnce(&mut Texturing, &mut Context),
) {
    tools::interrupt(editor, game);
    tools::with(editor, game, |tool: &mut Texturing, cx| {
        tool.picked.follow(cx.game.scene(), &cx.editor.selection);
        call(tool, cx);
    });
}

/// `make` is given the middle of the active face.
fn adjust(
    editor: &mut Editor,
    game: &mut Game,
    label: &str,
    make: impl FnOnce(Option<DVec3>) -> Adjustment,
) {
    with_tool(editor, game, |tool, cx| {
        let active = tool.picked.active();
        let middle = active.and_then(|it| Some(tool.picked.solid(it)?.face_center(it.index)));
        tool.adjust(cx, label, &make(middle));
    });
}

fn fit(editor: &mut Editor, game: &mut Game, axes: [bool; 2]) {
    let counts = [&REPEATS_U, &REPEATS_V].map(|it| widen(game.preferences.number(it)));
    let repeats = [0, 1].map(|axis| axes[axis].then_some(counts[axis]));
    adjust(editor, game, "Fit Texture", |_| Adjustment::Fit(repeats));
}

fn flip(editor: &mut Editor, game: &mut Game, factors: DVec2) {
    let make = |about| Adjustment::Stretch { factors, about };
    adjust(editor, game, "Flip Texture", make);
}

fn turn(editor: &mut Editor, game: &mut Game, degrees: f64) {
    let make = |about| Adjustment::Turn { degrees, about };
    adjust(editor, game, Motion::Turn.label(), make);
}

fn widen_to(
    editor: &mut Editor,
    game: &mut Game,
    find: fn(&mut Picked, &Context) -> Option<Vec<Face>>,
) {
    with_tool(editor, game, |tool, cx| {
        let faces = find(&mut tool.picked, cx).unwrap_or_default();
        tool.picked.widen(cx, faces);
    });
}

fn select(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let mut faces = Vec::new();
    while !arguments.is_empty() {
        let object = arguments.object(game.scene())?;
        let brush = game.scene().brush(object).map_err(|why| why.to_string())?;
        let named = dh_world::line::faces_named(&brush, arguments.word()?)?;
        faces.extend(named.into_iter().map(|index| Face { object, index }));
    }
    if editor.tools.get::<Texturing>().is_none() {
        MODE.action.run_typed(editor, game)?;
    }
    with_tool(editor, game, |tool, cx| tool.picked.select(cx, faces));
    Ok(None)
}

fn choose(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let scene = game.scene();
    if arguments.is_empty() {
        let wear = wear::chosen(editor, scene);
        let slot = wear.as_ref().map(|it| it.slot(scene).0);
        let material = (wear.as_ref()).and_then(|it| Some(it.material(scene)?.to_string()));
        return reply(&json!({ "slot": slot.as_deref(), "material": material }));
    }
    let word = arguments.word()?;
    editor.faces.chosen = Some(if scene.settings().slot(word).is_some() {
        Wear::Slot(word.into())
    } else if word.contains(['/', ':']) {
        Wear::Material(scene.material_named(word)?)
    } else {
        return Err(format!("`{word}` is no slot of the map, and no barcode"));
    });
    Ok(None)
}
