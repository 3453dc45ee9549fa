//! Taking away a component that a parent map or a model gives.

use dh_content::Light;
use dh_world::{Scene, line};

use crate::fixtures::{object, run};
use crate::sources::Sources;

const RECORDS: &str = r#"
    {"$type": "object", "id": "lamp", "components": [{"$type": "dh.light", "intensity": 4}]},
    {"$type": "boxBrush", "id": "crate"},
    {"$type": "instance", "id": "world", "source": "models/town.glb", "children": [
        {"id": "w", "components": [{"$type": "dh.light", "intensity": 3}]}]}"#;
const REMOVAL: &str = r#"{"$type":"dh.light","$removed":true}"#;

fn intensity(scene: &Scene, id: &str) -> Option<f32> {
    Some(object(scene, id).component::<Light>()?.intensity)
}

#[test]
fn a_given_component_is_removed_saved_undone_and_restored() {
    for (sources, id, given) in [
        (Sources::child(RECORDS, ""), "lamp", 4.0),
        (Sources::child(RECORDS, ""), "world/district/wall", 3.0),
        (Sources::child(RECORDS, ""), "world/lantern", 5.0),
        (Sources::alone(RECORDS), "world/lantern", 5.0),
    ] {
        let mut scene = sources.open();
        let start = sources.save(&mut scene);
        run(&mut scene, &format!("scene.set {id} dh.light range 1"));
        let applied = run(&mut scene, &format!("scene.remove {id} dh.light"));
        assert!(object(&scene, id).components().is_empty());
        assert!(sources.save(&mut scene).contains(REMOVAL));
        let mut reopened = sources.open();
        assert_eq!(intensity(&reopened, id), None);
        assert_eq!(object(&reopened, id).removed_components().count(), 1);

        scene.apply_all(applied.inverse).unwrap();
        assert_eq!(intensity(&scene, id), Some(given));
        let removed = sources.text("yard");
        let text = sources.save(&mut scene);
        assert!(text.contains(r#"{"$type":"dh.light","range":1}"#), "{text}");

        sources.write("yard", &removed);
        run(&mut reopened, &format!("scene.unset {id} dh.light"));
        assert_eq!(intensity(&reopened, id), Some(given));
        assert_eq!(sources.save(&mut reopened), start);
    }
}

#[test]
fn a_component_of_the_maps_own_leaves_no_trace() {
    let sources = Sources::alone(RECORDS);
    let mut scene = sources.open();
    run(&mut scene, "scene.remove lamp dh.light");
    run(&mut scene, "scene.remove world/district/wall dh.light");
    assert!(!sources.save(&mut scene).contains("dh.light"));
}

#[test]
fn a_child_brings_back_what_its_parent_took_from_the_model() {
    let parent = RECORDS.replace(r#""w""#, r#""l""#);
    let parent = parent.replace(r#""intensity": 3"#, r#""$removed": true"#);
    let sources = Sources::child(&parent, "");
    let mut scene = sources.open();
    assert_eq!(intensity(&scene, "world/lantern"), None);
    run(
        &mut scene,
        r#"scene.put world/lantern dh.light {"range":1}"#,
    );
    run(&mut scene, "scene.unset world/lantern dh.light range");
    sources.save(&mut scene);
    assert_eq!(intensity(&sources.open(), "world/lantern"), Some(5.0));
}

#[test]
fn a_removal_clashes_with_an_outside_change_to_the_component() {
    let entry = r#"{"id": "lamp", "components": [{"$type": "dh.light", "range": 1}]}"#;
    for (edit, outside) in [
        ("scene.remove lamp dh.light", r#""range": 2"#),
        ("scene.set lamp dh.light intensity 2", r#""$removed": true"#),
    ] {
        let sources = Sources::child(RECORDS, entry);
        let mut scene = sources.open();
        run(&mut scene, edit);
        sources.write(
            "yard",
            &sources.text("yard").replace(r#""range": 1"#, outside),
        );
        let changes = scene.changes_to_save();
        let refusal = sources.save_only(&mut scene, &changes).unwrap_err();
        assert!(
            refusal.to_string().contains("own change to the dh.light"),
            "{refusal}"
        );
    }
}

#[test]
fn a_brush_keeps_its_box_and_a_removed_component_takes_no_field() {
    let entry = r#"{"id": "crate", "components": [{"$type": "dh.box", "$removed": true}]}"#;
    let mut scene = Sources::child(RECORDS, entry).open();
    assert!(object(&scene, "crate").shape().is_some());
    run(&mut scene, r#"scene.put lamp dh.light {"$removed":true}"#);
    for (text, wanted) in [
        ("scene.remove crate dh.box", "cannot lose its box"),
        ("scene.set lamp dh.light range 1", "has no dh.light"),
        (
            r#"scene.put lamp dh.light {"$removed":1}"#,
            "must be true or false",
        ),
    ] {
        let edits = line::parse(text, &scene);
        let outcome = edits.and_then(|it| scene.apply_all(it).map_err(|why| why.to_string()));
        let refusal = outcome.unwrap_err();
        assert!(refusal.contains(wanted), "{text}: {refusal}");
    }
    assert!(
        run(&mut scene, "scene.unset lamp dh.light intensity")
            .edits
            .is_empty()
    );
}
