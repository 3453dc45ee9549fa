//! Finds the same part among the overrides of another version of its instance.

use dh_content::{Override, Properties, Record};

/// The override among those of `versions` that `subject` means. A record's own id means none.
pub(super) fn named<'a>(
    versions: impl IntoIterator<Item = &'a Record>,
    subject: &str,
) -> Option<&'a Override> {
    versions.into_iter().find_map(|record| {
        let name = subject.get(record.id.len() + 1..)?;
        let mut entries = record.overrides.iter();
        entries.find(|entry| *entry.path == *name || *entry.id == *name)
    })
}

/// What `record` states about `part`, or else about itself.
pub(super) fn stated_mut<'a>(
    record: &'a mut Record,
    part: Option<&Override>,
) -> &'a mut Properties {
    match part {
        Some(part) => twin_mut(record, part),
        None => &mut record.properties,
    }
}

/// What `record` states about the part that `part` overrides.
pub(crate) fn twin(record: &Record, part: &Override) -> Properties {
    let found = position(record, part).map(|index| record.overrides[index].properties.clone());
    found.unwrap_or_default()
}

/// The same, adding an override that states nothing if it has none.
pub(crate) fn twin_mut<'a>(record: &'a mut Record, part: &Override) -> &'a mut Properties {
    let index = position(record, part).unwrap_or_else(|| {
        record.overrides.push(Override {
            properties: Properties::default(),
            ..part.clone()
        });
        record.overrides.len() - 1
    });
    &mut record.overrides[index].properties
}

fn position(record: &Record, part: &Override) -> Option<usize> {
    let entries = || record.overrides.iter();
    let by_id = entries().position(|entry| !part.id.is_empty() && entry.id == part.id);
    by_id.or_else(|| entries().position(|entry| !part.path.is_empty() && entry.path == part.path))
}
