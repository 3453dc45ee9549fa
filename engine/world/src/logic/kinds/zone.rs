//! Which of its sets a bake zone is in.

use dh_content::BakeZone;
use dh_content::wiring::Argument;

use crate::logic::{Behaviour, Context};
use crate::{Object, Played};

pub(super) struct Chooser {
    zone: BakeZone,
    set: usize,
}

impl Behaviour for Chooser {
    type Component = BakeZone;

    fn new(zone: BakeZone) -> Self {
        Self { zone, set: 0 }
    }

    fn edited(&mut self, zone: BakeZone) {
        if self.set >= zone.sets.len() {
            self.set = 0;
        }
        self.zone = zone;
    }

    /// A number that is none of its sets' changes nothing.
    fn call(&mut self, input: &str, value: Option<Argument>, _: &mut Context) {
        let sets = &self.zone.sets;
        let chosen = match value {
            Some(Argument::Number(number)) => (0..sets.len()).find(|&it| it as f32 == number),
            _ if input == "next" => (self.set + 1).checked_rem(sets.len()),
            _ => sets.iter().position(|set| *set.name == *input),
        };
        self.set = chosen.unwrap_or(self.set);
    }

    fn show(&self, _: &Object, played: &mut Played) {
        played.set = (self.set > 0).then_some(self.set as u32);
    }
}
