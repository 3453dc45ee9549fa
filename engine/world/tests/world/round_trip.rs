//! For any style of source and any edits, the file that Save leaves reads as the live world.

use dh_content::{Properties, Property, Record, Value};
use dh_world::{Applied, Edit, Scene, fresh_record, line};
use fastrand::Rng;
use glam::Vec3;

use crate::fixtures::{barcode, tree};
use crate::sources::Sources;

const SETTINGS: &str = r#""materials": {"wall": "materials/plaster.dh-mat"},
    "lighting": {"sky": {"intensity": 2}}"#;

const RECORDS: &[&str] = &[
    r#"{"$type": "folder", "id": "props", "name": "Props"}"#,
    r#"{"$type": "boxBrush", "id": "crate", "parent": "props", "position": [1.0, 0.50, 2], "size": [1, 2, 1], "material": "wall"}"#,
    r#"{"id": "pillar", "enabled": false, "$type": "boxBrush", "scale": [1, 3, 1]}"#,
    r#"{"$type": "object", "id": "lamp", "components": [{"$type": "dh.light", "intensity": 4}]}"#,
    r#"{"$type": "object", "id": "crane", "components": [{"$type": "dh.box"},
        {"$type": "demo.crane", "motor": {"a": 1.0, "gear": {"ratio": 2}}}]}"#,
    r#"{"$type": "object", "id": "hoist", "components": [{"$type": "demo.crane", "motor": {"gear": {}, "b": null}}]}"#,
    r#"{"$type": "instance", "id": "annex", "source": "models/town.glb", "children": [
        {"id": "l", "components": [{"$type": "dh.light", "$removed": true}]}]}"#,
    r#"{"$type": "instance", "id": "world", "source": "models/town.glb", "children": [
        {"id": "w", "position": [0, 1, 0], "name": "Wall"}, {"path": "district/tower", "removed": true},
        {"id": "l", "path": "lantern", "components": [{"$type": "dh.light", "range": 1}]}]}"#,
];

const DIFFERENCES: &[&str] = &[
    r#"{"$type": "boxBrush", "id": "crate", "position": [0, 0, 0]}"#,
    r#"{"$type": "object", "id": "own"}"#,
    r#"{"id": "crane", "size": [2, 2, 2], "components": [{"$type": "demo.crane", "motor": {"b": 1}}]}"#,
    r#"{"id": "lamp", "components": [{"$type": "dh.light", "range": 2, "$removed": true}]}"#,
    r#"{"id": "props", "removed": true}"#,
    r#"{"id": "world", "children": [{"id": "w", "enabled": false}]}"#,
];

/// A map with random blank space, comments, line ends and commas.
fn author(random: &mut Rng, head: &str, records: &[&str]) -> String {
    let gap = ["", " ", "\n  ", "\n\t\t", " /* , */ "][random.usize(..5)];
    let mut text = format!("// top\n{{ \"$type\": \"dh.map\", {head}, /* kept */ \"objects\": [");
    for (index, record) in records.iter().enumerate() {
        let comma = index + 1 < records.len() || random.bool();
        text += ["\n  ", " ", "\n\n  // note\n  "][random.usize(..3)];
        text += &record.replace(", \"", &format!(",{gap}\""));
        text += if comma { "," } else { "" };
    }
    let text = format!("{}{text}\n] }}\n", ["", "\u{feff}"][random.usize(..2)]);
    text.replace('\n', ["\n", "\r\n"][random.usize(..2)])
}

/// Every live object with what it states, and what its record is.
fn state(scene: &Scene) -> Vec<(String, Option<Record>, Properties)> {
    let row = |(handle, object): (_, &dh_world::Object)| {
        let bare = |record: Record| Record::new(record.id, record.kind);
        let record = scene.record(handle).map(bare);
        (object.id().to_string(), record, object.committed().clone())
    };
    scene.objects().map(row).collect()
}

