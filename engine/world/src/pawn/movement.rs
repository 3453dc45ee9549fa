//! One tick of walking, jumping, crouching, falling and swimming.
//!
//! The body is a capsule that floats a step's height above the feet and slides along walls. The legs
//! are rays that find the ground under it. So a step is climbed at any speed and from any angle, and
//! the slope that counts is that of the face underfoot, never that of an edge.

use dh_geometry::Aabb;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rapier3d::control::{CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderHandle, Pose, QueryPipeline, Ray};

use super::burial::Burial;
use super::grip::Grip;
use super::riding::Riding;
use super::swimming::{Immersion, Tide};
use super::{
    CROUCHING_HEIGHT, Collision, EYE_BELOW_CROWN, PawnInput, PawnState, RADIUS, STANDING_HEIGHT,
    STEP_HEIGHT, TICK, WALKABLE, start,
};
use crate::physics::Walker;
use crate::{PeerId, Scene};

const WALK_SPEED: f32 = 4.5;
const SPRINT_SPEED: f32 = 7.5;
const CROUCH_SPEED: f32 = 2.0;
const GROUND_ACCELERATION: f32 = 60.0;
/// What one who pushes always has, so that nobody is stranded on a surface with no friction.
const LEAST_GRIP: f32 = 0.03;
const AIR_ACCELERATION: f32 = 12.0;
const GRAVITY: f32 = 20.0;
/// Enough to rise a metre.
const JUMP_SPEED: f32 = 6.5;
const FASTEST_FALL: f32 = 50.0;
/// A pawn this far below everything in the map has fallen out of it.
const ABYSS: f32 = 20.0;
/// The share of its lag that the eye makes up in a tick.
const EYE_EASING: f32 = 0.25;
/// The gap that the body keeps from walls.
const SKIN: f32 = 0.01;
/// The radius of the ring of legs. A gap narrower than it is walked over.
const STANCE: f32 = 0.22;

pub(crate) struct Pawn {
    state: PawnState,
    /// The scene's version and the input under which the last tick moved nothing. While both stand,
    /// no tick can.
    rest: Option<(u64, PawnInput)>,
    grip: Grip,
    riding: Riding,
    burial: Burial,
    /// The velocity that the last input asked for.
    wish: Vec3,
}

impl Pawn {
    /// A pawn at the map's start.
    pub(crate) fn start(scene: &Scene) -> Self {
        let (feet, yaw) = start::find(scene);
        Self::standing(feet, yaw)
    }

    /// A pawn in its first life.
    pub(crate) fn standing(feet: Vec3, yaw: f32) -> Self {
        let state = PawnState {
            feet,
            eye: feet + Vec3::Y * (STANDING_HEIGHT - EYE_BELOW_CROWN),
            yaw,
            lives: 1,
            start_yaw: yaw,
            ..PawnState::default()
        };
        Self {
            state,
            rest: None,
            grip: Grip::default(),
            riding: Riding::default(),
            burial: Burial::Unknown,
            wish: Vec3::ZERO,
        }
    }

    /// Goes on from a state that was reached elsewhere, among things as they stand now.
    pub(crate) fn resume(&mut self, state: PawnState) {
        (self.state, self.rest, self.burial) = (state, None, Burial::Clear);
        self.riding.forget();
    }

    /// What props and triggers know of it.
    pub(crate) fn walker(&self, peer: PeerId, is_frozen: bool) -> Walker {
        Walker {
            peer,
            feet: self.state.feet,
            height: self.state.eye_height() + EYE_BELOW_CROWN,
            wish: self.wish,
            is_frozen,
        }
    }

    pub(crate) fn state(&self) -> PawnState {
        self.state
    }

    /// Puts it somewhere else, at rest and in the same stance.
    pub(crate) fn relocate(&mut self, feet: Vec3) {
        self.state = PawnState {
            feet,
            eye: feet + Vec3::Y * self.state.eye_height(),
            velocity: Vec3::ZERO,
            grounded: false,
            swimming: false,
            wave_tick: 0,
            ..self.state
        };
        (self.rest, self.burial) = (None, Burial::Unknown);
        self.riding.forget();
    }

