//! The authoritative world: it checks each request, applies it and tells the room.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec3;

use super::clock::Clock;
use super::{Answer, Authority, PlayedNews, Request, Ticket, Update};
use crate::pawn::{Collision, Controls, Pawn, Tide};
use crate::scene::Handles;
use crate::simulation::Simulation;
use crate::{Applied, Edit, PawnState, Refusal, Scene, TICK, Waters};

/// Metres from the origin along any axis. Much further out, a step is lost in rounding.
const FARTHEST: f32 = 100_000.0;

/// A session in a room.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct PeerId(pub(super) u64);

/// The authoritative world. It knows no transport: one hands it requests and takes its updates.
pub struct Server {
    pub(super) scene: Scene,
    pub(super) peers: BTreeMap<PeerId, Peer>,
    pub(super) company: super::together::Company,
    joined: u64,
    pub(super) cheats: bool,
    pub(super) clock: Clock,
    pub(super) waters: Waters,
    pub(super) ticks: u64,
    pub(super) trial: super::play::Trial,
    pub(super) simulation: Simulation,
    played: PlayedNews,
    pub(super) told: super::logic::Told,
}

#[derive(Default)]
pub(super) struct Peer {
    pub(super) admin: bool,
    pub(super) editing: bool,
    pub(super) controls: Controls,
    pub(super) inputs: super::play::Inputs,
    /// There is one while the session plays from the editor.
    pub(super) body_before_play: Option<PawnState>,
    pub(super) play_told: super::PlayState,
    pub(super) water: super::water::Watcher,
    pub(super) tick_told: Option<u64>,
    /// Made on the first tick that the session spends in play.
    pub(super) pawn: Option<Pawn>,
    pawn_moving: bool,
    /// The pawn's last move, until the rest of the room has been told of it.
    news: Option<[PawnState; 2]>,
    pub(super) outbox: VecDeque<Update>,
}

impl Server {
    /// An empty room on a map.
    pub fn new(scene: Scene) -> Self {
        Self {
            scene,
            peers: BTreeMap::new(),
            company: Default::default(),
            joined: 0,
            cheats: false,
            clock: Clock::default(),
            waters: Waters::default(),
            ticks: 0,
            trial: Default::default(),
            simulation: Simulation::new(Default::default()),
            played: PlayedNews::default(),
            told: Default::default(),
        }
    }

    /// The world. A session that joins starts from a copy of it.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Lets a session in, with world authority or without.
    pub fn join(&mut self, admin: bool) -> PeerId {
        self.joined += 1;
        let peer = PeerId(self.joined);
        let mut newcomer = Peer::default();
        newcomer.outbox.push_back(Update::Joined(peer));
        if self.scene.played().next().is_some() {
            (newcomer.outbox).push_back(Update::Played(PlayedNews::of(&self.scene)));
        }
        for (&peer, other) in &self.peers {
            if let Some(to) = other.pawn.as_ref().map(Pawn::state) {
                (newcomer.outbox).push_back(Update::Body { peer, from: to, to });
            }
        }
        newcomer.outbox.extend(self.told.catch_up());
        self.peers.insert(peer, newcomer);
        self.set_admin(peer, admin);
        self.review_play();
        peer
    }

    /// Forgets a session. Its edits stay.
    pub fn leave(&mut self, peer: PeerId) {
        if self.peers.remove(&peer).is_some() {
            self.tell_room(&Update::Left(peer));
        }
        self.unseat(peer);
        self.review_play();
    }

