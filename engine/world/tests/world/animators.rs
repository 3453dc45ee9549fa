//! Animators, played through a room.

use std::sync::{Arc, Mutex};

use dh_content::wiring::Argument;
use dh_content::{Channel, Clip, Component, Interpolation, Model, Rig, RigNode, Track, Value};
use dh_world::logic::LogicRequest;
use dh_world::{
    Animation, LocalLink, PawnInput, PlayRequest, Replica, Request, Scene, Server, TICK,
};
use glam::Vec3;

use crate::far_link::join_from_afar;
use crate::fixtures::*;

const MACHINE: &str = r#"{
  "parameters": [{ "name": "pace" }, { "name": "tired", "kind": "switch" }, { "name": "hit", "kind": "trigger" }],
  "states": [
    { "name": "Idle", "clip": "low" },
    { "name": "Run.001", "clip": "high" },
    { "name": "Hurt", "clip": "rise", "loops": false },
  ],
  "transitions": [
    { "from": "Idle", "to": "Run.001", "duration": 1, "conditions": [{ "parameter": "pace", "test": "greater", "value": 0.5 }] },
    { "from": "Run.001", "to": "Idle", "duration": 0, "exitTime": 0.5, "conditions": [{ "parameter": "tired" }] },
    { "to": "Hurt", "duration": 0.5, "conditions": [{ "parameter": "hit" }] },
    { "from": "Hurt", "to": "Idle", "exitTime": 1, "duration": 0 },
  ],
}"#;

/// Its clips take 2 s, and hold its lantern at a height or raise it.
pub(crate) fn animated_town() -> Model {
    let clip = |name: &str, [from, to]: [f32; 2]| Clip {
        name: name.into(),
        duration: 2.0,
        tracks: vec![Track {
            part: 3,
            channel: Channel::Position,
            interpolation: Interpolation::Linear,
            times: [0.0, 2.0].into(),
            values: [0.0, from, 0.0, 0.0, to, 0.0].into(),
        }],
    };
    let clips = [("rise", [0.0, 2.0]), ("low", [1.0; 2]), ("high", [5.0; 2])];
    let mut model = town();
    let rig = Rig {
        nodes: vec![RigNode::default(); model.parts.len()],
        clips: clips.map(|(name, heights)| clip(name, heights)).into(),
        ..Rig::default()
    };
    model.rig = rig.fitted(&model.parts);
    model
}

/// That as `world`, with an animator.
fn stage(animator: &str) -> Scene {
    let mut world = instance("world");
    world.properties.components.push(Component {
        kind: "dh.animator".into(),
        fields: Value::parse(animator).unwrap().as_object().unwrap().clone(),
    });
    let records = vec![floor(), world, holding("lamp", [0.0; 3], "dh.light")];
    Scene::new(barcode(), build(map(records), animated_town())).unwrap()
}

fn host(animator: &str) -> (Replica, Arc<Mutex<Server>>) {
    let server = Arc::new(Mutex::new(Server::new(stage(animator))));
    let (link, scene) = LocalLink::host(server.clone());
    let mut room = Replica::new(scene, link);
    ask(&mut room, Request::Editing(true)).unwrap();
    (room, server)
}

fn pass(room: &mut Replica, seconds: f32) {
    (0..(seconds / TICK).round() as u32).for_each(|_| room.update(TICK));
}

fn calling(input: &str, value: Option<Argument>) -> Request {
    let (object, input) = ("world".into(), input.into());
    Request::Logic(LogicRequest::Call {
        object,
        input,
        value,
    })
}

#[track_caller]
fn call(room: &mut Replica, input: &str, value: Option<Argument>) {
    ask(room, calling(input, value)).unwrap();
}

fn animation(room: &Replica) -> &Animation {
    object(room.scene(), "world")
        .played()
        .animation
        .as_ref()
        .unwrap()
}

fn state(room: &Replica) -> &str {
    &animation(room).current().unwrap().state
}

fn height(room: &Replica) -> f32 {
    object(room.scene(), "world/lantern").world().translation.y
}

#[track_caller]
fn assert_height(room: &Replica, wanted: f32) {
    assert!((height(room) - wanted).abs() < 0.1, "{}", height(room));
}

fn is_lit(room: &Replica) -> bool {
    object(room.scene(), "lamp").played().on != Some(false)
}

