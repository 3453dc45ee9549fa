//! What the Use key acts on. The server and the highlight ask the same question.

use dh_content::{Button, Component, Described, Mover};
use dh_geometry::Ray;
use glam::{EulerRot, Quat, Vec3};

use crate::{Handle, Object, ObjectKind, Scene};

/// Metres from the eye within which Use acts.
pub const REACH: f32 = 2.5;

/// An input that Use calls.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub(super) component: &'static str,
    pub(super) input: &'static str,
    is_offered: fn(&Component) -> bool,
}

pub(super) const USES: [Use; 2] = [
    Use {
        component: Button::KIND,
        input: "press",
        is_offered: |_| true,
    },
    Use {
        component: Mover::KIND,
        input: "toggle",
        is_offered: |mover| Mover::read(mover).usable,
    },
];

impl Scene {
    /// What Use would act on from an eye that looks this way, in degrees: the first thing in reach
    /// that is seen or solid, or the nearest usable one that carries that.
    pub fn usable(&self, eye: Vec3, yaw: f32, pitch: f32) -> Option<Handle> {
        let turn = Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), 0.0);
        let meets = |_, object: &Object| {
            let is_there = object.visible() || object.solid() || is_usable(object);
            is_there && object.kind() != ObjectKind::Player
        };
        let hit = self.cast(&Ray::new(eye, turn * Vec3::NEG_Z), REACH, meets)?;
        let mut carriers = std::iter::successors(Some(hit.object), |&it| self.carrier(it));
        carriers.find(|&handle| self.get(handle).is_some_and(is_usable))
    }
}

/// Whether Use acts on this component of an object.
pub(super) fn offers(object: &Object, kind: &str) -> bool {
    let component = object.components().iter().find(|it| *it.kind == *kind);
    let row = USES.iter().find(|row| row.component == kind);
    component
        .zip(row)
        .is_some_and(|(it, row)| (row.is_offered)(it))
}

fn is_usable(object: &Object) -> bool {
    object.active() && USES.iter().any(|row| offers(object, row.component))
}
