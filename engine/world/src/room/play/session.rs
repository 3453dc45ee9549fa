//! The replica's side of play: what it does differently when its server is far away.

use super::playback::Playback;
use super::prediction::Prediction;
use super::{PlayState, PlayUpdate};
use crate::pawn::Tide;
use crate::{PawnInput, PawnState, Replica, Request, Update};

/// What a replica holds only on a link that takes time.
#[derive(Default)]
pub(in crate::room) struct Remote {
    prediction: Prediction,
    playback: Playback,
    /// The server's last word on the pawn.
    pawn: Option<PawnState>,
    serial: u64,
}

impl Remote {
    pub(in crate::room) fn predicted(&self, phase: f32) -> Option<PawnState> {
        self.prediction.shown(phase)
    }

    pub(in crate::room) fn is_playing_back(&self) -> bool {
        !self.playback.is_empty()
    }
}

impl Replica {
    /// How this session's play from the editor stands.
    pub fn play(&self) -> PlayState {
        self.play
    }

    fn is_live(&self) -> bool {
        !self.editing || (self.play.playing && !self.play.paused)
    }

    /// Takes an input to be numbered and predicted, unless it is to be sent as it is.
    pub(in crate::room) fn predicts(&mut self, input: PawnInput) -> bool {
        let is_live = self.is_live();
        self.remote.as_mut().is_some_and(|remote| {
            remote.prediction.controls.press(input);
            is_live
        })
    }

    /// Hears an update first, and gives it back unless it is dealt with.
    pub(in crate::room) fn follow_play(&mut self, update: Update) -> Option<Update> {
        if let Update::Play(PlayUpdate::State(state)) = update {
            if let Some(remote) = &mut self.remote
                && state.playing != self.play.playing
            {
                remote.prediction.controls = Default::default();
            }
            self.play = state;
        }
        if matches!(update, Update::Joined(_)) {
            self.play = PlayState::default();
        }
        let Some(remote) = &mut self.remote else {
            return Some(update);
        };
        let (playback, scene) = (&mut remote.playback, &mut self.scene);
        match &update {
            Update::Play(PlayUpdate::Tick(tick)) => {
                playback.stamp(*tick);
                self.water.hear_of(*tick);
            }
            &Update::Play(PlayUpdate::Acknowledged {
                serial,
                input,
                state,
            }) if serial > remote.serial => {
                (remote.serial, remote.pawn) = (serial, Some(state));
                remote.prediction.confirm(input, state);
                let (from, to) = (state, state);
                return Some(Update::Pawn { from, to });
            }
            Update::Pawn { to, .. } => {
                remote.pawn = Some(*to);
                remote.prediction.confirm(0, *to);
            }
            Update::Body { peer, to, .. } => {
                let is_taken = playback.body(*peer, self.bodies.newest(*peer), *to);
                return (!is_taken).then_some(update);
            }
            Update::Played(news) => {
                playback.played(news, scene);
                return None;
            }
            Update::Left(peer) => playback.left(*peer),
            Update::Edited(edits) => {
                playback.settle(scene, |id| edits.iter().any(|it| it.object() == Some(id)));
            }
            Update::Overlaid(_)
            | Update::Discarded
            | Update::Revised(_)
            | Update::Renamed(_)
            | Update::Swapped(_) => playback.settle(scene, |_| true),
            Update::Switched(_) | Update::Arrived(_) | Update::Joined(_) => {
                (remote.playback, remote.pawn) = (Playback::default(), None);
                remote.prediction.abandon(None);
                if matches!(update, Update::Joined(_)) {
                    remote.serial = 0;
                }
            }
            _ => {}
        }
        Some(update)
    }

    /// Lets the playback's time pass, before the news of this frame is taken in.
    pub(in crate::room) fn age_playback(&mut self, seconds: f32) {
        if let Some(remote) = self.remote.as_mut().filter(|_| seconds > 0.0) {
            remote.playback.let_time_pass(seconds);
            remote.prediction.ease(seconds);
        }
    }

    /// Shows what is played back, runs the pawn's `ticks`, and sends their inputs.
    pub(in crate::room) fn run_ahead(&mut self, ticks: u32) {
        let is_live = self.is_live();
        let Some(remote) = &mut self.remote else {
            return;
        };
        remote.playback.show(&mut self.scene, &mut self.bodies);
        if !is_live {
            return remote.prediction.abandon(remote.pawn);
        }
        self.water.waters.follow(&self.scene);
        let tide = Tide {
            waters: &self.water.waters,
            tick: self.water.tick(),
            is_exact: false,
        };
        remote.prediction.reconcile(&self.scene, tide);
        (0..ticks).for_each(|_| remote.prediction.tick(&self.scene, tide));
        if ticks > 0
            && let Some(inputs) = remote.prediction.unacknowledged()
        {
            self.sent.0 += 1;
            self.link.send(self.sent, Request::Play(inputs));
        }
    }
}
