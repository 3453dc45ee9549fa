//! Folds the many edits of one scrub into one step for each value that it touched.

use std::collections::hash_map::Entry;

use dh_content::{ObjectId, Property};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Applied, Edit, Scene};

/// What a gesture whose edits apply as it goes has done so far.
#[derive(Default)]
pub struct Scrub {
    /// Each edit with its inverse.
    steps: Vec<(Edit, Edit)>,
    rows: FxHashMap<(Option<ObjectId>, String), usize>,
}

impl Scrub {
    /// Adds the next batch.
    pub fn fold(&mut self, applied: &Applied) {
        for (edit, inverse) in applied.edits.iter().zip(applied.inverse.iter().rev()) {
            let row = match edit {
                Edit::Set {
                    object, property, ..
                } => Some((Some(object.clone()), property.to_string())),
                Edit::Setting { path, .. } => Some((None, path.to_string())),
                Edit::Material { material, path, .. } => Some((None, format!("{material} {path}"))),
                _ => None,
            };
            match row.map(|row| self.rows.entry(row)) {
                Some(Entry::Occupied(known)) => {
                    self.steps[*known.get()].0 = edit.clone();
                    continue;
                }
                Some(Entry::Vacant(new)) => drop(new.insert(self.steps.len())),
                // What comes after an object is made or deleted cannot be moved before that.
                None => self.rows.clear(),
            }
            if !matches!(edit, Edit::Delete { object } if self.unmake(object)) {
                self.steps.push((edit.clone(), inverse.clone()));
            }
        }
    }

    /// What it came to. A value that ended where it began is left out, and so is a record that
    /// came and went.
    pub fn sum(mut self, scene: &Scene) -> Applied {
        if self.rows.len() == self.steps.len() {
            // The way back for a component holds its fields as the scrub had left them by then.
            let restated: FxHashSet<_> = (self.steps.iter())
                .filter_map(|(edit, _)| match edit {
                    Edit::Set {
                        object,
                        property: Property::Component(kind),
                        ..
                    } => Some((object.clone(), kind.clone())),
                    _ => None,
                })
                .collect();
            self.steps.retain(|(_, inverse)| match inverse {
                Edit::Set {
                    object,
                    property: Property::Field(kind, _),
                    ..
                } if restated.contains(&(object.clone(), kind.clone())) => true,
                _ => !scene.holds(inverse),
            });
        }
        let (edits, mut inverse): (Vec<Edit>, Vec<Edit>) = self.steps.into_iter().unzip();
        inverse.reverse();
        Applied {
            edits,
            inverse,
            skipped: Vec::new(),
        }
    }

    /// Forgets a record that this scrub made, with all that it did to it. Says whether it had.
    fn unmake(&mut self, id: &ObjectId) -> bool {
        let makes = |edit: &Edit| matches!(edit, Edit::Insert { record, .. } if record.id == *id);
        let Some(made) = self.steps.iter().rposition(|(edit, _)| makes(edit)) else {
            return false;
        };
        let is_its = |other: &ObjectId| {
            let rest = other.as_str().strip_prefix(id.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let mut since = self.steps.split_off(made);
        since.retain(|(edit, _)| !edit.object().is_some_and(is_its));
        self.steps.append(&mut since);
        true
    }
}
