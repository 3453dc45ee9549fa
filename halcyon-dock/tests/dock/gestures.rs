//! Drags of tabs, dividers and floating windows.

use halcyon_dock::{Destination, Edges, Grab, MAX_DEPTH, Point, Rect, Side};

use crate::desk::Desk;
use crate::spelling::nested;

const THREE: &str = "h[0.2:a,0.6:b,0.2:c]";

/// Drops a tab at a point. `indicator` is what showed just before.
#[track_caller]
fn check(before: &str, window: &str, at: (f32, f32), indicator: [f32; 4], after: &str) {
    let mut desk = Desk::new(before);
    let gesture = desk.hold(
        Grab::Tab(window),
        desk.tab(window).center(),
        &[(-99.0, -99.0), at],
    );
    let shown = gesture
        .torn(&desk.layout, &desk.solution)
        .unwrap()
        .offer
        .unwrap()
        .indicator;
    assert_eq!(
        [shown.x, shown.y, shown.width, shown.height].map(f32::round),
        indicator
    );
    gesture.end(&mut desk.layout, &desk.solution);
    assert_eq!(desk.layout.to_string(), after);
}

#[test]
fn a_drop_on_a_side_splits_that_pane_alone() {
    let after = "h[0.2:a,0.8:v[0.5:b,0.5:c]]";
    check(
        THREE,
        "c",
        (500.0, 560.0),
        [200.0, 300.0, 600.0, 300.0],
        after,
    );
}

#[test]
fn a_drop_at_the_rim_takes_the_whole_edge() {
    let after = "v[0.75:h[0.2:a,0.8:b],0.25:c]";
    check(
        THREE,
        "c",
        (500.0, 590.0),
        [0.0, 450.0, 1000.0, 150.0],
        after,
    );
    let after = "v[0.25:c,0.75:h[0.2:a,0.8:b]]";
    check(THREE, "c", (500.0, 3.0), [0.0, 0.0, 1000.0, 150.0], after);
}

#[test]
fn a_window_arrives_at_the_size_it_had_within_bounds() {
    check(
        THREE,
        "c",
        (5.0, 300.0),
        [0.0, 0.0, 200.0, 600.0],
        "h[0.2:c,0.2:a,0.6:b]",
    );
    let left = (100.0, 500.0);
    check(
        "a;0,0,300,90:b",
        "b",
        left,
        [0.0, 0.0, 300.0, 600.0],
        "h[0.3:b,0.7:a]",
    );
    check(
        "a;0,0,100,90:b",
        "b",
        left,
        [0.0, 0.0, 150.0, 600.0],
        "h[0.15:b,0.85:a]",
    );
    check(
        "a;0,0,900,90:b",
        "b",
        left,
        [0.0, 0.0, 500.0, 600.0],
        "h[0.5:b,0.5:a]",
    );
}

#[test]
fn a_drop_on_a_strip_or_a_middle_merges() {
    let strip = [200.0, 0.0, 600.0, 26.0];
    check(THREE, "c", (500.0, 300.0), strip, "h[0.2:a,0.8:b+c!1]");
    check(THREE, "c", (205.0, 13.0), strip, "h[0.2:a,0.8:c+b]");
    let float = [300.0, 300.0, 200.0, 200.0];
    let strip = [float[0], float[1], float[2], 26.0];
    check(
        "a+b;300,300,200,200:c",
        "b",
        (305.0, 400.0),
        strip,
        "a;300,300,200,200:c+b!1",
    );
}

#[test]
fn a_drop_with_nothing_to_dock_to_floats() {
    let after = "h[0.8:b,0.2:c];80,187,200,360:a";
    check(
        THREE,
        "a",
        (100.0, 200.0),
        [80.0, 187.0, 200.0, 360.0],
        after,
    );
    check(
        "a",
        "a",
        (500.0, -80.0),
        [400.0, 0.0, 600.0, 360.0],
        "-;400,0,600,360:a",
    );
    check(
        "-;400,0,600,360:a",
        "a",
        (3.0, 300.0),
        [0.0, 0.0, 1000.0, 600.0],
        "a",
    );
}

#[test]
fn a_tab_can_split_the_pane_that_it_came_from() {
    check(
        "a+b",
        "b",
        (900.0, 300.0),
        [500.0, 0.0, 500.0, 600.0],
        "h[0.5:a,0.5:b]",
    );
}

