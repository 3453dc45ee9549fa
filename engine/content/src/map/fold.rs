//! Folds a map over the one that it inherits. Whatever the child does not state reads through.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::pair;
use crate::{
    BoxShape, BrushShape, Component, Described, Map, ObjectId, Properties, Property, Record,
    RecordKind, Settings,
};

/// What a record of a child map says that its [`Record`] cannot hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    /// Whether it is no record by itself, and means something only over an inherited one.
    pub(crate) is_partial: bool,
    /// The plain properties that it spells out, at their defaults too: its own under `None`, and
    /// those of its overrides under their indices.
    pub(crate) spelled: Vec<(Option<usize>, Property)>,
}

impl Map {
    /// This map as the game loads it: the records of `parent`, which is folded already, with this
    /// map's changes to them, and then this map's own.
    #[must_use]
    pub fn folded_over(&self, parent: &Self) -> Self {
        let indices = (self.records.iter().enumerate()).map(|(index, record)| (&record.id, index));
        let mut own: FxHashMap<&ObjectId, usize> = indices.collect();
        let mut records = Vec::with_capacity(parent.records.len() + self.records.len());
        for base in &parent.records {
            records.push(match own.remove(&base.id) {
                Some(index) => self.patch(index).over(&self.records[index], base),
                None => base.clone(),
            });
        }
        let added = (self.records.iter().enumerate()).filter(|(index, record)| {
            own.contains_key(&record.id) && !self.patch(*index).is_partial
        });
        records.extend(added.map(|(_, record)| record.clone()));
        records.retain(|record| !record.properties.removed);
        Self {
            inherits: self.inherits.clone(),
            settings: self.settings.over(&parent.settings),
            records,
            patches: Vec::new(),
        }
    }

    /// The ids of the entries that do nothing unless an inherited record has the same id.
    pub fn overriding_ids(&self) -> impl Iterator<Item = &ObjectId> {
        let entries = self.records.iter().zip(&self.patches);
        entries.filter_map(|(record, patch)| patch.is_partial.then_some(&record.id))
    }

    fn patch(&self, index: usize) -> &Patch {
        static NONE: Patch = Patch {
            is_partial: false,
            spelled: Vec::new(),
        };
        self.patches.get(index).unwrap_or(&NONE)
    }
}

impl Patch {
    /// `base`, with what `record` states. It keeps its kind, unless a box becomes a brush.
    pub(crate) fn over(&self, record: &Record, base: &Record) -> Record {
        let mut folded = base.clone();
        let mut own = std::borrow::Cow::Borrowed(&record.properties);
        let kinds = (record.kind, base.kind);
        if self.is_partial
            && kinds == (RecordKind::BoxBrush, RecordKind::Brush)
            && let Some(shape) = own.to_mut().components.first_mut()
            && (&*shape.kind, shape.get("size")) == (BoxShape::KIND, None)
        {
            // Only the parent can tell whose a lone `material` is.
            shape.kind = BrushShape::KIND.into();
        }
        folded.properties = self.properties(None, &own, &base.properties);
        folded.follow_shape();
        if let Some(shape) = folded
            .kind
            .shape()
            .filter(|it| folded.properties.removes(it))
        {
            // A brush is its shape, so only removing the record takes that away.
            (folded.properties.components).retain(|each| &*each.kind != shape);
            folded.properties.read_through(&base.properties);
        }
        if base.kind != RecordKind::Instance {
            return folded;
        }
        folded.source = record.source.clone().or(folded.source);
        let places = pair(record.overrides.iter(), &base.overrides);
        for (index, (entry, place)) in record.overrides.iter().zip(places).enumerate() {
            match place {
                Some(place) => {
                    let under = &mut folded.overrides[place].properties;
                    *under = self.properties(Some(index), &entry.properties, under);
                }
                None => folded.overrides.push(entry.clone()),
            }
        }
        folded
    }

    fn properties(&self, part: Option<usize>, own: &Properties, base: &Properties) -> Properties {
        let start = self.spelled.partition_point(|(whose, _)| *whose < part);
        let spelled = self.spelled[start..].iter();
        let spelled = spelled.take_while(|(whose, _)| *whose == part);
        let blank = Properties::default();
        let mut folded = own.clone();
        for property in &Property::PLAIN {
            let is_spelled = spelled.clone().any(|(_, each)| each == property);
            if !is_spelled && own.get(property) == blank.get(property) {
                (folded.set(property, base.get(property))).expect("a property takes its own value");
            }
        }
        folded.read_through(base);
        folded
    }
}

impl Properties {
    /// Takes from `base` the name, parent, components, fields and tiles that are not stated here.
    pub fn read_through(&mut self, base: &Self) {
        self.name = self.name.take().or_else(|| base.name.clone());
        self.parent = self.parent.take().or_else(|| base.parent.clone());
        let own = std::mem::replace(&mut self.components, base.components.clone());
        Component::overlay(&mut self.components, &own);
        self.tiles = self.tiles.over(&base.tiles);
    }
}

impl Settings {
    fn over(&self, base: &Self) -> Self {
        let mut folded = base.clone();
        folded.slots.extend(self.slots.clone());
        for (section, fields) in &self.sections {
            let under = folded.sections.entry(section.clone()).or_default();
            under.overlay(fields);
        }
        folded
    }
}
