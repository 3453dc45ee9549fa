//! Reads a record of a map that inherits another, where it may state only its differences.

use super::Reading;
use crate::jsonc::Scanner;
use crate::{Fields, Patch, Property, Record, RecordKind, Value};

/// Whether a map's root has an `inherits`, which may come after its records.
pub(super) fn is_child(text: &str) -> bool {
    let mut found = false;
    if text.contains("\"inherits\"") {
        // The reading proper meets any syntax error again, and reports it.
        let _ = Scanner::new(text).members(|scanner, key, _| {
            found |= key == "inherits" && scanner.peek() == b'"';
            scanner.skip()
        });
    }
    found
}

impl Reading<'_> {
    /// Reads a record that may have `removed`, and may lack its `$type` or its `source`.
    pub(crate) fn patch(&mut self, mut value: Value) -> Option<(Record, Patch)> {
        let (mut patch, mut removed) = (Patch::default(), None);
        if let Value::Object(fields) = &mut value {
            let children = fields.get("children").and_then(Value::as_list);
            let children = children.unwrap_or_default().iter().enumerate();
            let parts = children.filter_map(|(index, it)| Some((Some(index), it.as_object()?)));
            for (part, entry) in [(None, &*fields)].into_iter().chain(parts) {
                let spelled = Property::PLAIN.into_iter();
                let spelled = spelled.filter(|property| states(entry, property.key()));
                patch.spelled.extend(spelled.map(|it| (part, it)));
            }
            removed = fields.set("removed", None).filter(|it| *it != Value::Null);
            if !states(fields, "$type") {
                patch.is_partial = true;
                fields.set(
                    "$type",
                    Some(RecordKind::implied_by(fields).as_str().into()),
                );
            }
        }
        let mut record = self.record_needing(value, &["id"])?;
        if let Err(why) = record.properties.set(&Property::Removed, removed) {
            self.under(&"removed".into(), |this| this.error(why));
        }
        patch.is_partial |= record.kind == RecordKind::Instance && record.source.is_none();
        Some((record, patch))
    }
}

fn states(fields: &Fields, key: &str) -> bool {
    fields.get(key).is_some_and(|value| *value != Value::Null)
}
