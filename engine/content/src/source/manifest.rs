//! Reads `pallet.dh`.

use super::{Reading, Report, SourceText};
use crate::schema::unknown;
use crate::{Diagnostics, Registry, Value};

/// What `pallet.dh` states.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// The name before the colon in the pallet's barcodes.
    pub id: String,
    /// The pallets that it refers to, besides core.
    pub dependencies: Vec<String>,
}

/// Reads a `pallet.dh`.
pub fn read_manifest(source: &SourceText, diagnostics: &mut Diagnostics) -> Option<Manifest> {
    let mut report = Report::new(source.file(), source.text());
    let manifest = report.document("dh.pallet").map(|(fields, range)| {
        let registry = Registry::default();
        let mut reading = Reading::new("", &registry);
        let mut manifest = Manifest::default();
        if fields.get("id").is_none() {
            reading.error("this pallet has no \"id\"".into());
        }
        for (key, value) in fields.0 {
            reading.under(&key, |reading| match &*key {
                "id" => manifest.id = pallet_id(reading, value).unwrap_or_default(),
                "dependencies" => manifest.dependencies = reading.each(&key, value, pallet_id),
                _ => reading.warning(unknown("key", &key, ["id", "dependencies"])),
            });
        }
        report.settle(&mut reading, range.start, range);
        manifest
    });
    report.finish(diagnostics).and(manifest)
}

fn pallet_id(reading: &mut Reading, value: Value) -> Option<String> {
    let sound = |id: &&str| !matches!(*id, "" | "." | "..") && !id.contains([':', '/', '\\']);
    let id = value.as_str().filter(sound);
    if id.is_none() {
        reading.error(format!(
            "a pallet's id must be a name without : / or \\, not {}",
            value.summary()
        ));
    }
    id.map(str::to_owned)
}
