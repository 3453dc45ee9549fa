//! What Save is handed: the file as it was last known, and as it is to be.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Map, ObjectId, Record, Value};

/// The difference between a map's source and the live world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
