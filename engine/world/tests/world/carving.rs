//! Water and terrain together: the carve, the paint of its beds, and depths that follow the ground.

use dh_content::terrain::Ground;
use dh_content::{Record, WaterKind};
use dh_geometry::heightfield::Node;
use dh_world::terrain::{carving, channels};
use dh_world::{Edit, Scene, Waters, line};
use glam::{Vec2, Vec3};

use crate::fixtures::*;
use crate::water::{body, ocean, zone};

/// 64 m square, with a sample on each metre.
fn land() -> Record {
    let mut record = holding("land", [0.0; 3], "dh.terrain");
    let terrain = record.properties.components.remove(0);
    (record.properties.components).push(terrain.with("resolution", 65).with("size", 64));
    record
}

/// It runs along X at the level of flat ground, 3 m to each side and 2 m deep.
fn river() -> Record {
    let points = [[-18.0, 0.0, 0.0], [18.0, 0.0, 0.0]];
    body("river", WaterKind::River, &points)
}

fn ground(scene: &Scene) -> &Ground {
    object(scene, "land").ground().unwrap()
}

/// The tiles' digest, and that of the heights and the weights which they make.
fn state(scene: &Scene) -> (Option<String>, u64) {
    let Ground { tiles, field, .. } = ground(scene);
    (tiles.name(), field.stamp(Node::root(field.grid())))
}

fn height(scene: &Scene, x: f32, z: f32) -> f32 {
    object(scene, "land").ground_at(Vec2::new(x, z)).unwrap().y
}

fn weights(scene: &Scene, x: f32, z: f32) -> [f32; 4] {
    ground(scene).field.weights_at(Vec2::new(x, z)).unwrap()
}

#[test]
fn carving_and_removing_a_river_restores_the_ground_exactly() {
    for seed in 0..8 {
        let chance = &mut fastrand::Rng::with_seed(seed);
        let mut number = |most: f32| (chance.f32() * 2.0 - 1.0) * most;
        let points = [-24.0, -8.0, 9.0, 25.0].map(|x| [x + number(5.0), number(3.0), number(20.0)]);
        let mut scene = scene(vec![land(), body("river", WaterKind::River, &points)]);
        run(&mut scene, "material.bind sand materials/brick");
        for _ in 0..4 {
            let at = format!("land {} {} 14", number(30.0), number(30.0));
            run(&mut scene, &format!("terrain.raise {at} 4"));
            run(&mut scene, &format!("terrain.paint {at} wall 0.7"));
        }
        let (turn, scale) = (number(180.0), 1.2 + number(0.4));
        let pose = format!("scene.transform land 2 1 -3 0 {turn} 0 {scale} 1.5 {scale}");
        run(&mut scene, &pose);
        let bed = ["wall", "sand"][seed as usize % 2];
        run(
            &mut scene,
            &format!("scene.set river dh.waterBody bedLayer {bed}"),
        );
        let bare = state(&scene);

        let carve = run(&mut scene, "water.carve");
        let carved = state(&scene);
        assert!(carved.0 != bare.0 && carved.1 != bare.1, "seed {seed}");
        assert_eq!(line::parse("water.carve", &scene), Ok(Vec::new()));
        scene.apply_all(carve.inverse).unwrap();
        assert_eq!(state(&scene), bare, "seed {seed}");
        for edit in &carve.edits {
            run(&mut scene, &edit.to_string());
        }
        assert_eq!(state(&scene), carved, "seed {seed}");

        let away = format!("scene.transform river {} 0 {}", number(9.0), number(9.0));
        for text in [
            &away,
            "water.carve",
            "scene.transform river 0 0 0",
            "water.carve",
        ] {
            run(&mut scene, text);
        }
        assert_eq!(state(&scene), carved, "seed {seed}");
        run(&mut scene, "scene.delete river");
        run(&mut scene, "water.carve");
        assert_eq!(state(&scene), bare, "seed {seed}");
    }
}

