//! Fingers tap, hold, scroll, drag and pinch.

use halcyon::TouchPhase::{Cancelled, Ended, Moved, Started};
use halcyon::{
    Event, Harness, PointerButton, Rect, Response, Role, Row, Sense, Style, Touch, TouchOptions,
    Vec2, vec2,
};

const WINDOW: Vec2 = vec2(400.0, 300.0);

/// Two small neighbours, and a thin divider on the rim of a large pad. It logs presses.
fn targets() -> Harness<'static, Vec<&'static str>> {
    Harness::new(WINDOW, Vec::new(), |ui, log| {
        for (name, rect) in [
            ("left", Rect::new(50.0, 50.0, 16.0, 16.0)),
            ("right", Rect::new(68.0, 50.0, 16.0, 16.0)),
            ("pad", Rect::new(205.0, 0.0, 195.0, 300.0)),
            ("divider", Rect::new(200.0, 0.0, 5.0, 300.0)),
        ] {
            let node = ui.node(Role::Button, Style::new().at(rect), Sense::DRAG);
            if node.response().clicked() {
                log.push(name);
            }
        }
    })
}

/// A view that takes drags and the wheel, and every response that it gave.
fn viewport() -> Harness<'static, Vec<Response>> {
    Harness::new(WINDOW, Vec::new(), |ui, responses| {
        let node = ui.node(
            Role::Canvas,
            Style::new().grow(1.0),
            Sense::DRAG | Sense::WHEEL,
        );
        responses.push(node.response());
    })
}

fn count(harness: &Harness<Vec<Response>>, happened: fn(&Response) -> bool) -> usize {
    harness
        .state
        .iter()
        .filter(|response| happened(response))
        .count()
}

fn total(harness: &Harness<Vec<Response>>, part: fn(&Response) -> Vec2) -> Vec2 {
    harness.state.iter().map(part).sum()
}

/// Rows that can be dragged and have a menu.
fn rows() -> Harness<'static, Vec<String>> {
    Harness::new(WINDOW, Vec::new(), |ui, log| {
        ui.list("rows", 1000, |ui, index| {
            let row = ui.add(Row::new(format_args!("Row {index}")).draggable());
            for (happened, verb) in [(row.pressed(), "press"), (row.drag_started(), "drag")] {
                if happened {
                    log.push(format!("{verb} {index}"));
                }
            }
            row.context_menu(ui, |ui| _ = ui.menu_item(format_args!("Rename {index}")));
        });
    })
}

fn first_row(harness: &Harness<Vec<String>>) -> usize {
    let mut labels = harness.ui.widgets().map(|widget| widget.label);
    labels
        .find_map(|label| label.strip_prefix("Row ")?.parse().ok())
        .unwrap()
}

fn flick(harness: &mut Harness<Vec<String>>) {
    harness.touch(0, Started, vec2(100.0, 250.0));
    for y in [220.0, 190.0, 160.0, 130.0] {
        harness.touch(0, Moved, vec2(100.0, y));
    }
    harness.touch(0, Ended, vec2(100.0, 130.0));
}

#[test]
fn a_near_miss_reaches_the_nearest_widget_but_not_across_a_neighbour() {
    for (x, y, expected) in [
        (40.0, 58.0, Some("left")),
        (30.0, 58.0, None),
        (65.0, 58.0, Some("left")),
        (69.0, 58.0, Some("right")),
        (72.0, 75.0, Some("right")),
        (185.0, 150.0, Some("divider")),
        (215.0, 150.0, Some("divider")),
        (230.0, 150.0, Some("pad")),
    ] {
        let mut harness = targets();
        harness.tap_at(vec2(x, y));
        assert_eq!(harness.state, expected.as_slice(), "at {x}, {y}");
    }
}

#[test]
fn nothing_widens_for_a_mouse_or_with_a_target_of_zero() {
    let mut harness = targets();
    harness.tap_at(vec2(40.0, 58.0));
    assert_eq!(harness.ui.input().touch_target(), 44.0);
    harness.click_at(vec2(40.0, 58.0), PointerButton::Primary);
    assert!(!harness.ui.input().is_touch());
    harness
        .ui
        .set_touch_options(TouchOptions::default().target(0.0));
    harness.tap_at(vec2(40.0, 58.0));
    assert_eq!(harness.state, ["left"]);
}

