//! The terrain file's part in a Save.
//!
//! A record's text names its tiles by their digest. The file first gains the new tiles beside the
//! old, then the map is renamed into place, and only then do the old ones go. So whichever text a
//! crash leaves, the file holds what it names.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::spelling::put;
use super::{Clash, SaveError, malformed, plan};
use crate::jsonc::Scanner;
use crate::source::{Reading, Report, SourceText};
use crate::terrain::{TerrainFile, Tiles};
use crate::{
    Changes, Diagnostic, Diagnostics, Fields, Map, Property, Record, Registry, write_atomically,
};

/// Like [`splice_map`](super::splice_map), with the tiles merged into those of `terrains`. It gives
/// the terrain file that goes with the new text.
pub fn splice_map_and_terrain(
    source: &SourceText,
    terrains: impl FnOnce() -> Result<Option<TerrainFile>, Diagnostic>,
    pallet: &str,
    registry: &Registry,
    changes: &Changes,
) -> Result<(String, TerrainFile), SaveError> {
    let (file, text) = (source.file(), source.text());
    let read = (changes.touches_tiles() || text.contains(Tiles::KEY)).then_some(terrains);
    let merge = Merge::of(source, false, pallet, registry, changes, read)?;
    let planned = plan::plan(file, text, false, pallet, registry, &merge.changes);
    let text = merge.unless_clashing(file, planned)?.pieces().concat();
    let terrains = merge.both.as_ref().map(|both| both.named_in(&text));
    Ok((text, terrains.unwrap_or_default()))
}

/// Names a record's new tiles. `held` is what its text names now.
pub(super) fn rename(fields: &mut Fields, held: &Tiles, before: &Tiles, after: &Tiles) {
    if before != after && held != after {
        let name = held.digest_following(before, after).name();
        put(fields, Tiles::KEY, name.map(Into::into));
    }
}

/// A Save's changes to tiles, merged with what the files hold now.
pub(super) struct Merge<'a> {
    /// The changes, in which each record goes from the tiles that its text names to those that it is to.
    pub(super) changes: Cow<'a, Changes>,
    clashes: Vec<Clash>,
    /// The file as it was found, and with the new tiles too. It is read only if it is needed.
    found: Option<TerrainFile>,
    both: Option<TerrainFile>,
}

impl<'a> Merge<'a> {
    /// For the Save of a map in its place.
    pub(super) fn in_place(
        source: &SourceText,
        is_sound: bool,
        pallet: &str,
        registry: &Registry,
        changes: &'a Changes,
    ) -> Result<Self, SaveError> {
        let deletes = changes.records.iter().any(|it| it.after.is_none());
        let is_concerned =
            changes.touches_tiles() || (deletes && source.text().contains(Tiles::KEY));
        let read = is_concerned.then_some(|| TerrainFile::read(source.file()));
        Self::of(source, is_sound, pallet, registry, changes, read)
    }

    fn of(
        source: &SourceText,
        is_sound: bool,
        pallet: &str,
        registry: &Registry,
        changes: &'a Changes,
        read: Option<impl FnOnce() -> Result<Option<TerrainFile>, Diagnostic>>,
    ) -> Result<Self, SaveError> {
        let mut merge = Self {
            changes: Cow::Borrowed(changes),
            clashes: Vec::new(),
            found: None,
            both: None,
        };
        let Some(read) = read else {
            return Ok(merge);
        };
        let mut map = Map {
            records: concerned(source, is_sound, Reading::new(pallet, registry), changes)?,
            ..Map::default()
        };
        let refusal = |why: &str| {
            let advice = "put the right file back, or have `terrain.restoreFile` write it anew";
            let message = format!("not saved, because {why}; {advice}");
            Diagnostic::error(TerrainFile::beside(source.file()), message)
        };
        let found = read().map_err(|problem| refusal(&problem.message))?;
        let is_missing = found.is_none();
        let found = found.unwrap_or_default();
        (found.attach(&mut map))
            .map_err(|why| refusal(if is_missing { "it is missing" } else { &why }))?;
        let mut both = found.clone();
        merge.merge_records(&map.records, &mut both);
        (merge.found, merge.both) = (Some(found), Some(both));
        Ok(merge)
    }

