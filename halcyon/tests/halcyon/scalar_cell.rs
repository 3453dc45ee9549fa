//! The number field, through real input events, and its formatter and arithmetic.

use halcyon::{
    App, Cursor, Event, Face, Modifiers, Number, PointerMode, PrimitiveKind, ScalarCell, Style, Ui,
    evaluate, vec2,
};

use crate::typist::Typist;

struct Row {
    value: f64,
    make: fn(f64) -> ScalarCell<'static>,
    log: Vec<String>,
}

impl App for Row {
    fn frame(&mut self, ui: &mut Ui) {
        let cell = ui.add((self.make)(self.value).label("Cell"));
        self.value = cell.changed().unwrap_or(self.value);
        self.log.extend(cell.began().then(|| "began".into()));
        self.log
            .extend(cell.changed().map(|value| format!("changed {value}")));
        self.log
            .extend(cell.committed().map(|value| format!("committed {value}")));
        self.log
            .extend(cell.cancelled().then(|| "cancelled".into()));
        ui.button("Elsewhere");
    }
}

fn row(value: f64, make: fn(f64) -> ScalarCell<'static>) -> Typist<Row> {
    let log = Vec::new();
    Typist::new(Row { value, make, log })
}

fn axis(value: f64) -> ScalarCell<'static> {
    ScalarCell::new(value).axis(0)
}

/// Presses the handle and drags it through each distance from there.
fn scrub(typist: &mut Typist<Row>, distances: &[f32]) {
    typist.move_to(vec2(4.0, 10.0));
    typist.button(true);
    for distance in distances {
        typist.move_to(vec2(4.0 + distance, 10.0));
    }
}

#[test]
fn numbers_are_spelled_without_trailing_zeros() {
    for (value, decimals, text) in [
        (0.0, 2, "0"),
        (-0.001, 2, "0"),
        (0.5, 2, "0.5"),
        (2400.0, 2, "2400"),
        (f64::from(1.4_f32), 3, "1.4"),
        (-0.057, 2, "-0.06"),
        (9.999, 2, "10"),
        (1e14, 9, "100000000000000"),
        (-1.5e30, 2, "-1.5e30"),
        (f64::NAN, 2, "NaN"),
    ] {
        assert_eq!(Number::new(value, decimals).to_string(), text);
    }
}

#[test]
fn every_spelling_reads_back_as_the_rounded_number() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let value = (random.f64() - 0.5) * 10_f64.powi(random.i32(-4..8));
        let number = Number::new(value, random.u8(0..7));
        assert_eq!(evaluate(&number.to_string()), Some(number.rounded()));
    }
}

#[test]
fn arithmetic_is_read_and_anything_else_is_refused() {
    for (text, value) in [
        ("2*3+1", 7.0),
        (" 1,5 ", 1.5),
        ("-(1 + .5) / 3", -0.5),
        ("2^3^2", 512.0),
        ("-2^2", -4.0),
        ("1e-2*100-1", 0.0),
        ("7 % 4 − 1", 2.0),
    ] {
        assert_eq!(evaluate(text), Some(value), "{text}");
    }
    let deep = "(".repeat(100_000);
    for text in [
        "", "abc", "1/0", "1e999", "nan", "inf", "2+", "(1", "1 2", "1,000.5", &deep,
    ] {
        assert_eq!(evaluate(text), None);
    }
}

#[test]
fn a_click_selects_the_number_and_typing_replaces_it() {
    for (typed, value) in [
        ("2*3+1", 7.0),
        ("0,125", 0.125),
        ("wall", 1.5),
        ("1/0", 1.5),
    ] {
        let mut typist = row(1.5, axis);
        typist.click("Cell");
        typist.write(typed);
        assert_eq!((typist.value("Cell"), typist.app.value), (typed, 1.5));
        typist.press("enter");
        assert_eq!(typist.app.value, value);
        assert_eq!(typist.app.log.len(), if value == 1.5 { 0 } else { 3 });
        assert_eq!(typist.value("Cell"), Number::new(value, 2).to_string());
    }
}

