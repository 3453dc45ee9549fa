//! The one vocabulary of change.

use std::sync::Arc;

use dh_content::{Barcode, ObjectId, Place, Property, Record, Value};
use dh_geometry::Pose;

/// One change to a map. It prints as a console line, and applying it gives its inverse.
///
/// An edit states a value and never a difference, and names its object by id, so it means the same
/// on every replica and after every Build.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Edit {
    /// States one property of a record, or of a part's override.
    Set {
        /// Whose property.
        object: ObjectId,
        /// Which one.
        property: Property,
        /// The value, or `None` for the default.
        value: Option<Value>,
    },
    /// Adds a record.
    Insert {
        /// The record, with its overrides if it is an instance.
        record: Record,
        /// Its place in the authored order. After a record that the map never held, it goes last.
        follows: Place,
    },
    /// Takes out a record, or marks a part as removed. What is filed under it stays in the map.
    Delete {
        /// The record or part.
        object: ObjectId,
    },
    /// Gives one of the map's own records another place in the authored order.
    Reorder {
        /// The record.
        object: ObjectId,
        /// Its new place.
        follows: Place,
    },
    /// States one of the map's own settings, or binds a material slot.
    Setting {
        /// `lighting.sky.intensity`, `materials.wall`.
        path: Arc<str>,
        /// The value, or `None` for the default.
        value: Option<Value>,
    },
    /// States one field of a material.
    Material {
        /// The material.
        material: Barcode,
        /// `roughness`, `textures.normal`.
        path: Arc<str>,
        /// The value, or `None` for what it inherits.
        value: Option<Value>,
    },
}

impl Edit {
    /// The edit that gives a property a value.
    pub fn set(object: impl Into<ObjectId>, property: Property, value: impl Into<Value>) -> Self {
        Self::Set {
            object: object.into(),
            property,
            value: Some(value.into()),
        }
    }

    /// The edits that take an object from one pose to another: one for each group that differs.
    pub fn pose(object: &ObjectId, from: Pose, to: Pose) -> impl Iterator<Item = Self> {
        [
            (Property::Position, from.position, to.position),
            (Property::Rotation, from.rotation, to.rotation),
            (Property::Scale, from.scale, to.scale),
        ]
        .into_iter()
        .filter(|(_, from, to)| from != to)
        .map(|(property, _, to)| Self::set(object.clone(), property, to))
    }

    /// The object that it changes. A setting or a material has none.
    pub fn object(&self) -> Option<&ObjectId> {
        match self {
            Self::Set { object, .. } | Self::Delete { object } | Self::Reorder { object, .. } => {
                Some(object)
            }
            Self::Insert { record, .. } => Some(&record.id),
            Self::Setting { .. } | Self::Material { .. } => None,
        }
    }
}

/// What a batch of edits did.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Applied {
    /// The edits that changed something, in the order they ran.
    pub edits: Vec<Edit>,
    /// Their inverses, in the order that undoes them.
    pub inverse: Vec<Edit>,
    /// The guarded edits that were left out because their subject had moved on.
    pub skipped: Vec<Edit>,
}
