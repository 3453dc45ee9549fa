//! However events are shared out among frames, they do the same things in the same order.

use halcyon::{
    Chord, Event, Harness, Key, PointerButton, Role, Sense, Style, TextField, Touch, TouchPhase,
    Ui, Vec2, vec2,
};

#[derive(Debug, Default, PartialEq)]
struct Form {
    texts: [String; 2],
    log: Vec<String>,
    dragged: Vec2,
    wheeled: [f32; 2],
}

fn describe(ui: &mut Ui, form: &mut Form) {
    for chord in [Key::W.into(), Key::E.into(), Chord::ctrl(Key::D)] {
        if ui.shortcut(chord) {
            form.log.push(chord.to_string());
        }
    }
    for name in ["One", "Two"] {
        if ui.button(name).clicked() {
            let shift = ui.input().modifiers().shift();
            form.log.push(format!("{name} {shift} {:?}", form.texts));
        }
    }
    for (text, name) in form.texts.iter_mut().zip(["First", "Second"]) {
        ui.add(TextField::bound(text).label(name));
    }
    for (wheeled, name) in form.wheeled.iter_mut().zip(["Near", "Far"]) {
        let mut node = ui.node(
            Role::Canvas,
            Style::new().height(60.0),
            Sense::DRAG | Sense::WHEEL,
        );
        node.set_label(name);
        form.dragged += node.response().drag_delta();
        *wheeled += node.response().wheel().y;
    }
}

fn form() -> Harness<'static, Form> {
    Harness::new(vec2(300.0, 300.0), Form::default(), describe)
}

fn key(key: Key, pressed: bool) -> Event {
    Event::Key {
        key,
        pressed,
        repeat: false,
    }
}

/// One thing that a user does, as the events that it makes.
fn deed(random: &mut fastrand::Rng, layout: &Harness<Form>) -> Vec<Event> {
    let mut place = |names: &[&str]| layout.get(random.choice(names).unwrap()).rect.center();
    let (control, field) = (place(&["One", "Two"]), place(&["First", "Second"]));
    let pad = place(&["Near", "Far"]);
    let to = Event::PointerMoved;
    let button = PointerButton::Primary;
    let [down, up] = [true, false].map(|pressed| Event::Button { button, pressed });
    let stroke = |which| vec![key(which, true), key(which, false)];
    let letter = |which, text: &str| {
        vec![
            key(which, true),
            Event::Text(text.into()),
            key(which, false),
        ]
    };
    let with = |modifier, events| {
        [
            vec![key(modifier, true)],
            events,
            vec![key(modifier, false)],
        ]
        .concat()
    };
    let finger = |phase| {
        Event::Touch(Touch {
            finger: 0,
            phase,
            position: control,
        })
    };
    match random.u8(0..13) {
        0 => vec![to(control), down, up],
        1 => with(Key::Shift, vec![to(control), down, up]),
        // End undoes the selection of a double click, which depends on the clock.
        2 => [vec![to(field), down, up], stroke(Key::End)].concat(),
        3 => vec![
            to(pad),
            down,
            to(pad + vec2(30.0, 0.0)),
            to(pad + vec2(40.0, 7.0)),
            up,
        ],
        4 => vec![to(pad), Event::Wheel(Vec2::Y)],
        5 | 6 => letter(Key::W, "w"),
        7 => letter(Key::E, "é"),
        8 => stroke(Key::Backspace),
        9 => with(Key::Ctrl, stroke(Key::D)),
        10 => stroke(*random.choice(&[Key::Tab, Key::Enter, Key::Escape]).unwrap()),
        11 => with(Key::Shift, stroke(Key::Tab)),
        _ => vec![finger(TouchPhase::Started), finger(TouchPhase::Ended)],
    }
}

#[test]
fn events_in_bursts_do_what_they_do_one_at_a_time() {
    let layout = form();
    let mut logged = 0;
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut calm, mut hurried) = (form(), form());
        let events: Vec<_> = (0..30).flat_map(|_| deed(&mut random, &layout)).collect();
        let burst = random.usize(1..=events.len());
        for events in events.chunks(burst) {
            for event in events {
                hurried.send(event.clone());
                calm.send(event.clone());
                calm.settle();
            }
            hurried.frame();
        }
        hurried.settle();
        assert_eq!(hurried.state, calm.state, "seed {seed}");
        assert_eq!(hurried.ui.focused(), calm.ui.focused(), "seed {seed}");
        logged += calm.state.log.len();
    }
    assert!(logged > 1000, "the deeds reach the form");
}

#[test]
fn three_keys_in_one_frame_are_three_characters_in_order() {
    let mut harness = form();
    harness.click("First");
    for (which, text) in [(Key::W, "w"), (Key::E, "e"), (Key::D, "d")] {
        for event in [
            key(which, true),
            Event::Text(text.into()),
            key(which, false),
        ] {
            harness.send(event);
        }
    }
    harness.frame();
    assert_eq!(harness.get("First").value, "wed");
}

#[test]
fn a_modifiers_key_counts_by_itself_but_does_not_overrule_the_host() {
    let mut harness = form();
    for event in [
        key(Key::Ctrl, true),
        key(Key::D, true),
        key(Key::Ctrl, false),
        key(Key::W, true),
    ] {
        harness.send(event);
    }
    harness.send(Event::Modifiers(halcyon::Modifiers::SHIFT));
    harness.send(key(Key::Shift, false));
    harness.settle();
    assert_eq!(harness.state.log, ["Ctrl+D", "W"]);
    assert!(harness.ui.input().modifiers().shift());
}

#[test]
fn no_modifier_or_button_is_held_on_return_to_the_window() {
    use PointerButton::{Back, Forward, Middle, Primary, Secondary};
    for modifier in [Key::Alt, Key::Shift, Key::Ctrl, Key::Super] {
        for button in [Primary, Secondary, Middle, Back, Forward] {
            let mut harness = form();
            harness.hover("One");
            harness.send(key(modifier, true));
            harness.set_button(button, true);
            harness.send(Event::WindowFocus(false));
            harness.send(Event::WindowFocus(true));
            harness.settle();
            let input = harness.ui.input();
            assert_eq!(input.modifiers(), halcyon::Modifiers::NONE);
            assert!(!input.any_button_down() && !input.key_down(modifier));
            assert!(harness.state.log.is_empty());
        }
    }
}