#[test]
fn a_tab_brought_back_to_its_strip_changes_nothing() {
    assert!(!Desk::new(THREE).drag_tab("b", &[(500.0, 300.0), (400.0, 15.0)]));
    assert!(!Desk::new("a+b").drag_tab("a", &[(500.0, 300.0), (20.0, 15.0)]));
}

#[test]
fn a_tab_reorders_live_and_does_not_flicker_past_a_wider_one() {
    let mut desk = Desk::new("a+a_much_longer_name+c");
    let mut gesture = desk.hold(Grab::Tab("a"), desk.tab("a").center(), &[]);
    let mut seen = Vec::new();
    for x in 21..400 {
        gesture.drag(&mut desk.layout, &desk.solution, Point::new(x as f32, 13.0));
        desk.solve();
        seen.push(desk.layout.to_string());
    }
    seen.dedup();
    let orders = [
        "a+a_much_longer_name+c",
        "a_much_longer_name+a+c!1",
        "a_much_longer_name+c+a!2",
    ];
    assert_eq!(seen, orders);
}

#[test]
fn a_tab_tears_only_outside_its_strip_and_past_the_threshold() {
    for (to, torn) in [
        ((900.0, 20.0), false),
        ((20.0, 27.0), false),
        ((20.0, 29.0), true),
    ] {
        let mut desk = Desk::new("a+b");
        let gesture = desk.hold(Grab::Tab("a"), Point::new(20.0, 25.0), &[to]);
        assert_eq!(
            gesture.torn(&desk.layout, &desk.solution).is_some(),
            torn,
            "{to:?}"
        );
    }
}

#[test]
fn a_divider_moves_its_two_neighbours_and_stops_at_their_floors() {
    let mut desk = Desk::new("h[0.2:a,0.6:wide,0.2:c]");
    assert!(desk.drag(Grab::Divider(0), Point::new(201.0, 50.0), &[(331.0, 90.0)]));
    assert_eq!(desk.layout.to_string(), "h[0.33:a,0.47:wide,0.2:c]");
    desk.drag(Grab::Divider(0), Point::new(330.0, 50.0), &[(990.0, 50.0)]);
    assert_eq!(desk.widths(), [500.0, 300.0, 200.0]);
    assert!(!desk.drag(
        Grab::Divider(0),
        Point::new(500.0, 50.0),
        &[(0.0, 0.0), (500.0, 0.0)]
    ));
}

#[test]
fn a_divider_follows_the_pointer_while_a_floor_holds_another_pane() {
    let mut desk = Desk::new("h[0.45:a,0.45:b,0.1:wide]");
    desk.drag(Grab::Divider(0), Point::new(350.0, 50.0), &[(360.0, 50.0)]);
    assert_eq!(desk.widths(), [360.0, 340.0, 300.0]);
}

#[test]
fn the_blank_strip_moves_and_raises_a_floating_window_and_never_docks_it() {
    let mut desk = Desk::new("a;100,100,200,150:b;400,100,200,150:c");
    desk.drag(Grab::Move("b"), Point::new(250.0, 110.0), &[(2.0, 310.0)]);
    assert_eq!(
        desk.layout.to_string(),
        "a;400,100,200,150:c;0,300,200,150:b"
    );
}

#[test]
fn resizing_moves_only_the_grabbed_edges_and_stops_at_the_floor() {
    let mut desk = Desk::new("a;100,100,400,200:wide");
    let corner = Grab::Resize("wide", Edges::Corner(Side::Left, Side::Top));
    desk.drag(corner, Point::new(100.0, 100.0), &[(900.0, -50.0)]);
    assert_eq!(desk.pane("wide").rect, Rect::new(200.0, 0.0, 300.0, 300.0));
}

#[test]
fn cancelling_puts_everything_back() {
    let mut desk = Desk::new("a+b+c");
    let gesture = desk.hold(
        Grab::Tab("b"),
        desk.tab("b").center(),
        &[(300.0, 9.0), (3.0, 300.0)],
    );
    gesture.cancel(&mut desk.layout);
    assert_eq!(desk.layout.to_string(), "a+b+c");
}

#[test]
fn no_split_is_offered_or_made_past_the_nesting_limit() {
    let mut desk = Desk::new(&(nested(MAX_DEPTH) + ";0,0,100,60:new"));
    let split = Destination::Split {
        neighbor: "last",
        side: Side::Left,
        share: 0.5,
    };
    assert!(!desk.layout.place("new", split));
    desk.drag_tab("new", &[(3.0, 300.0)]);
    assert_eq!(
        desk.layout.pane_of("new").unwrap().1.windows(),
        ["w0", "new"]
    );
}
