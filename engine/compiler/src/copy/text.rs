//! The text of a map's copy: its source where there is one, and otherwise the world.

use std::collections::BTreeMap;

use dh_content::source::{Reference, SourceText, read_map};
use dh_content::terrain::TerrainFile;
use dh_content::{
    Barcode, Changes, Diagnostics, Library, Map, RecordChange, Registry, SaveError, SettingChange,
    Value, splice_map, splice_map_and_terrain,
};

use super::Original;
use crate::folder::{CORE, Folder};
use crate::{MapSource, Undescribed};

const EMPTY_MAP: &str = r#"{ "$type": "dh.map", "version": 1, "objects": [] }"#;

/// A map's source with the unsaved edits in it, and how that reads.
struct Edited {
    text: String,
    map: Map,
    references: Vec<Reference>,
}

/// A map's text, and the tiles that it names.
type Written = (String, TerrainFile);

/// The text for a map of the pallet `id`, and why it is not made from a source that is there.
pub(super) fn of(original: Original, id: &str) -> Result<(Written, Option<String>), String> {
    let Original {
        source, library, ..
    } = original;
    let edited = read(source).map(|text| edit(&text?, &original));
    let passed_over = match edited.transpose() {
        Ok(Some(edited)) => match from_source(&edited, source.barcode.pallet(), library, id) {
            Ok(text) => return Ok((text, None)),
            Err(cause) => Some(cause),
        },
        Ok(None) => None,
        Err(cause) => Some(cause),
    };
    let undescribed = Undescribed::of(library, &source.barcode)?;
    let text = flat(original.world, &undescribed, library.registry(), id)?;
    Ok((text, passed_over))
}

fn read(source: &MapSource) -> Option<Result<SourceText, String>> {
    let (folder, path) = (Folder::BuiltIn, source.barcode.path());
    let text = match &source.file {
        Some(file) => dh_content::source::read_text(file),
        None if source.barcode.pallet() == CORE => {
            SourceText::from_bytes(folder.file(path), folder.read(path).ok()?)
        }
        None => return None,
    };
    Some(text.map_err(|problem| problem.to_string()))
}

fn edit(source: &SourceText, original: &Original) -> Result<Edited, String> {
    let (pallet, library) = (original.source.barcode.pallet(), original.library);
    let parse = |source: &SourceText| {
        let mut problems = Diagnostics::new();
        read_map(source, pallet, library.registry(), &mut problems).ok_or(problems.to_string())
    };
    let (mut held, _) = parse(source)?;
    let mut found = None;
    if held
        .records
        .iter()
        .any(|it| it.properties.tiles.is_unread())
    {
        found = TerrainFile::read(source.file()).map_err(|it| it.to_string())?;
        let attached = found.clone().unwrap_or_default().attach(&mut held);
        attached
            .map_err(|why| format!("{}: {why}", TerrainFile::beside(source.file()).display()))?;
    }
    let splice = |changes: &Changes| {
        splice_map_and_terrain(
            source,
            || Ok(found.clone()),
            pallet,
            library.registry(),
            changes,
        )
    };
    let text = match splice(&original.unsaved) {
        Err(SaveError::Clash { clashes, .. }) => {
            let clashes: Vec<_> = clashes.iter().map(|clash| &*clash.subject).collect();
            let held = fold(&held, library)?;
            splice(&prevailing(original.unsaved.clone(), &held, &clashes))
        }
        spliced => spliced,
    };
    let (text, terrains) = text.map_err(|error| error.to_string())?;
    let (mut map, references) = parse(&SourceText::new(source.file(), &text))?;
    terrains.attach(&mut map)?;
    Ok(Edited {
        text,
        map,
        references,
    })
}