#[test]
fn a_still_hold_opens_the_menu_of_its_row_and_presses_nothing() {
    let mut harness = rows();
    let point = harness.get("Row 3").rect.center();
    harness.touch(0, Started, point);
    harness.touch(0, Moved, point + vec2(3.0, 3.0));
    harness.wait(0.3);
    assert!(!harness.shows("Rename 3"));
    assert!(
        harness.ui.output().next_frame.is_some(),
        "the hold must wake the host"
    );
    harness.wait(0.3);
    harness.touch(0, Ended, point);
    harness.settle();
    assert!(harness.shows("Rename 3"));
    assert!(harness.state.is_empty());
}

#[test]
fn a_hold_is_no_tap_and_two_taps_are_a_double_click() {
    let mut harness = viewport();
    harness.hold_at(vec2(100.0, 100.0), 1.0);
    assert_eq!(count(&harness, Response::secondary_clicked), 1);
    assert_eq!(count(&harness, Response::clicked), 0);
    harness.tap_at(vec2(100.0, 100.0));
    harness.tap_at(vec2(110.0, 105.0));
    assert_eq!(count(&harness, Response::double_clicked), 1);
}

#[test]
fn a_list_follows_the_finger_and_a_scroll_is_neither_press_nor_hold() {
    let mut harness = rows();
    let before = harness.get("Row 10").rect.min.y;
    harness.touch(0, Started, vec2(100.0, 250.0));
    harness.touch(0, Moved, vec2(105.0, 150.0));
    harness.wait(2.0);
    harness.touch(0, Ended, vec2(105.0, 150.0));
    harness.wait(2.0);
    assert_eq!(harness.get("Row 10").rect.min.y, before - 100.0);
    assert!(harness.ui.widgets().all(|widget| widget.role != Role::Menu));
    assert!(harness.state.is_empty());
}

#[test]
fn a_row_takes_a_tap_and_a_sideways_drag() {
    let mut harness = rows();
    harness.tap("Row 2");
    let point = harness.get("Row 5").rect.center();
    harness.swipe(point, point + vec2(80.0, 20.0));
    assert_eq!(harness.state, ["press 2", "press 5", "drag 5"]);
    assert_eq!(first_row(&harness), 0);
}

#[test]
fn a_fling_coasts_to_rest_or_is_caught_without_a_tap() {
    let (mut free, mut caught) = (rows(), rows());
    flick(&mut free);
    let lifted_at = first_row(&free);
    free.wait(5.0);
    assert!(first_row(&free) > lifted_at + 10);
    assert_eq!(free.ui.output().next_frame, None);

    flick(&mut caught);
    caught.tap_at(vec2(100.0, 100.0));
    caught.wait(5.0);
    assert!(first_row(&caught) <= lifted_at + 3);
    assert!(caught.state.is_empty());
}

#[test]
fn a_drag_widget_in_a_scroll_area_keeps_its_finger_and_a_button_does_not() {
    let mut harness = Harness::new(WINDOW, (Vec2::ZERO, 0), |ui, (dragged, clicks)| {
        ui.scroll(|ui| {
            let handle = ui
                .node(Role::Slider, Style::new().height(200.0), Sense::DRAG)
                .response();
            *dragged += handle.drag_delta();
            *clicks += u32::from(ui.button("Apply").clicked());
            ui.space(1000.0);
        });
    });
    let button = harness.get("Apply").rect.center();
    harness.swipe(vec2(100.0, 150.0), vec2(100.0, 50.0));
    assert_eq!(harness.get("Apply").rect.center(), button);
    harness.swipe(button, button - vec2(0.0, 60.0));
    assert_eq!(harness.get("Apply").rect.center().y, button.y - 60.0);
    assert_eq!(harness.state, (vec2(0.0, -100.0), 0));
}

