//! Terrain: its levels of detail, its paint, its light, and what a stroke costs.

use dh_content::{Color, LightKind, Material, Slot, Terrain, TerrainMaterial};
use dh_geometry::{Camera, Projection};
use dh_render::{DebugView, Renderer, View};
use dh_world::Scene;
use glam::{UVec2, Vec3};

use crate::bakes::{self, ALBEDO, EVEN};
use crate::studio::*;

const COLORS: [Vec3; 4] = [
    Vec3::new(0.5, 0.0, 0.0),
    Vec3::new(0.0, 0.5, 0.0),
    Vec3::new(0.0, 0.0, 0.5),
    Vec3::splat(0.25),
];

/// A flat terrain called `land` with a sample every `spacing` metres, whose slots are `m1` and so on.
fn land(mut set: Set, resolution: u32, spacing: f32, materials: Vec<Material>) -> Set {
    let mut terrain = Terrain {
        size: (resolution - 1) as f32 * spacing,
        resolution,
        ..Terrain::default()
    };
    for (number, material) in (1..).zip(materials) {
        let slot = format!("m{number}");
        set.material(&slot, material);
        terrain.materials.push(TerrainMaterial {
            material: Some(Slot(slot.into())),
            ..TerrainMaterial::default()
        });
    }
    set.holding("land", [0.0; 3], &terrain);
    set
}

/// It fills `from_above`.
fn plot(materials: Vec<Material>) -> Set {
    land(Set::new(), 65, 0.125, materials)
}

fn debugging(mut view: View, debug: DebugView) -> View {
    view.debug = debug;
    view
}

#[test]
fn paint_shows_each_layer_and_blends_their_colour_and_roughness() {
    let layer = |(color, roughness)| Material {
        roughness,
        ..matt(color)
    };
    let layers = COLORS.into_iter().zip([1.0, 0.2, 0.4, 0.6]).map(layer);
    let mut scene = plot(layers.collect()).under_dome(1.0);
    let albedo = debugging(from_above(), DebugView::Albedo);
    assert_shows(photograph(&scene, &albedo).at([2.0, 0.0, 2.0]), COLORS[0]);
    run(
        &mut scene,
        "terrain.paint land 2 2 1 2 1
         terrain.paint land -2 2 1 3 1
         terrain.paint land -2 -2 1 4 1
         terrain.paint land 2 -2 1 2 0.5",
    );
    let picture = photograph(&scene, &albedo);
    assert_shows(picture.at([0.0; 3]), COLORS[0]);
    assert_shows(picture.at([2.0, 0.0, 2.0]), COLORS[1]);
    assert_shows(picture.at([-2.0, 0.0, 2.0]), COLORS[2]);
    assert_shows(picture.at([-2.0, 0.0, -2.0]), COLORS[3]);
    assert_shows(picture.at([2.0, 0.0, -2.0]), (COLORS[0] + COLORS[1]) / 2.0);

    let picture = photograph(&scene, &debugging(from_above(), DebugView::Roughness));
    for (x, z, roughness) in [(2.0, 2.0, 0.2), (-2.0, 2.0, 0.4), (2.0, -2.0, 0.6)] {
        let expected = Color::new(roughness, roughness, roughness).linear();
        assert_shows(picture.at([x, 0.0, z]), expected);
    }
}

#[test]
fn every_layer_has_its_own_pictures() {
    let mut set = Set::new();
    let layers = [0u8, 1, 2, 3].map(|index| {
        let mut material = Material::default();
        let mut flat = |kind, texel| set.texture(&format!("{kind}{index}"), &[&[texel]]);
        material.textures.base_color = flat("color", [40 + 50 * index, 0, 0, 255]);
        material.textures.normal = flat("normal", [68 + 40 * index, 128, 255, 255]);
        material.textures.metallic_roughness = flat("packed", [0, 250 - 50 * index, 0, 255]);
        material.roughness = 1.0;
        material
    });
    let mut scene = land(set, 65, 0.125, layers.into()).under_dome(1.0);
    let x_of = |index: u8| f32::from(index) * 2.0 - 3.0;
    for index in 1..4 {
        let line = format!("terrain.paint land {} 0 0.9 {} 1", x_of(index), index + 1);
        run(&mut scene, &line);
    }
    let [albedo, normals, roughness] =
        [DebugView::Albedo, DebugView::Normals, DebugView::Roughness]
            .map(|debug| photograph(&scene, &debugging(from_above(), debug)));
    let as_bytes = |value: f32| Color::new(value, value, value).linear();
    for index in 0..4 {
        let (at, step) = ([x_of(index), 0.0, 0.0], f32::from(index) / 255.0);
        assert_shows(albedo.at(at), Vec3::X * (40.0 / 255.0 + 50.0 * step));
        assert_shows(grey(normals.at(at).x), as_bytes(68.0 / 255.0 + 40.0 * step));
        assert_shows(roughness.at(at), as_bytes(250.0 / 255.0 - 50.0 * step));
    }
}