/// The changes, with the world's side taken in each clash. The original's file keeps the other.
fn prevailing(mut changes: Changes, held: &Map, clashes: &[&str]) -> Changes {
    let records: BTreeMap<_, _> = held.records.iter().map(|it| (&it.id, it)).collect();
    for change in &mut changes.records {
        let Some(id) = change.before.as_ref().map(|before| before.id.clone()) else {
            continue;
        };
        let is_within = |subject: &&str| {
            let rest = subject.strip_prefix(id.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        if clashes.iter().any(is_within) {
            change.before = records.get(&id).copied().cloned();
        }
    }
    for change in &mut changes.settings {
        change.before = held.settings.get(&change.path);
    }
    changes
}

fn from_source(
    edited: &Edited,
    origin: &str,
    library: &Library,
    id: &str,
) -> Result<Written, String> {
    let Some(parent) = &edited.map.inherits else {
        return Ok((
            naming_its_pallet(edited, origin, id),
            TerrainFile::of(&edited.map),
        ));
    };
    let mut undescribed = Undescribed::of(library, parent)?;
    undescribed.add_text(&edited.text, library.registry());
    let map = fold(&edited.map, library)?;
    flat(map, &undescribed, library.registry(), id)
}

fn fold(map: &Map, library: &Library) -> Result<Map, String> {
    let Some(parent) = &map.inherits else {
        return Ok(map.clone());
    };
    let parent = library.map(parent).map_err(|error| error.to_string())?;
    Ok(map.folded_over(&parent))
}

/// The text, with `origin:` before each asset that it names by its path alone.
fn naming_its_pallet(edited: &Edited, origin: &str, id: &str) -> String {
    let prefix = Value::from(format!("{origin}:")).to_string();
    let prefix = &prefix[1..prefix.len() - 1];
    let places = edited.references.iter().map(|it| (it.line, it.column));
    let mut places = places.peekable();
    let (text, mut place) = (edited.text.trim_start_matches('\u{feff}'), (1, 1));
    let mut named = String::with_capacity(text.len());
    for (offset, letter) in text.char_indices() {
        named.push(letter);
        if places.next_if_eq(&place).is_some()
            && let Some(Ok(spelled)) = serde_json::Deserializer::from_str(&text[offset..])
                .into_iter::<String>()
                .next()
            && Barcode::parse(&spelled, id).is_ok_and(|barcode| barcode.pallet() == id)
        {
            named.push_str(prefix);
        }
        place = match letter {
            '\n' => (place.0 + 1, 1),
            _ => (place.0, place.1 + 1),
        };
    }
    named
}

/// A map that inherits nothing, with a line for each record.
fn flat(
    map: Map,
    undescribed: &Undescribed,
    registry: &Registry,
    id: &str,
) -> Result<Written, String> {
    let terrains = TerrainFile::of(&map);
    let text = splice_map(EMPTY_MAP, id, registry, &as_changes(map));
    let mut root = Value::parse(&text.map_err(|error| error.to_string())?)?;
    undescribed.put_into(&mut root);
    let members = root.as_object().expect("a map is an object").iter();
    let members = members.map(|(key, value)| match value {
        Value::List(records) if &**key == "objects" && !records.is_empty() => {
            let records: Vec<_> = records.iter().map(on_one_line).collect();
            format!("\"objects\": [\n    {}\n  ]", records.join(",\n    "))
        }
        _ => member(key, value),
    });
    let members: Vec<_> = members.collect();
    Ok((format!("{{\n  {}\n}}\n", members.join(",\n  ")), terrains))
}

fn on_one_line(value: &Value) -> String {
    match value {
        Value::List(elements) => {
            let elements: Vec<_> = elements.iter().map(on_one_line).collect();
            format!("[{}]", elements.join(", "))
        }
        Value::Object(members) if !members.is_empty() => {
            let members: Vec<_> = members.iter().map(|(key, it)| member(key, it)).collect();
            format!("{{ {} }}", members.join(", "))
        }
        _ => value.to_string(),
    }
}

fn member(key: &str, value: &Value) -> String {
    format!("{}: {}", Value::from(key), on_one_line(value))
}

/// All that the map states, as additions to an empty one.
fn as_changes(mut map: Map) -> Changes {
    // With no parent map, only a part has a component to remove.
    for record in &mut map.records {
        record.properties.components.retain(|it| !it.is_removal());
    }
    let settings = map.settings.paths().map(|path| SettingChange {
        before: None,
        after: map.settings.get(&path),
        path: path.into(),
    });
    let records = map.records.into_iter().map(|record| RecordChange {
        before: None,
        after: Some(record),
        follows: None,
    });
    Changes {
        settings: settings.collect(),
        records: records.collect(),
        ..Changes::default()
    }
}
