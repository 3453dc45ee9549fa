//! The content crate, tested through its public interface.

mod any_edits;
mod any_merges;
mod atlases;
mod baselines;
mod carrying;
mod declaring;
mod files;
mod merging;
mod pallets;
mod reading;
mod reflections;
mod removals;
mod saving;
mod sidecars;

use std::sync::LazyLock;

use dh_content::source::{SourceText, read_manifest, read_map};
use dh_content::{
    Category, Changes, Diagnostics, Map, Place, Property, RecordChange, Registry, SettingChange,
    Value,
};

/// The engine's descriptions, with a component and a section that have groups.
static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let text = r#"{"id": "demo", "components": {"demo.crane": {"fields": {
        "motor": {"type": "group", "fields": {"a": {"type": "number"}, "b": {"type": "number"},
            "gear": {"type": "group", "fields": {"ratio": {"type": "number"}}}}}}}}}"#;
    let manifest = read_manifest(&SourceText::new("pallet.dh", text), &mut Diagnostics::new());
    let mut description = manifest.unwrap().components.remove(0).description;
    let mut registry = Registry::standard();
    registry.add(description.clone());
    description.kind = "lighting.rig".into();
    registry.add_as(Category::Settings, description);
    registry
});

fn try_read(text: &str) -> (Option<Map>, Diagnostics) {
    let mut problems = Diagnostics::new();
    let source = SourceText::new("yard.dh-map", text);
    let read = read_map(&source, "demo", &REGISTRY, &mut problems);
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
