//! A session that is set aside while the game shows another.

use std::mem::swap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use dh_world::{Answer, Replica, Request, Ticket};
use halcyon::Ui;

use crate::player::Player;
use crate::possession::Possession;
use crate::{Arrival, Game, GameView, Outlined};

/// A room and the picture of it, outside the [`Game`]. It does no work until it is let in again.
pub struct Session {
    replica: Replica,
    view: GameView,
    arrival: Arrival,
    next_room: Option<Box<Replica>>,
    is_wakeable: bool,
    possession: Possession,
    preview_ending: bool,
    quiet: Vec<Ticket>,
}

/// How the session in the game has changed since the client last looked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Opened,
    Resumed,
}

impl Session {
    /// The world, as it was last heard of.
    pub fn scene(&self) -> &dh_world::Scene {
        self.replica.scene()
    }

    /// Whether it hosts or has joined, and so needs [`Game::tend`] in each frame.
    pub fn is_networked(&self) -> bool {
        self.replica.remote().is_some() || self.replica.listener().is_some()
    }

    /// Whether the server has answered every request.
    pub fn is_settled(&self) -> bool {
        !self.replica.is_waiting() && self.next_room.is_none()
    }

    /// Whether its scene is on the graphics device.
    pub fn is_resident(&self) -> bool {
        self.view.is_resident()
    }

    /// Takes its scene off the graphics device. Its next picture is made afresh.
    pub fn release(&mut self) {
        self.view.forget_device();
    }
}

impl Game {
    /// Goes into the editor in the replica's room, and gives back the session that was left.
    pub fn open_session(&mut self, mut replica: Replica) -> Session {
        self.rule(&mut replica);
        replica.send(Request::Editing(true));
        replica.update(0.0);
        replica.take_answers();
        let mut other = Session {
            replica,
            view: GameView::new(),
            arrival: Arrival::AtStart,
            next_room: None,
            is_wakeable: false,
            possession: Possession::Held,
            preview_ending: false,
            quiet: Vec::new(),
        };
        self.resume(&mut other);
        Player::default().follow_spawn(self);
        self.turn = Some(Turn::Opened);
        other
    }

    /// Shows `other` from now on, and leaves in its place the session that was shown.
    pub fn resume(&mut self, other: &mut Session) {
        self.exchange(other);
        self.view.take_place_of(&mut other.view);
        self.fired.clear();
        self.turn.get_or_insert(Turn::Resumed);
    }

    /// Lets `work` see the game in another session, of which nothing is shown.
    pub fn within<R>(&mut self, other: &mut Session, work: impl FnOnce(&mut Self) -> R) -> R {
        let fired = std::mem::take(&mut self.fired);
        self.exchange(other);
        // What is kept of the unsaved edits after a panic must come from each tab's own session.
        let result = catch_unwind(AssertUnwindSafe(|| work(self)));
        self.exchange(other);
        self.fired = fired;
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// From [`Self::within`], lets the server and the replica run. Time passes only in a room that
    /// others share. Gives the answers, and whether the room has gone to another map.
    pub fn tend(&mut self, ui: &mut Ui) -> (Vec<Answer>, bool) {
        let (switches, seconds) = (self.switches(), self.frame_seconds());
        let answers = self.advance(if self.is_networked() { seconds } else { 0.0 });
        self.frame_seconds = seconds;
        let has_switched = self.switches() != switches;
        if has_switched {
            self.view.outlined = Outlined::default();
            Player::default().follow_spawn(self);
        }
        self.keep_streaming(ui);
        (answers, has_switched)
    }

    fn exchange(&mut self, other: &mut Session) {
        swap(&mut self.replica, &mut other.replica);
        swap(&mut self.view, &mut other.view);
        swap(&mut self.arrival, &mut other.arrival);
        swap(&mut self.next_room, &mut other.next_room);
        swap(&mut self.is_wakeable, &mut other.is_wakeable);
        swap(&mut self.possession, &mut other.possession);
        swap(&mut self.preview_ending, &mut other.preview_ending);
        swap(&mut self.quiet, &mut other.quiet);
    }

    /// Lays a floor under the scene, which only this client's picture has. Call it in each frame.
    pub fn show_stage(&mut self) {
        self.replica.show_stage();
    }
}
