//! The map's cameras: their card, what its buttons do, and the live preview.

mod card;
pub(crate) mod preview;

use dh_content::CameraLens;
use dh_engine::Game;
use dh_geometry::Pose;
use dh_world::{Handle, Object};
use glam::{Affine3A, EulerRot, Quat};

use crate::actions::{Action, Obstacle};
use crate::carry::Carry;
use crate::editor::Editor;
use crate::features::Feature;
use crate::maps;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[preview::PREFERENCES],
    actions: &[&MATCH_VIEWPORT, &CAPTURE],
    verbs: &[preview::REPORT],
    cards: &[card::CARD],
    ..Feature::EMPTY
};

const NOT_ONE: Obstacle = Obstacle::Refused("Select one camera");

const MATCH_VIEWPORT: Action = Action {
    verb: "editor.matchViewport",
    label: "Match Viewport",
    help: "Stands the selected camera where the view is, aimed the same way. It keeps its roll.",
    obstacle: |editor, game| {
        let none = selected(editor, game).is_none().then_some(NOT_ONE);
        none.or_else(|| crate::editing::changes_the_selection(editor, game))
    },
    run: match_viewport,
    ..Action::PLAIN
};

const CAPTURE: Action = Action {
    verb: "editor.captureFromCamera",
    label: "Capture thumbnail",
    help: "Photographs the map through the selected camera, for the map picker.",
    obstacle: |editor, game| match selected(editor, game) {
        None => Some(NOT_ONE),
        Some((_, _, lens)) if !lens.takes_thumbnail() => Some(Obstacle::Refused(
            "A map has one thumbnail: set this camera's Role to Map Thumbnail",
        )),
        Some((_, object, _)) if !object.takes_thumbnail() => Some(Obstacle::Refused(
            "It takes the thumbnail of the file that it is from, and not this map's",
        )),
        Some(_) => maps::CAPTURE.hindrance(editor, game),
    },
    run: |editor, game| {
        let camera = selected(editor, game).map(|(_, object, lens)| (object, lens));
        editor
            .maps
            .capture_through(camera, game, &editor.map.source);
    },
    ..Action::PLAIN
};

/// Whether it is a point of view and nothing else, and so has no size to scale.
pub(crate) fn is_bare(object: &Object) -> bool {
    object.shape().is_none()
        && object.source().is_none()
        && object.region().is_none()
        && object.carries::<CameraLens>()
}

fn match_viewport(editor: &mut Editor, game: &mut Game) {
    let Some((handle, object, _)) = selected(editor, game) else {
        return;
    };
    let (view, before) = (&game.view.camera, object.properties().pose);
    let (scale, turn, _) = object.world().to_scale_rotation_translation();
    let turn = if turn.is_finite() {
        turn
    } else {
        before.quat()
    };
    let (_, pitch, roll) = turn.normalize().to_euler(EulerRot::YXZ);
    // Straight up or down, a roll cannot be told from a heading.
    let roll = if pitch.cos() < 1e-2 { 0.0 } else { roll };
    let rotation = view.rotation * Quat::from_rotation_z(roll);
    let pose = match object.instance() {
        None => Pose {
            position: view.eye,
            rotation: Pose::euler_of(rotation, before.rotation),
            ..before
        },
        Some(_) => {
            let world = Affine3A::from_scale_rotation_translation(scale, rotation, view.eye);
            game.scene().pose_for(handle, world)
        }
    };
    let mut carry = Carry::led_by(game.scene(), &[handle]);
    carry.preview_restated(game, |it| *it = pose);
    carry.commit(game);
}

/// The camera that is the whole selection.
fn selected<'a>(editor: &Editor, game: &'a Game) -> Option<(Handle, &'a Object, CameraLens)> {
    let &[only] = editor.selection.members() else {
        return None;
    };
    let object = game.scene().get(only)?;
    Some((only, object, object.component()?))
}
