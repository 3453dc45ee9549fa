//! What holds for any run of edits.

use std::collections::BTreeSet;

use dh_content::{
    Barcode, Changes, Component, Fields, Map, ObjectId, Place, Property, Record, Value,
};
use dh_world::{Applied, Edit, Replica, Request, Scene, line};
use fastrand::Rng;
use glam::Vec3;

use crate::fixtures::*;

pub(crate) fn text(random: &mut Rng) -> String {
    let pieces = [
        "a", "12", " ", "\"", "\\", "#", "[", "{", "\n", "門 🚪", ";", "//", "\u{a0}", "\u{feff}",
    ];
    let count = random.usize(0..4);
    (0..count).map(|_| random.choice(pieces).unwrap()).collect()
}

fn materials() -> [Barcode; 2] {
    ["plaster", "brick"].map(|name| Barcode::new("demo", &format!("materials/{name}.dh-mat")))
}

fn material_edit(random: &mut Rng) -> Edit {
    let mut group = |key: &str| {
        let mut fields = Fields::new();
        fields.set(key, random.bool().then(|| random.f32().into()));
        Value::Object(fields)
    };
    let (water, decals) = (group("scatter"), vec![group("opacity"), group("rotation")]);
    let settings: [(_, Value); 8] = [
        ("name", text(random).into()),
        ("inherits", random.choice(materials()).unwrap().into()),
        ("roughness", random.f32().into()),
        ("water", water),
        ("water.scatter", random.f32().into()),
        ("water.preset", "lake".into()),
        ("mappings.normal.uvRotation", random.f32().into()),
        ("decals", Value::List(decals)),
    ];
    let (path, value) = random.choice(settings).unwrap();
    Edit::Material {
        material: random.choice(materials()).unwrap(),
        path: path.into(),
        value: (random.u8(0..4) > 0).then_some(value),
    }
}

/// What each material states.
fn stated(scene: &Scene) -> [Fields; 2] {
    materials().map(|it| Fields::clone(&scene.assets().stated(&it).unwrap()))
}

pub(crate) fn edit(random: &mut Rng, scene: &Scene) -> Edit {
    if random.u8(0..6) == 0 {
        return material_edit(random);
    }
    let mut any = || -> ObjectId {
        let index = random.usize(0..scene.objects().count().max(1));
        let found = scene.objects().nth(index);
        found.map_or("none".into(), |(_, each)| each.id().clone())
    };
    let (object, other) = (any(), any());
    let vector = Vec3::new(
        random.f32() * 1e3,
        -random.f32() * 1e-6,
        random.i8(..).into(),
    );
    let field = |kind: &str, key: &str| Property::Field(kind.into(), key.into());
    let (property, value): (_, Value) = match random.u8(0..19) {
        0 => (Property::Name, text(random).into()),
        1 | 2 => (Property::Parent, other.into()),
        3 => (Property::Enabled, random.bool().into()),
        4 => {
            let bits = random.u8(..);
            let switch = [Property::Static, Property::Locked][usize::from(bits & 1)].clone();
            match bits >> 6 {
                0 => (Property::LightmapScale, f32::from(bits & 3).into()),
                _ => (switch, (bits & 2 != 0).into()),
            }
        }
        5 => (Property::Position, vector.into()),
        6 => (Property::Rotation, vector.into()),
        7 => (Property::Scale, vector.into()),
        8 => (field("dh.light", "intensity"), random.f32().into()),
        9 => (field("dh.collider", "state"), "off".into()),
        10 => {
            let light = Component::new("dh.light").with("range", random.f32() + 1.0);
            (Property::Component(light.kind), Value::Object(light.fields))
        }
        11 => {
            return Edit::Setting {
                path: "lighting.sky.intensity".into(),
                value: random.bool().then(|| random.f32().into()),
            };
        }
        16.. => {
            let follows = random.choice([Place::First, Place::After(other)]).unwrap();
            return Edit::Reorder { object, follows };
        }
        12 | 13 => return Edit::Delete { object },
        _ => {
            let id = format!("{}{}", text(random), random.u8(0..4));
            let kinds = [
                folder(&id, Some(&other)),
                brush(&id, vector.into(), [1.0; 3]),
                instance(&id),
            ];
            return Edit::Insert {
                record: random.choice(kinds).unwrap(),
                follows: random.choice([Place::First, Place::After(object)]).unwrap(),
            };
        }
    };
    Edit::Set {
        object,
        property,
        value: (random.u8(0..5) > 0).then_some(value),
    }
}

