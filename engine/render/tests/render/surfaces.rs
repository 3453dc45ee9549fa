//! What materials and meshes look like.

use std::f32::consts::PI;

use dh_content::{AlphaMode, Color, LightKind, RenderFace, Wrap};
use dh_geometry::Mesh;
use glam::{Vec2, Vec3};

use crate::studio::*;

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const CLEAR: [u8; 4] = [255, 255, 255, 0];

/// Sixteen texels square: the left half, and the right.
fn halves(left: [u8; 4], right: [u8; 4]) -> Vec<[u8; 4]> {
    (0..256)
        .map(|index| if index % 16 < 8 { left } else { right })
        .collect()
}

#[test]
fn unlit_and_glowing_surfaces_show_their_colour_in_the_dark() {
    let color = Vec3::new(0.5, 0.2, 0.1);
    let mut glowing = matt(Vec3::ZERO);
    glowing.emissive = Color::from_linear(color / 4.0);
    glowing.emissive_intensity = 4.0;
    for material in [unlit(color), glowing] {
        let mut set = Set::new();
        set.floor(material);
        assert_shows(
            photograph(&set.under_dome(0.0), &from_above()).at([0.0; 3]),
            color,
        );
    }
}

#[test]
fn only_what_is_brighter_than_white_glows_past_its_edge() {
    let [dull, bright] = [1.0, 10.0].map(|intensity| {
        let mut glowing = matt(Vec3::ZERO);
        (glowing.emissive, glowing.emissive_intensity) = (Color::WHITE, intensity);
        let mut set = Set::new();
        set.material("bulb", glowing)
            .block("bulb", [0.0; 3], [2.0; 3], "bulb");
        photograph(&set.under_dome(0.0), &from_above())
    });
    assert_shows(dull.pixel(81, 64), Vec3::ZERO);
    assert!(bright.pixel(81, 64).x > 0.1);
    assert_shows(bright.pixel(100, 64), Vec3::ZERO);
}

#[test]
fn vertex_colours_multiply_the_tint() {
    let mut mesh = Mesh::unit_box();
    for vertex in &mut mesh.vertices {
        vertex.color = [255, 128, 0, 255];
    }
    let mut set = Set::new();
    set.material("paint", unlit(grey(0.5)));
    set.model("model", vec![mesh], "paint");
    let picture = photograph(&set.under_dome(0.0), &from_above());
    assert_shows(picture.at([0.0; 3]), Vec3::new(0.5, 0.25, 0.0));
}

#[test]
fn a_boxs_texture_repeats_every_metre_from_its_corner_and_turns_with_it() {
    let mut set = Set::new();
    let mut stripes = unlit(grey(0.5));
    stripes.textures.base_color = set.texture("stripes", &[&halves(WHITE, BLACK)]);
    set.material("paint", stripes);
    set.block("long", [0.0, 0.0, -2.0], [5.0, 1.0, 1.0], "paint");
    let turned = set.block("turned", [0.0, 0.0, 1.5], [1.5, 1.0, 1.0], "paint");
    (turned.rotation.y, turned.scale.x) = (-90.0, 2.0);
    let picture = photograph(&set.under_dome(0.0), &from_above());
    for metre in [0.0, 1.0, 2.0] {
        assert_shows(picture.at([metre - 2.25, 0.5, -2.0]), grey(0.5));
        assert_shows(picture.at([metre - 1.75, 0.5, -2.0]), Vec3::ZERO);
        assert_shows(picture.at([0.0, 0.5, metre + 0.25]), grey(0.5));
        assert_shows(picture.at([0.0, 0.5, metre + 0.75]), Vec3::ZERO);
    }
}

