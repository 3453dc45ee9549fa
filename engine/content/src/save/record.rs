//! Merges the world's changes to one record into what the file holds for it.

use super::Clash;
use super::spelling::{Spelling, put};
use crate::map::pair;
use crate::{Fields, Override, Properties, Property, Record, RecordKind, Value};

/// Three states of one thing.
pub(super) struct Versions<'a, Thing> {
    /// What the file holds now.
    pub(super) held: &'a Thing,
    /// What it was last known to hold.
    pub(super) before: &'a Thing,
    /// What the world has.
    pub(super) after: &'a Thing,
}

/// Writes into `fields`, the record as the file spells it, whatever differs between before and after.
pub(super) fn merge(
    spelling: Spelling,
    fields: &mut Fields,
    versions: Versions<Record>,
    clashes: &mut Vec<Clash>,
) {
    let Versions {
        held,
        before,
        after,
    } = versions;
    let mut merger = Merger { spelling, clashes };
    let is_instance = |record: &Record| record.kind == RecordKind::Instance;
    if before.source != after.source && held.source != after.source {
        if held.source != before.source {
            merger.clash(&held.id, None);
        }
        spelling.source(fields, after.source.as_ref());
    }
    if is_instance(held) != is_instance(after) {
        return merger.clash(&held.id, None);
    }
    let properties = Versions {
        held: &held.properties,
        before: &before.properties,
        after: &after.properties,
    };
    merger.properties(&held.id, fields, properties, Some(after.kind));
    let [named, old, new] = [held, before, after].map(|it| &it.properties.tiles);
    super::terrain::rename(fields, named, old, new);
    if before.overrides != after.overrides {
        merger.overrides(
            fields,
            Versions {
                held,
                before,
                after,
            },
        );
    }
}

/// Whether two records state the same, however their overrides are ordered and addressed.
pub(super) fn agree(a: &Record, b: &Record) -> bool {
    let covers = |a: &[Override], b: &[Override]| {
        a.iter()
            .zip(pair(a.iter(), b))
            .all(|(entry, index)| match index {
                Some(index) => entry.properties == b[index].properties,
                None => entry.properties == Properties::default(),
            })
    };
    a.source == b.source
        && a.properties.written_differences(&b.properties).is_empty()
        && covers(&a.overrides, &b.overrides)
        && covers(&b.overrides, &a.overrides)
}

struct Merger<'a> {
    spelling: Spelling<'a>,
    clashes: &'a mut Vec<Clash>,
}

impl Merger<'_> {
    fn properties(
        &mut self,
        subject: &str,
        fields: &mut Fields,
        versions: Versions<Properties>,
        owner: Option<RecordKind>,
    ) {
        let Versions {
            held,
            before,
            after,
        } = versions;
        for property in before.written_differences(after) {
            let stated = held.get(&property);
            if stated == after.get(&property) {
                continue;
            }
            let orphaned =
                matches!(&property, Property::Field(kind, _) if held.stated(kind).is_none());
            if orphaned || stated != before.get(&property) {
                self.clash(subject, Some(property));
            } else {
                self.spelling.property(fields, &property, after, owner);
            }
        }
    }

    fn overrides(&mut self, fields: &mut Fields, versions: Versions<Record>) {
        let Versions {
            held,
            before,
            after,
        } = versions;
        let nothing = Properties::default();
        // Each part that either side overrides: how the file was known to address it, and both states.
        let mut unpaired: Vec<_> = before.overrides.iter().map(Some).collect();
        let mut parts = Vec::new();
        for (new, index) in after
            .overrides
            .iter()
            .zip(pair(after.overrides.iter(), &before.overrides))
        {
            let old = index.and_then(|index| unpaired[index].take());
            parts.push((
                old.unwrap_or(new),
                old.map_or(&nothing, |old| &old.properties),
                &new.properties,
            ));
        }
        parts.extend(
            unpaired
                .into_iter()
                .flatten()
                .map(|old| (old, &old.properties, &nothing)),
        );

        let list = fields
            .get("children")
            .and_then(Value::as_list)
            .unwrap_or_default();
        let mut list: Vec<_> = list.iter().cloned().map(Some).collect();
        let places = pair(
            parts.iter().map(|(address, _, _)| *address),
            &held.overrides,
        );
        for ((address, before, after), place) in parts.into_iter().zip(places) {
            if before == after {
                continue;
            }
            let entry = match place {
                Some(index) => &mut list[index],
                None => list.push_mut(Some(Value::Object(Spelling::address(address)))),
            };
            let Some(Value::Object(spelled)) = entry else {
                continue;
            };
            let name = address.name();
            let subject = format!("{}/{name}", held.id);
            let held = place.map_or(&nothing, |index| &held.overrides[index].properties);
            self.properties(
                &subject,
                spelled,
                Versions {
                    held,
                    before,
                    after,
                },
                None,
            );
            spelled
                .0
                .retain(|(key, value)| &**key != "components" || value.as_list() != Some(&[]));
            if spelled
                .iter()
                .all(|(key, _)| matches!(&**key, "id" | "path"))
            {
                *entry = None;
            }
        }
        put(
            fields,
            "children",
            Some(Value::List(list.into_iter().flatten().collect())),
        );
    }

    fn clash(&mut self, subject: &str, property: Option<Property>) {
        let subject = subject.into();
        self.clashes.push(Clash { subject, property });
    }
}
