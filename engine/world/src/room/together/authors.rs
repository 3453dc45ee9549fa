//! Who made each edit, so that they hear when a colleague's takes its place.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::{Barcode, ObjectId, Property};
use rustc_hash::{FxHashMap, FxHashSet};

use super::RoomUpdate;
use crate::{Edit, PeerId, Server};

/// A longer batch by somebody who is alone is not remembered, so that it costs what it always did.
const MOST_ALONE: usize = 1024;

#[derive(Default)]
pub(super) struct Authors(FxHashMap<Subject, Vec<(Aspect, PeerId)>>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Object(ObjectId),
    /// Apart from its object, whose list would grow with the terrain.
    Tile(ObjectId, dh_content::terrain::TileKey),
    Setting(Arc<str>),
    Material(Barcode, Arc<str>),
}

#[derive(PartialEq, Eq, Hash)]
enum Aspect {
    Property(Property),
    Order,
    /// That an object is there, or a setting's or a material's one value.
    Whole,
}

impl Authors {
    pub(super) fn clear(&mut self) {
        self.0 = FxHashMap::default();
    }
}

impl Aspect {
    fn replaces(&self, earlier: &Self) -> bool {
        use Property::{Component, Field};
        match (self, earlier) {
            (Self::Whole, _) => true,
            (Self::Property(Component(kind)), Self::Property(Field(of, _))) => kind == of,
            _ => self == earlier,
        }
    }
}

impl Server {
    /// Hears that the edits were thrown away.
    pub(in crate::room) fn forget_authors(&mut self) {
        self.company.authors.clear();
    }

    /// Gives one notice to each colleague whose edit these replace, or whose selection they delete.
    pub(super) fn tell_losers(&mut self, from: PeerId, edits: &[Edit]) {
        if self.peers.len() == 1 && edits.len() > MOST_ALONE {
            return self.forget_authors();
        }
        let mut losses: BTreeMap<PeerId, (&Edit, FxHashSet<Subject>)> = BTreeMap::new();
        let mut deleted = FxHashMap::default();
        for edit in edits {
            let (subject, aspect) = read(edit);
            let authors = self.company.authors.0.entry(subject.clone()).or_default();
            let replaced = authors.extract_if(.., |(earlier, _)| aspect.replaces(earlier));
            for (_, loser) in replaced.filter(|(_, author)| *author != from) {
                let (_, subjects) = losses.entry(loser).or_insert((edit, FxHashSet::default()));
                subjects.insert(
                    edit.object()
                        .cloned()
                        .map_or(subject.clone(), Subject::Object),
                );
            }
            authors.push((aspect, from));
            if let Edit::Delete { object } = edit
                && !self.stands(object)
            {
                deleted.insert(object, edit);
            }
        }
        for member in (self.roster()).filter(|it| it.peer != from && !deleted.is_empty()) {
            for (id, edit) in (member.selection.iter()).filter_map(|id| deleted.get_key_value(id)) {
                let loss = losses.entry(member.peer);
                let (_, subjects) = loss.or_insert((edit, FxHashSet::default()));
                subjects.insert(Subject::Object((*id).clone()));
            }
        }
        for (loser, (edit, subjects)) in losses {
            let mut message = format!("{} {}", self.name_of(from), self.deed(edit));
            if subjects.len() > 1 {
                message += &format!(" and {} more", subjects.len() - 1);
            }
            self.tell_one(loser, RoomUpdate::Overwritten(message));
        }
    }

    /// An act that restates a whole record deletes it first.
    fn stands(&self, id: &ObjectId) -> bool {
        (self.scene.handle(id)).is_some_and(|it| self.scene.get(it).is_some())
    }

    fn deed(&self, edit: &Edit) -> String {
        let name = |id| self.scene.handle(id).map_or(id, |it| self.scene.name(it));
        match edit {
            Edit::Set {
                object, property, ..
            } => match property {
                Property::Position => format!("moved {}", name(object)),
                Property::Rotation => format!("turned {}", name(object)),
                Property::Scale => format!("scaled {}", name(object)),
                Property::Name => format!("renamed {object} to {}", name(object)),
                Property::Parent => format!("re-filed {}", name(object)),
                Property::Tile(_) => format!("reshaped the same ground of {}", name(object)),
                other => format!("changed {other} of {}", name(object)),
            },
            Edit::Insert { record, .. } => format!("restored {}", name(&record.id)),
            Edit::Delete { object } if self.stands(object) => format!("changed {}", name(object)),
            Edit::Delete { object } => format!("deleted {}", name(object)),
            Edit::Reorder { object, .. } => format!("reordered {}", name(object)),
            Edit::Setting { path, .. } => format!("changed {path}"),
            Edit::Material { material, path, .. } => {
                format!("changed {path} of {}", material.name())
            }
        }
    }
}

fn read(edit: &Edit) -> (Subject, Aspect) {
    let of = |id: &ObjectId| Subject::Object(id.clone());
    match edit {
        Edit::Set {
            object,
            property: Property::Tile(key),
            ..
        } => (Subject::Tile(object.clone(), *key), Aspect::Whole),
        Edit::Set {
            object, property, ..
        } => (of(object), Aspect::Property(property.clone())),
        Edit::Insert { record, .. } => (of(&record.id), Aspect::Whole),
        Edit::Delete { object } => (of(object), Aspect::Whole),
        Edit::Reorder { object, .. } => (of(object), Aspect::Order),
        Edit::Setting { path, .. } => (Subject::Setting(path.clone()), Aspect::Whole),
        Edit::Material { material, path, .. } => {
            let subject = Subject::Material(material.clone(), path.clone());
            (subject, Aspect::Whole)
        }
    }
}