    fn merge_records(&mut self, held: &[Record], file: &mut TerrainFile) {
        let tiles_of = |record: &Record| (record.id.clone(), record.properties.tiles.clone());
        let changes = self.changes.to_mut();
        let held: FxHashMap<_, _> = held.iter().map(tiles_of).collect();
        let inherited: FxHashMap<_, _> = changes.inherited.records.iter().map(tiles_of).collect();
        (changes.inherited.records.iter_mut())
            .for_each(|it| it.properties.tiles = Tiles::default());
        // A record that is written anew is deleted by one change and added by the next.
        let kept: FxHashMap<_, _> = (changes
            .records
            .iter()
            .flat_map(|it| &it.after)
            .map(tiles_of))
        .collect();
        let known: FxHashMap<_, _> = (changes
            .records
            .iter()
            .flat_map(|it| &it.before)
            .map(tiles_of))
        .collect();
        let mut merged = FxHashMap::default();
        for change in &mut changes.records {
            let Some(id) = change
                .after
                .as_ref()
                .or(change.before.as_ref())
                .map(|it| it.id.clone())
            else {
                continue;
            };
            let [own, base] =
                [&held, &inherited].map(|it| it.get(&id).cloned().unwrap_or_default());
            let (now, subject) = (own.over(&base), id.to_string());
            let new =
                merged
                    .entry(id.clone())
                    .or_insert_with(|| match (known.get(&id), kept.get(&id)) {
                        (Some(before), Some(after))
                            if held.contains_key(&id) || inherited.contains_key(&id) =>
                        {
                            let mut new = own.clone();
                            for key in before.differences(after) {
                                let (theirs, ours) = (now.get(key), after.get(key));
                                if theirs != before.get(key) && theirs != ours {
                                    let (subject, property) =
                                        (subject.clone(), Some(Property::Tile(key)));
                                    self.clashes.push(Clash { subject, property });
                                }
                                new.set(key, ours.filter(|_| ours != base.get(key)).cloned());
                            }
                            new
                        }
                        (_, Some(after)) => after.beyond(&base),
                        (before, None) => {
                            if held.contains_key(&id) && before != Some(&now) {
                                let property = None;
                                self.clashes.push(Clash { subject, property });
                            }
                            own.clone()
                        }
                    });
            file.add(new);
            (change.before.iter_mut()).for_each(|it| it.properties.tiles = own.clone());
            (change.after.iter_mut()).for_each(|it| it.properties.tiles = new.clone());
        }
    }

    /// Refuses with the clashes of the tiles and of the text together.
    pub(super) fn unless_clashing<Planned>(
        &self,
        file: &Path,
        planned: Result<Planned, SaveError>,
    ) -> Result<Planned, SaveError> {
        let mut clashes = match planned {
            Err(SaveError::Clash { clashes, .. }) => clashes,
            Ok(_) if !self.clashes.is_empty() => Vec::new(),
            planned => return planned,
        };
        let whole = Vec::from_iter(clashes.iter().filter(|it| it.property.is_none()).cloned());
        let is_news = |clash: &&Clash| whole.iter().all(|it| it.subject != clash.subject);
        clashes.extend(self.clashes.iter().filter(is_news).cloned());
        let file = file.into();
        Err(SaveError::Clash { file, clashes })
    }

    /// The step before the map is replaced. It says no if another program has written the file
    /// since it was `seen`.
    pub(super) fn add_new(&self, map: &Path, seen: &Sighting) -> Result<bool, Diagnostic> {
        let Some(both) = self.both.as_ref().filter(|_| self.both != self.found) else {
            return Ok(self.both.is_none() || seen.stands());
        };
        let file = TerrainFile::beside(map);
        let bytes = both
            .to_bytes()
            .map_err(|why| Diagnostic::error(&file, why))?;
        let staged = crate::atomic::Staged::write(&file, [&bytes[..]])?;
        match seen.stands() {
            true => staged.replace().map(|()| true),
            false => Ok(false),
        }
    }

    /// The step after it. The Save stands without this, and the next one tries again.
    pub(super) fn drop_old(&self, map: &Path, text: &str) {
        let Some(both) = &self.both else { return };
        let (file, named) = (TerrainFile::beside(map), both.named_in(text));
        let outcome = match named.is_empty() {
            _ if named == *both => Ok(()),
            true => fs::remove_file(&file).map_err(|it| it.to_string()),
            false => (named.to_bytes())
                .and_then(|bytes| write_atomically(&file, &bytes).map_err(|it| it.message)),
        };
        if let Err(why) = outcome {
            log::warn!(
                "{}: it still holds the ground from before this Save: {why}",
                file.display()
            );
        }
    }
}

/// The file's records that name tiles or are changed. No other is read, however large the map.
fn concerned(
    source: &SourceText,
    is_sound: bool,
    mut reading: Reading,
    changes: &Changes,
) -> Result<Vec<Record>, SaveError> {
    let text = source.text();
    let (mut report, mut records) = (Report::new(source.file(), text), Vec::new());
    let read = Outline::scan(text, is_sound, changes, &mut report).and_then(|outline| {
        let holder = |(at, _)| {
            let index = outline.records.partition_point(|it| it.end <= at);
            outline.records.get(index)?.contains(&at).then_some(index)
        };
        let naming = text.match_indices(Tiles::KEY).filter_map(holder);
        for index in BTreeSet::from_iter(naming.chain(outline.named())) {
            let start = outline.records[index].start;
            if let Some((value, range)) = report.value(&mut Scanner::at(text, start))? {
                // As a patch, since a child map's record may state no more than its tiles.
                records.extend(reading.patch(value).map(|(record, _)| record));
                report.settle(&mut reading, start, range);
            }
        }
        Ok(())
    });
    read.unwrap_or_else(|fault| report.fault(fault));
    let mut problems = Diagnostics::new();
    match report.finish(&mut problems) {
        Some(_) => Ok(records),
        None => Err(malformed(problems)),
    }
}

/// A terrain file's length and time at one moment.
pub(super) struct Sighting(PathBuf, Option<(u64, Option<SystemTime>)>);

impl Sighting {
    pub(super) fn beside(map: &Path) -> Self {
        Self::of(TerrainFile::beside(map))
    }

    fn of(file: PathBuf) -> Self {
        let about = fs::metadata(&file).ok();
        Self(file, about.map(|it| (it.len(), it.modified().ok())))
    }

    fn stands(&self) -> bool {
        Self::of(self.0.clone()).1 == self.1
    }
}
