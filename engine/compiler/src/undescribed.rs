//! The keys and components of a map that no description covers. A pallet carries them beside the
//! map, so that a copy and an export can put them back.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::terrain::Tiles;
use dh_content::{
    Asset, Barcode, Category, Component, Entry, FieldDescription, FieldKind, Fields, Library, Part,
    Property, Registry, Value,
};

const ROOT_KEYS: [&str; 6] = [
    "$type",
    "$schema",
    "version",
    "inherits",
    "materials",
    "objects",
];

/// What a map states that nothing describes.
#[derive(Debug, Default)]
pub struct Undescribed {
    /// By the id of the record that holds them; the root's are under the empty id.
    leaves: BTreeMap<Arc<str>, Vec<Leaf>>,
}

/// The steps down to a value, and then the value. A step is a key, an index, or the members by which
/// an element of a list names itself.
type Leaf = Vec<Value>;

impl Undescribed {
    /// That of a built map and of those that it inherits.
    pub fn of(library: &Library, map: &Barcode) -> Result<Self, String> {
        let map = map.as_document();
        let built = library.map(&map).map_err(|error| error.to_string())?;
        let parent = built.inherits.as_ref().map(|it| Self::of(library, it));
        let mut all = parent.transpose()?.unwrap_or_default();
        let path = entry_path(map.path());
        let pallet = library.pallet(map.pallet());
        if let Some(pallet) = pallet.filter(|pallet| pallet.kind(&path).is_some())
            && let Asset::Undescribed(rows) = pallet.decode(&path).map_err(|it| it.to_string())?
        {
            all.add(&rows);
        }
        Ok(all)
    }

    /// What belongs to one record, or to the override of one of its parts.
    pub fn of_object(&self, record: &str, part: Option<&Part>) -> UndescribedMembers {
        let leaves = self.leaves.get(record).into_iter().flatten();
        let own = leaves.filter_map(|leaf| match (&leaf[..], part) {
            ([key, Value::Object(address), rest @ ..], _)
                if key.as_str() == Some("children") && !rest.is_empty() =>
            {
                let part = part?;
                let is = |key, own: &str| address.get(key).and_then(Value::as_str) == Some(own);
                (is("id", &part.id) || is("path", &part.path)).then(|| rest.to_vec())
            }
            (_, None) => Some(leaf.clone()),
            (_, Some(_)) => None,
        });
        UndescribedMembers(own.collect())
    }

    /// Lays those of a map's text over these.
    pub(crate) fn add_text(&mut self, text: &str, registry: &Registry) {
        self.add(&find(text, registry));
    }

    /// Puts them into a whole map. Those of a record or a component that it has lost go with that.
    pub(crate) fn put_into(&self, map: &mut Value) {
        let put = |id: &str, target: &mut Value| {
            for leaf in self.leaves.get(id).into_iter().flatten() {
                put(target, leaf);
            }
        };
        put("", map);
        if let Value::Object(root) = map
            && let Some(Value::List(records)) = root.get_mut("objects")
        {
            for record in records {
                if let Some(id) = text_of(record, "id").cloned() {
                    put(&id, record);
                }
            }
        }
    }

    fn add(&mut self, rows: &[Value]) {
        for row in rows {
            if let Some([Value::Text(id), leaf @ ..]) = row.as_list() {
                let leaves = self.leaves.entry(id.clone()).or_default();
                leaves.push(leaf.to_vec());
            }
        }
    }
}

/// One object's share of an [`Undescribed`].
#[derive(Clone, Debug, Default)]
pub struct UndescribedMembers(Vec<Leaf>);

impl UndescribedMembers {
    /// The components among them whose very type is unknown.
    pub fn components(&self) -> Vec<Component> {
        let mut whole = Value::Object(Fields::new());
        for leaf in &self.0 {
            put(&mut whole, leaf);
        }
        let list = whole.as_object().and_then(|it| it.get("components"));
        let read = |stated: &Fields| {
            let mut fields = stated.clone();
            let kind = fields.set("$type", None)?.as_text()?.clone();
            Some(Component { kind, fields })
        };
        list.into_iter()
            .flat_map(objects)
            .filter_map(read)
            .collect()
    }

    /// Puts them among the members that are described.
    pub(crate) fn put_into(&self, object: &mut serde_json::Value) {
        if !self.0.is_empty()
            && let Ok(mut whole) = Value::parse(&object.to_string())
        {
            for leaf in &self.0 {
                put(&mut whole, leaf);
            }
            if let Ok(whole) = whole.to_string().parse() {
                *object = whole;
            }
        }
    }
}

/// The pallet's entry for the map at `path`, unless all of it is described.
pub(crate) fn entry(path: &str, text: &str, registry: &Registry) -> Option<Entry> {
    let rows = find(text, registry);
    (!rows.is_empty()).then(|| Entry::encode(&entry_path(path), &Asset::Undescribed(rows)))
}

fn entry_path(map: &str) -> String {
    format!("{map}#undescribed")
}

/// A row is a record's id, and then a leaf.
fn find(text: &str, registry: &Registry) -> Vec<Value> {
    let mut finder = Finder {
        registry,
        rows: Vec::new(),
    };
    if let Ok(Value::Object(root)) = Value::parse(text) {
        for (key, value) in root.iter().filter(|(key, _)| !ROOT_KEYS.contains(&&***key)) {
            finder.section(&["".into(), key.clone().into()], key, value);
        }
        for record in root.get("objects").into_iter().flat_map(objects) {
            let own: &[_] = match record.get("$type").and_then(Value::as_str) {
                Some("boxBrush") => &["$type", "id", "size", "material"],
                Some("brush") => &["$type", "id", "material", "textureOffset", "faces"],
                Some("instance") => &["$type", "id", "source", "children"],
                Some(_) => &["$type", "id"],
                None => &[
                    "id",
                    "size",
                    "material",
                    "textureOffset",
                    "faces",
                    "source",
                    "children",
                ],
            };
            let id = record.get("id").cloned().unwrap_or_default();
            finder.entry(&[id], record, own);
        }
    }
    finder.rows
}

