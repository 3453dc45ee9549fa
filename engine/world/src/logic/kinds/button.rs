//! A button goes in, stays a moment and comes back.

use dh_content::Button;
use dh_content::wiring::Argument;
use glam::Vec3;

use crate::logic::{Behaviour, Context};
use crate::{Displacement, Object, Played};

/// Ticks from the press to the release.
const HELD: u32 = 30;
/// Ticks that it takes to go in, and to come out.
const STROKE: f32 = 5.0;
/// The share of its thickness by which it goes in.
const DEPTH: f32 = 0.6;
/// The most that it goes in, in metres.
const DEEPEST: f32 = 0.08;

#[derive(Default)]
pub(super) struct Pressing {
    left: u32,
    /// From 0 when out to 1 when in.
    sunk: f32,
    /// Whether it was last pressed from behind.
    is_reversed: bool,
}

impl Behaviour for Pressing {
    type Component = Button;

    fn new(_: Button) -> Self {
        Self::default()
    }

    fn call(&mut self, _: &str, _: Option<Argument>, context: &mut Context) {
        let object = context.object;
        if let Some(eye) = context.user.filter(|_| self.left == 0) {
            let inward = object
                .carry()
                .unwrap_or_default()
                .transform_vector3(stroke(object));
            self.is_reversed = inward.dot(object.pivot() - eye) < 0.0;
        }
        self.left = HELD;
        context.fire("onPressed");
    }

    fn is_busy(&self) -> bool {
        self.left > 0
    }

    fn tick(&mut self, context: &mut Context) {
        self.left -= 1;
        self.sunk = (self.sunk + 1.0 / STROKE)
            .min(self.left as f32 / STROKE)
            .min(1.0);
        if self.left == 0 {
            context.fire("onReleased");
        }
    }

    fn show(&self, object: &Object, played: &mut Played) {
        if self.left > 0 {
            let sunk = if self.is_reversed {
                -self.sunk
            } else {
                self.sunk
            };
            let motion = played.motion.get_or_insert(Displacement::default());
            motion.shift += stroke(object) * sunk;
            played.state.get_or_insert("pressed".into());
        }
    }
}

/// The whole way in: against the axis along which it is thinnest, which for a cube is Z.
fn stroke(object: &Object) -> Vec3 {
    let size = object
        .shape()
        .map_or(Vec3::new(1.0, 1.0, 0.05), |it| it.bounds().size());
    let sides = [2, 1, 0].map(|axis| Vec3::from(object.rest().matrix3.col(axis)) * size[axis]);
    let thinnest = sides
        .into_iter()
        .min_by(|a, b| a.length().total_cmp(&b.length()));
    (thinnest.unwrap_or_default() * -DEPTH).clamp_length_max(DEEPEST)
}
