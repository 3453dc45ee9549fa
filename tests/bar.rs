//! The bar: its menus, the map's name, and how it fits a narrow window.

use crate::harness::{QUAY, Scratch, Session};

const NAME: &str = "port:maps/quay.dh-map";

#[test]
fn nothing_on_the_bar_overlaps_at_any_width() {
    let scratch = Scratch::with_map(&QUAY.replace("Bale", &"A very long name ".repeat(9)));
    for width in [320, 470, 520, 680, 880, 1280] {
        let mut session = scratch.edit_with(&["--size", &format!("{width}x400")]);
        session.run("scene.transform bale 2 3 -1\neditor.select bale\nwait 0.1");
        let wanted = [
            "DH.Editor",
            "File",
            "View",
            NAME,
            "1 selected",
            "Clear",
            "Close",
        ];
        let mut widgets = session.widgets();
        widgets.retain(|it| it.rect.y < 20.0 && wanted.contains(&it.label.as_str()));
        assert!(widgets.len() >= 3, "at {width}");
        let mut edge = 0.0;
        for widget in widgets {
            assert!(widget.rect.x >= edge, "{} at {width}", widget.label);
            edge = widget.rect.x + widget.rect.z;
        }
        assert_eq!(edge, width as f32, "the close box is in the corner");
        let name = session.widget(NAME).rect;
        assert!(name.z > 64.0, "the name has {} at {width}", name.z);
        if width == 1280 {
            assert!((name.x + name.z / 2.0 - 640.0).abs() <= 1.0);
        }
    }
}

#[test]
fn the_name_drops_its_plate_and_its_menu_copies_paths() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("set client.editor.renderThumbnails false");
    let name = session.widget(NAME).centre();
    session.point(name);
    for (seconds, shown) in [(0.1, 1), (1.0, 2)] {
        session.run(&format!("wait {seconds}"));
        let plates = session.widgets().into_iter().filter(|it| it.label == NAME);
        assert_eq!(plates.count().min(2), shown);
    }
    let mut copied = |row: &str| {
        session.click(name);
        session.run(&format!(
            "ui.click \"{row}\"\ninput.key ctrl+o\ninput.key ctrl+v"
        ));
        let text = session.widget("Search maps").value;
        session.run("input.key escape\nwait 1");
        text
    };
    assert_eq!(copied("Copy Barcode"), NAME);
    assert_eq!(copied("Copy Source Path"), scratch.map().to_str().unwrap());
    let pallet = copied("Copy Pallet Path");
    assert!(pallet.ends_with(".pallet") && std::path::Path::new(&pallet).is_file());
}

#[test]
fn map_settings_selects_the_map_and_clear_lets_it_go() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("editor.select bale\nui.click Map\nui.click \"Map Settings…\"");
    assert!(session.selection().is_empty() && session.shows("1 selected"));
    session.run("ui.click Clear");
    assert!(!session.shows("1 selected") && !session.widget("Clear").enabled);
}

#[test]
fn everything_that_takes_a_click_is_as_tall_as_the_bar() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    let bar = session
        .widgets()
        .into_iter()
        .find(|it| it.role == "menuBar");
    let height = bar.unwrap().rect.w;
    for label in ["DH.Editor", "File", "View", NAME, "Clear"] {
        let rect = session.widget(label).rect;
        assert_eq!((rect.y, rect.w), (0.0, height), "{label}");
    }
    let heading = session.widget("File").centre();
    session.click(heading.with_y(0.0));
    assert!(session.shows("Open Recent"));
}

#[test]
fn a_missing_source_is_said_whole_or_as_a_mark_and_offers_a_copy() {
    let scratch = Scratch::with_map(QUAY);
    let mut widths = Vec::new();
    for size in ["1920x400", "1280x400", "800x400"] {
        let map = std::path::Path::new("core:maps/flat-map");
        let mut session = Session::start(&scratch, map, &["--size", size]);
        let name = "A very long name ".repeat(9);
        session.run(&format!("editor\nscene.rename floor \"{name}\""));
        session.run("editor.select floor\nwait 0.1");
        let mark = session.widget("no one holds the source; use Save a Copy…");
        assert!(mark.rect.x + mark.rect.z <= session.widget("Clear").rect.x);
        widths.push(mark.rect.z);
        session.click(mark.centre());
        assert!(session.shows("Save Copy"));
    }
    assert!(widths[0] == widths[1] && widths[2] < 30.0, "{widths:?}");
}

#[test]
fn the_close_box_asks_about_unsaved_edits() {
    for (answer, is_open, name, is_written) in [
        ("Cancel", true, "Hay", false),
        ("Discard", false, "Bale", false),
        ("Save", false, "Hay", true),
    ] {
        let scratch = Scratch::with_map(QUAY);
        let mut session = scratch.edit();
        session.run("scene.rename bale Hay\nui.click Close");
        assert!(session.shows("quay: 1 unsaved edit"));
        session.run(&format!("ui.click {answer}\nwait 0.5"));
        assert_eq!(session.shows("Hierarchy"), is_open, "{answer}");
        assert_eq!(session.field::<String>("bale", "name"), name);
        assert_eq!(scratch.source().contains("Hay"), is_written, "{answer}");
    }
}

#[test]
fn the_close_box_asks_nothing_with_nothing_to_save() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit();
    session.run("ui.click Close\nwait 0.5");
    assert!(!session.shows("Hierarchy"));

    session.run("editor\neditor.open core:maps/flat-map\nscene.rename spawn Start");
    session.run("ui.click Close\nwait 0.5");
    assert!(!session.shows("Hierarchy") && session.pending() == ["spawn"]);
}
