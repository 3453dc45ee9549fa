//! The button at the foot of the Camera card.

use dh_content::{CameraLens, Described};
use dh_engine::Game;
use dh_geometry::Pose;
use dh_world::Object;

use super::Extension;
use crate::actions::{Action, Obstacle};
use crate::carry::Carry;
use crate::editor::Editor;

pub(super) const CARD: Extension = Extension {
    kind: CameraLens::KIND,
    foot: &[&MATCH_VIEWPORT],
    ..Extension::PLAIN
};

pub(super) const MATCH_VIEWPORT: Action = Action {
    verb: "editor.matchViewport",
    label: "Match Viewport",
    help: "Stands the selected camera where the view is, aimed the same way.",
    obstacle: |editor, game| match selected(editor, game) {
        None => Some(Obstacle::Refused("Select one camera")),
        Some(object) if object.instance().is_some() => Some(Obstacle::Refused(
            "A part of a model stands relative to its model",
        )),
        Some(_) => None,
    },
    run: |editor, game| {
        let Some(object) = selected(editor, game) else {
            return;
        };
        let (view, before) = (&game.view.camera, object.properties().pose);
        let pose = Pose {
            position: view.eye,
            rotation: Pose::euler_of(view.rotation, before.rotation),
            ..before
        };
        let mut carry = Carry::led_by(game.scene(), editor.selection.members());
        carry.preview_restated(game, |it| *it = pose);
        carry.commit(game);
    },
    ..Action::PLAIN
};

fn selected<'a>(editor: &Editor, game: &'a Game) -> Option<&'a Object> {
    let &[only] = editor.selection.members() else {
        return None;
    };
    let is_camera = |it: &&Object| {
        it.components()
            .iter()
            .any(|it| *it.kind == *CameraLens::KIND)
    };
    game.scene().get(only).filter(is_camera)
}
