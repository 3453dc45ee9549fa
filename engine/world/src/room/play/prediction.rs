//! This session's pawn, run ahead of a server that is far away and corrected by what it says.

use std::collections::VecDeque;

use glam::Vec3;

use super::inputs::standing;
use super::{MOST_INPUTS, PlayRequest};
use crate::pawn::{Collision, Controls, Pawn, Tide};
use crate::{PawnInput, PawnState, Scene};

/// With this many inputs unacknowledged the server is gone, and the pawn waits.
const LONGEST_GUESS: usize = 120;
/// A correction of more metres than this is a cut.
const LARGEST_SMOOTHED: f32 = 1.0;
/// Seconds in which a smoothed error falls to a third.
const SMOOTHING: f32 = 0.1;

/// A tick that the server has yet to acknowledge.
struct Guess {
    number: u64,
    input: PawnInput,
    outcome: PawnState,
}

#[derive(Default)]
pub(super) struct Prediction {
    pub(super) controls: Controls,
    /// There is none until the server has said where it is.
    pawn: Option<Pawn>,
    /// The pawn before its last tick.
    before: PawnState,
    collision: Option<Box<Collision>>,
    guesses: VecDeque<Guess>,
    numbered: u64,
    last_sent: Option<PawnInput>,
    /// The server's newest word, until it is taken in: the input that it had run, and the outcome.
    confirmed: Option<(u64, PawnState)>,
    /// From where the pawn is to where it is shown.
    error: Vec3,
}

impl Prediction {
    pub(super) fn confirm(&mut self, input: u64, state: PawnState) {
        self.confirmed = Some((input, state));
    }

    /// Gives up all that is guessed, for a body that is frozen at `state`, or is nowhere yet.
    pub(super) fn abandon(&mut self, state: Option<PawnState>) {
        self.guesses.clear();
        (self.pawn, self.last_sent, self.error) = (None, None, Vec3::ZERO);
        self.confirmed = state.map(|state| (0, state));
    }

    /// Takes in the server's word, and runs again what it had not seen when it spoke.
    pub(super) fn reconcile(&mut self, scene: &Scene, tide: Tide) {
        let Some((acknowledged, state)) = self.confirmed.take() else {
            return;
        };
        let mut was_right = false;
        while let Some(guess) = self.guesses.pop_front_if(|it| it.number <= acknowledged) {
            was_right = guess.number == acknowledged && guess.outcome == state;
        }
        if was_right {
            return;
        }
        let guessed = self.pawn.as_ref().map(Pawn::state);
        let pawn = (self.pawn).get_or_insert_with(|| Pawn::standing(state.feet, state.yaw));
        pawn.resume(state);
        self.before = state;
        for guess in &mut self.guesses {
            let collision = self.collision.get_or_insert_default();
            self.before = pawn.state();
            pawn.tick(Some(guess.input), scene, collision, tide);
            guess.outcome = pawn.state();
        }
        let now = pawn.state();
        self.error = (guessed.filter(|guessed| guessed.lives == now.lives))
            .map(|guessed| self.error + guessed.feet - now.feet)
            .filter(|error| error.length() <= LARGEST_SMOOTHED)
            .unwrap_or_default();
    }

    /// Runs one tick. One in which nothing is pressed and nothing moves gets no number.
    pub(super) fn tick(&mut self, scene: &Scene, tide: Tide) {
        let Some(pawn) = &mut self.pawn else {
            return;
        };
        self.before = pawn.state();
        if self.guesses.len() >= LONGEST_GUESS {
            return;
        }
        let mut input = self.controls.take().unwrap_or(PawnInput {
            yaw: self.before.yaw,
            pitch: self.before.pitch,
            ..PawnInput::default()
        });
        input.using |= self.controls.take_use();
        pawn.tick(
            Some(input),
            scene,
            self.collision.get_or_insert_default(),
            tide,
        );
        let outcome = pawn.state();
        // The first still tick is sent, which is how the server knows that no more are coming.
        let is_still = outcome == self.before && input == standing(input);
        if !is_still || self.last_sent != Some(input) {
            self.numbered += 1;
            self.last_sent = is_still.then_some(input);
            self.guesses.push_back(Guess {
                number: self.numbered,
                input,
                outcome,
            });
        }
    }

    /// The newest inputs that are unacknowledged, so that the next message makes up for a lost one.
    pub(super) fn unacknowledged(&self) -> Option<PlayRequest> {
        let first = self.guesses.len().saturating_sub(MOST_INPUTS);
        Some(PlayRequest::Inputs {
            newest: self.guesses.back()?.number,
            inputs: self.guesses.range(first..).map(|it| it.input).collect(),
        })
    }

    pub(super) fn ease(&mut self, seconds: f32) {
        self.error *= (-seconds / SMOOTHING).exp();
        if self.error.length() < 1e-4 {
            self.error = Vec3::ZERO;
        }
    }

    /// The pawn `phase` of the way through its last tick.
    pub(super) fn shown(&self, phase: f32) -> Option<PawnState> {
        let now = self.pawn.as_ref()?.state();
        let mut shown = match self.before.lives == now.lives {
            true => self.before.towards(&now, phase),
            false => now,
        };
        shown.feet += self.error;
        shown.eye += self.error;
        Some(shown)
    }
}
