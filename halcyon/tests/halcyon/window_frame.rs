//! Free-standing windows, worked with real input events.

use halcyon::{Cursor, Harness, PointerButton, Rect, Role, WindowFrame, vec2};

const ROOM: Rect = Rect::new(0.0, 40.0, 800.0, 560.0);
const OPENED: Rect = Rect::new(250.0, 220.0, 300.0, 200.0);

/// A resizable window under a 40 pixel bar. The state says whether it is open.
fn options() -> Harness<'static, bool> {
    Harness::new(vec2(800.0, 600.0), true, |ui, open| {
        let window = WindowFrame::new("options", "Options").size(vec2(300.0, 200.0));
        let window = window.min_size(vec2(200.0, 100.0)).within(ROOM);
        window
            .resizable()
            .collapsible()
            .show(ui, open, |ui| ui.label("Body"));
    })
}

#[track_caller]
fn window<State>(harness: &Harness<State>, title: &str) -> Rect {
    let mut widgets = harness.ui.widgets();
    widgets
        .find(|widget| (widget.role, widget.label) == (Role::Window, title))
        .unwrap()
        .rect
}

#[test]
fn it_drags_by_its_title_bar_and_never_under_the_bar() {
    let mut harness = options();
    assert_eq!(window(&harness, "Options"), OPENED);
    harness.drag(vec2(270.0, 232.0), vec2(170.0, 5.0));
    assert_eq!(
        window(&harness, "Options"),
        Rect::new(150.0, 40.0, 300.0, 200.0)
    );
    harness.drag(vec2(300.0, 150.0), vec2(400.0, 300.0));
    assert_eq!(
        window(&harness, "Options").min,
        vec2(150.0, 40.0),
        "the body is no handle"
    );
}

#[test]
fn only_the_grabbed_edge_moves_and_it_stops_at_the_minimum_and_the_bar() {
    let mut harness = options();
    harness.drag(vec2(247.0, 300.0), vec2(700.0, 350.0));
    assert_eq!(
        window(&harness, "Options"),
        Rect::new(350.0, 220.0, 200.0, 200.0)
    );
    harness.drag(vec2(450.0, 219.0), vec2(450.0, 0.0));
    assert_eq!(
        window(&harness, "Options"),
        Rect::new(350.0, 40.0, 200.0, 380.0)
    );
}

#[test]
fn the_pointer_tells_edges_from_corners() {
    let mut harness = options();
    for (position, cursor) in [
        (vec2(552.0, 300.0), Cursor::ResizeHorizontal),
        (vec2(400.0, 422.0), Cursor::ResizeVertical),
        (vec2(552.0, 417.0), Cursor::ResizeFalling),
        (vec2(253.0, 422.0), Cursor::ResizeRising),
        (vec2(400.0, 300.0), Cursor::Arrow),
    ] {
        harness.move_to(position);
        assert_eq!(harness.ui.output().cursor, cursor, "{position}");
    }
}

#[test]
fn folded_it_is_a_title_bar_without_grips_that_still_closes() {
    let mut harness = options();
    harness.click("Fold Options");
    assert!(!harness.shows("Body"));
    harness.drag(vec2(552.0, 235.0), vec2(700.0, 235.0));
    assert_eq!(
        window(&harness, "Options"),
        Rect::new(250.0, 220.0, 300.0, 26.0)
    );
    harness.click("Unfold Options");
    assert_eq!(window(&harness, "Options"), OPENED);
    harness.click("Fold Options");
    harness.click("Close Options");
    assert!(!harness.state);
}

#[test]
fn it_reopens_in_the_middle_unfolded_at_the_size_that_was_chosen() {
    let mut harness = options();
    harness.drag(vec2(552.0, 422.0), vec2(652.0, 462.0));
    harness.click("Fold Options");
    harness.press("escape");
    assert!(!harness.state);
    harness.state = true;
    harness.settle();
    assert_eq!(
        window(&harness, "Options"),
        Rect::new(200.0, 200.0, 400.0, 240.0)
    );
}

#[test]
fn by_default_it_fits_its_content_and_has_no_grips_or_fold_box() {
    let mut harness = Harness::new(vec2(800.0, 600.0), true, |ui, open| {
        WindowFrame::new(0, "About").show(ui, open, |ui| {
            ui.label("A line of text, wider than the least window")
        });
    });
    let before = window(&harness, "About");
    let text = harness
        .get("A line of text, wider than the least window")
        .rect;
    assert_eq!(before.max - text.max, vec2(10.0, 10.0));
    assert!(before.center().abs_diff_eq(vec2(400.0, 300.0), 1.0));
    assert!(!harness.shows("Fold About"));
    harness.drag(before.max, before.max + 50.0);
    harness.drag(before.min + 12.0, before.min + 42.0);
    assert_eq!(
        window(&harness, "About"),
        before.translate(vec2(30.0, 30.0))
    );
}

#[test]
fn a_press_raises_a_window_and_escape_closes_only_the_topmost() {
    let mut harness = Harness::new(vec2(800.0, 600.0), [true; 3], |ui, [wide, tall, kept]| {
        WindowFrame::new(0, "Wide")
            .size(vec2(600.0, 200.0))
            .show(ui, wide, |_| {});
        WindowFrame::new(1, "Tall")
            .size(vec2(200.0, 500.0))
            .show(ui, tall, |_| {});
        WindowFrame::new(2, "Kept")
            .ignore_escape()
            .show(ui, kept, |_| {});
    });
    harness.click_at(vec2(150.0, 300.0), PointerButton::Primary);
    let windows = harness
        .ui
        .widgets()
        .filter(|widget| widget.role == Role::Window);
    assert_eq!(
        windows.map(|widget| widget.label).collect::<Vec<_>>(),
        ["Tall", "Kept", "Wide"]
    );
    for expected in [
        [false, true, true],
        [false, false, true],
        [false, false, true],
    ] {
        harness.press("escape");
        assert_eq!(harness.state, expected);
    }
}

#[test]
fn it_is_under_the_pointer_in_the_frame_that_moves_or_sizes_it() {
    let moved = Rect::new(290.0, 250.0, 300.0, 200.0);
    let sized = Rect::new(250.0, 220.0, 340.0, 230.0);
    for (grip, expected) in [(vec2(350.0, 232.0), moved), (OPENED.max, sized)] {
        let mut harness = options();
        harness.move_to(grip);
        harness.set_button(PointerButton::Primary, true);
        harness.send(halcyon::Event::PointerMoved(grip + vec2(40.0, 30.0)));
        harness.frame();
        assert_eq!(window(&harness, "Options"), expected);
        harness.send(halcyon::Event::WindowFocus(false));
        harness.settle();
        assert_eq!(
            window(&harness, "Options"),
            OPENED,
            "a cancelled drag goes back"
        );
    }
}

#[test]
fn its_boxes_rest_in_the_well_and_only_the_close_box_goes_red() {
    let mut harness = options();
    let theme = harness.ui.theme().clone();
    let fill = |harness: &Harness<bool>, label: &str| {
        let rect = harness.get(label).rect;
        let mut primitives = harness.ui.paint_list().primitives.iter();
        let [red, green, blue, _] = primitives.find(|quad| quad.bounds == rect).unwrap().color;
        [red, green, blue]
    };
    for (label, lit) in [
        ("Close Options", theme.danger),
        ("Fold Options", theme.accent),
    ] {
        assert_eq!(
            fill(&harness, label),
            [theme.well.red, theme.well.green, theme.well.blue]
        );
        harness.hover(label);
        assert_eq!(fill(&harness, label), [lit.red, lit.green, lit.blue]);
    }
}
