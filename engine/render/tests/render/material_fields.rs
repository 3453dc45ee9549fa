//! Every field of a material changes the picture, and an edit costs no more than it must.

use std::collections::BTreeSet;

use dh_content::{Described, FieldDescription, FieldKind, LightKind, Material};
use dh_render::View;
use dh_world::Scene;
use glam::{UVec2, Vec3};

use crate::studio::*;

/// The fields that show nothing, and why.
const UNSEEN: &[(&str, &str)] = &[
    ("name", "a caption"),
    ("kind", "felt underfoot"),
    ("friction", "felt underfoot"),
];

/// Settings that others need before they show, as `field value` pairs.
const TEXTURED: &str = r#"textures.baseColor "noise"; textures.normal "noise"
    textures.metallicRoughness "noise"; textures.occlusion "noise"; textures.emissive "noise"
    emissive [0.5,0.5,0.5]; metallic 0.7; uvScale [0.6,0.6]; uvOffset [0.3,0.2]"#;
const RAISED: &str =
    r#"textures.baseColor "noise"; textures.height "noise"; parallax.heightScale 0.5"#;
const HOLED: &str = r#"textures.baseColor "noise"; alphaMode "cutout""#;
const WATER: &str = r#"shader "water""#;

/// A field, what it needs, and a value that is not the one that it has then.
const FIELDS: &[(&str, &str, &str)] = &[
    ("inherits", "", r#""test:red.dh-mat""#),
    ("shader", "", r#""unlit""#),
    ("shader", "", r#""water""#),
    ("tint", "", "[1,0,0]"),
    ("opacity", r#"alphaMode "blend""#, "0.4"),
    ("roughness", "", "0.3"),
    ("metallic", "roughness 0.3", "1"),
    ("emissive", "", "[0,0.6,0]"),
    ("emissiveIntensity", TEXTURED, "3"),
    ("normalScale", TEXTURED, "0"),
    ("occlusionStrength", TEXTURED, "0"),
    ("textures.baseColor", TEXTURED, "null"),
    ("textures.normal", TEXTURED, "null"),
    ("textures.metallicRoughness", TEXTURED, "null"),
    ("textures.occlusion", TEXTURED, "null"),
    ("textures.emissive", TEXTURED, "null"),
    ("textures.height", RAISED, "null"),
    ("uvScale", TEXTURED, "[2,1]"),
    ("uvOffset", TEXTURED, "[0.5,0]"),
    ("uvRotation", TEXTURED, "30"),
    ("wrapU", TEXTURED, r#""clamp""#),
    ("wrapV", TEXTURED, r#""mirror""#),
    ("alphaMode", HOLED, r#""opaque""#),
    ("alphaMode", HOLED, r#""blend""#),
    ("alphaCutoff", HOLED, "0.8"),
    ("renderFace", "", r#""back""#),
    ("parallax.heightScale", RAISED, "0.05"),
    ("parallax.referencePlane", RAISED, "0.3"),
    ("parallax.selfShadow", RAISED, "1"),
    ("stochastic", TEXTURED, "true"),
];

const DECAL: &[(&str, &str)] = &[
    ("texture", r#""noise""#),
    ("tint", "[0,0,1]"),
    ("opacity", "0.3"),
    ("blend", r#""multiply""#),
    ("blend", r#""add""#),
    ("position", "[1.2,1]"),
    ("size", "[2,0.5]"),
    ("rotation", "45"),
    ("repeat", "true"),
    ("roughness", "0.3"),
    ("metallic", "1"),
    ("emissiveIntensity", "2"),
];

const MAPPING: &[(&str, &str)] = &[
    ("uvSet", r#""second""#),
    ("uvScale", "[2,1]"),
    ("uvOffset", "[0.5,0]"),
    ("uvRotation", "30"),
    ("wrapU", r#""clamp""#),
    ("wrapV", r#""clamp""#),
];

/// A box and a model that wear `worn`, over a dark floor, in a low sun.
fn stand() -> Scene {
    let (mut set, mut random) = (Set::new(), fastrand::Rng::with_seed(3));
    set.painted("noise", 4, |_, _| [0; 4].map(|_| random.u8(..)));
    set.floor(matt(grey(0.1)));
    set.material("red.dh-mat", matt(Vec3::X));
    set.material("worn.dh-mat", Material::default());
    set.block("block", [-1.1, 0.5, 0.0], [2.0, 1.0, 2.0], "worn.dh-mat");
    let mut mesh = dh_geometry::Mesh::unit_box();
    for vertex in &mut mesh.vertices {
        vertex.uv *= 2.0;
    }
    mesh.second_uvs = mesh.vertices.iter().map(|it| it.uv.perp() * 0.7).collect();
    let pose = set.model("model", vec![mesh], "worn.dh-mat");
    (pose.position, pose.scale) = (Vec3::new(1.1, 0.5, 0.0), Vec3::new(2.0, 1.0, 2.0));
    let sun = light(LightKind::Directional, 1.5);
    set.light("sun", [0.0; 3], sun).rotation = Vec3::new(-35.0, 170.0, 0.0);
    set.under_dome(0.35)
}

fn view() -> View<'static> {
    let mut view = looking([0.0, 2.6, 2.6], [0.0, 0.7, 0.0]);
    view.size = UVec2::new(96, 64);
    view
}

fn tune(scene: &mut Scene, settings: &str) {
    for setting in settings.split([';', '\n']).filter(|it| !it.is_empty()) {
        run(scene, &format!("material.set worn {setting}"));
    }
}

fn leaves(prefix: &str, fields: &[FieldDescription], all: &mut BTreeSet<String>) {
    for field in fields {
        let path = format!("{prefix}{}", field.key);
        let kind = match &field.kind {
            FieldKind::List(member) => member,
            kind => kind,
        };
        match kind {
            FieldKind::Group(members) => leaves(&format!("{path}."), members, all),
            _ => drop(all.insert(path)),
        }
    }
}

/// Each field, with the settings before and after.
fn cases() -> Vec<(String, String, String)> {
    let plain = |(path, needs, value): &(&str, &str, &str)| {
        (
            path.to_string(),
            needs.to_string(),
            format!("{path} {value}"),
        )
    };
    let mut cases: Vec<_> = FIELDS.iter().map(plain).collect();
    for (key, value) in DECAL {
        let mut decal =
            std::collections::BTreeMap::from([("tint", "[1,0.4,0]"), ("size", "[0.8,0.8]")]);
        let mut list = |change: Option<_>| {
            decal.extend(change);
            let members: Vec<_> = decal
                .iter()
                .map(|(key, value)| format!(r#""{key}":{value}"#))
                .collect();
            format!("decals [{{{}}}]", members.join(","))
        };
        let before = format!("tint [0.4,0.6,0.6];{}", list(None));
        cases.push((format!("decals.{key}"), before, list(Some((*key, *value)))));
    }
    for texture in ["normal", "metallicRoughness", "occlusion", "emissive"] {
        for (key, value) in MAPPING {
            let before = format!("{TEXTURED};mappings.{texture}.uvOffset [0.1,0.1]");
            let path = format!("mappings.{texture}.{key}");
            cases.push((path.clone(), before, format!("{path} {value}")));
        }
    }
    cases
}

#[test]
fn every_field_changes_the_picture_or_has_a_reason_not_to() {
    let (cases, mut described) = (cases(), BTreeSet::new());
    leaves("", &Material::description().fields, &mut described);
    let listed = cases.iter().map(|case| case.0.clone());
    let listed = listed.chain(UNSEEN.iter().map(|(path, _)| path.to_string()));
    // Those have a test each, in `water_fields.rs`.
    described.retain(|path| !path.starts_with("water."));
    assert_eq!(described, listed.collect());

    let (mut scene, mut renderer) = (stand(), renderer());
    let mut unchanged = Vec::new();
    for (path, before, after) in cases {
        run(&mut scene, "material.reset worn");
        let [before, after] = [before, after].map(|settings| {
            tune(&mut scene, &settings);
            photograph_with(&mut renderer, &scene, &view())
        });
        for (shape, columns) in [("box", 0..48), ("model", 48..96)] {
            let bytes = before.bytes.iter().zip(&after.bytes).enumerate();
            let bytes = bytes.filter(|(at, _)| columns.contains(&(at / 4 % 96)));
            let changed = bytes
                .filter(|(_, (was, is))| was.abs_diff(**is) > 2)
                .count();
            // A box has one set of UVs.
            if changed < 12 && !(shape == "box" && path.ends_with("uvSet")) {
                unchanged.push(format!("{path} on a {shape}"));
            }
        }
    }
    assert!(unchanged.is_empty(), "{unchanged:?}");
}

#[test]
fn dragging_a_number_draws_no_shadow_sorts_nothing_and_compiles_nothing() {
    let (mut scene, mut renderer) = (stand(), renderer());
    tune(&mut scene, RAISED);
    renderer.render(&scene, &view());
    let mut cost = |settings: &str| {
        let pipelines = renderer.stats().surface_pipelines;
        tune(&mut scene, settings);
        renderer.render(&scene, &view());
        let stats = renderer.stats();
        (
            stats.shadow_maps_drawn > 0,
            stats.draws_sorted,
            stats.surface_pipelines > pipelines,
        )
    };
    for number in [
        "roughness 0.2",
        "tint [1,0,0]",
        "opacity 0.9",
        "uvScale [3,3]",
        "parallax.heightScale 0",
        "parallax.selfShadow 0.5",
        "friction 0",
    ] {
        assert_eq!(cost(number), (false, false, false), "{number}");
    }
    let (shadows, sorted, _) = cost(r#"alphaMode "cutout""#);
    assert!(shadows && sorted);
    assert_eq!(cost("metallic 0.5"), (false, false, false));
    for hole in ["alphaCutoff 0.2", "opacity 0.8", "uvOffset [0.5,0]"] {
        assert_eq!(cost(hole), (true, false, false), "{hole}");
    }
    cost(WATER);
    assert_eq!(cost("water.atDistance 9"), (false, false, false));
}