    pub(crate) fn turn(&mut self, yaw: f32, pitch: f32) {
        (self.state.yaw, self.state.pitch) = (yaw, pitch.clamp(-90.0, 90.0));
    }

    pub(crate) fn tick(
        &mut self,
        input: Option<PawnInput>,
        scene: &Scene,
        collision: &mut Collision,
        tide: Tide,
    ) {
        let mut input = input.unwrap_or_else(|| PawnInput {
            yaw: self.state.yaw,
            pitch: self.state.pitch,
            ..PawnInput::default()
        });
        self.turn(input.yaw, input.pitch);
        input.pitch = self.state.pitch;
        if input.walk == Vec2::ZERO {
            (input.yaw, input.pitch) = (0.0, 0.0);
        }
        self.wish = wish(&input, self.state.crouching);
        let conditions = Some((scene.version(), input));
        // An empty map has nothing to fall past, so the pawn waits in it for a floor.
        let Some(map) = scene.bounds().filter(|_| self.rest != conditions) else {
            return;
        };
        if let Some(top) = self.burial.rescue(scene, self.state.feet) {
            self.state.eye += top - self.state.feet;
            (self.state.feet, self.state.velocity.y) = (top, 0.0);
        }
        let before = self.state;
        if before.feet.y < map.min.y - ABYSS {
            *self = Self::start(scene);
            self.state.lives += before.lives;
            return;
        }
        let reach = 2.0 * (STANDING_HEIGHT + FASTEST_FALL * TICK);
        let region = Aabb::from_center_size(before.feet, Vec3::splat(reach));
        collision.gather(scene, &region);
        let ground = self.step(
            &input,
            scene,
            collision,
            Immersion::of(&before, scene, tide),
        );
        let footing = ground.and_then(|ground| collision.owner(ground));
        self.riding
            .look(scene, &region, footing.map(|(object, _)| object));
        self.rest = conditions.filter(|_| self.state == before);
    }

    /// Gives what it ends up standing on.
    fn step(
        &mut self,
        input: &PawnInput,
        scene: &Scene,
        collision: &Collision,
        water: Immersion,
    ) -> Option<ColliderHandle> {
        let (before, world) = (self.state, &collision.queries());
        let standing = Body::new(world, false);
        // In deep water, the same key dives.
        let crouching =
            (input.crouch && !water.swims) || (before.crouching && !standing.fits(before.feet));
        let body = Body::new(world, crouching);
        let start = self
            .riding
            .carried(scene, collision, crouching, before.feet);
        let underfoot = body
            .footing(start, 0.0)
            .and_then(|(_, it)| collision.owner(it));
        let grip = match underfoot.and_then(|(_, surface)| surface) {
            Some(surface) => surface.grip(),
            None => self.grip.under(legs().map(|leg| start + leg), scene),
        };

        let mut velocity = steered(before, input, wish(input, crouching) * water.pace(), grip);
        let supported = before.grounded && !input.jump && !water.swims;
        velocity.y = match (before.grounded, input.jump) {
            (true, true) => JUMP_SPEED,
            (true, false) => 0.0,
            (false, _) => (velocity.y - GRAVITY * TICK).max(-FASTEST_FALL),
        };
        if water.swims {
            velocity = water.stroke(before.velocity, input);
            let ahead = self.wish.normalize_or_zero();
            let bank = water
                .reach()
                .and_then(|highest| body.bank(start, ahead, highest));
            if let Some(bank) = bank.filter(|_| !input.crouch) {
                velocity.y = (2.0 * GRAVITY * (bank - start.y)).sqrt().max(JUMP_SPEED);
            }
        }
        let (mut feet, stopped) = body.slide(start, &mut velocity);

        let reach = if supported { STEP_HEIGHT } else { 0.0 };
        let is_lifted =
            |&(ground, _): &(f32, _)| water.swims && velocity.y > 0.0 && ground < feet.y;
        let footing = body.footing(feet, reach).filter(|it| !is_lifted(it));
        let ground = footing.map(|(height, _)| height);
        let mut stepped = 0.0;
        if let Some(ground) = ground.filter(|ground| (ground - feet.y).abs() > 1e-4) {
            let target = feet.with_y(ground);
            if body.fits(target) {
                (stepped, feet) = (ground - feet.y, target);
            } else if ground > feet.y && supported && !body.is_sunk(start) {
                // There is no headroom on top of the step. One who is already squeezed may walk out.
                (feet, velocity) = (start, Vec3::ZERO);
            }
        }
        // A body wedged between steep faces has no ground, yet must be able to jump out.
        let grounded = velocity.y <= 0.0 && (ground.is_some() || stopped);
        if grounded {
            velocity.y = 0.0;
        } else {
            // One who leaves a moving platform keeps its speed.
            velocity += self.riding.ride(scene, before.feet) / TICK;
        }

        // The eye moves with the body at once, and eases through steps and changes of height.
        let landing = grounded && !before.grounded;
        let sudden = if landing { 0.0 } else { stepped };
        let carried = before.eye.y + (feet.y - before.feet.y) - sudden;
        let level = feet.y + body.height - EYE_BELOW_CROWN;
        let lag = (carried - level) * (1.0 - EYE_EASING);
        self.state = PawnState {
            feet,
            eye: feet.with_y(level + if lag.abs() < 1e-3 { 0.0 } else { lag }),
            velocity,
            grounded,
            crouching,
            swimming: water.swims,
            wave_tick: water.wave_tick,
            ..before
        };
        footing.filter(|_| grounded).map(|(_, collider)| collider)
    }
}

