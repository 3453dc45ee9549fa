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

    /// A field, if it is stated.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.get(key)
    }

    /// States a field, or with `None` leaves it to its default. Returns what it held.
    pub fn set(&mut self, key: &str, value: Option<Value>) -> Option<Value> {
        self.fields.set(key, value)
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