#[test]
fn a_second_finger_neither_stops_nor_inherits_a_widgets_drag() {
    for (scrolls, keeps) in [(false, false), (true, false), (true, true)] {
        let mut harness = Harness::new(WINDOW, (Vec2::ZERO, 0), move |ui, (dragged, holds)| {
            let mut slider = |ui: &mut halcyon::Ui| {
                let style = Style::new().height(200.0);
                let handle = ui.node(Role::Slider, style, Sense::DRAG).response();
                *dragged += handle.drag_delta();
                *holds += u32::from(handle.button(PointerButton::Secondary).pressed());
                if keeps && handle.pressed() {
                    ui.keep_finger();
                }
            };
            match scrolls {
                true => ui.scroll(slider),
                false => slider(ui),
            }
        });
        harness.touch(0, Started, vec2(100.0, 100.0));
        match keeps {
            true => harness.wait(0.7),
            false => harness.touch(0, Moved, vec2(120.0, 100.0)),
        }
        harness.touch(1, Started, vec2(200.0, 150.0));
        harness.touch(0, Moved, vec2(140.0, 100.0));
        harness.touch(0, Ended, vec2(140.0, 100.0));
        harness.touch(1, Moved, vec2(200.0, 50.0));
        harness.touch(1, Ended, vec2(200.0, 50.0));
        assert_eq!(harness.state, (vec2(40.0, 0.0), 0), "{scrolls} {keeps}");
    }
}

#[test]
fn two_fingers_pan_and_pinch_and_neither_drag_nor_click() {
    let mut harness = viewport();
    harness.pinch(
        (vec2(150.0, 100.0), vec2(100.0, 140.0)),
        (vec2(250.0, 100.0), vec2(300.0, 140.0)),
    );
    let spread: f32 = harness.state.iter().map(Response::pinch).sum();
    let zoom: f32 = harness.state.iter().map(Response::zoom).product();
    assert_eq!(total(&harness, Response::pan), vec2(0.0, 40.0));
    assert!((spread - 100.0).abs() < 0.01 && (zoom - 2.0).abs() < 0.001);
    assert_eq!(
        count(&harness, |r| r.dragged()
            || r.clicked()
            || r.context_clicked()),
        0
    );
}

#[test]
fn lifting_either_finger_of_a_pinch_does_not_jump() {
    let ends = [vec2(60.0, 100.0), vec2(340.0, 200.0)];
    for (lifted, kept) in [(0, 1), (1, 0)] {
        let mut harness = viewport();
        harness.touch(0, Started, vec2(100.0, 100.0));
        harness.touch(0, Moved, vec2(120.0, 100.0));
        harness.touch(1, Started, vec2(300.0, 200.0));
        harness.touch(0, Moved, ends[0]);
        harness.touch(1, Moved, ends[1]);
        harness.touch(lifted as u64, Ended, ends[lifted]);
        harness.touch(kept as u64, Moved, ends[kept] + vec2(0.0, 5.0));
        assert_eq!(total(&harness, Response::drag_delta), vec2(20.0, 5.0));
    }
}

#[test]
fn any_run_of_touches_leaves_nothing_held_once_the_fingers_are_up() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut harness = rows();
        for _ in 0..40 {
            let phase = random.choice([Started, Started, Moved, Moved, Moved, Ended, Cancelled]);
            harness.send(Event::Touch(Touch {
                finger: random.u64(0..3),
                phase: phase.unwrap(),
                position: vec2(random.f32(), random.f32()) * WINDOW,
            }));
            match random.u8(0..12) {
                0 => harness.wait(0.6),
                1..4 => harness.frame(),
                _ => {}
            }
        }
        for finger in 0..3 {
            harness.touch(finger, Ended, Vec2::ZERO);
        }
        harness.wait(10.0);
        let input = harness.ui.input();
        assert!(
            !input.any_button_down() && input.pointer().is_none(),
            "seed {seed}"
        );
        assert_eq!(harness.ui.output().next_frame, None, "seed {seed}");
    }
}

#[test]
fn a_tooltip_shows_on_contact_and_goes_with_the_finger() {
    let mut harness = Harness::new(WINDOW, (), |ui, ()| {
        _ = ui.button("Bake").tooltip(ui, "Slow")
    });
    let point = harness.get("Bake").rect.center();
    harness.touch(0, Started, point);
    assert!(harness.shows("Slow"));
    harness.touch(0, Ended, point);
    assert!(!harness.shows("Slow"));
}