#[test]
fn a_texture_finer_than_the_pixels_shows_its_last_level() {
    let mut set = Set::new();
    let mut fine = unlit(Vec3::ONE);
    let levels = [&[WHITE, BLACK, BLACK, WHITE][..], &[[64, 64, 64, 255]]];
    fine.textures.base_color = set.texture("fine", &levels);
    fine.uv_scale = Vec2::splat(1000.0);
    set.floor(fine);
    let picture = photograph(&set.under_dome(0.0), &from_above());
    assert_shows(picture.at([0.0; 3]), grey(0.25));
}

#[test]
fn a_normal_map_leans_right_with_red_and_up_with_green() {
    // Both lean 45°, which on a floor is towards +X and towards -Z.
    for (texel, yaw) in [([218, 128, 218, 255], 90.0), ([128, 218, 218, 255], 180.0)] {
        let mut set = Set::new();
        let mut bumpy = matt(Vec3::ONE);
        bumpy.textures.normal = set.texture("normal", &[&[texel]]);
        set.floor(bumpy);
        let sun = set.light("sun", [0.0; 3], light(LightKind::Directional, 1.5));
        sun.rotation = Vec3::new(-45.0, yaw, 0.0);
        let picture = photograph(&set.under_dome(0.0), &from_above());
        assert_shows(picture.at([0.0; 3]), grey(1.5 / PI));
    }
}

#[test]
fn a_texture_repeats_clamps_or_mirrors_past_its_edge() {
    for (wrap, shown) in [
        (Wrap::Repeat, [0.5, 0.0, 0.5]),
        (Wrap::Clamp, [0.0, 0.0, 0.0]),
        (Wrap::Mirror, [0.0, 0.5, 0.5]),
    ] {
        for (u, value) in [1.25, 1.75, 2.25].into_iter().zip(shown) {
            let mut set = Set::new();
            let mut material = unlit(grey(0.5));
            material.textures.base_color = set.texture("halves", &[&halves(WHITE, BLACK)]);
            (material.uv_scale, material.uv_offset) = (Vec2::ZERO, Vec2::splat(u));
            material.wrap_u = wrap;
            set.floor(material);
            let picture = photograph(&set.under_dome(0.0), &from_above());
            assert_shows(picture.at([0.0; 3]), grey(value));
        }
    }
}

#[test]
fn a_cutout_has_holes_and_so_has_its_shadow() {
    let mut set = Set::new();
    let mut slats = matt(Vec3::ZERO);
    slats.alpha_mode = AlphaMode::Cutout;
    slats.uv_scale = Vec2::splat(0.5);
    slats.textures.base_color = set.texture("slats.png", &[&halves(WHITE, CLEAR)]);
    set.material("slats", slats).floor(matt(Vec3::ONE));
    set.block("screen", [0.0, 2.0, 1.0], [2.0, 0.01, 1.0], "slats");
    set.light("sun", [0.0; 3], light(LightKind::Directional, 2.0))
        .rotation
        .x = -45.0;
    let picture = photograph(&set.under_dome(0.0), &from_above());
    let lit = grey(2.0 * 0.5_f32.sqrt() / PI);
    assert!(picture.at([-0.5, 2.0, 1.0]).x < 0.02);
    assert_shows(picture.at([0.5, 2.0, 1.0]), lit);
    assert_shows(picture.at([-0.5, 0.0, -1.0]), Vec3::ZERO);
    assert_shows(picture.at([0.5, 0.0, -1.0]), lit);
}

#[test]
fn blended_surfaces_are_laid_from_back_to_front_whatever_their_order_in_the_map() {
    for heights in [[1.0, 2.0], [2.0, 1.0]] {
        let mut set = Set::new();
        set.floor(unlit(Vec3::Z * 0.4));
        for (name, color, height) in [("red", Vec3::X, heights[0]), ("green", Vec3::Y, heights[1])]
        {
            let mut glass = unlit(color * 0.8);
            (glass.alpha_mode, glass.opacity) = (AlphaMode::Blend, 0.5);
            set.material(name, glass);
            set.block(name, [0.0, height, 0.0], [2.0, 0.1, 2.0], name);
        }
        let picture = photograph(&set.under_dome(0.0), &from_above());
        assert_shows(
            picture.at([0.0; 3]),
            Vec3::new(0.2 * heights[0], 0.2 * heights[1], 0.1),
        );
    }
}

