//! A drag whose axis can change on the way, and which stays on the grid when it does.

use dh_geometry::Camera;
use dh_geometry::solid::tidy;
use glam::{DVec3, Vec3};
use halcyon::{Chord, Key, Ui};

use super::edges::flat_sight;
use super::grid::{onto, step_at};
use crate::viewport::tools::{Pen, Pointer, Rail, Slide, Stroke};

/// How far the guide along an axis reaches each way, in metres.
const GUIDE: f32 = 200.0;

pub(super) struct Steering {
    /// The point that the hand took.
    grip: Vec3,
    /// The point that lands on the grid.
    reference: DVec3,
    /// How far the earlier rails had taken it. It is rounded already, so no change of rail leaves a remainder.
    banked: DVec3,
    pub offset: DVec3,
    slide: Slide,
    lock: Option<usize>,
    /// The pointer of the last frame, from which a new rail takes over.
    last: Pointer,
}

impl Steering {
    pub(super) fn begin(grip: Vec3, reference: DVec3, pointer: &Pointer) -> Self {
        Self {
            grip,
            reference,
            banked: DVec3::ZERO,
            offset: DVec3::ZERO,
            slide: Slide::begin(grip, rail(None, pointer), pointer),
            lock: None,
            last: *pointer,
        }
    }

    /// X, Y or Z keeps it to that axis, and the same key again frees it.
    pub(super) fn keys(&mut self, ui: &mut Ui) {
        for (axis, key) in [Key::X, Key::Y, Key::Z].into_iter().enumerate() {
            let chords = [Chord::new(key), Chord::new(key).shift(), Chord::ctrl(key)];
            // Ctrl+Z takes the drag back.
            let count = if key == Key::Z { 2 } else { 3 };
            if chords[..count].iter().any(|chord| ui.shortcut(*chord)) {
                self.lock = (self.lock != Some(axis)).then_some(axis);
            }
        }
    }

    /// Says whether the offset has changed.
    pub(super) fn follow(&mut self, pointer: &Pointer) -> bool {
        let rail = rail(self.lock, pointer);
        if rail != self.slide.rail {
            self.banked = self.offset;
            self.slide = Slide::begin(self.grip + self.offset.as_vec3(), rail, &self.last);
        }
        self.last = *pointer;
        let (travel, anchor) = (self.slide.travel(pointer).as_dvec3(), self.slide.anchor);
        let step = step_at(pointer, anchor);
        let mut offset = self.banked;
        for axis in 0..3 {
            let wanted = self.reference[axis] + self.banked[axis] + travel[axis];
            let landed = onto(wanted, step);
            // What is off the grid stays put on an axis until a grid line is nearer than that.
            if (landed - wanted).abs() < travel[axis].abs() {
                offset[axis] = tidy(landed - self.reference[axis]);
            }
        }
        std::mem::replace(&mut self.offset, offset) != offset
    }

    pub(super) fn draw(&self, pen: &mut Pen) {
        let (now, stroke) = (
            self.grip + self.offset.as_vec3(),
            Stroke::new(1.0, pen.highlight),
        );
        if let Rail::Axis(axis) = self.slide.rail {
            pen.line(now - axis * GUIDE, now + axis * GUIDE, stroke.faded(0.5));
        }
        let (mut at, dashes) = (self.grip, Some((4.0, 3.0)));
        for axis in [0, 2, 1] {
            let from = at;
            at[axis] = now[axis];
            pen.line(from, at, Stroke { dashes, ..stroke });
        }
    }
}

/// The world axis that a pressed arrow key points along, as [`rail`] would have a drag go. Page Up
/// and Page Down take the third.
pub(super) fn arrow(ui: &mut Ui, camera: &Camera) -> Option<DVec3> {
    let square = |way: Vec3| {
        let axis = way.abs().max_position();
        DVec3::AXES[axis] * f64::from(way[axis].signum())
    };
    let third = flat_sight(camera).map_or(DVec3::Y, |sight| square(-sight));
    let right = square((camera.rotation * Vec3::X).reject_from_normalized(third.as_vec3()));
    let pairs = [
        (Key::Right, Key::Left, right),
        (Key::Up, Key::Down, third.cross(right)),
        (Key::PageUp, Key::PageDown, third),
    ];
    let mut keys =
        (pairs.into_iter()).flat_map(|(with, against, way)| [(with, way), (against, -way)]);
    keys.find(|(key, _)| ui.shortcut(*key)).map(|(_, way)| way)
}

/// Along the ground, or in an orthographic view across the picture. Shift goes up and down.
fn rail(lock: Option<usize>, pointer: &Pointer) -> Rail {
    let facing = flat_sight(&pointer.lens.camera).map_or(1, |it| it.abs().max_position());
    match lock.or(pointer.modifiers.shift().then_some(1)) {
        Some(axis) => Rail::Axis(Vec3::AXES[axis]),
        None => Rail::Plane(Vec3::AXES[facing]),
    }
}
