//! How a record's properties are spelled in the members of its JSON object.

use std::sync::Arc;

use crate::jsonc::Node;
use crate::terrain::Tiles;
use crate::{
    Barcode, FieldKind, Fields, Override, Properties, Property, Record, RecordKind, Registry, Value,
};

/// A new key goes after the last of the keys before it here that its record has.
const KEY_ORDER: [&str; 22] = [
    "$type",
    "id",
    "path",
    "name",
    "parent",
    "source",
    "enabled",
    "switchedOn",
    "static",
    "lightmapScale",
    "locked",
    "removed",
    "position",
    "rotation",
    "scale",
    "size",
    "material",
    "textureOffset",
    "faces",
    "components",
    Tiles::KEY,
    "children",
];

impl Record {
    /// The record on one line, as a map of `pallet` would spell it, but with its tiles in place of
    /// their digest.
    pub fn to_json(&self, pallet: &str) -> String {
        let registry = &Registry::default();
        let (mut fields, tiles) = (
            Spelling { pallet, registry }.record(self),
            &self.properties.tiles,
        );
        if !tiles.is_empty() && !tiles.is_unread() {
            put(&mut fields, Tiles::KEY, Some(tiles.inline().into()));
        }
        Value::Object(fields).to_string()
    }
}

/// Writes values for the files of one pallet.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub(super) pallet: &'a str,
    pub(super) registry: &'a Registry,
}

impl Spelling<'_> {
    /// A whole record, stating only what differs from the defaults.
    pub(super) fn record(self, record: &Record) -> Fields {
        let kind = match record.kind {
            kind if kind.shape().is_some() => RecordKind::Object,
            kind => kind,
        };
        let mut fields = Fields::from_iter([
            ("$type", kind.as_str().into()),
            ("id", record.id.clone().into()),
        ]);
        self.source(&mut fields, record.source.as_ref());
        for property in Properties::default().written_differences(&record.properties) {
            self.property(
                &mut fields,
                &property,
                &record.properties,
                Some(record.kind),
            );
        }
        put(
            &mut fields,
            Tiles::KEY,
            record.properties.tiles.name().map(Into::into),
        );
        let overrides: Vec<_> = record
            .overrides
            .iter()
            .filter_map(|entry| self.part(entry))
            .collect();
        put(
            &mut fields,
            "children",
            (!overrides.is_empty()).then_some(Value::List(overrides)),
        );
        fields
    }

    /// The members by which an override names its part.
    pub(super) fn address(entry: &Override) -> Fields {
        let addresses = [("id", &entry.id), ("path", &entry.path)].into_iter();
        let addresses = addresses.filter(|(_, text)| !text.is_empty());
        addresses
            .map(|(key, text)| (key, text.clone().into()))
            .collect()
    }

    /// A whole override, unless it has nothing to say.
    fn part(self, entry: &Override) -> Option<Value> {
        let mut fields = Self::address(entry);
        let stated = Properties::default().written_differences(&entry.properties);
        for property in &stated {
            self.property(&mut fields, property, &entry.properties, None);
        }
        (!stated.is_empty()).then_some(Value::Object(fields))
    }

    pub(super) fn source(self, fields: &mut Fields, source: Option<&Barcode>) {
        put(
            fields,
            "source",
            source.map(|source| source.relative_to(self.pallet).into()),
        );
    }

    /// Writes one of `properties` into a record of the kind `owner`, or with `None` into an override.
    pub(super) fn property(
        self,
        fields: &mut Fields,
        property: &Property,
        properties: &Properties,
        owner: Option<RecordKind>,
    ) {
        let value = properties.get(property);
        let spelled = (RecordKind::ALL.into_iter()).find(|kind| is_a(fields, kind.as_str()));
        match property {
            Property::Field(kind, key) => {
                let value = value.map(|value| self.field(kind, key, &value));
                if spelled.and_then(RecordKind::shape) == Some(kind) {
                    put(fields, key, value);
                } else if let Some(component) = component_mut(fields, kind) {
                    component.set_at(key, value);
                }
            }
            Property::Component(kind) => {
                let stated = value.as_ref().and_then(Value::as_object);
                let stated = stated.map(|stated| self.fields(kind, stated));
                let becomes = spelled == Some(RecordKind::Object) && stated.is_some();
                let sugar = if becomes { owner } else { spelled };
                match sugar.filter(|sugar| sugar.shape() == Some(kind)) {
                    Some(sugar) => put_shape(fields, sugar, stated),
                    None => put_component(fields, kind, stated),
                }
                if let Some(owner) = owner.filter(|_| spelled != Some(RecordKind::Object)) {
                    promote_shape(fields, owner);
                }
            }
            _ => {
                let key = property.key();
                // A record's own line stays, so that switching back or moving home changes one value.
                let stays = owner.is_some()
                    && !matches!(
                        property,
                        Property::Static | Property::LightmapScale | Property::Locked
                    )
                    && fields.get(key).is_some();
                let default = Properties::default().get(property);
                let value = value.filter(|value| stays || Some(value) != default.as_ref());
                let value = value.map(|value| keep_unmoved_axes(fields.get(key), value));
                put(fields, key, value);
            }
        }
    }

    /// A component's fields as a file spells them.
    pub(super) fn fields(self, kind: &str, stated: &Fields) -> Fields {
        let spell = |(key, value): (&Arc<str>, _)| (key.clone(), self.field(kind, key, value));
        stated.iter().map(spell).collect()
    }

    /// A field's value as a file spells it.
    pub(super) fn field(self, kind: &str, key: &str, value: &Value) -> Value {
        match self
            .registry
            .get(kind)
            .and_then(|description| description.field(key))
        {
            Some(field) => self.value(&field.kind, value),
            None => value.clone(),
        }
    }

    /// The pallet's own assets are named by their paths alone.
    pub(super) fn value(self, kind: &FieldKind, value: &Value) -> Value {
        match (kind, value) {
            (FieldKind::Asset, Value::Text(text)) => match Barcode::parse(text, self.pallet) {
                Ok(barcode) => barcode.relative_to(self.pallet).into(),
                Err(_) => value.clone(),
            },
            (FieldKind::List(kind), Value::List(elements)) => Value::List(
                elements
                    .iter()
                    .map(|element| self.value(kind, element))
                    .collect(),
            ),
            (FieldKind::Group(described), Value::Object(members)) => {
                let spell = |(key, member): (&Arc<str>, &Value)| {
                    let field = described.iter().find(|field| field.key == *key);
                    (
                        key.clone(),
                        field.map_or_else(
                            || member.clone(),
                            |field| self.value(&field.kind, member),
                        ),
                    )
                };
                Value::Object(members.iter().map(spell).collect())
            }
            _ => value.clone(),
        }
    }
}

