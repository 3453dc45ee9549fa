//! The asset browser: what it lists, how it is walked, and how it follows the disk.

use std::fs;
use std::time::{Duration, Instant};

use glam::Vec2;

use crate::harness::{QUAY, Scratch, Session, Widget, imported_shed};

const MATERIAL: &str = r#"{ "$type": "dh.material" }"#;

fn workspace() -> Scratch {
    let scratch = Scratch::with_map(QUAY);
    for name in ["oak10", "Oak2", "wet/oak wét"] {
        scratch.write(&format!("port/materials/{name}.dh-mat"), MATERIAL);
    }
    scratch.write("port/materials/notes.txt", "four");
    scratch.write("port/materials/mesh.bin", "");
    scratch.write("port/materials/.hidden/a.dh-mat", MATERIAL);
    scratch.write("vendor/kits/isle/pallet.dh", r#"{ "id": "isle" }"#);
    scratch.write("vendor/kits/isle/oak.dh-mat", MATERIAL);
    scratch
}

fn edit(scratch: &Scratch) -> Session {
    scratch.edit_with(&["--size", "1600x1400"])
}

/// The widgets of one role that lie in a view.
fn within(session: &mut Session, view: &str, role: &str) -> Vec<Widget> {
    let room = session.widget(view).rect;
    let is_inside = |at: Vec2| {
        (room.x..room.x + room.z).contains(&at.x) && (room.y..room.y + room.w).contains(&at.y)
    };
    let widgets = session.widgets().into_iter();
    let inside = widgets.filter(|it| it.role == role && is_inside(it.centre()));
    inside.collect()
}

fn names(session: &mut Session, view: &str, role: &str) -> String {
    let labels = within(session, view, role).into_iter().map(|it| it.label);
    labels.collect::<Vec<_>>().join(", ")
}

fn listed(session: &mut Session) -> String {
    names(session, "Asset list", "listItem")
}

#[track_caller]
fn row(session: &mut Session, name: &str) -> Vec2 {
    let rows = within(session, "Asset list", "listItem");
    let row = rows.iter().find(|it| it.label == name);
    row.unwrap_or_else(|| panic!("no row is {name}")).centre()
}

fn double_click(session: &mut Session, name: &str) {
    session.run("wait 1");
    let at = row(session, name);
    session.click(at);
    session.click(at);
}

fn right_click(session: &mut Session, at: Vec2) -> String {
    session.point(at);
    session.run("input.down right\ninput.up right\nwait 0.3");
    let rows = session.widgets().into_iter();
    let rows = rows.filter(|it| it.role == "menuItem" && it.rect.y > 100.0);
    rows.map(|it| it.label).collect::<Vec<_>>().join(", ")
}

fn ground(session: &mut Session) -> Vec2 {
    let list = session.widget("Asset list").rect;
    Vec2::new(list.x + 100.0, list.y + list.w - 8.0)
}

/// Runs frames until the watcher has brought something about.
#[track_caller]
fn eventually(session: &mut Session, mut is_so: impl FnMut(&mut Session) -> bool) {
    let began = Instant::now();
    while !is_so(session) {
        assert!(began.elapsed() < Duration::from_secs(20), "it never came");
        std::thread::sleep(Duration::from_millis(20));
        session.run("wait 0.02");
    }
}

#[test]
fn it_opens_on_workspace_and_is_walked_by_pointer_and_keys() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    assert_eq!(listed(&mut session), "isle, port, core");
    for marker in [
        "Never built",
        "Built from its source as it is",
        "Compiled, with no source",
    ] {
        assert!(session.shows(marker), "{marker}");
    }
    double_click(&mut session, "port");
    let materials = row(&mut session, "materials");
    session.run("wait 1");
    session.click(materials);
    assert!(session.shows("port:materials") && session.shows("Entries"));
    assert!(session.shows("Materials") && !session.shows("Textures"));
    session.run("input.key enter");
    assert_eq!(listed(&mut session), "wet, notes.txt, Oak2, oak10, stone");
    assert_eq!(
        names(&mut session, "Asset folders", "treeItem"),
        "Workspace, isle, port, maps, materials, core"
    );
    session.run("ui.click Show Material 3");
    assert_eq!(listed(&mut session), "wet, Oak2, oak10, stone");
    session.run("ui.click Oak2\ninput.key down");
    assert!(session.shows("port:materials/oak10"));
    let below = ground(&mut session);
    session.click(below);
    assert!(!session.shows("port:materials/oak10"));
    session.run("input.key backspace");
    assert_eq!(listed(&mut session), "maps, materials");
    session.run("ui.click Go to Workspace");
    assert!(listed(&mut session).starts_with("isle, port, core, "));
}