#[test]
fn a_mirrored_object_is_lit_from_outside() {
    for scale in [
        [1.0, 1.0, 1.0],
        [-1.0, 1.0, 1.0],
        [1.0, -2.0, 1.0],
        [-1.0, -1.0, 1.0],
    ] {
        let mut set = Set::new();
        set.material("paint", matt(Vec3::ONE));
        set.model("model", vec![Mesh::unit_box()], "paint").scale = scale.into();
        set.block("box", [2.0, 0.0, 0.0], [1.0; 3], "paint").scale = scale.into();
        set.light("sun", [0.0; 3], light(LightKind::Directional, 1.5));
        let picture = photograph(&set.under_dome(0.0), &from_above());
        assert_shows(picture.at([0.0; 3]), grey(1.5 / PI));
        assert_shows(picture.at([2.0, 0.0, 0.0]), grey(1.5 / PI));
    }
}

#[test]
fn the_inside_of_a_box_shows_only_when_its_material_draws_back_faces() {
    for (face, shown) in [
        (RenderFace::Front, 0.1),
        (RenderFace::Back, 0.5),
        (RenderFace::Both, 0.5),
    ] {
        let mut set = Set::new();
        let mut paint = unlit(grey(0.5));
        paint.render_face = face;
        set.material("paint", paint)
            .block("room", [0.0; 3], [4.0; 3], "paint");
        let picture = photograph(&set.under_dome(0.1), &looking([0.0; 3], [0.0, 0.0, -1.0]));
        assert_shows(picture.pixel(64, 64), grey(shown));
    }
}

#[test]
fn an_edge_through_the_middle_of_a_pixel_covers_half_of_it() {
    let mut set = Set::new();
    set.material("paint", unlit(grey(0.5)));
    set.block("box", [-1.0 + 1.0 / 32.0, 0.0, 0.0], [2.0; 3], "paint");
    let picture = photograph(&set.under_dome(0.0), &from_above());
    for (x, shown) in [(63, 0.5), (64, 0.25), (65, 0.0)] {
        assert_shows(picture.pixel(x, 64), grey(shown));
    }
}

#[test]
fn surfaces_a_centimetre_apart_keep_their_order_a_kilometre_off() {
    let mut set = Set::new();
    set.material("front", unlit(grey(0.5)))
        .material("back", unlit(Vec3::ZERO));
    set.block("front", [0.0, 0.0, -1000.0], [2000.0, 2000.0, 1.0], "front");
    set.block("back", [0.0, 0.0, -1000.01], [2000.0, 2000.0, 1.0], "back");
    let picture = photograph(&set.under_dome(0.0), &looking([0.0; 3], [0.1, 0.0, -1.0]));
    (0..128).for_each(|step| assert_shows(picture.pixel(step, step), grey(0.5)));
}

#[test]
fn a_missing_material_or_texture_is_a_magenta_chequer() {
    let mut set = Set::new();
    let mut bare = matt(Vec3::ONE);
    bare.textures.base_color = Some(barcode("gone.png"));
    set.material("bare", bare).bind("gone");
    set.block("no texture", [-2.0, 0.0, 0.0], [2.0; 3], "bare");
    set.block("no material", [2.0, 0.0, 0.0], [2.0; 3], "gone");
    let picture = photograph(&set.under_dome(0.5), &from_above());
    for x in [-2.0, 2.0] {
        let squares = [0.1, 0.35].map(|step| picture.at([x + step, 1.0, 0.1]));
        let (dark, bright) = (squares[0].min(squares[1]), squares[0].max(squares[1]));
        assert!(bright.x > 0.4 && bright.z > 0.4 && bright.y < 0.05 && dark.x < 0.05);
    }
}
