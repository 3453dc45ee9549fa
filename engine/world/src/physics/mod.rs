//! What is solid, what falls and what touches what.

mod buoyancy;
mod collision;
mod hull;
mod patches;
mod pieces;
mod placement;
mod props;
mod scenery;
mod touches;
mod walkers;

use glam::Vec3;

pub use self::buoyancy::{Afloat, Pontoon};
pub(crate) use self::collision::{Collision, Sighting};
pub use self::hull::hull_edges;
pub use self::placement::Placement;
pub(crate) use self::props::Momentum;
use self::props::Props;
use self::touches::Touches;
pub use self::touches::{Touch, Toucher};
pub(crate) use self::walkers::Walker;
use crate::{Handle, Scene, Waters};

/// Metres from the origin along any axis. Nothing collides beyond it.
const FARTHEST: f32 = 1_000_000.0;

/// The bodies of a server's scene. It holds none until somebody plays.
#[derive(Default)]
pub(crate) struct Physics(Option<Box<Running>>);

#[derive(Default)]
struct Running {
    collision: Collision,
    props: Props,
    touches: Touches,
}

impl Physics {
    /// Moves the props by a tick, if somebody is `playing`. The water comes with its time.
    pub(crate) fn tick(&mut self, scene: &mut Scene, water: (&Waters, f64), playing: bool) {
        if playing {
            let running = self.0.get_or_insert_default();
            running
                .props
                .tick(scene, water, &mut running.collision.pieces);
        } else if let Some(running) = &mut self.0 {
            running.props.pause();
        }
    }

    /// Ends a tick with where the pawns have got to: they push props, and touch.
    pub(crate) fn meet(&mut self, scene: &Scene, walkers: impl Iterator<Item = Walker> + Clone) {
        if let Some(running) = &mut self.0 {
            running.props.meet(walkers.clone());
            (running.touches).update(scene, &mut running.collision.pieces, walkers);
        }
    }

    /// What pawns run into.
    pub(crate) fn collision(&mut self) -> &mut Collision {
        &mut self.0.get_or_insert_default().collision
    }

    /// Who began or ended touching which trigger or pressure plate in the last tick.
    pub(crate) fn touches(&self) -> &[Touch] {
        self.0
            .as_ref()
            .map_or(&[], |running| running.touches.news())
    }

    /// What the last tick did to each prop in the water.
    pub(crate) fn afloat(&self, scene: &Scene) -> impl Iterator<Item = Afloat> {
        self.0
            .iter()
            .flat_map(move |running| running.props.afloat(scene))
    }

    /// How each prop that is not asleep is moving.
    pub(crate) fn momenta(&self) -> impl Iterator<Item = (Handle, Momentum)> {
        self.0.iter().flat_map(|running| running.props.momenta())
    }

    /// Starts again from the scene as it stands, with these props moving and nothing touched.
    pub(crate) fn restart(&mut self, momenta: impl Iterator<Item = (Handle, Momentum)>) {
        if let Some(running) = &mut self.0 {
            running.props = Props::resuming(momenta);
            running.touches = Touches::default();
        }
    }
}

pub(crate) fn is_in_reach(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(FARTHEST)).all()
}
