//! Required and transient windows, closing, and default spots.

use halcyon_dock::{Layout, Rules, Side, Spot};

use crate::desk::AREA;

const DEFAULT: &str = "h[0.2:tree+history,0.55:v[0.7:view,0.3:assets+log],0.25:fields]";

fn rules() -> Rules {
    Rules::new(DEFAULT)
        .unwrap()
        .required("view")
        .transient("options")
        .transient("document:*")
        .spot("document:*", Spot::tab("view"))
        .spot("options", Spot::float(400.0, 200.0))
        .spot("search", Spot::beside("tree", Side::Bottom, 0.4))
        .spot("search", Spot::edge(Side::Top, 0.1))
}

#[track_caller]
fn check_open(stored: &str, window: &str, expected: &str) {
    let mut layout = rules().read(stored).unwrap();
    assert!(rules().open(&mut layout, window, AREA));
    assert_eq!(layout.to_string(), expected);
}

#[test]
fn a_stored_layout_names_each_required_window_once() {
    for refused in ["tree", "h[0.5:view,0.5:view]", "view;0,0,9,9:view", "-"] {
        assert!(rules().read(refused).is_err(), "{refused}");
    }
    assert!(rules().read("-;300,200,500,300:view").is_ok());
    assert_eq!(rules().read(" ").unwrap().to_string(), DEFAULT);
}

#[test]
fn a_required_window_does_not_close() {
    let mut layout = rules().default_layout().clone();
    assert!(!rules().close(&mut layout, "view"));
    assert_eq!(layout.to_string(), DEFAULT);
}

#[test]
fn closing_a_tab_keeps_the_front_one_or_shows_the_next() {
    for (window, expected) in [("a", "b+view"), ("b", "a+view!1"), ("absent", "a+b+view!1")] {
        let mut layout: Layout = "a+b+view!1".parse().unwrap();
        rules().close(&mut layout, window);
        assert_eq!(layout.to_string(), expected);
    }
}

#[test]
fn closing_and_reopening_gives_the_default_layout_back() {
    for windows in [
        &["fields"][..],
        &["tree", "history"],
        &["assets", "log"],
        &["tree"],
    ] {
        let mut layout = rules().default_layout().clone();
        for window in windows {
            assert!(rules().close(&mut layout, window));
        }
        for window in windows.iter().rev() {
            assert!(rules().open(&mut layout, window, AREA));
        }
        assert_eq!(layout.to_string(), DEFAULT);
    }
}

#[test]
fn a_window_that_an_older_layout_lacks_joins_at_its_default_spot() {
    check_open(
        "h[0.6:view,0.4:tree]",
        "assets",
        "h[0.6:v[0.7:view,0.3:assets],0.4:tree]",
    );
    check_open(
        "h[0.6:view,0.4:tree]",
        "history",
        "h[0.6:view,0.4:tree+history!1]",
    );
    check_open(
        "tree;1,2,3,4:view",
        "assets",
        "v[0.7:tree,0.3:assets];1,2,3,4:view",
    );
    check_open("view", "stranger", "view;320,150,360,300:stranger");
}

#[test]
fn named_spots_are_tried_in_order() {
    check_open(
        "h[0.5:tree,0.5:view]",
        "search",
        "h[0.5:v[0.6:tree,0.4:search],0.5:view]",
    );
    check_open("view", "search", "v[0.1:search,0.9:view]");
    check_open("view", "options", "view;300,200,400,200:options");
}

#[test]
fn transient_windows_are_neither_written_nor_read() {
    let mut layout = rules().default_layout().clone();
    rules().open(&mut layout, "options", AREA);
    rules().open(&mut layout, "document:a b", AREA);
    assert!(layout.is_front("document:a b") && layout.is_floating("options"));
    assert_eq!(rules().write(&layout), DEFAULT);
    assert_eq!(
        rules().read(&layout.to_string()).unwrap().to_string(),
        DEFAULT
    );
}