    /// Gives or takes a session's world authority.
    pub fn set_admin(&mut self, peer: PeerId, admin: bool) {
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.admin = admin;
            peer.review(self.cheats);
        }
        self.review_company();
    }

    /// Allows or forbids cheats in the room.
    pub fn set_cheats(&mut self, cheats: bool) {
        self.cheats = cheats;
        self.peers.values_mut().for_each(|peer| peer.review(cheats));
        self.review_company();
    }

    /// Checks and applies a session's request.
    pub fn handle(&mut self, from: PeerId, ticket: Ticket, request: Request) {
        let Some(peer) = self.peers.get_mut(&from) else {
            return;
        };
        let authority = peer.authority(self.cheats);
        let result = match request {
            Request::Input(input) => {
                if peer.is_live() {
                    peer.inputs.stop_numbering();
                    peer.controls.press(input);
                }
                return;
            }
            Request::Follow { feet, yaw, pitch } => {
                if !peer.is_live() && is_in_reach(feet) && yaw.is_finite() && pitch.is_finite() {
                    let pawn = peer.pawn.get_or_insert_with(|| Pawn::standing(feet, yaw));
                    pawn.relocate(feet);
                    pawn.turn(yaw, pitch);
                    peer.report_standing();
                }
                return;
            }
            Request::Teleport(_) if authority.may_enter_editor().is_err() => {
                Err(Refusal::NoTeleport)
            }
            Request::Teleport(feet) if !is_in_reach(feet) => {
                let reason = format!("the place must be within {FARTHEST} m of the origin");
                Err(Refusal::invalid("teleport", reason))
            }
            Request::Teleport(feet) => {
                let pawn = peer.pawn.get_or_insert_with(|| Pawn::start(&self.scene));
                pawn.relocate(feet);
                peer.report_standing();
                Ok(Applied::default())
            }
            Request::Editing(editing) => {
                let gate = editing.then(|| authority.may_enter_editor());
                gate.unwrap_or(Ok(())).map(|()| {
                    peer.set_editing(editing);
                    Applied::default()
                })
            }
            Request::Play(request) => match self.handle_play(from, request) {
                Some(result) => result,
                None => return,
            },
            Request::Room(request) => match self.handle_room(from, request) {
                Some(result) => result,
                None => return,
            },
            Request::Edit { edits, expect } if self.scene.concern_only_spawns(&edits) => {
                (authority.may_spawn()).and_then(|()| self.edit_around_locks(from, edits, expect))
            }
            request => (authority.may_edit()).and_then(|()| self.change(from, request)),
        };
        self.review_company();
        self.review_play();
        if let Some(peer) = self.peers.get_mut(&from) {
            let answer = Answer { ticket, result };
            peer.outbox.push_back(Update::Answer(answer));
        }
    }

    /// The oldest update that a session has not taken.
    pub fn next_update(&mut self, peer: PeerId) -> Option<Update> {
        match self.peers.get_mut(&peer) {
            Some(peer) => peer.outbox.pop_front(),
            None => self.dismissal(peer),
        }
    }

    /// Lets time pass, and runs the ticks that fall in it.
    pub fn advance(&mut self, seconds: f32) {
        self.review_play();
        for _ in 0..self.clock.advance(seconds) {
            if !self.trial.paused {
                self.tick();
            }
        }
        self.tell_of_logic();
        self.tell_of_play();
        self.tell_of_bodies();
        self.tell_of_water();
        self.advance_company(seconds);
    }

    /// Runs exactly one tick: the simulation, then the pawns.
    pub fn tick(&mut self) {
        self.ticks += 1;
        let playing = self.peers.values().any(Peer::is_live);
        self.waters.follow(&self.scene);
        let seconds = self.ticks as f64 * f64::from(TICK);
        let live = self.peers.iter().filter(|(_, peer)| peer.is_live());
        let players = live.filter_map(|(&id, peer)| Some((id, peer.pawn.as_ref()?.state())));
        self.simulation.systems.see_players(players);
        (self.simulation).tick(&mut self.scene, (&self.waters, seconds), playing);
        self.tell_of_play();
        let tide = Tide {
            waters: &self.waters,
            tick: self.ticks,
            is_exact: true,
        };
        for peer in self.peers.values_mut().filter(|peer| peer.is_live()) {
            peer.tick(&self.scene, self.simulation.physics.collision(), tide);
            if let Some(pawn) = peer.pawn.as_ref().filter(|_| peer.controls.take_use()) {
                (self.simulation.logic).use_from(&mut self.scene, &pawn.state());
            }
        }
        let peers = self.peers.iter();
        let walkers =
            peers.filter_map(|(&id, it)| Some(it.pawn.as_ref()?.walker(id, !it.is_live())));
        self.simulation.physics.meet(&self.scene, walkers);
    }

    /// Tells the room what has changed in the played layer.
    pub(super) fn tell_of_play(&mut self) {
        if self.scene.has_played_news() {
            self.tell_the_time();
            self.played.renew(&mut self.scene);
            self.tell_room(&Update::Played(self.played.clone()));
        }
    }

    /// Tells each session of the other bodies that have changed.
    fn tell_of_bodies(&mut self) {
        if self.peers.len() > 1 {
            // One who went straight to the editor has had no tick, and is to be seen all the same.
            let unborn = |peer: &&mut Peer| peer.editing && peer.pawn.is_none();
            for peer in self.peers.values_mut().filter(unborn) {
                peer.pawn = Some(Pawn::start(&self.scene));
                peer.report_standing();
            }
        }
        if self.peers.len() > 1 && self.peers.values().any(|peer| peer.news.is_some()) {
            self.tell_the_time();
        }
        let take = |(&id, peer): (&PeerId, &mut Peer)| Some((id, peer.news.take()?));
        while let Some((peer, [from, to])) = self.peers.iter_mut().find_map(take) {
            for (_, other) in self.peers.iter_mut().filter(|(id, _)| **id != peer) {
                other.outbox.push_back(Update::Body { peer, from, to });
            }
        }
    }

    pub(super) fn change(&mut self, from: PeerId, request: Request) -> Result<Applied, Refusal> {
        let update = match request {
            Request::Edit { edits, expect } => return self.edit_around_locks(from, edits, expect),
            Request::Logic(request) => return self.play_logic(request),
            Request::Saved(changes) => {
                self.may_announce_save(from)?;
                self.scene.mark_saved(&changes);
                Update::Saved(Arc::new(changes))
            }
            Request::Overlay(edits) => {
                self.scene.set_overlay(&edits);
                Update::Overlaid(edits)
            }
            Request::Supply(pallets) => {
                self.scene.supply(&pallets);
                Update::Supplied(pallets)
            }
            Request::Discard => {
                self.scene.discard()?;
                self.forget_authors();
                Update::Discarded
            }
            Request::Revise(library) => {
                self.scene.revise(library.clone())?;
                Update::Revised(library)
            }
            Request::Rename(renamed) => {
                self.scene.rename(&renamed)?;
                Update::Renamed(renamed)
            }
            Request::Swap(prepared) => {
                self.scene.swap(&prepared, Handles::Free)?;
                Update::Swapped(prepared)
            }
            Request::Switch(prepared) => {
                self.scene.switch(&prepared)?;
                self.simulation = self.simulation.afresh();
                self.company_switched();
                self.trial = Default::default();
                for peer in self.peers.values_mut() {
                    (peer.pawn, peer.news, peer.body_before_play) = (None, None, None);
                    peer.inputs.stop_numbering();
                }
                Update::Switched(prepared)
            }
            Request::Editing(_)
            | Request::Room(_)
            | Request::Input(_)
            | Request::Play(_)
            | Request::Teleport(_)
            | Request::Follow { .. } => return Ok(Applied::default()),
        };
        self.tell_room(&update);
        Ok(Applied::default())
    }

    pub(super) fn edit(
        &mut self,
        edits: Vec<Edit>,
        expect: Option<Vec<Edit>>,
    ) -> Result<Applied, Refusal> {
        let applied = match expect {
            None => {
                let edits = self.scene.with_sole_role(edits);
                self.scene.apply_all(edits)?
            }
            Some(expect) => self.scene.apply_guarded(edits, &expect),
        };
        if !applied.edits.is_empty() {
            self.tell_room(&Update::Edited(applied.edits.as_slice().into()));
        }
        Ok(applied)
    }

    pub(super) fn tell_room(&mut self, update: &Update) {
        for peer in self.peers.values_mut() {
            peer.outbox.push_back(update.clone());
        }
    }
}

