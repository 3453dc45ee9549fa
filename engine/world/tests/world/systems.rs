//! A game's systems, and what they lay over the map.

use dh_content::{SpawnPoint, Timer};
use dh_world::logic::{Rules, System, SystemContext};
use dh_world::{PlayRequest, Played, Query, Replica, Request, TICK};
use glam::Vec3;

use crate::fixtures::*;

/// Hides the instance from its second tick on.
struct Vanishing(u32);

impl System for Vanishing {
    fn tick(&mut self, context: &mut SystemContext) {
        self.0 += 1;
        let played = Played {
            hidden: self.0 >= 2,
            ..Played::default()
        };
        context.show(context.scene().find("world").unwrap(), played);
    }
}

fn room() -> Replica {
    let mut room = replica(vec![
        floor(),
        instance("world"),
        brush("crate", [3.0; 3], [1.0; 3]),
    ]);
    say(&mut room, r#"scene.put crate parent "world""#).unwrap();
    room.set_rules(&Rules::new().system(|| Vanishing(0)));
    room
}

fn hidden_after(room: &mut Replica, ticks: u32) -> Vec<String> {
    (0..ticks).for_each(|_| room.update(TICK));
    let hidden = room.scene().objects().filter(|(_, it)| !it.visible());
    ids(room.scene(), hidden.map(|(handle, _)| handle))
}

#[test]
fn hiding_takes_all_that_is_carried_and_leaves_the_bake_its_geometry() {
    let mut room = room();
    let (receivers, count) = (
        room.scene().level().receivers.len(),
        room.scene().objects().count(),
    );
    assert_eq!(hidden_after(&mut room, 3).len(), count - 1);
    assert_eq!(room.scene().level().receivers.len(), receivers);
    say(&mut room, r#"scene.put crate parent "floor""#).unwrap();
    assert!(object(room.scene(), "crate").visible());
}

#[test]
fn a_system_rests_while_everybody_edits_and_starts_afresh_for_each_play() {
    let mut room = room();
    ask(&mut room, Request::Editing(true)).unwrap();
    assert!(hidden_after(&mut room, 5).is_empty());
    for _ in 0..2 {
        let (feet, yaw, pitch) = (Vec3::Y, 0.0, 0.0);
        ask(
            &mut room,
            Request::Play(PlayRequest::Start { feet, yaw, pitch }),
        )
        .unwrap();
        assert!(hidden_after(&mut room, 1).is_empty());
        assert!(!hidden_after(&mut room, 2).is_empty());
        ask(&mut room, Request::Play(PlayRequest::Stop)).unwrap();
        assert!(hidden_after(&mut room, 2).is_empty());
    }
}

#[test]
fn a_query_follows_edits_as_a_fresh_one_finds_them() {
    let timers = ["a", "b"].map(|id| holding(id, [0.0; 3], "dh.timer"));
    let mut scene = scene([vec![floor()], timers.into()].concat());
    let mut kept = Query::<Timer>::default();
    for (line, count) in [
        ("scene.set a dh.timer delay 4", 2),
        ("scene.put floor dh.timer {}", 3),
        ("scene.set b dh.timer delay 3", 3),
        ("scene.disable a", 2),
        ("scene.delete b", 1),
        ("scene.enable a", 2),
        ("scene.remove floor dh.timer", 1),
    ] {
        run(&mut scene, line);
        assert_eq!(kept.find(&scene), Query::<Timer>::default().find(&scene));
        assert_eq!(kept.find(&scene).len(), count, "{line}");
    }
    assert!(Query::<SpawnPoint>::default().find(&scene).is_empty());
}
