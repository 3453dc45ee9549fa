//! Any two sets of edits to different things merge to the map that has both, in any layout.

use std::collections::BTreeMap;

use dh_content::Value;
use fastrand::Rng;

use crate::json;
use crate::merging::{merge, resolve};

const RECORDS: usize = 6;
const CELLS: [&str; 8] = [
    "name", "mine", "range", "fov", "part", "above", "beside", "inside",
];

/// A map as a set of cells, each of which one side may change.
#[derive(Clone, Default)]
struct Draft {
    order: Vec<usize>,
    cells: BTreeMap<(usize, &'static str), u32>,
}

#[derive(Clone, Copy)]
struct Layout {
    line: &'static str,
    unit: &'static str,
    expanded: bool,
    trailing_comma: bool,
}

impl Layout {
    fn any(random: &mut Rng) -> Self {
        Self {
            line: ["\n", "\n", "\r\n", ""][random.usize(..4)],
            unit: ["  ", "\t", "    "][random.usize(..3)],
            expanded: random.bool(),
            trailing_comma: random.bool(),
        }
    }

    fn comment(self, text: String) -> String {
        match self.line {
            "" => format!("/* {text} */"),
            _ => format!("// {text}"),
        }
    }
}

impl Draft {
    fn record(&self, id: usize, layout: Layout) -> String {
        let cell = |name| self.cells.get(&(id, name));
        let mut members = vec![r#""$type": "instance""#.into(), format!(r#""id": "r{id}""#)];
        let inside = cell("inside").map(|value| format!("/* inside {id} {value}. */ "));
        members.push(inside.unwrap_or_default() + r#""source": "a//b.glb""#);
        members.extend(cell("name").map(|value| format!(r#""name": "n{value}""#)));
        members.extend(cell("mine").map(|value| format!(r#""mine": [{value}, 0]"#)));
        let components = [("dh.light", "range"), ("my.camera", "fov")].map(|(kind, key)| {
            cell(key).map(|value| format!(r#"{{ "$type": "{kind}", "{key}": {value} }}"#))
        });
        let components: Vec<_> = components.into_iter().flatten().collect();
        if !components.is_empty() {
            members.push(format!(r#""components": [{}]"#, components.join(", ")));
        }
        let part = |value| format!(r#""children": [{{ "path": "p", "name": "n{value}" }}]"#);
        members.extend(cell("part").map(part));
        if !layout.expanded {
            return format!("{{ {} }}", members.join(", "));
        }
        let [outer, inner] =
            [2, 3].map(|depth| layout.line.to_owned() + &layout.unit.repeat(depth));
        format!("{{{inner}{}{outer}}}", members.join(&format!(",{inner}")))
    }

    fn text(&self, layout: Layout) -> String {
        let Layout { line, unit, .. } = layout;
        let mut text = format!("{{{line}{unit}\"$type\": \"dh.map\",{line}{unit}\"objects\": [");
        for &id in &self.order {
            let comment = |seat| {
                let value = self.cells.get(&(id, seat))?;
                Some(layout.comment(format!("{seat} {id} {value}.")))
            };
            for piece in comment("above")
                .into_iter()
                .chain([self.record(id, layout)])
            {
                text += &format!("{line}{unit}{unit}{piece}");
            }
            if layout.trailing_comma || self.order.last() != Some(&id) {
                text.push(',');
            }
            // On one line, nothing tells a comment after a record from one before the next.
            if let Some(comment) = comment("beside").filter(|_| !line.is_empty()) {
                text += &format!(" {comment}");
            }
        }
        text + &format!("{line}{unit}]{line}}}{line}")
    }
}

/// The base, each side, and the map with the edits of both.
fn drafts(random: &mut Rng) -> [Draft; 4] {
    let mut drafts: [Draft; 4] = Default::default();
    for id in 0..RECORDS {
        let side = random.usize(1..3);
        // Added by one side, deleted by one side, or edited by both.
        let (holders, edited) = match random.usize(..6) {
            0 => (vec![side, 3], false),
            1 => (vec![0, side], false),
            _ => (vec![0, 1, 2, 3], true),
        };
        for holder in holders {
            drafts[holder].order.push(id);
        }
        for cell in CELLS {
            let [old, new] = [1, 2].map(|value| random.bool().then_some(value));
            let editor = (edited && random.bool()).then(|| random.usize(1..3));
            for (index, draft) in drafts.iter_mut().enumerate() {
                let changed = editor.is_some_and(|editor| index == editor || index == 3);
                let value = if changed { new } else { old };
                draft.cells.extend(value.map(|value| ((id, cell), value)));
            }
        }
    }
    if random.bool() {
        random.shuffle(&mut drafts[1].order);
    }
    drafts
}

/// The records by id, with their components in one order and no empty lists.
fn records(text: &str) -> Vec<(String, Value)> {
    let map = json(text);
    let list = map.as_object().unwrap().get("objects").unwrap();
    let records = list.as_list().unwrap().iter().map(|record| {
        let mut record = record.as_object().unwrap().clone();
        if let Some(Value::List(mut components)) = record.set("components", None) {
            components.sort_by_key(Value::to_string);
            let components = Some(components).filter(|list| !list.is_empty());
            record.set("components", components.map(Value::List));
        }
        (record.get("id").unwrap().to_string(), Value::Object(record))
    });
    records.collect()
}

fn comments(text: &str) -> Vec<&str> {
    let starts = ["above ", "beside ", "inside "].map(|seat| text.match_indices(seat));
    let comments = starts.into_iter().flatten();
    let comments = comments.map(|(start, _)| text[start..].split('.').next().unwrap());
    let mut comments: Vec<_> = comments.collect();
    comments.sort_unstable();
    comments
}

#[test]
fn edits_to_different_things_all_stand_whichever_side_is_ours() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let layout = Layout::any(&mut random);
        // One side may have run a formatter.
        let other = Some(Layout::any(&mut random))
            .filter(|other| seed % 3 == 0 && other.line.is_empty() == layout.line.is_empty());
        let drafts = drafts(&mut random);
        let [base, left, _, both] = drafts.each_ref().map(|draft| draft.text(layout));
        let right = drafts[2].text(other.unwrap_or(layout));
        for (ours, theirs) in [(&left, &right), (&right, &left)] {
            let merged = merge(&base, ours, theirs);
            let story = format!("seed {seed}\n{base}\n{ours}\n{theirs}\n{}", merged.text);
            assert!(merged.conflicts.is_empty(), "{}\n{story}", merged.conflicts);
            let (mut got, want) = (records(&merged.text), records(&both));
            let shared = |records: &[(String, Value)]| {
                let ids = records.iter().map(|(id, _)| id.clone());
                let ids =
                    ids.filter(|id| [&base, &left, &right].iter().all(|text| text.contains(id)));
                ids.collect::<Vec<_>>()
            };
            assert_eq!(shared(&got), shared(&records(&left)), "{story}");
            got.sort_by(|a, b| a.0.cmp(&b.0));
            assert!(got == want, "{story}");
            assert_eq!(comments(&merged.text), comments(&both), "{story}");
            let windows = usize::from(ours.contains('\r')) * merged.text.matches('\n').count();
            assert_eq!(merged.text.matches("\r\n").count(), windows, "{story}");
            assert_eq!(&merge(&base, ours, ours).text, ours);
            assert_eq!(&merge(&base, ours, &base).text, ours);
        }
        assert_eq!(merge(&base, &base, &left).text, left);
    }
}

#[test]
fn either_side_of_any_conflicts_is_a_map_with_all_that_side_added() {
    let mut conflicts = 0;
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let layout = Layout::any(&mut random);
        let texts = [0, 1, 1].map(|index| drafts(&mut random)[index].text(layout));
        let merged = merge(&texts[0], &texts[1], &texts[2]);
        let story = format!("seed {seed}\n{}\n{}", texts.join("\n"), merged.text);
        for conflict in &merged.conflicts {
            assert!(
                !conflict.message.contains("not merged"),
                "{conflict}\n{story}"
            );
            let line = merged.text.lines().nth(conflict.line.unwrap() as usize - 1);
            assert_eq!(line, Some("<<<<<<< ours"), "{conflict}\n{story}");
            conflicts += 1;
        }
        for (side, theirs) in [(&texts[1], false), (&texts[2], true)] {
            let resolved = resolve(&merged.text, theirs);
            assert!(Value::parse(&resolved).is_ok(), "{story}");
            for (id, _) in records(side) {
                assert!(texts[0].contains(&id) || resolved.contains(&id), "{story}");
            }
        }
    }
    assert!(conflicts > 100);
}
