//! Physics placement: some objects fall against a map that stands still. It changes no scene.

use glam::{Quat, Vec3};
use rapier3d::prelude::{PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use super::pieces::{Pieces, pieces};
use super::props::grown;
use super::scenery::{Scenery, bounds_of, collider};
use crate::{Cursor, Delta, Displacement, Handle, Object, Scene};

/// Seconds that one step covers.
const STEP: f32 = 1.0 / 120.0;
/// One call takes no more steps than this, so a slow frame slows the fall and nothing else.
const MOST_STEPS: u32 = 8;
/// What has not come to rest after this many steps is stopped where it is.
const LONGEST_FALL: u32 = 30 * 120;
/// Everything has settled once it has been slower than this, in metres and radians a second…
const STILL: (f32, f32) = (0.005, 0.02);
/// …for this many steps.
const STILL_STEPS: u32 = 30;
/// Metres around a body's next two steps within which the scenery has bodies.
const LOOKOUT: f32 = 0.5;
/// A body this many metres under the whole map has fallen out of it.
const ABYSS: f32 = 2.0;
/// The share of the way to the hand that a held body covers in a second, and its top speed.
const PULL: (f32, f32) = (20.0, 6.0);
/// How far a body may rest inside another, in metres. The result is saved, so it is tighter than play's.
const SLOP: f32 = 1e-4;
/// How often the solver goes over the contacts. With fewer, or no friction in them, a flat landing skids.
const PASSES: usize = 16;
/// A smaller shift, in metres, or turn, in radians, is the solver's noise and counts as none.
const NOISE: (f32, f32) = (0.002, 0.002);

/// A fall in progress. Its bodies are numbered as the groups that it was given.
pub struct Placement {
    world: PhysicsWorld,
    scenery: Scenery,
    pieces: Pieces,
    cursor: Cursor,
    bodies: Vec<Body>,
    /// The body in hand, and where its pivot is wanted.
    held: Option<(usize, Vec3)>,
    /// The height of the bottom of the map.
    floor: f32,
    unspent: f32,
    steps: u32,
    still_steps: u32,
}

struct Body {
    /// It has none if it has no volume.
    handle: Option<RigidBodyHandle>,
    pivot: Vec3,
    is_lost: bool,
}

impl Placement {
    /// Makes one rigid body of each group, at its rest pose. Meshes fall as their convex hulls.
    pub fn new<'a>(scene: &Scene, groups: impl IntoIterator<Item = &'a [Handle]>) -> Self {
        let mut world = PhysicsWorld::default();
        world.integration_parameters.dt = STEP;
        world.integration_parameters.normalized_allowed_linear_error = SLOP;
        world.integration_parameters.num_internal_pgs_iterations = PASSES;
        world.integration_parameters.friction_in_bias_pass = true;
        let (mut bodies, mut falling) = (Vec::new(), Vec::new());
        for group in groups {
            falling.extend_from_slice(group);
            bodies.push(Body::new(&mut world, scene, group));
        }
        let mut cursor = Cursor::default();
        scene.changes(&mut cursor);
        Self {
            world,
            scenery: Scenery::all_but(falling),
            pieces: Pieces::default(),
            cursor,
            bodies,
            held: None,
            floor: scene.bounds().map_or(0.0, |bounds| bounds.min.y),
            unspent: 0.0,
            steps: 0,
            still_steps: 0,
        }
    }

    /// Whether a group has anything to fall with. One that has not stays where it is.
    pub fn can_fall(&self, body: usize) -> bool {
        self.bodies[body].handle.is_some()
    }

    /// The point that a body's [displacement](Self::displacement) turns about.
    pub fn pivot(&self, body: usize) -> Vec3 {
        self.bodies[body].pivot
    }

    /// How far a body has come, to the millimetre.
    pub fn displacement(&self, body: usize) -> Displacement {
        let Body { handle, pivot, .. } = self.bodies[body];
        let Some(pose) = handle.map(|handle| self.world.bodies[handle].position()) else {
            return Displacement::default();
        };
        let (shift, turn) = (pose.translation - pivot, pose.rotation.normalize());
        let is_noise = shift.abs().cmplt(Vec3::splat(NOISE.0));
        let is_level = 2.0 * turn.xyz().length() < NOISE.1;
        Displacement {
            shift: Vec3::select(is_noise, Vec3::ZERO, (shift * 1e3).round() / 1e3),
            turn: if is_level { Quat::IDENTITY } else { turn },
        }
    }

    /// How many bodies fell out of the world, and stand again where they began.
    pub fn lost(&self) -> usize {
        self.bodies.iter().filter(|body| body.is_lost).count()
    }

    /// Whether everything has come to rest, or has had its 30 seconds.
    pub fn is_settled(&self) -> bool {
        self.held.is_none() && (self.still_steps >= STILL_STEPS || self.steps >= LONGEST_FALL)
    }

    /// Starts again from the first poses. With `upright`, nothing turns.
    pub fn restart(&mut self, upright: bool) {
        self.held = None;
        for body in &mut self.bodies {
            body.put_back(&mut self.world, false);
            if let Some(handle) = body.handle {
                self.world.bodies[handle].lock_rotations(upright, true);
            }
        }
        self.stir();
    }

    /// Draws a body's pivot to a point. It pushes the other bodies, and the scenery stops it.
    pub fn hold(&mut self, body: usize, target: Vec3) {
        if self.bodies[body].is_lost {
            self.bodies[body].put_back(&mut self.world, false);
        }
        self.held = Some((body, target)).filter(|_| target.is_finite());
    }

    /// Drops the body that is held, straight down.
    pub fn let_go(&mut self) {
        let held = self.held.take();
        if let Some(handle) = held.and_then(|(body, _)| self.bodies[body].handle) {
            self.world.bodies[handle].set_linvel(Vec3::ZERO, true);
        }
        self.stir();
    }

    /// Lets time pass, in steps of 1/120 s and at most eight of them.
    pub fn advance(&mut self, scene: &Scene, seconds: f32) {
        self.follow(scene);
        self.unspent = (self.unspent + seconds).min(MOST_STEPS as f32 * STEP);
        while self.unspent >= STEP && !self.is_settled() {
            self.unspent -= STEP;
            self.step(scene);
        }
    }

    /// Lets go, and runs until everything has settled.
    pub fn settle(&mut self, scene: &Scene) {
        self.settle_while(scene, || true);
    }

    /// The same, but stops early when `goes_on` says so. It is asked before each step.
    pub fn settle_while(&mut self, scene: &Scene, mut goes_on: impl FnMut() -> bool) {
        self.held = None;
        self.follow(scene);
        while !self.is_settled() && goes_on() {
            self.step(scene);
        }
    }

    fn stir(&mut self) {
        (self.steps, self.still_steps) = (0, 0);
    }

    /// Drops the bodies of the scenery that has changed. The next step makes them again.
    fn follow(&mut self, scene: &Scene) {
        let mut disturbed = Vec::new();
        let mut remove = |handle| (self.scenery).remove(&mut self.world, handle, &mut disturbed);
        match scene.changes(&mut self.cursor) {
            Delta::Some(handles) => handles.iter().copied().for_each(&mut remove),
            Delta::Everything => scene.handles().for_each(&mut remove),
        }
        if !disturbed.is_empty() {
            self.still_steps = 0;
        }
    }

    fn step(&mut self, scene: &Scene) {
        if let Some((body, target)) = self.held
            && let Some(handle) = self.bodies[body].handle
        {
            let body = &mut self.world.bodies[handle];
            let wanted = ((target - body.translation()) * PULL.0).clamp_length_max(PULL.1);
            body.set_linvel(wanted, true);
            body.set_angvel(Vec3::ZERO, true);
        }
        for handle in self.bodies.iter().filter_map(Body::moving) {
            let travel = 2.0 * STEP * self.world.bodies[handle].linvel().length();
            let region = grown(bounds_of(&self.world, handle), LOOKOUT + travel);
            (self.scenery).gather(&mut self.world, scene, &mut self.pieces, &region);
        }
        self.world.step();
        let mut is_still = true;
        for (index, body) in self.bodies.iter_mut().enumerate() {
            let Some(handle) = body.moving() else {
                continue;
            };
            let rigid = &self.world.bodies[handle];
            is_still &= rigid.linvel().length() < STILL.0 && rigid.angvel().length() < STILL.1;
            let is_held = self.held.is_some_and(|(held, _)| held == index);
            let has_fallen = !is_held && bounds_of(&self.world, handle).max.y < self.floor - ABYSS;
            if has_fallen || !rigid.is_enabled() || !super::is_in_reach(rigid.translation()) {
                body.put_back(&mut self.world, true);
            }
        }
        self.steps += 1;
        self.still_steps = if is_still { self.still_steps + 1 } else { 0 };
    }
}