#[test]
fn leaving_commits_within_the_range_and_escape_does_not() {
    let mut typist = row(1.0, |value| axis(value).range(0.0..=5.0));
    typist.click("Cell");
    typist.write("3");
    typist.press("escape");
    typist.click("Cell");
    typist.write("80");
    typist.click("Elsewhere");
    assert_eq!(typist.app.log, ["began", "changed 5", "committed 5"]);
}

#[test]
fn an_untouched_cell_neither_rounds_its_value_nor_undoes_another_change() {
    let mut typist = row(1.23456, axis);
    typist.click("Cell");
    typist.app.value = 7.65432;
    typist.settle();
    assert_eq!(typist.value("Cell"), "7.65432");
    typist.press("enter");
    assert!(typist.app.log.is_empty());
}

#[test]
fn a_scrub_has_a_dead_zone_then_begins_changes_and_commits() {
    let caption = |value| ScalarCell::new(value).caption("Mass", 60.0);
    for make in [axis, caption] {
        let mut typist = row(1.0, make);
        scrub(&mut typist, &[3.0]);
        assert!(typist.app.log.is_empty());
        typist.move_to(vec2(54.0, 10.0));
        let output = typist.host.ui().output();
        assert_eq!(output.cursor, Cursor::ResizeHorizontal);
        assert_eq!(output.pointer_mode, PointerMode::Wrapped);
        typist.send([Event::PointerWarped(vec2(200.0, 10.0))]);
        typist.move_to(vec2(125.0, 10.0));
        typist.button(false);
        assert_eq!(
            typist.app.log,
            ["began", "changed 2", "changed 0.5", "committed 0.5"]
        );
        assert!(!typist.host.ui().is_typing());
    }
}

#[test]
fn the_rate_follows_the_starting_magnitude_and_the_modifiers() {
    let both = Modifiers::SHIFT | Modifiers::ALT;
    for (start, modifiers, end) in [
        (0.4, Modifiers::NONE, 2.4),
        (400.0, Modifiers::NONE, 440.0),
        (0.0, Modifiers::SHIFT, 8.0),
        (0.0, Modifiers::ALT, 0.5),
        (0.0, both, 2.0),
    ] {
        let mut typist = row(start, axis);
        typist.send([Event::Modifiers(modifiers)]);
        scrub(&mut typist, &[30.0, 70.0, 100.0]);
        assert_eq!(typist.app.value, end);
    }
}

#[test]
fn turning_back_from_the_end_of_a_range_acts_at_once() {
    let mut typist = row(0.9, |value| axis(value).range(0.0..=1.0));
    scrub(&mut typist, &[200.0, 180.0]);
    assert_eq!(typist.app.log, ["began", "changed 1", "changed 0.9"]);
}

#[test]
fn escape_or_losing_the_window_cancels_a_scrub() {
    let cancels: [fn(&mut Typist<Row>); 3] = [
        |typist| typist.press("escape"),
        |typist| typist.press("shift+escape"),
        |typist| typist.send([Event::WindowFocus(false)]),
    ];
    for cancel in cancels {
        let mut typist = row(0.123, axis);
        scrub(&mut typist, &[50.0]);
        cancel(&mut typist);
        typist.move_to(vec2(150.0, 10.0));
        typist.button(false);
        assert_eq!(
            typist.app.log,
            ["began", "changed 1.12", "changed 0.123", "cancelled"]
        );
    }
}

#[test]
fn neither_the_box_nor_a_read_only_letter_scrubs() {
    let mut typist = row(1.0, ScalarCell::new);
    scrub(&mut typist, &[50.0]);
    assert!(typist.app.log.is_empty() && typist.host.ui().is_typing());
    let mut typist = row(1.0, |value| axis(value).read_only(true));
    scrub(&mut typist, &[50.0]);
    assert!(typist.app.log.is_empty() && !typist.host.ui().is_typing());
    assert_eq!(typist.host.ui().output().cursor, Cursor::Arrow);
}

#[test]
fn a_mixed_cell_commits_even_the_value_that_it_was_given() {
    let mut typist = row(1.0, |value| axis(value).mixed(true));
    assert_eq!(typist.value("Cell"), "—");
    typist.click("Cell");
    typist.write("1");
    typist.press("enter");
    assert_eq!(typist.app.log.last().unwrap(), "committed 1");
}

