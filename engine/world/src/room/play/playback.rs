//! Shows other bodies and played objects a little in the past, where late news has come already.

use std::collections::{BTreeMap, VecDeque};

use dh_content::ObjectId;
use rustc_hash::FxHashMap;

use crate::room::bodies::Bodies;
use crate::{Displacement, Handle, PawnState, PeerId, Played, PlayedNews, Scene, TICK};

/// Ticks between the newest news and what is shown.
pub(in crate::room) const DELAY: f64 = 6.0;
/// The share by which the playback may run fast or slow, to keep its distance.
const MOST_SLEW: f64 = 0.05;
/// Ticks out of step past which the playback jumps.
const LOST: f64 = 20.0;
/// After more ticks than this with no news, a thing was at rest rather than unheard of.
const LONGEST_GAP: f64 = 6.0;
/// Metres between two reports past which a body was teleported.
const LONGEST_STRIDE: f32 = 4.0;
/// A session that lets no time pass keeps no more than this of one thing.
const MOST_KEYS: usize = 64;

/// The values of one thing, each with its tick. The first is the last that has been reached.
struct Track<Value>(VecDeque<(f64, Value)>);

impl<Value: Clone> Track<Value> {
    fn leaving(tick: f64, value: Value) -> Self {
        Self([(tick - 1.0, value)].into())
    }

    fn push(&mut self, tick: f64, value: Value) {
        while self.0.pop_back_if(|(last, _)| *last >= tick).is_some() {}
        if let Some((last, resting)) = self.0.back()
            && tick - last > LONGEST_GAP
        {
            self.0.push_back((tick - 1.0, resting.clone()));
        }
        self.0.push_back((tick, value));
        if self.0.len() > MOST_KEYS {
            self.0.pop_front();
        }
    }

    /// The values on either side of `now`, and the share of the way between them.
    fn at(&mut self, now: f64) -> (&Value, &Value, f32) {
        while self.0.get(1).is_some_and(|(tick, _)| *tick <= now) {
            self.0.pop_front();
        }
        let (start, from) = &self.0[0];
        match self.0.get(1) {
            Some((end, to)) => (from, to, ((now - start) / (end - start)).max(0.0) as f32),
            None => (from, from, 0.0),
        }
    }

    /// It is kept a while, so that news after a loss goes on from it.
    fn is_over(&self, now: f64) -> bool {
        self.0.len() == 1 && now > self.0[0].0 + LONGEST_GAP
    }
}

#[derive(Default)]
pub(super) struct Playback {
    /// The tick that the news now arriving is of. What comes before the first is a catch-up.
    stamp: Option<f64>,
    /// The tick that news would be of if it came now, and as quickly as news ever does.
    freshest: f64,
    shown: f64,
    bodies: BTreeMap<PeerId, Track<PawnState>>,
    objects: FxHashMap<Handle, Track<Played>>,
}

impl Playback {
    pub(super) fn stamp(&mut self, tick: u64) {
        let tick = tick as f64;
        let lateness = self.freshest - tick;
        if self.is_empty() || !(-LOST..LOST).contains(&lateness) {
            (self.freshest, self.shown) = (tick, tick - DELAY);
        } else if lateness < 0.0 {
            self.freshest = tick;
        } else {
            self.freshest -= lateness * 0.02;
        }
        self.stamp = Some(tick);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bodies.is_empty() && self.objects.is_empty()
    }

    /// Takes a body's move, unless it is to be shown at once.
    pub(super) fn body(&mut self, peer: PeerId, shown: Option<PawnState>, to: PawnState) -> bool {
        let (Some(tick), Some(shown)) = (self.stamp, shown) else {
            return false;
        };
        let track = self.bodies.entry(peer);
        (track.or_insert_with(|| Track::leaving(tick, shown))).push(tick, to);
        true
    }

    pub(super) fn left(&mut self, peer: PeerId) {
        self.bodies.remove(&peer);
    }

    pub(super) fn played(&mut self, news: &PlayedNews, scene: &mut Scene) {
        let Some(tick) = self.stamp else {
            return news.lay_over(scene);
        };
        for (id, played) in news.entries() {
            if let Some(handle) = scene.handle(id)
                && let Some(object) = scene.get(handle)
            {
                let leaving = || Track::leaving(tick, object.played().clone());
                let track = self.objects.entry(handle).or_insert_with(leaving);
                track.push(tick, played.clone());
            }
        }
    }

    /// Shows at once the newest of what an edit is about to change, since it may take a motion away.
    pub(super) fn settle(&mut self, scene: &mut Scene, is_changed: impl Fn(&ObjectId) -> bool) {
        self.objects.retain(|&handle, track| {
            let Some(object) = scene.get(handle) else {
                return false;
            };
            let model = object.instance().and_then(|it| scene.get(it));
            let settles = is_changed(object.id()) || model.is_some_and(|it| is_changed(it.id()));
            if settles && let Some((_, newest)) = track.0.pop_back() {
                scene.set_played(handle, newest);
            }
            !settles
        });
    }

    pub(super) fn let_time_pass(&mut self, seconds: f32) {
        let ticks = f64::from(seconds / TICK);
        let behind = self.freshest - DELAY - self.shown;
        self.shown += ticks * (1.0 + (behind * 0.02).clamp(-MOST_SLEW, MOST_SLEW));
        self.freshest += ticks;
        if behind > LOST {
            self.shown = self.freshest - DELAY;
        }
    }

    pub(super) fn show(&mut self, scene: &mut Scene, bodies: &mut Bodies) {
        let now = self.shown;
        self.bodies.retain(|&peer, track| {
            let (from, to, share) = track.at(now);
            let is_cut = from.lives != to.lives || from.feet.distance(to.feet) > LONGEST_STRIDE;
            let mut state = *from;
            if !is_cut {
                let turn = (to.yaw - from.yaw + 180.0).rem_euclid(360.0) - 180.0;
                state = from.towards(to, share);
                state.yaw = from.yaw + turn * share;
            }
            bodies.moved(scene, peer, [state; 2]);
            !track.is_over(now)
        });
        self.objects.retain(|&handle, track| {
            let (from, to, share) = track.at(now);
            let mut played = from.clone();
            if share > 0.0 && from.motion != to.motion {
                let [from, to] = [from, to].map(|it| it.motion.unwrap_or_default());
                played.motion = Some(Displacement::towards(from, to, share));
            }
            scene.set_played(handle, played);
            !track.is_over(now)
        });
    }
}
