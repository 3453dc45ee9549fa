//! The behaviours of the engine's own components.

mod button;
mod gate;
mod lamp;
mod map_start;
mod mover;
mod probe_volume;
mod sensor;
mod timer;
mod zone;

use dh_content::{AndGate, NotGate, OrGate};

use super::behaviour::Kind;

pub(super) fn standard() -> Vec<Kind> {
    vec![
        Kind::of::<crate::animation::Machine>(),
        Kind::of::<button::Pressing>(),
        Kind::of::<gate::Gate<AndGate>>(),
        Kind::of::<gate::Gate<OrGate>>(),
        Kind::of::<gate::Gate<NotGate>>(),
        Kind::of::<lamp::Lamp>(),
        Kind::of::<map_start::Starter>(),
        Kind::of::<mover::Travel>(),
        Kind::of::<probe_volume::Dimmer>(),
        Kind::of::<sensor::Plate>(),
        Kind::of::<sensor::Trigger>(),
        Kind::of::<timer::Countdown>(),
        Kind::of::<zone::Chooser>(),
    ]
}
