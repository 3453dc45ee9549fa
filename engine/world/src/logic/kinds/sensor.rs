//! Triggers and pressure plates fire for the first who comes and the last who goes.

use dh_content::{Collider, PressurePlate};

use crate::logic::{Behaviour, Context};
use crate::{Object, Played, Touch};

pub(super) struct Trigger;

impl Behaviour for Trigger {
    type Component = Collider;

    fn new(_: Collider) -> Self {
        Self
    }

    fn touch(&mut self, touch: Touch, context: &mut Context) {
        match (touch.began, touch.touching) {
            (true, 1) => context.fire("onStartTouch"),
            (false, 0) => context.fire("onEndTouch"),
            _ => {}
        }
    }
}

pub(super) struct Plate {
    is_pressed: bool,
}

impl Behaviour for Plate {
    type Component = PressurePlate;

    fn new(_: PressurePlate) -> Self {
        Self { is_pressed: false }
    }

    fn touch(&mut self, touch: Touch, context: &mut Context) {
        let was_pressed = std::mem::replace(&mut self.is_pressed, touch.touching > 0);
        match (was_pressed, self.is_pressed) {
            (false, true) => context.fire("onPressed"),
            (true, false) => context.fire("onReleased"),
            _ => {}
        }
    }

    fn show(&self, _: &Object, played: &mut Played) {
        if self.is_pressed {
            played.state.get_or_insert("pressed".into());
        }
    }
}
