//! The two rings.

use dh_render::{OutlineStyle, View};
use dh_world::{Handle, Scene};
use glam::Vec3;

use crate::studio::*;

const FLOOR: f32 = 0.2;
const CRATE: f32 = 0.4;

/// Seen from above, the crate covers pixels 48 to 79 each way. The lid hides its left edge.
fn yard() -> (Scene, [Handle; 1], [Handle; 1]) {
    let mut set = Set::new();
    set.floor(unlit(grey(FLOOR)));
    set.material("crate", unlit(grey(CRATE)));
    set.block("crate", [0.0, 1.0, 0.0], [2.0; 3], "crate");
    set.block("lid", [-1.5, 4.0, 0.0], [2.0, 0.1, 4.0], "floor");
    let scene = set.under_dome(0.0);
    let [first, second] = ["crate", "lid"].map(|id| [scene.handle(id).unwrap()]);
    (scene, first, second)
}

fn selecting(selected: &[Handle]) -> View<'_> {
    let mut view = from_above();
    view.outlines.selected = selected;
    view
}

/// The pixels from the crate's last, outwards: to the right, and downwards.
#[track_caller]
fn assert_profile(picture: &Photograph, expected: &[f32]) {
    for (step, &value) in (79..).zip(expected) {
        assert_shows(picture.pixel(step, 64), grey(value));
        assert_shows(picture.pixel(70, step), grey(value));
    }
}

#[test]
fn a_selection_wears_a_white_ring_inside_a_black_one() {
    let (scene, selected, _) = yard();
    let picture = photograph(&scene, &selecting(&selected));
    assert_profile(&picture, &[CRATE, 1.0, 1.0, 0.0, FLOOR / 2.0, FLOOR]);
}

#[test]
fn the_active_member_has_a_heavier_white_ring() {
    let (scene, selected, _) = yard();
    let mut view = selecting(&selected);
    view.outlines.active = &selected;
    let picture = photograph(&scene, &view);
    assert_profile(&picture, &[CRATE, 1.0, 1.0, 1.0, 0.0, FLOOR / 2.0, FLOOR]);
}

#[test]
fn the_rings_double_at_twice_the_scale() {
    let (scene, selected, _) = yard();
    let mut view = selecting(&selected);
    view.outlines.style = OutlineStyle::default().scaled(2.0);
    let picture = photograph(&scene, &view);
    assert_profile(&picture, &[CRATE, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, FLOOR]);
}

#[test]
fn the_rings_of_a_hidden_part_are_dimmed_and_not_cut() {
    let (scene, selected, _) = yard();
    for dim in [0.0, 0.3, 1.0] {
        let mut view = selecting(&selected);
        view.outlines.style.occluded_dim = dim;
        let picture = photograph(&scene, &view);
        assert_shows(picture.pixel(47, 64), grey(FLOOR + (1.0 - FLOOR) * dim));
        assert_shows(picture.pixel(45, 64), grey(FLOOR * (1.0 - dim)));
    }
}

#[test]
fn a_hover_has_its_own_colour_and_takes_nothing_from_the_selection() {
    let (scene, selected, hovered) = yard();
    let mut view = selecting(&selected);
    view.outlines.style.occluded_dim = 1.0;
    view.outlines.style.hover_color = Vec3::X.extend(1.0);
    view.outlines.hovered = &hovered;
    let picture = photograph(&scene, &view);
    assert_shows(picture.pixel(56, 40), Vec3::X);
    assert_shows(picture.pixel(47, 64), Vec3::ONE);
    // Where the two inner rings cross.
    assert_shows(picture.pixel(56, 47), Vec3::ONE);
}

#[test]
fn a_slanted_visible_edge_has_a_ring_of_full_strength_all_along() {
    let (scene, selected, _) = yard();
    let mut view = looking([4.0, 3.0, 5.0], [0.0, 1.0, 0.0]);
    view.outlines.selected = &selected;
    let picture = photograph(&scene, &view);
    for x in 55..75 {
        let brightest = (64..128).map(|y| picture.pixel(x, y).x).fold(0.0, f32::max);
        assert!(brightest > 0.9, "column {x} reaches {brightest}");
    }
}

#[test]
fn outlining_again_gives_what_a_whole_frame_would() {
    let (scene, first, second) = yard();
    let mut renderer = renderer();
    for view in [selecting(&second), from_above()] {
        let whole = photograph_with(&mut renderer, &scene, &view);
        renderer.render(&scene, &selecting(&first));
        renderer.outline_again(&view).unwrap();
        assert!(renderer.read_back().unwrap() == whole.bytes);
    }
}

#[test]
fn a_cutouts_ring_follows_its_holes() {
    let mut set = Set::new();
    set.floor(unlit(grey(FLOOR)));
    let mut half = unlit(grey(CRATE));
    half.alpha_mode = dh_content::AlphaMode::Cutout;
    let texels: Vec<_> = (0..64)
        .map(|index| [255, 255, 255, if index % 8 < 4 { 255 } else { 0 }])
        .collect();
    half.textures.base_color = set.texture("half.png", &[&texels]);
    set.material("half", half);
    // Only its left half is there.
    set.model("sheet", vec![sheet()], "half");
    let scene = set.under_dome(0.0);
    let selected = scene
        .subtree(scene.handle("sheet").unwrap())
        .collect::<Vec<_>>();
    let picture = photograph(&scene, &selecting(&selected));
    assert_shows(picture.pixel(50, 47), Vec3::ONE);
    assert_shows(picture.pixel(64, 64), Vec3::ONE);
    assert_shows(picture.pixel(80, 47), grey(FLOOR));
}

/// Four metres by two, with the texture once across it.
fn sheet() -> dh_geometry::Mesh {
    let mut mesh = dh_geometry::Mesh::unit_box();
    for vertex in &mut mesh.vertices {
        vertex.uv = glam::Vec2::new(vertex.position.x + 0.5, 0.5);
        vertex.position = vertex.position * Vec3::new(4.0, 0.01, 2.0) + Vec3::Y;
    }
    mesh
}
