//! Reads `pallet.dh`.

use super::{Reading, Reference, Report, SourceText};
use crate::jsonc::Node;
use crate::schema::unknown;
use crate::{Description, Diagnostics, Registry, Value};

/// What `pallet.dh` states.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Manifest {
    /// The name before the colon in the pallet's barcodes.
    pub id: String,
    /// The pallets that it refers to, besides core.
    pub dependencies: Vec<String>,
    /// The components that it declares.
    pub components: Vec<Declaration>,
    /// The assets that their defaults name.
    pub references: Vec<Reference>,
}

/// A component that a pallet declares.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Declaration {
    /// What it is made of.
    pub description: Description,
    /// The line of its name, from 1.
    pub line: u32,
}

/// Reads a `pallet.dh`.
pub fn read_manifest(source: &SourceText, diagnostics: &mut Diagnostics) -> Option<Manifest> {
    let mut report = Report::new(source.file(), source.text());
    let manifest = report.document("dh.pallet").map(|(fields, range)| {
        let registry = Registry::default();
        // A pallet with no id is refused for that, and not again for each path in a default.
        let id = fields.get("id").and_then(Value::as_str).unwrap_or("?");
        let id = id.to_owned();
        let mut reading = Reading::new(&id, &registry);
        let mut manifest = Manifest::default();
        let mut declared = Vec::new();
        if fields.get("id").is_none() {
            reading.error("this pallet has no \"id\"".into());
        }
        for (key, value) in fields.0 {
            reading.under(&key, |reading| match &*key {
                "id" => manifest.id = pallet_id(reading, value).unwrap_or_default(),
                "dependencies" => manifest.dependencies = reading.each(&key, value, pallet_id),
                "components" => declared = reading.declarations(value),
                _ => reading.warning(unknown("key", &key, ["id", "dependencies", "components"])),
            });
        }
        let root = Node::parse(source.text(), range.clone()).unwrap_or_default();
        let nodes = root.member("components").map_or(&[][..], |it| &it.children);
        let mut starts = nodes.iter().map(|node| node.start);
        let place = |description| Declaration {
            description,
            line: report.line(starts.next().unwrap_or(range.start)).0,
        };
        manifest.components = declared.into_iter().map(place).collect();
        report.settle(&mut reading, range.start, range);
        manifest
    });
    let references = report.finish(diagnostics)?;
    Some(Manifest {
        references,
        ..manifest?
    })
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
