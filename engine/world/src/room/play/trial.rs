//! The server's side of playing from the editor: start, pause, step, and putting everything back.

use glam::Vec3;

use super::{PlayRequest, PlayState, PlayUpdate};
use crate::pawn::{Controls, Pawn};
use crate::room::server::{Peer, is_in_reach};
use crate::simulation::Simulation;
use crate::{Applied, PeerId, Refusal, Server, Snapshot, Update};

/// What a room holds for one who plays from the editor alone.
#[derive(Default)]
pub(in crate::room) struct Trial {
    kept: Option<Kept>,
    pub(in crate::room) paused: bool,
}

/// The world as it was before play. The simulation is set aside whole, and catches up with the edits
/// through the scene's journal when it is back.
struct Kept {
    owner: PeerId,
    simulation: Simulation,
    snapshot: Snapshot,
}

impl Peer {
    /// Whether its pawn takes input and is simulated.
    pub(in crate::room) fn is_live(&self) -> bool {
        !self.editing || self.body_before_play.is_some()
    }

    /// Puts the body back where play took it from, if it is playing from the editor.
    pub(in crate::room) fn stop_playing(&mut self) {
        if let (Some(state), Some(pawn)) = (self.body_before_play.take(), &mut self.pawn) {
            pawn.resume(state);
            self.let_go();
        }
    }

    /// Forgets what was pressed, and says where the pawn stands.
    pub(in crate::room) fn let_go(&mut self) {
        self.controls = Controls::default();
        self.inputs.drop_queued();
        self.report_standing();
    }
}

impl Server {
    /// Gives the answer, for a request that has one.
    pub(in crate::room) fn handle_play(
        &mut self,
        from: PeerId,
        request: PlayRequest,
    ) -> Option<Result<Applied, Refusal>> {
        let peer = self.peers.get_mut(&from)?;
        let result = match request {
            PlayRequest::Inputs { newest, inputs } => {
                peer.inputs.receive(newest, &inputs);
                if !peer.is_live() || self.trial.paused {
                    peer.inputs.drop_queued();
                }
                return None;
            }
            PlayRequest::Start { feet, yaw, pitch } => self.start(from, feet, yaw, pitch),
            PlayRequest::Stop => {
                peer.stop_playing();
                Ok(())
            }
            PlayRequest::WatchBuoyancy(watches) => {
                peer.water.watches_buoyancy = watches;
                Ok(())
            }
            PlayRequest::Pause(paused) => self.hold_time(from, "pause", paused, 0),
            PlayRequest::Step => self.hold_time(from, "step", true, 1),
        };
        Some(result.map(|()| Applied::default()))
    }

    fn start(&mut self, from: PeerId, feet: Vec3, yaw: f32, pitch: f32) -> Result<(), Refusal> {
        let is_alone = self.peers.len() == 1;
        let Some(peer) = self.peers.get_mut(&from).filter(|peer| !peer.is_live()) else {
            return Err(Refusal::invalid("play", "you are playing already"));
        };
        if !is_in_reach(feet) || !yaw.is_finite() || !pitch.is_finite() {
            return Err(Refusal::invalid("play", "the camera is too far away"));
        }
        let pawn = peer.pawn.get_or_insert_with(|| Pawn::start(&self.scene));
        peer.body_before_play = Some(pawn.state());
        pawn.relocate(feet);
        pawn.turn(yaw, pitch);
        peer.let_go();
        if is_alone {
            let (snapshot, fresh) = (self.snapshot(), self.simulation.afresh());
            self.trial.kept = Some(Kept {
                owner: from,
                snapshot,
                simulation: std::mem::replace(&mut self.simulation, fresh),
            });
            self.scene.clear_played();
        }
        Ok(())
    }

    fn hold_time(
        &mut self,
        from: PeerId,
        verb: &str,
        paused: bool,
        ticks: u32,
    ) -> Result<(), Refusal> {
        let plays = |peer: &Peer| peer.body_before_play.is_some();
        if !self.peers.get(&from).is_some_and(plays) {
            return Err(Refusal::invalid(verb, "the level is not playing"));
        }
        if paused && self.peers.len() > 1 {
            let reason = "works only while you are alone in the room, since time is everybody's";
            return Err(Refusal::invalid(verb, reason));
        }
        self.trial.paused = paused;
        if let Some(peer) = self.peers.get_mut(&from) {
            peer.inputs.stop_numbering();
        }
        (0..ticks).for_each(|_| self.tick());
        if let Some(peer) = self.peers.get_mut(&from) {
            peer.report_standing();
        }
        Ok(())
    }

    /// Ends a pause or a play that has lost its grounds, and tells each session how its play stands.
    pub(in crate::room) fn review_play(&mut self) {
        let plays = |peer: &Peer| peer.body_before_play.is_some();
        let has_stopped = |kept: &mut Kept| !self.peers.get(&kept.owner).is_some_and(plays);
        if let Some(kept) = self.trial.kept.take_if(has_stopped)
            && self.peers.keys().all(|peer| *peer == kept.owner)
        {
            self.restore(&kept.snapshot);
            self.simulation = kept.simulation;
        }
        let is_alone = self.peers.len() == 1;
        self.trial.paused &= is_alone && self.peers.values().all(plays);
        for peer in self.peers.values_mut() {
            let state = PlayState {
                playing: plays(peer),
                paused: self.trial.paused,
                restores: is_alone && self.trial.kept.is_some(),
            };
            if std::mem::replace(&mut peer.play_told, state) != state {
                (peer.outbox).push_back(Update::Play(PlayUpdate::State(state)));
            }
        }
    }

    /// Says which tick it is, to those who have not heard, before news that depends on it.
    pub(in crate::room) fn tell_the_time(&mut self) {
        for peer in self.peers.values_mut() {
            if peer.tick_told.replace(self.ticks) != Some(self.ticks) {
                (peer.outbox).push_back(Update::Play(PlayUpdate::Tick(self.ticks)));
            }
        }
    }
}
