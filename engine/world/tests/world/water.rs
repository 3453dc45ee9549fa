//! Zones, bodies and volumes following the scene, and the props that float in them.

use std::sync::{Arc, Mutex};

use dh_content::{Component, Described, Record, WaterBody, WaterKind, WaterPoint};
use dh_geometry::Ray;
use dh_world::{LocalLink, Replica, Server, TICK, Waters};
use glam::{Vec2, Vec3};

use crate::far_link::join_from_afar;
use crate::fixtures::*;
use crate::props::{assert_rests, bounds, wait};

const BRICK: &str = "material.set materials/brick";

pub(crate) fn zone() -> Record {
    holding("zone", [0.0; 3], "dh.waterZone")
}

pub(crate) fn body(id: &str, kind: WaterKind, points: &[[f32; 3]]) -> Record {
    let mut record = Record::new(id, dh_content::RecordKind::Object);
    let body = WaterBody {
        kind,
        points: points.iter().map(|&it| WaterPoint::at(it.into())).collect(),
        ..WaterBody::default()
    };
    record.properties.components.push(body.to_component());
    record
}

/// It runs along +X, with its surface at 2.
pub(crate) fn river() -> Record {
    body(
        "river",
        WaterKind::River,
        &[[-18.0, 2.0, 0.0], [18.0, 2.0, 0.0]],
    )
}

/// Its surface is at 4.
pub(crate) fn ocean() -> Record {
    let mut ocean = body("ocean", WaterKind::Ocean, &[]);
    ocean.properties.pose.position.y = 4.0;
    ocean
}

/// A floor under 10 by 10 metres of still water.
pub(crate) fn pool(depth: f32, mut records: Vec<Record>) -> Replica {
    records.extend([
        floor(),
        brush("pool", [0.0, depth / 2.0, 0.0], [10.0, depth, 10.0]),
    ]);
    let mut replica = replica(records);
    say(&mut replica, "material.bind wet materials/brick").unwrap();
    say(&mut replica, "scene.set pool dh.box material wet").unwrap();
    say(&mut replica, &format!("{BRICK} water.preset pool")).unwrap();
    replica
}

fn level(replica: &Replica, point: [f32; 3]) -> Option<f32> {
    let column = replica.waters().column(replica.scene(), point.into());
    column.map(|it| (it.level * 100.0).round() / 100.0)
}

/// A slab of a quarter of a cubic metre, and a start that is out of its way.
fn raft(position: [f32; 3], mass: f32) -> Vec<Record> {
    let mut raft = brush("raft", position, [1.0, 0.25, 1.0]);
    (raft.properties.components).push(Component::new("dh.physicsProp").with("mass", mass));
    vec![raft, holding("start", [15.0, 0.0, 15.0], "dh.spawnPoint")]
}

#[test]
fn a_box_is_water_to_its_size_for_as_long_as_its_material_is() {
    let mut replica = pool(2.0, Vec::new());
    let is_solid = |replica: &Replica| object(replica.scene(), "pool").solid();
    assert_eq!(
        [[0.0, 1.0, 0.0], [7.0, 1.0, 0.0]].map(|it| level(&replica, it)),
        [Some(2.0), None]
    );
    say(&mut replica, "scene.set pool dh.box size [16,4,10]").unwrap();
    assert_eq!(
        (level(&replica, [7.0, 1.0, 0.0]), is_solid(&replica)),
        (Some(3.0), false)
    );
    assert_eq!(level(&replica, [0.0, -1.5, 0.0]), None);
    for line in [
        &format!("{BRICK} shader lit"),
        "material.bind wet materials/plaster",
    ] {
        let applied = say(&mut replica, line).unwrap();
        assert_eq!(
            (level(&replica, [0.0; 3]), is_solid(&replica)),
            (None, true),
            "{line}"
        );
        ask(&mut replica, dh_world::Request::undo(&applied)).unwrap();
        assert_eq!(
            (level(&replica, [0.0; 3]), is_solid(&replica)),
            (Some(3.0), false)
        );
    }
    let mut revised = replica.scene().clone();
    revised.revise(revised.library().clone()).unwrap();
    assert_eq!(Waters::of(&revised).counts().volumes, 1);
}

#[test]
fn meshes_are_water_too_and_stacked_volumes_are_one() {
    let mut replica = replica(vec![
        instance("world"),
        brush("above", [10.0, 1.5, 0.0], [2.0; 3]),
    ]);
    say(&mut replica, "material.set materials/plaster shader water").unwrap();
    assert_eq!(level(&replica, [20.0, 0.0, 0.0]), Some(0.5));
    assert_eq!(level(&replica, [10.0, 0.0, 0.0]), Some(2.5));
    assert!(!object(replica.scene(), "world/district/tower").solid());
}

