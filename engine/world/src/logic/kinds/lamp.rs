//! A light's switch, and the strength and colour that wires give it.

use dh_content::wiring::Argument;
use dh_content::{Color, Light};

use crate::logic::{Behaviour, Context};
use crate::{Object, Played};

pub(super) struct Lamp {
    stated: Light,
    is_on: bool,
    intensity: Option<f32>,
    color: Option<Color>,
}

impl Behaviour for Lamp {
    type Component = Light;

    fn new(stated: Light) -> Self {
        Self {
            stated,
            is_on: true,
            intensity: None,
            color: None,
        }
    }

    /// An edit of a field shows, whatever a wire had made of that field.
    fn edited(&mut self, stated: Light) {
        self.intensity
            .take_if(|_| stated.intensity != self.stated.intensity);
        self.color.take_if(|_| stated.color != self.stated.color);
        self.stated = stated;
    }

    fn call(&mut self, input: &str, value: Option<Argument>, _: &mut Context) {
        match value {
            Some(Argument::Boolean(on)) => self.is_on = on,
            Some(Argument::Number(intensity)) => self.intensity = Some(intensity.max(0.0)),
            Some(Argument::Color(color)) => self.color = Some(color),
            None if input == "toggle" => self.is_on = !self.is_on,
            None => self.is_on = input == "turnOn",
        }
    }

    fn show(&self, _: &Object, played: &mut Played) {
        played.on = (!self.is_on).then_some(false);
        (played.intensity, played.color) = (self.intensity, self.color);
    }
}
