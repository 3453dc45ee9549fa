//! Each field of a water material does to the picture what its tooltip says.

use dh_content::{Described, LightKind, Material, Water};
use dh_render::{DebugView, View};
use dh_world::Scene;
use glam::{Vec3, vec3};

use crate::studio::*;
use crate::water::{changed, mean, spread};

/// Water that does nothing but let light through.
const PLAIN: &str = "transmittanceColor [1,1,1]; atDistance 2; scatter 0; waveScale 0; chopScale 0
    foamWidthMeters 0; causticStrength 0; ior 1";

/// Two metres of water, with its surface at zero, over a bed that glows.
fn tank(bed: impl FnOnce(&mut Set) -> Material) -> Set {
    let mut set = Set::new();
    let bed = bed(&mut set);
    set.material("bed", bed)
        .material("worn.dh-mat", Material::default());
    set.block("bed", [0.0, -2.5, 0.0], [30.0, 1.0, 30.0], "bed");
    set.block("water", [0.0, -1.0, 0.0], [30.0, 2.0, 30.0], "worn.dh-mat");
    set
}

fn over_grey() -> Set {
    tank(|_| unlit(grey(0.5)))
}

fn over_squares() -> Scene {
    let squares = |set: &mut Set| {
        let mut bed = unlit(grey(0.5));
        let texel = |x: usize, y: usize| [[0, 0, 0, 255], [255; 4]][(x / 8 + y / 8) % 2];
        bed.textures.base_color = set.painted("squares", 16, texel);
        bed
    };
    tank(squares).under_dome(0.0)
}

/// The picture with plain water but for these settings.
fn with(scene: &mut Scene, settings: &str, view: &View) -> Photograph {
    run(scene, "material.reset worn");
    for setting in PLAIN
        .split([';', '\n'])
        .chain(settings.split_terminator(';'))
    {
        run(
            scene,
            &format!("material.set worn water.{}", setting.trim()),
        );
    }
    photograph(scene, view)
}

fn normals() -> View<'static> {
    let mut view = from_above();
    view.debug = DebugView::Normals;
    view
}

#[test]
fn every_field_but_the_density_is_tried_here() {
    for field in &Water::description().fields {
        let is_tried = include_str!("water_fields.rs")
            .matches(&format!("{} ", field.key))
            .count()
            > 0;
        assert!(is_tried || &*field.key == "density", "{}", field.key);
    }
}

#[test]
fn white_takes_the_deep_colour_through_the_stated_depth() {
    let mut scene = over_grey().under_dome(0.0);
    let mut shown = |settings| with(&mut scene, settings, &from_above()).at([0.0; 3]);
    assert_shows(shown(""), grey(0.5));
    let deep = dh_content::Color::new(0.5, 0.8, 0.9).linear();
    assert_shows(shown("transmittanceColor [0.5,0.8,0.9]"), deep * 0.5);
    let clearer = shown("transmittanceColor [0.5,0.8,0.9]; atDistance 4");
    assert_shows(clearer, deep.powf(0.5) * 0.5);
}

#[test]
fn a_preset_lends_what_is_not_stated() {
    let mut scene = over_grey().under_dome(0.0);
    let [pool, swamp] = ["pool", "swamp"].map(|preset| {
        run(
            &mut scene,
            &format!("material.set worn water.preset {preset}"),
        );
        mean(&photograph(&scene, &from_above()))
    });
    assert!(pool.z > 0.3 && swamp.max_element() < 0.01, "{pool} {swamp}");
}

#[test]
fn haze_hides_the_bed_behind_its_own_colour() {
    let mut scene = over_grey().under_dome(0.5);
    let mut shown = |settings| with(&mut scene, settings, &from_above()).at([0.0; 3]);
    assert_shows(shown("scatter 0.4; scatterColor [0,0,0]"), grey(0.3));
    assert_shows(shown("scatter 1; scatterColor [1,0,0]"), Vec3::X * 0.5);
}

#[test]
fn under_water_distance_fades_to_the_fog_colour() {
    let mut scene = over_grey().under_dome(0.5);
    let murky = "transmittanceColor [0.7,0.7,0.7]; fogColor [0,1,0]";
    let picture = with(
        &mut scene,
        murky,
        &looking([0.0, -1.7, 0.0], [0.0, -2.0, -0.7]),
    );
    let (near, far) = (
        picture.at([0.0, -2.0, -0.3]),
        picture.at([0.0, -1.7, -15.0]),
    );
    assert!(near.x > 0.3 && far.x < 0.01 && far.y > 0.4, "{near} {far}");
    let from_the_air = with(&mut scene, murky, &from_above()).at([0.0; 3]);
    assert_eq!(from_the_air.x, from_the_air.y);
}

