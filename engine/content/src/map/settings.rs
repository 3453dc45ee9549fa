//! A map's own settings: its material slots and its described sections.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Barcode, Described, FieldKind, Fields, Registry, Value};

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

    /// What is stated in a section, if anything is.
    pub fn fields(&self, section: &str) -> Option<&Fields> {
        self.sections.get(section)
    }

    /// The path of every setting that is stated.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        let slots = self.slots.keys().map(|name| format!("materials.{name}"));
        let fields = self.sections.iter().flat_map(|(section, fields)| {
            let paths = fields.paths().into_iter();
            paths.map(move |path| format!("{section}.{path}"))
        });
        slots.chain(fields)
    }

    /// What is stated at a path such as `lighting.sky.intensity` or `materials.wall`.
    pub fn get(&self, path: &str) -> Option<Value> {
        if let Some(slot) = path.strip_prefix("materials.") {
            return self.slot(slot).cloned().map(Value::from);
        }
        self.sections.iter().find_map(|(section, fields)| {
            let within = path.strip_prefix(&**section)?.strip_prefix('.')?;
            fields.at(within).cloned()
        })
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
        let (description, key) = registry.setting(path)?;
        if matches!(description.find(key)?.kind, FieldKind::Group(_)) {
            return Err(format!("\"{key}\" is a group: set each of its fields"));
        }
        if let Some(value) = &value {
            registry.check_field(&description.kind, key, value)?;
        }
        let fields = self.sections.entry(description.kind.clone()).or_default();
        fields.set_at(key, value);
        self.sections.retain(|_, fields| !fields.is_empty());
        Ok(())
    }
}
