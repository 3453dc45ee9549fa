//! One thing that both you and the file have changed, and how it is put into words.

use dh_content::terrain::Rewritten;
use dh_content::{
    Clash, Entanglement, Override, Properties, Property, Record, SettingChange, Value,
};

use super::parts::{named, twin};

/// One thing that both changed, in the words of a table's row.
pub(super) struct Dispute {
    pub object: String,
    /// What the Hierarchy calls it, since a minted id tells a person nothing.
    pub name: String,
    pub field: String,
    pub line: u32,
    pub loaded: String,
    pub on_disk: String,
    pub yours: String,
    pub side: Side,
    pub subject: Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Yours,
    Disk,
}

/// Which change is in dispute, by its index, and what the file has instead.
pub(super) enum Subject {
    Setting(usize, Option<Value>),
    Record(usize, Option<Record>),
    Property(usize, Option<Override>, Property, Option<Value>),
    /// All those of a terrain's tiles that both have changed are one question.
    Tiles(usize, Rewritten),
}

/// A record as it was loaded, as the file has it and as you have it.
pub(super) type Versions<'a> = [Option<&'a Record>; 3];

impl Dispute {
    pub(super) fn of_setting(
        index: usize,
        change: &SettingChange,
        held: Option<Value>,
        line: u32,
    ) -> Self {
        Self {
            object: "the map".to_owned(),
            name: "the map".to_owned(),
            field: change.path.to_string(),
            line,
            loaded: spell(change.before.clone()),
            on_disk: spell(held.clone()),
            yours: spell(change.after.clone()),
            side: Side::Yours,
            subject: Subject::Setting(index, held),
        }
    }

    pub(super) fn of_record(
        index: usize,
        [before, held, after]: Versions,
        clash: &Clash,
        line: u32,
    ) -> Self {
        // A new record can be in dispute over its parent, and is then on neither other side.
        let blank = after.map(|after| Record::new(after.id.clone(), after.kind));
        let blank = blank.as_ref().filter(|_| before.is_none());
        let (Some(property), Some(before), Some(after), Some(held)) =
            (&clash.property, before.or(blank), after, held.or(blank))
        else {
            let record = after.or(before).expect("a change has a record on one side");
            return Self {
                object: record.id.to_string(),
                name: name_of(record).to_owned(),
                field: "record".to_owned(),
                line,
                loaded: before.map_or("absent", |_| "present").to_owned(),
                on_disk: fate(before, held),
                yours: fate(before, after),
                side: Side::Yours,
                subject: Subject::Record(index, held.cloned()),
            };
        };
        if let Property::Tile(key) = *property {
            return Self {
                object: clash.subject.clone(),
                name: name_of(after).to_owned(),
                field: "ground".to_owned(),
                line,
                loaded: "as it was".to_owned(),
                on_disk: reshaped(1),
                yours: reshaped(1),
                side: Side::Yours,
                subject: Subject::Tiles(
                    index,
                    vec![(key, held.properties.tiles.get(key).cloned())],
                ),
            };
        }
        let part = named([before, after], &clash.subject);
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
            name: clash.subject.replacen(after.id.as_str(), name_of(after), 1),
            field: property.to_string(),
            line,
            loaded: spell(loaded.get(&property)),
            on_disk: spell(held.clone()),
            yours: spell(yours.get(&property)),
            side: Side::Yours,
            subject: Subject::Property(index, part.cloned(), property, held),
        }
    }

    /// Takes in another row, if both are about tiles of the same terrain.
    pub(super) fn absorbs(&mut self, other: &Self) -> bool {
        match (&mut self.subject, &other.subject) {
            (Subject::Tiles(index, all), Subject::Tiles(of, more)) if index == of => {
                all.extend_from_slice(more);
                (self.on_disk, self.yours) = (reshaped(all.len()), reshaped(all.len()));
                true
            }
            _ => false,
        }
    }

    /// Says what the file has done, where its value alone would not show it.
    pub(super) fn explain(&mut self, cause: &Entanglement) {
        self.on_disk = match cause {
            Entanglement::Changed if self.field == "removed" => "override changed".to_owned(),
            Entanglement::Changed => "notes changed".to_owned(),
            Entanglement::Holds(child) => format!("now holds {child}"),
            Entanglement::Deleted(_) if self.field == "record" => "deleted".to_owned(),
            Entanglement::Deleted(parent) => format!("{parent} deleted"),
            Entanglement::Loop { filed, .. } => format!("now holds {filed}"),
        };
    }
}

fn reshaped(tiles: usize) -> String {
    format!("{} reshaped", crate::dialog::counted(tiles, "tile"))
}

fn name_of(record: &Record) -> &str {
    record.properties.name.as_deref().unwrap_or(&record.id)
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
    let differences = loaded.properties.written_differences(&now.properties);
    let mut changed: Vec<String> = differences.iter().map(Property::to_string).collect();
    changed.extend((loaded.properties.tiles != now.properties.tiles).then(|| "ground".to_owned()));
    changed.extend((loaded.kind != now.kind).then(|| "type".to_owned()));
    changed.extend((loaded.source != now.source).then(|| "source".to_owned()));
    changed.extend((loaded.overrides != now.overrides).then(|| "parts".to_owned()));
    changed.extend(changed.is_empty().then(|| "order".to_owned()));
    format!("{} changed", changed.join(", "))
}
