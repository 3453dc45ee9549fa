//! What both you and the file have changed, and the Save that follows from choosing a side of each.

use std::path::Path;

use dh_content::source::{read_map, read_text};
use dh_content::{
    Changes, Clash, Diagnostic, Diagnostics, Override, Properties, Property, Record, RecordChange,
    SettingChange, Value, clash_lines,
};
use dh_world::Scene;
use rustc_hash::FxHashMap;

use super::baseline::id_of;
use super::parts::{twin, twin_mut};

pub(super) struct Conflict {
    /// The edits that the Save tried to write.
    changes: Changes,
    pub rows: Vec<Dispute>,
}

/// One thing that both changed, in the words of a table's row.
pub(super) struct Dispute {
    pub object: String,
    pub field: String,
    pub line: u32,
    pub loaded: String,
    pub on_disk: String,
    pub yours: String,
    pub side: Side,
    subject: Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Yours,
    Disk,
}

/// Which change is in dispute, by its index, and what the file has instead.
enum Subject {
    Setting(usize, Option<Value>),
    Record(usize, Option<Record>),
    Property(usize, Option<Override>, Property, Option<Value>),
}

impl Conflict {
    /// Reads the file's side of each clash.
    pub(super) fn read(
        file: &Path,
        scene: &Scene,
        changes: Changes,
        clashes: &[Clash],
    ) -> Result<Self, Diagnostics> {
        let (source, mut problems) = (read_text(file)?, Diagnostics::new());
        let (pallet, registry) = (scene.barcode().pallet(), scene.library().registry());
        let (map, _) = read_map(&source, pallet, registry, &mut problems).ok_or(problems)?;
        let map = match map.inherits {
            Some(_) => map.folded_over(&changes.inherited),
            None => map,
        };
        let on_disk: FxHashMap<&str, &Record> = (map.records.iter())
            .map(|record| (record.id.as_str(), record))
            .collect();
        let indices: FxHashMap<&str, usize> = (changes.records.iter().enumerate())
            .map(|(index, change)| (id_of(change).as_str(), index))
            .collect();

        let mut rows: Vec<Dispute> = Vec::new();
        for (clash, line) in clashes.iter().zip(clash_lines(source.text(), clashes)) {
            let name = clash.subject.as_str();
            let ends = name.match_indices('/').map(|(end, _)| end);
            let owner = (ends.chain([name.len()]).rev()).find_map(|end| indices.get(&name[..end]));
            let mut settings = changes.settings.iter();
            let row = if let Some(&index) = owner {
                let change = &changes.records[index];
                let held = on_disk.get(id_of(change).as_str()).copied();
                Dispute::of_record(index, change, held, clash, line)
            } else if let Some(index) = settings.position(|change| *change.path == *name) {
                let held = map.settings.get(name);
                Dispute::of_setting(index, &changes.settings[index], held, line)
            } else {
                let message = format!("not saved, because the file has its own change to {clash}");
                return Err(Diagnostic::error(file, message).at_line(line).into());
            };
            // Several fields of a component that the file has dropped are one question.
            let same = |last: &Dispute| last.object == row.object && last.field == row.field;
            if !rows.last().is_some_and(same) {
                rows.push(row);
            }
        }
        Ok(Self { changes, rows })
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
    pub(super) fn settle(&self, side_of: impl Fn(&Dispute) -> Side) -> Changes {
        let mut changes = self.changes.clone();
        for row in &self.rows {
            let gives_way = side_of(row) == Side::Disk;
            match &row.subject {
                Subject::Setting(index, held) => {
                    let change = &mut changes.settings[*index];
                    change.before = held.clone();
                    if gives_way {
                        change.after = held.clone();
                    }
                }
                Subject::Record(index, held) => {
                    let change = &mut changes.records[*index];
                    if gives_way {
                        change.after = held.clone();
                    }
                    // A deletion names its record by what stood before it.
                    if held.is_some() || change.after.is_some() {
                        change.before = held.clone();
                    }
                }
                Subject::Property(index, part, property, held) => {
                    let RecordChange { before, after, .. } = &mut changes.records[*index];
                    let after = after.as_mut().filter(|_| gives_way);
                    for record in before.as_mut().into_iter().chain(after) {
                        let properties = match part {
                            Some(part) => twin_mut(record, part),
                            None => &mut record.properties,
                        };
                        // A value that does not fit is left as it was, and clashes again.
                        properties.set(property, held.clone()).ok();
                    }
                }
            }
        }
        changes
    }
}

impl Dispute {
    fn of_setting(index: usize, change: &SettingChange, held: Option<Value>, line: u32) -> Self {
        Self {
            object: "the map".to_owned(),
            field: change.path.to_string(),
            line,
            loaded: spell(change.before.clone()),
            on_disk: spell(held.clone()),
            yours: spell(change.after.clone()),
            side: Side::Yours,
            subject: Subject::Setting(index, held),
        }
    }

    fn of_record(
        index: usize,
        change: &RecordChange,
        held: Option<&Record>,
        clash: &Clash,
        line: u32,
    ) -> Self {
        let (before, after) = (change.before.as_ref(), change.after.as_ref());
        let (Some(property), Some(before), Some(after), Some(held)) =
            (&clash.property, before, after, held)
        else {
            return Self {
                object: id_of(change).to_string(),
                field: "record".to_owned(),
                line,
                loaded: before.map_or("absent", |_| "present").to_owned(),
                on_disk: fate(before, held),
                yours: fate(before, after),
                side: Side::Yours,
                subject: Subject::Record(index, held.cloned()),
            };
        };
        let part = clash.subject.get(after.id.len() + 1..).and_then(|name| {
            let mut entries = before.overrides.iter().chain(&after.overrides);
            entries.find(|entry| *entry.path == *name || *entry.id == *name)
        });
        let [loaded, held, yours]: [Properties; 3] = [before, held, after].map(|record| {
            part.map_or_else(|| record.properties.clone(), |part| twin(record, part))
        });
        let property = match property {
            Property::Field(kind, _) if held.stated(kind).is_none() => {
                Property::Component(kind.clone())
            }
            property => property.clone(),
        };
        let held = held.get(&property);
        Self {
            object: clash.subject.clone(),
            field: property.to_string(),
            line,
            loaded: spell(loaded.get(&property)),
            on_disk: spell(held.clone()),
            yours: spell(yours.get(&property)),
            side: Side::Yours,
            subject: Subject::Property(index, part.cloned(), property, held),
        }
    }
}

fn spell(value: Option<Value>) -> String {
    match value {
        None => "not stated".to_owned(),
        Some(Value::List(items)) => {
            let items: Vec<String> = items.iter().map(Value::to_string).collect();
            format!("[{}]", items.join(", "))
        }
        Some(value) => value.to_string(),
    }
}

/// What one side did to a record.
fn fate(loaded: Option<&Record>, now: Option<&Record>) -> String {
    let (loaded, now) = match (loaded, now) {
        (Some(loaded), Some(now)) => (loaded, now),
        (_, None) => return "deleted".to_owned(),
        (None, _) => return "added".to_owned(),
    };
    let differences = loaded.properties.differences(&now.properties);
    let mut changed: Vec<String> = differences.iter().map(Property::to_string).collect();
    changed.extend((loaded.kind != now.kind).then(|| "type".to_owned()));
    changed.extend((loaded.source != now.source).then(|| "source".to_owned()));
    changed.extend((loaded.overrides != now.overrides).then(|| "parts".to_owned()));
    format!("{} changed", changed.join(", "))
}
