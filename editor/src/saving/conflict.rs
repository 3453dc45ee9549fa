//! What both you and the file have changed, and the Save that follows from choosing a side of each.

use std::path::Path;

use dh_content::source::{read_map, read_text};
use dh_content::terrain::TerrainFile;
use dh_content::{
    Changes, Clash, Diagnostic, Diagnostics, Entanglement, Map, ObjectId, Property, Record,
    RecordChange, SaveError, clash_lines, splice_map_and_terrain,
};
use dh_world::{Edit, Scene};
use rustc_hash::FxHashMap;

use super::baseline::id_of;
use super::dispute::{Dispute, Side, Subject, Versions};
use super::known::Known;
use super::parts::{named, stated_mut, twin};
use crate::inspector::field::Fields;

pub(super) struct Conflict {
    /// The edits that the Save tried to write.
    changes: Changes,
    /// What the parent map states of their records, and of those in `knots`.
    inherited: Box<Map>,
    /// The file as it was compared.
    text: String,
    pub rows: Vec<Dispute>,
    knots: Vec<Knot>,
}

/// The file's filing that has to go if yours is kept, because the two make a loop.
struct Knot {
    row: usize,
    /// The record as the file has it.
    record: Record,
    /// Its id, or the path of its part.
    filed: String,
    refuge: Option<ObjectId>,
}

impl Conflict {
    /// Finds every clash of `changes` with the file as it now is, and reads the file's side of each.
    pub(super) fn read(
        file: &Path,
        scene: &Scene,
        changes: Changes,
        known: &Known,
    ) -> Result<Self, Diagnostics> {
        let (source, mut problems) = (read_text(file)?, Diagnostics::new());
        let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
        let (mut map, _) = read_map(&source, pallet, registry, &mut problems).ok_or(problems)?;
        if known.uproots(&changes, source.text()) {
            let message = "not saved, because its \"inherits\" has changed: Build, and save again";
            return Err(Diagnostic::error(file, message).into());
        }
        let mut terrains = None;
        if map.records.iter().any(|it| it.properties.tiles.is_unread()) {
            terrains = TerrainFile::read(file)?;
            let attached = terrains.clone().unwrap_or_default().attach(&mut map);
            attached.map_err(|why| Diagnostic::error(TerrainFile::beside(file), why))?;
        }
        let mut clashes =
            match splice_map_and_terrain(&source, || Ok(terrains), pallet, registry, &changes) {
                Err(SaveError::Clash { clashes, .. }) => clashes,
                _ => Vec::new(),
            };
        let tangles = known.tangles(scene, &changes, source.text());
        let mut causes = vec![None; clashes.len()];
        let plain: FxHashMap<_, _> = (clashes.iter().enumerate())
            .map(|(index, clash)| (clash.to_string(), index))
            .collect();
        let mut concerned = Changes::default();
        for tangle in &tangles {
            let (subject, property) = (tangle.subject.clone(), tangle.property.clone());
            let clash = Clash { subject, property };
            if let Entanglement::Loop { filed, .. } = &tangle.cause {
                let records = ids(filed).filter_map(|id| scene.record(scene.handle(id)?));
                concerned.records.extend(records.map(unchanged));
            }
            match plain.get(&clash.to_string()) {
                Some(_) if tangle.cause == Entanglement::Changed => {}
                Some(&index) => causes[index] = Some(&tangle.cause),
                None => {
                    clashes.push(clash);
                    causes.push(Some(&tangle.cause));
                }
            }
        }
        let mut inherited = changes.inherited.clone();
        let mut further = scene.inherited_under(&concerned).records;
        further.retain(|base| !inherited.records.contains(base));
        inherited.records.extend(further);
        let map = match map.inherits {
            Some(_) => map.folded_over(&inherited),
            None => map,
        };
        let on_disk: FxHashMap<&str, &Record> = (map.records.iter())
            .map(|record| (record.id.as_str(), record))
            .collect();
        let indices: FxHashMap<&str, usize> = (changes.records.iter().enumerate())
            .map(|(index, change)| (id_of(change).as_str(), index))
            .collect();

        let (mut rows, mut knots) = (Vec::new(), Vec::new());
        let lines = clash_lines(source.text(), &clashes);
        for ((clash, line), cause) in clashes.iter().zip(lines).zip(causes) {
            let name = clash.subject.as_str();
            let owner = ids(name).find_map(|id| indices.get(id));
            let mut settings = changes.settings.iter();
            let mut row = if let Some(&index) = owner {
                let change = &changes.records[index];
                let held = on_disk.get(id_of(change).as_str()).copied();
                let before = changes.records[first_of(&changes, index)].before.as_ref();
                let versions: Versions = [before, held, change.after.as_ref()];
                Dispute::of_record(index, versions, clash, line)
            } else if let Some(index) = settings.position(|change| *change.path == *name) {
                let held = map.settings.get(name);
                Dispute::of_setting(index, &changes.settings[index], held, line)
            } else {
                let message = format!("not saved, because the file has its own change to {clash}");
                return Err(Diagnostic::error(file, message).at_line(line).into());
            };
            cause.inspect(|cause| row.explain(cause));
            if let Some(Entanglement::Loop { filed, refuge }) = cause
                && let Some(&record) = ids(filed).find_map(|id| on_disk.get(id))
            {
                knots.push(Knot {
                    row: rows.len(),
                    record: record.clone(),
                    filed: filed.clone(),
                    refuge: refuge.as_deref().map(Into::into),
                });
            }
            // Several fields of a component that the file has dropped are one question.
            let same = |last: &Dispute| last.object == row.object && last.field == row.field;
            if rows
                .last_mut()
                .is_some_and(|last: &mut Dispute| last.absorbs(&row))
            {
                continue;
            }
            if cause.is_some() || !rows.last().is_some_and(same) {
                rows.push(row);
            }
        }
        Ok(Self {
            changes,
            inherited,
            text: source.into_text(),
            rows,
            knots,
        })
    }

