//! Questions about rigs: where a pose has put a part, and what clips there are.

use dh_geometry::Pose;
use glam::Vec3;
use serde_json::{Map, Value, json};

use super::{Arguments, Outcome, reply};
use crate::Game;

pub(super) fn posed(game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let scene = game.scene();
    reply(&scene.get(arguments.object(scene)?).map(|object| {
        let (scale, rotation, position) = object.world().to_scale_rotation_translation();
        let shapes = object.deformer().into_iter().flat_map(|it| &it.shapes);
        let weights = shapes.enumerate().map(|(index, shape)| {
            let weight = object
                .deformed()
                .map_or(shape.weight, |it| it.weights[index]);
            (shape.name.to_string(), Value::from(weight))
        });
        json!({
            "position": position,
            "rotation": Pose::euler_of(rotation, Vec3::ZERO),
            "scale": scale,
            "bone": object.is_bone(),
            "blendshapes": Map::from_iter(weights),
        })
    }))
}

pub(super) fn clips(game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let scene = game.scene();
    let rig = scene.rig(arguments.object(scene)?);
    let clips = rig.into_iter().flat_map(|rig| &rig.clips);
    let describe = |it: &dh_content::Clip| json!({ "name": &*it.name, "duration": it.duration });
    reply(&Vec::from_iter(clips.map(describe)))
}