#[test]
fn the_bed_is_at_the_profiles_depth_wherever_the_terrain_stands() {
    let mut scene = scene(vec![land(), river()]);
    run(&mut scene, "scene.transform land 4 1 0 0 90 0 1 2 1");
    run(&mut scene, "water.carve");
    assert!((height(&scene, 0.0, 0.0) + 2.0).abs() < 0.002);
    assert!(height(&scene, 0.0, 3.0).abs() < 0.002);
    assert_eq!(height(&scene, 0.0, 12.0), 1.0);
    run(&mut scene, "scene.set river dh.waterBody carveStrength 0.5");
    run(&mut scene, "water.carve");
    assert!((height(&scene, 0.0, 0.0) + 0.5).abs() < 0.002);
}

#[test]
fn a_beds_paint_lies_over_the_terrains_own_and_goes_with_the_water_layer() {
    let mut scene = scene(vec![land(), river()]);
    run(&mut scene, "material.bind sand materials/brick");
    run(&mut scene, "scene.set river dh.waterBody bedLayer sand");
    run(&mut scene, "water.carve");
    run(&mut scene, "terrain.paint land 0 0 10 wall 1 0");
    assert_eq!(weights(&scene, 0.0, 0.0), [0.0, 1.0, 0.0, 0.0]);
    assert_eq!(weights(&scene, 0.0, 8.0), [0.0, 0.0, 1.0, 0.0]);
    run(&mut scene, "scene.set land dh.terrain water.visible false");
    assert_eq!(weights(&scene, 0.0, 0.0), [0.0, 0.0, 1.0, 0.0]);
    run(&mut scene, "scene.set land dh.terrain water.visible true");
    assert_eq!(weights(&scene, 0.0, 0.0), [0.0, 1.0, 0.0, 0.0]);
    run(&mut scene, "terrain.clearLayer land Water");
    assert_eq!(weights(&scene, 0.0, 0.0), [0.0, 0.0, 1.0, 0.0]);

    run(&mut scene, "scene.set river dh.waterBody bedLayer silt");
    let why = line::parse("water.carve", &scene).unwrap_err();
    assert!(why.contains("river") && why.contains("`silt`"), "{why}");
}

#[test]
fn a_carve_within_an_area_states_only_its_tiles() {
    let lake = |id, x: f32| {
        let points = [[x - 4.0, 0.0, 12.0], [x + 4.0, 0.0, 12.0], [x, 0.0, 20.0]];
        body(id, WaterKind::Lake, &points)
    };
    let mut scene = scene(vec![land(), lake("east", 16.0), lake("west", -16.0)]);
    let all = channels(&scene, &Waters::of(&scene));
    let east = all.iter().find(|it| it.id.as_str() == "east").unwrap();
    let edits: Vec<Edit> = carving(&scene, &all, Some(&east.body.carved_areas())).unwrap();
    assert_eq!(edits.len(), 1);
    scene.apply_all(edits).unwrap();
    assert!(height(&scene, 16.0, 15.0) < -1.0);
    assert_eq!(height(&scene, -16.0, 15.0), 0.0);
    assert_eq!(run(&mut scene, "water.carve").edits.len(), 1);
}

#[test]
fn depth_is_measured_to_the_terrain_as_it_is_sculpted_moved_and_taken_away() {
    let mut scene = scene(vec![land(), zone(), ocean()]);
    let mut waters = Waters::default();
    let mut check = |text: &str, x: f32, wanted: Option<f32>| {
        run(&mut scene, text);
        waters.follow(&scene);
        for waters in [&waters, &Waters::of(&scene)] {
            let depth = waters.column(&scene, Vec3::new(x, 4.0, 0.0));
            let depth = depth.map(|it| (it.depth * 10.0).round() / 10.0);
            assert_eq!(depth, wanted, "{text}");
        }
    };
    check("scene.rename land Land", 10.0, Some(4.0));
    check("terrain.raise land 10 0 8 1.5 0.1", 10.0, Some(2.5));
    check("terrain.raise land 10 0 8 5 0.1", 10.0, None);
    check("scene.transform land 0 -5 0", 10.0, Some(2.5));
    check("scene.transform land 0 -5 0 0 180 0", 10.0, Some(9.0));
    check("scene.rename land Ground", -10.0, Some(2.5));
    check("scene.transform land 0 -5 0 20 0 0", 10.0, Some(16.0));
    check("scene.transform land 0 -5 0 0 0 0", 10.0, Some(2.5));
    check("scene.disable land", 10.0, Some(16.0));
    check("scene.enable land", 10.0, Some(2.5));
    check("scene.delete land", 10.0, Some(16.0));
}