#[test]
fn a_lone_clip_loops_or_holds_its_end_and_then_all_rests() {
    let (mut room, _) = host("{}");
    pass(&mut room, 2.5);
    assert_height(&room, 0.5);
    say(&mut room, "scene.set world dh.animator loops false").unwrap();
    say(&mut room, "scene.set world dh.animator speed 2").unwrap();
    say(
        &mut room,
        r#"scene.wire world [{"output":"onEnded","actions":[{"target":"lamp","input":"toggle"}]}]"#,
    )
    .unwrap();
    pass(&mut room, 0.5);
    assert_height(&room, 1.5);
    assert!(is_lit(&room) && room.is_logic_running());
    pass(&mut room, 1.5);
    assert_height(&room, 2.0);
    assert!(!is_lit(&room) && !room.is_logic_running());
    let version = room.scene().version();
    pass(&mut room, 1.0);
    assert_eq!(room.scene().version(), version);

    say(&mut room, "scene.disable world").unwrap();
    assert_height(&room, 0.0);
}

#[test]
fn conditions_and_exit_times_lead_through_the_states_with_nothing_pending() {
    let (mut room, _) = host(MACHINE);
    pass(&mut room, 0.5);
    assert_eq!((state(&room), height(&room)), ("Idle", 1.0));
    call(&mut room, "set.pace", Some(Argument::Number(1.0)));
    pass(&mut room, 0.5);
    assert_eq!(state(&room), "Run.001");
    assert_height(&room, 3.0);
    pass(&mut room, 0.7);
    call(&mut room, "set.pace", Some(Argument::Number(0.0)));
    call(&mut room, "set.tired", Some(Argument::Boolean(true)));
    pass(&mut room, 1.7);
    assert_eq!(state(&room), "Run.001", "this pass's exit time had gone by");
    pass(&mut room, 0.2);
    assert_eq!((state(&room), height(&room)), ("Idle", 1.0));
    assert!(pending(room.scene()).is_empty());

    for (input, value) in [
        ("set.pace", None),
        ("play.Fly", None),
        ("set.hit", Some(Argument::Number(1.0))),
    ] {
        assert!(ask(&mut room, calling(input, value)).is_err(), "{input}");
    }
}

#[test]
fn any_state_interrupts_a_fade_with_no_jump_and_uses_its_trigger_up() {
    let (mut room, _) = host(MACHINE);
    call(&mut room, "set.pace", Some(Argument::Number(1.0)));
    pass(&mut room, 0.5);
    call(&mut room, "set.hit", None);
    call(&mut room, "set.pace", Some(Argument::Number(0.0)));
    let mut most = 0;
    for _ in 0..60 {
        let before = height(&room);
        room.update(TICK);
        assert!((height(&room) - before).abs() < 0.2);
        let weights: Vec<_> = animation(&room)
            .weights(room.logic_time())
            .map(|it| it.1)
            .collect();
        assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        most = most.max(weights.len());
    }
    assert_eq!((most, state(&room)), (3, "Hurt"));
    assert_eq!(animation(&room).parameters, [0.0; 3]);
    pass(&mut room, 1.1);
    assert_eq!(state(&room), "Idle");

    (0..50).for_each(|_| call(&mut room, "fade.Run.001", Some(Argument::Number(9.0))));
    assert_eq!(animation(&room).stints.len(), 8);
}

#[test]
fn a_fade_holds_the_new_states_transitions_unless_it_is_interruptible() {
    for (interruptible, wanted) in [(false, "B"), (true, "C")] {
        let (mut room, _) = host(&format!(
            r#"{{ "states": [{{ "name": "A" }}, {{ "name": "B" }}, {{ "name": "C" }}], "transitions": [
              {{ "from": "A", "to": "B", "exitTime": 0, "duration": 1, "interruptible": {interruptible} }},
              {{ "from": "B", "to": "C", "exitTime": 0.1 }} ] }}"#
        ));
        pass(&mut room, 0.5);
        assert_eq!(state(&room), wanted);
        pass(&mut room, 1.0);
        assert_eq!((state(&room), room.is_logic_running()), ("C", false));
    }
}

