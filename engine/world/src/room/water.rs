//! A room's water clock, and what a session sees of the water.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{PlayRequest, Replica, Request, Server, Update};
use crate::water::Ripples;
use crate::{Afloat, Ripple, TICK, Waters};

/// Ticks after which a session is told the time again.
const RETOLD: u64 = 120;
/// A clock that is more seconds out is set, and not slewed.
const LOST: f64 = 0.5;
/// News from more seconds ahead of a clock than this sets it, since what that news starts would wait.
const OVERTAKEN: f64 = 0.1;
/// The share by which a clock may run fast or slow to catch up.
const MOST_SLEW: f64 = 0.05;

/// What the server says of the water. Only the newest matters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaterNews {
    tick: u64,
    /// Empty unless the session watches buoyancy.
    afloat: Arc<[Afloat]>,
}

/// What the server knows of one session's view of the water.
#[derive(Default)]
pub(super) struct Watcher {
    pub(super) watches_buoyancy: bool,
    told: Option<WaterNews>,
}

/// A replica's side of the water.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) waters: Waters,
    pub(super) watches_buoyancy: bool,
    ripples: Ripples,
    seconds: f64,
    /// What the clock has yet to make up.
    behind: f64,
    afloat: Arc<[Afloat]>,
}

impl Server {
    /// The water clock, in seconds. It counts the room's ticks, so it runs while everybody edits, and
    /// stops only when play is paused.
    pub fn water_time(&self) -> f64 {
        let phase = self.clock.phase() * f32::from(!self.trial.paused);
        (self.ticks as f64 + f64::from(phase)) * f64::from(TICK)
    }

    /// A room that has neither water nor animators says nothing of it.
    pub(super) fn tell_of_water(&mut self) {
        let is_wanted = !self.waters.is_empty() || self.simulation.logic.animates();
        let (tick, retold) = (self.ticks, if self.trial.paused { 1 } else { RETOLD });
        let mut watched: Option<Arc<[Afloat]>> = None;
        for peer in self.peers.values_mut() {
            let (physics, told) = (&self.simulation.physics, peer.water.told.as_ref());
            let all = || physics.afloat(&self.scene).collect();
            let afloat = match peer.water.watches_buoyancy {
                true => &**watched.get_or_insert_with(all),
                false => &[],
            };
            let is_due = is_wanted && told.is_none_or(|it| tick - it.tick >= retold);
            if is_due || told.is_some_and(|it| *it.afloat != *afloat) {
                let afloat = afloat.into();
                let news = WaterNews { tick, afloat };
                peer.outbox.push_back(Update::Water(news.clone()));
                peer.water.told = Some(news);
            }
        }
    }
}

impl Seen {
    pub(super) fn hear(&mut self, news: WaterNews) {
        self.behind = news.tick as f64 * f64::from(TICK) - self.seconds;
        if self.behind.abs() > LOST {
            self.seconds += std::mem::take(&mut self.behind);
        }
        self.afloat = news.afloat;
    }

    /// Other news has come that is of this tick.
    pub(super) fn hear_of(&mut self, tick: u64) {
        let seconds = tick as f64 * f64::from(TICK);
        if seconds - self.seconds > OVERTAKEN {
            (self.seconds, self.behind) = (seconds, 0.0);
        }
    }

    pub(super) fn let_time_pass(&mut self, seconds: f32, is_paused: bool) {
        if is_paused {
            self.seconds += std::mem::take(&mut self.behind);
            return;
        }
        let seconds = f64::from(seconds.max(0.0));
        let slew = self.behind.clamp(-MOST_SLEW * seconds, MOST_SLEW * seconds);
        self.seconds += seconds + slew;
        self.behind -= slew;
    }

    pub(super) fn tick(&self) -> u64 {
        (self.seconds / f64::from(TICK)) as u64
    }
}

impl Replica {
    /// The scene's water, as of the last update or preview.
    pub fn waters(&self) -> &Waters {
        &self.water.waters
    }

    /// The room's [water clock](Server::water_time), in seconds. Far from the server, it is as old
    /// as the server's news.
    pub fn water_time(&self) -> f64 {
        self.water.seconds
    }

    /// The ripples that have not faded, oldest first.
    pub fn ripples(&self) -> &[Ripple] {
        self.water.ripples.recent()
    }

    /// Shows the terrains without their Water layers, or with them again, in this session alone. A
    /// build shows them again.
    pub fn hide_beds(&mut self, hides: bool) {
        self.scene.hide_beds(hides);
        self.water.waters.follow(&self.scene);
    }

    /// Asks to be told of the pontoons after each tick, or no longer. A rejoin forgets it, and
    /// asking for what is so already sends nothing.
    pub fn watch_buoyancy(&mut self, watches: bool) {
        if std::mem::replace(&mut self.water.watches_buoyancy, watches) != watches {
            self.send(Request::Play(PlayRequest::WatchBuoyancy(watches)));
        }
    }

    /// What the last tick did to each prop in the water, while that is [watched](Self::watch_buoyancy).
    pub fn afloat(&self) -> &[Afloat] {
        &self.water.afloat
    }

    /// Ends an update.
    pub(super) fn watch_the_water(&mut self) {
        if let Some(seconds) = self.link.water_time() {
            self.water.seconds = seconds;
        }
        self.water.waters.follow(&self.scene);
        let swims = !self.water.waters.is_empty() && (!self.editing || self.play.playing);
        let own = swims.then(|| self.pawn());
        let seen = &mut self.water;
        (seen.ripples).watch((&self.scene, &seen.waters), own, seen.seconds);
    }
}
