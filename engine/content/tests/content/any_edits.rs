//! For any style of source and any edits, the saved text reads as the edited map and keeps the rest.

use dh_content::{Map, Override, Properties, Property, Record, RecordKind, Value, splice_map};
use fastrand::Rng;
use glam::Vec3;

use crate::{REGISTRY, changes, json, read};

/// Writes JSON with random blank space, comments and trailing commas.
struct Author {
    random: Rng,
    gaps: Vec<&'static str>,
    comments: usize,
}

impl Author {
    fn gap(&mut self) -> String {
        self.comments += 1;
        let gap = self.random.choice(&self.gaps).unwrap();
        gap.replace('#', &format!("<{}>", self.comments))
    }

    fn join(&mut self, items: Vec<String>) -> String {
        let mut text = self.gap();
        for (index, item) in items.iter().enumerate() {
            let early = if self.random.u8(..8) == 0 {
                self.gap()
            } else {
                String::new()
            };
            let comma = if index + 1 < items.len() || self.random.bool() {
                ","
            } else {
                ""
            };
            text += &format!("{item}{early}{comma}{}", self.gap());
        }
        text
    }

    fn member(&mut self, key: &str, value: &Value) -> String {
        format!("{}:{}{}", Value::from(key), self.gap(), self.write(value))
    }

    fn write(&mut self, value: &Value) -> String {
        match value {
            Value::List(elements) => {
                let items = elements.iter().map(|element| self.write(element)).collect();
                format!("[{}]", self.join(items))
            }
            Value::Object(fields) => {
                let mut items: Vec<_> = fields
                    .iter()
                    .map(|(key, value)| self.member(key, value))
                    .collect();
                self.random.shuffle(&mut items);
                format!("{{{}}}", self.join(items))
            }
            _ => value.to_string(),
        }
    }
}

