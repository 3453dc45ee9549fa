//! Terrain: layers that leave no trace, strokes that cost what they touch, and ground to stand on.

use dh_content::terrain::{Ground, Plane, Tile};
use dh_content::{Changes, Record};
use dh_geometry::Ray;
use dh_geometry::heightfield::{Node, Patch, Region, Sculpt};
use dh_world::terrain::{Layer, Stroke, replacing_layer};
use dh_world::{Edit, Request, Scene, line};
use glam::{UVec2, Vec2, Vec3};

use crate::fixtures::*;
use crate::props::{assert_rests, prop, wait, walk};

/// With a sample on each metre.
fn land(side: u32) -> Record {
    let mut record = holding("land", [0.0; 3], "dh.terrain");
    let terrain = record.properties.components.remove(0);
    let terrain = terrain.with("resolution", side).with("size", side - 1);
    record.properties.components.push(terrain);
    record
}

fn ground(scene: &Scene) -> &Ground {
    object(scene, "land").ground().unwrap()
}

fn stamp(ground: &Ground) -> u64 {
    ground.field.stamp(Node::root(ground.field.grid()))
}

fn height(scene: &Scene, x: f32, z: f32) -> f32 {
    object(scene, "land").ground_at(Vec2::new(x, z)).unwrap().y
}

#[test]
fn any_run_of_lines_prints_replays_undoes_and_stands_as_it_would_afresh() {
    for seed in 0..4 {
        let chance = &mut fastrand::Rng::with_seed(seed);
        let (mut scene, mut undoing) = (scene(vec![land(65)]), Vec::new());
        let mut replayed = scene.clone();
        run(&mut scene, "terrain.addLayer land Hills");
        run(&mut replayed, "terrain.addLayer land Hills");
        for _ in 0..25 {
            let at = format!(
                "land {} {} {}",
                chance.i32(-36..36),
                chance.i32(-36..36),
                chance.u32(1..12)
            );
            let strength = chance.u32(1..4);
            let text = match chance.u32(..9) {
                0 | 1 => format!("terrain.raise {at} 3"),
                2 => format!("terrain.lower {at} 2.5 1 Hills"),
                3 => format!("terrain.smooth {at} 1"),
                4 => format!("terrain.flatten {at} -1 0.7 0.2 Hills"),
                5 => format!("terrain.paint {at} wall 0.6"),
                6 => format!(
                    r#"scene.set land dh.terrain layers [{{"name": "Hills", "id": 1, "strength": {strength}}}]"#
                ),
                _ => format!(
                    "scene.set land dh.terrain resolution {}",
                    (16 << strength) + 1
                ),
            };
            let before = stamp(ground(&scene));
            let applied = run(&mut scene, &text);
            for edit in &applied.edits {
                assert_eq!(
                    run(&mut replayed, &edit.to_string()).edits,
                    std::slice::from_ref(edit)
                );
            }
            let now = ground(&scene);
            let afresh = Ground::new(now.terrain.clone(), &now.tiles, scene.settings(), None);
            assert_eq!(stamp(now), stamp(&afresh), "seed {seed}: {text}");
            undoing.push((applied.inverse, before));
        }
        let deleted = run(&mut replayed, "scene.delete land");
        run(&mut replayed, &deleted.inverse[0].to_string());
        assert_eq!(records(&replayed), records(&scene));
        for (inverse, before) in undoing.into_iter().rev() {
            scene.apply_all(inverse).unwrap();
            assert_eq!(stamp(ground(&scene)), before, "seed {seed}");
        }
        assert!(ground(&scene).tiles.is_empty());
    }
}

#[test]
fn a_layer_that_is_hidden_emptied_or_removed_leaves_the_ground_exactly() {
    let mut scene = scene(vec![land(65)]);
    run(&mut scene, "terrain.raise land 1 2 20 7.3 1");
    run(
        &mut scene,
        r#"scene.set land dh.terrain layers [{"name": "Dig", "strength": 0.3}]"#,
    );
    let (handle, plain) = (scene.find("land").unwrap(), stamp(ground(&scene)));
    for taking_away in [
        "terrain.clearLayer land Dig",
        "terrain.removeLayer land Dig",
        r#"scene.set land dh.terrain layers [{"name": "Dig", "id": 1, "visible": false}]"#,
        "scene.set land dh.terrain layers []",
    ] {
        let mut scene = scene.clone();
        run(&mut scene, "terrain.flatten land 0 0 9 2 1 0.5 Dig");
        assert!((height(&scene, 0.0, 0.0) - 2.0).abs() < 1e-3);
        let dug = stamp(ground(&scene));
        let applied = run(&mut scene, taking_away);
        assert_eq!(stamp(ground(&scene)), plain, "{taking_away}");
        scene.apply_all(applied.inverse).unwrap();
        assert_eq!(stamp(ground(&scene)), dug, "{taking_away}");
    }

    let bed = |x| Patch::filled(Region::new(UVec2::new(x, 30), UVec2::new(x + 5, 35)), -2.0);
    let dry = height(&scene, 0.0, 0.0);
    for (beds, depth) in [(vec![bed(30)], 2.0), (vec![bed(50)], 0.0), (vec![], 0.0)] {
        let edits = replacing_layer(&scene, handle, Layer::Water, &beds).unwrap();
        scene.apply_all(edits).unwrap();
        assert_eq!(height(&scene, 0.0, 0.0), dry - depth);
    }
    assert_eq!(stamp(ground(&scene)), plain);
    assert!(
        ground(&scene)
            .tiles
            .sheets()
            .iter()
            .all(|it| it.plane == Plane::Base)
    );
}