#[test]
fn a_search_starts_at_the_root_of_what_one_is_in() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    session.run("ui.click Search assets\ninput.text OAK");
    assert!(listed(&mut session).contains("oak, oak wét"));
    session.run("editor.selectInAssets");
    assert_eq!(listed(&mut session), "quay");
    assert!(session.shows("port:maps/quay"));
    session.run("ui.click Search assets\ninput.text oak");
    assert_eq!(listed(&mut session), "oak wét, Oak2, oak10");
    session.run("input.key down\ninput.key escape");
    assert!(session.shows("Go to wet") && session.shows("port:materials/wet/oak wét"));
}

#[test]
fn a_search_stops_at_eight_levels_and_five_hundred_matches() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/1/2/3/4/5/6/7/8/near.txt", "");
    scratch.write("port/1/2/3/4/5/6/7/8/9/near too.txt", "");
    (0..510).for_each(|number| scratch.write(&format!("port/many/x{number}.log"), ""));
    let mut session = edit(&scratch);
    session.run("ui.click Search assets\ninput.text near");
    assert_eq!(listed(&mut session), "near.txt");
    session.run("input.key ctrl+a\ninput.text .log\ninput.key down\ninput.key end");
    assert!(session.shows("The first 500 matches") && session.shows("port:many/x499.log"));
}

#[test]
fn opening_reads_only_the_folders_shown() {
    let reads = |folders: usize| {
        let scratch = Scratch::with_map(QUAY);
        for number in 0..folders {
            scratch.write(&format!("port/textures/{number}/a.txt"), "");
        }
        // A folder that is as new as the build would be read for files that the build lacks.
        std::thread::sleep(Duration::from_millis(30));
        let mut session = edit(&scratch);
        let at_first: usize = session.ask("assets.reads");
        let all = session.widget("Show All").centre();
        session.point(all);
        assert!(
            session
                .widgets()
                .iter()
                .any(|it| it.label.starts_with("Show Map "))
        );
        (at_first, session.ask::<usize>("assets.reads"))
    };
    let ((few, _), (many, counted)) = (reads(1), reads(200));
    assert_eq!(few, many);
    assert!(few <= 4 && counted > 200, "{few}, then {counted}");
}

#[test]
fn the_listing_and_the_marker_follow_the_disk() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    session.run("assets.reveal materials/wet/a");
    scratch.write("port/materials/wet/ash.dh-mat", MATERIAL);
    eventually(&mut session, |it| listed(it) == "ash, oak wét");
    eventually(&mut session, |it| it.shows("Changed since it was built"));
    session.run("editor.build");
    eventually(&mut session, |it| !it.shows("Changed since it was built"));
}

#[test]
fn a_burst_waits_for_quiet_up_to_its_cap_and_refresh_does_not() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    session.run("set client.editor.browserRefreshMs 60000");
    session.run("set client.editor.browserRefreshMaxMs 60000\neditor.selectInAssets");
    scratch.write("port/maps/a.txt", "");
    std::thread::sleep(Duration::from_millis(400));
    session.run("wait 0.1");
    assert_eq!(listed(&mut session), "quay");
    session.run("ui.click Refresh Assets");
    assert_eq!(listed(&mut session), "a.txt, quay");
    session.run("set client.editor.browserRefreshMaxMs 50");
    scratch.write("port/maps/b.txt", "");
    eventually(&mut session, |it| listed(it) == "a.txt, b.txt, quay");
}

#[test]
fn a_folder_that_vanishes_is_still_named_and_is_told_of_once() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    session.run("assets.reveal materials/wet/a");
    let wet = scratch.path("port/materials/wet");
    fs::remove_dir_all(&wet).unwrap();
    let message = format!("{}: the folder is gone", wet.display());
    eventually(&mut session, |it| it.shows(&message));
    session.run("assets.refresh\nwait 0.1");
    assert!(session.shows("Go to wet") && listed(&mut session).is_empty());
    assert_eq!(session.said().matches(&message).count(), 1);

    scratch.write("port/materials/wet", "now a file");
    eventually(&mut session, |it| {
        it.said().contains("wet: the folder cannot be read")
    });
    fs::remove_file(&wet).unwrap();
    scratch.write("port/materials/wet/back.txt", "");
    eventually(&mut session, |it| listed(it) == "back.txt");

    session.run("assets.reveal isle:oak.dh-mat");
    fs::remove_dir_all(scratch.path("vendor")).unwrap();
    eventually(&mut session, |it| {
        it.said().contains("the pallet \"isle\" is not here")
    });
    assert!(session.shows("Go to isle") && listed(&mut session).is_empty());
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_marked_and_not_followed() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    let link = scratch.path("port/materials/wet/again");
    std::os::unix::fs::symlink("..", &link).unwrap();
    session.run("assets.reveal materials/wet/again");
    double_click(&mut session, "again");
    assert_eq!(listed(&mut session), "again, oak wét");
    session.run("ui.click Search assets\ninput.text stone");
    assert_eq!(listed(&mut session), "stone");
    let message = format!("{}: it is a loop of symbolic links", link.display());
    assert_eq!(session.said().matches(&message).count(), 1);
}

