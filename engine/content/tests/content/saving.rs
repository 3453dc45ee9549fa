//! What Save writes, byte for byte.

use dh_content::Property::{self, Enabled, Name, Position, Static};
use dh_content::{Map, Override, Properties, Record, RecordKind, Registry, SaveError, splice_map};

use crate::{changes, json, read, set};

/// Edits the map that `known` states, and saves over `found`.
fn save_over(known: &str, found: &str, edit: impl Fn(&mut Map)) -> Result<String, SaveError> {
    let before = read(known);
    let mut after = before.clone();
    edit(&mut after);
    splice_map(
        found,
        "demo",
        &Registry::standard(),
        &changes(&before, &after),
    )
}

fn map_of(records: &str) -> String {
    format!("{{\n\t\"objects\": [\n\t\t{records}\n\t]\n}}").replace('\'', "\"")
}

#[track_caller]
fn check(before: &str, edit: impl Fn(&mut Map), after: &str) {
    for line_end in ["\n", "\r\n"] {
        let [before, after] = [before, after]
            .map(|records| format!("\u{feff}{}", map_of(records).replace('\n', line_end)));
        assert_eq!(save_over(&before, &before, &edit).unwrap(), after);
    }
}

#[test]
fn only_the_axes_that_moved_are_rewritten() {
    check(
        "{ '$type': 'object', 'id': 'a', 'position': [1, /* up */ -0.10, 0.12345678912] }",
        |map| map.records[0].properties.pose.position.x = 3.1,
        "{ '$type': 'object', 'id': 'a', 'position': [3.1, /* up */ -0.10, 0.12345678912] }",
    );
}

#[test]
fn a_new_key_takes_its_neighbours_indentation() {
    check(
        "{\n\t\t\t'$type': 'object',\n\t\t\t'id': 'a' // ours\n\t\t}",
        |map| set(map, 0, Name, "\"Crate\""),
        "{\n\t\t\t'$type': 'object',\n\t\t\t'id': 'a', // ours\n\t\t\t'name': 'Crate'\n\t\t}",
    );
}

#[test]
fn switching_back_on_rewrites_enabled_and_drops_static() {
    check(
        "{ '$type': 'object', 'id': 'a', 'enabled': false, 'static': false }",
        |map| {
            [Enabled, Static]
                .into_iter()
                .for_each(|switch| set(map, 0, switch, "true"))
        },
        "{ '$type': 'object', 'id': 'a', 'enabled': true }",
    );
}

#[test]
fn a_deleted_record_takes_its_line_and_leaves_the_comments_around_it() {
    check(
        "{ '$type': 'folder', 'id': 'a' }, // first\n\t\t// second\n\t\t{ '$type': 'folder', 'id': 'b' }",
        |map| map.records.truncate(1),
        "{ '$type': 'folder', 'id': 'a' } // first\n\t\t// second",
    );
}

#[test]
fn a_new_box_is_appended_as_a_box_brush() {
    check(
        "{ '$type': 'folder', 'id': 'a' }, // first",
        |map| {
            map.records.push(Record::new("b", RecordKind::BoxBrush));
            set(
                map,
                1,
                Property::Component("dh.box".into()),
                r#"{"size":[1,2,3]}"#,
            );
            set(map, 1, Property::Component("dh.collider".into()), "{}");
        },
        "{ '$type': 'folder', 'id': 'a' }, // first\n\t\t{ '$type': 'boxBrush', 'id': 'b', 'size': [1, 2, 3], \
         'components': [\n\t\t\t{ '$type': 'dh.collider' },\n\t\t] },",
    );
}

#[test]
fn an_override_states_only_what_changed_and_vanishes_when_empty() {
    let bare = "{ '$type': 'instance', 'id': 'w', 'source': 'a.glb' }";
    let moved = "{ '$type': 'instance', 'id': 'w', 'source': 'a.glb', 'children': [\n\t\t\t\
                 { 'id': '3f', 'path': 'a/b', 'position': [0, 0.5, 0] }\n\t\t] }";
    let mut properties = Properties::default();
    properties.pose.position.y = 0.5;
    let entry = Override {
        id: "3f".into(),
        path: "a/b".into(),
        properties,
    };
    check(
        bare,
        |map| map.records[0].overrides.push(entry.clone()),
        moved,
    );
    check(moved, |map| map.records[0].overrides.clear(), bare);
    check(
        moved,
        |map| map.records[0].overrides[0].properties = Properties::default(),
        bare,
    );
}

#[test]
fn a_setting_grows_its_section_and_names_own_assets_by_path() {
    let text = map_of("");
    let bind = |map: &mut Map| {
        let material = Some(json("\"demo:a.dh-mat\""));
        map.settings
            .set("materials.wall", material, &Registry::standard())
            .unwrap();
    };
    let expected = text.replace(
        "\t]\n",
        "\t],\n\t\"materials\": { \"wall\": \"a.dh-mat\" }\n",
    );
    assert_eq!(save_over(&text, &text, bind).unwrap(), expected);
}

#[test]
fn an_outside_change_is_kept_unless_it_is_to_the_same_property() {
    let known = map_of("{ '$type': 'object', 'id': 'a', 'name': 'A', 'position': [1, 2, 3] }");
    let lift = |map: &mut Map| set(map, 0, Position, "[1, 9, 3]");
    let renamed = known.replace("\"A\"", "\"B\", \"mine\": 1");
    assert_eq!(
        save_over(&known, &renamed, lift).unwrap(),
        renamed.replace('2', "9")
    );
    let same = known.replace('2', "9.0");
    assert_eq!(save_over(&known, &same, lift).unwrap(), same);

    let refusal = save_over(&known, &known.replace('2', "5"), lift).unwrap_err();
    assert!(
        refusal
            .to_string()
            .ends_with("its own change to the position of \"a\""),
        "{refusal}"
    );
    assert!(matches!(
        save_over(&known, &map_of(""), lift),
        Err(SaveError::Clash { .. })
    ));
    let deleted = save_over(&known, &renamed, |map| map.records.clear());
    assert!(matches!(deleted, Err(SaveError::Clash { .. })));
}

#[test]
fn saving_a_new_record_twice_appends_it_once() {
    let empty = map_of("");
    let add = |map: &mut Map| map.records.push(Record::new("a", RecordKind::Folder));
    let once = save_over(&empty, &empty, add).unwrap();
    assert_eq!(read(&once).records.len(), 1);
    assert_eq!(save_over(&empty, &once, add).unwrap(), once);
}

#[test]
fn nothing_malformed_is_rewritten_or_written() {
    let known = map_of("{ '$type': 'object', 'id': 'a' }, { '$type': 'object', 'id': 'b' }");
    for found in [
        known.replace("\"b\"", "b"),
        known.replace("\"b\"", "\"a\""),
        known.replacen('{', "{\"version\":2,", 1),
    ] {
        let saved = save_over(&known, &found, |map| set(map, 0, Name, "\"A\""));
        assert!(matches!(saved, Err(SaveError::Malformed(_))), "{found}");
    }
    let saved = save_over(&known, &known, |map| {
        map.records[0].properties.pose.scale.x = f32::INFINITY
    });
    assert!(matches!(saved, Err(SaveError::Malformed(_))));
}
