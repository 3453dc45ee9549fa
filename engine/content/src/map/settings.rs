//! A map's own settings: its material slots and its described sections.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Barcode, Category, Described, Fields, Registry, Value};

/// What a map states besides its records. Equality ignores order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub(crate) slots: IndexMap<Arc<str>, Barcode>,
    /// Only those that state something.
    pub(crate) sections: IndexMap<Arc<str>, Fields>,
}

impl Settings {
    /// The material slots, in authored order.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = (&Arc<str>, &Barcode)> {
        self.slots.iter()
    }

    /// The material that a slot wears.
    pub fn slot(&self, name: &str) -> Option<&Barcode> {
        self.slots.get(name)
    }

    /// Gives a slot a material, adding the slot if it is new.
    pub fn bind(&mut self, name: &str, material: Barcode) {
        self.slots.insert(name.into(), material);
    }

    /// A section: what is stated over its defaults.
    pub fn section<Section: Described>(&self) -> Section {
        let fields = self.sections.get(Section::KIND);
        fields.map_or_else(Section::default, Section::from_fields)
    }

    /// The path of every setting that is stated.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        let slots = self.slots.keys().map(|name| format!("materials.{name}"));
        let fields = self.sections.iter().flat_map(|(section, fields)| {
            fields
                .iter()
                .map(move |(key, _)| format!("{section}.{key}"))
        });
        slots.chain(fields)
    }

    /// What is stated at a path such as `lighting.sky.intensity` or `materials.wall`.
    pub fn get(&self, path: &str) -> Option<Value> {
        if let Some(slot) = path.strip_prefix("materials.") {
            return self.slot(slot).cloned().map(Value::from);
        }
        let (section, key) = path.rsplit_once('.')?;
        self.sections.get(section)?.get(key).cloned()
    }

    /// States a setting, or with `None` clears it. A slot takes a whole barcode.
    pub fn set(
        &mut self,
        path: &str,
        value: Option<Value>,
        registry: &Registry,
    ) -> Result<(), String> {
        if let Some(slot) = path.strip_prefix("materials.") {
            match value {
                Some(Value::Text(text)) => self.bind(slot, Barcode::parse(&text, "")?),
                Some(other) => {
                    return Err(format!("a slot takes a barcode, not {}", other.summary()));
                }
                None => drop(self.slots.shift_remove(slot)),
            }
            return Ok(());
        }
        let (section, key) = path.rsplit_once('.').unwrap_or((path, ""));
        let description = registry.find(Category::Settings, section)?;
        if value.is_some() || description.field(key).is_none() {
            registry.check_field(section, key, value.as_ref().unwrap_or(&Value::Null))?;
        }
        let fields = self.sections.entry(description.kind.clone()).or_default();
        fields.set(key, value);
        self.sections.retain(|_, fields| !fields.is_empty());
        Ok(())
    }
}