fn any_edits(random: &mut Rng, scene: &Scene, ids: &[String]) -> Vec<Edit> {
    let [id, other] = [(); 2].map(|()| random.choice(ids).unwrap());
    let (number, switch) = (random.u8(..3), ["enable", "disable"][random.usize(..2)]);
    let name = Value::from(["a \"b\"", "c\\d", "// e", "門 🚪", "}],"][random.usize(..5)]);
    let property = ["name", "parent", "position", "dh.light", "dh.light range"][random.usize(..5)];
    let member = ["motor.a", "motor.b", "motor.gear.ratio"][random.usize(..3)];
    let kind = ["demo.crane", "dh.light", "dh.box", "dh.renderer"][random.usize(..4)];
    let crane = ["crane", "hoist", id][random.usize(..3)];
    let carrier = ["crane", "lamp", "world/lantern", "annex/lantern", id][random.usize(..5)];
    let text = match random.u8(..30) {
        0 | 1 => {
            let kind = ["dh.box", "dh.light", "folder"][random.usize(..3)];
            let mut record = fresh_record(kind, Vec3::splat(random.f32()), scene).unwrap();
            record.id = format!("{:x}", random.u64(..)).into();
            let follows = dh_content::Place::After(other.as_str().into());
            return vec![Edit::Insert { record, follows }];
        }
        2 => format!("scene.delete {id}"),
        3 => format!("scene.rename {id} {name}"),
        4 => format!("scene.{switch} {id}"),
        5 => format!("scene.put {id} parent \"{other}\""),
        6 => format!("scene.transform {id} 0 {number} 0"),
        7 => format!("scene.transform {id} 0.1 0 0 0 {number} 0 1 1 1"),
        8 => format!("scene.set {id} dh.light range {number}"),
        9 => format!("scene.set {id} dh.box size [1,{number},1]"),
        10 => format!("scene.put {id} dh.light {{\"intensity\":{number}}}"),
        11 => format!("scene.set {id} dh.renderer enabled {}", random.bool()),
        12 => format!("scene.unset {id} {property}"),
        13 => format!("scene.revert {id}"),
        14 => return Vec::from_iter(scene.handle(id).and_then(|it| scene.restoring(it))),
        15 => format!("map.set lighting.sky.intensity {number}"),
        16 => "map.unset lighting.sky.intensity".to_owned(),
        17 | 18 => format!("scene.set {crane} demo.crane {member} {number}"),
        19 => format!("scene.set {crane} demo.crane {member} null"),
        20 => format!(r#"scene.set {crane} demo.crane motor {{"b":{number},"gear":{{}}}}"#),
        21 => format!("scene.unset {crane} demo.crane motor.gear"),
        22 => {
            format!(r#"scene.put {crane} demo.crane {{"removed":true,"motor":{{"a":{number}}}}}"#)
        }
        23..26 => format!("scene.remove {carrier} {kind}"),
        26 => format!("scene.unset {carrier} {kind}"),
        27 => format!("scene.put {carrier} {kind} {{}}"),
        28 => format!("scene.unset {carrier} dh.light range"),
        _ => {
            let material = ["plaster", "brick"][random.usize(..2)];
            format!("material.bind wall materials/{material}.dh-mat")
        }
    };
    line::parse(&text, scene).unwrap_or_default()
}

/// Saves one pending field alone, after which the file is the scene's baseline.
fn save_one_field(random: &mut Rng, sources: &Sources, scene: &mut Scene, seed: u64) {
    let id = ["crane", "hoist"][random.usize(..2)];
    let path = ["motor", "motor.a", "motor.b", "motor.gear.ratio"][random.usize(..4)];
    let (handle, field) = (
        scene.handle(id).unwrap(),
        Property::Field("demo.crane".into(), path.into()),
    );
    if let (Some(_), Ok(changes)) = (scene.get(handle), scene.changes_to_save_of(handle, &field)) {
        sources.save_only(scene, &changes).unwrap();
        let reopened = sources.open();
        let read = reopened.baseline(reopened.handle(id).unwrap());
        assert_eq!(read, scene.baseline(handle), "seed {seed}");
    }
}

fn check(seed: u64, is_child: bool) -> usize {
    let mut random = Rng::with_seed(seed);
    let base = author(&mut random, SETTINGS, RECORDS);
    let differences = &DIFFERENCES[random.usize(..=DIFFERENCES.len())..];
    let child = author(&mut random, r#""inherits": "maps/base""#, differences);
    let sources = Sources::new(&base, if is_child { &child } else { &base });

    let mut scene = sources.open();
    let mut ids: Vec<String> = ["props", "world/district/tower"].map(Into::into).into();
    ids.extend(scene.objects().map(|(_, object)| object.id().to_string()));
    let (mut history, mut made) = (Vec::<Applied>::new(), 0);
    for round in 0..8 {
        for _ in 0..random.usize(1..10) {
            let edits = match history.pop_if(|_| random.u8(..5) == 0) {
                Some(last) => last.inverse,
                None => any_edits(&mut random, &scene, &ids),
            };
            let start = state(&scene);
            let applied = scene.apply_all(edits).unwrap_or_default();
            let mut undone = scene.clone();
            undone.apply_all(applied.inverse.clone()).unwrap();
            assert_eq!(state(&undone), start, "seed {seed}: {:?}", applied.edits);
            let touched = applied.edits.iter().filter_map(Edit::object);
            ids.extend(touched.map(ToString::to_string));
            made += applied.edits.len();
            history.push(applied);
        }
        save_one_field(&mut random, &sources, &mut scene, seed);
        let (changes, before) = (scene.changes_to_save(), sources.text("yard"));
        let saved = sources.save_only(&mut scene, &changes);
        saved.unwrap_or_else(|why| panic!("seed {seed}, round {round}: {why}\n{before}"));

        let text = sources.text("yard");
        let story = format!("seed {seed}, round {round}:\n{before}\nbecame\n{text}");
        let library = sources.build();
        let reopened = Scene::new(barcode(), library.clone()).unwrap();
        for (read, live) in state(&reopened).iter().zip(state(&scene)) {
            assert_eq!(*read, live, "{story}");
        }
        assert_eq!(tree(&reopened), tree(&scene), "{story}");
        assert_eq!(reopened.settings(), scene.settings(), "{story}");
        assert_eq!(scene.pending_count(), 0, "{story}");
        for comment in ["// top", "/* kept */"] {
            assert!(text.contains(comment), "{story}");
        }
        if before.contains('\r') {
            assert!(!text.replace("\r\n", "").contains('\n'), "{story}");
        }
        if random.u8(..3) == 0 {
            scene.revise(library).unwrap();
        }
    }
    made
}

#[test]
fn a_saved_map_reads_as_the_live_world() {
    assert!((0..60).map(|seed| check(seed, false)).sum::<usize>() > 600);
}

#[test]
fn a_saved_child_map_reads_as_the_live_world() {
    assert!((0..120).map(|seed| check(seed, true)).sum::<usize>() > 1200);
}
