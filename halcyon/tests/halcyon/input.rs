//! No event is lost, and each reaches the widget that it was meant for.

use halcyon::PointerButton::{Primary, Secondary};
use halcyon::{
    Chord, Color, Event, Harness, Ime, Key, Layer, Modifiers, PointerMode, Rect, Response, Role,
    Sense, Style, Touch, TouchPhase, Ui, Vec2, vec2,
};

const WINDOW: Vec2 = vec2(400.0, 300.0);

fn button(pressed: bool) -> Event {
    Event::Button {
        button: Primary,
        pressed,
    }
}

fn key(key: Key, pressed: bool) -> Event {
    Event::Key {
        key,
        pressed,
        repeat: false,
    }
}

/// A pad that senses drags, and every response that it gave.
fn pad() -> Harness<'static, Vec<Response>> {
    Harness::new(WINDOW, Vec::new(), |ui, responses| {
        let style = Style::new().at(Rect::new(0.0, 0.0, 100.0, 100.0));
        let response = ui.node(Role::Canvas, style, Sense::DRAG).response();
        if response.button(Secondary).held() {
            ui.set_pointer_mode(PointerMode::Locked);
        }
        responses.push(response);
    })
}

fn count(harness: &Harness<Vec<Response>>, happened: fn(&Response) -> bool) -> usize {
    harness
        .state
        .iter()
        .filter(|response| happened(response))
        .count()
}

/// The least that a text field is: it reads text while it has the caret, and Enter leaves it.
fn field(ui: &mut Ui, label: &str, log: &mut Vec<String>) {
    let mut node = ui.keyed(label).node(
        Role::TextInput,
        Style::new().height(20.0),
        Sense::CLICK | Sense::CARET,
    );
    node.set_label(label);
    let response = node.response();
    if response.lost_focus() {
        log.push(format!("{label} left"));
    }
    if response.has_focus() {
        for (event, _) in node.input().events() {
            if let Event::Text(text) = event {
                log.push(format!("{label} {text}"));
            }
        }
        if node.take_key(Key::Enter) {
            node.clear_focus();
        }
    }
}

fn form() -> Harness<'static, Vec<String>> {
    Harness::new(WINDOW, Vec::new(), |ui, log: &mut Vec<String>| {
        for chord in [
            Chord::new(Key::W),
            Chord::new(Key::E),
            Chord::new(Key::Space),
            Chord::ctrl(Key::Z),
        ] {
            if ui.shortcut(chord) {
                log.push(chord.to_string());
            }
        }
        if ui.button("Go").clicked() {
            log.push("Go".into());
        }
        ui.enabled(false, |ui| ui.button("Dead"));
        field(ui, "first", log);
        field(ui, "second", log);
    })
}

#[test]
fn a_press_and_release_in_one_frame_is_a_click() {
    let mut harness = pad();
    for event in [
        Event::PointerMoved(vec2(5.0, 5.0)),
        button(true),
        button(false),
    ] {
        harness.send(event);
    }
    harness.frame();
    assert!(harness.state.last().unwrap().clicked());
}

#[test]
fn a_burst_of_clicks_is_counted_in_full() {
    let mut harness = pad();
    harness.send(Event::PointerMoved(vec2(5.0, 5.0)));
    for _ in 0..30 {
        harness.send(button(true));
        harness.send(button(false));
    }
    harness.send(Event::PointerMoved(vec2(300.0, 5.0)));
    harness.settle();
    assert_eq!(count(&harness, Response::clicked), 30);
    assert_eq!(count(&harness, Response::double_clicked), 1);
}

#[test]
fn slow_clicks_are_not_a_double_click() {
    let mut harness = pad();
    harness.click_at(vec2(5.0, 5.0), Primary);
    harness.wait(1.0);
    harness.click_at(vec2(5.0, 5.0), Primary);
    assert_eq!(count(&harness, Response::clicked), 2);
    assert_eq!(count(&harness, Response::double_clicked), 0);
}