#[test]
fn a_plate_offers_only_what_its_row_has() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    session.run("editor.selectInAssets");
    let (quay, below) = (row(&mut session, "quay"), ground(&mut session));
    assert_eq!(
        right_click(&mut session, quay),
        "Load Map, Open in New Tab, Copy Barcode, Find References, Rename, Duplicate, Reveal Source"
    );
    session.run("input.key escape");
    assert_eq!(
        right_click(&mut session, below),
        "Refresh, Reveal Source, New"
    );
    assert_eq!(right_click(&mut session, below - Vec2::X * 50.0), "");
    session.run("assets.reveal core:maps/flat-map.dh-map");
    assert_eq!(right_click(&mut session, below), "Refresh");
    session.run("input.key escape");
    double_click(&mut session, "flat-map");
    assert!(session.shows("core:flat-map"));
}

#[test]
fn duplicate_makes_a_copy_under_the_first_free_name() {
    let scratch = Scratch::with_map(QUAY);
    scratch.write("port/tôle.dh-mat", MATERIAL);
    let mut session = edit(&scratch);
    session.run("assets.reveal port:tôle.dh-mat");
    for copy in ["tôle-2", "tôle-3"] {
        let original = row(&mut session, "tôle");
        right_click(&mut session, original);
        session.run("ui.click Duplicate");
        let file = scratch.path(&format!("port/{copy}.dh-mat"));
        assert_eq!(std::fs::read_to_string(file).unwrap(), MATERIAL);
        assert!(listed(&mut session).contains(copy));
    }
}

#[test]
fn a_compiled_pallet_is_listed_from_its_table() {
    let (scratch, theirs) = (Scratch::with_map(QUAY), Scratch::empty());
    theirs.write("kit/pallet.dh", r#"{ "id": "kit" }"#);
    theirs.write("kit/walls/brick.dh-mat", MATERIAL);
    let out = scratch.path("kit.pallet");
    let built = theirs.command(&["build", "kit", "--out", out.to_str().unwrap()]);
    assert_eq!(built.status, 0, "{built:?}");
    let mut session = edit(&scratch);
    double_click(&mut session, "kit");
    double_click(&mut session, "walls");
    let brick = row(&mut session, "brick");
    assert_eq!(
        right_click(&mut session, brick),
        "Open in Inspector, Copy Barcode, Find References"
    );
}

#[test]
fn the_slider_turns_the_list_into_tiles_and_the_seam_is_kept() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    let slider = session.widget("Thumbnail size");
    session.drag(slider.centre(), slider.centre() + Vec2::X * 200.0);
    assert_eq!(
        session.ask::<f32>("get client.editor.browserTileSize"),
        128.0
    );
    session.run("set client.editor.browserTileSize 44\nassets.reveal materials/Oak2.dh-mat");
    let tiles = within(&mut session, "Asset tiles", "gridCell");
    assert_eq!((tiles.len(), &*tiles[2].value), (5, "selected"));
    assert_eq!(within(&mut session, "Asset tiles", "image")[0].rect.z, 48.0);
    session.click(tiles[0].centre());
    session.click(tiles[0].centre());
    assert_eq!(names(&mut session, "Asset tiles", "gridCell"), "oak wét");

    let seam = session.widget("Width of the folder tree").centre();
    session.drag(seam, seam - Vec2::X * 150.0);
    assert_eq!(
        session.ask::<f32>("get client.editor.browserTreeWidth"),
        120.0
    );
}

#[test]
fn a_model_opens_into_its_meshes_and_materials() {
    let scratch = imported_shed();
    let mut session = edit(&scratch);
    session.run("ui.click Show Model");
    double_click(&mut session, "shed");
    assert_eq!(listed(&mut session), "wall, shed.default");
}

#[test]
fn f2_renames_a_selected_row_and_otherwise_plays() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    session.run("assets.reveal materials/a\nui.click oak10\ninput.key f2");
    assert_eq!(session.widget("Rename asset").value, "oak10");
    session.run("input.key escape");
    let below = ground(&mut session);
    session.click(below);
    session.run("input.key f2\nwait 0.5");
    assert!(!session.shows("Asset list"));
}

