//! Writes a setting into the nested objects of a map's root.

use super::spelling::Spelling;
use crate::jsonc::Node;
use crate::{FieldKind, Fields, SettingChange, Value};

/// The keys that lead to a setting, and its new value as a file spells it.
pub(super) fn spell<'a>(
    spelling: Spelling,
    change: &'a SettingChange,
) -> (Vec<&'a str>, Option<Value>) {
    let after = change.after.as_ref();
    if let Some(slot) = change.path.strip_prefix("materials.") {
        return (
            vec!["materials", slot],
            after.map(|value| spelling.value(&FieldKind::Asset, value)),
        );
    }
    let described = spelling.registry.setting(&change.path);
    let (section, key) = described.map_or(("", ""), |(section, key)| (&*section.kind, key));
    (
        change.path.split('.').collect(),
        after.map(|value| spelling.field(section, key, value)),
    )
}

/// Makes the objects along `keys` as needed, and drops those left with no member and no comment.
pub(super) fn put(
    fields: &mut Fields,
    keys: &[&str],
    value: Option<Value>,
    node: Option<&Node>,
    text: &str,
) {
    let [key, deeper @ ..] = keys else { return };
    if deeper.is_empty() {
        fields.set(key, value);
        return;
    }
    let node = node.and_then(|node| node.member(key));
    let mut inner = fields
        .get(key)
        .and_then(Value::as_object)
        .cloned()
        .unwrap_or_default();
    put(&mut inner, deeper, value, node, text);
    let wanted = !inner.is_empty() || node.is_some_and(|node| node.has_comment(text));
    fields.set(key, wanted.then_some(Value::Object(inner)));
}