#[test]
fn a_picture_is_not_stretched_down_a_cliff() {
    let (mut set, mut striped) = (Set::new(), Material::default());
    let stripe = |_, row| [if row / 8 % 2 == 0 { 255 } else { 0 }; 4];
    striped.textures.base_color = set.painted("stripes", 64, stripe);
    let mut scene = land(set, 65, 0.125, vec![striped]).under_dome(1.0);
    run(&mut scene, "terrain.raise land 0 0 3 8 0.1");
    let mut camera = Camera::looking(Vec3::new(0.0, 4.0, 20.0), Vec3::Y * 4.0);
    camera.projection = Projection::Orthographic { height: 4.0 };
    let picture = photograph(
        &scene,
        &debugging(View::new(camera, SIZE), DebugView::Albedo),
    );
    // Four metres are one repeat, which has four light stripes and four dark.
    let is_light = |row| picture.pixel(64, row).x > 0.5;
    let borders = (1..SIZE.y).filter(|&row| is_light(row) != is_light(row - 1));
    assert_eq!(borders.count(), 7);
}

#[test]
fn no_crack_opens_between_levels_of_detail() {
    let mut scene = land(Set::new(), 513, 1.0, vec![matt(Vec3::X)]).under_dome(1.0);
    // Spikes that the coarser side lacks, along every line on which levels can meet.
    for line in [-128, -96, -64, 64, 96, 128] {
        for along in (-63..64).step_by(6) {
            run(
                &mut scene,
                &format!("terrain.raise land {line} {along} 1 6"),
            );
            run(
                &mut scene,
                &format!("terrain.lower land {along} {line} 1 6"),
            );
        }
    }
    let mut renderer = renderer();
    for target in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let mut camera = Camera::looking(Vec3::Y * 40.0, target * 70.0);
        camera.projection = Projection::Perspective { fov_y: 35.0 };
        let view = debugging(View::new(camera, UVec2::splat(256)), DebugView::Albedo);
        let picture = photograph_with(&mut renderer, &scene, &view);
        let holes = picture.bytes.chunks(4).filter(|it| it[..3] != [255, 0, 0]);
        assert_eq!(holes.count(), 0, "toward {target}");
        let drawn = renderer.stats().triangles;
        assert!(drawn < 512 * 512, "far ground is coarser: {drawn}");
        let kept = renderer.read_triangles_in_view().unwrap();
        assert!(kept < drawn / 2, "what is behind is culled: {kept}");
    }
}

#[test]
fn a_stroke_sends_one_chunk_and_memory_follows_the_view_not_the_terrain() {
    let mut renderer = Renderer::new(&DEVICE.0, &DEVICE.1);
    let view = looking([16.0, 6.0, 24.0], [16.0, 0.0, 16.0]);
    let [small, large] = [257, 4097].map(|resolution| {
        let mut scene = land(Set::new(), resolution, 1.0, COLORS.map(matt).into()).in_daylight();
        let before = photograph_with(&mut renderer, &scene, &view);
        let bytes = renderer.stats().geometry_bytes;
        renderer.render(&scene, &view);
        assert_eq!(renderer.stats().chunks_written, 0);

        run(&mut scene, "terrain.raise land 16 16 4 1");
        let after = photograph_with(&mut renderer, &scene, &view);
        let stats = renderer.stats();
        assert_ne!(before.bytes, after.bytes);
        assert_eq!((stats.chunks_written, stats.draws_sorted), (1, false));
        assert_eq!(stats.geometry_bytes, bytes);

        run(&mut scene, "terrain.paint land 16 16 4 2");
        renderer.render(&scene, &view);
        let stats = renderer.stats();
        assert_eq!((stats.chunks_written, stats.shadow_maps_drawn), (1, 0));
        bytes
    });
    assert!(large < small * 6, "{large} for 256 times the {small}");
}

