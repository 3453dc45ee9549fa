//! Records as the text of a small map, and such text made fit for the open one.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::source::{SourceText, read_map};
use dh_content::{Barcode, Diagnostics, FieldKind, Map, Record, Severity, Value};
use dh_world::{Edit, Handle, Scene};

use super::copies::{Ids, all_properties, standalone};

/// The most text that is copied or pasted, which is some 400,000 boxes.
const MOST_BYTES: usize = 64 << 20;

/// Records that were read from text, and can go into the open map.
pub(super) struct Pasted {
    pub records: Vec<Record>,
    /// The edits that give the map the material slots that it lacks.
    pub bindings: Vec<Edit>,
    /// What did not come across as it was.
    pub losses: Vec<String>,
}

/// A map of these records and the slots that they wear. Every asset is named with its pallet.
pub(super) fn write(scene: &Scene, handles: &[Handle]) -> Result<String, String> {
    let mut records: Vec<Record> = handles.iter().map(|&it| standalone(scene, it)).collect();
    forget_outer_parents(&mut records);
    let (mut slots, mut objects) = (BTreeMap::new(), String::new());
    for record in &mut records {
        each_slot(record, scene, &mut |slot| {
            slots.extend(
                scene
                    .settings()
                    .slot(slot)
                    .map(|material| (slot.clone(), Value::from(material.clone()))),
            );
        });
        objects.extend(["    ", &record.to_json(""), ",\n"]);
        check_size(objects.len())?;
    }
    let slots = Value::Object(slots.into_iter().collect());
    let objects = objects.trim_end_matches([',', '\n']);
    let text = format!(
        "{{\n  \"$type\": \"dh.map\",\n  \"version\": 1,\n  \"materials\": {slots},\n  \"objects\": [\n{objects}\n  ]\n}}\n"
    );
    check_size(text.len()).map(|()| text)
}

/// Reads a map, or bare records as they are copied out of a source.
pub(super) fn read(text: &str, scene: &Scene) -> Result<Pasted, String> {
    check_size(text.len())?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err("the clipboard holds no text".to_owned());
    }
    let is_whole = text.contains("\"dh.map\"");
    if !is_whole && !text.contains("\"$type\"") {
        return Err("the clipboard's text is not a map".to_owned());
    }
    let whole = match is_whole {
        true => text.to_owned(),
        false => format!("{{ \"$type\": \"dh.map\", \"objects\": [{text}\n] }}"),
    };
    let (library, mut problems) = (scene.library(), Diagnostics::new());
    let source = SourceText::new("clipboard", whole);
    let read = read_map(
        &source,
        scene.barcode().pallet(),
        library.registry(),
        &mut problems,
    );
    let Some((mut map, references)) = read else {
        let first = problems.iter().find(|it| it.severity == Severity::Error);
        let first = first.map(ToString::to_string).unwrap_or_default();
        return Err(format!("the clipboard's text is not a map: {first}"));
    };
    if map.inherits.is_some() {
        return Err(
            "the clipboard's map inherits another; open it, and copy from there".to_owned(),
        );
    }
    if map.records.is_empty() {
        return Err("the clipboard's map has no objects".to_owned());
    }
    for record in &map.records {
        if let Some(model) = &record.source
            && let Err(why) = scene.assets().model(model)
            && !(why.is_absence() && scene.has_placeholder_like(record))
        {
            return Err(out_of_reach(model, scene).unwrap_or(why.to_string()));
        }
    }
    forget_outer_parents(&mut map.records);
    // Bare records come without their slots and their parents, which the reader would warn of.
    let warnings = problems
        .iter()
        .filter(|it| is_whole || it.message.starts_with("unknown component"));
    let mut losses: Vec<String> = warnings.map(ToString::to_string).collect();
    for record in map
        .records
        .iter_mut()
        .filter(|it| it.properties.tiles.is_unread())
    {
        // Text from a source only names its tiles, which the open map may have.
        let states = scene
            .objects()
            .flat_map(|(handle, it)| [Some(it.committed()), scene.baseline(handle)]);
        let found =
            (states.flatten().map(|it| &it.tiles)).find(|it| **it == record.properties.tiles);
        if found.is_none() {
            losses.push(format!("\"{}\" is flat, since its heights are in another map's .dh-terrain; copy it in the editor", record.id));
        }
        record.properties.tiles = found.cloned().unwrap_or_default();
    }
    let bindings = carry_slots(&mut map, scene, &mut losses);
    let assets = references.iter().map(|it| &it.barcode);
    let assets =
        assets.filter(|&asset| map.settings.slots().all(|(_, material)| material != asset));
    losses.extend(assets.filter_map(|asset| out_of_reach(asset, scene)));
    Ok(Pasted {
        records: map.records,
        bindings,
        losses,
    })
}

