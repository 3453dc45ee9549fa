//! Reads a material.

use super::{Reading, Reference, Report, SourceText};
use crate::{Described, Diagnostics, Material, Registry};

/// Reads a `.dh-mat` of `pallet`, and lists the pictures that it names.
pub fn read_material(
    source: &SourceText,
    pallet: &str,
    registry: &Registry,
    diagnostics: &mut Diagnostics,
) -> Option<(Material, Vec<Reference>)> {
    let (material, report) = scan(source, pallet, registry);
    material.zip(report.finish(diagnostics))
}

pub(super) fn scan<'a>(
    source: &'a SourceText,
    pallet: &str,
    registry: &Registry,
) -> (Option<Material>, Report<'a>) {
    let mut report = Report::new(source.file(), source.text());
    let material = report.document(Material::KIND).map(|(fields, range)| {
        let mut reading = Reading::new(pallet, registry);
        let fields = reading.fields(&Material::description().fields, fields);
        report.settle(&mut reading, range.start, range);
        Material::from_fields(&fields)
    });
    (material, report)
}
