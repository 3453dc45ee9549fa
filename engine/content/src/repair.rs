//! Mends a map in which records share an id, as one does after a block of it was pasted twice.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::jsonc::{Node, Scanner};
use crate::source::{SourceText, read_text};
use crate::splice::{Splicer, Style};
use crate::{Diagnostic, Diagnostics, Fields, ObjectId, Value, write_atomically};

/// Writes [`repair_map`] over a file. There is nothing if it has no twins, or cannot be read or written.
pub fn repair_map_file(file: &Path) -> Option<Diagnostics> {
    let (text, said) = repair_map(&read_text(file).ok()?)?;
    write_atomically(file, text.as_bytes()).ok()?;
    Some(said)
}

/// The map's text with a fresh id and a name of its own for each later twin, and a warning that
/// says so for each. No other byte differs. There is nothing for a map that has no twins, or that
/// is not JSON.
pub fn repair_map(source: &SourceText) -> Option<(String, Diagnostics)> {
    let text = source.text();
    let records = records(text)?;
    let word = |fields: &Fields, key| Some(fields.get(key)?.as_str()?.to_owned());
    let shown = |fields: &Fields| word(fields, "name").or_else(|| word(fields, "id"));
    let mut names: FxHashSet<_> = records.iter().filter_map(|(_, it)| shown(it)).collect();
    let (mut ids, mut earlier_names) = (FxHashSet::default(), FxHashSet::default());
    let (mut splicer, mut said) = (None, Diagnostics::new());
    let (mut line, mut counted) = (1, 0);
    for (range, fields) in &records {
        let (Some(id), Some(mut name)) = (word(fields, "id"), shown(fields)) else {
            continue;
        };
        let shares_name = !earlier_names.insert(name.clone());
        if ids.insert(id.clone()) {
            continue;
        }
        if shares_name {
            let mut numbered = (2..).map(|number| format!("{name} {number}"));
            name = numbered.find(|candidate| names.insert(candidate.clone()))?;
        }
        let fresh = ObjectId::mint();
        let node = Node::parse(text, range.clone()).ok()?;
        splicer
            .get_or_insert_with(|| Splicer::new(text, Style::of(text, &node, &[])))
            .change(
                &node,
                &Value::Object(fields.clone()),
                &Value::Object(renamed(fields, &fresh, &name)),
            );
        line += text[counted..range.start].matches('\n').count() as u32;
        counted = range.start;
        let message = format!(
            "repaired: the id \"{id}\" was used already, so this record is now \"{name}\", with \
             the id \"{fresh}\""
        );
        said.push(Diagnostic::warning(source.file(), message).at_line(line));
    }
    Some((splicer?.pieces().concat(), said))
}

/// Each entry of `objects`, and where it lies.
fn records(text: &str) -> Option<Vec<(Range<usize>, Fields)>> {
    let (mut scanner, mut records) = (Scanner::new(text), Vec::new());
    let scanned = scanner.members(|scanner, key, _| {
        if key != "objects" {
            return scanner.skip();
        }
        scanner.elements(|scanner| {
            scanner.peek();
            let start = scanner.offset();
            if let Value::Object(fields) = scanner.value()? {
                records.push((start..scanner.offset(), fields));
            }
            Ok(())
        })
    });
    scanned.and_then(|()| scanner.finish()).ok()?;
    scanner.take_flaws().is_empty().then_some(records)
}

/// A record that had no name was shown by its id, so it gets one, right after the id.
fn renamed(fields: &Fields, id: &ObjectId, name: &str) -> Fields {
    let mut members = Vec::new();
    for (key, value) in fields.iter() {
        members.push(match &**key {
            "id" => ("id", id.clone().into()),
            "name" => ("name", name.into()),
            key => (key, value.clone()),
        });
        if &**key == "id" && fields.get("name").is_none() {
            members.push(("name", name.into()));
        }
    }
    members.into_iter().collect()
}
