//! Animated values and transitions.

use halcyon::{Color, Easing, Harness, Id, Motion, PointerButton, Style, Transition, Ui, vec2};

use crate::steady::allocations;

/// The value at `time`, and whether another frame is wanted.
fn value_at(ui: &mut Ui, time: f64, target: f32) -> (f32, bool) {
    let mut value = 0.0;
    let output = ui.frame(vec2(99.0, 99.0), 1.0, time, |ui| {
        value = ui.animate(Id::new("value"), target, Motion::new(1.0, Easing::Linear));
    });
    (value, output.next_frame.is_some())
}

#[test]
fn a_value_moves_from_where_it_is_and_then_sleeps() {
    let ui = &mut Ui::new();
    assert_eq!(value_at(ui, 0.0, 4.0).0, 4.0);
    assert_eq!(value_at(ui, 1.0, 4.0), (4.0, false));
    let count = allocations(|| {
        assert_eq!(value_at(ui, 9000.0, 8.0), (4.0, true));
        assert_eq!(value_at(ui, 9000.25, f32::NAN), (5.0, true));
        assert_eq!(value_at(ui, 9000.5, 0.0), (6.0, true));
        assert_eq!(value_at(ui, 9001.0, 0.0), (3.0, true));
        assert_eq!(value_at(ui, 9001.5, 0.0), (0.0, false));
    });
    assert_eq!(count, 0);
    value_at(ui, 9002.0, 8.0);
    ui.set_reduced_motion(true);
    assert_eq!(value_at(ui, 9002.1, 8.0), (8.0, false));
    assert_eq!(value_at(ui, 9002.2, 2.0), (2.0, false));
}

#[test]
fn the_panel_recipe_front_loads_and_the_chrome_recipe_takes_240_ms() {
    let after = |motion, seconds| {
        let (mut ui, mut value) = (Ui::new(), 0.0);
        for (time, target) in [(0.0, 0.0), (1.0, 1.0), (1.0 + seconds, 1.0)] {
            let describe = |ui: &mut Ui| value = ui.animate(Id::new(0), target, motion);
            ui.frame(vec2(9.0, 9.0), 1.0, time, describe);
        }
        value
    };
    assert!(after(Motion::PANEL, 0.075) > 0.9);
    assert!(after(Motion::CHROME, 0.075) < 0.3);
    assert!(after(Motion::CHROME, 0.235) < 1.0);
    assert_eq!(after(Motion::CHROME, 0.241), 1.0);
}

#[test]
fn a_bar_slides_and_fades_in_and_takes_no_click_as_it_leaves() {
    let mut harness = Harness::new(vec2(200.0, 100.0), (false, 0), |ui, (open, clicks)| {
        Transition::chrome("bar", *open).show(ui, |ui| {
            ui.panel(Style::column().height(60.0), Color::WHITE, |ui| {
                *clicks += u32::from(ui.button("Play").clicked());
            });
        });
    });
    let ground = |ui: &Ui| {
        let first = ui.paint_list().primitives[0];
        (first.bounds.min.y, first.color[3])
    };
    assert!(!harness.shows("Play"));
    harness.state.0 = true;
    (0..8).for_each(|_| harness.frame());
    let (top, alpha) = ground(&harness.ui);
    assert!(
        (-35.0..-25.0).contains(&top) && (0.4..0.6).contains(&alpha),
        "{top} {alpha}"
    );
    harness.wait(1.0);
    assert_eq!(ground(&harness.ui), (0.0, 1.0));
    assert_eq!(harness.ui.output().next_frame, None);
    harness.click("Play");

    harness.state.0 = false;
    harness.frame();
    let point = harness.get("Play").rect.center();
    harness.send(halcyon::Event::PointerMoved(point));
    for pressed in [true, false] {
        let button = PointerButton::Primary;
        harness.send(halcyon::Event::Button { button, pressed });
    }
    (0..3).for_each(|_| harness.frame());
    assert_eq!(allocations(|| (0..5).for_each(|_| harness.frame())), 0);
    assert!(ground(&harness.ui).1 < 1.0);
    harness.wait(1.0);
    assert_eq!(harness.state.1, 1);
    assert!(harness.ui.paint_list().primitives.is_empty());
}
