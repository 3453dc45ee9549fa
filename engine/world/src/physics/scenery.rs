//! What props land on and are pushed by: the solids near those that move.

use dh_content::{Barcode, SurfaceKind};
use dh_geometry::Aabb;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::patches::Patches;
use super::pieces::{Piece, Pieces, pose_of};
use crate::{Handle, Object, Scene, Shape};

/// The coefficient of friction of stone on stone.
const FRICTION: f32 = 0.6;
/// A move of more metres in one tick is a jump, which strikes nothing on its way.
const LONGEST_SWEEP: f32 = 1.5;

#[derive(Default)]
pub(super) struct Scenery {
    /// Each with the stamp of the object that it was made from.
    bodies: FxHashMap<Handle, (u64, RigidBodyHandle)>,
    /// Those that are to move in the next step.
    moved: Vec<Handle>,
    /// What is no scenery. With none, that is the props.
    falling: Option<FxHashSet<Handle>>,
    patches: Patches,
}

impl Scenery {
    /// The scenery in which props stand still too, and only these objects move.
    pub(super) fn all_but(falling: impl IntoIterator<Item = Handle>) -> Self {
        Self {
            falling: Some(falling.into_iter().collect()),
            ..Self::default()
        }
    }

    /// Gives a body to each solid in a region that is no part of what falls.
    pub(super) fn gather(
        &mut self,
        world: &mut PhysicsWorld,
        scene: &Scene,
        pieces: &mut Pieces,
        region: &Aabb,
    ) {
        scene.overlapping(region, |handle, object| {
            self.patches.gather(scene, handle, region, |piece, layer| {
                let built = gripping(piece, scene.material_of(object, layer), scene);
                world.insert_collider(built.build(), None)
            });
            let is_new = object.solid() && !self.bodies.contains_key(&handle);
            let falls = || match &self.falling {
                Some(falling) => falling.contains(&handle),
                None => scene.prop_of(handle).is_some(),
            };
            if is_new && !falls() {
                let body = world.insert_body(RigidBodyBuilder::fixed().pose(pose_of(object)));
                for piece in pieces.of(scene, handle).iter() {
                    world.insert_collider(collider(piece, object, scene).build(), Some(body));
                }
                self.bodies.insert(handle, (object.stamp(), body));
            }
        });
    }

    /// Drops the patches of a terrain that have changed, and says whether nothing else of it has.
    pub(super) fn follow_ground(
        &mut self,
        world: &mut PhysicsWorld,
        scene: &Scene,
        handle: Handle,
        disturbed: &mut Vec<Aabb>,
    ) -> bool {
        let mut stale = Vec::new();
        let stays = self.patches.follow(scene, handle, &mut stale);
        for collider in stale {
            let bounds = world.colliders[collider].compute_aabb();
            disturbed.push(Aabb::new(bounds.mins, bounds.maxs));
            world.remove_collider(collider);
        }
        stays
    }

    /// Takes a body along with an object that play has moved, and drops that of one that is edited.
    /// With `sweeps`, it pushes what is in its way.
    pub(super) fn follow(
        &mut self,
        world: &mut PhysicsWorld,
        scene: &Scene,
        (handle, sweeps): (Handle, bool),
        disturbed: &mut Vec<Aabb>,
    ) {
        let Some(&(stamp, body)) = self.bodies.get(&handle) else {
            return;
        };
        let object = scene.get(handle).filter(|object| object.stamp() == stamp);
        let Some(object) = object.filter(|_| scene.prop_of(handle).is_none()) else {
            return self.remove(world, handle, disturbed);
        };
        let (pose, before): (Pose, Pose) = (pose_of(object), *world.bodies[body].position());
        if !sweeps || pose.translation.distance(before.translation) > LONGEST_SWEEP {
            return self.remove(world, handle, disturbed);
        }
        if pose != before {
            disturbed.push(bounds_of(world, body));
            let body = &mut world.bodies[body];
            if body.is_fixed() {
                body.set_body_type(RigidBodyType::KinematicPositionBased, true);
            }
            body.set_next_kinematic_position(pose);
            self.moved.push(handle);
        }
    }

    /// With no prop awake there is no step to take the movers along, so their bodies are dropped.
    pub(super) fn settle(&mut self, world: &mut PhysicsWorld) {
        for handle in self.moved.drain(..) {
            if let Some((_, body)) = self.bodies.remove(&handle) {
                world.remove_body(body);
            }
        }
    }

    /// Says that a step has taken the movers along.
    pub(super) fn stepped(&mut self) {
        self.moved.clear();
    }

    pub(super) fn remove(
        &mut self,
        world: &mut PhysicsWorld,
        handle: Handle,
        disturbed: &mut Vec<Aabb>,
    ) {
        if let Some((_, body)) = self.bodies.remove(&handle) {
            disturbed.push(bounds_of(world, body));
            world.remove_body(body);
        }
    }
}

/// The box around a body's colliders.
pub(super) fn bounds_of(world: &PhysicsWorld, body: RigidBodyHandle) -> Aabb {
    let colliders = world.bodies[body].colliders().iter();
    let boxes = colliders.map(|&collider| world.colliders[collider].compute_aabb());
    boxes.fold(Aabb::EMPTY, |all, it| {
        all.union(&Aabb::new(it.mins, it.maxs))
    })
}

/// A piece with the friction of its surface. Two that touch have the product of their grips.
pub(super) fn collider(piece: &Piece, object: &Object, scene: &Scene) -> ColliderBuilder {
    let largest = match object.shape() {
        Some(Shape::Mesh(mesh)) => {
            (0..mesh.surfaces.len()).max_by_key(|&it| mesh.surfaces[it].indices.len())
        }
        _ => None,
    };
    gripping(
        piece,
        scene.material_of(object, largest.unwrap_or(0)),
        scene,
    )
}

fn gripping(piece: &Piece, material: Option<&Barcode>, scene: &Scene) -> ColliderBuilder {
    let worn = || {
        let material = scene.assets().material(material?).ok()?;
        Some(material.kind.grip() * material.friction)
    };
    let grip = piece.surface.map(SurfaceKind::grip).or_else(worn);
    ColliderBuilder::new(piece.shape.clone())
        .position(piece.pose)
        .friction(FRICTION.sqrt() * grip.unwrap_or(1.0))
        .friction_combine_rule(CoefficientCombineRule::Multiply)
}
