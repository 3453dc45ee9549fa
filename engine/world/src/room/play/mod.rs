//! Playing from inside the editor, and playing over a link that takes time.

mod inputs;
mod playback;
mod prediction;
mod session;
mod trial;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(super) use self::{inputs::Inputs, playback::DELAY, session::Remote, trial::Trial};
use crate::{PawnInput, PawnState};

/// The most inputs that one message carries.
const MOST_INPUTS: usize = 16;

/// What a session asks about play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayRequest {
    /// Thaws an editor's body at a place. Alone, the level starts afresh as well.
    Start {
        /// Where the feet go.
        feet: Vec3,
        /// Degrees, as in [`PawnInput`].
        yaw: f32,
        /// Degrees above the horizon.
        pitch: f32,
    },
    /// Puts the body back and freezes it. Alone, all that play moved goes back as well.
    Stop,
    /// Holds time still, or lets it go on. Only one who is alone may hold it.
    Pause(bool),
    /// Pauses, and runs one tick.
    Step,
    /// Asks to be told what the water does to each prop in it, or no longer.
    WatchBuoyancy(bool),
    /// What was pressed in each of the last ticks. It is not answered, and may be lost.
    Inputs {
        /// The number of the last. Those before it count down.
        newest: u64,
        /// Oldest first, and at most sixteen.
        inputs: Vec<PawnInput>,
    },
}

/// What the server says about play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayUpdate {
    /// How this session's play from the editor stands.
    State(PlayState),
    /// The bodies and played objects that follow are as of this tick.
    Tick(u64),
    /// Where this session's pawn is after a numbered input. It may be lost.
    Acknowledged {
        /// Greater in each later one.
        serial: u64,
        /// The number of the last input that was run.
        input: u64,
        /// The pawn.
        state: PawnState,
    },
}

/// How a session's play from the editor stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayState {
    /// Whether its body is simulated although it edits.
    pub playing: bool,
    /// Whether time is held still.
    pub paused: bool,
    /// Whether stopping now would put back what play has moved.
    pub restores: bool,
}
