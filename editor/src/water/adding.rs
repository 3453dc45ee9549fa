//! New bodies, each with its zone, and the Add menu's Water submenu.

use dh_content::{Described, Water, WaterBody, WaterKind, WaterZone};
use dh_engine::{Game, Notice};
use dh_world::{Edit, fresh_record};
use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::draft::Settings;
use super::{carving, seas, zones};
use crate::actions::Action;
use crate::adding::{self, ROW};
use crate::editor::Editor;
use crate::history::Act;
use crate::viewport::tools;

/// An ocean with no coast carves nothing, so it is added this many metres over the ground.
const FLOOD: f32 = 0.5;

pub(super) const MENU: Action = Action {
    label: "Water",
    rows: &[&LAKE, &RIVER, &OCEAN, &ZONE, &seas::CREATE],
    ..Action::PLAIN
};

pub(super) const LAKE: Action = Action {
    verb: "editor.addLake",
    label: "Lake",
    help: "Adds a round lake, with a zone if it needs one.",
    run: |editor, game| {
        let shore = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        add(editor, game, WaterKind::Lake, &shore.map(|it| it * 8.0));
    },
    ..ROW
};

pub(super) const RIVER: Action = Action {
    verb: "editor.addRiver",
    label: "River",
    help: "Adds a stretch of river, with a zone if it needs one.",
    run: |editor, game| {
        let course = [(-15.0, 0.0), (-5.0, 2.0), (5.0, -2.0), (15.0, 0.0)];
        add(
            editor,
            game,
            WaterKind::River,
            &course.map(|(x, z)| Vec3::new(x, 0.0, z)),
        );
    },
    ..ROW
};

pub(super) const OCEAN: Action = Action {
    verb: "editor.addOcean",
    label: "Ocean",
    help: "Adds open water that covers all that is lower, with a zone if it needs one.",
    run: |editor, game| add(editor, game, WaterKind::Ocean, &[]),
    ..ROW
};

pub(super) const ZONE: Action = Action {
    verb: "editor.addWaterZone",
    label: "Water Zone",
    help: "Adds a box in which lakes, rivers and oceans are water.",
    run: |editor, game| adding::add(editor, game, WaterZone::KIND, |_| {}),
    ..ROW
};

fn add(editor: &mut Editor, game: &mut Game, kind: WaterKind, offsets: &[Vec3]) {
    tools::interrupt(editor, game);
    let place = adding::place(editor, game);
    let grounded = |point: Vec3| {
        let under = carving::terrains(game.scene()).filter_map(|it| it.ground_at(point.xz()));
        under.max_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or(point)
    };
    let points = Vec::from_iter(offsets.iter().map(|it| grounded(place + *it)));
    let settings = Settings {
        kind,
        ..Settings::of(&game.preferences)
    };
    let (origin, stated) = settings.body(&points);
    let origin = origin.unwrap_or(adding::rounded(grounded(place) + Vec3::Y * FLOOD, 0.0));
    match making(game, "Add", origin, &stated) {
        Ok((act, edits)) => editor.history.perform(act, edits, game),
        Err(why) => game.notify(Notice::Refusal, why),
    }
}

/// All that makes a body visible water: its record and a zone.
pub(super) fn making(
    game: &mut Game,
    verb: &str,
    origin: Vec3,
    stated: &WaterBody,
) -> Result<(Act, Vec<Edit>), String> {
    let body = stated.resolve(Affine3A::from_translation(origin), &Water::default());
    let body = body.map_err(|fault| format!("nothing was made: {fault}"))?;
    let stem = match stated.kind {
        WaterKind::Lake => "lake",
        WaterKind::River => "river",
        WaterKind::Ocean => "ocean",
    };
    let (name, follows) = (game.scene().unused_name(stem), game.scene().last_place());
    let mut record = fresh_record("object", origin, game.scene()).map_err(|it| it.to_string())?;
    record.properties.name = Some(name.as_str().into());
    record.properties.components = vec![stated.to_component()];
    let id = record.id.clone();
    let mut edits = vec![Edit::Insert { record, follows }];
    edits.extend(zones::housing(&body, game));
    let (label, selects) = (format!("{verb} {name}"), vec![id]);
    Ok((Act { label, selects }, edits))
}
