//! What movers do to pawns and props, and what triggers and plates feel.

use dh_content::{Component, Record};
use dh_world::logic::LogicRequest;
use dh_world::{Replica, Request, TICK};

use crate::fixtures::*;
use crate::props::{among, assert_rests, bounds, prop, wait, walk};

fn moving(records: Vec<Record>, fields: &str) -> Replica {
    let mut replica = replica(among(records));
    say(&mut replica, &format!("scene.put mover dh.mover {fields}")).unwrap();
    wait(&mut replica, 1.5);
    replica
}

fn call(replica: &mut Replica, input: &str) {
    let call = LogicRequest::Call {
        object: "mover".into(),
        input: input.into(),
        value: None,
    };
    ask(replica, Request::Logic(call)).unwrap();
}

fn platform(x: f32) -> Record {
    brush("mover", [x, 0.1, 0.0], [6.0, 0.2, 6.0])
}

#[test]
fn a_lift_takes_the_pawn_and_a_prop_up_and_down() {
    let records = vec![platform(0.0), prop("crate", [2.0, 0.5, 0.0])];
    let mut replica = moving(records, r#"{"distance":6,"duration":3}"#);
    for (input, height) in [("open", 6.2), ("close", 0.2)] {
        call(&mut replica, input);
        for _ in 0..180 {
            replica.update(TICK);
            let gap = replica.pawn().feet.y - bounds(&replica, "mover").max.y;
            assert!(replica.pawn().grounded && gap.abs() < 0.06, "{gap}");
        }
        assert_rests(&mut replica, "crate", height);
        assert_near(replica.pawn().feet, [0.0, height, 0.0], 1e-3);
    }
}

#[test]
fn the_pawn_rides_a_sliding_and_a_turning_platform() {
    for (fields, feet) in [
        (r#"{"direction":[1,0,0],"distance":8}"#, [8.0, 0.2, 0.0]),
        (r#"{"motion":"rotate","angle":180}"#, [4.0, 0.2, 0.0]),
    ] {
        let mut replica = moving(vec![platform(2.0)], fields);
        call(&mut replica, "open");
        assert_near(walk(&mut replica, 0.0, 1.5), feet, 0.02);
    }
}

#[test]
fn a_thin_door_pushes_a_prop_and_even_at_speed_the_pawn() {
    for (duration, ahead) in [(2.0, 0.0), (0.5, 1.0), (0.12, 0.0)] {
        let door = brush("mover", [0.0, 1.5, -2.0], [8.0, 3.0, 0.05]);
        let fields = format!(r#"{{"direction":[0,0,1],"distance":5,"duration":{duration}}}"#);
        let mut replica = moving(vec![door, prop("crate", [2.0, 0.25, 0.0])], &fields);
        call(&mut replica, "open");
        assert_near(
            walk(&mut replica, ahead, duration + 0.3),
            [0.0, 0.0, 3.335],
            0.05,
        );
        let at = bounds(&replica, "crate").center();
        assert!(duration < 0.5 || at.z > 3.2, "{at} in {duration} s");
    }
}

#[test]
fn a_swinging_door_sweeps_the_pawn_aside_and_never_into_a_wall() {
    let door = brush("mover", [0.0, 1.5, -0.5], [4.0, 3.0, 0.05]);
    let fields = r#"{"motion":"rotate","angle":-45,"hinge":[-2,0,0],"duration":0.3}"#;
    let mut replica = moving(vec![door.clone()], fields);
    call(&mut replica, "open");
    let feet = walk(&mut replica, 0.0, 1.0);
    let local = object(replica.scene(), "mover")
        .world()
        .inverse()
        .transform_point3(feet);
    assert!(local.z > 0.3 && feet.z > 0.5, "{feet} is at {local}");

    let wall = brush("wall", [0.0, 1.5, 1.0], [9.0, 3.0, 0.1]);
    let mut replica = moving(vec![door, wall], r#"{"direction":[0,0,1],"distance":1.4}"#);
    call(&mut replica, "open");
    assert!(walk(&mut replica, 0.0, 2.0).z < 0.66);
}

#[test]
fn a_trigger_and_a_plate_feel_the_pawn_and_props() {
    let zone = holding("pad", [0.0, 0.0, -3.0], "dh.collider");
    let mut plate = brush("pad", [0.0, 0.02, -3.0], [2.0, 0.04, 2.0]);
    plate
        .properties
        .components
        .push(Component::new("dh.pressurePlate"));
    for (pad, [begins, ends]) in [
        (zone, ["onStartTouch", "onEndTouch"]),
        (plate, ["onPressed", "onReleased"]),
    ] {
        let is_plain = begins == "onStartTouch";
        let lift = brush("mover", [9.0, 1.0, 9.0], [1.0; 3]);
        let mut replica = moving(
            vec![lift, pad, prop("crate", [5.0, 0.25, 0.0])],
            r#"{"duration":0}"#,
        );
        if is_plain {
            let trigger = r#"{"state":"trigger","shapes":[{"type":"sphere","radius":1}]}"#;
            say(
                &mut replica,
                &format!("scene.put pad dh.collider {trigger}"),
            )
            .unwrap();
        }
        let wire = |output, input| {
            format!(r#"{{"output":"{output}","actions":[{{"target":"mover","input":"{input}"}}]}}"#)
        };
        say(
            &mut replica,
            &format!(
                "scene.wire pad [{},{}]",
                wire(begins, "open"),
                wire(ends, "close")
            ),
        )
        .unwrap();
        let is_felt = |replica: &Replica| bounds(replica, "mover").min.y > 1.0;
        for felt in [true, false] {
            walk(&mut replica, 1.0, 0.65);
            assert_eq!(is_felt(&replica), felt, "{begins}");
        }
        for (text, felt) in [
            ("scene.transform crate 0 1 -3", true),
            ("scene.transform pad 8 0 -3", false),
            ("scene.transform pad 0 0.02 -3", true),
            ("scene.delete crate", false),
        ] {
            say(&mut replica, text).unwrap();
            walk(&mut replica, 0.0, 1.5);
            assert_eq!(is_felt(&replica), felt, "{begins}: {text}");
        }
    }
}