impl Peer {
    pub(super) fn authority(&self, cheats: bool) -> Authority {
        let admin = self.admin;
        Authority { admin, cheats }
    }

    /// Tells the session what it may do, and takes it out of an editor that it may no longer be in.
    fn review(&mut self, cheats: bool) {
        let authority = self.authority(cheats);
        self.outbox.push_back(Update::Authority(authority));
        if authority.may_enter_editor().is_err() {
            self.set_editing(false);
        }
    }

    fn set_editing(&mut self, editing: bool) {
        if std::mem::replace(&mut self.editing, editing) == editing {
            return;
        }
        self.stop_playing();
        self.let_go();
        self.outbox.push_back(Update::Editing(editing));
    }

    /// Says where the pawn is, with no move to be smoothed.
    pub(super) fn report_standing(&mut self) {
        if let Some(state) = self.pawn.as_ref().map(Pawn::state) {
            self.report(state, state);
        }
    }

    fn report(&mut self, from: PawnState, to: PawnState) {
        self.outbox.push_back(self.inputs.report(from, to));
        self.news = Some([from, to]);
    }

    fn tick(&mut self, scene: &Scene, collision: &mut Collision, tide: Tide) {
        self.inputs.begin_tick();
        while self.inputs.step(&mut self.controls, self.pawn_moving) {
            self.step(scene, collision, tide);
        }
        if let Some(pawn) = self.pawn.as_ref().filter(|_| self.inputs.has_waited()) {
            self.news = Some([pawn.state(); 2]);
        }
    }

    fn step(&mut self, scene: &Scene, collision: &mut Collision, tide: Tide) {
        let is_new = self.pawn.is_none();
        let pawn = self.pawn.get_or_insert_with(|| Pawn::start(scene));
        let before = pawn.state();
        pawn.tick(self.controls.take(), scene, collision, tide);
        let to = pawn.state();
        // A new start is a cut, not a move to be smoothed.
        let from = if before.lives == to.lives { before } else { to };
        let was_moving = std::mem::replace(&mut self.pawn_moving, before != to);
        if is_new || was_moving || self.pawn_moving || self.inputs.owes_answer() {
            self.report(from, to);
        }
    }
}

pub(super) fn is_in_reach(feet: Vec3) -> bool {
    feet.abs().cmple(Vec3::splat(FARTHEST)).all()
}
