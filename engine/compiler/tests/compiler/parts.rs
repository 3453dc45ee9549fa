//! The part table, across exports.

use std::collections::BTreeSet;

use dh_content::Override;
use serde_json::{Value, json};

use crate::fixture::{Gltf, Project, assert_says, model_of};

/// Each part's path and id.
fn table(nodes: Value) -> Vec<(String, String)> {
    let model = model_of(&Gltf::triangle().with("nodes", nodes));
    model
        .parts
        .iter()
        .map(|part| (part.path.to_string(), part.id.to_string()))
        .collect()
}

#[test]
fn paths_and_ids_are_unique_whatever_the_names() {
    let parts = table(json!([
        { "name": "a", "children": [1] }, { "name": "b" }, { "name": "a/b" }, { "name": "a%2Fb" },
        { "name": "twin", "mesh": 0 }, { "name": "twin", "mesh": 0 }, {}, { "name": "" },
    ]));
    let (paths, ids): (BTreeSet<_>, BTreeSet<_>) = parts.iter().cloned().unzip();
    assert_eq!((paths.len(), ids.len()), (8, 8));
    assert_eq!((&*parts[1].0, &*parts[2].0), ("a/b", "a%2Fb"));
    assert_eq!(parts[6].0, parts[6].1);
}

#[test]
fn ids_outlast_renaming_reordering_and_adding() {
    let at = |name: &str, x: f32| json!({ "name": name, "mesh": 0, "translation": [x, 0, 0] });
    let before =
        table(json!([{ "name": "house", "children": [1, 2] }, at("door", 1.0), at("wall", 2.0)]));
    let after = table(json!([
        at("shed", 3.0), at("north wall", 2.000_001), at("gate", 1.0), { "name": "home", "children": [1, 2] },
    ]));
    let now = before
        .iter()
        .map(|(_, id)| &*after.iter().find(|part| part.1 == *id).unwrap().0);
    assert!(now.eq(["home", "home/gate", "home/north wall"]));
}

fn at(name: &str, x: f32) -> Value {
    json!({ "name": name, "mesh": 0, "translation": [x, 0, 0] })
}

/// Where an override on each part of one export goes in the next; "" is nowhere.
#[track_caller]
fn check(before: Value, after: Value, paths: &[&str]) {
    let overrides: Vec<Override> = (table(before).into_iter())
        .map(|(path, id)| Override {
            id: id.into(),
            path: path.into(),
            properties: Default::default(),
        })
        .collect();
    let model = model_of(&Gltf::triangle().with("nodes", after));
    let found = model.find(&overrides).into_iter();
    let found: Vec<&str> = found
        .map(|it| it.map_or("", |part| &model.parts[part].path))
        .collect();
    assert_eq!(found, paths);
}

#[test]
fn overrides_tell_equal_meshes_apart_through_renaming_reordering_and_moving() {
    let before = json!([at("a", 1.0), at("b", 2.0), at("c", 3.0)]);
    let after = json!([at("new", 9.0), at("c", 7.0), at("two", 2.0), at("one", 1.0)]);
    check(before, after, &["one", "two", "c"]);
}

#[test]
fn a_part_that_is_regrouped_and_moved_is_found_by_a_name_that_only_it_has() {
    let before = json!([at("door", 1.0), at("post", 2.0)]);
    let after = json!([
        { "name": "hut", "children": [1, 2] }, at("door", 5.0), at("post", 6.0),
        { "name": "fence", "children": [4] }, at("post", 7.0),
    ]);
    check(before, after, &["hut/door", ""]);
}

#[test]
fn a_deleted_part_takes_nothing_from_the_one_that_got_its_name() {
    check(
        json!([at("a", 1.0), at("b", 2.0)]),
        json!([at("a", 2.0)]),
        &["", "a"],
    );
}

#[test]
fn a_build_reports_an_override_that_went_by_name() {
    let project = Project::new();
    project.write("demo/a.glb", Gltf::triangle().glb()).write(
        "demo/a.dh-map",
        r#"{ "$type": "dh.map", "version": 1, "objects": [{ "$type": "instance", "id": "a",
            "source": "a.glb", "children": [{ "path": "old/triangle", "name": "A" }] }] }"#,
    );
    let warnings = project.build().unwrap().warnings.to_string();
    assert_says(&warnings, &["\"old/triangle\"", "goes to \"triangle\""]);
}
