//! All that the simulation has moved, taken at one moment and put back at another.

use dh_content::ObjectId;
use dh_geometry::Pose;
use rustc_hash::FxHashMap;

use super::Server;
use crate::physics::Momentum;
use crate::{Handle, Played};

/// What play had made of a room's objects at one moment. It holds nothing of the map or of the pawns.
#[derive(Clone, Default)]
pub struct Snapshot {
    objects: FxHashMap<ObjectId, Taken>,
}

#[derive(Clone)]
struct Taken {
    played: Played,
    /// The pose that its motion was from.
    rest: Pose,
    momentum: Option<Momentum>,
}

impl Server {
    /// Notes all that the simulation has moved, and how its props are moving.
    pub fn snapshot(&self) -> Snapshot {
        let momenta: FxHashMap<_, _> = self.simulation.physics.momenta().collect();
        let take = |(handle, played): (Handle, &Played)| {
            let object = self.scene.get(handle)?;
            let taken = Taken {
                played: played.clone(),
                rest: object.committed().pose,
                momentum: momenta.get(&handle).copied(),
            };
            Some((object.id().clone(), taken))
        };
        let objects = self.scene.played().filter_map(take).collect();
        Snapshot { objects }
    }

    /// Puts that back, and keeps every edit since. An object whose pose was edited stands at that pose.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.scene.clear_played();
        let mut momenta = Vec::new();
        for (id, taken) in &snapshot.objects {
            let Some(handle) = self.scene.handle(id) else {
                continue;
            };
            let mut played = taken.played.clone();
            match (self.scene.get(handle)).is_some_and(|it| it.committed().pose == taken.rest) {
                true => momenta.extend(taken.momentum.map(|momentum| (handle, momentum))),
                false => played.motion = None,
            }
            self.scene.set_played(handle, played);
        }
        self.simulation.physics.restart(momenta.into_iter());
        self.tell_of_play();
    }
}
