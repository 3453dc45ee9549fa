//! Reads a map one record at a time, then checks what its records say of each other.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reading, Reference, Report, SourceText};
use crate::jsonc::{Fault, Scanner};
use crate::schema::unknown;
use crate::{
    Component, Diagnostics, DocumentKind, Map, Record, RecordKind, Registry, Severity, Value,
};

/// Reads a map, an object or an avatar of `pallet`, and lists the assets that it names, the map it inherits included.
pub fn read_map(
    source: &SourceText,
    pallet: &str,
    registry: &Registry,
    diagnostics: &mut Diagnostics,
) -> Option<(Map, Vec<Reference>)> {
    let (map, report) = scan(source, pallet, registry);
    Some((map, report.finish(diagnostics)?))
}

pub(super) fn scan<'a>(
    source: &'a SourceText,
    pallet: &'a str,
    registry: &'a Registry,
) -> (Map, Report<'a>) {
    let mut reader = MapReader {
        reading: Reading::new(pallet, registry),
        report: Report::new(source.file(), source.text()),
        map: Map::default(),
        spans: Vec::new(),
        is_child: super::patch::is_child(source.text()),
    };
    match reader.root(&mut Scanner::new(source.text())) {
        Ok(()) => {
            reader.check_filing();
            reader.check_slots();
            super::animators::check(&reader.map, &reader.spans, &mut reader.report);
            super::brushes::check(&reader.map, &reader.spans, &mut reader.report);
            super::regions::check(&reader.map, &reader.spans, registry, &mut reader.report);
            super::terrains::check(&reader.map, &reader.spans, &mut reader.report);
            super::wires::check(&reader.map, &reader.spans, registry, &mut reader.report);
        }
        Err(fault) => reader.report.fault(fault),
    }
    reader.map.records.shrink_to_fit();
    (reader.map, reader.report)
}

struct MapReader<'a> {
    reading: Reading<'a>,
    report: Report<'a>,
    map: Map,
    /// Where each record lies.
    spans: Vec<Range<usize>>,
    is_child: bool,
}

impl MapReader<'_> {
    fn root(&mut self, scanner: &mut Scanner) -> Result<(), Fault> {
        let mut seen = FxHashSet::default();
        scanner.members(|scanner, key, start| {
            if !seen.insert(key.to_owned()) {
                self.report
                    .add(Severity::Error, start, format!("\"{key}\" is stated twice"));
            }
            if key == "objects" {
                return scanner.elements(|scanner| self.record(scanner));
            }
            let Some((value, range)) = self.report.value(scanner)? else {
                return Ok(());
            };
            if key == "inherits" {
                let kind = (value.as_str().and_then(DocumentKind::of_path))
                    .or(self.report.document_kind())
                    .unwrap_or(DocumentKind::Map);
                self.map.inherits = self.reading.reference(key, &value, Some(kind.extension()));
            } else if !self.report.document_preamble(key, &value, range.start) {
                self.reading.setting(key, value, &mut self.map.settings);
            }
            self.report.settle(&mut self.reading, start, range);
            Ok(())
        })?;
        scanner.finish()
    }

    fn record(&mut self, scanner: &mut Scanner) -> Result<(), Fault> {
        if let Some((value, range)) = self.report.value(scanner)? {
            let record = if self.is_child {
                let (record, patch) = self.reading.patch(value).unzip();
                self.map.patches.extend(patch);
                record
            } else {
                let record = self.reading.record(value);
                record.inspect(|record| self.warn_of_removals(record))
            };
            if let Some(record) = record {
                self.map.records.push(record);
                self.spans.push(range.clone());
            }
            self.report.settle(&mut self.reading, range.start, range);
        }
        Ok(())
    }

    /// In a map that inherits nothing, only a part has components to lose.
    fn warn_of_removals(&mut self, record: &Record) {
        let components = record.properties.components.iter();
        for removal in components.filter(|each| each.is_removal()) {
            let message = format!(
                "there is no {} to remove: \"{}\" applies only to a part or an inherited record",
                removal.kind,
                Component::REMOVED
            );
            (self.reading).under(&"components".into(), |this| this.warning(message));
        }
    }

    /// Ids are unique, parents exist, and nothing is filed under itself.
    fn check_filing(&mut self) {
        let Self {
            map, spans, report, ..
        } = self;
        let mut indices =
            FxHashMap::with_capacity_and_hasher(map.records.len(), Default::default());
        for (index, record) in map.records.iter().enumerate() {
            let first = *indices.entry(record.id.as_str()).or_insert(index);
            if first != index {
                let (line, _) = report.line(spans[first].start);
                let message = format!("the id \"{}\" is already used on line {line}", record.id);
                report.add_at_member(Severity::Error, spans[index].clone(), "id", message);
            }
        }
        // A part stands for its instance: only the model knows whether the part exists.
        let find = |id: &str| {
            let prefixes = id
                .match_indices('/')
                .filter_map(|(end, _)| indices.get(&id[..end]));
            let mut instances =
                prefixes.filter(|&&index| map.records[index].kind == RecordKind::Instance);
            indices.get(id).or_else(|| instances.next()).copied()
        };
        let mut reached_from = vec![usize::MAX; map.records.len()];
        for start in 0..map.records.len() {
            let mut index = start;
            while reached_from[index] == usize::MAX {
                reached_from[index] = start;
                let record = &map.records[index];
                let Some(parent) = &record.properties.parent else {
                    break;
                };
                let (severity, message) = match find(parent) {
                    Some(next) if reached_from[next] != start => {
                        index = next;
                        continue;
                    }
                    Some(_) => (
                        Severity::Error,
                        format!(
                            "\"{}\" is filed under itself, through \"{parent}\"",
                            record.id
                        ),
                    ),
                    None if map.inherits.is_some() => break,
                    None => (
                        Severity::Warning,
                        format!("no record has the id \"{parent}\""),
                    ),
                };
                report.add_at_member(severity, spans[index].clone(), "parent", message);
            }
        }
    }

    /// Warns once of each slot that boxes or brushes wear and the table lacks.
    fn check_slots(&mut self) {
        let Self {
            map, spans, report, ..
        } = self;
        if map.inherits.is_some() || report.failed() {
            return;
        }
        let mut missing = FxHashSet::default();
        for (record, span) in map.records.iter().zip(spans) {
            let shapes = RecordKind::ALL.into_iter().filter_map(RecordKind::shape);
            let wearers =
                (shapes.filter_map(|kind| record.properties.stated(kind))).flat_map(|shape| {
                    let faces = shape
                        .get("faces")
                        .and_then(Value::as_list)
                        .unwrap_or_default();
                    faces
                        .iter()
                        .filter_map(Value::as_object)
                        .chain([&shape.fields])
                });
            let worn = wearers.filter_map(|wearer| wearer.get("material")?.as_str());
            for slot in
                worn.filter(|slot| map.settings.slot(slot).is_none() && missing.insert(*slot))
            {
                let message = unknown(
                    "material slot",
                    slot,
                    map.settings.slots().map(|(name, _)| &**name),
                );
                report.add_at_member(Severity::Warning, span.clone(), "material", message);
            }
        }
    }
}
