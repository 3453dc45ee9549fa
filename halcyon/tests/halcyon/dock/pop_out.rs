//! Dock windows in windows of the operating system.

use halcyon::PointerButton::{Middle, Secondary};
use halcyon::{Event, Harness, Rect, Vec2, vec2};

use super::{Desk, desk, tab};
use crate::steady::allocations;

const FLOATING: &str = "view;600,300,320,226:fields+tree";
const POPPED: &str = "view;600,300,320,226[320,226]:fields+tree";

fn titles<'a>(harness: &'a Harness<Desk>) -> Vec<&'a str> {
    let windows = harness.ui.system_windows().iter();
    windows.map(|window| window.title()).collect()
}

#[test]
fn a_floating_window_pops_out_and_comes_back_by_its_button_or_by_closing_with_nothing_lost() {
    for by_closing in [false, true] {
        let mut harness = desk(FLOATING);
        harness.click("fields 0");
        harness.click("Pop out FIELDS");
        assert!(!harness.shows("fields 1"));
        harness.enter("FIELDS");
        harness.click("fields 1");
        if by_closing {
            harness.enter("FIELDS").request_close();
            harness.settle();
        } else {
            harness.click("Bring back FIELDS");
        }
        assert!(titles(&harness).is_empty());
        assert_eq!(
            harness.get("fields 2").rect,
            Rect::new(600.0, 326.0, 320.0, 200.0)
        );
        assert_eq!(harness.state.stored, [POPPED, FLOATING]);
    }
}

#[test]
fn a_tabs_menu_pops_out_that_tab_alone_and_brings_it_back() {
    let mut harness = desk("");
    harness.click("tree 0");
    harness.click_at(tab(&harness, "TREE"), Secondary);
    harness.click("Pop Out");
    assert!(harness.shows("history 0"));
    harness.enter("TREE");
    assert!(harness.shows("tree 1"));
    harness.secondary_click("TREE");
    assert!(!harness.shows("Pop Out"));
    harness.click("Bring Back");
    assert!(harness.state.dock.layout().is_floating("tree") && harness.shows("tree 1"));
}

#[test]
fn a_body_is_told_its_rectangle_in_its_own_window_and_the_place_is_stored_at_rest() {
    let mut harness = desk(POPPED);
    let window = harness.enter("FIELDS");
    window.resize(vec2(1000.0, 801.0), 2.0);
    window.set_position(vec2(-1500.0, 40.0));
    harness.frame();
    let body = Rect::new(0.0, 26.0, 500.0, 374.5);
    assert_eq!(harness.get("fields 0").rect, body);
    assert_eq!(harness.state.dock.body_rect("fields"), Some(body));
    assert!(harness.state.stored.is_empty());
    harness.wait(1.0);
    let stored = "view;600,300,320,226[500,401,-1500,40]:fields+tree";
    assert_eq!(harness.state.stored, [stored]);

    harness.enter("FIELDS").resize(Vec2::ZERO, 2.0);
    harness.settle();
    assert_eq!(
        harness.state.dock.spelling(),
        stored,
        "minimising keeps the size"
    );

    let mut restarted = desk(stored);
    let window = restarted.enter("FIELDS");
    assert_eq!(window.size(), vec2(500.0, 401.0));
    assert_eq!(window.position(), Some(vec2(-1500.0, 40.0)));
}

#[test]
fn its_tabs_switch_and_close_and_the_last_takes_the_window_with_it() {
    let mut harness = desk(POPPED);
    let id = harness.enter("FIELDS").id();
    harness.click("TREE");
    assert_eq!(harness.enter("TREE").id(), id);
    harness.click("tree 0");
    harness.click_at(harness.get("FIELDS").rect.center(), Middle);
    harness.enter("TREE");
    assert!(harness.shows("tree 1"));
    harness.click_at(harness.get("TREE").rect.center(), Middle);
    assert!(titles(&harness).is_empty());
    assert_eq!(harness.state.dock.spelling(), "view");
}

#[test]
fn focusing_a_popped_out_window_raises_it_once() {
    let mut harness = desk(POPPED);
    harness.state.dock.focus("tree");
    for expected in [true, false] {
        harness.frame();
        assert_eq!(harness.enter("TREE").wants_raising(), expected);
    }
}

#[test]
fn a_window_that_the_host_forbids_stays_and_keeps_its_pane_with_it() {
    let mut harness = desk("tree;600,300,320,226[320,226]:fields+view");
    assert!(titles(&harness).is_empty());
    assert!(harness.shows("fields 0") && !harness.shows("Pop out FIELDS"));
    harness.click_at(tab(&harness, "VIEW"), Secondary);
    assert!(harness.shows("Close") && !harness.shows("Pop Out"));
}

#[test]
fn a_host_without_system_windows_floats_them_and_offers_nothing() {
    let mut harness = desk(POPPED);
    harness.ui.set_supports_system_windows(false);
    harness.settle();
    assert!(titles(&harness).is_empty());
    assert!(harness.shows("fields 0") && !harness.shows("Pop out FIELDS"));
    harness.click_at(tab(&harness, "FIELDS"), Secondary);
    assert!(harness.shows("Close") && !harness.shows("Pop Out"));
}

#[test]
fn hovering_in_it_allocates_nothing_and_leaves_the_main_picture_alone() {
    let mut harness = desk(POPPED);
    harness.enter("FIELDS");
    let sweep = |harness: &mut Harness<Desk>| {
        for step in 0..30 {
            harness.send(Event::PointerMoved(vec2(step as f32 * 5.0, 12.0)));
            harness.frame();
        }
    };
    sweep(&mut harness);
    let revision = harness.ui.paint_list().revision;
    assert_eq!(allocations(|| sweep(&mut harness)), 0);
    assert_eq!(harness.ui.paint_list().revision, revision);
    harness.settle();
    assert_eq!(harness.ui.output().next_frame, None);
}