/// Does to a map what Save does to its file.
fn write(file: &mut Map, changes: &Changes, scene: &Scene) {
    for change in &changes.records {
        let index_of = |id: &ObjectId| file.records.iter().position(|each| each.id == *id).unwrap();
        let at = match (&change.before, &change.follows) {
            (Some(before), _) => index_of(&before.id),
            (None, Some(Place::After(id))) => index_of(id) + 1,
            (None, _) => 0,
        };
        if let Some(before) = &change.before {
            assert_eq!(file.records.remove(at), *before);
        }
        file.records.splice(at..at, change.after.clone());
    }
    for change in &changes.settings {
        assert_eq!(file.settings.get(&change.path), change.before);
        let registry = scene.library().registry();
        (file
            .settings
            .set(&change.path, change.after.clone(), registry))
        .unwrap();
    }
}

/// The records, without what a removed part's override says beside its removal.
fn standing(scene: &Scene) -> (Vec<Record>, Vec<String>, Option<Value>) {
    let mut records = records(scene);
    for record in &mut records {
        record.overrides.retain(|entry| !entry.properties.removed);
    }
    (
        records,
        tree(scene),
        scene.settings().get("lighting.sky.intensity"),
    )
}

pub(crate) fn some_edits(random: &mut Rng, replica: &mut Replica) -> Option<Applied> {
    let edits: Vec<_> = (0..random.u8(1..4))
        .map(|_| edit(random, replica.scene()))
        .collect();
    ask(replica, Request::edit(edits)).ok()
}

#[test]
fn every_edit_and_inverse_prints_as_a_line_that_reads_back_as_it() {
    let check = |edit: &Edit, scene: &Scene| {
        let printed = edit.to_string();
        assert_eq!(printed.lines().count(), 1, "{printed}");
        assert_eq!(
            line::parse(&printed, scene),
            Ok(vec![edit.clone()]),
            "{printed}"
        );
    };
    for seed in 0..30 {
        let (mut random, mut scene) = (Rng::with_seed(seed), scene(yard()));
        for _ in 0..100 {
            let (edit, before) = (edit(&mut random, &scene), scene.clone());
            if let (Ok(inverse), true) = (scene.apply(&edit), before.roots().next().is_some()) {
                check(&edit, &before);
                check(&inverse, &scene);
            }
        }
    }
}

#[test]
fn undoing_everything_gives_the_start_and_redoing_gives_the_end() {
    for seed in 0..160 {
        let (mut random, mut replica) = (Rng::with_seed(seed), replica(yard()));
        let start = standing(replica.scene());
        let mut history: Vec<_> = (0..60)
            .filter_map(|_| some_edits(&mut random, &mut replica))
            .collect();
        // A deleted record has no place to be listed at.
        let pending = |scene: &Scene| BTreeSet::from_iter(pending(scene));
        let end = (standing(replica.scene()), pending(replica.scene()));
        let tuned = stated(replica.scene());
        for (wanted, tuned) in [((start, BTreeSet::new()), Default::default()), (end, tuned)] {
            history = (history.iter().rev())
                .map(|applied| ask(&mut replica, Request::undo(applied)).unwrap())
                .collect();
            let skipped: Vec<_> = history.iter().flat_map(|each| &each.skipped).collect();
            assert!(skipped.is_empty(), "seed {seed}: {skipped:?}");
            let found = (standing(replica.scene()), pending(replica.scene()));
            assert_eq!(found, wanted, "seed {seed}");
            assert_eq!(stated(replica.scene()), tuned, "seed {seed}");
        }
    }
}