/// The velocity that the input asks for.
fn wish(input: &PawnInput, crouching: bool) -> Vec3 {
    let speed = match (crouching, input.sprint) {
        (true, _) => CROUCH_SPEED,
        (false, true) => SPRINT_SPEED,
        (false, false) => WALK_SPEED,
    };
    let walk = input.walk.clamp_length_max(1.0) * speed;
    Quat::from_rotation_y(input.yaw.to_radians()) * Vec3::new(walk.x, 0.0, -walk.y)
}

/// The velocity after a tick of turning its level part toward what the input asks for.
fn steered(state: PawnState, input: &PawnInput, wish: Vec3, grip: f32) -> Vec3 {
    let acceleration = match (state.grounded, input.walk == Vec2::ZERO) {
        (true, true) => GROUND_ACCELERATION * grip,
        (true, false) => GROUND_ACCELERATION * grip.max(LEAST_GRIP),
        (false, _) => AIR_ACCELERATION,
    };
    let level = (state.velocity.xz()).move_towards(wish.xz(), acceleration * TICK);
    Vec3::new(level.x, state.velocity.y, level.y)
}

/// From the feet to each leg: the middle one, then the ring.
fn legs() -> impl Iterator<Item = Vec3> {
    let ring = (0..8).map(|leg| Vec2::from_angle(leg as f32 * std::f32::consts::FRAC_PI_4));
    std::iter::once(Vec3::ZERO).chain(ring.map(|leg| Vec3::new(leg.x, 0.0, leg.y) * STANCE))
}

/// The pawn's shape at one height, in the world that it moves through.
pub(super) struct Body<'a> {
    world: &'a QueryPipeline<'a>,
    pub(super) capsule: Capsule,
    height: f32,
}

impl<'a> Body<'a> {
    pub(super) fn new(world: &'a QueryPipeline<'a>, crouching: bool) -> Self {
        let height = if crouching {
            CROUCHING_HEIGHT
        } else {
            STANDING_HEIGHT
        };
        let (low, high) = (STEP_HEIGHT + RADIUS, height - RADIUS);
        Self {
            world,
            capsule: Capsule::new(Vec3::Y * low, Vec3::Y * high, RADIUS),
            height,
        }
    }

