//! Reflection probes: what their cubes hold, and which of them a mirror shows.

use std::sync::Arc;

use dh_content::bake::{BakedCube, BakedReflections, pack_light, unpack_light};
use dh_content::{Described, FaceSize, Material, Record, RecordKind, ReflectionProbe};
use dh_render::MirrorBalls;
use dh_world::Scene;
use glam::Vec3;

use crate::studio::{
    Set, assert_shows, from_above, grey, looking, matt, photograph, renderer, run, setting, unlit,
};

const RED: Vec3 = Vec3::new(0.5, 0.0, 0.0);
const GREEN: Vec3 = Vec3::new(0.0, 0.5, 0.0);
const BLUE: Vec3 = Vec3::new(0.0, 0.0, 0.5);

/// A place off the middle of each wall and of the ceiling, and the colour of the patch there.
const PATCHES: [([f32; 3], Vec3); 5] = [
    ([4.0, 1.0, -2.0], RED),
    ([-4.0, 3.0, -1.5], GREEN),
    ([2.5, 1.0, 4.0], BLUE),
    ([-1.5, 3.0, -4.0], Vec3::new(0.5, 0.5, 0.0)),
    ([1.5, 4.0, 2.0], Vec3::new(0.0, 0.5, 0.5)),
];

fn mirror_floor() -> Set {
    let mut set = Set::new();
    set.floor(Material {
        metallic: 1.0,
        roughness: 0.0,
        ..matt(Vec3::ONE)
    });
    set
}

fn probe(set: &mut Set, id: &str, at: [f32; 3], size: [f32; 3], probe: ReflectionProbe) {
    let resolution = probe.resolution.or(FaceSize::new(64));
    let component = ReflectionProbe {
        resolution,
        ..probe
    };
    let mut record = Record::new(id, RecordKind::Object);
    record.properties.components.push(component.to_component());
    set.add(record, at).scale = size.into();
}

fn blending(metres: f32) -> ReflectionProbe {
    ReflectionProbe {
        blend_distance: Some(metres),
        ..ReflectionProbe::default()
    }
}

/// Eight metres square and four high, in the dark but for its patches.
fn room() -> Scene {
    let mut set = mirror_floor();
    for (index, (at, color)) in PATCHES.into_iter().enumerate() {
        let name = format!("patch{index}");
        let size = at.map(|along| if along.abs() == 4.0 { 0.02 } else { 1.0 });
        set.material(&name, unlit(color));
        set.block(&name, at, size, &name);
    }
    let off_centre = ReflectionProbe {
        capture_point: Vec3::new(0.5, -0.25, 0.25),
        ..blending(0.0)
    };
    probe(
        &mut set,
        "room",
        [0.0, 2.0, 0.0],
        [8.0, 4.0, 8.0],
        off_centre,
    );
    set.under_dome(0.0)
}

fn capture(scene: &Scene) -> BakedCube {
    let (mut renderer, place) = (renderer(), scene.cube_places().next().unwrap());
    for _ in 0..5 {
        assert!(renderer.capture_face(scene, &place).unwrap().is_none());
    }
    renderer.capture_face(scene, &place).unwrap().unwrap()
}

fn bind(scene: &mut Scene, cubes: Vec<BakedCube>) {
    let cubes = cubes.into_iter().map(Arc::new).collect();
    scene.bind_reflections(Some(Arc::new(BakedReflections { cubes })));
}

/// Gives each probe a cube of one colour.
fn paint(scene: &mut Scene, color: impl Fn(&str) -> Vec3) {
    let cubes = scene.cube_places().map(|place| BakedCube {
        texels: vec![pack_light(color(place.id.as_str())); place.texel_count()],
        place,
    });
    let cubes = cubes.collect();
    bind(scene, cubes);
}

/// What the floor shows where a true mirror would show `target`.
fn in_the_floor(scene: &Scene, [x, y, z]: [f32; 3]) -> Vec3 {
    let view = looking([-2.0, 1.5, 2.0], [x, -y, z]);
    photograph(scene, &view).at([x, -y, z])
}

#[test]
fn a_mirror_floor_shows_each_wall_where_a_true_mirror_would() {
    let mut scene = room();
    assert_shows(in_the_floor(&scene, PATCHES[0].0), Vec3::ZERO);
    let cube = capture(&scene);
    bind(&mut scene, vec![cube.clone()]);
    for (at, color) in PATCHES {
        assert_shows(in_the_floor(&scene, at), color);
    }
    assert_shows(in_the_floor(&scene, [4.0, 1.0, -1.0]), Vec3::ZERO);
    assert!(capture(&scene) == cube, "a cube must not mirror the last");

    run(
        &mut scene,
        "scene.set room dh.reflectionProbe boxProjection false",
    );
    assert_shows(in_the_floor(&scene, PATCHES[0].0), Vec3::ZERO);
    // It now lies where it would if it were infinitely far from the capture point.
    let far = (Vec3::from(PATCHES[4].0) - Vec3::new(0.5, 1.75, 0.25)) * 1e3;
    assert_shows(in_the_floor(&scene, far.into()), PATCHES[4].1);
}

