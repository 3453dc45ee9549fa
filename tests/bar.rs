//! The bar: its menus, the map's name, and how it fits a narrow window.

use crate::harness::{QUAY, Scratch};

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
