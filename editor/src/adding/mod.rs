//! Add: makes an object ahead of the camera or where a right-click was. The history selects it once the server has it.

mod components;
pub(crate) mod logic;
pub(crate) mod resting;
pub(crate) mod volumes;

use dh_content::{BoxShape, CameraLens, Component, Described, Light, Record, SpawnPoint};
use dh_engine::{Arguments, Game, Notice, Outcome, Preference, preferences, reply};
use dh_world::{Edit, fresh_record};
use glam::Vec3;

use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::features::{self, Feature};

preferences! {
    const PREFERENCES;
    /// How far in front of the camera Add puts an object, in metres.
    DISTANCE: f32 = Preference::number("client.editor.addDistance", 5.0, 0.5, 200.0);
    /// The grid that Add rounds that place onto, in metres. At 0 it rounds to the millimetre.
    GRID: f32 = Preference::number("client.editor.addGrid", 0.5, 0.0, 64.0);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &[
        &BOX,
        &POINT_LIGHT,
        &SPOT_LIGHT,
        &DIRECTIONAL_LIGHT,
        &CAMERA,
        &SPAWN_POINT,
        &EMPTY,
        &FOLDER,
    ],
    ..Feature::EMPTY
};

/// The Add menu's groups of rows.
pub(crate) const MENU: &[&[&Action]] = &[
    &[
        &BOX,
        &volumes::MENU,
        &LIGHTS,
        &logic::MENU,
        &CAMERA,
        &SPAWN_POINT,
        &LISTED,
    ],
    &[&EMPTY, &FOLDER],
];

/// What every row of the Add menu starts from. Its `run` calls [`add`].
pub(crate) const ROW: Action = Action {
    obstacle: |editor, game| why_not(editor, game).map(Obstacle::Refused),
    ..Action::PLAIN
};

/// Other features' rows, and a submenu for each pallet that has components of its own.
const LISTED: Action = Action {
    submenu: Some(|ui, editor, game| {
        features::adds().for_each(|action| action.row(ui, editor, game));
        components::submenus(ui, editor, game);
    }),
    ..Action::PLAIN
};

const BOX: Action = Action {
    verb: "editor.addBox",
    label: "Box",
    help: "Adds a one-metre box in the map's first material.",
    run: |editor, game| add(editor, game, BoxShape::KIND, |_| {}),
    ..ROW
};

const LIGHTS: Action = Action {
    label: "Lights",
    rows: &[&POINT_LIGHT, &SPOT_LIGHT, &DIRECTIONAL_LIGHT],
    ..Action::PLAIN
};

const POINT_LIGHT: Action = Action {
    verb: "editor.addPointLight",
    label: "Point Light",
    help: "Adds a light that shines every way.",
    run: |editor, game| add(editor, game, Light::KIND, |_| {}),
    ..ROW
};

const SPOT_LIGHT: Action = Action {
    verb: "editor.addSpotLight",
    label: "Spot Light",
    help: "Adds a cone of light that points down.",
    run: |editor, game| {
        add(editor, game, Light::KIND, |record| {
            record.properties.pose.rotation = Vec3::new(-90.0, 0.0, 0.0);
            record.properties.components = vec![Component::new(Light::KIND).with("light", "spot")];
        })
    },
    ..ROW
};

const DIRECTIONAL_LIGHT: Action = Action {
    verb: "editor.addDirectionalLight",
    label: "Directional Light",
    help: "Adds an afternoon sun.",
    run: |editor, game| {
        add(editor, game, Light::KIND, |record| {
            let sun = Component::new(Light::KIND).with("light", "directional");
            record.properties.pose.rotation = Vec3::new(-50.0, -30.0, 0.0);
            record.properties.components = vec![sun.with("intensity", 3.0)];
        })
    },
    ..ROW
};

