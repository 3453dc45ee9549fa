//! A component as a file states it, and its typed view.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Description, Fields, Value};

/// A component's kind and the fields that are stated for it. The rest have their defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Component {
    /// Its `$type`, such as `dh.light`.
    pub kind: Arc<str>,
    /// Only the fields that are stated, in order.
    pub fields: Fields,
}

impl Component {
    /// The key that, when true, takes away the component that a parent map or a model gives. No
    /// field can have it.
    pub const REMOVED: &str = "$removed";

    /// The entry that takes away an inherited component of this kind.
    pub fn removal(kind: impl Into<Arc<str>>) -> Self {
        Self::new(kind).with(Self::REMOVED, true)
    }

    /// Whether this is a [removal](Self::removal), and so no component at all.
    pub fn is_removal(&self) -> bool {
        self.fields.get(Self::REMOVED).is_some()
    }

    /// What an object's members state: a removal, or else those of them that say something.
    pub(crate) fn stating(kind: Arc<str>, mut fields: Fields) -> Result<Self, String> {
        match fields.set(Self::REMOVED, None) {
            Some(Value::Bool(true)) => Ok(Self::removal(kind)),
            None | Some(Value::Null | Value::Bool(false)) => {
                fields.prune();
                Ok(Self { kind, fields })
            }
            Some(other) => Err(format!(
                "\"{}\" must be true or false, not {}",
                Self::REMOVED,
                other.summary()
            )),
        }
    }

    /// Lays `over` on `components`, field by field. A removal hides all that is under it, and stays
    /// in the list, since a model's components may be laid under these later.
    pub fn overlay(components: &mut Vec<Self>, over: &[Self]) {
        for own in over {
            match components.iter_mut().find(|under| under.kind == own.kind) {
                Some(under) if under.is_removal() || own.is_removal() => under.clone_from(own),
                Some(under) => under.fields.overlay(&own.fields),
                None => components.push(own.clone()),
            }
        }
    }

    /// A component that states nothing.
    pub fn new(kind: impl Into<Arc<str>>) -> Self {
        Self {
            kind: kind.into(),
            fields: Fields::new(),
        }
    }

    /// The same component, stating one more field.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.set(key, Some(value.into()));
        self
    }

    /// The field at a path such as `range` or `motor.power`, if it is stated.
    pub fn get(&self, path: &str) -> Option<&Value> {
        self.fields.at(path)
    }

    /// States a field, or with `None` leaves it to its default. Returns what it held.
    pub fn set(&mut self, path: &str, value: Option<Value>) -> Option<Value> {
        self.fields.set_at(path, value.and_then(Value::stated))
    }
}

/// A Rust type with a [`Description`]. [`component!`](crate::component) implements it.
pub trait Described: Default {
    /// Its `$type`.
    const KIND: &'static str;

    /// Its fields, ranges, defaults and signals.
    fn description() -> Description;

    /// The stated fields over the defaults.
    fn from_fields(fields: &Fields) -> Self;

    /// The fields that differ from their defaults.
    fn to_fields(&self) -> Fields;

    /// The typed view of a component.
    fn read(component: &Component) -> Self {
        Self::from_fields(&component.fields)
    }

    /// The component that states what differs from the defaults.
    fn to_component(&self) -> Component {
        Component {
            kind: Self::KIND.into(),
            fields: self.to_fields(),
        }
    }
}