    /// Whether the file was exactly this `text` when it was compared.
    pub(super) fn was_read_from(&self, text: &str) -> bool {
        self.text == text
    }

    /// Whether it is about exactly these edits.
    pub(super) fn is_about(&self, changes: &Changes) -> bool {
        self.changes == *changes
    }

    /// One line of `file(line): message` for each clash.
    pub(super) fn refusal(&self, file: &Path) -> Diagnostics {
        let describe = |row: &Dispute| {
            let message = format!(
                "not saved, because the file has its own change to the {} of \"{}\": \
                 {} on disk, and {} here",
                row.field, row.object, row.on_disk, row.yours
            );
            Diagnostic::error(file, message).at_line(row.line)
        };
        self.rows.iter().map(describe).collect()
    }

    /// The edits as if they had been made over what the file now has, less those that give way to it.
    pub(super) fn settle(&self) -> Changes {
        let mut changes = self.changes.clone();
        for row in &self.rows {
            let gives_way = row.side == Side::Disk;
            match &row.subject {
                Subject::Setting(index, held) => {
                    let change = &mut changes.settings[*index];
                    change.before = held.clone();
                    if gives_way {
                        change.after = held.clone();
                    }
                }
                Subject::Record(index, held) => {
                    let first = first_of(&self.changes, *index);
                    if gives_way {
                        changes.records[*index].after = held.clone();
                    }
                    // A deletion names its record by what stood before it.
                    let change = &mut changes.records[first];
                    if held.is_some() || change.after.is_some() {
                        change.before = held.clone();
                    }
                }
                Subject::Tiles(index, held) => {
                    let level = |record: &mut Record| {
                        for (key, tile) in held {
                            record.properties.tiles.set(*key, tile.clone());
                        }
                    };
                    let first = first_of(&self.changes, *index);
                    changes.records[first].before.iter_mut().for_each(level);
                    if gives_way {
                        changes.records[*index].after.iter_mut().for_each(level);
                    }
                }
                Subject::Property(index, part, property, held) => {
                    // A value that does not fit is left as it was, and clashes again.
                    let level = |record: &mut Record| {
                        let stated = stated_mut(record, part.as_ref());
                        stated.set(property, held.clone()).ok();
                    };
                    let first = first_of(&self.changes, *index);
                    changes.records[first].before.iter_mut().for_each(level);
                    if gives_way {
                        changes.records[*index].after.iter_mut().for_each(level);
                    }
                }
            }
        }
        (changes.records).retain(|change| change.before.is_some() || change.after.is_some());
        changes
    }

