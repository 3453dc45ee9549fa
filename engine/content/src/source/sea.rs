//! Reads a sea state.

use super::{Reading, Report, SourceText};
use crate::{Described, Diagnostics, Fields, Registry, SeaState};

/// Reads a `.dh-sea`, as the fields that it states.
pub fn read_sea(source: &SourceText, diagnostics: &mut Diagnostics) -> Option<Fields> {
    let mut report = Report::new(source.file(), source.text());
    let registry = Registry::default();
    let sea = report.document(SeaState::KIND).map(|(fields, range)| {
        let mut reading = Reading::new("", &registry);
        let fields = reading.fields(&SeaState::description().fields, fields);
        report.settle(&mut reading, range.start, range);
        fields
    });
    report.finish(diagnostics).and(sea)
}
