//! Writes a child map's entry for an inherited record: the keys that differ, and no others.

use super::Clash;
use super::record::agree;
use super::spelling::{
    Spelling, component_mut, is_a, keep_unmoved_axes, put, put_component, put_shape,
};
use crate::map::pair;
use crate::{
    Component, Fields, Override, Patch, Properties, Property, Record, RecordChange, RecordKind,
    Value,
};

/// Merges changes to inherited records into their entries.
pub(super) struct Overrider<'a> {
    pub(super) spelling: Spelling<'a>,
    pub(super) clashes: &'a mut Vec<Clash>,
}

/// As the parent has it, as the file has it now and was last known to, and as it is to be.
type States<'a> = [&'a Properties; 4];

impl Overrider<'_> {
    /// Edits `fields`, which read as `entry`, and says whether they still state anything.
    pub(super) fn record(
        &mut self,
        fields: &mut Fields,
        (entry, patch): &(Record, Patch),
        base: &Record,
        change: &RecordChange,
    ) -> bool {
        let mut held = patch.over(entry, base);
        let was_removed = std::mem::take(&mut held.properties.removed);
        let before = change.before.as_ref().unwrap_or(&held);
        let Some(after) = &change.after else {
            if !was_removed && !agree(before, &held) {
                self.clash(&base.id, None);
            }
            put(fields, "removed", Some(true.into()));
            return true;
        };
        if was_removed {
            if change.before.is_some() {
                self.clash(&base.id, None);
            }
            put(fields, "removed", None);
        }
        if before.source != after.source && held.source != after.source {
            if held.source != before.source {
                self.clash(&base.id, None);
            }
            let own = after
                .source
                .as_ref()
                .filter(|_| after.source != base.source);
            self.spelling.source(fields, own);
        }
        let states = [base, &held, before, after].map(|record| &record.properties);
        self.properties(&base.id, fields, states, base.kind);
        let [named, old, new] = [entry, before, after].map(|it| &it.properties.tiles);
        super::terrain::rename(fields, named, old, new);
        if before.overrides != after.overrides {
            self.parts(fields, entry, [base, &held, before, after]);
        }
        !only_has(fields, &["$type", "id"])
    }

    fn parts(&mut self, fields: &mut Fields, entry: &Record, records: [&Record; 4]) {
        let [base, _, before, after] = records;
        let mut parts: Vec<&Override> = after.overrides.iter().collect();
        let kept = pair(before.overrides.iter(), &after.overrides);
        let gone = before.overrides.iter().zip(kept);
        parts.extend(gone.filter_map(|(old, kept)| kept.is_none().then_some(old)));
        let find = |record: &Record| pair(parts.iter().copied(), &record.overrides);
        let (places, indices) = (find(entry), records.map(find));

        let nothing = Properties::default();
        let list = fields.get("children").and_then(Value::as_list);
        let mut list: Vec<_> = list.into_iter().flatten().cloned().map(Some).collect();
        for (at, part) in parts.iter().enumerate() {
            let states: States = std::array::from_fn(|state| {
                let overrides = &records[state].overrides;
                indices[state][at].map_or(&nothing, |index| &overrides[index].properties)
            });
            if states[2] == states[3] {
                continue;
            }
            let slot = match places[at] {
                Some(index) => &mut list[index],
                None => list.push_mut(Some(Value::Object(Spelling::address(part)))),
            };
            if let Some(Value::Object(spelled)) = slot {
                let name = part.name();
                self.properties(
                    &format!("{}/{name}", base.id),
                    spelled,
                    states,
                    RecordKind::Object,
                );
                if only_has(spelled, &["id", "path"]) {
                    *slot = None;
                }
            }
        }
        let list: Vec<_> = list.into_iter().flatten().collect();
        let list = (!list.is_empty()).then_some(Value::List(list));
        put(fields, "children", list);
    }

    fn properties(
        &mut self,
        subject: &str,
        fields: &mut Fields,
        states: States,
        base_kind: RecordKind,
    ) {
        let [base, held, before, after] = states;
        let mut differences = before.written_differences(after);
        // What goes unsaid comes last, so that a group is never dropped and then made again.
        differences.sort_by_cached_key(|it| after.get(it) == base.get(it));
        for property in differences {
            let (stated, wanted) = (held.get(&property), after.get(&property));
            if stated == wanted {
                continue;
            }
            let orphaned =
                matches!(&property, Property::Field(kind, _) if held.stated(kind).is_none());
            if orphaned || stated != before.get(&property) {
                self.clash(subject, Some(property));
                continue;
            }
            let own = wanted.filter(|value| Some(value) != base.get(&property).as_ref());
            match &property {
                Property::Component(kind) => {
                    if let Some(sugar) = own_spelling(fields, kind, base_kind) {
                        let is_typed = fields.get("$type").is_some();
                        put_shape(fields, sugar, None);
                        put(
                            fields,
                            "$type",
                            is_typed.then(|| RecordKind::Object.as_str().into()),
                        );
                    }
                    let own = own.as_ref().and_then(Value::as_object);
                    let own = own.map(|own| beyond(own, base.stated(kind)));
                    put_component(
                        fields,
                        kind,
                        own.map(|own| self.spelling.fields(kind, &own)),
                    );
                }
                Property::Field(kind, key) => {
                    let own = own.map(|value| self.spelling.field(kind, key, &value));
                    if own_spelling(fields, kind, base_kind).is_some() {
                        put(fields, key, own);
                    } else {
                        put_field(fields, kind, key, own, base.stated(kind).is_some());
                    }
                }
                plain => {
                    let own = own.map(|value| keep_unmoved_axes(fields.get(plain.key()), value));
                    put(fields, plain.key(), own);
                }
            }
            if fields.get("components").and_then(Value::as_list) == Some(&[]) {
                put(fields, "components", None);
            }
        }
    }

    fn clash(&mut self, subject: &str, property: Option<Property>) {
        let subject = subject.into();
        self.clashes.push(Clash { subject, property });
    }
}

