//! Scroll areas, lists and their rows.

use halcyon::{
    Event, Harness, List, Mark, PointerButton, Rect, Role, Row, ScrollArea, Style, Vec2, icons,
    vec2,
};

const WINDOW: Vec2 = vec2(300.0, 200.0);

fn rows<State>(harness: &Harness<State>) -> Vec<(String, Rect)> {
    let rows = harness
        .ui
        .widgets()
        .filter(|widget| widget.role == Role::ListItem);
    rows.map(|row| (row.label.to_owned(), row.rect)).collect()
}

fn list(count: usize) -> Harness<'static, Option<usize>> {
    Harness::new(WINDOW, None, move |ui, wanted| {
        List::new("rows", count)
            .scroll_to(wanted.take())
            .show(ui, |ui, index| {
                ui.add(Row::new(format_args!("{index}")));
            });
    })
}

#[test]
fn ten_million_rows_stay_on_whole_pixels_to_the_end() {
    for scale in [1.0, 1.25, 1.5] {
        let mut harness = list(10_000_000);
        harness.resize(WINDOW, scale);
        harness.state = Some(9_999_999);
        harness.settle();
        assert_eq!(harness.get("9999999").rect.max.y, WINDOW.y);

        harness.move_to(WINDOW / 2.0);
        for step in 1..20 {
            harness.wheel(1.0 / 15.0);
            let rect = harness.get("9999992").rect.scale(scale);
            assert!(
                (rect.min.y - (40.0 + 4.0 * step as f32) * scale).abs() < 0.01,
                "{rect:?} at {scale}"
            );
            assert!((rect.height() - 20.0 * scale).abs() < 0.01);
        }
    }
}

#[test]
fn a_touchpads_fractions_of_a_pixel_move_the_last_rows_by_whole_ones_and_never_back() {
    for scale in [1.0, 1.25, 1.5] {
        let mut harness = list(10_000_000);
        harness.resize(WINDOW, scale);
        harness.state = Some(9_999_999);
        harness.settle();
        harness.move_to(WINDOW / 2.0);
        let top = |harness: &Harness<_>| harness.get("9999992").rect.min.y * scale;
        let (start, mut last) = (top(&harness), top(&harness));
        for _ in 0..40 {
            harness.send(halcyon::Event::Scroll(vec2(0.0, 0.37)));
            harness.settle();
            let now = top(&harness);
            assert!(
                (now - now.round()).abs() < 0.01 && now >= last,
                "{last} to {now} at {scale}"
            );
            last = now;
        }
        assert!(
            (last - start - 40.0 * 0.37 * scale).abs() <= 1.0,
            "{start} to {last} at {scale}"
        );
    }
}

#[test]
fn dragging_the_bar_reaches_the_last_row() {
    let mut harness = list(1_000_000);
    harness.drag(vec2(296.0, 10.0), vec2(296.0, 400.0));
    assert_eq!(rows(&harness).last().unwrap().0, "999999");
}

#[test]
fn a_list_fills_a_window_in_the_frame_that_it_grows() {
    let mut harness = list(1000);
    assert_eq!(rows(&harness).len(), 10);
    harness.resize(vec2(300.0, 600.0), 1.0);
    harness.frame();
    assert_eq!(rows(&harness).len(), 30);
}

#[test]
fn a_log_follows_its_end_until_it_is_scrolled_away() {
    let mut harness = Harness::new(WINDOW, 50, |ui, count| {
        List::new("log", *count).follow_end().show(ui, |ui, index| {
            ui.add(Row::new(format_args!("{index}")));
        });
    });
    assert!(harness.shows("49"));
    harness.state = 80;
    harness.move_to(WINDOW / 2.0);
    assert!(harness.shows("79"));
    harness.wheel(1.0);
    harness.state = 90;
    harness.settle();
    assert_eq!(rows(&harness).last().unwrap().0, "76");
}

#[test]
fn a_rows_chevron_and_marks_are_not_clicks_on_the_row() {
    let mut harness = Harness::new(WINDOW, Vec::new(), |ui, log| {
        let marks = [Mark::new(icons::CUBE), Mark::new(icons::EYE).button("Hide")];
        let row = ui.add(Row::new("Props").indent(1).fold(Some(false)).marks(&marks));
        if row.clicked() || row.toggled || row.mark.is_some() {
            log.push((row.clicked(), row.toggled, row.mark));
        }
    });
    for label in ["Props", "Expand", "Hide"] {
        harness.click(label);
    }
    assert_eq!(
        harness.state,
        [
            (true, false, None),
            (false, true, None),
            (false, false, Some(1))
        ]
    );
}