    pub(super) fn fits(&self, feet: Vec3) -> bool {
        let pose = Pose::from_translation(feet);
        let mut overlaps = self.world.intersect_shape(pose, &self.capsule);
        overlaps.next().is_none()
    }

    /// The height of a ledge that is in the way `ahead`, no higher than `highest`, with room on it.
    fn bank(&self, feet: Vec3, ahead: Vec3, highest: f32) -> Option<f32> {
        if self.fits(feet + ahead * 0.1) {
            return None;
        }
        [0.5, 0.8, 1.1].into_iter().find_map(|distance| {
            let above = (feet + ahead * distance).with_y(highest);
            let (ray, length) = (Ray::new(above, Vec3::NEG_Y), highest - feet.y - STEP_HEIGHT);
            let (_, hit) = self.world.cast_ray_and_get_normal(&ray, length, true)?;
            let top = highest - hit.time_of_impact;
            let is_ledge = hit.time_of_impact > 0.0 && hit.normal.y.abs() >= WALKABLE;
            (is_ledge && self.fits(above.with_y(top)) && self.fits(feet.with_y(top))).then_some(top)
        })
    }

    fn is_sunk(&self, feet: Vec3) -> bool {
        (self.footing(feet, 0.0)).is_some_and(|(ground, _)| ground > feet.y + SKIN)
    }

    /// The feet, pushed some way out of whatever an edit has put in the body's place.
    pub(super) fn freed(&self, feet: Vec3) -> Vec3 {
        if self.fits(feet) {
            return feet;
        }
        // The controller resolves overlaps when it is asked for no motion.
        feet + self.moved(feet, Vec3::ZERO, |_| ())
    }

    /// Moves for a tick and takes out of the velocity what ran into something. Also says whether a
    /// fall was stopped dead.
    fn slide(&self, feet: Vec3, velocity: &mut Vec3) -> (Vec3, bool) {
        let wanted = *velocity * TICK;
        if wanted.length() < 1e-4 {
            return (feet, false);
        }
        let moved = self.moved(feet, wanted, |normal| {
            let clipped = *velocity - normal * velocity.dot(normal).min(0.0);
            // Running into a slope is no way to gain height.
            *velocity = clipped.with_y(clipped.y.min(velocity.y.max(0.0)));
        });
        let stopped = wanted.y < 0.0 && moved.y > 0.02 * wanted.y && moved.xz().length() < 1e-3;
        (feet + moved, stopped)
    }

    pub(super) fn moved(&self, feet: Vec3, wanted: Vec3, mut met: impl FnMut(Vec3)) -> Vec3 {
        // Climbing is the legs' work, so to the capsule every face is a wall.
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(SKIN),
            max_slope_climb_angle: 0.0,
            min_slope_slide_angle: 0.0,
            snap_to_ground: None,
            ..Default::default()
        };
        let pose = Pose::from_translation(feet);
        let movement =
            controller.move_shape(TICK, self.world, &self.capsule, &pose, wanted, |at| {
                met(at.hit.normal1)
            });
        Some(movement.translation)
            .filter(|moved| moved.is_finite())
            .unwrap_or_default()
    }

    /// The highest walkable face from a step above the feet to `reach` below them, with its height.
    fn footing(&self, feet: Vec3, reach: f32) -> Option<(f32, ColliderHandle)> {
        const SLACK: f32 = 0.02;
        let hip = feet + Vec3::Y * (STEP_HEIGHT + RADIUS);
        let heights = legs().filter_map(|leg| {
            let ray = Ray::new(hip + leg, Vec3::NEG_Y);
            let length = STEP_HEIGHT + RADIUS + reach + SLACK;
            let (collider, hit) = self.world.cast_ray_and_get_normal(&ray, length, true)?;
            let is_low_enough = hit.time_of_impact >= RADIUS - SLACK;
            (is_low_enough && hit.normal.y.abs() >= WALKABLE)
                .then_some((hip.y - hit.time_of_impact, collider))
        });
        heights.max_by(|one, other| one.0.total_cmp(&other.0))
    }
}
