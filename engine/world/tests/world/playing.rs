//! Playing from the editor: what stopping puts back, what it keeps, and who may hold time.

use std::sync::{Arc, Mutex};

use dh_content::{Component, Record, Value};
use dh_world::logic::LogicRequest;
use dh_world::{Applied, LocalLink, PlayRequest, Refusal, Replica, Request, Server, TICK};
use glam::Vec3;

use crate::fixtures::*;

/// It rises two metres in four seconds.
pub(crate) fn door() -> Record {
    let mut door = brush("door", [8.0, 1.0, 0.0], [1.0, 2.0, 0.1]);
    let fields = Value::parse(r#"{ "duration": 4 }"#).unwrap();
    door.properties.components.push(Component {
        kind: "dh.mover".into(),
        fields: fields.as_object().unwrap().clone(),
    });
    door
}

pub(crate) fn open_door() -> Request {
    Request::Logic(LogicRequest::Call {
        object: "door".into(),
        input: "open".to_owned(),
        value: None,
    })
}

/// An editor alone with a door, and a crate in the air.
fn editor() -> (Replica, Arc<Mutex<Server>>) {
    let mut prop = brush("crate", [-5.0, 3.0, 0.0], [1.0; 3]);
    (prop.properties.components).push(Component::new("dh.physicsProp"));
    let start = holding("start", [0.0, 0.0, 9.0], "dh.spawnPoint");
    let server = Server::new(scene(vec![floor(), door(), prop, start]));
    let server = Arc::new(Mutex::new(server));
    let (link, scene) = LocalLink::host(server.clone());
    let mut editor = Replica::new(scene, link);
    ask(&mut editor, Request::Editing(true)).unwrap();
    (editor, server)
}

fn play(editor: &mut Replica, request: PlayRequest) -> Result<Applied, Refusal> {
    ask(editor, Request::Play(request))
}

fn start(editor: &mut Replica) {
    let (feet, yaw, pitch) = (Vec3::Y * 5.0, 0.0, 0.0);
    play(editor, PlayRequest::Start { feet, yaw, pitch }).unwrap();
}

fn wait(editor: &mut Replica, seconds: f32) {
    (0..(seconds / TICK).round() as u32).for_each(|_| editor.update(TICK));
}

fn place(editor: &Replica, id: &str) -> Vec3 {
    object(editor.scene(), id).pivot()
}

#[test]
fn stopping_puts_back_what_moved_and_keeps_what_was_edited() {
    let (mut editor, _) = editor();
    start(&mut editor);
    ask(&mut editor, open_door()).unwrap();
    say(&mut editor, "scene.rename crate Kiste").unwrap();
    wait(&mut editor, 2.0);
    assert!(editor.editing() && editor.play().playing);
    assert_near(editor.pawn().feet, [0.0; 3], 0.02);
    assert_near(place(&editor, "crate"), [-5.0, 0.5, 0.0], 0.05);
    assert!(place(&editor, "door").y > 1.5);
    assert_eq!(pending(editor.scene()), ["crate"]);

    play(&mut editor, PlayRequest::Stop).unwrap();
    wait(&mut editor, 1.0);
    assert_near(editor.pawn().feet, [0.0, 0.0, 9.0], 0.02);
    assert_near(place(&editor, "crate"), [-5.0, 3.0, 0.0], 1e-5);
    assert_near(place(&editor, "door"), [8.0, 1.0, 0.0], 1e-5);
    assert_eq!(pending(editor.scene()), ["crate"]);
}

#[test]
fn play_starts_afresh_and_stopping_goes_on_from_before_it() {
    let (mut editor, _) = editor();
    ask(&mut editor, Request::Editing(false)).unwrap();
    ask(&mut editor, open_door()).unwrap();
    wait(&mut editor, 2.0);
    ask(&mut editor, Request::Editing(true)).unwrap();
    let half_open = place(&editor, "door");
    start(&mut editor);
    assert_near(place(&editor, "door"), [8.0, 1.0, 0.0], 1e-5);
    assert_near(place(&editor, "crate"), [-5.0, 3.0, 0.0], 1e-5);
    wait(&mut editor, 1.0);
    say(&mut editor, "scene.transform crate -5 7 2").unwrap();
    wait(&mut editor, 0.5);

    play(&mut editor, PlayRequest::Stop).unwrap();
    assert_near(place(&editor, "door"), half_open.into(), 1e-5);
    wait(&mut editor, 2.5);
    assert_near(place(&editor, "door"), [8.0, 3.0, 0.0], 1e-4);
    assert_near(place(&editor, "crate"), [-5.0, 7.0, 2.0], 1e-5);
}

#[test]
fn a_step_is_exactly_one_tick() {
    let (mut editor, _) = editor();
    assert!(play(&mut editor, PlayRequest::Step).is_err());
    start(&mut editor);
    play(&mut editor, PlayRequest::Pause(true)).unwrap();
    for ticks in 1..=3 {
        play(&mut editor, PlayRequest::Step).unwrap();
        wait(&mut editor, 0.5);
        let falling = -20.0 * TICK * ticks as f32;
        assert_near(editor.pawn().velocity, [0.0, falling, 0.0], 1e-4);
    }
    play(&mut editor, PlayRequest::Pause(false)).unwrap();
    wait(&mut editor, 1.5);
    assert!(editor.pawn().grounded);
}

#[test]
fn a_newcomer_ends_the_pause_and_the_world_is_not_taken_from_under_them() {
    let (mut editor, server) = editor();
    start(&mut editor);
    play(&mut editor, PlayRequest::Pause(true)).unwrap();
    assert!(editor.play().paused && editor.play().restores);
    let _guest = LocalLink::join(server, false);
    wait(&mut editor, 2.0);
    assert!(!editor.play().paused && !editor.play().restores);
    let refusal = play(&mut editor, PlayRequest::Step).unwrap_err();
    assert!(refusal.to_string().contains("alone"), "{refusal}");
    play(&mut editor, PlayRequest::Stop).unwrap();
    assert_near(place(&editor, "crate"), [-5.0, 0.5, 0.0], 0.05);
    assert_near(editor.pawn().feet, [0.0, 0.0, 9.0], 0.02);
}

#[test]
fn play_outlasts_a_discard_and_a_build_and_ends_with_the_editor() {
    let (mut editor, _) = editor();
    let built = library(records(editor.scene()));
    start(&mut editor);
    for request in [open_door(), Request::Discard, Request::Revise(built)] {
        ask(&mut editor, request).unwrap();
        wait(&mut editor, 0.5);
        assert!(editor.play().playing);
    }
    assert!(place(&editor, "crate").y < 1.0);
    play(&mut editor, PlayRequest::Pause(true)).unwrap();
    ask(&mut editor, Request::Editing(false)).unwrap();
    assert_eq!(editor.play(), Default::default());
    assert_near(place(&editor, "crate"), [-5.0, 3.0, 0.0], 1e-5);
    assert_near(place(&editor, "door"), [8.0, 1.0, 0.0], 1e-5);
}
