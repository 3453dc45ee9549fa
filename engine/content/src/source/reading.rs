//! Checks values against their descriptions, noting each finding by its path.
//!
//! Paths become lines and columns only afterwards, so a sound record is never parsed for its spans.

use std::sync::Arc;

use crate::jsonc::Step;
use crate::schema::unknown;
use crate::{
    Barcode, Category, FieldDescription, FieldKind, Fields, Registry, Settings, Severity, Value,
};

/// Something wrong with a value.
pub(crate) struct Problem {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    /// Innermost first.
    pub(super) path: Vec<Step>,
}

/// What is known while values of one pallet are read, and what has been found in them.
pub(crate) struct Reading<'a> {
    pallet: &'a str,
    pub(super) registry: &'a Registry,
    pub(crate) problems: Vec<Problem>,
    pub(super) references: Vec<(Barcode, Vec<Step>)>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(pallet: &'a str, registry: &'a Registry) -> Self {
        Self {
            pallet,
            registry,
            problems: Vec::new(),
            references: Vec::new(),
        }
    }

    /// Reads a member of a map's root other than `objects` into `settings`.
    pub(crate) fn setting(&mut self, key: &str, value: Value, settings: &mut Settings) {
        if key != "materials" {
            return self.section(key, value, settings);
        }
        for (slot, value) in self.object(key, value).0 {
            if let Some(material) =
                self.under(&slot, |this| this.reference(&slot, &value, Some("dh-mat")))
            {
                settings.slots.insert(slot, material);
            }
        }
    }

    pub(super) fn error(&mut self, message: String) {
        self.note(Severity::Error, message);
    }

    pub(super) fn warning(&mut self, message: String) {
        self.note(Severity::Warning, message);
    }

    /// Runs `read` on the member `key` of the value being read.
    pub(super) fn under<Read>(
        &mut self,
        key: &Arc<str>,
        read: impl FnOnce(&mut Self) -> Read,
    ) -> Read {
        self.within(|| Step::Key(key.clone()), read)
    }

    /// Runs `read` on each element of a list, keeping those that it accepts.
    pub(super) fn each<Read>(
        &mut self,
        key: &str,
        value: Value,
        mut read: impl FnMut(&mut Self, Value) -> Option<Read>,
    ) -> Vec<Read> {
        let Value::List(elements) = value else {
            self.error(format!("\"{key}\" must be a list, not {}", value.summary()));
            return Vec::new();
        };
        let mut accepted = Vec::with_capacity(elements.len());
        for (index, element) in elements.into_iter().enumerate() {
            accepted.extend(self.within(|| Step::Index(index), |this| read(this, element)));
        }
        accepted
    }

    pub(super) fn object(&mut self, key: &str, value: Value) -> Fields {
        match value {
            Value::Object(fields) => return fields,
            Value::Null => {}
            _ => self.error(format!(
                "\"{key}\" must be an object, not {}",
                value.summary()
            )),
        }
        Fields::new()
    }

    pub(super) fn text(&mut self, key: &str, value: &Value) -> Option<Arc<str>> {
        let text = value.as_text().filter(|text| !text.is_empty());
        if text.is_none() {
            self.error(format!(
                "\"{key}\" must be some text, not {}",
                value.summary()
            ));
        }
        text.cloned()
    }

    /// Reads a reference to an asset, which may leave off `extension`.
    pub(super) fn reference(
        &mut self,
        key: &str,
        value: &Value,
        extension: Option<&str>,
    ) -> Option<Barcode> {
        let parsed = Barcode::parse(&self.text(key, value)?, self.pallet);
        let mut barcode = parsed.map_err(|why| self.error(why)).ok()?;
        if let Some(extension) = extension.filter(|_| !barcode.path().contains('#')) {
            barcode = barcode.with_extension(extension);
        }
        self.references.push((barcode.clone(), Vec::new()));
        Some(barcode)
    }

    /// Keeps the members that are described and sound. `null` is the same as not stated.
    pub(super) fn fields(&mut self, described: &[FieldDescription], mut fields: Fields) -> Fields {
        fields.0.retain_mut(|(key, value)| {
            self.under(key, |this| {
                let Some(field) = described.iter().find(|field| field.key == *key) else {
                    this.warning(unknown(
                        "key",
                        key,
                        described.iter().map(|field| &*field.key),
                    ));
                    return false;
                };
                if field.is_emptied_by(value) {
                    return true;
                }
                let stated = Some(std::mem::take(value)).filter(|value| *value != Value::Null);
                let read = stated.and_then(|stated| this.field(key, &field.kind, stated));
                read.map(|read| *value = read).is_some()
            })
        });
        fields.0.shrink_to_fit();
        fields
    }

    pub(super) fn field(&mut self, key: &str, kind: &FieldKind, value: Value) -> Option<Value> {
        match (kind, value) {
            (FieldKind::Asset, value) => self.reference(key, &value, None).map(Value::from),
            (FieldKind::Group(described), Value::Object(fields)) => {
                Some(Value::Object(self.fields(described, fields)))
            }
            (FieldKind::List(kind), list @ Value::List(_)) => {
                Some(Value::List(self.each(key, list, |this, element| {
                    this.field(key, kind, element)
                })))
            }
            (_, value) => match kind.check(&value) {
                Ok(()) => Some(value),
                Err(why) => {
                    self.error(format!("\"{key}\" {why}"));
                    None
                }
            },
        }
    }

    /// Reads the section at `path`, or the object that holds sections below it.
    fn section(&mut self, path: &str, value: Value, settings: &mut Settings) {
        let registry = self.registry;
        let sections = || registry.all(Category::Settings);
        if let Some(description) = sections().find(|section| &*section.kind == path) {
            let stated = self.object(path, value);
            let mut fields = self.fields(&description.fields, stated);
            fields.prune();
            if !fields.is_empty() {
                settings.sections.insert(description.kind.clone(), fields);
            }
        } else if sections().any(|section| section.kind.starts_with(&format!("{path}."))) {
            for (key, value) in self.object(path, value).0 {
                self.under(&key, |this| match key.contains('.') {
                    true => this.warning(unknown("key", &key, [])),
                    false => this.section(&format!("{path}.{key}"), value, settings),
                });
            }
        } else {
            let (above, key) = path.split_at(path.rfind('.').map_or(0, |dot| dot + 1));
            let siblings = sections()
                .filter_map(|section| section.kind.strip_prefix(above)?.split('.').next());
            let root = ["$type", "version", "inherits", "materials", "objects"];
            let root = root.into_iter().filter(|_| above.is_empty());
            self.warning(unknown("key", key, siblings.chain(root)));
        }
    }

    fn within<Read>(
        &mut self,
        step: impl Fn() -> Step,
        read: impl FnOnce(&mut Self) -> Read,
    ) -> Read {
        let (problems, references) = (self.problems.len(), self.references.len());
        let read = read(self);
        for problem in &mut self.problems[problems..] {
            problem.path.push(step());
        }
        for (_, path) in &mut self.references[references..] {
            path.push(step());
        }
        read
    }

    fn note(&mut self, severity: Severity, message: String) {
        let path = Vec::new();
        self.problems.push(Problem {
            severity,
            message,
            path,
        });
    }
}