#[test]
fn a_ball_is_grey_until_it_has_a_cube_to_mirror() {
    let mut scene = room();
    let (centre, red) = (Vec3::new(0.5, 1.75, 0.25), PATCHES[0].0);
    let mut view = looking(centre.lerp(red.into(), 0.3).into(), centre.into());
    let probes = [scene.find("room").unwrap()];
    view.balls = MirrorBalls {
        probes: &probes,
        radius: 0.4,
    };
    let blank = photograph(&scene, &view).at(centre.into());
    assert!(blank.x > 0.1 && blank == grey(blank.x), "{blank}");
    let cube = capture(&scene);
    bind(&mut scene, vec![cube]);
    assert_shows(photograph(&scene, &view).at(centre.into()), RED);
}

#[test]
fn a_cube_holds_radiance_and_its_roughest_level_the_cosine_mean() {
    let mut set = Set::new();
    set.floor(unlit(Vec3::ZERO));
    probe(&mut set, "low", [0.0, 0.08, 0.0], [1.0; 3], blending(0.0));
    let mut scene = set.under_dome(40.0);
    setting(&mut scene, "lighting.exposure.stops", (-3.0).into());
    let texels = capture(&scene).texels;
    let zenith = unpack_light(texels[2 * 64 * 64 + 32 * 64 + 32]);
    assert!(zenith.abs_diff_eq(grey(40.0), 0.1), "{zenith}");
    // Down the middle of the face that looks along +X.
    for row in 0..8 {
        let direction = Vec3::new(1.0, 1.0 - (row as f32 + 0.5) / 4.0, 0.125).normalize();
        let blurred = unpack_light(texels[texels.len() - 6 * 64 + row * 8 + 3]).x;
        let expected = 40.0 * (1.0 + direction.y) / 2.0;
        assert!(
            (blurred - expected).abs() < 1.5,
            "{blurred}, not {expected}"
        );
    }
}

#[test]
fn probes_blend_by_importance_then_size_and_out_to_the_sky() {
    let mut set = mirror_floor();
    probe(
        &mut set,
        "hall",
        [0.0, 2.0, 0.0],
        [6.0, 4.0, 6.0],
        blending(1.0),
    );
    let large = ReflectionProbe {
        resolution: FaceSize::new(256),
        ..blending(0.5)
    };
    probe(&mut set, "nook", [-1.0, 1.0, 0.0], [2.0; 3], large);
    let mut scene = set.under_dome(0.25);
    paint(&mut scene, |id| if id == "hall" { RED } else { BLUE });
    let sky = grey(0.25);
    let check = |scene: &Scene, expected: &[(f32, Vec3)]| {
        let shot = photograph(scene, &from_above());
        for &(x, color) in expected {
            assert_shows(shot.at([x, 0.0, 0.03]), color);
        }
    };
    // The middles of pixels that lie about halfway through a blend.
    let (in_hall, in_nook) = (2.531_25, -0.218_75);
    let halves = [
        (in_hall, sky.lerp(RED, 0.483)),
        (in_nook, RED.lerp(BLUE, 0.466)),
    ];
    check(&scene, &[(3.5, sky), (1.0, RED), (-1.0, BLUE)]);
    check(&scene, &halves);
    run(&mut scene, "scene.set hall dh.reflectionProbe importance 2");
    check(&scene, &[(-1.0, RED)]);
    run(&mut scene, "scene.put hall enabled false");
    check(&scene, &[(1.0, sky), (-1.0, BLUE)]);
}

#[test]
fn a_map_may_have_more_probes_than_a_frame_and_of_any_size() {
    let mut set = mirror_floor();
    let at = |index: usize| [index as f32 * 0.8 - 19.0, 0.0, 0.0];
    for index in 0..48 {
        let sized = ReflectionProbe {
            resolution: FaceSize::new([64, 128][index % 2]),
            ..blending(0.0)
        };
        probe(&mut set, &index.to_string(), at(index), [0.7; 3], sized);
    }
    let mut scene = set.under_dome(0.0);
    let color = |index: usize| [RED, GREEN, BLUE][index % 3] * (0.5 + index as f32 / 96.0);
    paint(&mut scene, |id| color(id.parse().unwrap()));
    for middle in [4, 14, 24, 34, 43, 4] {
        let mut view = from_above();
        view.camera.eye.x = at(middle)[0];
        let shot = photograph(&scene, &view);
        for index in middle - 4..=middle + 4 {
            assert_shows(shot.at(at(index)), color(index));
        }
    }
    // With all of them in view, the nearest 32 are shown.
    let mut view = from_above();
    view.size.x *= 6;
    view.camera.eye.x = at(23)[0] + 0.4;
    let shot = photograph(&scene, &view);
    for index in 0..48 {
        let is_near = (8..40).contains(&index);
        assert_shows(shot.at(at(index)), color(index) * f32::from(is_near));
    }
}

#[test]
fn a_cube_holds_water_and_water_mirrors_a_cube() {
    let mut set = crate::water::waterside();
    set.block("water", [0.0, -2.0, 0.0], [90.0, 4.0, 90.0], "ocean");
    probe(
        &mut set,
        "bay",
        [0.0, 2.0, 0.0],
        [90.0, 8.0, 90.0],
        blending(0.0),
    );
    let mut scene = set.under_dome(0.5);
    let texels = capture(&scene).texels.into_iter().map(unpack_light);
    assert!(texels.filter(|it| it.z > 3.0 * it.x).count() > 64 * 64);

    let mirrored = |scene: &Scene| in_the_floor(scene, [-2.0, 1.0, -15.0]).x;
    paint(&mut scene, |_| Vec3::ZERO);
    let dark = mirrored(&scene);
    paint(&mut scene, |_| RED);
    assert!(dark < 0.01 && mirrored(&scene) > 0.05, "{dark}");
}
