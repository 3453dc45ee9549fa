//! The content crate, tested through its public interface.

mod any_edits;
mod any_merges;
mod baselines;
mod carrying;
mod files;
mod merging;
mod pallets;
mod reading;
mod removals;
mod saving;

use dh_content::source::{SourceText, read_map};
use dh_content::{
    Changes, Diagnostics, Map, Place, Property, RecordChange, Registry, SettingChange, Value,
};

fn try_read(text: &str) -> (Option<Map>, Diagnostics) {
    let mut problems = Diagnostics::new();
    let source = SourceText::new("yard.dh-map", text);
    let read = read_map(&source, "demo", &Registry::standard(), &mut problems);
    (read.map(|(map, _)| map), problems)
}

fn read(text: &str) -> Map {
    let (map, problems) = try_read(text);
    map.unwrap_or_else(|| panic!("{problems}\n{text}"))
}

fn json(text: &str) -> Value {
    Value::parse(text).unwrap()
}

fn set(map: &mut Map, index: usize, property: Property, value: &str) {
    let value = Some(json(value)).filter(|value| *value != Value::Null);
    map.records[index].properties.set(&property, value).unwrap();
}

/// What a world that went from one map to the other would hand to Save.
fn changes(before: &Map, after: &Map) -> Changes {
    let find = |map: &Map, id: &str| map.records.iter().find(|record| &*record.id == id).cloned();
    let mut changes = Changes::default();
    let mut place = Place::First;
    for record in &after.records {
        let follows = Some(std::mem::replace(
            &mut place,
            Place::After(record.id.clone()),
        ));
        let (before, after) = (find(before, &record.id), Some(record.clone()));
        if before != after {
            changes.records.push(RecordChange {
                before,
                after,
                follows,
            });
        }
    }
    for record in before
        .records
        .iter()
        .filter(|record| find(after, &record.id).is_none())
    {
        changes.records.push(RecordChange {
            before: Some(record.clone()),
            after: None,
            follows: None,
        });
    }
    let paths = before.settings.paths().chain(after.settings.paths());
    for path in paths.collect::<std::collections::BTreeSet<_>>() {
        let (before, after) = (before.settings.get(&path), after.settings.get(&path));
        if before != after {
            changes.settings.push(SettingChange {
                path: path.into(),
                before,
                after,
            });
        }
    }
    changes
}
