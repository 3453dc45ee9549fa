//! Reads a material.

use super::{Reading, Reference, Report, SourceText};
use crate::{Described, Diagnostics, Fields, Material, Registry, Value};

/// Reads a `.dh-mat` of `pallet`, as the fields that it states and the assets that it names.
pub fn read_material(
    source: &SourceText,
    pallet: &str,
    registry: &Registry,
    diagnostics: &mut Diagnostics,
) -> Option<(Fields, Vec<Reference>)> {
    let (material, report) = scan(source, pallet, registry);
    material.zip(report.finish(diagnostics))
}

pub(super) fn scan<'a>(
    source: &'a SourceText,
    pallet: &str,
    registry: &Registry,
) -> (Option<Fields>, Report<'a>) {
    let mut report = Report::new(source.file(), source.text());
    let material = report.document(Material::KIND).map(|(mut fields, range)| {
        if let Some(base) = fields.get_mut("inherits") {
            Material::complete_base(base, pallet);
        }
        let mut reading = Reading::new(pallet, registry);
        let mut fields = reading.fields(&Material::description().fields, fields);
        fields.prune();
        let decals = fields.get("decals").and_then(Value::as_list);
        if decals.is_some_and(|decals| decals.len() > Material::MOST_DECALS) {
            let message = format!("a material has at most {} decals", Material::MOST_DECALS);
            reading.under(&"decals".into(), |this| this.error(message));
        }
        report.settle(&mut reading, range.start, range);
        fields
    });
    (material, report)
}