fn edit_properties(random: &mut Rng, properties: &mut Properties) {
    let number = |random: &mut Rng| {
        random
            .choice([0.0, 1.0, 0.1, 1e-9, 3e20, random.clone().f32()])
            .unwrap()
    };
    let vector = Value::from(Vec3::new(number(random), number(random), number(random)));
    let name = random
        .choice(["a \"b\"", "c\\d", "// e", "門 🚪", "}],", "/*"])
        .unwrap();
    let (property, value) = match random.u8(..17) {
        0 => (Property::Name, name.into()),
        1 => (Property::Enabled, false.into()),
        2 if random.bool() => (Property::Locked, true.into()),
        2 if random.bool() => (Property::LightmapScale, 0.25_f32.into()),
        2 => (Property::Static, false.into()),
        3 => (Property::Position, vector),
        4 => (Property::Scale, vector),
        5 => (
            Property::Component("dh.light".into()),
            json(r#"{"range":3}"#),
        ),
        6 => (Property::Component("dh.box".into()), json("{}")),
        7 => (Property::Field("dh.box".into(), "size".into()), vector),
        8 => (
            Property::Field("dh.box".into(), "material".into()),
            name.into(),
        ),
        9 => (
            Property::Field("dh.light".into(), "range".into()),
            number(random).into(),
        ),
        10 => (
            Property::Component("demo.crane".into()),
            json(r#"{"motor":{"a":1,"gear":{"ratio":2}}}"#),
        ),
        11..15 => {
            let path = ["motor.a", "motor.b", "motor.gear.ratio"][random.usize(..3)];
            (
                Property::Field("demo.crane".into(), path.into()),
                number(random).into(),
            )
        }
        15 => (
            Property::Component("dh.light".into()),
            json(r#"{"$removed":true}"#),
        ),
        _ => (Property::Component("dh.spawnPoint".into()), json("{}")),
    };
    if !matches!(&property, Property::Field(kind, _) if properties.stated(kind).is_none()) {
        properties
            .set(&property, (random.u8(..3) > 0).then_some(value))
            .unwrap();
    }
}

fn edit(random: &mut Rng, map: &mut Map) {
    let index = random.usize(..=map.records.len());
    match (random.u8(..12), map.records.get_mut(index)) {
        (0, _) => {
            let (path, value) = random
                .choice([
                    ("materials.a.b", "\"demo:a.dh-mat\""),
                    ("materials.wall", "\"core:b.dh-mat\""),
                    ("lighting.sky.color", "[1,0,0.5]"),
                    ("lighting.sky.intensity", "2"),
                    ("lighting.exposure.stops", "-1"),
                    ("lighting.rig.motor.a", "1"),
                    ("lighting.rig.motor.gear.ratio", "2"),
                ])
                .unwrap();
            map.settings
                .set(path, random.bool().then(|| json(value)), &REGISTRY)
                .unwrap();
        }
        (1, _) | (_, None) => {
            let kind = random
                .choice(["folder\"", "boxBrush\"", "instance\",\"source\":\"a.glb\""])
                .unwrap();
            let text = format!(r#"{{"id":"{}","$type":"{kind}}}"#, random.u64(..));
            map.records
                .insert(index, Record::parse(&text, "demo", &REGISTRY).unwrap());
        }
        (2, Some(_)) => drop(map.records.remove(index)),
        (3..9, Some(record)) if record.kind == RecordKind::Instance => {
            let id: std::sync::Arc<str> = random.u8(..3).to_string().into();
            if !record.overrides.iter().any(|entry| entry.id == id) {
                let path = format!("walls/{id}").into();
                record.overrides.push(Override {
                    id: id.clone(),
                    path,
                    properties: Properties::default(),
                });
            }
            let entry = record
                .overrides
                .iter_mut()
                .find(|entry| entry.id == id)
                .unwrap();
            edit_properties(random, &mut entry.properties);
            record
                .overrides
                .retain(|entry| entry.properties != Properties::default());
        }
        (_, Some(record)) => edit_properties(random, &mut record.properties),
    }
}

/// Without what a file does not keep: the order of overrides, and a boxBrush that has no box.
fn comparable(mut map: Map) -> Map {
    for record in &mut map.records {
        record.overrides.sort_by(|a, b| a.id.cmp(&b.id));
        if record.kind == RecordKind::BoxBrush && record.properties.stated("dh.box").is_none() {
            record.kind = RecordKind::Object;
        }
    }
    map
}

#[test]
fn any_edits_to_any_source_read_back_and_leave_the_rest() {
    let styles: [&[&str]; 5] = [
        &[""],
        &[" ", " ", "\n  "],
        &["\r\n\t", " // # \"x\": [\r\n\t"],
        &[
            "",
            " ",
            "\n",
            " /* # , */ ",
            "/*/#\n*/",
            " // #\n  ",
            "\n\n// #\n",
        ],
        &[" ", " ", " ", "\n    ", " // #\n    "],
    ];
    for seed in 0..3000 {
        let mut random = Rng::with_seed(seed);
        let gaps = random.choice(styles).unwrap().to_vec();
        let mut author = Author {
            random: random.fork(),
            gaps,
            comments: 0,
        };
        let mut map = Map::default();
        (0..random.u8(..40)).for_each(|_| edit(&mut random, &mut map));
        let records: Vec<_> = map
            .records
            .iter()
            .map(|record| author.write(&json(&record.to_json("demo"))))
            .collect();
        let mut members = vec![author.member("mine", &json("[1,{}]"))];
        if !records.is_empty() || random.bool() {
            members.push(format!("\"objects\":[{}]", author.join(records.clone())));
        }
        if random.bool() {
            members.push(author.member("lighting", &json(r#"{"sky":{"intensity":3}}"#)));
        }
        random.shuffle(&mut members);
        let mut text = format!(
            "{}{{{}}}{}",
            author.gap(),
            author.join(members.clone()),
            author.gap()
        );

        // The records' own texts, and the comments that lie outside every record and setting.
        let mut before = read(&text);
        let mut untouched: Vec<_> = before.records.iter().cloned().zip(&records).collect();
        let editable = records.iter().chain(
            members
                .iter()
                .filter(|member| member.starts_with("\"lighting")),
        );
        let outside = editable.fold(text.clone(), |outside, piece| outside.replace(piece, ""));
        let marks: Vec<_> = outside
            .split('<')
            .skip(1)
            .map(|rest| format!("<{}>", rest.split('>').next().unwrap()))
            .collect();
        for _ in 0..3 {
            let mut after = before.clone();
            (0..random.u8(1..12)).for_each(|_| edit(&mut random, &mut after));
            let saved = splice_map(&text, "demo", &REGISTRY, &changes(&before, &after));
            let saved = saved.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
            let story = format!("seed {seed}:\n{text}\nbecame\n{saved}");
            before = crate::try_read(&saved).0.expect(&story);
            untouched.retain(|(record, _)| after.records.contains(record));
            assert_eq!(comparable(before.clone()), comparable(after), "{story}");
            assert!(
                untouched.iter().all(|(_, piece)| saved.contains(*piece)),
                "{story}"
            );
            assert!(marks.iter().all(|mark| saved.contains(mark)), "{story}");
            text = saved;
        }
    }
}
