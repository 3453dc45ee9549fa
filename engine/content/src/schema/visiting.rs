//! Finds the assets, objects and slots that a value names, by its description.

use std::sync::Arc;

use crate::{Barcode, Component, FieldDescription, FieldKind, Fields, Record, Registry, Value};

/// Is shown each asset that something names, after the path of the field, and may replace it.
pub type AssetVisitor<'a> = &'a mut dyn FnMut(&str, &mut Barcode);

impl FieldKind {
    /// Makes each asset that `value` names a whole barcode, as `resolve` gives it.
    pub fn resolve_assets(
        &self,
        value: &mut Value,
        resolve: &impl Fn(&str) -> Result<Barcode, String>,
    ) -> Result<(), String> {
        let mut refusal = None;
        self.visit_texts(
            &Self::Asset,
            "",
            value,
            &mut |_, text| match resolve(text) {
                _ if text.is_empty() => {}
                Ok(barcode) => *text = barcode.to_string().into(),
                Err(why) => drop(refusal.get_or_insert(why)),
            },
        );
        refusal.map_or(Ok(()), Err)
    }

    /// Visits the assets in a value of this kind, which stands at `path`.
    pub fn visit_assets(&self, path: &str, value: &mut Value, visit: AssetVisitor) {
        self.visit_texts(&Self::Asset, path, value, &mut |path, text| {
            if let Ok(mut barcode) = Barcode::parse(text, "") {
                visit(path, &mut barcode);
                *text = barcode.as_str().into();
            }
        });
    }

    /// The same, where nothing is to change.
    pub fn each_asset(&self, path: &str, value: &Value, visit: &mut impl FnMut(&str, Barcode)) {
        if self.holds(&Self::Asset) {
            self.visit_assets(path, &mut value.clone(), &mut |path, it| {
                visit(path, it.clone())
            });
        }
    }

    /// Visits each text of the kind `wanted`, in groups and lists too, after the path of its field.
    fn visit_texts(
        &self,
        wanted: &Self,
        path: &str,
        value: &mut Value,
        visit: &mut dyn FnMut(&str, &mut Arc<str>),
    ) {
        match (self, value) {
            (_, Value::Text(text)) if self == wanted => visit(path, text),
            (Self::List(kind), Value::List(elements)) if kind.holds(wanted) => {
                (elements.iter_mut()).for_each(|it| kind.visit_texts(wanted, path, it, visit));
            }
            (Self::Group(fields), Value::Object(members)) => {
                for field in fields.iter().filter(|it| it.kind.holds(wanted)) {
                    if let Some(member) = members.get_mut(&field.key) {
                        let path = format!("{path}.{}", field.key);
                        field.kind.visit_texts(wanted, &path, member, visit);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether a value of this kind can have one of that in it. Most cannot, and are passed over whole.
    fn holds(&self, wanted: &Self) -> bool {
        match self {
            Self::List(kind) => kind.holds(wanted),
            Self::Group(fields) => fields.iter().any(|it| it.kind.holds(wanted)),
            _ => self == wanted,
        }
    }
}

impl Registry {
    /// Visits the assets in the fields of a component or a material.
    pub fn visit_fields(&self, kind: &str, fields: &mut Fields, visit: AssetVisitor) {
        self.visit_stated(kind, fields, |field, value| {
            field.kind.visit_assets(&field.key, value, visit);
        });
    }

    /// Visits the assets in the value of a map's setting.
    pub fn visit_setting(&self, path: &str, value: &mut Value, visit: AssetVisitor) {
        if path.starts_with("materials.") {
            FieldKind::Asset.visit_assets(path, value, visit);
        } else if let Some(field) = self.setting(path).ok().and_then(|(it, key)| it.field(key)) {
            field.kind.visit_assets(path, value, visit);
        }
    }

    /// Visits the assets that a record and its overrides name.
    pub fn visit_record(&self, record: &mut Record, visit: AssetVisitor) {
        if let Some(source) = &mut record.source {
            visit("source", source);
        }
        let overridden = record.overrides.iter_mut().map(|it| &mut it.properties);
        for properties in overridden.chain([&mut record.properties]) {
            for component in &mut properties.components {
                self.visit_fields(&component.kind, &mut component.fields, visit);
            }
        }
    }

    /// Visits every stated field of one kind that holds text, in groups and lists too.
    pub fn visit_texts(
        &self,
        components: &mut [Component],
        wanted: &FieldKind,
        visit: &mut dyn FnMut(&mut Arc<str>),
    ) {
        for component in components {
            self.visit_stated(&component.kind, &mut component.fields, |field, value| {
                (field.kind).visit_texts(wanted, "", value, &mut |_, text| visit(text));
            });
        }
    }

    fn visit_stated(
        &self,
        kind: &str,
        fields: &mut Fields,
        mut visit: impl FnMut(&FieldDescription, &mut Value),
    ) {
        for field in self.get(kind).into_iter().flat_map(|it| &it.fields) {
            if let Some(value) = fields.get_mut(&field.key) {
                visit(field, value);
            }
        }
    }
}
