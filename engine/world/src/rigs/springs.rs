//! The arithmetic of swinging bones. Each has a bob at its far end, which a spring pulls to where the
//! pose would have it, and the bone turns to point at the bob.

use std::f32::consts::TAU;

use dh_content::SpringChain;
use glam::{Affine3A, Quat, Vec3};

use super::Capsule;

/// A frame is cut into equal steps no longer than this, which is short for the stiffest spring.
const LONGEST_STEP: f32 = 1.0 / 240.0;
const LONGEST_FRAME: f32 = 0.25;
/// A bone that goes more metres a second than this carries its bob for the rest. A typed position
/// would otherwise crack it like a whip.
const FASTEST: f32 = 3.0;
/// A bone that goes more metres than this in one frame was put there, and did not travel.
const TELEPORT: f32 = 5.0;
/// Bobs that stay within this share of their bones' lengths for [`QUIET`] seconds have come to rest.
const DRIFT: f32 = 0.002;
const QUIET: f32 = 0.4;
/// Bobs that rest within this share of where the pose has them are let go of.
const HOME: f32 = 0.02;
/// One that is pinched between colliders may tremble for ever, and is stopped after this many seconds.
const LONGEST_SWING: f32 = 20.0;

/// One bone that swings.
pub(super) struct Joint {
    pub part: usize,
    /// The joint that carries it, which comes before it.
    pub above: Option<usize>,
    /// Its far end, in its own frame.
    pub end: Vec3,
    pub(crate) chain: SpringChain,
    pub bob: Option<Bob>,
}

#[derive(Clone, Copy)]
pub(super) struct Bob {
    position: Vec3,
    velocity: Vec3,
    /// Both ends of the bone as the pose had them when time last passed.
    posed: [Vec3; 2],
    /// Where it was when it was last seen to move.
    mark: Vec3,
}

/// What moves the springs of one instance. Its points are measured from `origin` along the world's
/// axes, so that they are as precise far from the middle of the map as near it.
pub(super) struct Surroundings {
    pub origin: Vec3,
    /// Each joint's place with no spring, and the factor on its radius.
    pub joints: Vec<(Affine3A, f32)>,
    pub colliders: Vec<Capsule>,
}

#[derive(Default)]
pub(super) struct Springs {
    pub joints: Vec<Joint>,
    origin: Vec3,
    colliders: Vec<Capsule>,
    /// Seconds since a bob moved, and since the pose did.
    quiet: f32,
    undisturbed: f32,
    is_resting: bool,
}

impl Springs {
    pub(super) fn is_swinging(&self) -> bool {
        !self.is_resting && !self.joints.is_empty()
    }

    /// Carries on the swing of the joints that an older set has too. Both are in the order of their parts.
    pub(super) fn take_over(&mut self, older: &Self) {
        self.origin = older.origin;
        for joint in &mut self.joints {
            let found = older.joints.binary_search_by_key(&joint.part, |it| it.part);
            joint.bob = found.ok().and_then(|it| older.joints[it].bob);
        }
    }

    /// Lets time pass, and gives each joint's place. There are none while all are where the pose has them.
    pub(super) fn swing(&mut self, seconds: f32, now: &Surroundings) -> Vec<(usize, Affine3A)> {
        let posed = self
            .joints
            .iter()
            .zip(&now.joints)
            .map(|(joint, (place, _))| {
                [place.translation.into(), place.transform_point3(joint.end)]
            });
        let posed: Vec<[Vec3; 2]> = posed.collect();
        self.notice(&posed, now);
        let seconds = seconds.min(LONGEST_FRAME);
        if seconds > 0.0 && !self.is_resting {
            self.carry(seconds, &posed, now);
            let steps = (seconds / LONGEST_STEP).ceil();
            for step in 1..=steps as u32 {
                self.step(seconds / steps, step as f32 / steps, &posed, now);
            }
            self.colliders.clone_from(&now.colliders);
            self.settle(seconds, &posed);
        }
        if self.is_within(0.0) {
            return Vec::new();
        }
        let mut turns: Vec<Affine3A> = Vec::with_capacity(posed.len());
        for (joint, ends) in self.joints.iter().zip(&posed) {
            let carried = joint.above.map_or(Affine3A::IDENTITY, |it| turns[it]);
            let [head, end] = ends.map(|it| carried.transform_point3(it));
            // Until time passes, a bob has not felt the pose's newest move.
            let bob = (joint.bob).map_or(end, |it| it.position + (ends[1] - it.posed[1]));
            turns.push(turn(head, end, bob) * carried);
        }
        let places = turns.iter().zip(&now.joints).map(|(turn, it)| *turn * it.0);
        self.joints.iter().map(|it| it.part).zip(places).collect()
    }

