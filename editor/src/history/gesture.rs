//! Folds the many edits of one scrub into one step for each value that it touched.

use std::collections::hash_map::Entry;

use dh_world::{Applied, Edit, Scene, Ticket};
use rustc_hash::FxHashMap;

/// The edits that were sent between a press and its release.
#[derive(Default)]
pub(super) struct Gesture {
    /// Requests up to this one were sent before it began.
    pub after: Option<Ticket>,
    /// Its last request, once the hand has let go.
    pub until: Option<Ticket>,
    pub cancelled: bool,
    /// Each edit with its inverse.
    steps: Vec<(Edit, Edit)>,
    rows: FxHashMap<(Option<dh_content::ObjectId>, String), usize>,
}

impl Gesture {
    pub(super) fn fold(&mut self, applied: &Applied) {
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
            self.steps.push((edit.clone(), inverse.clone()));
        }
    }

    /// What it came to. A value that ended where it began is left out.
    pub(super) fn sum(mut self, scene: &Scene) -> Applied {
        if self.rows.len() == self.steps.len() {
            self.steps.retain(|(_, inverse)| !scene.holds(inverse));
        }
        let (edits, mut inverse): (Vec<Edit>, Vec<Edit>) = self.steps.into_iter().unzip();
        inverse.reverse();
        Applied {
            edits,
            inverse,
            skipped: Vec::new(),
        }
    }
}
