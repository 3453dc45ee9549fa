//! A new build of the open map, and the words for what it changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use dh_content::{Barcode, DocumentKind, Library, Map, Record};
use dh_world::Scene;
use rustc_hash::FxHashMap;

/// A toast names this many of each kind of change, and counts the rest.
const NAMED: usize = 3;

pub(super) struct Revision {
    pub library: Arc<Library>,
    /// Such as "changed lamp; added crate". There is nothing when the builds are alike.
    pub changes: Option<String>,
}

impl Revision {
    /// It decodes the map, so call it off the frame thread.
    pub(super) fn new(library: Library, old: &Library, map: &Barcode) -> Self {
        let mut changes = Changes::default();
        if let (Ok(before), Ok(after)) = (old.map(map), library.map(map)) {
            changes.of_map(&before, &after);
        }
        changes.of_assets(old, &library, map);
        let groups = [
            ("changed", changes.changed),
            ("added", changes.added),
            ("removed", changes.removed),
        ];
        let phrases: Vec<_> = (groups.iter().filter(|(_, names)| !names.is_empty()))
            .map(|(verb, names)| format!("{verb} {}", list(names)))
            .collect();
        Self {
            library: Arc::new(library),
            changes: (!phrases.is_empty()).then(|| phrases.join("; ")),
        }
    }
}

/// Names the overrides whose parts are no longer in their models.
pub(super) fn strays(scene: &Scene) -> Option<String> {
    let mut names = Vec::new();
    for (handle, object) in scene.objects() {
        if object.source().is_some() && !object.is_placeholder() {
            names.extend(
                scene
                    .stray_overrides(handle)
                    .iter()
                    .map(|stray| format!("{}/{}", object.id(), stray.name())),
            );
        }
    }
    let kept = match names.len() {
        0 => return None,
        1 => "its override is kept, and does",
        _ => "their overrides are kept, and do",
    };
    Some(format!(
        "No model has {} any more; {kept} nothing",
        list(&names)
    ))
}

#[derive(Default)]
struct Changes {
    changed: Vec<String>,
    added: Vec<String>,
    removed: Vec<String>,
}

impl Changes {
    fn of_map(&mut self, before: &Map, after: &Map) {
        let name = |it: &Record| it.properties.name.as_deref().unwrap_or(&it.id).to_owned();
        let mut old: FxHashMap<_, _> = before.records.iter().map(|it| (&it.id, it)).collect();
        for record in &after.records {
            match old.remove(&record.id) {
                None => self.added.push(name(record)),
                Some(old) if old != record => self.changed.push(name(record)),
                Some(_) => {}
            }
        }
        let gone = before.records.iter().filter(|it| old.contains_key(&it.id));
        self.removed.extend(gone.map(name));
        let (before, after) = (&before.settings, &after.settings);
        let paths: BTreeSet<_> = before.paths().chain(after.paths()).collect();
        let differs = |path: &String| before.get(path) != after.get(path);
        self.changed.extend(paths.into_iter().filter(differs));
    }

    /// A new asset shows through the record that uses it, and a model stands for what is in it.
    fn of_assets(&mut self, old: &Library, new: &Library, map: &Barcode) {
        let (own, records) = (map.pallet(), new.map(map).unwrap_or_default());
        let placed = records.records.iter().filter_map(|it| it.source.as_ref());
        let placed: BTreeSet<_> = placed.map(Barcode::as_document).collect();
        let is_another_level = |it: Barcode| {
            it.document_kind() == Some(DocumentKind::Map) && !placed.contains(&it) || it == *map
        };
        let mut files = BTreeSet::new();
        for (before, after) in
            (new.pallets().iter()).filter_map(|it| Some((old.pallet(it.id())?, it)))
        {
            for (path, _) in after.entries() {
                let was = before.fingerprint(path);
                let is_new = was.is_some() && was != after.fingerprint(path);
                if is_new && !is_another_level(Barcode::new(after.id(), path)) {
                    let file = path.split_once('#').map_or(path, |(file, _)| file);
                    files.insert(Barcode::new(after.id(), file).relative_to(own).to_owned());
                }
            }
        }
        self.changed.extend(files);
    }
}

fn list(names: &[String]) -> String {
    match names.split_at_checked(NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