#[test]
fn a_drag_needs_a_few_pixels_and_then_keeps_the_pointer() {
    let mut harness = pad();
    harness.drag(vec2(50.0, 50.0), vec2(52.0, 50.0));
    assert_eq!(
        (
            count(&harness, Response::clicked),
            count(&harness, Response::dragged)
        ),
        (1, 0)
    );

    harness.state.clear();
    harness.drag(vec2(50.0, 50.0), vec2(390.0, 50.0));
    let travelled: Vec2 = harness.state.iter().map(Response::drag_delta).sum();
    assert_eq!(travelled, vec2(340.0, 0.0));
    assert_eq!(count(&harness, Response::drag_started), 1);
    assert_eq!(count(&harness, Response::drag_stopped), 1);
    assert_eq!(count(&harness, Response::clicked), 0);
}

#[test]
fn a_wrap_is_not_travel() {
    let mut harness = pad();
    let [start, edge, other_edge, end] = [50.0, 399.0, 1.0, 11.0].map(|x| vec2(x, 50.0));
    for event in [
        Event::PointerMoved(start),
        button(true),
        Event::PointerMoved(edge),
        Event::PointerWarped(other_edge),
        Event::PointerMoved(end),
    ] {
        harness.send(event);
    }
    harness.settle();
    assert_eq!(harness.state.last().unwrap().drag_total(), vec2(359.0, 0.0));
}

#[test]
fn a_locked_drag_that_ends_where_it_began_is_no_click() {
    let mut harness = pad();
    harness.move_to(vec2(50.0, 50.0));
    harness.set_button(Secondary, true);
    assert_eq!(harness.ui.output().pointer_mode, PointerMode::Locked);
    for x in [30.0, -30.0] {
        harness.send(Event::RawMotion(vec2(x, 0.0)));
        harness.frame();
    }
    harness.set_button(Secondary, false);
    assert_eq!(count(&harness, Response::context_clicked), 0);
    assert_eq!(harness.ui.output().pointer_mode, PointerMode::Free);
}

#[test]
fn losing_the_window_releases_everything() {
    let mut harness = pad();
    harness.move_to(vec2(5.0, 5.0));
    for event in [
        Event::Modifiers(Modifiers::ALT),
        key(Key::W, true),
        button(true),
    ] {
        harness.send(event);
    }
    harness.move_to(vec2(50.0, 5.0));
    assert!(harness.ui.input().key_down(Key::W));
    for event in [
        Event::WindowFocus(false),
        Event::WindowFocus(true),
        button(false),
    ] {
        harness.send(event);
    }
    harness.settle();
    let input = harness.ui.input();
    assert!(!input.key_down(Key::W) && !input.any_button_down() && !input.modifiers().alt());
    assert_eq!(count(&harness, Response::cancelled), 1);
    assert_eq!(count(&harness, Response::drag_stopped), 1);
    assert_eq!(count(&harness, Response::clicked), 0);
}

#[test]
fn a_tap_clicks_and_a_cancelled_touch_does_not() {
    let mut harness = pad();
    for phase in [
        TouchPhase::Started,
        TouchPhase::Cancelled,
        TouchPhase::Started,
        TouchPhase::Ended,
    ] {
        harness.send(Event::Touch(Touch {
            finger: 7,
            phase,
            position: vec2(5.0, 5.0),
        }));
    }
    harness.settle();
    assert_eq!(
        (
            count(&harness, Response::pressed),
            count(&harness, Response::clicked)
        ),
        (2, 1)
    );
}

#[test]
fn shortcuts_sent_together_act_in_order() {
    let mut harness = form();
    for pressed in [Key::E, Key::W, Key::E] {
        harness.send(key(pressed, true));
        harness.send(key(pressed, false));
    }
    harness.press("ctrl+z");
    harness.press("ctrl+shift+z");
    assert_eq!(harness.state, ["E", "W", "E", "Ctrl+Z"]);
}