/// The kind of record in whose own keys the entry spells a component, unless that is in its list.
fn own_spelling(fields: &mut Fields, component: &str, base: RecordKind) -> Option<RecordKind> {
    let sugar = RecordKind::spelling(component)?;
    let is_own = match RecordKind::implied_by(fields) {
        _ if fields.get("$type").is_some() => is_a(fields, sugar.as_str()),
        RecordKind::BoxBrush if base == RecordKind::Brush && fields.get("size").is_none() => {
            sugar == base
        }
        RecordKind::Object => sugar == base && component_mut(fields, component).is_none(),
        implied => sugar == implied,
    };
    is_own.then_some(sugar)
}

/// Those of `fields` that the inherited component does not have already.
fn beyond(fields: &Fields, inherited: Option<&Component>) -> Fields {
    let mut own = fields.clone();
    for path in fields.paths() {
        if inherited.is_some_and(|base| base.get(&path) == fields.at(&path)) {
            own.set_at(&path, None);
        }
    }
    own
}

/// An inherited component is mentioned only while one of its fields is overridden.
fn put_field(fields: &mut Fields, kind: &str, key: &str, value: Option<Value>, is_inherited: bool) {
    let is_removal = |entry: &mut Fields| entry.get(Component::REMOVED) == Some(&true.into());
    if component_mut(fields, kind).is_none_or(is_removal) {
        put_component(fields, kind, Some(Fields::new()));
    }
    let component = component_mut(fields, kind).expect("the component was just put there");
    component.set_at(key, value);
    if is_inherited && only_has(component, &["$type"]) {
        put_component(fields, kind, None);
    }
}

fn only_has(fields: &Fields, keys: &[&str]) -> bool {
    fields.iter().all(|(key, _)| keys.contains(&&**key))
}
