//! Finds a map's records in one pass that checks the file's syntax and builds none of them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::jsonc::{Fault, Node, Scanner};
use crate::source::Report;
use crate::{Changes, Fields, Place, Severity, Value};

/// A map's root in detail, and where its records lie.
pub(super) struct Outline<'a> {
    /// Its `objects` has no children here.
    pub(super) root: Node,
    /// What the root reads as, with `null` for its `objects`.
    pub(super) members: Fields,
    pub(super) records: Vec<Range<usize>>,
    /// The index of each record that the changes name.
    indices: FxHashMap<&'a str, Option<usize>>,
    /// Those ids in quotes, if a record that spells none of them may be passed unchecked.
    sought: Option<Vec<String>>,
}

/// Searching a record for more ids than this takes longer than scanning it.
const FEW_IDS: usize = 8;

impl<'a> Outline<'a> {
    /// `is_sound` says that this very text has been read before, and had no error.
    pub(super) fn scan(
        text: &str,
        is_sound: bool,
        changes: &'a Changes,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        let mut outline = Self {
            root: Node::default(),
            members: Fields::new(),
            records: Vec::new(),
            indices: FxHashMap::default(),
            sought: None,
        };
        for change in &changes.records {
            let records = change.before.iter().chain(&change.after);
            outline
                .indices
                .extend(records.map(|record| (record.id.as_str(), None)));
            if let Some(Place::After(id)) = &change.follows {
                outline.indices.insert(id, None);
            }
        }
        if is_sound && outline.indices.len() <= FEW_IDS {
            let quoted = outline.indices.keys().map(|id| format!("\"{id}\""));
            outline.sought = Some(quoted.collect());
        }
        let mut scanner = Scanner::new(text);
        scanner.peek();
        let start = scanner.offset();
        scanner.members(|scanner, key, start| {
            let mut node = Node::default();
            let mut value = Value::Null;
            if key == "objects" {
                let open = scanner.offset();
                scanner.elements(|scanner| outline.record(scanner, report))?;
                node.value = open..scanner.offset();
            } else if let Some((read, range)) = report.value(scanner)? {
                report.document_preamble(key, &read, range.start);
                (node, value) = (Node::parse(text, range)?, read);
            }
            if outline.members.set(key, Some(value)).is_some() {
                report.add(Severity::Error, start, format!("\"{key}\" is stated twice"));
            }
            (node.key, node.start) = (Some(key.into()), start);
            outline.root.children.push(node);
            Ok(())
        })?;
        (outline.root.start, outline.root.value) = (start, start..scanner.offset());
        scanner.finish()?;
        Ok(outline)
    }

    /// The index of a record that the changes name, if the file has it.
    pub(super) fn index(&self, id: &str) -> Option<usize> {
        *self.indices.get(id)?
    }

    /// The indices of all such records, in no order.
    pub(super) fn named(&self) -> impl Iterator<Item = usize> {
        self.indices.values().flatten().copied()
    }

    fn record(&mut self, scanner: &mut Scanner, report: &mut Report) -> Result<(), Fault> {
        let start = scanner.offset();
        if let Some(ids) = &self.sought
            && scanner.skim(|record| !ids.iter().any(|id| record.contains(id.as_str())))
        {
            self.records.push(start..scanner.offset());
            return Ok(());
        }
        scanner.members(|scanner, key, _| {
            if key != "id" || scanner.peek() != b'"' {
                return scanner.skip();
            }
            let id = scanner.string()?;
            if let Some(index) = self.indices.get_mut(&*id)
                && index.replace(self.records.len()).is_some()
            {
                report.add(
                    Severity::Error,
                    start,
                    format!("the id \"{id}\" is used twice"),
                );
            }
            Ok(())
        })?;
        self.records.push(start..scanner.offset());
        Ok(())
    }
}