const CAMERA: Action = Action {
    verb: "editor.addCamera",
    label: "Camera",
    help: "Adds a point of view.",
    run: |editor, game| add(editor, game, CameraLens::KIND, |_| {}),
    ..ROW
};

const SPAWN_POINT: Action = Action {
    verb: "editor.addSpawnPoint",
    label: "Spawn Point",
    help: "Adds a place for the player to start.",
    run: |editor, game| add(editor, game, SpawnPoint::KIND, |_| {}),
    ..ROW
};

const EMPTY: Action = Action {
    verb: "editor.addEmpty",
    label: "Empty Object",
    help: "Adds an object with no components yet.",
    run: |editor, game| add(editor, game, "object", |_| {}),
    ..ROW
};

const FOLDER: Action = Action {
    verb: "editor.addFolder",
    label: "Folder",
    help: "Adds a folder to file objects under.",
    run: |editor, game| add(editor, game, "folder", |_| {}),
    ..ROW
};

/// `editor.create KIND [x y z]`.
pub(crate) fn create(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let kind = arguments.word()?;
    let position = match arguments.is_empty() {
        true => ahead(editor, game),
        false => arguments.vector()?,
    };
    let record = made(kind, position, game).map_err(|why| why.to_string())?;
    let answer = reply(&serde_json::json!({ "id": record.id }));
    insert(game, record);
    answer
}

pub(crate) fn why_not(editor: &Editor, game: &Game) -> Option<&'static str> {
    let sourceless = "This map is built in, so nothing added to it could be saved";
    let is_kept =
        crate::saving::errand::is_possible(editor, game) || game.room().outlives_session();
    crate::editing::lacks_authority(game).or((!is_kept).then_some(sourceless))
}

/// Adds an object with the component `kind`, as `dress` leaves it.
pub(crate) fn add(editor: &Editor, game: &mut Game, kind: &str, dress: fn(&mut Record)) {
    match made(kind, place(editor, game), game) {
        Ok(mut record) => {
            dress(&mut record);
            if let Some(surface) = crate::viewport::picking::menu::surface(editor) {
                surface.bear(&mut record);
            }
            insert(game, record);
        }
        Err(refusal) => game.notify(Notice::Refusal, refusal.to_string()),
    }
}

/// Where Add puts an object now.
pub(crate) fn place(editor: &Editor, game: &Game) -> Vec3 {
    (editor.add_at).map_or_else(|| ahead(editor, game), |point| rounded(point, 0.0))
}

fn made(kind: &str, place: Vec3, game: &Game) -> Result<Record, dh_world::Refusal> {
    let mut record = fresh_record(kind, place, game.scene())?;
    let described = game.scene().library().registry().get(kind);
    if described.is_some_and(|it| it.is_region()) {
        record.properties.pose.scale = Vec3::splat(game.preferences.number(&volumes::SIZE));
    }
    Ok(record)
}

pub(crate) fn insert(game: &mut Game, record: Record) {
    let follows = game.scene().last_place();
    game.edit(vec![Edit::Insert { record, follows }]);
}

/// The point of the grid that is nearest to "in front of me".
fn ahead(editor: &Editor, game: &Game) -> Vec3 {
    let (player, distance) = (&game.view.camera, game.preferences.number(&DISTANCE));
    let point = match game.is_editing() {
        true => editor.viewport.navigation.camera.ahead(distance),
        false => player.eye + player.forward() * distance,
    };
    rounded(point, game.preferences.number(&GRID))
}

/// The nearest point of a grid, which is never finer than a millimetre.
pub(crate) fn rounded(point: Vec3, grid: f32) -> Vec3 {
    let onto = |point: Vec3, step: f64| ((point.as_dvec3() / step).round() * step).as_vec3();
    let grid = f64::from(grid).max(1e-3);
    // The second rounding takes off the noise of a step such as 0.1, and adding zero that of -0.
    onto(onto(point, grid), 1e-5) + Vec3::ZERO
}