#[test]
fn files_are_renamed_moved_made_and_imported_from_the_pane() {
    let scratch = workspace();
    let has = |path: &str| scratch.path(&format!("port/materials/{path}")).is_file();
    let mut session = edit(&scratch);
    session.run("assets.reveal materials/a\nui.click oak10\ninput.key f2");
    session.run("input.text elm\ninput.key enter\nwait 0.1");
    assert!(has("elm.dh-mat") && !has("oak10.dh-mat"));
    let (elm, wet) = (row(&mut session, "elm"), row(&mut session, "wet"));
    session.drag(elm, wet);
    session.run("wait 0.1");
    assert!(has("wet/elm.dh-mat") && session.shows("port:materials/wet/elm"));

    let picture = image::RgbaImage::from_pixel(4, 4, [90, 60, 30, 255].into());
    picture.save(scratch.path("bark.png")).unwrap();
    let below = ground(&mut session);
    session.point(below);
    session.run("input.drop bark.png\nwait 0.1");
    let bark = row(&mut session, "bark");
    assert!(has("wet/bark.png"));
    right_click(&mut session, bark);
    session.run("ui.click New Material from Texture\nwait 0.1");
    assert!(session.shows("Browse for Base Color"), "{}", session.said());
    session.run("assets.reveal materials/a\nui.click New Asset\nwait 0.3");
    session.run("input.key down\ninput.key enter\nwait 0.1");
    assert!(has("new-material.dh-mat"));
}

#[test]
fn the_pick_window_answers_the_field_that_opened_it() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    session.run("assets.reveal materials/a");
    double_click(&mut session, "stone");
    session.run("wait 0.6\nui.click Browse for Inherits\nwait 0.3");
    assert!(!session.widget("Choose").enabled);
    double_click(&mut session, "materials");
    assert_eq!(listed(&mut session), "wet, Oak2, oak10, stone");
    session.run("ui.click Oak2\nui.click Choose\nwait 0.6");
    assert!(!session.shows("Choose"));
    let mut widgets = session.widgets().into_iter();
    assert!(widgets.any(|it| it.label == "Inherits" && it.value == "port:materials/Oak2.dh-mat"));
}

#[test]
fn an_older_layout_gets_the_window_beside_the_console() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    session.run("set client.editor.layout \"h[0.3:console,0.5:gameView,0.2:hierarchy+inspector]\"");
    session.run("editor.selectInAssets");
    assert!(session.widget("Asset list").rect.x < 400.0);
    session.run("ui.click View\nui.click Assets");
    assert!(!session.shows("Asset list"));
}

#[test]
fn an_obj_file_is_a_model_too() {
    let scratch = imported_shed();
    scratch.write(
        "port/shapes/wedge.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    );
    let mut session = edit(&scratch);
    session.run("assets.reveal shapes/wedge.obj\nwait 0.1");
    assert!(session.shows("Show Model 1"));
}

#[test]
fn a_search_with_a_dot_finds_extensions() {
    let scratch = workspace();
    let mut session = edit(&scratch);
    session.run("editor.selectInAssets");
    for (text, want) in [
        ("*.DH-MAP", "quay"),
        ("oak2.dh", "Oak2"),
        ("mat", "materials"),
    ] {
        session.run(&format!(
            "ui.click Search assets\ninput.key ctrl+a\ninput.text {text}\nwait 1"
        ));
        assert_eq!(listed(&mut session), want, "{text}");
    }
}

#[test]
fn several_rows_are_selected_and_moved_together() {
    let scratch = workspace();
    let session = &mut edit(&scratch);
    session.run("assets.reveal materials/Oak2.dh-mat");
    let click_with = |session: &mut Session, key: &str, name: &str| {
        let at = row(session, name);
        session.run(&format!("wait 1\ninput.down {key}"));
        session.click(at);
        session.run(&format!("input.up {key}"));
    };
    click_with(session, "shift", "stone");
    assert!(session.shows("3 selected"));
    click_with(session, "ctrl", "oak10");
    assert!(session.shows("2 selected"));
    scratch.write("port/materials/ash.dh-mat", MATERIAL);
    session.run("assets.refresh");
    let (stone, wet) = (row(session, "stone"), row(session, "wet"));
    assert_eq!(right_click(session, stone), "Copy Barcodes");
    session.run("input.key escape\nwait 1");
    session.drag(stone, wet);
    session.run("wait 1");
    assert_eq!(listed(session), "oak wét, Oak2, stone");
    assert!(scratch.source().contains("materials/wet/stone.dh-mat"));

    let first = row(session, "oak wét");
    session.click(first);
    session.run("input.key shift+down");
    assert!(session.shows("2 selected"));
    session.run("input.key ctrl+a");
    assert!(session.shows("3 selected") && session.selection().is_empty());
    session.run("set client.editor.browserTileSize 48\nwait 0.1");
    let tiles = within(session, "Asset tiles", "gridCell");
    assert_eq!(tiles.iter().filter(|it| it.value == "selected").count(), 3);
}
