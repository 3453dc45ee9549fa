//! Single edits, batches, and what readers hear of them.

use dh_content::{Barcode, Light, Place, Property};
use dh_world::{Cursor, Delta, Edit, Refusal, Shape, line};
use glam::Vec3;

use crate::fixtures::*;

#[test]
fn a_refused_batch_changes_nothing() {
    let mut scene = scene(yard());
    let refusal = scene.apply_all(vec![
        Edit::set("crate", Property::Position, Vec3::ONE),
        Edit::Delete {
            object: "world".into(),
        },
        Edit::Insert {
            record: folder("new", None),
            follows: Place::First,
        },
        Edit::set("pillar", Property::Position, "far"),
    ]);
    assert!(matches!(refusal, Err(Refusal::Invalid { .. })));
    assert_eq!(records(&scene), yard());
    assert_eq!(scene.pending_count(), 0);
}

#[test]
fn an_edit_that_changes_nothing_is_not_recorded() {
    let mut scene = scene(yard());
    let version = scene.version();
    assert_eq!(run(&mut scene, "scene.transform crate 1 0.5 2").edits, []);
    assert_eq!(scene.version(), version);
}

#[test]
fn what_a_file_may_not_hold_is_refused_in_words() {
    let mut scene = scene(yard());
    let insert = |record| {
        Edit::Insert {
            record,
            follows: Place::First,
        }
        .to_string()
    };
    let mut unbuilt = instance("other");
    unbuilt.source = Some(Barcode::new("demo", "models/none.glb"));
    for (text, words) in [
        ("scene.set lamp dh.light intensity \"bright\"", "intensity"),
        ("scene.set lamp dh.light intensty 4", "intensity"),
        ("scene.set crate dh.light intensity 4", "no dh.light"),
        (
            "scene.unset lamp dh.light intensty",
            "did you mean \"intensity\"",
        ),
        ("scene.put lamp dh.ligth {}", "dh.light"),
        ("scene.put crate dh.light {\"rnage\": 4}", "range"),
        ("scene.put crate position [1e39, 0, 0]", "finite"),
        ("scene.put crate position [0, -2e9, 0]", "within ±1e9"),
        ("scene.transform crate 0 0 0 0 0 0 1 1 3e38", "within ±1e9"),
        ("scene.put crate parent \"crate\"", "itself"),
        ("scene.put world parent \"world/district/wall\"", "itself"),
        ("scene.put crate removed true", "only a part"),
        ("scene.unset crate dh.box", "box brush"),
        ("material.bind wall materials/none.dh-mat", "none.dh-mat"),
        ("map.set lighting.sky.intensty 2", "intensity"),
        (&insert(folder("crate", None)), "already"),
        (&insert(unbuilt), "none.glb"),
    ] {
        let outcome = line::parse(text, &scene)
            .and_then(|edits| scene.apply_all(edits).map_err(|each| each.to_string()));
        let message = outcome.expect_err(text);
        assert!(message.contains(words), "{text}: {message}");
    }
    assert_eq!(records(&scene), yard());
}

#[test]
fn an_object_is_found_by_id_or_by_a_name_that_only_it_has() {
    let mut scene = scene(yard());
    assert_eq!(scene.find("wall"), scene.find("world/district/wall"));
    run(&mut scene, "scene.rename crate Thing");
    run(&mut scene, "scene.rename pillar Thing");
    let ambiguous = scene.find("Thing");
    assert!(matches!(
        ambiguous,
        Err(Refusal::Ambiguous { count: 2, .. })
    ));
    run(&mut scene, "scene.delete crate");
    assert_eq!(object(&scene, "Thing").id().as_str(), "pillar");
    run(&mut scene, "scene.rename pillar lamp");
    assert!(object(&scene, "lamp").component::<Light>().is_some());
    let message = scene.find("flor").unwrap_err().to_string();
    assert!(message.contains("did you mean `floor`"), "{message}");
}

#[test]
fn each_reader_hears_of_each_change_once() {
    let mut scene = scene(yard());
    let (mut early, mut late) = (Cursor::default(), Cursor::default());
    assert_eq!(scene.changes(&mut early), Delta::Everything);
    assert_eq!(scene.changes(&mut late), Delta::Everything);
    let structure = scene.structure_version();
    run(&mut scene, "scene.transform crate 9 9 9");
    let moved = [scene.find("crate").unwrap()];
    assert_eq!(scene.changes(&mut early), Delta::Some(&moved));
    assert_eq!(scene.changes(&mut early), Delta::Some(&[]));
    assert_eq!(scene.structure_version(), structure);
    assert_eq!(scene.clone().changes(&mut { early }), Delta::Everything);
    for step in 0..70_000 {
        let edit = Edit::set("lamp", Property::Enabled, step % 2 == 1);
        scene.apply(&edit).unwrap();
        assert!(matches!(scene.changes(&mut early), Delta::Some([_])));
    }
    assert_eq!(scene.changes(&mut late), Delta::Everything);
}

#[test]
fn binding_a_slot_redresses_the_boxes_that_wear_it() {
    let mut scene = scene(yard());
    let mut cursor = Cursor::default();
    scene.changes(&mut cursor);
    run(&mut scene, "material.bind wall materials/brick.dh-mat");
    let Some(Shape::Box { material, .. }) = object(&scene, "crate").shape() else {
        panic!("the crate is a box");
    };
    assert_eq!(material.as_ref().unwrap().path(), "materials/brick.dh-mat");
    assert!(matches!(scene.changes(&mut cursor), Delta::Some([_, _, _])));
    assert_eq!((scene.pending_count(), scene.pending().len()), (1, 0));
}
