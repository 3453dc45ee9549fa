//! What Save is handed: the file as it was last known, and as it is to be.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::{Map, ObjectId, Record, Value};

/// The difference between a map's source and the live world.
///
/// On the wire, a record that is on both sides keeps only those of its tiles that differ.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Changes {
    /// The records that differ, in authored order.
    pub records: Vec<RecordChange>,
    /// The settings that differ.
    pub settings: Vec<SettingChange>,
    /// The texts of records that earlier Saves deleted. One that comes back is written from its
    /// text, so it keeps its comments and unknown keys.
    #[serde(skip)]
    pub former: Vec<(ObjectId, Arc<str>)>,
    /// The parent's settings, and those of its records that changed. Only what differs from them
    /// is written.
    pub inherited: Box<Map>,
}

impl Changes {
    /// Whether there is nothing to write.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.settings.is_empty()
    }

    /// Whether they bring or change any tile of a terrain.
    pub fn touches_tiles(&self) -> bool {
        let tiles = |side: &Option<Record>| side.as_ref().map(|it| it.properties.tiles.clone());
        self.records.iter().any(|change| {
            tiles(&change.after)
                .is_some_and(|after| after != tiles(&change.before).unwrap_or_default())
        })
    }

    /// The same changes, without the tiles that they leave as they are.
    fn thinned(&self) -> Self {
        let mut thin = self.clone();
        for change in thin.records.iter_mut().filter(|it| it.shares_tiles()) {
            if let (Some(before), Some(after)) = (&mut change.before, &mut change.after) {
                let keys = before.properties.tiles.differences(&after.properties.tiles);
                let base = thin
                    .inherited
                    .records
                    .iter_mut()
                    .find(|it| it.id == after.id);
                for record in [before, after].into_iter().chain(base) {
                    record.properties.tiles = record.properties.tiles.only(&keys);
                }
            }
        }
        thin
    }
}

impl Serialize for Changes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let thin = (self.records.iter().any(RecordChange::shares_tiles)).then(|| self.thinned());
        let sent = thin.as_ref().unwrap_or(self);
        (&sent.records, &sent.settings, &sent.inherited).serialize(serializer)
    }
}

impl RecordChange {
    fn shares_tiles(&self) -> bool {
        let has_tiles = |it: &Record| !it.properties.tiles.is_empty();
        [&self.before, &self.after]
            .iter()
            .all(|side| side.as_ref().is_some_and(has_tiles))
    }
}

/// A record that was made, edited or deleted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordChange {
    /// As the file was last known to hold it; `None` for a new record.
    pub before: Option<Record>,
    /// As it is to be; `None` to delete it.
    pub after: Option<Record>,
    /// Where a new record goes; `None` for the end.
    pub follows: Option<Place>,
}

/// A place in the authored order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// Before every record.
    First,
    /// Right after this one.
    After(ObjectId),
}

/// A setting that was stated, changed or cleared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SettingChange {
    /// Its path, such as `lighting.sky.intensity` or `materials.wall`.
    pub path: Arc<str>,
    /// As the file was last known to hold it.
    pub before: Option<Value>,
    /// As it is to be.
    pub after: Option<Value>,
}