#[test]
fn another_resolution_keeps_the_surface_and_the_way_back() {
    let mut scene = scene(vec![land(129)]);
    run(&mut scene, "terrain.raise land 3 -7 9 5 1");
    let (fine, slope) = (stamp(ground(&scene)), height(&scene, 6.3, -5.6));
    run(&mut scene, "scene.set land dh.terrain resolution 257");
    assert!((height(&scene, 6.3, -5.6) - slope).abs() < 1e-4);
    run(&mut scene, "scene.set land dh.terrain resolution 33");
    assert!((height(&scene, 6.3, -5.6) - slope).abs() > 0.01);
    run(&mut scene, "scene.set land dh.terrain resolution 129");
    assert_eq!(stamp(ground(&scene)), fine);
}

#[test]
fn a_dab_and_its_save_send_as_little_on_the_largest_terrain() {
    let sent = [257, 4097].map(|side| {
        let mut scene = scene(vec![land(side)]);
        run(
            &mut scene,
            &format!("terrain.raise land 0 0 {} 9 1", side / 32 + 30),
        );
        scene.mark_saved(&scene.changes_to_save());
        let (mut colleague, before) = (scene.clone(), ground(&scene).field.clone());
        let edits = run(&mut scene, "terrain.raise land 16 16 6 1").edits;
        let mut changed = 0;
        ground(&scene).field.changes(&before, 0, |_| changed += 1);

        let bytes = postcard::to_stdvec(&scene.changes_to_save()).unwrap();
        colleague.apply_all(edits.clone()).unwrap();
        colleague.mark_saved(&postcard::from_bytes::<Changes>(&bytes).unwrap());
        assert_eq!(colleague.pending_count(), 0);
        let snapshot = Scene::from_snapshot(&colleague.snapshot()).unwrap();
        assert_eq!(records(&snapshot), records(&scene));
        (edits.len(), changed, bytes.len() < 4096)
    });
    assert_eq!(sent, [(1, 1, true); 2]);
}

#[test]
fn a_stroke_builds_on_its_unanswered_dabs_and_on_a_colleagues() {
    let mut scene = scene(vec![land(129)]);
    let handle = scene.find("land").unwrap();
    let mut stroke = Stroke::sculpting(&scene, handle, Layer::Base, Sculpt::Raise).unwrap();
    let mut dab = |scene: &Scene, x| {
        stroke
            .dab(scene, Vec3::new(x, 0.0, 9.0), 3.0, 1.0, 0.5)
            .unwrap()
    };
    let mut edits = [dab(&scene, 9.0), dab(&scene, 9.0)].concat();
    run(&mut scene, "terrain.raise land 44 9 3 5");
    edits.extend(dab(&scene, 44.0));
    scene.apply_all(edits).unwrap();
    assert_eq!([9.0, 44.0].map(|x| height(&scene, x, 9.0)), [2.0, 6.0]);
}

#[test]
fn bad_lines_and_tiles_are_refused() {
    let mut scene = scene(vec![land(33), floor()]);
    for (text, words) in [
        ("terrain.raise floor 0 0 4 1", "not a terrain"),
        ("terrain.raise land 0 0 4", "usage"),
        ("terrain.raise land 0 0 nan 1", "not a number"),
        ("terrain.raise land 0 0 4 1 1 Water", "each carve"),
        ("terrain.smooth land 0 0 4 1 1 Moat", "no layer"),
        ("terrain.paint land 0 0 4 moss", "no material slot"),
        ("terrain.addLayer land water", "already"),
        ("terrain.removeLayer land Base", "not removed"),
        ("terrain.tile land base.33.2.0", "names no tile"),
        (
            r#"terrain.tile land base.33.0.0 "A_""#,
            "not a terrain's tile",
        ),
        ("scene.set land dh.terrain resolution 8193", "4097"),
        (
            "scene.set land dh.terrain materials [{},{},{},{},{}]",
            "at most 4",
        ),
    ] {
        let edits: Result<Vec<Edit>, _> = line::parse(text, &scene);
        let refusal = edits.and_then(|it| scene.apply_all(it).map_err(|it| it.to_string()));
        assert!(refusal.unwrap_err().contains(words), "{text}");
    }
    assert_eq!(scene.pending_count(), 0);
    let chance = &mut fastrand::Rng::with_seed(1);
    for length in 0..300 {
        let text: String = (0..length * 7).map(|_| chance.alphanumeric()).collect();
        assert!(Tile::try_from(std::sync::Arc::from(text)).is_err());
    }
}

