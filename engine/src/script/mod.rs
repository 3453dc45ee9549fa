//! A session with no window, driven by console lines on a clock of its own.

mod input;

use std::time::Duration;

use dh_world::line;
use glam::UVec2;
use halcyon::{Event, Offscreen};

use crate::{Arguments, Client, Outcome, Verb};

/// The length of a frame that `wait` or an input runs.
const FRAME: f64 = 1.0 / 60.0;

/// Runs console lines against a [`Client`], each to its end. No GPU is opened until `capture`.
pub struct Script {
    host: Offscreen,
    client: Client,
    verbs: Vec<Verb<()>>,
    quit: bool,
}

impl Script {
    /// A session whose window would be `size` pixels, at an interface scale.
    pub fn new(mut client: Client, size: UVec2, scale: f32) -> Self {
        client.game().refusals = Some(Vec::new());
        let mut script = Self {
            host: Offscreen::new(size, scale),
            client,
            verbs: input::VERBS.iter().map(Verb::described).collect(),
            quit: false,
        };
        script.settle();
        script
    }

    /// Runs a line, and returns once the server has answered and any save or build has ended.
    pub fn run(&mut self, text: &str) -> Outcome {
        if text.trim_start().starts_with('#') {
            return Ok(None);
        }
        let words = line::split(text)?;
        let own = input::VERBS
            .iter()
            .find(|verb| words.first().is_some_and(|name| name == verb.name));
        let answer = match own {
            Some(verb) => (verb.run)(self, &mut Arguments::new(verb.described(), &words[1..])?),
            None => self.client.dispatch(&words, &self.verbs),
        };
        if answer == Ok(None) || self.client.is_busy() {
            self.settle();
        }
        let refusals = self
            .client
            .game()
            .refusals
            .replace(Vec::new())
            .unwrap_or_default();
        if refusals.is_empty() {
            answer
        } else {
            Err(refusals.join("\n"))
        }
    }

    /// Whether the session has been asked to end, and has agreed.
    pub fn has_quit(&self) -> bool {
        self.quit
    }

    fn send(&mut self, event: Event) {
        self.host.send(event);
        self.frame(FRAME);
    }

    fn frame(&mut self, seconds: f64) {
        self.quit |= self.host.frame(&mut self.client, seconds).quit;
    }

    /// Runs frames, with the clock stopped, until nothing is left to finish.
    fn settle(&mut self) {
        for round in 0_u64.. {
            self.frame(0.0);
            if !self.client.is_busy() && !self.host.ui().has_pending_input() {
                return;
            }
            if round > 8 {
                // By now it is a job on another thread, which needs the core more than we do.
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }
}
