//! All that runs by itself in a room, one tick at a time.

use crate::logic::Logic;
use crate::physics::Physics;
use crate::{Scene, Waters};

/// What a server simulates, apart from its pawns. What it moves is in the scene's played layer.
#[derive(Default)]
pub(crate) struct Simulation {
    pub(crate) logic: Logic,
    pub(crate) physics: Physics,
}

impl Simulation {
    /// The simulation of another map.
    pub(crate) fn afresh(&self) -> Self {
        Self {
            logic: self.logic.afresh(),
            physics: Physics::default(),
        }
    }

    /// Runs what comes before the pawns in a tick. Props rest unless somebody is `playing`.
    pub(crate) fn tick(&mut self, scene: &mut Scene, water: (&Waters, f64), playing: bool) {
        self.logic.tick(scene, self.physics.touches());
        self.physics.tick(scene, water, playing);
    }
}