    /// The settled `changes`, and those that open each loop in which your filing was kept.
    pub(super) fn untied(&self, mut changes: Changes) -> Changes {
        let kept = |knot: &&Knot| self.rows[knot.row].side == Side::Yours;
        for knot in self.knots.iter().filter(kept) {
            let (id, part) = (&knot.record.id, named([&knot.record], &knot.filed));
            let own = changes.records.iter().rposition(|it| id_of(it) == id);
            let index = own.unwrap_or_else(|| {
                changes.records.push(unchanged(knot.record.clone()));
                changes.records.len() - 1
            });
            let held = stated_mut(&mut knot.record.clone(), part).parent.take();
            let first = first_of(&changes, index);
            if let Some(before) = &mut changes.records[first].before {
                stated_mut(before, part).parent = held;
            }
            if let Some(after) = &mut changes.records[index].after {
                stated_mut(after, part).parent = knot.refuge.clone();
            }
            changes.inherited = self.inherited.clone();
        }
        changes
    }

    /// The edits that give the world the file's side of a Save of `only` some properties.
    pub(super) fn yielding(&self, scene: &Scene, only: &Fields) -> Vec<Edit> {
        let set = |object: &ObjectId, property: &Property, value| Edit::Set {
            object: object.clone(),
            property: property.clone(),
            value,
        };
        let mut by_record: FxHashMap<&ObjectId, Vec<_>> = FxHashMap::default();
        for (owner, property) in &only.0 {
            if let Some(object) = owner.and_then(|handle| scene.get(handle)) {
                let record = object.instance().map_or(object.id(), |it| scene.id(it));
                (by_record.entry(record).or_default()).push((object.id(), property));
            }
        }
        let record = |index: &usize| &self.changes.records[*index];
        let saved_in = |index| by_record.get(id_of(record(index))).into_iter().flatten();
        let mut edits = Vec::new();
        for row in self.rows.iter().filter(|row| row.side == Side::Disk) {
            match &row.subject {
                Subject::Setting(index, held) => edits.push(Edit::Setting {
                    path: self.changes.settings[*index].path.clone(),
                    value: held.clone(),
                }),
                Subject::Property(index, part, property, held) => {
                    let sides = || record(index).after.iter().chain(&record(index).before);
                    let found = saved_in(index).find(|(object, _)| {
                        named(sides(), object).map(|it| (&it.id, &it.path))
                            == part.as_ref().map(|it| (&it.id, &it.path))
                    });
                    edits.extend(found.map(|(object, _)| set(object, property, held.clone())));
                }
                // No Save of single fields writes a tile.
                Subject::Tiles(..) => {}
                Subject::Record(index, None) => edits.push(Edit::Delete {
                    object: id_of(record(index)).clone(),
                }),
                Subject::Record(index, Some(held)) => {
                    edits.extend(saved_in(index).map(|(object, property)| {
                        let part = named([held], object);
                        let stated =
                            part.map_or_else(|| held.properties.clone(), |it| twin(held, it));
                        set(object, property, stated.get(property))
                    }));
                }
            }
        }
        edits
    }
}

/// The ids that the record of `subject` may have, the longest first.
fn ids(subject: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(subject), |name| Some(name.rsplit_once('/')?.0))
}

/// A record that is written anew has two changes, and the first has what stood before.
fn first_of(changes: &Changes, index: usize) -> usize {
    let is_same = |it: &usize| id_of(&changes.records[*it]) == id_of(&changes.records[index]);
    index.checked_sub(1).filter(is_same).unwrap_or(index)
}

fn unchanged(record: Record) -> RecordChange {
    RecordChange {
        before: Some(record.clone()),
        after: Some(record),
        follows: None,
    }
}
