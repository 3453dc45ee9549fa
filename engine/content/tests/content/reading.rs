//! Sources are read whole, or refused by line and column.

use dh_content::source::{SourceText, read_manifest, read_map, read_material};
use dh_content::{Barcode, BoxShape, Diagnostics, Light, LightKind, Record, Registry, Sky, limits};
use glam::Vec3;

use crate::{read, try_read};

const YARD: &str = r#"// "objects": [] /* 地面
{ "$type": "dh.map", "materials": { "wall": "materials\\plaster.dh-mat", },
  "lighting": { "sky": { "intensity": 2 } }, /*/ still a comment */
  "objects": [
    { "id": "crate", "$type": "boxBrush", "name": "a // b", "size": [1, 2, 3], "material": "wall", },
    { "$type": "object", "id": "lamp", "components": [{ "$type": "dh.light", "light": "spot", "innerAngle": 1.0e1 }] },
    { "$type": "instance", "id": "world",
      "source": "core:models/town.glb", "children": [{ "id": "3f", "path": "a/b", "removed": true }] },
  ],
} // the end"#;

fn problems(text: &str) -> String {
    try_read(text).1.to_string().replace("yard.dh-map", "")
}

#[test]
fn a_map_reads_into_typed_records() {
    let map = read(YARD);
    assert_eq!(problems(YARD), "");
    assert_eq!(
        map.settings.slot("wall").unwrap().as_str(),
        "demo:materials/plaster.dh-mat"
    );
    assert_eq!(
        map.settings.section::<Sky>(),
        Sky {
            intensity: 2.0,
            ..Sky::default()
        }
    );
    assert_eq!(
        map.records[0]
            .properties
            .component::<BoxShape>()
            .unwrap()
            .size,
        Vec3::new(1.0, 2.0, 3.0)
    );
    let light = map.records[1].properties.component::<Light>().unwrap();
    assert_eq!(
        (light.light, light.inner_angle, light.range),
        (LightKind::Spot, 10.0, 20.0)
    );
    assert!(map.records[2].overrides[0].properties.removed);
    for record in map.records {
        assert_eq!(
            Record::parse(&record.to_json(""), "", &Registry::standard()),
            Ok(record)
        );
    }
}

#[test]
fn references_carry_their_lines() {
    let source = SourceText::new("map", YARD);
    let (_, found) = read_map(
        &source,
        "demo",
        &Registry::standard(),
        &mut Diagnostics::new(),
    )
    .unwrap();
    let found: Vec<_> = found
        .iter()
        .map(|found| (found.barcode.name(), found.line))
        .collect();
    assert_eq!(found, [("plaster", 2), ("town", 8)]);
}

#[test]
fn every_encoding_reads_alike() {
    let marked = format!("\u{feff}{}", YARD.replace('\n', "\r\n"));
    let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [marked.into_bytes(), little, big] {
        assert_eq!(
            read(SourceText::from_bytes("map", bytes).unwrap().text()),
            read(YARD)
        );
    }
    let refusal = SourceText::from_bytes("map", b"{\n// caf\xe9\n}").unwrap_err();
    assert!(refusal.to_string().starts_with("map(2): is not UTF-8"));
}

#[test]
fn every_problem_is_reported_in_one_run() {
    let text = r#"{ "lighting": { "skye": {} }, "objects": [
{ "$type": "boxBrush", "id": "é", "size": [1, 3, "tall"], "postion": 1 },
{ "$type": "object", "id": "é", "components": [{ "$type": "dh.light", "range": -1 }] },
{ "$type": "object", "id": "c", "scale": [1e999, 1, 1] },
{ "$type": "folder", "id": "d", "parent": "d" },
] }"#;
    let expected = [
        r#"(1,17): warning: unknown key "skye"; did you mean "sky"?"#,
        r#"(2,43): "size" must be 3 numbers of at least 0, not [1,3,"tall"]"#,
        r#"(2,59): warning: unknown key "postion"; did you mean "position"?"#,
        r#"(3,28): the id "é" is already used on line 2"#,
        r#"(3,80): "range" must be a number of at least 0, not -1"#,
        r#"(4,43): this number is too large to be finite"#,
        r#"(5,43): "d" is filed under itself, through "d""#,
    ];
    assert_eq!(problems(text).lines().collect::<Vec<_>>(), expected);
}

