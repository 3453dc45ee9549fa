//! Logic components and their wires, played through a room.

use std::sync::{Arc, Mutex};

use dh_content::wiring::Argument;
use dh_content::{Color, Component, Record, Value};
use dh_world::logic::{Behaviour, Context, LogicRequest};
use dh_world::{Applied, LocalLink, PawnInput, Refusal, Replica, Request, Server, TICK, line};

use crate::fixtures::*;

fn with(mut record: Record, kind: &str, fields: &str) -> Record {
    let fields = Value::parse(fields).unwrap().as_object().unwrap().clone();
    let kind = kind.into();
    record
        .properties
        .components
        .push(Component { kind, fields });
    record
}

fn door(fields: &str) -> Record {
    with(
        brush("door", [5.0, 1.0, 0.0], [1.0, 2.0, 0.1]),
        "dh.mover",
        fields,
    )
}

fn bare(id: &str, kind: &str) -> Record {
    holding(id, [0.0; 3], kind)
}

/// A list of connections. Each action is `TARGET INPUT [VALUE]`, or the seconds of a wait.
fn list(connections: &[(&str, &[&str])]) -> String {
    let action = |text: &&str| match text.split(' ').collect::<Vec<_>>()[..] {
        [target, input] => format!(r#"{{"target":"{target}","input":"{input}"}}"#),
        [target, input, value] => {
            format!(r#"{{"target":"{target}","input":"{input}","value":{value}}}"#)
        }
        _ => format!(r#"{{"wait":{text}}}"#),
    };
    let connections = connections.iter().map(|(output, actions)| {
        let actions = actions.iter().map(action).collect::<Vec<_>>().join(",");
        format!(r#"{{"output":"{output}","actions":[{actions}]}}"#)
    });
    format!("[{}]", connections.collect::<Vec<_>>().join(","))
}

fn wired(record: Record, connections: &[(&str, &[&str])]) -> Record {
    with(
        record,
        "dh.wiring",
        &format!(r#"{{"connections":{}}}"#, list(connections)),
    )
}

fn editor(records: Vec<Record>) -> Replica {
    let mut room = replica(records);
    ask(&mut room, Request::Editing(true)).unwrap();
    room
}

fn call_with(
    room: &mut Replica,
    id: &str,
    input: &str,
    value: Option<Argument>,
) -> Result<Applied, Refusal> {
    let (object, input) = (id.into(), input.into());
    ask(
        room,
        Request::Logic(LogicRequest::Call {
            object,
            input,
            value,
        }),
    )
}

#[track_caller]
fn call(room: &mut Replica, id: &str, input: &str) {
    assert_eq!(call_with(room, id, input, None), Ok(Applied::default()));
}

fn pass(room: &mut Replica, seconds: f32) {
    (0..(seconds / TICK).round() as u32).for_each(|_| room.update(TICK));
}

fn state<'a>(room: &'a Replica, id: &str) -> &'a str {
    object(room.scene(), id)
        .played()
        .state
        .as_deref()
        .unwrap_or("rest")
}

fn is_lit(room: &Replica) -> bool {
    object(room.scene(), "lamp").played().on != Some(false)
}

fn place(room: &Replica, id: &str) -> glam::Vec3 {
    object(room.scene(), id).pivot()
}

#[test]
fn a_button_opens_a_door_which_closes_after_a_wait_and_nothing_is_pending() {
    let button = wired(
        bare("button", "dh.button"),
        &[("onPressed", &["door open", "2", "door mover.close"])],
    );
    let door = wired(
        door("{}"),
        &[
            ("onOpened", &["lamp turnOff"]),
            ("onClosed", &["lamp toggle"]),
        ],
    );
    let mut room = editor(vec![button, door, bare("lamp", "dh.light")]);
    assert!(!room.is_logic_running());
    call(&mut room, "button", "press");
    assert!(room.fired()[0].is("onPressed") && room.is_logic_running());
    pass(&mut room, 0.9);
    assert_eq!((state(&room, "door"), is_lit(&room)), ("opening", true));
    pass(&mut room, 0.9);
    assert_eq!((state(&room, "door"), is_lit(&room)), ("open", false));
    assert_near(place(&room, "door"), [5.0, 3.0, 0.0], 1e-5);
    assert_eq!(pending(room.scene()), [""; 0]);
    pass(&mut room, 1.5);
    assert_eq!((state(&room, "door"), is_lit(&room)), ("rest", true));
    assert!(!room.is_logic_running());
    assert_eq!(room.scene().played().count(), 0);
}

#[test]
fn a_door_turns_round_in_mid_travel_with_no_jolt() {
    let mut room = editor(vec![door("{}")]);
    call(&mut room, "door", "open");
    let mut heights = Vec::new();
    for tick in 0..120 {
        if tick == 30 {
            call(&mut room, "door", "toggle");
        }
        room.update(TICK);
        heights.push(place(&room, "door").y);
    }
    // At full speed it covers 0.05 m in a tick.
    let jolts = heights
        .windows(3)
        .map(|it| (it[2] - 2.0 * it[1] + it[0]).abs());
    assert!(jolts.fold(0.0, f32::max) < 0.01);
    assert!(heights[30] > 1.9 && heights[119] == 1.0);
}

#[test]
fn a_hinged_door_swings_about_its_edge_and_follows_edits_at_once() {
    let hinged = door(r#"{"motion":"rotate","hinge":[-0.5,0,0],"startOpen":true}"#);
    let mut room = editor(vec![hinged]);
    assert_near(place(&room, "door"), [4.5, 1.0, -0.5], 1e-5);
    say(&mut room, "scene.transform door 0 1 0 0 180 0").unwrap();
    assert_near(place(&room, "door"), [0.5, 1.0, 0.5], 1e-5);
    say(&mut room, "scene.set door dh.mover angle 180").unwrap();
    assert_near(place(&room, "door"), [1.0, 1.0, 0.0], 1e-5);
    say(&mut room, "scene.remove door dh.mover").unwrap();
    assert_eq!(room.scene().played().count(), 0);
}

#[test]
fn a_spin_runs_while_it_is_open_and_coasts_to_rest() {
    let mut room = editor(vec![door(
        r#"{"motion":"spin","speed":100,"duration":0.5}"#,
    )]);
    call(&mut room, "door", "open");
    pass(&mut room, 1.0);
    assert!(state(&room, "door") == "open" && room.is_logic_running());
    call(&mut room, "door", "close");
    pass(&mut room, 1.0);
    let turn = object(room.scene(), "door").played().motion.unwrap().turn;
    assert!((turn.to_axis_angle().1.to_degrees() - 100.0).abs() < 2.0);
    assert!(!room.is_logic_running());
}

#[test]
fn gates_fire_when_their_result_changes_and_what_a_call_sets_off_runs_first() {
    let both = wired(
        bare("both", "dh.andGate"),
        &[
            ("onTrue", &["not set true"]),
            ("onFalse", &["not set false", "lamp setIntensity 3"]),
        ],
    );
    let not = wired(
        bare("not", "dh.notGate"),
        &[
            ("onFalse", &["lamp setOn false"]),
            (
                "onTrue",
                &[
                    "lamp turnOn",
                    "lamp setIntensity 2",
                    "lamp setColor [1,0,0]",
                ],
            ),
        ],
    );
    let mut room = editor(vec![both, not, bare("lamp", "dh.light")]);
    for (input, on, lit) in [
        ("setA", true, true),
        ("setB", true, false),
        ("setB", true, false),
        ("setA", false, true),
    ] {
        call_with(&mut room, "both", input, Some(Argument::Boolean(on))).unwrap();
        assert_eq!(is_lit(&room), lit);
    }
    let played = object(room.scene(), "lamp").played();
    assert_eq!(
        (played.intensity, played.color),
        (Some(3.0), Some(Color::new(1.0, 0.0, 0.0)))
    );
    say(&mut room, "scene.set lamp dh.light intensity 7").unwrap();
    assert_eq!(object(room.scene(), "lamp").played().intensity, None);
}

#[test]
fn a_wait_ends_with_its_wire_or_its_object_and_a_gone_target_is_passed_over() {
    let actions: &[&str] = &["1", "door open", "lamp turnOff"];
    for (edit, lit) in [
        ("scene.rename timer clock", false),
        ("scene.delete door", false),
        ("scene.disable door", false),
        ("scene.disable timer", true),
        ("scene.delete timer", true),
        ("scene.wire timer []", true),
    ] {
        let timer = wired(bare("timer", "dh.timer"), &[("onTimer", actions)]);
        let mut room = editor(vec![timer, door("{}"), bare("lamp", "dh.light")]);
        call(&mut room, "timer", "start");
        pass(&mut room, 1.5);
        assert!(is_lit(&room));
        say(&mut room, edit).unwrap();
        pass(&mut room, 2.0);
        assert_eq!(is_lit(&room), lit, "{edit}");
        let has_opened = room.scene().played().any(|(_, it)| it.motion.is_some());
        assert_eq!(has_opened, edit.contains("rename"), "{edit}");
        assert!(!room.is_logic_running());
    }
}

#[test]
fn map_start_fires_once_for_a_loaded_map_and_not_for_a_new_build() {
    let records = vec![
        wired(
            bare("start", "dh.mapStart"),
            &[("onStart", &["lamp toggle"])],
        ),
        bare("lamp", "dh.light"),
    ];
    let mut room = replica(records.clone());
    assert!(!is_lit(&room));
    ask(&mut room, Request::Revise(library(records))).unwrap();
    pass(&mut room, 0.1);
    assert!(!is_lit(&room));
}

#[test]
fn a_loop_is_stopped_and_named_once_to_everybody() {
    let one = wired(
        bare("one", "dh.notGate"),
        &[
            ("onTrue", &["two setA true"]),
            ("onFalse", &["two setA false"]),
        ],
    );
    let two = wired(
        bare("two", "dh.orGate"),
        &[
            ("onTrue", &["one set true"]),
            ("onFalse", &["one set false"]),
        ],
    );
    let button = wired(
        bare("button", "dh.button"),
        &[(
            "onPressed",
            &["one set false", "two setA true", "two setA false"],
        )],
    );
    let bomb = wired(
        bare("bomb", "dh.button"),
        &[("onPressed", &["0", "bomb press", "bomb press"])],
    );
    let server = Arc::new(Mutex::new(Server::new(scene(vec![one, two, button, bomb]))));
    let [mut host, mut guest] = [
        LocalLink::host(server.clone()),
        LocalLink::join(server, false),
    ]
    .map(|(link, scene)| Replica::new(scene, link));
    call(&mut host, "button", "press");
    call(&mut host, "button", "press");
    call(&mut host, "bomb", "press");
    pass(&mut host, 1.0);
    guest.update(0.0);
    for room in [&mut host, &mut guest] {
        assert_eq!(
            room.take_stopped_loops(),
            [
                "A logic loop through one, two was stopped: it fired more than 1000 times with no wait",
                "A logic loop through bomb was stopped: more than 10000 lists were waiting"
            ]
        );
        assert!(!room.is_logic_running());
    }
    assert_eq!(
        call_with(&mut guest, "button", "press", None),
        Err(Refusal::NoAuthority)
    );
}

#[test]
fn use_acts_once_for_a_press_within_reach_and_sight() {
    for (distance, wall, pressed) in [(2.0, false, true), (3.0, false, false), (2.0, true, false)] {
        let button = with(
            brush("button", [0.0, 1.65, -distance], [0.4, 0.4, 0.1]),
            "dh.button",
            "{}",
        );
        let button = wired(button, &[("onPressed", &["lamp toggle"])]);
        let mut records = vec![
            floor(),
            button,
            bare("spawn", "dh.spawnPoint"),
            bare("lamp", "dh.light"),
        ];
        records.extend(wall.then(|| brush("wall", [0.0, 1.5, -1.0], [2.0, 3.0, 0.1])));
        let mut room = replica(records);
        pass(&mut room, 0.2);
        assert_eq!(
            room.scene().usable(room.pawn().eye, 0.0, 0.0).is_some(),
            pressed
        );
        for yaw in [0.0, 0.1] {
            room.send(Request::Input(PawnInput {
                using: true,
                yaw,
                ..PawnInput::default()
            }));
            pass(&mut room, 0.1);
            assert_eq!(is_lit(&room), !pressed);
        }
        assert_eq!(place(&room, "button").z < -distance - 0.05, pressed);
    }
}

#[test]
fn a_plate_and_a_trigger_fire_for_a_body_that_comes_and_goes() {
    for (kind, fields, [comes, goes]) in [
        ("dh.pressurePlate", "{}", ["onPressed", "onReleased"]),
        (
            "dh.collider",
            r#"{"state":"trigger"}"#,
            ["onStartTouch", "onEndTouch"],
        ),
    ] {
        let pad = with(
            brush("pad", [5.0, 0.05, 0.0], [1.0, 0.1, 1.0]),
            kind,
            fields,
        );
        let pad = wired(pad, &[(comes, &["lamp toggle"]), (goes, &["lamp turnOn"])]);
        let mut room = replica(vec![floor(), pad, bare("lamp", "dh.light")]);
        for (x, lit) in [(0.0, true), (5.0, false), (0.0, true)] {
            ask(&mut room, Request::Teleport([x, 0.15, 0.0].into())).unwrap();
            pass(&mut room, 0.4);
            assert_eq!(is_lit(&room), lit, "{kind} at {x}");
        }
    }
}

#[test]
fn a_bad_wire_or_call_is_refused_in_words() {
    let both = with(door("{}"), "dh.light", "{}");
    let mut room = editor(vec![floor(), both, bare("button", "dh.button")]);
    let cases: [(&str, &str, &str, &str); 6] = [
        (
            "button",
            "onPressed",
            "door opne",
            r#"unknown input "opne"; did you mean "open"?"#,
        ),
        (
            "button",
            "onPressed",
            "door setOn",
            r#""setOn" takes true or false"#,
        ),
        (
            "button",
            "onPressed",
            "door toggle",
            r#"write "mover.toggle" or "light.toggle""#,
        ),
        (
            "button",
            "onPressed",
            "floor open",
            r#""floor" has no inputs"#,
        ),
        (
            "button",
            "onPressed",
            "gate open",
            r#"no object has the id "gate""#,
        ),
        (
            "floor",
            "onStartTouch",
            "door open",
            r#""floor" is not a trigger"#,
        ),
    ];
    for (id, output, action, words) in cases {
        let text = format!("scene.wire {id} {}", list(&[(output, &[action])]));
        let refusal = line::parse(&text, room.scene()).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
    let raw = format!(
        r#"scene.put button dh.wiring {{"connections":{}}}"#,
        list(&[("onPressed", &["door opne"])])
    );
    assert!(
        say(&mut room, &raw)
            .unwrap_err()
            .to_string()
            .ends_with(cases[0].3)
    );
    assert!(call_with(&mut room, "door", "toggle", None).is_err());
    assert!(
        call_with(
            &mut room,
            "door",
            "setIntensity",
            Some(Argument::Number(f32::NAN))
        )
        .is_err()
    );
    call(&mut room, "door", "mover.toggle");
    assert_eq!(state(&room, "door"), "opening");
}

#[test]
fn a_game_gives_a_component_its_own_behaviour() {
    struct Instant;
    impl Behaviour for Instant {
        type Component = dh_content::Timer;

        fn new(_: Self::Component) -> Self {
            Self
        }

        fn call(&mut self, _: &str, _: Option<Argument>, context: &mut Context) {
            context.fire("onTimer");
        }
    }
    let timer = wired(bare("timer", "dh.timer"), &[("onTimer", &["lamp turnOff"])]);
    let mut server = Server::new(scene(vec![timer, bare("lamp", "dh.light")]));
    server.set_rules(&dh_world::logic::Rules::new().behaviour::<Instant>());
    let (link, scene) = LocalLink::host(Arc::new(Mutex::new(server)));
    let mut room = Replica::new(scene, link);
    call(&mut room, "timer", "start");
    assert!(!is_lit(&room));
}