impl Body {
    fn new(world: &mut PhysicsWorld, scene: &Scene, group: &[Handle]) -> Self {
        let objects = || group.iter().filter_map(|handle| scene.get(*handle));
        // What is walked through in play must still come to rest on something.
        let has_solid = objects().any(Object::solid);
        let counts = |object: &&Object| match has_solid {
            true => object.solid(),
            false => object.active() && object.has_collider(),
        };
        let place = |object: &Object| Vec3::from(object.rest().translation);
        let pivot = objects().find(counts).map_or(Vec3::ZERO, place);
        let mut colliders = Vec::new();
        for object in objects().filter(counts) {
            for piece in pieces(object, true) {
                let pose = Pose::from_translation(place(object) - pivot) * piece.pose;
                colliders.push(collider(&piece, object, scene).position(pose));
            }
        }
        let volumes = colliders.iter().map(|it| it.shape.mass_properties(1.0));
        let volume: f32 = volumes.map(|it| it.mass()).sum();
        let handle = volume.is_normal().then(|| {
            let body = RigidBodyBuilder::dynamic().pose(Pose::from_translation(pivot));
            // Without damping, a ball would roll for ever.
            let body = body.angular_damping(1.0).ccd_enabled(true).can_sleep(false);
            let handle = world.insert_body(body);
            for collider in colliders {
                world.insert_collider(collider.build(), Some(handle));
            }
            handle
        });
        Self {
            handle,
            pivot,
            is_lost: false,
        }
    }

    fn moving(&self) -> Option<RigidBodyHandle> {
        self.handle.filter(|_| !self.is_lost)
    }

    /// Stands it where it began. One that `is_lost` stays there, or it would only fall again.
    fn put_back(&mut self, world: &mut PhysicsWorld, is_lost: bool) {
        let Some(handle) = self.handle else {
            return;
        };
        self.is_lost = is_lost;
        let body = &mut world.bodies[handle];
        body.set_enabled(true);
        body.set_linvel(Vec3::ZERO, true);
        body.set_angvel(Vec3::ZERO, true);
        body.set_position(Pose::from_translation(self.pivot), true);
        let kind = match is_lost {
            true => RigidBodyType::Fixed,
            false => RigidBodyType::Dynamic,
        };
        body.set_body_type(kind, true);
    }
}
