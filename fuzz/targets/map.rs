//! Reads a map. Whatever reads must take an edit, and then read as the edited map.
#![no_main]

use std::sync::LazyLock;

use dh_content::source::SourceText;
use dh_content::{
    Changes, Map, Place, Record, RecordChange, RecordKind, Registry, SettingChange, splice_map,
};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(source) = SourceText::from_bytes("map", input) else {
        return;
    };
    // The input's own bytes choose the edits, so that a finding needs nothing else to repeat.
    let choices = *blake3::hash(input).as_bytes();
    let Ok(mut map) = dh_fuzz::read(&source, &REGISTRY) else {
        let changes = edit(&mut Map::default(), choices);
        let _ = splice_map(source.text(), "demo", &REGISTRY, &changes);
        return;
    };
    if map.inherits.is_some() {
        // What a child states is saved against its parent, which is not here.
        return;
    }
    let changes = edit(&mut map, choices);
    let saved = splice_map(source.text(), "demo", &REGISTRY, &changes).unwrap();
    let again = dh_fuzz::read(&SourceText::new("saved", &saved), &REGISTRY);
    assert_eq!(again, Ok(map), "{saved}");
});

/// Edits, deletes or leaves each record, and may add a record and a setting.
fn edit(map: &mut Map, [add, set, choices @ ..]: [u8; 32]) -> Changes {
    let mut changes = Changes::default();
    let mut choices = choices.into_iter().cycle();
    map.records.retain_mut(|record| {
        let before = Some(record.clone());
        let choice = choices.next().unwrap() % 8;
        let properties = &mut record.properties;
        match choice {
            0 => properties.pose.position.y = 7.25,
            1 => properties.name = Some("a \"name\" // é".into()),
            2 => properties.name = None,
            3 => properties.enabled ^= true,
            4 => record.overrides.clear(),
            _ => {}
        }
        let after = (choice != 5).then(|| record.clone());
        if after != before {
            let follows = None;
            changes.records.push(RecordChange {
                before,
                after,
                follows,
            });
        }
        choice != 5
    });
    if add % 3 != 0 {
        let first = add % 3 == 1;
        let record = Record::new(format!("added{add}.{set}"), RecordKind::Folder);
        let index = if first { 0 } else { map.records.len() };
        map.records.insert(index, record.clone());
        changes.records.push(RecordChange {
            before: None,
            after: Some(record),
            follows: first.then_some(Place::First),
        });
    }
    let path = "lighting.sky.intensity";
    let before = map.settings.get(path);
    let after = (set % 2 == 0).then_some(3.5_f32.into());
    if before != after {
        map.settings.set(path, after.clone(), &REGISTRY).unwrap();
        let path = path.into();
        changes.settings.push(SettingChange {
            path,
            before,
            after,
        });
    }
    changes
}