struct Finder<'a> {
    registry: &'a Registry,
    rows: Vec<Value>,
}

impl Finder<'_> {
    fn section(&mut self, at: &[Value], path: &str, value: &Value) {
        let sections = || self.registry.all(Category::Settings);
        let (members, below) = (value.as_object(), format!("{path}."));
        if let Some(section) = sections().find(|section| &*section.kind == path) {
            members.inspect(|members| self.fields(at, members, &section.fields));
        } else if sections().any(|section| section.kind.starts_with(&below)) {
            for (key, value) in members.into_iter().flat_map(Fields::iter) {
                match key.contains('.') {
                    true => self.note(&down(at, key.clone()), value),
                    false => self.section(&down(at, key.clone()), &format!("{below}{key}"), value),
                }
            }
        } else {
            self.note(at, value);
        }
    }

    /// A record or an override, which has the keys `own` besides those of every object.
    fn entry(&mut self, at: &[Value], entry: &Fields, own: &[&str]) {
        for (key, value) in entry.iter() {
            let (at, is_own) = (down(at, key.clone()), own.contains(&&**key));
            if &**key == "components" {
                objects(value).for_each(|component| self.component(&at, component));
            } else if &**key == "children" && is_own {
                for part in objects(value) {
                    let address = ["id", "path"];
                    self.entry(&down(&at, only(part, &address)), part, &address);
                }
            } else if !is_own && Property::from_key(key).is_none() && &**key != Tiles::KEY {
                self.note(&at, value);
            }
        }
    }

    fn component(&mut self, at: &[Value], component: &Fields) {
        let name = only(component, &["$type"]);
        let at = down(at, name.clone());
        let mut members = component.clone();
        let kind = members.set("$type", None).unwrap_or_default();
        match (self.registry).find(Category::Component, kind.as_str().unwrap_or_default()) {
            Ok(description) => self.fields(&at, &members, &description.fields),
            Err(_) => {
                self.note(&at, &name);
                self.fields(&at, &members, &[]);
            }
        }
    }

    fn fields(&mut self, at: &[Value], members: &Fields, described: &[FieldDescription]) {
        for (key, value) in members.iter() {
            let at = down(at, key.clone());
            match described.iter().find(|field| field.key == *key) {
                Some(field) => self.field(&at, &field.kind, value),
                None => self.note(&at, value),
            }
        }
    }

    fn field(&mut self, at: &[Value], kind: &FieldKind, value: &Value) {
        match (kind, value) {
            (FieldKind::Group(described), Value::Object(members)) => {
                self.fields(at, members, described);
            }
            (FieldKind::List(kind), Value::List(elements)) => {
                for (index, element) in (0u32..).zip(elements) {
                    self.field(&down(at, index), kind, element);
                }
            }
            _ => {}
        }
    }

    fn note(&mut self, at: &[Value], value: &Value) {
        self.rows.push(Value::List(down(at, value.clone())));
    }
}

/// Whether the leaf has a place in `target`. The objects on the way to it are made, but a component
/// is made only by a leaf that ends at it.
fn put(target: &mut Value, leaf: &[Value]) -> bool {
    match (target, leaf) {
        (target, [value]) => {
            *target = value.clone();
            true
        }
        (Value::Object(members), [Value::Text(key), rest @ ..]) => match members.get_mut(key) {
            Some(member) => put(member, rest),
            None => {
                let mut made = match rest.first() {
                    Some(Value::Text(_)) => Value::Object(Fields::new()),
                    _ => Value::List(Vec::new()),
                };
                put(&mut made, rest) && members.set(key, Some(made)).is_none()
            }
        },
        (Value::List(elements), [Value::Number(index), rest @ ..]) => {
            (elements.get_mut(*index as usize)).is_some_and(|element| put(element, rest))
        }
        (Value::List(elements), [step @ Value::Object(name), rest @ ..]) => {
            let found = name.iter().find_map(|(key, value)| {
                (elements.iter()).position(|element| text_of(element, key) == value.as_text())
            });
            let mut made = step.clone();
            match found {
                Some(index) => rest.len() == 1 || put(&mut elements[index], rest),
                None if rest.len() > 1 && name.get("$type").is_some() => false,
                None => {
                    let fits = put(&mut made, rest);
                    elements.extend(fits.then_some(made));
                    fits
                }
            }
        }
        _ => false,
    }
}

fn down(at: &[Value], step: impl Into<Value>) -> Vec<Value> {
    at.iter().cloned().chain([step.into()]).collect()
}

fn only(members: &Fields, keys: &[&str]) -> Value {
    let stated = |key| Some((key, members.get(key)?.as_text()?.clone().into()));
    Value::Object(keys.iter().copied().filter_map(stated).collect())
}

fn objects(list: &Value) -> impl Iterator<Item = &Fields> {
    let elements = list.as_list().into_iter().flatten();
    elements.filter_map(Value::as_object)
}

fn text_of<'a>(object: &'a Value, key: &str) -> Option<&'a Arc<str>> {
    object.as_object()?.get(key)?.as_text()
}
