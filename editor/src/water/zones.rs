//! Create Zone, and the zone that a new body is given.

use dh_content::{Described, Property, Record, WaterZone};
use dh_engine::{Game, Notice};
use dh_geometry::Aabb;
use dh_geometry::water::Body;
use dh_world::{Edit, Scene, fresh_record};
use glam::{Vec3, Vec3Swizzles};

use super::carving::terrains;
use crate::actions::Action;
use crate::adding::{self, ROW};
use crate::editor::Editor;
use crate::history::Act;
use crate::viewport::tools;

/// A zone's sides are multiples of this many metres, and its middle of half of that.
const STEP: f32 = 16.0;
const LEAST_SIDE: f32 = 128.0;
/// A zone is not stretched past this many metres to take in a terrain or another body.
const WIDEST: f32 = 1024.0;
const TEXELS_A_METRE: f32 = 2.0;

pub(super) const CREATE: Action = Action {
    verb: "editor.createWaterZone",
    label: "Create Zone",
    help: "Adds a water zone around the selected water, or else around all that has none.",
    run: create,
    ..ROW
};

fn create(editor: &mut Editor, game: &mut Game) {
    tools::interrupt(editor, game);
    let (scene, waters) = (game.scene(), game.waters());
    let room = |handle| Some(room_of(&waters.body_of(handle)?.body));
    let together = |one: Aabb, other: Aabb| one.union(&other);
    let selected = editor.selection.members().iter().copied();
    let room = (selected.filter_map(room).reduce(together))
        .or_else(|| waters.zoneless().filter_map(room).reduce(together));
    let ahead = adding::place(editor, game);
    match around(room.unwrap_or(Aabb::new(ahead, ahead)), scene) {
        Ok(record) => {
            let (label, selects) = (CREATE.label.to_owned(), vec![record.id.clone()]);
            let follows = scene.last_place();
            let edits = vec![Edit::Insert { record, follows }];
            editor.history.perform(Act { label, selects }, edits, game);
        }
        Err(why) => game.notify(Notice::Refusal, why),
    }
}

/// The edits that make a zone hold all of a new body. One that holds a part of it grows, since two
/// zones would meet with two seas.
pub(super) fn housing(body: &Body, game: &mut Game) -> Vec<Edit> {
    let (scene, room) = (game.scene(), room_of(body));
    let zones = game.waters().zones().iter().map(|it| {
        let grid = it.field.grid();
        (
            it.object,
            grid,
            Aabb::from_center_size(grid.center, grid.extent),
        )
    });
    if (zones.clone()).any(|(.., own)| own.contains(room.min) && own.contains(room.max)) {
        return Vec::new();
    }
    let mut partial =
        zones.filter(|(handle, grid, _)| grid.holds(body) && !scene.is_locked(*handle));
    let grown = partial.find_map(|(handle, grid, own)| {
        let (center, zone) = fitted(own.union(&room));
        let object = scene.get(handle).filter(|it| it.instance().is_none())?;
        let set = |property, value| Edit::Set {
            object: object.id().clone(),
            property,
            value: Some(value),
        };
        let field = |key: &str| Property::Field(WaterZone::KIND.into(), key.into());
        let edits = vec![
            set(Property::Position, center.into()),
            set(field("extent"), zone.extent.into()),
            set(
                field("resolution"),
                zone.resolution.max(grid.resolution).into(),
            ),
        ];
        let is_modest = zone.extent.max_element() <= WIDEST.max(2.0 * grid.extent.max_element());
        (is_modest && zone.validate().is_ok()).then(|| (object.name().to_owned(), edits))
    });
    if let Some((name, edits)) = grown {
        game.notify(
            Notice::Info,
            format!("{name} has grown to hold the new water"),
        );
        return edits;
    }
    let follows = scene.last_place();
    match around(room, scene) {
        Ok(record) => vec![Edit::Insert { record, follows }],
        Err(why) => {
            game.notify(Notice::Warning, why);
            Vec::new()
        }
    }
}

fn room_of(body: &Body) -> Aabb {
    let (area, [low, high]) = (body.area(), body.levels());
    Aabb::new(area.min.extend(low).xzy(), area.max.extend(high).xzy())
}

/// It takes in the terrains under the room too, where more water is likely to follow.
fn around(room: Aabb, scene: &Scene) -> Result<Record, String> {
    let column = Aabb::new(room.min.with_y(f32::MIN), room.max.with_y(f32::MAX));
    let under = terrains(scene).filter_map(|it| it.bounds().filter(|it| it.intersects(&column)));
    let whole = under.fold(room, |all, it| all.union(&it));
    let is_modest = whole.size().max_element() <= WIDEST;
    let (center, zone) = fitted(if is_modest { whole } else { room });
    (zone.validate()).map_err(|why| format!("no one zone can hold this water: {why}"))?;
    let mut record = fresh_record(WaterZone::KIND, center, scene).map_err(|it| it.to_string())?;
    record.properties.components = vec![zone.to_component()];
    Ok(record)
}

/// A zone with round numbers that holds a box, and its middle.
fn fitted(room: Aabb) -> (Vec3, WaterZone) {
    let center = adding::rounded(room.center(), STEP / 2.0);
    let reach = (room.max - center).max(center - room.min);
    let extent = ((2.0 * reach / STEP).ceil() * STEP).max(Vec3::splat(LEAST_SIDE));
    let side = extent.xz().max_element();
    let most = if side > WIDEST { 2048 } else { 1024 };
    let zone = WaterZone {
        extent,
        resolution: ((side * TEXELS_A_METRE) as u32)
            .next_power_of_two()
            .min(most),
        ..WaterZone::default()
    };
    (center, zone)
}