#[test]
fn the_wave_height_and_the_ripples_tilt_the_surface() {
    let mut scene = over_grey().under_dome(0.0);
    let mut tilt = |settings| spread(&with(&mut scene, settings, &normals()), 10).x;
    assert_eq!(tilt(""), 0.0);
    for [low, high] in [
        ["waveScale 0.5", "waveScale 2"],
        ["chopScale 0.5", "chopScale 3"],
    ] {
        let (low, high) = (tilt(low), tilt(high));
        assert!(low > 0.002 && high > 2.5 * low, "{low} {high}");
    }
    // Long ripples turn less from one pixel to the next.
    let [short, long] = ["1", "10"].map(|metres| {
        let settings = format!("chopScale 2; chopWavelengthMeters {metres}");
        spread(&with(&mut scene, &settings, &normals()), 1).x
    });
    assert!(short > 2.0 * long, "{short} {long}");
}

#[test]
fn the_current_carries_the_ripples_its_way() {
    let mut scene = over_grey().under_dome(0.0);
    let mut view = normals();
    // Half a second before the pattern that shows is where still water has it.
    view.water_time = 0.5;
    let still = with(&mut scene, "chopScale 3; flow [1,0,0]", &view);
    assert_eq!(
        changed(
            &still,
            &with(&mut scene, "chopScale 3; flow [1,0,4]", &view)
        ),
        0
    );
    view.water_time = 0.625;
    let still = with(&mut scene, "chopScale 3; flow [1,0,0]", &view);
    let flowing = with(&mut scene, "chopScale 3; flow [1,0,4]", &view);
    let miss = |pixels: i32| -> f32 {
        let gap = |at: u32| {
            let (x, y) = (16 + at % 96, 16 + at / 96);
            still
                .pixel(x, y)
                .distance(flowing.pixel(x.strict_add_signed(pixels), y))
        };
        (0..96 * 96).map(gap).sum()
    };
    assert_eq!(
        (-16..16).min_by(|a, b| miss(*a).total_cmp(&miss(*b))),
        Some(8)
    );
}

#[test]
fn foam_lines_the_shore_in_its_colour() {
    let mut set = tank(|_| unlit(Vec3::ZERO));
    // It rises toward +X, and comes out of the water at the origin.
    set.block("beach", [0.0; 3], [12.0, 0.01, 30.0], "bed")
        .rotation
        .z = 22.0;
    let mut scene = set.under_dome(0.5);
    let mut along = |settings, x: f32| {
        let picture = with(&mut scene, settings, &from_above());
        (-30..30)
            .map(|z| picture.at([x, 0.0, z as f32 / 8.0]))
            .sum::<Vec3>()
            / 60.0
    };
    assert_eq!(along("", -0.15), Vec3::ZERO);
    assert!(along("foamWidthMeters 1", -0.15).min_element() > 0.2);
    assert_eq!(along("foamWidthMeters 1", -1.2), Vec3::ZERO);
    assert!(along("foamWidthMeters 5", -1.2).min_element() > 0.1);
    let red = along("foamWidthMeters 1; foamColor [1,0,0]", -0.15);
    assert!(red.x > 0.2 && red.y < 0.02, "{red}");
}

#[test]
fn the_index_bends_the_bed_and_dispersion_parts_its_colours() {
    let mut scene = over_squares();
    let mut shown = |settings| with(&mut scene, settings, &from_above());
    let straight = shown("");
    assert_eq!(changed(&straight, &shown("chopScale 2")), 0);
    let bent = shown("chopScale 2; ior 1.5");
    assert!(changed(&shown("ior 1.5"), &bent) > 2000);
    let coloured = |it: &Photograph| {
        it.bytes
            .chunks(4)
            .filter(|it| it[0].abs_diff(it[2]) > 20)
            .count()
    };
    assert_eq!(coloured(&bent), 0);
    assert!(coloured(&shown("chopScale 2; ior 1.5; dispersion 0.5")) > 1000);
}

#[test]
fn the_index_says_how_much_is_mirrored() {
    let mut scene = tank(|_| unlit(Vec3::ZERO)).under_dome(2.0);
    let shown = with(&mut scene, "ior 2", &from_above()).at([0.0; 3]);
    assert_shows(shown, grey(2.0 / 9.0));
}

#[test]
fn caustics_lay_a_net_on_the_bed_where_the_sun_reaches_it() {
    let mut set = tank(|_| unlit(grey(0.2)));
    set.light("sun", [0.0; 3], light(LightKind::Directional, 2.0));
    set.material("roof", matt(grey(0.5)));
    set.block("roof", [0.0, 20.0, 0.0], [12.0, 0.1, 12.0], "roof");
    let mut scene = set.under_dome(0.0);
    let shaded = spread(&with(&mut scene, "causticStrength 1", &from_above()), 3).x;
    run(&mut scene, "scene.delete roof");
    assert!(spread(&with(&mut scene, "", &from_above()), 3).x < 0.003);
    let [weak, strong] =
        ["causticStrength 1", "causticStrength 2"].map(|it| with(&mut scene, it, &from_above()));
    let contrasts = vec3(shaded, spread(&weak, 3).x, spread(&strong, 3).x);
    assert!(
        contrasts.y > 3.0 * contrasts.x && contrasts.z > 1.5 * contrasts.y,
        "{contrasts}"
    );
    assert!((mean(&weak).x - 0.2).abs() < 0.04, "{}", mean(&weak));
}