#[test]
fn a_squeezed_cell_still_draws_every_digit() {
    for face in [Face::Regular, Face::Bold, Face::Mono] {
        for value in [2400.0, -8888.88, 0.05, 123_456_789.0, -4.444e20] {
            let mut typist = Typist::new(|ui: &mut Ui| {
                ui.container(Style::row().width(10.0), |ui| {
                    ui.add(ScalarCell::new(value))
                });
            });
            let mut theme = typist.host.ui().theme().clone();
            theme.body.face = face;
            typist.host.ui_mut().set_theme(theme);
            typist.settle();
            let primitives = typist.host.ui().paint_list().primitives.iter();
            let glyphs = primitives.filter(|primitive| primitive.kind == PrimitiveKind::Glyph);
            let spelling = Number::new(value, 2).to_string();
            assert_eq!(glyphs.count(), spelling.len(), "{spelling} in {face:?}");
        }
    }
}

#[test]
fn editing_shows_every_digit_and_retyping_them_changes_nothing() {
    for (value, text) in [
        (1.23456, "1.23456"),
        (f64::from(0.1_f32), "0.1"),
        (0.1 + 0.2, "0.30000000000000004"),
        (1234567.125, "1234567.125"),
        (-0.0, "0"),
        (f64::from(-4.37e-8_f32), "-4.37e-8"),
    ] {
        let mut typist = row(value, axis);
        typist.click("Cell");
        assert_eq!(typist.value("Cell"), text);
        typist.write(text);
        typist.press("enter");
        assert_eq!(typist.app.log, [""; 0]);
    }
    let mut typist = row(1.23456, axis);
    typist.click("Cell");
    typist.press("end");
    typist.write("+1");
    typist.press("enter");
    assert!((typist.app.value - 2.23456).abs() < 1e-12);
}

#[test]
fn up_and_down_step_and_commit_while_the_cell_keeps_the_caret() {
    let check = |value, make: fn(f64) -> ScalarCell<'static>, keys, expected: f64| {
        let mut typist = row(value, make);
        typist.click("Cell");
        typist.press(keys);
        assert_eq!(typist.app.value, expected, "{keys}");
        assert_eq!(typist.value("Cell"), expected.to_string());
        assert_eq!(
            typist.app.log.last(),
            Some(&format!("committed {expected}"))
        );
        let reports = typist.app.log.len();
        assert!(typist.host.ui().is_typing());
        typist.press("enter");
        assert_eq!(typist.app.log.len(), reports);
    };
    check(0.0, axis, "up up up", 0.3);
    check(0.125, axis, "shift+down", -0.875);
    check(0.0, axis, "alt+up", 0.01);
    check(3.0, |value| axis(value).decimals(0), "alt+up up", 5.0);
    check(0.0, |value| axis(value).step(15.0), "down", -15.0);
    check(0.95, |value| axis(value).range(0.0..=1.0), "up up", 1.0);
}

#[test]
fn a_decimal_comma_is_read_wherever_a_point_is() {
    for text in ["1.5", ".5", "5.", "-0.25", "1.5e2", "2*0.5+1.25", "(0.5)^2"] {
        assert!(evaluate(text).is_some(), "{text}");
        assert_eq!(evaluate(&text.replace('.', ",")), evaluate(text), "{text}");
    }
}

#[test]
fn the_cursor_tells_the_handle_from_the_box() {
    let makes: [fn(f64) -> ScalarCell<'static>; 2] =
        [axis, |value| ScalarCell::new(value).caption("Mass", 60.0)];
    for make in makes {
        let mut typist = row(1.0, make);
        for (x, cursor) in [(4.0, Cursor::ResizeHorizontal), (100.0, Cursor::Text)] {
            typist.move_to(vec2(x, 10.0));
            assert_eq!(typist.host.ui().output().cursor, cursor);
        }
    }
}

#[test]
fn a_label_may_be_formatted() {
    let typist = Typist::new(|ui: &mut Ui| {
        for index in 0..2 {
            ui.add(ScalarCell::new(index).label(format_args!("Weight {index}")));
        }
    });
    assert_eq!(typist.value("Weight 1"), "1");
}