#[test]
fn a_kept_renderer_shows_what_a_new_one_does_after_strokes_moves_and_a_flight() {
    let mut scene = land(Set::new(), 257, 0.5, COLORS.map(matt).into()).in_daylight();
    let mut kept = renderer();
    let near = looking([-50.0, 4.0, -40.0], [-48.0, 0.0, -48.0]);
    let far = looking([60.0, 20.0, 60.0], [0.0; 3]);
    let steps = [
        ("terrain.raise land -48 -48 6 2", &near),
        ("terrain.raise land 0 0 30 9", &far),
        // On chunks that are held and not drawn, and beside the edge of one.
        ("terrain.raise land -49.5 -44 1 1", &far),
        ("terrain.paint land -48 -48 3 3", &far),
        ("scene.transform land 0 0 0 0 0 0 -1 1 1", &far),
        ("scene.transform land 0 0 0 0 0 0 1 2 1", &near),
    ];
    for (line, view) in steps {
        run(&mut scene, line);
        kept.render(&scene, view);
    }
    let fresh = &mut Renderer::new(&DEVICE.0, &DEVICE.1);
    for view in [&near, &far] {
        let [kept, fresh] = [&mut *kept, fresh].map(|it| photograph_with(it, &scene, view).bytes);
        assert!(kept == fresh);
    }
    run(&mut scene, "scene.transform land 0 0 0 0 0 0 -1 1 1");
    let mirrored = photograph_with(
        &mut kept,
        &scene,
        &debugging(far.clone(), DebugView::Albedo),
    );
    assert_shows(mirrored.at([0.0, 9.0, 0.0]), COLORS[0]);
    let bytes = kept.stats().geometry_bytes;
    for hidden in [true, false, true, false] {
        let land = [scene.handle("land").unwrap()];
        let mut view = far.clone();
        view.hidden.objects = &land[..usize::from(hidden)];
        view.hidden.version = 7 + u64::from(hidden);
        kept.render(&scene, &view);
        assert_eq!(kept.stats().triangles == 0, hidden);
        assert_eq!(kept.stats().geometry_bytes, bytes);
    }
}

#[test]
fn it_is_lit_as_a_floor_is_and_casts_and_takes_shadows() {
    let light_up = |mut set: Set| {
        set.light("sun", [0.0; 3], light(LightKind::Directional, 1.0))
            .rotation
            .x = -45.0;
        set.block("post", [2.0, 1.0, 2.0], [1.0, 2.0, 1.0], "none");
        set.under_dome(0.1)
    };
    let floor = photograph(&light_up(bakes::plain_court()), &from_above());
    let mut scene = light_up(plot(vec![matt(grey(ALBEDO))]));
    let picture = photograph(&scene, &from_above());
    let (open, shaded) = ([-2.0, 0.0, 0.5], [2.0, 0.0, 0.5]);
    assert!(floor.at(shaded).x < floor.at(open).x / 2.0);
    for point in [open, shaded] {
        assert_shows(picture.at(point), floor.at(point));
    }
    run(&mut scene, "terrain.raise land -2 2 0.8 3 0.3");
    let behind_a_hill = photograph(&scene, &from_above()).at(open);
    assert!(behind_a_hill.x < floor.at(open).x / 2.0);
}

#[test]
fn it_wears_its_lightmap_and_the_fog() {
    let mut scene: Scene = plot(vec![matt(grey(ALBEDO))]).under_dome(0.0);
    let halves = bakes::page(|column, _| (grey(if column < 7 { 0.5 } else { 1.5 }), EVEN));
    let mut lightmap = bakes::lightmap(&scene, vec![("land", vec![halves])]);
    // Of a box's six rectangles, the top's.
    lightmap.layout.plots[0].rects = 2..3;
    bakes::bind(&mut scene, lightmap);
    let picture = photograph(&scene, &from_above());
    assert_shows(picture.at([-3.0, 0.0, 0.0]), bakes::radiance(0.5));
    assert_shows(picture.at([3.0, 0.0, 0.0]), bakes::radiance(1.5));

    setting(&mut scene, "lighting.fog.enabled", true.into());
    setting(&mut scene, "lighting.fog.color", Vec3::X.into());
    setting(&mut scene, "lighting.fog.density", 1.0.into());
    let fogged = photograph(&scene, &looking([0.0, 6.0, 6.0], [0.0; 3])).at([3.0, 0.0, 0.0]);
    assert!(fogged.y < 0.05 && fogged.x > 0.1, "{fogged}");
}

#[test]
fn it_is_outlined_as_one_and_has_a_wireframe() {
    let scene = land(Set::new(), 65, 0.0625, vec![matt(grey(0.2))]).under_dome(1.0);
    let (selected, mut view) = ([scene.handle("land").unwrap()], from_above());
    view.outlines.selected = &selected;
    let (plain, outlined) = (photograph(&scene, &from_above()), photograph(&scene, &view));
    for (x, y) in [(96, 40), (96, 88), (31, 40), (31, 88)] {
        assert_ne!(plain.pixel(x, y), outlined.pixel(x, y));
    }
    assert_eq!(plain.pixel(64, 64), outlined.pixel(64, 64));

    // Zoomed in, an orthographic view has every cell however far off its eye is.
    let mut camera = Camera::looking(Vec3::Y * 500.0, Vec3::ZERO);
    camera.projection = Projection::Orthographic { height: 1.0 };
    let wires = photograph(
        &scene,
        &debugging(View::new(camera, SIZE), DebugView::Wireframe),
    );
    let is_wire = |x| wires.pixel(x, 68).max_element() > 0.12;
    let crossed = (1..SIZE.x).filter(|&x| is_wire(x) && !is_wire(x - 1));
    assert!(crossed.count() >= 30, "sixteen cells, each with a diagonal");
}