    /// Wakes if the pose or a collider has moved, and starts afresh after a leap.
    fn notice(&mut self, posed: &[[Vec3; 2]], now: &Surroundings) {
        let shift = std::mem::replace(&mut self.origin, now.origin) - now.origin;
        for end in self.colliders.iter_mut().flat_map(|it| &mut it.ends) {
            *end += shift;
        }
        let mut is_disturbed = self.colliders != now.colliders;
        let mut has_leapt = false;
        for (joint, &posed) in self.joints.iter_mut().zip(posed) {
            let Some(bob) = &mut joint.bob else {
                joint.bob = Some(Bob::at(posed));
                continue;
            };
            bob.position += shift;
            bob.mark += shift;
            bob.posed = bob.posed.map(|it| it + shift);
            is_disturbed |= bob.posed != posed;
            has_leapt |= !bob.position.is_finite() || bob.posed[0].distance(posed[0]) > TELEPORT;
        }
        if has_leapt {
            for (joint, &posed) in self.joints.iter_mut().zip(posed) {
                joint.bob = Some(Bob::at(posed));
            }
        }
        if has_leapt || self.colliders.len() != now.colliders.len() {
            self.colliders.clone_from(&now.colliders);
        }
        if is_disturbed {
            (self.is_resting, self.quiet, self.undisturbed) = (false, 0.0, 0.0);
        }
    }

    /// Takes the bobs and colliders along for as much of this frame's move as is too fast to feel.
    fn carry(&mut self, seconds: f32, posed: &[[Vec3; 2]], now: &Surroundings) {
        let excess =
            |from: Vec3, to: Vec3| to - from - (to - from).clamp_length_max(FASTEST * seconds);
        for (joint, posed) in self.joints.iter_mut().zip(posed) {
            let Some(bob) = &mut joint.bob else { continue };
            let excess = excess(bob.posed[0], posed[0]);
            bob.position += excess;
            bob.posed = bob.posed.map(|it| it + excess);
        }
        for (from, to) in self.colliders.iter_mut().zip(&now.colliders) {
            from.ends = [0, 1].map(|it| from.ends[it] + excess(from.ends[it], to.ends[it]));
        }
    }

    /// One step, which ends `share` of the way from the last frame's pose to this one's.
    fn step(&mut self, seconds: f32, share: f32, posed: &[[Vec3; 2]], now: &Surroundings) {
        let between =
            |from: [Vec3; 2], to: [Vec3; 2]| [0, 1].map(|it| from[it].lerp(to[it], share));
        let mut turns: Vec<Affine3A> = Vec::with_capacity(posed.len());
        for (
            index,
            Joint {
                above, chain, bob, ..
            },
        ) in self.joints.iter_mut().enumerate()
        {
            let bob = bob.as_mut().expect("each joint was just given a bob");
            let carried = above.map_or(Affine3A::IDENTITY, |it| turns[it]);
            let [head, end] =
                between(bob.posed, posed[index]).map(|it| carried.transform_point3(it));
            let length = posed[index][0].distance(posed[index][1]);

            let rate = TAU * chain.stiffness;
            let pull = (end - bob.position) * rate * rate - Vec3::Y * chain.gravity;
            let kept = (-2.0 * chain.damping * rate * seconds).exp();
            let free = bob.position + (bob.velocity + pull * seconds) * kept * seconds;
            let mut next = head + (free - head).normalize_or_zero() * length;
            for (from, to) in self.colliders.iter().zip(&now.colliders) {
                let axis = between(from.ends, to.ends);
                let clearance = to.radius + chain.radius * now.joints[index].1;
                // The nearest point of a capsule's axis moves with the bob.
                for _ in 0..3 {
                    next = clear_of(nearest_on(axis, next), clearance, head, next);
                }
            }
            (bob.velocity, bob.position) = ((next - bob.position) / seconds, next);
            turns.push(turn(head, end, next) * carried);
        }
    }