#[test]
fn it_is_picked_measured_and_baked_where_it_stands() {
    let mut scene = scene(vec![land(33)]);
    run(&mut scene, "scene.transform land 100 10 0 0 30 0 2 3 1");
    run(&mut scene, "terrain.raise land 100 0 5 6");
    let geometry = scene.level().geometry();
    run(&mut scene, "terrain.paint land 100 0 5 wall");
    let hit = scene
        .pick(&Ray::new(Vec3::new(100.0, 50.0, 0.0), Vec3::NEG_Y))
        .unwrap();
    assert_near(hit.point, [100.0, 16.0, 0.0], 1e-2);
    assert_eq!(scene.material_at(&hit).unwrap().name(), "plaster");

    let (stats, level) = (scene.stats(), scene.level());
    let (mesh, world) = object(&scene, "land").triangles().unwrap();
    let corners = mesh
        .vertices
        .iter()
        .map(|it| world.transform_point3(it.position));
    assert_eq!(stats.bounds, Some(dh_geometry::Aabb::from_points(corners)));
    assert_eq!((stats.objects, stats.triangles), (1, 2048));
    let worn = (0..2048).filter(|&it| level.receivers[0].material_of(it).is_some());
    assert!((10..100).contains(&worn.count()));
    assert_eq!(level.geometry(), geometry, "paint is no geometry");
}

#[test]
fn the_pawn_starts_on_it_and_climbs_what_is_raised_ahead() {
    let mut replica = replica(vec![land(65)]);
    wait(&mut replica, 0.2);
    assert_near(replica.pawn().feet, [0.0; 3], 0.1);
    say(&mut replica, "terrain.raise land 0 -12 10 3 0.9").unwrap();
    let feet = walk(&mut replica, 1.0, 2.5);
    let under = height(replica.scene(), feet.x, feet.z);
    assert!(
        under > 2.0 && (feet.y - under).abs() < 0.2,
        "{feet} over {under}"
    );
}

#[test]
fn ground_that_is_raised_over_a_pawn_or_a_spawn_point_lifts_it() {
    let start = holding("start", [0.0; 3], "dh.spawnPoint");
    let mut replica = replica(vec![land(65), start]);
    wait(&mut replica, 0.2);
    for (line, height) in [
        ("terrain.raise land 0 0 10 6", 6.0),
        ("terrain.lower land 0 0 10 10", -4.0),
        ("terrain.raise land 0 0 10 2", -2.0),
        ("terrain.raise land 0 0 10 5", 3.0),
    ] {
        say(&mut replica, line).unwrap();
        wait(&mut replica, 1.5);
        assert_near(replica.pawn().feet, [0.0, height, 0.0], 0.05);
    }
    assert_eq!(replica.pawn().lives, 1);
    ask(&mut replica, Request::Teleport(Vec3::new(90.0, -90.0, 0.0))).unwrap();
    wait(&mut replica, 0.2);
    assert_eq!(replica.pawn().lives, 2);
    assert_near(replica.pawn().feet, [0.0, 3.0, 0.0], 0.05);
}

#[test]
fn a_pawn_on_a_floor_beneath_a_terrain_stays_there() {
    let start = holding("start", [0.0, -6.0, 0.0], "dh.spawnPoint");
    let mut cellar = land(33);
    cellar.id = "cellar".into();
    cellar.properties.pose.position.y = -6.0;
    let mut replica = replica(vec![land(65), cellar, start]);
    say(&mut replica, "terrain.raise land 0 0 10 6").unwrap();
    let feet = walk(&mut replica, 1.0, 1.0);
    assert!((feet.y + 6.0).abs() < 0.05 && feet.z < -2.0, "{feet}");
}

#[test]
fn a_prop_rests_on_it_and_is_woken_only_by_a_stroke_beneath() {
    let start = holding("start", [0.0; 3], "dh.spawnPoint");
    let mut replica = replica(vec![land(129), start, prop("crate", [16.0, 1.0, 16.0])]);
    assert_rests(&mut replica, "crate", 0.0);
    let far = line::parse("terrain.raise land -50 -50 4 1", replica.scene()).unwrap();
    ask(&mut replica, Request::edit(far)).unwrap();
    let version = replica.scene().version();
    wait(&mut replica, 0.2);
    assert_eq!(replica.scene().version(), version);
    say(&mut replica, "terrain.lower land 16 16 6 2").unwrap();
    assert_rests(&mut replica, "crate", -2.0);
}