#[test]
fn an_area_scrolls_keeps_its_place_while_hidden_and_follows_the_focus() {
    let mut harness = Harness::new(WINDOW, true, |ui, shown| {
        if *shown {
            ui.scroll(|ui| (0..30).for_each(|index| _ = ui.button(format_args!("{index}"))));
        }
    });
    harness.move_to(WINDOW / 2.0);
    harness.wheel(-100.0);
    assert_eq!(harness.get("29").rect.max.y, WINDOW.y);
    for shown in [false, true] {
        harness.state = shown;
        harness.frame();
    }
    assert!(harness.shows("29") && !harness.shows("0"));
    harness.press("tab");
    assert_eq!(harness.get("0").rect.min.y, 0.0);
}

#[test]
fn the_wheel_goes_to_the_innermost_area_that_can_scroll() {
    let mut harness = Harness::new(WINDOW, (), |ui, ()| {
        ui.scroll(|ui| {
            List::new("inner", 100)
                .style(Style::new().height(100.0))
                .show(ui, |ui, index| {
                    ui.add(Row::new(format_args!("{index}")));
                });
            ui.button("Below");
            ui.space(500.0);
        });
    });
    harness.hover("2");
    harness.wheel(-1.0);
    assert_eq!(
        (
            rows(&harness)[0].0.as_str(),
            harness.get("Below").rect.min.y
        ),
        ("3", 100.0)
    );
    harness.hover("Below");
    harness.wheel(-1.0);
    assert_eq!(harness.get("Below").rect.min.y, 40.0);
}

#[test]
fn rows_follow_a_dragged_bar_in_the_same_frame() {
    let mut harness = list(1000);
    harness.move_to(vec2(296.0, 10.0));
    harness.set_button(PointerButton::Primary, true);
    harness.send(Event::PointerMoved(vec2(296.0, 98.0)));
    harness.frame();
    assert_eq!(rows(&harness)[0].0, "495");
}

#[test]
fn keys_move_the_current_row_and_enter_is_no_click_on_the_blank() {
    let mut harness = Harness::new(WINDOW, (None, None), |ui, (current, activated)| {
        let list = List::new("rows", 100)
            .current(*current)
            .show(ui, |ui, index| {
                ui.add(Row::new(format_args!("{index}")));
            });
        assert!(!list.clicked());
        (*current, *activated) = (list.moved_to.or(*current), list.activated.or(*activated));
    });
    harness.press("tab");
    for (key, row) in [
        ("down", 0),
        ("pagedown", 9),
        ("end", 99),
        ("down", 99),
        ("up", 98),
    ] {
        harness.press(key);
        assert!(
            harness.state == (Some(row), None) && harness.shows(&row.to_string()),
            "{key}"
        );
    }
    harness.press("enter");
    assert_eq!(harness.state.1, Some(98));
}

#[test]
fn keys_scroll_a_list_that_has_no_cursor() {
    let mut harness = list(100);
    for (key, top) in [
        ("tab", "0"),
        ("down", "1"),
        ("pagedown", "10"),
        ("end", "90"),
    ] {
        harness.press(key);
        assert_eq!(rows(&harness)[0].0, top);
    }
}

#[test]
fn an_area_scrolls_sideways_by_wheel_bar_and_focus() {
    let mut harness = Harness::new(WINDOW, (), |ui, ()| {
        ScrollArea::new().horizontal().show(ui, |ui| {
            ui.row(|ui| (0..30).for_each(|index| _ = ui.button(format_args!("{index}"))));
        });
    });
    harness.move_to(WINDOW / 2.0);
    let start = harness.get("5").rect.min.x;
    harness.wheel(-1.0);
    assert_eq!(harness.get("5").rect.min.x, start - 60.0);
    harness.drag(vec2(60.0, 196.0), vec2(400.0, 196.0));
    assert_eq!(harness.get("29").rect.max.x, WINDOW.x);
    harness.press("tab");
    assert_eq!(harness.get("0").rect.min.x, 0.0);
}