#[test]
fn typing_goes_to_the_field_with_the_caret_and_fires_no_shortcut() {
    let mut harness = form();
    harness.click("first");
    let text = |text: &str| Event::Text(text.into());
    for event in [
        key(Key::W, true),
        text("w"),
        key(Key::E, true),
        text("e"),
        key(Key::Tab, true),
        text("x"),
    ] {
        harness.send(event);
    }
    harness.press("ctrl+z");
    assert_eq!(
        harness.state,
        ["first w", "first e", "first left", "second x"]
    );
}

#[test]
fn a_key_held_through_a_commit_stays_latched() {
    let mut harness = form();
    harness.click("first");
    harness.send(key(Key::W, true));
    harness.press("enter");
    harness.send(Event::Key {
        key: Key::W,
        pressed: true,
        repeat: true,
    });
    harness.settle();
    assert!(!harness.ui.input().key_down(Key::W));
    assert_eq!(harness.state, ["first left"]);
}

#[test]
fn a_field_is_left_before_the_click_that_leaves_it_acts() {
    let mut harness = form();
    harness.click("first");
    for event in [
        Event::PointerMoved(harness.get("Go").rect.center()),
        button(true),
        button(false),
    ] {
        harness.send(event);
    }
    harness.settle();
    assert_eq!(harness.state, ["first left", "Go"]);
}

#[test]
fn tab_stays_in_a_field_that_is_composing() {
    let mut harness = form();
    harness.click("first");
    harness.send(Event::Ime(Ime::Preedit {
        text: "に".into(),
        cursor: None,
    }));
    harness.press("tab");
    assert!(harness.get("first").focused);
}

#[test]
fn tab_skips_dead_widgets_and_wraps_both_ways() {
    let mut harness = form();
    for (chord, label) in [
        ("tab", "Go"),
        ("tab", "first"),
        ("shift+tab", "Go"),
        ("shift+tab", "second"),
        ("tab", "Go"),
    ] {
        harness.press(chord);
        assert!(harness.get(label).focused, "{chord} should reach {label}");
    }
}

#[test]
fn space_presses_a_button_reached_by_key_but_not_one_that_was_clicked() {
    let mut harness = form();
    harness.press("tab");
    harness.press("space");
    harness.click("Go");
    harness.press("space");
    assert_eq!(harness.state, ["Go", "Go", "Space"]);
}

#[test]
fn a_higher_layer_takes_the_click_and_a_clip_cuts_the_hit() {
    let mut harness = Harness::new(WINDOW, Vec::new(), |ui, log| {
        ui.layer(
            Layer::Floating,
            Style::new().at(Rect::new(0.0, 0.0, 50.0, 50.0)),
            |ui| {
                ui.panel(Style::new().grow(1.0), Color::WHITE, |_| ());
            },
        );
        ui.container(
            Style::new().at(Rect::new(0.0, 0.0, 100.0, 100.0)).clip(),
            |ui| {
                let node = ui.node(
                    Role::Button,
                    Style::new().size(Vec2::splat(200.0)),
                    Sense::CLICK,
                );
                if node.response().clicked() {
                    log.push(node.response().press_origin().x);
                }
            },
        );
    });
    for x in [25.0, 75.0, 150.0] {
        harness.click_at(vec2(x, 25.0), Primary);
    }
    assert_eq!(harness.state, [75.0]);
}

#[test]
fn chords_parse_and_print() {
    for (text, spelled) in [
        ("ctrl+shift+z", "Ctrl+Shift+Z"),
        ("Shift + Ctrl + 1", "Ctrl+Shift+1"),
        ("f2", "F2"),
        ("ctrl++", "Ctrl++"),
        ("esc", "Escape"),
    ] {
        let chord: Chord = text.parse().unwrap();
        assert_eq!(chord.to_string(), spelled);
        assert_eq!(spelled.parse(), Ok(chord));
    }
    for text in ["", "ctrl+", "q+z", "ctrl+nothing"] {
        assert!(text.parse::<Chord>().is_err(), "{text:?} is no chord");
    }
}