#[test]
fn a_body_is_picked_and_is_water_where_a_zone_holds_it() {
    let puddle = body(
        "puddle",
        WaterKind::Lake,
        &[[0.0; 3], [1.0; 3], [1.0, 9.0, 1.0]],
    );
    let mut replica = replica(vec![zone(), river(), puddle]);
    let hit = replica
        .scene()
        .pick(&Ray::new(Vec3::Y * 9.0, Vec3::NEG_Y))
        .unwrap();
    assert_eq!(
        (replica.scene().id(hit.object).as_str(), hit.distance),
        ("river", 7.0)
    );
    assert_near(bounds(&replica, "river").max, [18.0, 2.0, 3.0], 1e-4);
    assert!(!object(replica.scene(), "river").solid());
    let state = |replica: &Replica| {
        let it = replica.waters().counts();
        let faults = [it.zoneless, it.unresolved, it.refused_zones];
        (level(replica, [0.0, 1.0, 0.0]), faults)
    };
    for (line, wanted) in [
        ("scene.transform river 0 0.5 0", (Some(2.5), [0, 1, 0])),
        ("scene.transform zone 900 0 0", (None, [1, 1, 0])),
        ("scene.transform zone 0 -100 0", (None, [1, 1, 0])),
        (
            "scene.set zone dh.waterZone extent [9000,9,9]",
            (None, [1, 1, 1]),
        ),
        (
            "scene.set river dh.waterBody material materials/brick.dh-mat",
            (None, [0, 2, 0]),
        ),
        ("scene.disable river", (None, [0, 1, 0])),
        ("scene.delete zone", (None, [1, 1, 0])),
    ] {
        let applied = say(&mut replica, line).unwrap();
        assert_eq!(state(&replica), wanted, "{line}");
        ask(&mut replica, dh_world::Request::undo(&applied)).unwrap();
        assert_eq!(state(&replica), (Some(2.0), [0, 1, 0]), "undoing {line}");
    }
    assert!(
        say(
            &mut replica,
            r#"scene.set river dh.waterBody points [{"halfWidth":-1}]"#
        )
        .is_err()
    );
}

#[test]
fn a_prop_floats_as_deep_as_its_density_says_and_sleeps_there() {
    let mut replica = pool(2.0, raft([0.0, 3.0, 0.0], 125.0));
    wait(&mut replica, 0.8);
    assert_near(replica.ripples()[0].position, [0.0, 2.0, 0.0], 0.01);
    assert_rests(&mut replica, "raft", 2.0 - 0.125);
    assert!(replica.ripples().is_empty() && replica.afloat().is_empty());
    replica.watch_buoyancy(true);
    replica.update(0.0);
    let lift: f32 = replica.afloat()[0].pontoons.iter().map(|it| it.lift).sum();
    assert!((lift / 9.81 - 125.0).abs() < 10.0, "{lift}");
    for (density, bottom) in [(2000.0, 2.0 - 0.0625), (400.0, 0.0), (20000.0, 2.0)] {
        say(&mut replica, &format!("{BRICK} water.density {density}")).unwrap();
        wait(&mut replica, 2.0);
        assert_rests(&mut replica, "raft", bottom);
    }
    say(&mut replica, "scene.delete pool").unwrap();
    assert_rests(&mut replica, "raft", 0.0);
    assert!(replica.afloat().is_empty());
}

#[test]
fn a_tilted_prop_rights_itself() {
    let mut records = raft([0.0, 2.2, 0.0], 60.0);
    records[0].properties.pose.rotation = Vec3::new(50.0, 20.0, 15.0);
    let mut replica = pool(2.0, records);
    assert_rests(&mut replica, "raft", 2.0 - 0.06);
    assert!(bounds(&replica, "raft").size().y < 0.28);
}

#[test]
fn a_prop_drifts_down_a_river_and_rides_the_waves_of_an_ocean() {
    let among = |water| [raft([0.0, 4.0, 0.0], 100.0), vec![floor(), zone(), water]].concat();
    let mut replica = replica(among(river()));
    wait(&mut replica, 6.0);
    assert_near(
        object(replica.scene(), "raft").pivot(),
        [7.3, 2.0, 0.0],
        1.0,
    );

    let mut replica = crate::fixtures::replica(among(ocean()));
    wait(&mut replica, 4.0);
    let mut heights = Vec2::new(f32::MAX, f32::MIN);
    for _ in 0..80 {
        wait(&mut replica, 0.1);
        let middle = object(replica.scene(), "raft").pivot();
        let water = replica
            .waters()
            .sample(replica.scene(), middle, replica.water_time());
        assert!(water.unwrap().immersion.abs() < 0.1, "{water:?}");
        heights = Vec2::new(heights.x.min(middle.y), heights.y.max(middle.y));
    }
    assert!(heights.y - heights.x > 0.3, "{heights}");
}

#[test]
fn the_clock_runs_while_everybody_edits_and_a_late_far_session_has_it_too() {
    let server = Arc::new(Mutex::new(Server::new(scene(vec![zone(), ocean()]))));
    let (link, scene) = LocalLink::host(server.clone());
    let mut host = Replica::new(scene, link);
    ask(&mut host, dh_world::Request::Editing(true)).unwrap();
    wait(&mut host, 5.0);
    let (mut far, _) = join_from_afar(&server, 0);
    for _ in 0..300 {
        host.update(TICK);
        // Its own clock is fast.
        far.update(TICK * 1.02);
    }
    assert!((host.water_time() - 10.0).abs() < 0.01);
    assert!(
        (far.water_time() - 10.0).abs() < 0.15,
        "{}",
        far.water_time()
    );
}