#[test]
fn pause_and_step_hold_it_and_stopping_puts_it_back() {
    let (mut room, _) = host(MACHINE);
    call(&mut room, "play.Hurt", None);
    call(&mut room, "set.tired", Some(Argument::Boolean(true)));
    pass(&mut room, 0.5);
    let (feet, yaw, pitch) = (Vec3::ZERO, 0.0, 0.0);
    ask(
        &mut room,
        Request::Play(PlayRequest::Start { feet, yaw, pitch }),
    )
    .unwrap();
    pass(&mut room, 3.0);
    assert_eq!(
        (state(&room), animation(&room).parameters[1]),
        ("Idle", 0.0)
    );

    call(&mut room, "play.Hurt", None);
    pass(&mut room, 1.0);
    ask(&mut room, Request::Play(PlayRequest::Pause(true))).unwrap();
    let held = height(&room);
    pass(&mut room, 2.0);
    assert_eq!(height(&room), held);
    ask(&mut room, Request::Play(PlayRequest::Step)).unwrap();
    assert!((height(&room) - held - TICK).abs() < 1e-4);

    ask(&mut room, Request::Play(PlayRequest::Stop)).unwrap();
    assert_eq!(
        (state(&room), animation(&room).parameters[1]),
        ("Hurt", 1.0)
    );
    assert_height(&room, 0.5);
    pass(&mut room, 0.5);
    assert_height(&room, 1.0);
}

