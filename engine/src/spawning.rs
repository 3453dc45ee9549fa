//! What a client adds to the lines that spawn: a place to stand, and an asset compiled anew.

use dh_content::AssetKind;
use dh_world::{Edit, Handle, Need, line};
use glam::Vec3;

use crate::{Game, Outcome, Preference, preferences, reply};

preferences! {
    pub(crate) const PREFERENCES;
    /// How far in front of your eye `spawn` stands an asset, in metres.
    DISTANCE: f32 = Preference::number("world.spawnDistance", 5.0, 0.5, 200.0);
}

/// The verb that builds the map, if a module has it.
const BUILD: &str = "editor.build";

/// Runs `spawn`. A line with no place gets the module's, or else one in front of the player.
pub(crate) fn spawn(game: &mut Game, words: &[String], place: Option<Vec3>) -> Outcome {
    let mut words = words.to_vec();
    if words.len() == 1 {
        let (camera, distance) = (&game.view.camera, game.preferences.number(&DISTANCE));
        let ahead = camera.eye + camera.forward() * distance;
        let place = place.unwrap_or((ahead * 1e3).round() / 1e3 + 0.0);
        words.extend(place.to_array().map(|axis| axis.to_string()));
    }
    let edits = (line::SPAWN.parse)(&words, game.scene())?;
    let id = edits.first().and_then(Edit::object);
    let answer = reply(&serde_json::json!({ "id": id }));
    game.edit(edits);
    answer
}

/// Runs `spawn.reload`.
pub(crate) fn reload(game: &mut Game, words: &[String]) -> Outcome {
    let edits = (line::RELOAD.parse)(words, game.scene())?;
    let Some(Edit::Insert { record, .. }) = edits.last() else {
        return Ok(None);
    };
    let library = game.scene().library();
    // A model of the map's build is replaced by a Build alone, which also charts it anew.
    let is_built = |source| library.kind(source) == Some(AssetKind::Model);
    match &record.source {
        Some(source) if is_built(source) && game.verbs().iter().any(|it| it.name == BUILD) => {
            game.queue_line(BUILD);
        }
        source => drop(game.fetch(Vec::from_iter(source.clone().map(Need::from)))),
    }
    Ok(None)
}

impl Game {
    /// Has a spawn's asset compiled from its files as they are now, and stands the spawn on that.
    pub fn reload_spawn(&mut self, spawn: Handle) -> Result<(), String> {
        reload(self, &[self.scene().id(spawn).to_string()]).map(drop)
    }
}