/// Gives each slot that the records wear its counterpart in the open map, binding one where needed.
fn carry_slots(map: &mut Map, scene: &Scene, losses: &mut Vec<String>) -> Vec<Edit> {
    let (theirs, mut ours) = (&map.settings, scene.settings().clone());
    let (mut counterparts, mut bindings) = (BTreeMap::new(), Vec::new());
    let mut counterpart = |slot: &Arc<str>| -> Arc<str> {
        let Some(material) = theirs.slot(slot).filter(|&it| ours.slot(slot) != Some(it)) else {
            return slot.clone();
        };
        if let Some((name, _)) = ours.slots().find(|(_, bound)| *bound == material) {
            return name.clone();
        }
        if let Err(why) = scene.library().material(material) {
            let namesake = ours.slot(slot).map(|_| slot);
            let stand_in = namesake
                .or(ours.slots().next().map(|(name, _)| name))
                .unwrap_or(slot);
            let why = out_of_reach(material, scene).unwrap_or(why.to_string());
            losses.push(format!("{why}; the slot \"{stand_in}\" stands in for it"));
            return stand_in.clone();
        }
        let mut names =
            std::iter::once(slot.to_string()).chain((2..).map(|it| format!("{slot}{it}")));
        let name = names
            .find(|name| ours.slot(name).is_none())
            .expect("the numbers never run out");
        ours.bind(&name, material.clone());
        let (path, value) = (
            format!("materials.{name}").into(),
            Some(material.clone().into()),
        );
        bindings.push(Edit::Setting { path, value });
        name.into()
    };
    for record in &mut map.records {
        each_slot(record, scene, &mut |slot| {
            *slot = counterparts
                .entry(slot.clone())
                .or_insert_with_key(&mut counterpart)
                .clone();
        });
    }
    bindings
}

fn each_slot(record: &mut Record, scene: &Scene, visit: &mut dyn FnMut(&mut Arc<str>)) {
    for properties in all_properties(record) {
        scene
            .library()
            .registry()
            .visit_texts(&mut properties.components, &FieldKind::Slot, visit);
    }
}

fn forget_outer_parents(records: &mut [Record]) {
    let own = Ids::of(records, Clone::clone);
    for properties in records.iter_mut().flat_map(all_properties) {
        properties
            .parent
            .take_if(|parent| own.follow(parent).is_none());
    }
}

fn out_of_reach(asset: &Barcode, scene: &Scene) -> Option<String> {
    let (theirs, ours) = (asset.pallet(), scene.barcode().pallet());
    let is_missing = scene.library().pallet(theirs).is_none();
    is_missing.then(|| {
        format!("{asset} needs \"{theirs}\" among the dependencies of \"{ours}\", and a Build")
    })
}

fn check_size(bytes: usize) -> Result<(), String> {
    match bytes > MOST_BYTES {
        true => Err(format!(
            "the clipboard takes at most {} MiB of map text",
            MOST_BYTES >> 20
        )),
        false => Ok(()),
    }
}
