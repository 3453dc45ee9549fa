//! Pawns among the props: each stands in their way, and pushes those that it walks into.

use dh_geometry::Aabb;
use glam::Vec3;
use rapier3d::parry::query::contact;
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, Cylinder, PhysicsWorld, Pose, QueryFilter, RigidBodyHandle,
};

use crate::{PawnState, PeerId, TICK};

/// Newtons. It slides some 250 kg over stone.
const STRENGTH: f32 = 1500.0;
/// Metres a second.
const FASTEST_PUSH: f32 = 3.0;
/// How far from the body a prop is pushed, in metres.
const ARM: f32 = 0.1;
/// What is lower than this above the feet is underfoot, and is neither pushed nor stopped.
const ANKLE: f32 = 0.1;

/// What physics knows of a pawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Walker {
    pub(crate) peer: PeerId,
    pub(crate) feet: Vec3,
    pub(crate) height: f32,
    /// The velocity that its player asks for.
    pub(crate) wish: Vec3,
    /// Whether its session edits.
    pub(crate) is_frozen: bool,
}

impl Walker {
    /// Its outline from some way above the feet to the crown.
    pub(super) fn column(&self, above: f32) -> (Pose, Cylinder) {
        let half = (self.height - above) / 2.0;
        let pose = Pose::from_translation(self.feet + Vec3::Y * (above + half));
        (pose, Cylinder::new(half, PawnState::RADIUS))
    }

    pub(super) fn bounds(&self) -> Aabb {
        let side = 2.0 * PawnState::RADIUS;
        let middle = self.feet + Vec3::Y * self.height / 2.0;
        Aabb::from_center_size(middle, Vec3::new(side, self.height, side))
    }
}

#[derive(Default)]
pub(super) struct Walkers {
    standing: Vec<(Walker, ColliderHandle)>,
    /// Scratch: each prop in reach, and the way that it is pushed.
    pushed: Vec<(RigidBodyHandle, Vec3)>,
}

impl Walkers {
    pub(super) fn meet(
        &mut self,
        world: &mut PhysicsWorld,
        walkers: impl Iterator<Item = Walker> + Clone,
        disturbed: &mut Vec<Aabb>,
    ) {
        let walkers = walkers.filter(|walker| !walker.is_frozen);
        self.standing.retain(|(old, collider)| {
            let stays = (walkers.clone()).any(|it| (it.peer, it.height) == (old.peer, old.height));
            if !stays {
                world.remove_collider(*collider);
                disturbed.push(old.bounds());
            }
            stays
        });
        for walker in walkers {
            let pose = Pose::from_translation(walker.feet);
            match self.standing.iter_mut().find(|it| it.0.peer == walker.peer) {
                Some((old, _)) if old.feet == walker.feet => {}
                Some((old, collider)) => {
                    disturbed.push(std::mem::replace(old, walker).bounds());
                    world.colliders[*collider].set_position(pose);
                }
                None => {
                    // A little thinner than the pawn's own body, so that it leans on nothing.
                    let radius = 0.8 * PawnState::RADIUS;
                    let [low, high] = [0.5 + radius, walker.height - radius].map(|y| Vec3::Y * y);
                    let trunk = ColliderBuilder::capsule_from_endpoints(low, high, radius);
                    let trunk = trunk.position(pose).friction(0.0).build();
                    self.standing
                        .push((walker, world.insert_collider(trunk, None)));
                }
            }
            if walker.wish != Vec3::ZERO && self.push(world, &walker) {
                disturbed.push(super::props::grown(walker.bounds(), ARM));
            }
        }
    }

    /// Says whether it pushed anything.
    fn push(&mut self, world: &mut PhysicsWorld, walker: &Walker) -> bool {
        let (pose, column) = walker.column(ANKLE);
        let reach = Cylinder::new(column.half_height, column.radius + ARM);
        self.pushed.clear();
        for (_, prop) in world.intersect_shape(pose, &reach, QueryFilter::only_dynamic()) {
            if let Ok(Some(met)) = contact(&pose, &column, prop.position(), prop.shape(), 2.0 * ARM)
                && let Some(body) = prop.parent()
                && met.normal1.y.abs() < 0.8
                && !self.pushed.iter().any(|it| it.0 == body)
            {
                self.pushed
                    .push((body, met.normal1.with_y(0.0).normalize_or_zero()));
            }
        }
        for &(body, way) in &self.pushed {
            let body = &mut world.bodies[body];
            let wanted = walker.wish.dot(way).min(FASTEST_PUSH);
            let lacking = wanted - body.linvel().dot(way);
            if wanted > 0.0 && lacking > 0.0 {
                body.apply_impulse(way * (lacking * body.mass()).min(STRENGTH * TICK), true);
            }
        }
        !self.pushed.is_empty()
    }
}