#[test]
fn bad_sources_are_refused_in_words() {
    let deep = format!("{{\"objects\": {}", "[".repeat(200_000));
    for (text, words) in [
        (String::new(), "(1,1): expected '{', but the file ends"),
        (deep, "nested deeper than the limit"),
        (
            YARD.replace("  ],", "<<<<<<< HEAD"),
            "(9,1): a merge conflict marker",
        ),
        (YARD.replace("[1, 2, 3]", "[NaN, 2, 3]"), "must be finite"),
        (
            YARD.replace("[1, 2, 3]", "[1e39, 2, 3]"),
            "must be 3 numbers",
        ),
        (YARD.replace("materials\\\\", "../"), "leaves its pallet"),
        (YARD.replace("materials\\\\", "C:\\\\"), "leaves its pallet"),
        (YARD.replace("\"name\"", "\"id\""), "\"id\" is stated twice"),
        (YARD.replace("dh.map", "dh.material"), "must be \"dh.map\""),
    ] {
        assert!(
            try_read(&text).0.is_none() && problems(&text).contains(words),
            "{words}: {}",
            problems(&text)
        );
    }
    let newer = problems(r#"{ "objects": [{ "$type": "hologram" }], "version": 2 }"#);
    assert_eq!(
        newer,
        "(1,52): version 2 is newer than this program, which reads version 1: update dh"
    );
}

#[test]
fn a_map_cut_short_anywhere_is_refused() {
    for (end, _) in YARD[..=YARD.rfind('}').unwrap()].char_indices() {
        assert!(try_read(&YARD[..end]).1.has_errors(), "{end}");
    }
}

#[test]
fn a_flood_of_warnings_hides_no_error() {
    let noisy = (0..2 * limits::DIAGNOSTICS)
        .map(|id| format!(r#"{{"$type":"folder","id":"{id}","x":1}},"#));
    let (map, problems) = try_read(&format!(
        r#"{{"objects":[{}7]}}"#,
        noisy.collect::<String>()
    ));
    assert!(map.is_none() && problems.has_errors());
    assert_eq!(problems.len(), limits::DIAGNOSTICS + 2);
}

#[test]
fn materials_and_manifests_are_read() {
    let mut problems = Diagnostics::new();
    let text = "{ \"$type\": \"dh.material\", \"roughnes\": 0,\n\"textures\": { \"baseColor\": \"a/../b.png\" } }";
    let source = SourceText::new("m", text);
    let (material, found) =
        read_material(&source, "demo", &Registry::standard(), &mut problems).unwrap();
    assert_eq!(
        material.at("textures.baseColor"),
        Some(&Barcode::new("demo", "b.png").into())
    );
    assert_eq!(found[0].line, 2);
    assert!(
        problems
            .to_string()
            .ends_with("did you mean \"roughness\"?")
    );

    let mut manifest = |text| read_manifest(&SourceText::new("pallet.dh", text), &mut problems);
    assert_eq!(
        manifest(r#"{ "id": "demo", "dependencies": ["a",] }"#)
            .unwrap()
            .dependencies,
        ["a"]
    );
    assert_eq!(manifest(r#"{ "id": "a:b" }"#), None);
    assert_eq!(manifest("{}"), None);
}

#[test]
fn a_misspelled_or_idle_removal_of_a_component_is_reported() {
    for (members, is_read, wanted) in [
        (
            r#""$removed": 1"#,
            false,
            r#""$removed" must be true or false"#,
        ),
        (r#""removed": true"#, true, r#"did you mean "$removed"?"#),
        (
            r#""$removed": true"#,
            true,
            "there is no dh.light to remove",
        ),
    ] {
        let (map, problems) = crate::try_read(&format!(
            r#"{{"objects": [{{"$type": "object", "id": "a", "components": [{{"$type": "dh.light",
{members}}}]}}]}}"#
        ));
        assert_eq!(map.is_some(), is_read, "{problems}");
        assert!(problems.to_string().contains(wanted), "{problems}");
    }
}
