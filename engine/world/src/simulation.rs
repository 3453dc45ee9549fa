//! All that runs by itself in a room, one tick at a time.

use crate::logic::{Logic, Rules, Systems};
use crate::physics::Physics;
use crate::{Scene, Waters};

/// What a server simulates, apart from its pawns. What it moves is in the scene's played layer.
pub(crate) struct Simulation {
    rules: Rules,
    pub(crate) logic: Logic,
    pub(crate) systems: Systems,
    pub(crate) physics: Physics,
}

impl Simulation {
    pub(crate) fn new(rules: Rules) -> Self {
        let (logic, systems) = rules.start();
        Self {
            rules,
            logic,
            systems,
            physics: Physics::default(),
        }
    }

    /// The simulation of another map.
    pub(crate) fn afresh(&self) -> Self {
        Self::new(self.rules.clone())
    }

    /// Runs what comes before the pawns in a tick. Systems and props rest unless somebody is `playing`.
    pub(crate) fn tick(&mut self, scene: &mut Scene, water: (&Waters, f64), playing: bool) {
        self.logic.tick(scene, self.physics.touches());
        self.systems.hear_calls(scene, &mut self.logic);
        if playing {
            self.systems.tick(scene, &mut self.logic);
        }
        self.physics.tick(scene, water, playing);
    }
}
