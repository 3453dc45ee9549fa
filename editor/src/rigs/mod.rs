//! Rigs in the editor: the cards of bones, skeletons, links and springs, and their rows and verbs.

mod actions;
pub(crate) mod cards;

use dh_engine::{Arguments, Game, Outcome, Verb, reply};
use serde_json::{Map, Value, json};

pub(crate) use self::actions::VIEW_POSITION;
use crate::editor::Editor;
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[
        &actions::SHOW_BONES,
        &actions::RESET_POSE,
        &actions::LOOK_FROM_EYE,
        &actions::SET_VIEW_POSITION,
        &actions::END_VIEW_POSITION,
    ],
    verbs: &[
        Verb {
            name: "prefab.viewPosition",
            usage: "OBJ x y z",
            help: "States where a rig in the open prefab sees from, in its own frame.",
            run: actions::state_view_position,
        },
        Verb {
            name: "rig.humanoid",
            usage: "OBJ",
            help: "Prints the bone that has each role of a humanoid, and the roles that are missing.",
            run: humanoid,
        },
    ],
    cards: &[
        cards::SKELETON,
        cards::LINK,
        cards::SPRINGS,
        cards::COLLIDERS,
    ],
    ..Feature::EMPTY
};

fn humanoid(_: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let scene = game.scene();
    let humanoid = scene.humanoid(arguments.object(scene)?);
    let bones =
        (humanoid.mapped()).map(|(role, bone)| (cards::word(role), json!(scene.id(bone).as_str())));
    reply(&json!({
        "bones": bones.collect::<Map<String, Value>>(),
        "missing": Vec::from_iter(humanoid.missing().map(cards::word)),
    }))
}
