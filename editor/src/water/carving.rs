//! Carve Terrain, and the carve that a drag of a body's handle shows as it goes.

use std::sync::Arc;

use dh_content::WaterBody;
use dh_engine::{Game, Preference, preferences};
use dh_geometry::water::{Area, Body};
use dh_world::terrain::{Channel, carving, channels};
use dh_world::{Edit, Handle, Object, Scene};
use glam::{Vec2, Vec3Swizzles};

use crate::actions::{Action, Obstacle};
use crate::editing::needs_authority;
use crate::viewport::tools;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether a change to water, or to the ground under it, carves the terrain in the same step.
    pub(super) AT_ONCE: bool = Preference::switch("client.editor.water.carveAtOnce", true);
}

/// The most samples that are carved in one frame of a drag, or of a check.
pub(super) const MOST_LIVE_SAMPLES: f32 = 80_000.0;

pub(super) const CARVE: Action = Action {
    verb: "editor.carveTerrain",
    label: "Carve Terrain",
    help: "Makes every terrain's Water layer anew, from the beds of all lakes, rivers and oceans.",
    obstacle: |editor, game| {
        let is_bare = game.waters().terrains() == 0;
        needs_authority(editor, game)
            .or(is_bare.then_some(Obstacle::Idle("There is no terrain to carve")))
            .or((editor.carve.is_under_way()).then_some(Obstacle::Idle("A carve is under way")))
    },
    run: |editor, game| {
        tools::interrupt(editor, game);
        editor.carve.ask();
    },
    ..Action::PLAIN
};

/// What a step of a drag does to the carve, unless that is too much for a frame.
pub(super) fn during_drag(
    game: &Game,
    object: Handle,
    (stated, body): (&WaterBody, &Arc<Body>),
    areas: &[Area],
) -> Vec<Edit> {
    let scene = game.scene();
    if !game.preferences.on(&AT_ONCE) || samples(terrains(scene), areas) > MOST_LIVE_SAMPLES {
        return Vec::new();
    }
    let (id, mut channels) = (scene.id(object), channels(scene, game.waters()));
    channels.retain(|it| it.id != *id);
    channels.push(Channel {
        id: id.clone(),
        body: body.clone(),
        bed: stated.bed_layer.clone(),
    });
    carving(scene, &channels, Some(areas)).unwrap_or_default()
}

/// About how many samples these terrains have in some areas.
pub(super) fn samples<'a>(terrains: impl Iterator<Item = &'a Object>, areas: &[Area]) -> f32 {
    let of_one = |terrain: &Object| {
        let (bounds, side) = (terrain.bounds()?, terrain.ground()?.field.grid().side());
        let share = |area: &Area| {
            let size = area.max.min(bounds.max.xz()) - area.min.max(bounds.min.xz());
            (size.max(Vec2::ZERO) / bounds.size().xz()).element_product()
        };
        let share: f32 = areas.iter().map(share).filter(|it| it.is_finite()).sum();
        Some(share.min(1.0) * (side * side) as f32)
    };
    terrains.filter_map(of_one).sum()
}

pub(super) fn terrains(scene: &Scene) -> impl Iterator<Item = &Object> {
    let objects = scene.objects().map(|(_, object)| object);
    objects.filter(|it| it.active() && it.ground().is_some())
}
