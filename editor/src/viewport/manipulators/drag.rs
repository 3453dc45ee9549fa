//! One drag of a handle, from its grab to its last motion.

use std::sync::Arc;

use dh_content::Library;
use dh_engine::Game;
use dh_world::Scene;
use glam::{Quat, Vec2, Vec3};

use super::chassis::{Chassis, Grip};
use super::landing::{Clearance, Sight};
use super::settings::{ROTATE_GAIN, SCALE_GAIN};
use super::sketch::Sketch;
use super::{Mode, rotate, scale, translate};
use crate::carry::{Carry, Motion};
use crate::selection::Selection;

/// How many pixels the pointer travels before a move looks for somewhere to land.
const LANDS_AFTER: f32 = 3.0;

/// The arithmetic of one drag, anchored where it began.
pub(super) trait Stroke {
    /// The whole motion so far.
    fn follow(&mut self, pointer: &Pointer) -> Motion;

    /// Whether it counts travel, so that the pointer may wrap at the window's edge.
    fn wraps(&self) -> bool {
        false
    }

    /// Adds what shows how far it has come. That lies under the handles.
    fn sketch(&self, _motion: Motion, _sketch: &mut Sketch) {}
}

pub(super) struct Pointer {
    pub position: Vec2,
    /// Since the grab, unrounded.
    pub travel: Vec2,
    /// The step to go by, in the stroke's own unit.
    pub snap: Option<f32>,
}

/// What a move can land on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Landing {
    Vertex,
    Surface,
}

pub(super) struct Drag {
    pub mode: Mode,
    pub grip: Grip,
    /// As it stood at the grab.
    pub chassis: Chassis,
    pub stroke: Box<dyn Stroke>,
    pub carry: Carry,
    pub motion: Motion,
    /// What it looks for with no key held.
    pub seeks: Option<Landing>,
    /// What it has found this frame.
    pub landed: Option<Landing>,
    pub has_travelled: bool,
    clearance: Clearance,
    library: Arc<Library>,
}

impl Drag {
    pub(super) fn begin(
        (mode, chassis): (Mode, Chassis),
        grip: Grip,
        pixel: Vec2,
        game: &Game,
        selection: &Selection,
    ) -> Option<Self> {
        let [turning, sizing] =
            [&ROTATE_GAIN, &SCALE_GAIN].map(|gain| game.preferences.number(gain));
        let stroke: Box<dyn Stroke> = match mode {
            Mode::Move => Box::new(translate::Slide::begin(chassis, grip, pixel)),
            Mode::Rotate => Box::new(rotate::Turn::begin(chassis, grip, pixel, turning)?),
            Mode::Scale => Box::new(scale::Stretch::begin(chassis, grip, sizing)?),
            Mode::ViewOnly => return None,
        };
        Some(Self {
            mode,
            grip,
            chassis,
            stroke,
            carry: Carry::begin(game.scene(), selection, chassis.pivot),
            motion: Motion::Move(Vec3::ZERO),
            // A leap along the line of sight would not show in an orthographic view.
            seeks: (grip == Grip::Whole && !chassis.is_orthographic()).then_some(Landing::Surface),
            landed: None,
            has_travelled: false,
            clearance: Clearance::default(),
            library: game.scene().library().clone(),
        })
    }

    /// Whether all that it carries is still as it was at the grab.
    pub(super) fn still_stands(&self, scene: &Scene) -> bool {
        let is_rebuilt = !Arc::ptr_eq(&self.library, scene.library());
        self.carry.is_whole(scene) && !(is_rebuilt && self.carry.holds_a_part(scene))
    }

    /// Works out the motion. With nothing to land on, a move follows its handle as usual.
    pub(super) fn follow(&mut self, pointer: &Pointer, asked: Option<Landing>, sight: &Sight) {
        let so_far = self.offset();
        self.has_travelled |= pointer.travel.length() > LANDS_AFTER;
        self.motion = self.stroke.follow(pointer);
        let seeks =
            (asked.or(self.seeks)).filter(|_| self.mode == Mode::Move && self.has_travelled);
        let offset = seeks.and_then(|landing| match landing {
            Landing::Surface => sight.rest(so_far, pointer.snap, &mut self.clearance),
            Landing::Vertex => {
                let whole = sight.other_vertex()? - self.chassis.pivot;
                let free = (0..3).filter(|index| self.grip.frees(*index));
                let axes = free.map(|index| self.chassis.axis(index));
                Some(axes.map(|axis| axis * axis.dot(whole)).sum())
            }
        });
        self.landed = offset.and(seeks);
        self.motion = offset.map_or(self.motion, Motion::Move);
    }

    pub(super) fn offset(&self) -> Vec3 {
        match self.motion {
            Motion::Move(offset) => offset,
            _ => Vec3::ZERO,
        }
    }

    /// The chassis where the drag has taken it. Rings on an object's own axes turn with it.
    pub(super) fn standing(&self, local: bool) -> Chassis {
        let turn = match self.motion {
            Motion::Turn { axis, degrees } if local => {
                Quat::from_axis_angle(axis, degrees.to_radians())
            }
            _ => Quat::IDENTITY,
        };
        Chassis {
            pivot: self.chassis.pivot + self.offset(),
            frame: turn * self.chassis.frame,
            ..self.chassis
        }
    }
}
