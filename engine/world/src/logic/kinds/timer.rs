//! A timer counts its delay in ticks.

use dh_content::Timer;
use dh_content::wiring::Argument;

use crate::logic::signalling::ticks_in;
use crate::logic::{Behaviour, Context};
use crate::{Object, Played};

pub(super) struct Countdown {
    timer: Timer,
    /// Ticks since it was started.
    passed: Option<u64>,
}

impl Behaviour for Countdown {
    type Component = Timer;

    fn new(timer: Timer) -> Self {
        let passed = None;
        Self { timer, passed }
    }

    fn edited(&mut self, timer: Timer) {
        self.timer = timer;
    }

    fn call(&mut self, input: &str, _: Option<Argument>, _: &mut Context) {
        self.passed = (input == "start").then_some(0);
    }

    fn is_busy(&self) -> bool {
        self.passed.is_some()
    }

    fn tick(&mut self, context: &mut Context) {
        let passed = self.passed.map(|passed| passed + 1);
        self.passed = passed.filter(|&passed| passed < ticks_in(self.timer.delay));
        if self.passed.is_none() {
            context.fire("onTimer");
        }
    }

    fn show(&self, _: &Object, played: &mut Played) {
        if self.is_busy() {
            played.state.get_or_insert("running".into());
        }
    }
}