    fn settle(&mut self, seconds: f32, posed: &[[Vec3; 2]]) {
        // One that no force has moved at all need not be watched for a while to be sure.
        let (mut has_moved, mut is_inert) = (false, self.undisturbed == 0.0);
        for (joint, &posed) in self.joints.iter_mut().zip(posed) {
            let Some(bob) = &mut joint.bob else { continue };
            let has_drifted = bob.mark.distance(bob.position) > DRIFT * posed[0].distance(posed[1]);
            is_inert &= joint.chain.gravity == 0.0 && bob.posed == posed && !has_drifted;
            has_moved |= has_drifted;
            bob.posed = posed;
            if has_drifted {
                bob.mark = bob.position;
            }
        }
        self.quiet = if has_moved { 0.0 } else { self.quiet + seconds };
        self.undisturbed += seconds;
        self.is_resting = self.quiet >= QUIET
            || self.undisturbed >= LONGEST_SWING
            || (is_inert && self.is_within(DRIFT));
        if self.is_resting {
            let is_home = self.is_within(HOME);
            for bob in self.joints.iter_mut().filter_map(|it| it.bob.as_mut()) {
                *bob = match is_home {
                    true => Bob::at(bob.posed),
                    false => Bob {
                        velocity: Vec3::ZERO,
                        ..*bob
                    },
                };
            }
        }
    }

    /// Whether every bob is within this share of its bone's length of where the pose has it.
    fn is_within(&self, share: f32) -> bool {
        let mut bobs = self.joints.iter().filter_map(|it| it.bob);
        bobs.all(|it| {
            it.position.distance(it.posed[1]) <= share * it.posed[0].distance(it.posed[1])
        })
    }
}

impl Bob {
    fn at(posed: [Vec3; 2]) -> Self {
        Self {
            position: posed[1],
            velocity: Vec3::ZERO,
            posed,
            mark: posed[1],
        }
    }
}

/// The shortest turn about `head` that points a bone at `to` in place of `from`.
fn turn(head: Vec3, from: Vec3, to: Vec3) -> Affine3A {
    let (from, to) = (
        (from - head).normalize_or_zero(),
        (to - head).normalize_or_zero(),
    );
    // `Quat::from_rotation_arc` rounds small turns to none, which would make a slow swing stutter.
    let turn = from.cross(to).extend(1.0 + from.dot(to));
    let turn = Quat::from_vec4(turn.normalize_or(glam::Vec4::W));
    Affine3A::from_rotation_translation(turn, head - turn * head)
}

/// Swings `end` about `head` until it is out of a ball, or as far from it as it can be. The answer is
/// exact, so that a bob which leans on a collider rests at one place whatever the steps' length.
fn clear_of(center: Vec3, radius: f32, head: Vec3, end: Vec3) -> Vec3 {
    let (length, apart) = (head.distance(end), head.distance(center));
    if center.distance(end) >= radius || apart <= f32::EPSILON {
        return end;
    }
    let toward = (center - head) / apart;
    let along = ((length * length + apart * apart - radius * radius) / (2.0 * apart)).max(-length);
    let aside = (end - head).reject_from_normalized(toward);
    let aside = aside.normalize_or(toward.any_orthonormal_vector());
    head + toward * along + aside * (length * length - along * along).max(0.0).sqrt()
}

fn nearest_on([from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    from.lerp(to, along.clamp(0.0, 1.0))
}