#[test]
fn the_saved_file_opens_as_the_world_stood_and_history_outlives_builds() {
    for seed in 0..40 {
        let (mut random, mut replica) = (Rng::with_seed(seed), replica(yard()));
        let start = standing(replica.scene());
        let mut file = map(yard());
        let mut history = Vec::new();
        for _ in 0..60 {
            history.extend(some_edits(&mut random, &mut replica));
            let (live, tuned) = (standing(replica.scene()), stated(replica.scene()));
            let open = |file: &Map| Scene::new(barcode(), build(file.clone(), town())).unwrap();
            match random.u8(0..10) {
                0 | 1 => {
                    let changes = replica.scene().changes_to_save();
                    write(&mut file, &changes, replica.scene());
                    ask(&mut replica, Request::Saved(changes)).unwrap();
                    assert_eq!(replica.scene().pending_count(), 0, "seed {seed}");
                    assert_eq!(standing(&open(&file)), live, "seed {seed}");
                }
                2 => {
                    let marks = pending(replica.scene()).len();
                    ask(&mut replica, Request::Revise(build(file.clone(), town()))).unwrap();
                    assert!(pending(replica.scene()).len() <= marks, "seed {seed}");
                }
                3 => {
                    let mut discarded = replica.scene().clone();
                    discarded.discard().unwrap();
                    assert_eq!(standing(&discarded), standing(&open(&file)), "seed {seed}");
                    assert_eq!(discarded.pending_count(), 0, "seed {seed}");
                }
                _ => {}
            }
            assert_eq!(standing(replica.scene()), live, "seed {seed}");
            assert_eq!(stated(replica.scene()), tuned, "seed {seed}");
        }
        for applied in history.iter().rev() {
            ask(&mut replica, Request::undo(applied)).unwrap();
        }
        assert_eq!(standing(replica.scene()), start, "seed {seed}");
    }
}

/// Moves, deletes or adds a record, by an id that the map may have had before.
fn order_edit(random: &mut Rng) -> Edit {
    let (object, other) = (numbered(random), numbered(random));
    let follows = match random.u8(0..5) {
        0 => Place::First,
        _ => Place::After(other),
    };
    match random.u8(0..3) {
        0 => Edit::Reorder { object, follows },
        1 => Edit::Delete { object },
        _ => Edit::Insert {
            record: folder(&object, None),
            follows,
        },
    }
}

fn numbered(random: &mut Rng) -> ObjectId {
    format!("f{}", random.u8(0..7)).as_str().into()
}

#[test]
fn the_files_order_is_known_under_an_overlay_and_after_edits_during_a_save() {
    let ids = |records: &[Record]| Vec::from_iter(records.iter().map(|it| it.id.clone()));
    for seed in 0..300 {
        let start = Vec::from_iter((0..5).map(|it| folder(&format!("f{it}"), None)));
        let (mut random, mut file) = (Rng::with_seed(seed), map(start.clone()));
        let mut scene = scene(start);
        for step in 0..40 {
            let context = format!("seed {seed}, step {step}");
            match random.u8(0..10) {
                0 | 1 => {
                    let changes = scene.changes_to_save();
                    write(&mut file, &changes, &scene);
                    let late = random.u8(0..3);
                    for _ in 0..late {
                        scene.apply(&order_edit(&mut random)).ok();
                    }
                    scene.mark_saved(&changes);
                    assert!(late > 0 || scene.pending_count() == 0, "{context}");
                }
                2 => scene.revise(build(file.clone(), town())).unwrap(),
                3 => {
                    let hidden = (0..random.u8(0..3)).map(|_| numbered(&mut random));
                    scene.set_overlay(&Vec::from_iter(
                        hidden.map(|object| Edit::Delete { object }),
                    ));
                }
                _ => drop(scene.apply(&order_edit(&mut random))),
            }
            let (live, mut next) = (ids(&records(&scene)), file.clone());
            write(&mut next, &scene.changes_to_save(), &scene);
            next.records.retain(|it| live.contains(&it.id));
            assert_eq!(ids(&next.records), live, "{context}");

            let mut baseline = scene.clone();
            baseline.set_overlay(&[]);
            baseline.discard().unwrap();
            assert_eq!(ids(&records(&baseline)), ids(&file.records), "{context}");
        }
    }
}
