//! Carve Terrain, and the carve that goes along with a change to one body.

use std::sync::Arc;

use dh_content::{ObjectId, WaterBody};
use dh_engine::{Game, Notice, Preference, preferences};
use dh_geometry::water::{Area, Body};
use dh_world::terrain::{Channel, carving, channels};
use dh_world::{Edit, Object, Scene};
use glam::{Vec2, Vec3Swizzles};

use crate::actions::{Action, Obstacle};
use crate::editing::needs_authority;
use crate::editor::Editor;
use crate::history::Act;
use crate::viewport::tools;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether drawing, adding and reshaping water carves the terrain in the same step.
    pub(super) AT_ONCE: bool = Preference::switch("client.editor.water.carveAtOnce", true);
}

/// A step of a drag that would carve more samples leaves that to the release.
const MOST_LIVE_SAMPLES: f32 = 80_000.0;

pub(super) const CARVE: Action = Action {
    verb: "editor.carveTerrain",
    label: "Carve Terrain",
    help: "Makes every terrain's Water layer anew, from the beds of all lakes, rivers and oceans.",
    obstacle: |editor, game| {
        let is_bare = game.waters().terrains() == 0;
        needs_authority(editor, game)
            .or(is_bare.then_some(Obstacle::Idle("There is no terrain to carve")))
    },
    run: carve,
    ..Action::PLAIN
};

fn carve(editor: &mut Editor, game: &mut Game) {
    tools::interrupt(editor, game);
    match carving(game.scene(), &channels(game.scene(), game.waters()), None) {
        Ok(edits) if edits.is_empty() => game.notify(Notice::Info, "The carve is up to date"),
        Ok(edits) => {
            let (label, selects) = (CARVE.label.to_owned(), Vec::new());
            editor.history.perform(Act { label, selects }, edits, game);
        }
        Err(refusal) => game.notify(Notice::Refusal, refusal.to_string()),
    }
}

/// A body as it is about to be, or with none an object that is about to go.
pub(super) type Change<'a> = (&'a ObjectId, Option<(&'a WaterBody, &'a Body)>);

/// The whole carve after a change, if it is wanted. One that is refused does not stop the change.
pub(super) fn along_with(game: &mut Game, change: Change) -> Vec<Edit> {
    after(game, change, None).unwrap_or_else(|why| {
        game.notify(Notice::Warning, format!("nothing was carved: {why}"));
        Vec::new()
    })
}

/// As much of that as a step of a drag changes, unless that is too much for a frame.
pub(super) fn during_drag(game: &Game, change: Change, areas: &[Area]) -> Vec<Edit> {
    let samples = |terrain: &Object| {
        let (bounds, side) = (terrain.bounds()?, terrain.ground()?.field.grid().side());
        let share = |area: &Area| {
            let size = area.max.min(bounds.max.xz()) - area.min.max(bounds.min.xz());
            (size.max(Vec2::ZERO) / bounds.size().xz()).element_product()
        };
        Some(areas.iter().map(share).sum::<f32>().min(1.0) * (side * side) as f32)
    };
    let is_light = terrains(game.scene()).filter_map(samples).sum::<f32>() < MOST_LIVE_SAMPLES;
    let edits = is_light.then(|| after(game, change, Some(areas)).ok());
    edits.flatten().unwrap_or_default()
}

pub(super) fn terrains(scene: &Scene) -> impl Iterator<Item = &Object> {
    let objects = scene.objects().map(|(_, object)| object);
    objects.filter(|it| it.active() && it.ground().is_some())
}

fn after(game: &Game, (id, new): Change, within: Option<&[Area]>) -> Result<Vec<Edit>, String> {
    if !game.preferences.on(&AT_ONCE) {
        return Ok(Vec::new());
    }
    let mut channels = channels(game.scene(), game.waters());
    channels.retain(|it| it.id != *id);
    channels.extend(new.map(|(stated, body)| Channel {
        id: id.clone(),
        body: Arc::new(body.clone()),
        bed: stated.bed_layer.clone(),
    }));
    carving(game.scene(), &channels, within).map_err(|refusal| refusal.to_string())
}
