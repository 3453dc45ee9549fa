//! What has the last word on a pose: garments that follow their wearers, and bones on springs.
//!
//! Each session works this out for itself, for just the records that have moved or are still swinging.

mod humanoid;
mod plan;
mod reading;
mod springs;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::humanoid::Humanoid;
use self::plan::Plan;
pub use self::reading::{Capsule, Fit, OnBones};
use crate::{Cursor, Delta, Handle, Object, Scene};

#[derive(Default)]
pub(crate) struct Solvers {
    plans: FxHashMap<Handle, Plan>,
    /// The plans that other records bear on, by their depths.
    outward: BTreeSet<(usize, Handle)>,
    cursor: Cursor,
    /// The scene's library, edits and structure when the plans were made.
    planned: (usize, u64, u64),
    /// The newest stamp that has been seen. A later one marks an edit, where a clip leaves none.
    stamp: u64,
    swinging: Vec<Handle>,
    /// Scratch, so that a steady frame allocates nothing.
    touched: FxHashSet<Handle>,
}

impl Solvers {
    pub(crate) fn is_swinging(&self) -> bool {
        !self.swinging.is_empty()
    }

    /// Call it after all else that moves a bone.
    pub(crate) fn solve(&mut self, scene: &mut Scene, seconds: f32) {
        self.follow(scene);
        let mut due = std::mem::take(&mut self.swinging);
        self.touched.extend(due.drain(..));
        for (_, record) in &self.outward {
            if (self.plans[record].wearers.iter()).any(|it| self.touched.contains(it)) {
                self.touched.insert(*record);
            }
        }
        due.extend(
            self.touched
                .drain()
                .filter(|it| self.plans.contains_key(it)),
        );
        due.sort_unstable_by_key(|it| (self.plans[it].depth(), *it));
        due.retain(|record| {
            self.plans.get_mut(record).is_some_and(|plan| {
                plan.solve(scene, seconds);
                plan.is_swinging()
            })
        });
        self.swinging = due;
        // What the pins have moved is no news.
        scene.changes(&mut self.cursor);
    }

    /// Fills `touched`, and plans anew for the records that were edited.
    fn follow(&mut self, scene: &mut Scene) {
        let library = Arc::as_ptr(scene.library()).addr();
        let now = (library, scene.edit_version(), scene.structure_version());
        let before = std::mem::replace(&mut self.planned, now);
        // Only an edit of a rig or of the tree can change a plan.
        let mut is_edited = (before.0, before.2) != (now.0, now.2);
        match scene.changes(&mut self.cursor) {
            Delta::Some(_) if before == now && self.plans.is_empty() => {}
            // A new build forgets the pins of records that it has not changed.
            Delta::Some(handles) if before.0 == library => {
                let seen = self.stamp;
                for &handle in handles {
                    let object = scene.get(handle);
                    let record = object.and_then(Object::instance).unwrap_or(handle);
                    let is_rig = || scene.rig(record).is_some() || self.plans.contains_key(&record);
                    is_edited |=
                        before != now && object.is_none_or(|it| it.stamp() > seen && is_rig());
                    self.stamp = self.stamp.max(object.map_or(0, Object::stamp));
                    self.touched.insert(record);
                }
            }
            _ => {
                let placed = scene.objects().filter(|(_, it)| it.model().is_some());
                self.touched.extend(placed.map(|(record, _)| record));
                self.stamp = scene.objects().map(|(_, it)| it.stamp()).max().unwrap_or(0);
                self.touched.extend(self.plans.keys());
                is_edited = true;
            }
        }
        if is_edited {
            self.touched.extend(self.outward.iter().map(|it| it.1));
        }
        for &record in &self.touched {
            let is_current = |plan: &Plan| scene.get(record).is_some_and(|it| plan.stands_on(it));
            if !is_edited && self.plans.get(&record).is_none_or(is_current) {
                continue;
            }
            let older = self.plans.remove(&record);
            if let Some(older) = &older {
                self.outward.remove(&(older.depth(), record));
            }
            let is_there = scene.get(record).is_some();
            match is_there
                .then(|| Plan::of(scene, record, older.as_ref()))
                .flatten()
            {
                Some(plan) => {
                    (self.outward).extend(plan.looks_outside.then(|| (plan.depth(), record)));
                    self.plans.insert(record, plan);
                }
                None if older.is_some() && is_there => scene.pin_parts(record, &[]),
                None => {}
            }
        }
    }
}
