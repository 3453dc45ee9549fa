//! Materials in a running `dh`: their verbs, their supply, and the commands that read them.

use std::fs;

use glam::Vec3;
use serde_json::{Value, json};

use crate::harness::{BALE, QUAY, Scratch, Session};

fn write_material(scratch: &Scratch, file: &str, fields: &str) {
    scratch.write(file, format!(r#"{{ "$type": "dh.material", {fields} }}"#));
}

/// Whether the pawn slides on after a few steps.
fn slides(session: &mut Session) -> bool {
    let mut feet_after = |lines: &str| {
        session.run(lines);
        serde_json::from_value::<Vec3>(session.ask::<Value>("pawn.get")["feet"].take()).unwrap()
    };
    let stopping = feet_after("input.down a\nwait 0.4\ninput.up a\nwait 0.15");
    feet_after("wait 0.5").distance(stopping) > 0.05
}

/// The strongest channel on the bale.
fn hue(session: &mut Session, scratch: &Scratch) -> usize {
    session.run("capture shot.png");
    let at = session.pixel(BALE).as_uvec2();
    let picture = image::open(scratch.path("shot.png")).unwrap().into_rgb8();
    let pixel = picture.get_pixel(at.x, at.y).0;
    (0..3).max_by_key(|&channel| pixel[channel]).unwrap()
}

#[test]
fn tuning_a_base_is_undone_and_redone_outlives_a_build_and_goes_with_discard() {
    let scratch = Scratch::with_map(QUAY);
    write_material(
        &scratch,
        "port/materials/stone.dh-mat",
        r#""inherits": "materials/base""#,
    );
    write_material(&scratch, "port/materials/base.dh-mat", r#""kind": "stone""#);
    let mut session = scratch.edit();
    for (lines, is_ice) in [
        ("material.set materials/base kind ice", true),
        ("editor.undo", false),
        ("editor.redo", true),
        ("material.reset materials/base", false),
        ("editor.undo", true),
        ("editor.build", true),
        ("material.unset materials/stone inherits", false),
        (
            "material.set materials/stone kind ice\nscene.discard",
            false,
        ),
    ] {
        if lines == "editor.build" {
            scratch.write("port/maps/quay.dh-map", QUAY.replace("post", "pole"));
        }
        session.run(lines);
        session.run("editor");
        assert_eq!(slides(&mut session), is_ice, "{lines}");
        session.run("editor");
    }
    assert_eq!(session.position("pole").y, 1.0);
}

#[test]
fn unbuilt_assets_of_this_pallet_and_another_are_supplied_to_the_lines_that_name_them() {
    let scratch = Scratch::with_map(QUAY);
    let mut session = scratch.edit_with(&["--size", "640x400"]);
    scratch.write("paints/pallet.dh", r#"{ "id": "paints" }"#);
    write_material(
        &scratch,
        "paints/blue.dh-mat",
        r#""shader": "unlit", "tint": [0, 0, 1]"#,
    );
    let green = image::RgbImage::from_pixel(4, 4, image::Rgb([0, 255, 0]));
    green.save(scratch.path("port/green.png")).unwrap();

    session.run("material.bind stone paints:blue");
    assert_eq!(hue(&mut session, &scratch), 2);
    session.run(r#"material.decals paints:blue [{ "texture": "port:green.png", "repeat": true }]"#);
    assert_eq!(hue(&mut session, &scratch), 1);
    session.run("editor.undo");
    assert_eq!(hue(&mut session, &scratch), 2);
}

#[test]
fn a_line_that_cannot_be_applied_is_refused_in_words() {
    let scratch = Scratch::with_map(QUAY);
    write_material(
        &scratch,
        "port/child.dh-mat",
        r#""inherits": "materials/stone.dh-mat""#,
    );
    let refused = [
        ("material.set materials/stone inherits child", "in a circle"),
        (
            "material.set materials/stone textures.height none.png",
            "port:none.png",
        ),
        (
            "material.set materials/stone textures.normal child.dh-mat",
            "not a picture",
        ),
        (
            "material.set nowhere:slate roughness 1",
            "no pallet here has that id",
        ),
        ("material.set materials/stone friction -1", "friction"),
        ("material.bind stone materials/gone", "gone.dh-mat"),
    ];
    let done = scratch.script(refused.map(|(line, _)| line).join("\n"), &["--keep-going"]);
    assert_eq!(done.status, 1);
    for (_, words) in refused {
        assert!(done.said.contains(words), "{words}: {}", done.said);
    }
}

#[test]
fn a_fifth_decal_in_a_file_is_reported_at_its_line() {
    let scratch = Scratch::with_map(QUAY);
    write_material(
        &scratch,
        "port/busy.dh-mat",
        "\n\"decals\": [{}, {}, {}, {}, {}]",
    );
    let done = scratch.command(&["check", "port"]);
    let said = done.out + &done.said;
    assert!(
        said.contains("busy.dh-mat(2") && said.contains("at most 4 decals"),
        "{said}"
    );
    assert_eq!(done.status, 1);
}

#[test]
fn an_export_folds_bases_in_and_makes_water_see_through() {
    let scratch = Scratch::with_map(QUAY);
    let exported = |base: &str| {
        write_material(&scratch, "port/base.dh-mat", base);
        let stone = r#""inherits": "base", "name": "Quai", "metallic": 0.5, "stochastic": true"#;
        write_material(&scratch, "port/materials/stone.dh-mat", stone);
        let done = scratch.command(&["export", "port/maps/quay.dh-map", "--out", "out.glb"]);
        assert_eq!(done.status, 0, "{done:?}");
        let bytes = fs::read(scratch.path("out.glb")).unwrap();
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        serde_json::from_slice::<Value>(&bytes[20..20 + length]).unwrap()["materials"][0].take()
    };
    let ice = exported(r#""roughness": 0.25, "metallic": 1, "kind": "ice", "decals": [{}]"#);
    let factors = &ice["pbrMetallicRoughness"];
    assert_eq!(
        [&factors["roughnessFactor"], &factors["metallicFactor"]],
        [0.25, 0.5]
    );
    assert_eq!(ice["name"], "Quai");
    assert_eq!(ice["extras"], json!({ "kind": "ice", "friction": 1.0 }));
    assert_eq!(
        exported(r#""water": { "preset": "lake" }"#)["alphaMode"],
        "BLEND"
    );
}

#[test]
fn the_schema_describes_groups_and_the_members_of_decals() {
    let schema: Value = serde_json::from_str(&Scratch::empty().command(&["schema"]).out).unwrap();
    let fields = &schema["definitions"]["material"]["properties"];
    assert_eq!(
        fields["parallax"]["properties"]["heightScale"]["maximum"],
        0.5
    );
    assert_eq!(fields["decals"]["maxItems"], 4);
    assert_eq!(
        fields["decals"]["items"]["properties"]
            .as_object()
            .unwrap()
            .len(),
        11
    );
}

#[test]
fn a_merge_takes_each_sides_members_of_a_group_and_a_list_of_decals_whole() {
    let scratch = Scratch::empty();
    let base =
        r#""parallax": { "heightScale": 0.1, "selfShadow": 0.2 }, "decals": [{ "rotation": 3 }]"#;
    let merged = |ours: &str, theirs: &str| {
        for (file, fields) in [
            ("base.dh-mat", base),
            ("ours.dh-mat", ours),
            ("theirs.dh-mat", theirs),
        ] {
            write_material(&scratch, file, fields);
        }
        let done = scratch.command(&["merge", "base.dh-mat", "ours.dh-mat", "theirs.dh-mat"]);
        (
            done.status,
            fs::read_to_string(scratch.path("ours.dh-mat")).unwrap(),
        )
    };
    let theirs = base.replace("0.2", "0.5").replace('3', "4");
    let (status, text) = merged(&base.replace("0.1", "0.05"), &theirs);
    assert!(
        status == 0 && text.contains(&theirs.replace("0.1", "0.05")),
        "{text}"
    );
    assert_eq!(merged(&base.replace("3 }", "3 }, {}"), &theirs).0, 1);
}
