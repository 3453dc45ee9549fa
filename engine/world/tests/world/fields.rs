//! The members of a group are fields of their own.

use dh_content::{SaveError, Value, clash_lines};
use dh_world::{FieldAddress, Scene, line};

use crate::fixtures::run;
use crate::sources::Sources;

const CRANE: &str = r#"{"$type": "object", "id": "crane", "components": [
    {"$type": "demo.crane", "motor": { "a": 1.50, /* tuned */
        "b": 2.0, "mine": 0 }}]}"#;

fn field(scene: &Scene, path: &str) -> FieldAddress {
    FieldAddress::new(scene.handle("crane"), "demo.crane", path)
}

fn value(scene: &Scene, path: &str) -> String {
    field(scene, path).value(scene).unwrap().to_string()
}

#[test]
fn a_member_is_set_reset_and_undone_alone() {
    let mut scene = Sources::alone(CRANE).open();
    let applied = run(&mut scene, "scene.set crane demo.crane motor.b 7");
    let undo = applied.inverse[0].to_string();
    assert_eq!(undo, "scene.set crane demo.crane motor.b 2");
    let pending = ["motor", "motor.a", "motor.b"].map(|it| field(&scene, it).is_pending(&scene));
    assert_eq!(pending, [true, false, true]);

    run(&mut scene, "scene.set crane demo.crane motor.a null");
    assert_eq!(value(&scene, "motor.a"), "5");
    let discard = field(&scene, "motor").member("a").discarding(&scene);
    scene.apply(&discard.unwrap()).unwrap();
    assert_eq!(
        value(&scene, "motor"),
        r#"{"a":1.5,"b":7,"gear":{"ratio":0,"skin":null}}"#
    );
}

#[test]
fn a_bad_path_or_value_is_refused_in_words() {
    let mut scene = Sources::alone(CRANE).open();
    for (words, wanted) in [
        ("motor.b 101", "at most 100"),
        ("motor.gear.ratoi 1", "did you mean \"ratio\""),
        ("motor.gear.ratoi null", "did you mean \"ratio\""),
        ("motor.a.x 1", "\"a\" is not a group"),
        ("motor. 1", "unknown field"),
        ("$removed true", "unknown field"),
    ] {
        let edits = line::parse(&format!("scene.set crane demo.crane {words}"), &scene);
        let refusal = scene.apply_all(edits.unwrap()).unwrap_err().to_string();
        assert!(refusal.contains(wanted), "{refusal}");
    }
}

#[test]
fn saving_one_member_rewrites_only_its_bytes() {
    let sources = Sources::alone(CRANE);
    let (mut scene, before) = (sources.open(), sources.text("yard"));
    run(&mut scene, "scene.set crane demo.crane motor.a 3");
    run(&mut scene, "scene.set crane demo.crane motor.b 7");
    let changes = field(&scene, "motor.b").changes_to_save(&scene).unwrap();
    sources.save_only(&mut scene, &changes).unwrap();
    assert_eq!(sources.text("yard"), before.replace("2.0", "7"));
    assert!(field(&scene, "motor.a").is_pending(&scene));
}

#[test]
fn a_nested_group_comes_with_its_first_member_and_goes_with_its_last() {
    let sources = Sources::alone(CRANE);
    let (mut scene, before) = (sources.open(), sources.text("yard"));
    run(
        &mut scene,
        "scene.set crane demo.crane motor.gear.skin materials/brick.dh-mat",
    );
    let text = sources.save(&mut scene);
    assert!(
        text.contains(r#""gear":{"skin":"materials/brick.dh-mat"}"#),
        "{text}"
    );
    run(&mut scene, "scene.unset crane demo.crane motor.gear.skin");
    sources.save(&mut scene);
    assert_eq!(sources.text("yard"), before);
}

#[test]
fn an_outside_change_merges_unless_it_is_to_the_same_member() {
    let sources = Sources::alone(CRANE);
    let mut scene = sources.open();
    let outside = sources.text("yard").replace("1.50", "9");
    sources.write("yard", &outside);
    run(&mut scene, "scene.set crane demo.crane motor.b 7");
    let mut revised = scene.clone();
    revised.revise(sources.build()).unwrap();
    assert_eq!(
        ["motor.a", "motor.b"].map(|it| value(&revised, it)),
        ["9", "7"]
    );
    sources.save(&mut scene);
    assert_eq!(sources.text("yard"), outside.replace("2.0", "7"));

    sources.write("yard", &outside);
    run(&mut scene, "scene.set crane demo.crane motor.b 8");
    let changes = scene.changes_to_save();
    let Err(SaveError::Clash { clashes, .. }) = sources.save_only(&mut scene, &changes) else {
        panic!("both changed motor.b");
    };
    assert_eq!(
        clashes[0].to_string(),
        "the demo.crane motor.b of \"crane\""
    );
    assert_eq!(clash_lines(&outside, &clashes), [3]);
}

#[test]
fn a_child_overrides_one_member_and_the_rest_read_through() {
    let sources = Sources::child(CRANE, "");
    let mut scene = sources.open();
    run(&mut scene, "scene.set crane demo.crane motor.b 7");
    let text = sources.save(&mut scene);
    assert!(text.contains(r#""motor":{"b":7}"#), "{text}");

    sources.write("base", &sources.text("base").replace("1.50", "9"));
    let mut scene = sources.open();
    let members = ["motor.a", "motor.b"];
    assert_eq!(members.map(|it| value(&scene, it)), ["9", "7"]);
    assert_eq!(
        members.map(|it| field(&scene, it).is_own(&scene)),
        [false, true]
    );
    run(&mut scene, "scene.set crane demo.crane motor.b null");
    assert_eq!(value(&scene, "motor.b"), "2");
    assert!(!sources.save(&mut scene).contains("crane"));
}

#[test]
fn a_setting_is_addressed_like_a_field_of_a_component() {
    let sources = Sources::new(
        r#"{"lighting": {"sky": {"intensity": 2}}}"#,
        r#"{"inherits": "maps/base"}"#,
    );
    let mut scene = sources.open();
    let sky = FieldAddress::new(None, "lighting.sky", "intensity");
    let stops = FieldAddress::new(None, "lighting.exposure", "stops");
    let look = |scene: &Scene, it: &FieldAddress| {
        (
            it.value(scene).unwrap().to_string(),
            it.is_own(scene),
            it.is_pending(scene),
        )
    };
    assert_eq!(look(&scene, &sky), ("2".into(), false, false));
    for field in [&sky, &stops] {
        scene
            .apply(&field.edit(&scene, Some(Value::Number(3.0))))
            .unwrap();
    }
    let changes = sky.changes_to_save(&scene).unwrap();
    sources.save_only(&mut scene, &changes).unwrap();
    assert_eq!(look(&sources.open(), &sky), ("3".into(), true, false));
    assert_eq!(look(&scene, &stops), ("3".into(), true, true));
    scene.apply(&stops.discarding(&scene).unwrap()).unwrap();
    assert_eq!(look(&scene, &stops), ("0".into(), false, false));
    run(&mut scene, "map.set lighting.sky.intensity null");
    assert_eq!(look(&scene, &sky), ("2".into(), false, true));
}
