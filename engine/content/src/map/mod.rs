//! A map: its settings, its records, and changes to them.

mod changes;
mod fold;
mod kind;
mod properties;
mod property;
mod record;
mod settings;

pub use changes::{Changes, Place, RecordChange, SettingChange};
pub use fold::Patch;
pub use kind::DocumentKind;
pub use properties::Properties;
pub use property::Property;
pub(crate) use record::pair;
pub use record::{Override, Record, RecordKind};
pub use settings::Settings;

use serde::{Deserialize, Serialize};

use crate::Barcode;

/// What a `.dh-map`, a `.dh-obj` or a `.dh-avatar` states.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Map {
    /// The map that this one builds on.
    pub inherits: Option<Barcode>,
    /// Its material slots and lighting.
    pub settings: Settings,
    /// Its `objects`, in authored order.
    pub records: Vec<Record>,
    /// One for each record, in a map that inherits another and is not yet folded over it.
    pub patches: Vec<Patch>,
}
