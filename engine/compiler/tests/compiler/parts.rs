//! The part table, across exports.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::fixture::{Gltf, model_of};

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
