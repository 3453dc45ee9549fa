//! The selection in a physics placement: its bodies, and the poses that they preview.

use dh_engine::{Game, Notice};
use dh_world::{Edit, Handle, Placement};
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::carry::Carry;
use crate::history;
use crate::selection::Selection;

/// More would take a frame too long to step.
const MOST_BODIES: usize = 1000;

pub(super) struct Fall {
    pub physics: Placement,
    /// What the history calls it.
    pub label: String,
    /// Each body's objects.
    carries: Vec<Carry>,
    bodies: FxHashMap<Handle, usize>,
}

impl Fall {
    pub(super) fn begin(game: &Game, selection: &Selection, upright: bool) -> Result<Self, String> {
        let scene = game.scene();
        let units = super::units(scene, selection);
        if units.len() > MOST_BODIES {
            let count = units.len();
            return Err(format!(
                "At most {MOST_BODIES} objects can fall at once, and {count} are selected"
            ));
        }
        let mut physics = Placement::new(scene, units.iter().map(Vec::as_slice));
        physics.restart(upright);
        let (mut carries, mut tops, mut bodies) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (body, unit) in units.iter().enumerate() {
            carries.push(Carry::about(scene, unit, physics.pivot(body)));
            if physics.can_fall(body) {
                tops.push(unit[0]);
                bodies.extend(unit.iter().map(|handle| (*handle, body)));
            }
        }
        if tops.is_empty() {
            return Err("Nothing that is selected has a shape to fall with".to_owned());
        } else if !carries.iter().all(|carry| carry.is_allowed(game)) {
            return Err("A colleague is moving part of the selection".to_owned());
        }
        Ok(Self {
            physics,
            label: history::of_act("Place", &tops, scene),
            carries,
            bodies,
        })
    }

    /// The bodies that can fall.
    pub(super) fn bodies(&self) -> impl Iterator<Item = usize> {
        (0..self.carries.len()).filter(|body| self.physics.can_fall(*body))
    }

    pub(super) fn body_of(&self, object: Handle) -> Option<usize> {
        self.bodies.get(&object).copied()
    }

    /// Where a body's pivot is now.
    pub(super) fn position(&self, body: usize) -> Vec3 {
        self.physics.pivot(body) + self.physics.displacement(body).shift
    }

    /// Whether all that it carries is as it was, and is still this session's to move.
    pub(super) fn still_stands(&self, game: &Game) -> bool {
        (self.carries.iter()).all(|carry| carry.is_whole(game.scene()) && carry.is_allowed(game))
    }

    pub(super) fn preview(&mut self, game: &mut Game) {
        for (body, carry) in self.carries.iter_mut().enumerate() {
            carry.preview_displaced(game, self.physics.displacement(body));
        }
    }

    /// The edits that leave everything where it is now. It says so if something was put back.
    pub(super) fn finish(&mut self, game: &mut Game) -> Vec<Edit> {
        self.preview(game);
        if self.physics.lost() > 0 {
            let lost = history::objects(self.physics.lost());
            game.notify(
                Notice::Warning,
                format!("Put back {lost} that fell out of the world"),
            );
        }
        let edits = self.carries.iter().flat_map(|it| it.edits(game.scene()));
        edits.collect()
    }
}
