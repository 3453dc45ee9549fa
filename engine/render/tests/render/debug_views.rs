//! The diagnostic pictures.

use dh_content::{Light, LightKind, Material};
use dh_render::{DebugView, View};
use dh_world::Scene;
use glam::{Vec3, vec3};

use crate::studio::*;

const PAINT: Vec3 = vec3(0.9, 0.3, 0.05);
const ON_CRATE: [f32; 3] = [0.5, 2.0, 0.0];
const ON_FLOOR: [f32; 3] = [3.5, 0.0, 2.0];

/// Seen from above, the crate covers pixels 48 to 79 each way. It is dark, and exposed by 3 stops.
fn yard() -> Scene {
    let mut set = Set::new();
    set.floor(matt(grey(0.2)));
    let paint = Material {
        roughness: 0.25,
        metallic: 0.75,
        ..matt(PAINT)
    };
    set.material("crate", paint);
    set.block("crate", [0.0, 1.0, 0.0], [2.0; 3], "crate");
    set.block("buried", [0.0, 0.5, 0.0], [1.0, 0.5, 0.5], "crate");
    let mut scene = set.under_dome(0.0);
    setting(&mut scene, "lighting.exposure.stops", 3.0.into());
    scene
}

fn showing(debug: DebugView, scene: &Scene, mut view: View) -> Photograph {
    view.debug = debug;
    photograph(scene, &view)
}

/// The picture's bytes are these numbers.
#[track_caller]
fn assert_reads(shown: Vec3, numbers: Vec3) {
    let [red, green, blue] = numbers.to_array();
    assert_shows(shown, dh_content::Color::new(red, green, blue).linear());
}

#[test]
fn every_view_is_found_by_its_name() {
    for &name in DebugView::NAMES {
        let view = DebugView::named(name).unwrap();
        assert_eq!(format!("{view:?}").to_lowercase(), name.to_lowercase());
    }
    assert_eq!(DebugView::named("x-ray"), None);
}

#[test]
fn a_materials_numbers_are_shown_without_light_or_exposure() {
    let scene = yard();
    let albedo = showing(DebugView::Albedo, &scene, from_above());
    assert_shows(albedo.at(ON_CRATE), PAINT);
    assert_shows(albedo.at(ON_FLOOR), grey(0.2));
    let roughness = showing(DebugView::Roughness, &scene, from_above());
    assert_reads(roughness.at(ON_CRATE), grey(0.25));
    let metallic = showing(DebugView::Metallic, &scene, from_above());
    assert_reads(metallic.at(ON_CRATE), grey(0.75));
    assert_reads(metallic.at(ON_FLOOR), grey(0.0));
}

#[test]
fn normals_are_in_the_worlds_axes() {
    let view = looking([4.0, 5.0, -5.0], [0.0, 1.0, 0.0]);
    let picture = showing(DebugView::Normals, &yard(), view);
    assert_reads(picture.at(ON_CRATE), vec3(0.5, 1.0, 0.5));
    assert_reads(picture.at([1.0, 1.0, 0.0]), vec3(1.0, 0.5, 0.5));
    assert_reads(picture.at([0.0, 1.0, -1.0]), vec3(0.5, 0.5, 0.0));
}

#[test]
fn occlusion_is_darker_at_the_foot_of_a_wall() {
    let view = looking([4.0, 3.0, 3.0], [0.0, 1.0, 0.0]);
    let picture = showing(DebugView::Occlusion, &yard(), view);
    let (open, foot) = (picture.at(ON_CRATE).x, picture.at([1.1, 0.0, 0.0]).x);
    assert!(
        open > 0.85 && foot < 0.7,
        "{open} in the open, {foot} at the foot"
    );
}

#[test]
fn the_wireframe_has_the_edges_of_visible_triangles_only() {
    let scene = yard();
    for view in [from_above(), looking([0.0, 6.0, 0.0], [0.0; 3])] {
        let picture = showing(DebugView::Wireframe, &scene, view);
        let has_line = |[x, y, z]: [f32; 3]| {
            let near = [-0.04, 0.0, 0.04].map(|step| picture.at([x + step, y, z + step * 0.9]).y);
            let across = [-0.04, 0.04].map(|step| picture.at([x + step, y, z - step]).y);
            near.into_iter().chain(across).any(|green| green > 0.25)
        };
        for edge in [[1.0, 0.3], [-1.0, 0.3], [0.3, 1.0], [0.3, -1.0]] {
            assert!(has_line([edge[0], 2.0, edge[1]]), "{edge:?}");
        }
        let diagonals = [0.6, -0.6].map(|z| has_line([0.6, 2.0, z]));
        assert!(diagonals[0] != diagonals[1], "{diagonals:?}");
        assert!(!has_line([0.5, 0.75, 0.0]), "the buried box shows");
    }
}

#[test]
fn overdraw_counts_hidden_surfaces_too() {
    let picture = showing(DebugView::Overdraw, &yard(), from_above());
    let [one, two, four] = [
        vec3(0.0, 0.02, 0.3),
        vec3(0.0, 0.3, 0.3),
        vec3(0.1, 0.6, 0.0),
    ];
    assert_shows(picture.at(ON_FLOOR), one);
    assert_shows(picture.at([0.8, 2.0, 0.8]), two);
    assert_shows(picture.at([0.0, 2.0, 0.0]), two.lerp(four, 1.5f32.log2()));
}

#[test]
fn the_lights_view_counts_the_lamps_that_reach_a_cluster() {
    let mut set = Set::new();
    set.floor(matt(grey(0.2)));
    for (id, x) in [("a", -2.5), ("b", 2.5), ("c", 2.5)] {
        let lamp = Light {
            range: 1.0,
            ..light(LightKind::Point, 5.0)
        };
        set.light(id, [x, 0.3, 0.0], lamp);
    }
    let picture = showing(DebugView::Lights, &set.under_dome(0.0), from_above());
    assert_shows(picture.at([0.0, 0.0, 3.5]), grey(0.02));
    assert_shows(picture.at([-2.5, 0.0, 0.0]), vec3(0.02, 0.02, 0.3));
    assert_shows(picture.at([2.5, 0.0, 0.0]), vec3(0.02, 0.3, 0.3));
}

#[test]
fn outlining_again_keeps_the_debug_view_and_the_grid() {
    let scene = yard();
    let mut view = from_above();
    view.debug = DebugView::Overdraw;
    view.grid = Some(dh_render::Grid::for_camera(&view.camera));
    let mut renderer = renderer();
    let whole = photograph_with(&mut renderer, &scene, &view);
    renderer.outline_again(&view).unwrap();
    assert!(renderer.read_back().unwrap() == whole.bytes);
}