/// Sets or removes a member of a record, giving a new one its customary place.
pub(super) fn put(fields: &mut Fields, key: &str, value: Option<Value>) {
    match value {
        Some(value) if fields.get(key).is_none() => {
            let earlier = || KEY_ORDER.iter().take_while(|known| **known != key);
            let last = fields
                .0
                .iter()
                .rposition(|(present, _)| earlier().any(|known| **known == **present));
            fields
                .0
                .insert(last.map_or(0, |index| index + 1), (key.into(), value));
        }
        value => drop(fields.set(key, value)),
    }
}

/// Drops the lists of the record at `node` that have lost their last element and hold no comment.
pub(super) fn drop_emptied_lists(fields: &mut Fields, node: &Node, text: &str) {
    for key in ["components", "children"] {
        let empty = fields
            .get(key)
            .and_then(Value::as_list)
            .is_some_and(<[_]>::is_empty);
        if empty
            && node
                .member(key)
                .is_none_or(|list| !list.children.is_empty() && !list.has_comment(text))
        {
            fields.set(key, None);
        }
    }
}

/// A shape is spelled in the own keys of its kind of record; without one, the record is a plain object.
pub(super) fn put_shape(fields: &mut Fields, sugar: RecordKind, stated: Option<Fields>) {
    let kind = if stated.is_some() {
        sugar
    } else {
        RecordKind::Object
    };
    put(fields, "$type", Some(kind.as_str().into()));
    for key in sugar.shape_keys() {
        put(
            fields,
            key,
            stated.as_ref().and_then(|stated| stated.get(key)).cloned(),
        );
    }
}

/// A record that has lost its own shape takes the other one out of its list of components.
fn promote_shape(fields: &mut Fields, kind: RecordKind) {
    let is_shapeless = is_a(fields, RecordKind::Object.as_str());
    let Some(shape) = kind.shape().filter(|_| is_shapeless) else {
        return;
    };
    // A key that nothing describes has no place beside the id.
    let fits = |key: &str| key == "$type" || kind.shape_keys().contains(&key);
    let listed = component_mut(fields, shape).filter(|it| it.iter().all(|(key, _)| fits(key)));
    if let Some(listed) = listed.cloned() {
        put_component(fields, shape, None);
        put_shape(fields, kind, Some(listed));
    }
}

pub(super) fn put_component(fields: &mut Fields, kind: &str, stated: Option<Fields>) {
    let mut list = fields
        .get("components")
        .and_then(Value::as_list)
        .unwrap_or_default()
        .to_vec();
    let is_it = |component: &Value| component.as_object().is_some_and(|it| is_a(it, kind));
    let place = list.iter().position(is_it).unwrap_or(list.len());
    list.retain(|component| !is_it(component));
    if let Some(mut stated) = stated {
        put(&mut stated, "$type", Some(kind.into()));
        list.insert(place, Value::Object(stated));
    }
    put(fields, "components", Some(Value::List(list)));
}

pub(super) fn component_mut<'a>(fields: &'a mut Fields, kind: &str) -> Option<&'a mut Fields> {
    let Value::List(list) = fields.get_mut("components")? else {
        return None;
    };
    list.iter_mut().find_map(|component| match component {
        Value::Object(component) if is_a(component, kind) => Some(component),
        _ => None,
    })
}

pub(super) fn is_a(fields: &Fields, kind: &str) -> bool {
    fields.get("$type").and_then(Value::as_str) == Some(kind)
}

/// A pose is held in single precision, so an axis with more digits than that has not moved.
pub(super) fn keep_unmoved_axes(old: Option<&Value>, mut new: Value) -> Value {
    if let (Some(Value::List(old)), Value::List(axes)) = (old, &mut new) {
        for (old, axis) in old.iter().zip(axes) {
            if old.as_f32() == axis.as_f32() {
                *axis = old.clone();
            }
        }
    }
    new
}
