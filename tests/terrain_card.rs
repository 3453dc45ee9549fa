//! The Inspector's Terrain card, and materials that are dropped on a terrain.

use glam::{Vec2, Vec3};

use crate::harness::{Scratch, Session};
use crate::sculpting::{MEADOW, acts, height, hold, sculpting, state, weights};

fn enter(session: &mut Session, field: &str, text: &str) {
    let lines = format!("ui.click \"{field}\"\ninput.key ctrl+a\ninput.text {text}");
    session.run(&format!("{lines}\ninput.key enter"));
}

fn command(session: &mut Session, entry: &str, row: &str) {
    session.run(&format!("ui.click \"{entry} Menu\"\nui.click \"{row}\""));
}

fn slots(session: &mut Session) -> Vec<String> {
    let widgets = session.widgets();
    let slot = |number| {
        widgets
            .iter()
            .find(|it| it.label == format!("Material {number}"))
    };
    (1..=4)
        .filter_map(|it| Some(slot(it)?.value.clone()))
        .collect()
}

/// Takes a material from the Asset browser, and holds it over a pixel.
fn carry(session: &mut Session, name: &str, to: Vec2) {
    session.run(&format!("assets.reveal materials/{name}.dh-mat\nwait 0.5"));
    let mut widgets = session.widgets().into_iter();
    let tile = widgets.find(|it| it.label == name && it.rect.y > 700.0);
    session.pull("left", tile.unwrap().centre(), to);
}

#[test]
fn the_grid_has_its_figures_and_a_new_one_keeps_the_ground() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    session.run("terrain.raise land 0 0 8 3");
    assert!(session.shows("0.5 m") && session.shows("0 to 3 m"));
    session.run("ui.click Resolution\nui.click \"257 × 257\"");
    assert!(session.shows("0.25 m") && height(session, 0.0, 0.0) == 3.0);
}

#[test]
fn edit_layers_are_added_sculpted_renamed_weighed_moved_cleared_and_deleted() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    session.run("ui.click \"Add Layer\"");
    enter(session, "Name of Layer 1", "Hills");
    hold(session, 0.0, 0.0, 1.0);
    let top = height(session, 0.0, 0.0);
    session.run("ui.click \"Hide Hills\"");
    hold(session, 0.0, 0.0, 0.3);
    assert!(height(session, 0.0, 0.0) == 0.0 && session.said().contains("layer is hidden"));
    session.run("stall 20\nwait 0.5\nui.click \"Show Hills\"");
    enter(session, "Strength of Hills", "2");
    assert_eq!(height(session, 0.0, 0.0), 2.0 * top);

    session.run("ui.click \"New Edit Layer\"");
    assert_eq!(state(session)["layer"], "Layer 1");
    enter(session, "Name of Layer 2", "Hills");
    assert!(session.said().contains("two layers are called"));
    session.run("stall 20\nwait 0.5");
    hold(session, 10.0, 0.0, 1.0);
    command(session, "Layer Layer 1", "Move Up");
    assert_eq!(session.widget("Name of Layer 2").value, "Hills");
    assert_eq!(state(session)["layer"], "Layer 1");
    command(session, "Layer Hills", "Clear");
    assert!(height(session, 0.0, 0.0) == 0.0 && height(session, 10.0, 0.0) > 0.5);
    command(session, "Layer Layer 1", "Delete");
    assert!(state(session)["layer"] == "Base" && session.shows("0 KiB"));
    session.run("ui.click \"Hide Water\"");
    assert!(session.shows("Show Water") && !session.shows("Sculpt on Water"));

    let done = acts(session);
    assert_eq!(done.len(), 12, "{done:?}");
    assert_eq!(
        done[9..11],
        ["Clear Hills of Land", "Delete Layer 1 of Land"]
    );
    session.run(&["editor.undo"; 12].join("\n"));
    assert!(session.pending().is_empty());
}

#[test]
fn a_removed_material_takes_the_paint_of_its_beds_along() {
    let scratch = Scratch::with_map(MEADOW);
    let session = &mut sculpting(&scratch);
    session.ask::<serde_json::Value>("editor.create dh.waterBody 0 0 0");
    session.run("scene.set waterBody dh.waterBody bedLayer moss\neditor.select land");
    assert!(weights(session, 0.0, 0.0)[1] > 0.98);
    command(session, "Material moss", "Remove");
    let steps = acts(session).len();
    session.run("terrain.tidy land");
    assert_eq!(acts(session).len(), steps, "no tile was left behind");
}

#[test]
fn materials_are_dropped_tiled_moved_and_removed() {
    let scratch = Scratch::with_map(MEADOW);
    for name in ["clay", "snow", "ash"] {
        let file = format!("port/materials/{name}.dh-mat");
        scratch.write(&file, r#"{ "$type": "dh.material" }"#);
    }
    let session = &mut sculpting(&scratch);
    let middle = session.pixel(Vec3::ZERO);
    carry(session, "clay", middle);
    assert!(session.shows("Adds it to Land, to paint with"));
    session.run("input.up left\nwait 0.5\nui.click Paint");
    hold(session, 0.0, 0.0, 1.0);
    assert!(weights(session, 0.0, 0.0)[2] > 0.98);
    session.run("ui.click Raise");
    let button = session.widget("Add Material…").centre();
    carry(session, "snow", button);
    session.run("input.up left\nwait 0.5");
    assert_eq!(slots(session), ["stone", "moss", "clay", "snow"]);
    carry(session, "ash", middle);
    assert!(session.shows("Replaces “clay” on Land"));
    session.run("input.up left\nwait 0.5");

    enter(session, "Tiling of ash", "12");
    command(session, "Material ash", "Move Up");
    assert_eq!(slots(session), ["stone", "ash", "moss", "snow"]);
    assert!(weights(session, 0.0, 0.0)[1] > 0.98);
    session.run("editor.save");
    assert!(scratch.source().contains("\"tiling\": 12"));
    command(session, "Material ash", "Remove");
    assert!(weights(session, 0.0, 0.0)[0] == 1.0 && session.shows("0 KiB"));

    session.run("set client.editor.browserOpen false\nui.click \"Add Material…\"\nwait 0.5");
    session.run("input.text clay\nwait 0.5\nui.click clay\nui.click Choose\nwait 0.5");
    assert_eq!(slots(session), ["stone", "moss", "snow", "clay"]);
}

#[test]
fn a_heightmap_is_chosen_or_typed_and_replaces_the_chosen_layer() {
    let scratch = Scratch::with_map(MEADOW);
    let ramp = (0..9_u32).flat_map(|at| ((at % 3 * 65535 / 2) as u16).to_le_bytes());
    scratch.write("port/ramp.r16", Vec::from_iter(ramp));
    let session = &mut sculpting(&scratch);
    session.run("set client.editor.browserOpen false\nterrain.raise land 16 0 4 1");
    assert!(!session.widget("Import Heightmap").enabled);
    session.run("ui.click \"Add Layer\"\nui.click \"Choose a Heightmap\"\nwait 0.5");
    session.run("ui.click ramp.r16\nui.click Choose");
    enter(session, "Heightmap Height", "8");
    session.run("ui.click \"Import Heightmap\"");
    assert!((height(session, 16.0, 0.0) - 7.0).abs() < 0.01);
    assert_eq!(acts(session).pop().unwrap(), "Import Heights into Land");

    session.run("stall 20\nwait 0.5");
    enter(session, "Heightmap File", "nowhere.png");
    session.run("ui.click \"Import Heightmap\"");
    assert!(session.said().contains("nowhere.png") && acts(session).len() == 3);
}
