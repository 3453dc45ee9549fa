//! Writes a material's fields, and a pallet's dependencies, into their small files.

use std::sync::Arc;

use super::settings::put;
use super::spelling::Spelling;
use super::{Clash, SaveError};
use crate::jsonc::{Fault, Node, Scanner};
use crate::source::{SourceText, read_manifest, read_material};
use crate::splice::{Splicer, Style};
use crate::{Described, Diagnostic, Diagnostics, Fields, Material, Registry, SettingChange, Value};

const BLANK: &str = "{\n  \"$type\": \"dh.material\",\n}\n";

/// The text of a material of `pallet` with `changes` in it, and every other byte as it was.
///
/// A field that holds neither its `before` nor its `after` is a clash, whose subject is its path.
pub fn splice_material(
    source: &SourceText,
    pallet: &str,
    changes: &[SettingChange],
) -> Result<String, SaveError> {
    let (registry, mut problems) = (&Registry::default(), Diagnostics::new());
    let (held, _) = read_material(source, pallet, registry, &mut problems).ok_or(problems)?;
    let unwritten = || (changes.iter()).filter(|it| held.at(&it.path) != it.after.as_ref());
    let clashes: Vec<Clash> = unwritten()
        .filter(|change| held.at(&change.path) != change.before.as_ref())
        .map(|change| Clash {
            subject: change.path.to_string(),
            property: None,
        })
        .collect();
    if !clashes.is_empty() {
        let file = source.file().into();
        return Err(SaveError::Clash { file, clashes });
    }
    let (spelling, description) = (Spelling { pallet, registry }, Material::description());
    Ok(edit_document(source, |fields, root| {
        for SettingChange { path, after, .. } in unwritten() {
            let spelled = (after.as_ref()).map(|value| match description.field(path) {
                Some(field) => spelling.value(&field.kind, value),
                None => value.clone(),
            });
            let keys: Vec<&str> = path.split('.').collect();
            put(fields, &keys, spelled, Some(root), source.text());
        }
    })?)
}

/// The text of a new material of `pallet` that states these fields.
pub fn material_text(pallet: &str, fields: &Fields) -> String {
    let change = |path: Arc<str>| SettingChange {
        before: None,
        after: fields.at(&path).cloned(),
        path,
    };
    let changes: Vec<_> = fields.paths().into_iter().map(change).collect();
    splice_material(&SourceText::new("", BLANK), pallet, &changes)
        .expect("a blank material reads, and states nothing to clash with")
}

/// The text of a `pallet.dh` with more dependencies after those that it has.
pub fn splice_dependencies(source: &SourceText, more: &[String]) -> Result<String, Diagnostics> {
    let mut problems = Diagnostics::new();
    let manifest = read_manifest(source, &mut problems).ok_or(problems)?;
    let all = manifest.dependencies.iter().chain(more);
    let list = Value::List(all.map(|id| id.as_str().into()).collect());
    Ok(edit_document(source, |fields, _| {
        fields.set("dependencies", Some(list));
    })?)
}

pub(super) fn edit_document(
    source: &SourceText,
    edit: impl FnOnce(&mut Fields, &Node),
) -> Result<String, Diagnostic> {
    let text = source.text();
    let unreadable = |fault: Fault| Diagnostic::error(source.file(), fault.message);
    let mut scanner = Scanner::new(text);
    scanner.peek();
    let start = scanner.offset();
    let old = scanner.value().map_err(unreadable)?;
    let root = Node::parse(text, start..scanner.offset()).map_err(unreadable)?;
    let mut fields = old.as_object().cloned().unwrap_or_default();
    edit(&mut fields, &root);
    let mut splicer = Splicer::new(text, Style::of(text, &root, &[]));
    splicer.change(&root, &old, &Value::Object(fields));
    Ok(splicer.pieces().concat())
}
