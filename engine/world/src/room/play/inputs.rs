//! A remote player's numbered inputs on the server, run one to a tick.

use std::collections::VecDeque;

use super::{MOST_INPUTS, PlayUpdate};
use crate::pawn::Controls;
use crate::{PawnInput, PawnState, Update};

/// Ticks that a moving pawn waits for a late input, and so the most that it can make up afterwards.
const PATIENCE: u32 = 15;
/// Ticks that the first input after a rest waits, so that those behind it may come late.
const CUSHION: u32 = 3;
/// A queue longer than this is worked off, two inputs to a tick.
const BACKLOG: usize = 8;
/// Past this, the oldest are dropped.
const LONGEST_QUEUE: usize = 32;

#[derive(Default)]
pub(in crate::room) struct Inputs {
    /// Until the first numbered input, the pawn is driven by whatever is held.
    is_numbered: bool,
    queue: VecDeque<(u64, PawnInput)>,
    newest: u64,
    done: u64,
    /// What is held when no input comes.
    standing: Option<PawnInput>,
    /// Ticks that have passed and that the pawn has not spent. This is why no flood is a speed-up.
    credit: u32,
    steps_this_tick: u32,
    starved: u32,
    cushion: u32,
    owes_answer: bool,
    serial: u64,
}

impl Inputs {
    pub(super) fn receive(&mut self, newest: u64, inputs: &[PawnInput]) {
        let count = inputs.len() as u64;
        if !(1..=MOST_INPUTS).contains(&inputs.len()) || newest < count {
            return;
        }
        if !std::mem::replace(&mut self.is_numbered, true) {
            self.cushion = CUSHION;
        }
        // The sender repeats what has been run, so the answer was lost.
        self.owes_answer |= newest <= self.done;
        for (number, input) in (newest - count + 1..=newest).zip(inputs) {
            if number > self.newest {
                self.newest = number;
                self.queue.push_back((number, *input));
            }
        }
        let surplus = self.queue.len().saturating_sub(LONGEST_QUEUE);
        self.queue.drain(..surplus);
    }

    pub(in crate::room) fn drop_queued(&mut self) {
        self.queue.clear();
        (self.done, self.standing) = (self.newest, None);
    }

    pub(in crate::room) fn stop_numbering(&mut self) {
        self.drop_queued();
        self.is_numbered = false;
    }

    pub(in crate::room) fn begin_tick(&mut self) {
        self.credit = (self.credit + 1).min(PATIENCE);
        self.steps_this_tick = 0;
    }

    /// Whether the pawn takes a step, or another, in this tick. If so, its input is in `controls`.
    pub(in crate::room) fn step(&mut self, controls: &mut Controls, is_moving: bool) -> bool {
        let is_due = match self.steps_this_tick {
            0 => !self.is_numbered || self.press_next(controls, is_moving),
            1 if self.credit > 0 && self.queue.len() > BACKLOG => self.press_next(controls, true),
            _ => false,
        };
        if is_due {
            self.credit -= 1;
            self.steps_this_tick += 1;
        }
        is_due
    }

    /// Whether the pawn spent this tick waiting for its input.
    pub(in crate::room) fn has_waited(&self) -> bool {
        self.steps_this_tick == 0
    }

    fn press_next(&mut self, controls: &mut Controls, is_moving: bool) -> bool {
        if !self.queue.is_empty() && self.cushion > 0 {
            self.cushion -= 1;
            return false;
        }
        if let Some((number, input)) = self.queue.pop_front() {
            (self.done, self.starved, self.owes_answer) = (number, 0, true);
            self.standing = Some(standing(input));
            controls.press(input);
            return true;
        }
        self.starved = self.starved.saturating_add(1);
        if is_moving && self.starved <= PATIENCE {
            return false;
        }
        self.cushion = CUSHION;
        if let Some(input) = self.standing {
            controls.press(input);
        }
        true
    }

    pub(in crate::room) fn owes_answer(&self) -> bool {
        self.owes_answer
    }

    /// What tells the session where its pawn is.
    pub(in crate::room) fn report(&mut self, from: PawnState, to: PawnState) -> Update {
        self.owes_answer = false;
        if !self.is_numbered {
            return Update::Pawn { from, to };
        }
        self.serial += 1;
        Update::Play(PlayUpdate::Acknowledged {
            serial: self.serial,
            input: self.done,
            state: to,
        })
    }
}

/// The same head and stance, and nothing else pressed.
pub(super) fn standing(input: PawnInput) -> PawnInput {
    PawnInput {
        yaw: input.yaw,
        pitch: input.pitch,
        crouch: input.crouch,
        sprint: input.sprint,
        ..PawnInput::default()
    }
}
