//! A light probe volume's switch, and the strength and tint that wires give it.

use dh_content::wiring::Argument;
use dh_content::{Color, LightProbeVolume};

use crate::logic::{Behaviour, Context};
use crate::{Object, Played};

#[derive(Default)]
pub(super) struct Dimmer {
    is_off: bool,
    intensity: Option<f32>,
    tint: Option<Color>,
}

impl Behaviour for Dimmer {
    type Component = LightProbeVolume;

    fn new(_: LightProbeVolume) -> Self {
        Self::default()
    }

    fn call(&mut self, input: &str, value: Option<Argument>, _: &mut Context) {
        match value {
            Some(Argument::Number(intensity)) => self.intensity = Some(intensity.max(0.0)),
            Some(Argument::Color(tint)) => self.tint = Some(tint),
            _ if input == "toggle" => self.is_off = !self.is_off,
            _ => self.is_off = input == "turnOff",
        }
    }

    fn show(&self, _: &Object, played: &mut Played) {
        played.on = self.is_off.then_some(false).or(played.on);
        played.intensity = self.intensity.or(played.intensity);
        played.color = self.tint.or(played.color);
    }
}
