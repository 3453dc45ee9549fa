//! Terrain in the editor: making one, its tool, its card and its files.

mod brush;
mod card;
mod choice;
pub(crate) mod dressing;
mod files;
mod plate;
mod tool;
mod trail;

use std::cell::RefCell;

use dh_content::terrain::Ground;
use dh_content::{Described, Terrain};
use dh_engine::{Game, Notice};
use dh_geometry::Ray;
use dh_world::{Handle, Scene, fresh_record};
use glam::Vec3;

use self::choice::Choice;
use crate::actions::Action;
use crate::adding;
use crate::editor::Editor;
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[brush::PREFERENCES],
    actions: &[&ADD, &card::heightmap::IMPORT],
    verbs: &[files::IMPORT, files::RESTORE],
    cards: &[card::CARD],
    adds: &[&ADD],
    modes: &[&tool::MODE],
    ..Feature::EMPTY
};

/// How far a new terrain lies over a floor that it would flicker with, in metres.
const CLEARANCE: f32 = 0.1;

const ADD: Action = Action {
    verb: "editor.addTerrain",
    label: "Terrain",
    help: "Adds flat ground to sculpt and paint, at the origin or beside the terrain that is there.",
    run: add,
    ..adding::ROW
};

/// What the tool and the card share. It outlasts the tool.
#[derive(Default)]
pub(crate) struct Terrains {
    layer: Choice,
    material: Choice,
    /// What Flatten draws the ground to, while it is not the height under the press.
    level: Option<f32>,
    heightmap: RefCell<card::heightmap::Form>,
}

fn ground_of(scene: &Scene, handle: Handle) -> Option<&Ground> {
    scene.get(handle)?.ground().map(|ground| &**ground)
}

fn add(editor: &mut Editor, game: &mut Game) {
    let scene = game.scene();
    let place = (editor.add_at).map_or_else(|| vacancy(scene), |it| adding::rounded(it, 0.0));
    let down = Ray::new(place + Vec3::Y * CLEARANCE / 2.0, Vec3::NEG_Y);
    let floor = scene.cast(&down, CLEARANCE, |_, object| object.visible());
    let place = adding::rounded(place + Vec3::Y * floor.map_or(0.0, |_| CLEARANCE), 0.0);
    match fresh_record(Terrain::KIND, place, scene) {
        Ok(record) => adding::insert(game, record),
        Err(refusal) => game.notify(Notice::Refusal, refusal.to_string()),
    }
}

/// The origin, or the place that borders the easternmost terrain.
fn vacancy(scene: &Scene) -> Vec3 {
    let terrains = scene.objects().filter(|(_, it)| it.ground().is_some());
    let edges = terrains.filter_map(|(_, it)| Some(it.pivot().with_x(it.bounds()?.max.x)));
    let edge = edges.max_by(|one, other| one.x.total_cmp(&other.x));
    edge.map_or(Vec3::ZERO, |it| {
        it + Vec3::X * Terrain::default().size / 2.0
    })
}
