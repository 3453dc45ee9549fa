//! Maps that inherit others.

use glam::Vec3;
use serde_json::Value;

use crate::harness::{BALE, QUAY, Scratch};

const CHILD: &str = r#"{
  "$type": "dh.map",
  "objects": [
    { "$type": "folder", "id": "night" },
  ],
  "inherits": "maps/day",
}
"#;

fn child_of_the_quay(text: &str) -> Scratch {
    let scratch = Scratch::with_map(text);
    scratch.write("port/maps/day.dh-map", QUAY);
    scratch
}

fn with_entries(entries: &str) -> String {
    CHILD.replace("\n  ],", &format!("\n    {entries},\n  ],"))
}

#[test]
fn save_writes_only_the_differences_and_only_into_the_child() {
    let scratch = child_of_the_quay(CHILD);
    let mut session = scratch.edit();
    assert_eq!(session.position("bale"), BALE);
    session.run("scene.transform bale 0 0 0\nscene.set bale dh.box size [2,1,1]");
    session.run("scene.delete post\nscene.set lamp dh.light range 3\neditor.save");
    let entries = [
        r#"{ "id": "bale", "position": [0, 0, 0], "size": [2, 1, 1] }"#,
        r#"{ "id": "post", "removed": true }"#,
        r#"{ "id": "lamp", "components": [
      { "$type": "dh.light", "range": 3 },
    ] }"#,
    ];
    assert_eq!(scratch.source(), with_entries(&entries.join(",\n    ")));
    let parent = std::fs::read_to_string(scratch.path("port/maps/day.dh-map"));
    assert_eq!(parent.unwrap(), QUAY);

    let mut session = scratch.edit();
    assert_eq!(session.position("Bale"), Vec3::ZERO);
    let light = &session.field::<Value>("lamp", "components")[0];
    assert!(light["intensity"] == 20 && light["range"] == 3, "{light}");
    session.run("scene.revert bale\nscene.revert post\nscene.unset lamp dh.light range");
    session.run("editor.save");
    assert_eq!(session.position("bale"), BALE);
    assert_eq!(scratch.source(), CHILD);
}

#[test]
fn an_inherited_component_is_removed_and_restored() {
    let scratch = child_of_the_quay(CHILD);
    scratch
        .edit()
        .run("scene.remove lamp dh.light\neditor.save");
    let removal = r#"{ "$type": "dh.light", "$removed": true }"#;
    assert!(scratch.source().contains(removal), "{}", scratch.source());

    let mut session = scratch.edit();
    assert!(session.field::<Vec<Value>>("lamp", "components").is_empty());
    session.run("scene.unset lamp dh.light\neditor.save");
    assert_eq!(
        session.field::<Value>("lamp", "components")[0]["intensity"],
        20
    );
    assert_eq!(scratch.source(), CHILD);
}

#[test]
fn unsetting_an_inherited_component_points_to_removal() {
    let done = child_of_the_quay(CHILD).script("scene.unset lamp dh.light", &[]);
    assert!(
        done.status == 1 && done.said.contains("scene.remove takes it away"),
        "{done:?}"
    );
}

#[test]
fn a_slot_and_a_setting_are_overridden_and_put_back() {
    let scratch = child_of_the_quay(CHILD);
    scratch.write("port/materials/wet.dh-mat", r#"{ "$type": "dh.material" }"#);
    let mut session = scratch.edit();
    session.run("material.bind stone materials/wet.dh-mat\nmap.set lighting.sky.intensity 0.1");
    session.run("editor.save\neditor.build");
    assert!(
        scratch
            .source()
            .contains(r#""stone": "materials/wet.dh-mat""#)
    );
    session.run("map.unset materials.stone\nmap.unset lighting.sky.intensity\neditor.save");
    assert_eq!(scratch.source(), CHILD);
}

#[test]
fn a_change_to_the_parent_reads_through_after_a_build() {
    let scratch = child_of_the_quay(&with_entries(r#"{ "id": "post", "name": "Mast" }"#));
    let mut session = scratch.edit();
    let moved = QUAY.replace("[-3, 1, -2]", "[-7, 1, -2]");
    scratch.write("port/maps/day.dh-map", moved);
    session.run("editor.build");
    assert_eq!(session.position("Mast").x, -7.0);
    assert!(session.pending().is_empty());
}

#[test]
fn an_override_of_nothing_is_reported_and_makes_no_record() {
    let scratch = child_of_the_quay(&with_entries(r#"{ "id": "crane", "size": [1, 9, 1] }"#));
    let finished = scratch.script("scene.list\n", &[]);
    assert!(finished.out.contains("bale") && !finished.out.contains("crane"));
    assert!(finished.said.contains("has no record \"crane\""));
}

#[test]
fn a_circle_and_too_long_a_line_are_refused_in_words() {
    let scratch = Scratch::with_map(CHILD);
    scratch.write("port/maps/day.dh-map", CHILD.replace("/day", "/quay"));
    let finished = scratch.script("", &[]);
    assert!(finished.status == 1 && finished.said.contains("maps inherit in a circle"));

    scratch.write("port/maps/day.dh-map", CHILD.replace("/day", "/m0"));
    for depth in 0..40 {
        let text = CHILD.replace("/day", &format!("/m{}", depth + 1));
        scratch.write(&format!("port/maps/m{depth}.dh-map"), text);
    }
    scratch.write("port/maps/m40.dh-map", QUAY);
    let finished = scratch.script("", &[]);
    assert!(finished.status == 1 && finished.said.contains("more than 32 maps"));
}

#[test]
fn an_outside_change_to_an_override_clashes() {
    let scratch = child_of_the_quay(CHILD);
    let mut session = scratch.edit_with(&["--keep-going"]);
    let outside = with_entries(r#"{ "id": "post", "name": "Mast" }"#);
    scratch.write("port/maps/quay.dh-map", &outside);
    session.run("scene.rename post Pole\neditor.save");
    assert_eq!(scratch.source(), outside);
    assert!(session.said().contains("\"Mast\" on disk"));
}

#[test]
fn removing_a_brushs_box_by_hand_is_warned_of() {
    let entry = r#"{ "id": "post", "components": [{ "$type": "dh.box", "$removed": true }] }"#;
    let done = child_of_the_quay(&with_entries(entry)).command(&["check", "port"]);
    let warning = r#"warning: "post" is a boxBrush in maps/day"#;
    assert!(done.status == 0 && done.said.contains(warning), "{done:?}");
}

#[test]
fn a_flat_copy_leaves_out_a_removed_component_and_checks_clean() {
    let scratch = child_of_the_quay(CHILD);
    let done = scratch.script(
        "editor\nscene.remove lamp dh.light\neditor.saveCopy mine flat",
        &[],
    );
    assert_eq!(done.status, 0, "{done:?}");
    let copy = std::fs::read_to_string(scratch.path("mine/maps/flat.dh-map")).unwrap();
    assert!(
        copy.contains("lamp") && !copy.contains("dh.light"),
        "{copy}"
    );
    assert_eq!(scratch.command(&["check", "mine"]).said, "");
}