#[test]
fn a_late_far_session_sees_the_same_moment_and_a_loop_sends_next_to_nothing() {
    let (mut room, server) = host(r#"{ "speed": 0.1 }"#);
    pass(&mut room, 5.0);
    let (mut far, messages) = join_from_afar(&server, 0);
    far.send(Request::Editing(true));
    let mut both = |ticks| {
        for _ in 0..ticks {
            room.update(TICK);
            far.update(TICK);
        }
        *messages.lock().unwrap()
    };
    let (before, after) = (both(120), both(180));
    assert!(after - before < 10, "{}", after - before);
    assert_height(&room, 1.0);
    assert!(
        (height(&far) - height(&room)).abs() < 0.05,
        "{}",
        height(&far)
    );
}

#[test]
fn a_far_session_whose_clock_is_behind_does_not_wait_with_a_fade() {
    let (mut room, server) = host(MACHINE);
    pass(&mut room, 0.45);
    let (mut far, _) = join_from_afar(&server, 0);
    for tick in 0..70 {
        if tick == 30 {
            call(&mut room, "fade.Run.001", Some(Argument::Number(1.0)));
        }
        room.update(TICK);
        far.update(TICK);
    }
    let late = (height(&room) - height(&far)) / 4.0;
    assert!((0.0..0.3).contains(&late), "{late} s");
}

#[test]
fn a_rename_rewrites_transitions_and_wires_and_the_animator_goes_on() {
    let (mut room, _) = host(MACHINE);
    say(&mut room, r#"scene.wire world [{"output":"onEnded.Hurt","actions":[{"target":"lamp","input":"toggle"},{"target":"world","input":"set.pace","value":1}]}]"#).unwrap();
    say(&mut room, "scene.put lamp dh.button {}").unwrap();
    say(&mut room, r#"scene.wire lamp [{"output":"onPressed","actions":[{"target":"world","input":"play.Hurt"}]}]"#).unwrap();
    call(&mut room, "play.Hurt", None);
    pass(&mut room, 1.0);
    use dh_content::animator::Named::{Parameter, State};
    let world = room.scene().handle("world").unwrap();
    assert!(
        room.scene()
            .rename_in_animator(world, State, ["Hurt", "Idle"])
            .is_err()
    );
    for (kind, names) in [
        (State, ["Hurt", "Très mal"]),
        (Parameter, ["pace", "haste"]),
    ] {
        let edits = room.scene().rename_in_animator(world, kind, names).unwrap();
        ask(&mut room, Request::edit(edits)).unwrap();
    }
    pass(&mut room, 0.5);
    assert_eq!(state(&room), "Très mal");
    assert_height(&room, 1.5);
    pass(&mut room, 0.7);
    assert_eq!((state(&room), is_lit(&room)), ("Run.001", false));
    let (object, output) = ("lamp".into(), "onPressed".into());
    ask(
        &mut room,
        Request::Logic(LogicRequest::Fire { object, output }),
    )
    .unwrap();
    assert_eq!(state(&room), "Très mal");
}

#[test]
fn what_is_gone_is_reported_and_does_nothing() {
    let (mut room, _) = host(
        r#"{ "defaultState": "Lost", "states": [{ "name": "A", "clip": "none" }, { "name": "B" }], "transitions": [
          { "from": "A", "to": "Z", "exitTime": 0 },
          { "from": "A", "to": "B", "conditions": [{ "parameter": "q", "test": "off" }] },
          { "from": "A", "to": "B" } ] }"#,
    );
    pass(&mut room, 2.0);
    assert_eq!((state(&room), room.is_logic_running()), ("A", false));
    let scene = room.scene();
    let animator = object(scene, "world").component().unwrap();
    let problems = scene.animator_problems(scene.handle("world").unwrap(), &animator);
    let wanted = [
        "\"Lost\"",
        "clip \"none\"",
        "state \"Z\"",
        "parameter \"q\"",
        "needs a condition",
    ];
    assert_eq!(problems.len(), wanted.len());
    for (problem, words) in problems.iter().zip(wanted) {
        assert!(problem.message.contains(words), "{problem:?}");
    }
}

#[test]
fn what_is_filed_under_an_animated_part_goes_with_it_and_is_saved_at_rest() {
    let (mut room, _) = host(r#"{ "clip": "high" }"#);
    let lines = |room: &mut Replica, lines: &[&str]| {
        lines.iter().for_each(|line| drop(say(room, line).unwrap()));
        pass(room, 0.1);
    };
    let lamp = |room: &Replica| object(room.scene(), "lamp").pivot();
    let is_static = |room: &Replica| {
        room.scene()
            .is_static(room.scene().handle("floor").unwrap())
    };
    let torch =
        r#"{"$type":"instance","id":"torch","source":"demo:models/town.glb","parent":"lamp"}"#;
    assert!(is_static(&room));
    lines(
        &mut room,
        &[
            r#"scene.put lamp parent "world/lantern""#,
            r#"scene.put floor parent "lamp""#,
            &format!("scene.insert lamp {torch}"),
        ],
    );
    assert_near(lamp(&room), [0.0, 5.0, 0.0], 1e-4);
    assert_near(
        object(room.scene(), "torch/district/tower").pivot(),
        [20.0, 5.0, 0.0],
        1e-4,
    );
    assert_eq!(object(room.scene(), "lamp").rest().translation.y, 0.0);
    assert!(!is_static(&room));

    // The pose holds still while each of the two is edited.
    lines(&mut room, &["scene.transform world 0 0 0 0 0 90"]);
    assert_near(lamp(&room), [-5.0, 0.0, 0.0], 1e-4);
    lines(&mut room, &["scene.transform lamp 0 0 1"]);
    assert_near(lamp(&room), [-5.0, 0.0, 1.0], 1e-4);
    lines(&mut room, &[r#"scene.set world dh.animator clip "low""#]);
    assert_near(lamp(&room), [-1.0, 0.0, 1.0], 1e-4);

    for line in [
        "scene.unset lamp parent",
        "scene.delete world",
        r#"scene.set world dh.animator clip "gone""#,
    ] {
        let applied = say(&mut room, line).unwrap();
        pass(&mut room, 0.1);
        let tower = room.scene().handle("torch/district/tower").unwrap();
        assert!(
            room.scene()
                .get(tower)
                .is_none_or(|it| it.pivot().x == 20.0),
            "{line}"
        );
        ask(&mut room, Request::undo(&applied)).unwrap();
        pass(&mut room, 0.1);
        assert_near(lamp(&room), [-1.0, 0.0, 1.0], 1e-4);
    }
}

#[test]
fn a_far_pawn_is_predicted_against_solids_as_the_server_has_them_and_not_as_they_are_shown() {
    let (mut room, server) = host(r#"{ "clip": "high" }"#);
    let start = r#"{"$type":"object","id":"start","components":[{"$type":"dh.spawnPoint"}]}"#;
    say(&mut room, &format!("scene.insert lamp {start}")).unwrap();
    say(&mut room, r#"scene.put floor parent "world/lantern""#).unwrap();
    let (mut far, _) = join_from_afar(&server, 0);
    let input = PawnInput {
        walk: glam::Vec2::Y,
        ..PawnInput::default()
    };
    for tick in 0..150 {
        if tick == 90 {
            far.send(Request::Input(input));
        }
        room.update(TICK);
        far.update(TICK);
        assert!(
            tick < 90 || far.pawn().feet.y.abs() < 0.05,
            "{}",
            far.pawn().feet
        );
    }
    assert!(far.pawn().feet.z < -2.0 && object(far.scene(), "floor").pivot().y > 4.0);
}

#[test]
fn an_animator_that_is_deleted_or_taken_off_is_shown_no_more_and_again_once_it_is_back() {
    let (mut room, _) = host("{}");
    for line in ["scene.delete world", "scene.remove world dh.animator"] {
        pass(&mut room, 0.2);
        let applied = say(&mut room, line).unwrap();
        pass(&mut room, 0.2);
        assert!(!room.is_logic_running(), "{line}");
        ask(&mut room, Request::undo(&applied)).unwrap();
        pass(&mut room, 0.5);
        assert_height(&room, 0.5);
    }
}
