//! Reads a record, its components and its overrides.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Reading;
use crate::schema::unknown;
use crate::terrain::Tiles;
use crate::{
    Category, Component, Fields, Override, Properties, Property, Record, RecordKind, Registry,
    Value,
};

impl Record {
    /// Reads one record as a map of `pallet` would spell it. An unknown key is refused.
    pub fn parse(json: &str, pallet: &str, registry: &Registry) -> Result<Self, String> {
        let mut reading = Reading::new(pallet, registry);
        let record = reading.record(Value::parse(json)?);
        let problems = reading.problems.iter().map(|problem| &*problem.message);
        let refusal = problems.collect::<Vec<_>>().join("; ");
        record.filter(|_| refusal.is_empty()).ok_or(refusal)
    }
}

impl Reading<'_> {
    /// Reads as much of a record as is sound, if it has an id.
    pub(crate) fn record(&mut self, value: Value) -> Option<Record> {
        self.record_needing(value, &["id", "source"])
    }

    /// The same, insisting only on those of its kind's keys that are `needed`.
    pub(super) fn record_needing(&mut self, value: Value, needed: &[&str]) -> Option<Record> {
        let (word, fields) = self.tagged("record", value)?;
        let Some(kind) = RecordKind::ALL
            .into_iter()
            .find(|kind| kind.as_str() == &*word)
        else {
            let message = unknown(
                "type of record",
                &word,
                RecordKind::ALL.map(RecordKind::as_str),
            );
            self.under(&"$type".into(), |this| this.error(message));
            return None;
        };
        let own_keys: &[_] = match kind {
            RecordKind::Instance => &["id", "source", "children"],
            _ => &["id"],
        };
        for key in needed.iter().filter(|key| own_keys.contains(key)) {
            if fields.get(key).is_none_or(|value| *value == Value::Null) {
                self.error(format!("this {word} has no \"{key}\""));
            }
        }
        let (mut id, mut source, mut overrides) = (None, None, Vec::new());
        let (mut properties, mut sugar) = (Properties::default(), Fields::new());
        for (key, value) in stated(fields) {
            self.under(&key, |this| match (&*key, kind) {
                ("id", _) => id = this.text(&key, &value),
                (own, _) if kind.shape_keys().contains(&own) => sugar.0.push((key.clone(), value)),
                (Tiles::KEY, _) => {
                    let read = this.text(&key, &value).map(|text| Tiles::parse(&text));
                    let read = read.and_then(|it| it.map_err(|why| this.error(why)).ok());
                    properties.tiles = read.unwrap_or_default();
                }
                ("source", RecordKind::Instance) => source = this.reference(&key, &value, None),
                ("children", RecordKind::Instance) => overrides = this.overrides(value),
                ("removed", _) => {
                    this.warning("\"removed\" applies only to a part or an inherited record".into())
                }
                _ => this.property(&key, value, &mut properties, &[own_keys, kind.shape_keys()]),
            });
        }
        if let Some(shape) = kind.shape() {
            if properties.stated(shape).is_some() || properties.removes(shape) {
                let keys = kind.shape_keys().join(" and ");
                self.error(format!(
                    "a {word} is already a {shape}: state its {keys} beside its id"
                ));
            }
            properties.components.reserve_exact(1);
            properties
                .components
                .splice(..0, self.component(shape, sugar));
        }
        let id = id?.into();
        Some(Record {
            id,
            kind,
            source,
            properties,
            overrides,
        })
    }

    fn overrides(&mut self, list: Value) -> Vec<Override> {
        let mut seen = FxHashSet::default();
        self.each("children", list, |this, value| {
            let (mut id, mut path, mut properties) = (None, None, Properties::default());
            for (key, value) in stated(this.object("children", value)) {
                this.under(&key, |this| match &*key {
                    "id" => id = this.text(&key, &value),
                    "path" => path = this.text(&key, &value),
                    _ => this.property(&key, value, &mut properties, &[&["id", "path"]]),
                });
            }
            let Some(address) = id.clone().or(path.clone()) else {
                this.error("an override names its part by \"id\" or \"path\"".into());
                return None;
            };
            if !seen.insert((id.is_some(), address.clone())) {
                this.error(format!("the part \"{address}\" is overridden twice"));
            }
            let (id, path) = (id.unwrap_or_default(), path.unwrap_or_default());
            Some(Override {
                id,
                path,
                properties,
            })
        })
    }

    /// Reads a key that every record and override may have.
    fn property(
        &mut self,
        key: &str,
        value: Value,
        properties: &mut Properties,
        own_keys: &[&[&str]],
    ) {
        if key == "components" {
            properties.components = self.components(value);
        } else if let Some(property) = Property::from_key(key) {
            properties
                .set(&property, Some(value))
                .unwrap_or_else(|why| self.error(why));
        } else {
            let plain = Property::PLAIN;
            let known = plain.iter().map(Property::key).chain(["components"]);
            self.warning(unknown("key", key, known.chain(own_keys.concat())));
        }
    }

    fn components(&mut self, list: Value) -> Vec<Component> {
        let mut seen = Vec::new();
        self.each("components", list, |this, value| {
            let (kind, fields) = this.tagged("component", value)?;
            let component = this.component(&kind, fields)?;
            if seen.contains(&kind) {
                this.error(format!(
                    "a second {kind}: an object has one component of each type"
                ));
                return None;
            }
            seen.push(kind);
            Some(component)
        })
    }

    fn component(&mut self, kind: &str, mut fields: Fields) -> Option<Component> {
        let found = self.registry.find(Category::Component, kind);
        let description = found.map_err(|why| self.warning(why)).ok()?;
        let removed = fields.set(Component::REMOVED, None);
        // A record's spelling is the natural guess, so it is pointed to the right one.
        if fields.get("removed").is_some() && description.field("removed").is_none() {
            fields.set("removed", None);
            let message = unknown("key", "removed", [Component::REMOVED]);
            self.under(&"removed".into(), |this| this.warning(message));
        }
        let mut fields = self.fields(&description.fields, fields);
        fields.set(Component::REMOVED, removed);
        Component::stating(description.kind.clone(), fields)
            .map_err(|why| self.under(&Component::REMOVED.into(), |this| this.error(why)))
            .ok()
    }

    /// Splits an object into its `$type` and the rest.
    fn tagged(&mut self, what: &str, value: Value) -> Option<(Arc<str>, Fields)> {
        if let Value::Object(mut fields) = value
            && let Some(Value::Text(kind)) = fields.set("$type", None)
        {
            return Some((kind, fields));
        }
        self.error(format!("a {what} must be an object with a \"$type\""));
        None
    }
}

fn stated(fields: Fields) -> impl Iterator<Item = (Arc<str>, Value)> {
    fields
        .0
        .into_iter()
        .filter(|(_, value)| !matches!(value, Value::Null))
}
