//! Moving, turning and sizing objects with all that is filed under them. A manipulator's drag and
//! the Inspector's numbers both come through here: preview, then commit or cancel.

use dh_engine::Game;
use dh_geometry::Pose;
use dh_world::{Displacement, Edit, Handle, Object, Scene};
use glam::{Affine3A, Mat3, Quat, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::editing::family;
use crate::faces::lock::LOCK;
use crate::kinds::has_place;
use crate::selection::Selection;

/// How far a gesture has come since it began. It is never added up frame by frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motion {
    Move(Vec3),
    /// A turn about an axis through the pivot.
    Turn {
        axis: Vec3,
        degrees: f32,
    },
    /// Factors along the axes of a frame that stands on the pivot.
    Size {
        frame: Quat,
        factors: Vec3,
    },
}

impl Motion {
    /// The motion that comes out as this one after `turn`.
    fn before(mut self, turn: Quat) -> Self {
        match &mut self {
            Self::Move(way) | Self::Turn { axis: way, .. } => *way = turn.inverse() * *way,
            Self::Size { frame, .. } => *frame = turn.inverse() * *frame,
        }
        self
    }

    fn is_none(self) -> bool {
        match self {
            Self::Move(offset) => offset == Vec3::ZERO,
            Self::Turn { degrees, .. } => degrees == 0.0,
            Self::Size { factors, .. } => factors == Vec3::ONE,
        }
    }
}

/// A prop that play has turned by fewer radians than this has only settled, and keeps its angles.
const SETTLING: f32 = 0.01;

/// The objects in hand, each with the pose that it started from.
pub(crate) struct Carry {
    members: Vec<Member>,
    pivot: Vec3,
}

struct Member {
    handle: Handle,
    start: Pose,
    start_world: Affine3A,
    /// For a prop that is taken from where play left it: how far that is from its start, and its
    /// angles there. `start_world` is then that place.
    lifted: Option<(Vec3, Vec3)>,
    /// How play has turned what it rides on, if that is not in hand too.
    ride: Option<Quat>,
    now: Pose,
    /// Whether typed numbers go to it.
    leads: bool,
    /// The index of the nearest leader that it is filed under.
    leader: Option<usize>,
}

impl Carry {
    pub(crate) fn begin(scene: &Scene, selection: &Selection, pivot: Vec3) -> Self {
        let Self { mut members, .. } = Self::about(scene, &selection.with_subtrees(scene), pivot);
        let taken: FxHashSet<Handle> = members.iter().map(|it| it.handle).collect();
        for member in &mut members {
            member.lift(scene, &taken);
            member.ride = ride_of(scene, member.handle, &taken);
        }
        // The handles stand where play has taken the object, and the drag writes its rest pose.
        let first = members.first().filter(|it| it.lifted.is_none());
        let first = first.and_then(|it| scene.get(it.handle));
        let carry = first.and_then(|it| match it.is_animated() {
            true => Some(it.world() * it.rest().inverse()).filter(|it| it.inverse().is_finite()),
            false => it.carry(),
        });
        let pivot = carry.map_or(pivot, |carry| carry.inverse().transform_point3(pivot));
        Self { members, pivot }
    }

    /// Takes exactly these objects, about a pivot among their rest poses.
    pub(crate) fn about(scene: &Scene, handles: &[Handle], pivot: Vec3) -> Self {
        let taken: FxHashSet<Handle> = handles.iter().copied().collect();
        let members = handles.iter().filter_map(|&handle| {
            let object = scene.get(handle)?;
            // A part follows its instance by itself, as a bone does its parent, and must not be moved twice.
            let follows = object.instance().is_some_and(|it| taken.contains(&it))
                || hangs_from_any(scene, handle, &taken);
            (has_place(object) && !follows).then(|| Member::new(handle, object))
        });
        let members = members.collect();
        Self { members, pivot }
    }

    /// Takes objects that are each to be given numbers, and what is filed under them.
    pub(crate) fn led_by(scene: &Scene, leaders: &[Handle]) -> Self {
        let handles = family::subtrees(scene, &family::tops(scene, leaders));
        let leaders: FxHashSet<Handle> = leaders.iter().copied().collect();
        let taken: FxHashSet<Handle> = handles.iter().copied().collect();
        let mut members: Vec<Member> = Vec::new();
        // For each object, the leader that what is filed under it follows.
        let mut handed_down: FxHashMap<Handle, Option<usize>> = FxHashMap::default();
        for handle in handles {
            let Some(object) = scene.get(handle) else {
                continue;
            };
            let above = object.parent().and_then(|it| *handed_down.get(&it)?);
            // A part follows its instance by itself, and must not be moved twice.
            let leader = above.filter(|&index| match object.instance() {
                Some(instance) if taken.contains(&instance) => {
                    scene.get(members[index].handle).and_then(Object::instance) == Some(instance)
                }
                _ => true,
            });
            let leader = leader.filter(|_| !hangs_from_any(scene, handle, &taken));
            let leads = leaders.contains(&handle) && has_place(object);
            handed_down.insert(handle, if leads { Some(members.len()) } else { above });
            if leads || (leader.is_some() && has_place(object)) {
                members.push(Member {
                    leads,
                    leader,
                    ..Member::new(handle, object)
                });
            }
        }
        let pivot = Vec3::ZERO;
        Self { members, pivot }
    }

    /// Whether every member is still in the map, and nobody else has moved one.
    pub(crate) fn is_whole(&self, scene: &Scene) -> bool {
        self.members.iter().all(|member| {
            (scene.get(member.handle)).is_some_and(|object| object.committed().pose == member.start)
        })
    }

    /// Whether any member is a part, whose frame a new build of its model may change.
    pub(crate) fn holds_a_part(&self, scene: &Scene) -> bool {
        let mut objects = self.members.iter().filter_map(|it| scene.get(it.handle));
        objects.any(|object| object.part().is_some())
    }

    /// Whether this session may move them all: it has the authority, and no colleague has one in hand.
    pub(crate) fn is_allowed(&self, game: &Game) -> bool {
        may_move(game, self.members.iter().map(|member| member.handle))
    }

    /// Previews every member at its start, carried by `motion`.
    pub(crate) fn preview(&mut self, game: &mut Game, motion: Motion) {
        for member in &mut self.members {
            // A press that goes nowhere must not write down where play left a prop.
            if motion.is_none() && member.now == member.start {
                continue;
            }
            let motion = member.ride.map_or(motion, |turn| motion.before(turn));
            let pose = member.carried(game.scene(), motion, self.pivot);
            member.show_by_hand(game, tidied(pose, member.start));
        }
    }

    /// Previews every member at its start, turned about the pivot and then shifted.
    pub(crate) fn preview_displaced(&mut self, game: &mut Game, by: Displacement) {
        let (axis, radians) = by.turn.to_axis_angle();
        let degrees = radians.to_degrees();
        for member in &mut self.members {
            let scene = game.scene();
            let arm = Vec3::from(member.start_world.translation) - self.pivot;
            let pose = Pose {
                position: scene.translated(member.handle, by.turn * arm - arm + by.shift),
                ..member.carried(scene, Motion::Turn { axis, degrees }, self.pivot)
            };
            member.show(game, tidied(pose, member.start));
        }
    }

    /// Moves every member from its start for [`Self::edits`], and shows nothing.
    pub(crate) fn shift(&mut self, scene: &Scene, offset: Vec3) {
        for member in &mut self.members {
            let pose = member.carried(scene, Motion::Move(offset), self.pivot);
            member.now = tidied(pose, member.start);
        }
    }

    /// Previews every member at its start plus `offset`, with no rounding to cost it a fine grid.
    /// None may be a part.
    pub(crate) fn preview_shifted(&mut self, game: &mut Game, offset: glam::DVec3) {
        for member in &mut self.members {
            let mut pose = member.start;
            for axis in (0..3).filter(|axis| offset[*axis] != 0.0) {
                let start = dh_geometry::solid::widen(pose.position[axis]);
                pose.position[axis] = dh_geometry::solid::tidy(start + offset[axis]) as f32;
            }
            member.show_by_hand(game, pose);
        }
    }

    /// Previews each member where its leader takes it, and each leader with `restate` over that.
    pub(crate) fn preview_restated(&mut self, game: &mut Game, restate: impl Fn(&mut Pose)) {
        for index in 0..self.members.len() {
            let (scene, member) = (game.scene(), &self.members[index]);
            let leader = member.leader.map(|leader| &self.members[leader]);
            let followed = leader.and_then(|leader| member.following(scene, leader));
            let mut pose = followed.map_or(member.start, |pose| tidied(pose, member.start));
            if member.leads {
                restate(&mut pose);
            }
            self.members[index].show_by_hand(game, pose);
        }
    }

    /// What takes every member from its start to where it is now.
    pub(crate) fn edits(&self, scene: &Scene) -> impl Iterator<Item = Edit> {
        let members = self.members.iter();
        members.flat_map(|member| Edit::pose(scene.id(member.handle), member.start, member.now))
    }

    /// The same for what a hand has moved: with texture lock off, the textures stay behind.
    pub(crate) fn edits_by_hand(&self, game: &Game) -> Vec<Edit> {
        let scene = game.scene();
        let mut edits: Vec<Edit> = self.edits(scene).collect();
        if !game.preferences.on(&LOCK) {
            let objects =
                (self.members.iter()).filter_map(|it| Some((scene.get(it.handle)?, it.now)));
            edits.extend(objects.flat_map(|(object, pose)| object.keeping_textures(pose)));
        }
        edits
    }

    /// Sends what changed as one act. The picture keeps the preview until the server has answered.
    pub(crate) fn commit(self, game: &mut Game) {
        game.edit(self.edits_by_hand(game));
        game.end_preview_once_settled();
    }
}

impl Member {
    fn new(handle: Handle, object: &Object) -> Self {
        Self {
            handle,
            start: object.committed().pose,
            start_world: object.rest(),
            lifted: None,
            ride: None,
            now: object.committed().pose,
            leads: false,
            leader: None,
        }
    }

    /// Takes it from where it lies now, if it is one of the taken props or rides on one.
    fn lift(&mut self, scene: &Scene, taken: &FxHashSet<Handle>) {
        if let Some(object) = scene.get(self.handle)
            && let Some(carry) = object.carry()
            && (scene.prop_of(self.handle)).is_some_and(|prop| taken.contains(&prop))
        {
            let world = carry * self.start_world;
            let turn = Quat::from_mat3a(&carry.matrix3);
            let angles = match turn.angle_between(Quat::IDENTITY) < SETTLING {
                true => self.start.rotation,
                false => scene.pose_for(self.handle, world).rotation,
            };
            let drift = world.translation - self.start_world.translation;
            (self.start_world, self.lifted) = (world, Some((drift.into(), angles)));
        }
    }

    /// The pose that keeps it where it was in its leader's frame.
    fn following(&self, scene: &Scene, leader: &Self) -> Option<Pose> {
        let (ahead, object) = (scene.get(leader.handle)?, scene.get(self.handle)?);
        let (from, to) = (leader.start_world, ahead.rest());
        let shifts = to.matrix3 == from.matrix3;
        let is_jointed = object.is_jointed() || ahead.is_jointed();
        if object.instance().is_some() && object.instance() == ahead.instance() && !is_jointed {
            // Both are stated in their instance's frame, which may itself be moving.
            let (now, start) = (leader.now, leader.start);
            if (now.rotation, now.scale) == (start.rotation, start.scale) {
                let position = self.start.position + (now.position - start.position);
                return Some(Pose {
                    position,
                    ..self.start
                });
            }
        } else if shifts {
            let position =
                scene.translated(self.handle, (to.translation - from.translation).into());
            return Some(Pose {
                position,
                ..self.start
            });
        }
        let world = to * from.inverse() * self.start_world;
        let mut pose = world
            .is_finite()
            .then(|| scene.pose_for(self.handle, world))?;
        if pose.rotation != self.start.rotation {
            // Counted on from the last frame's angles, so that a turn can pass 180°.
            pose.rotation = Pose::euler_of(pose.quat(), self.now.rotation);
        }
        Some(pose)
    }

    /// A turn leaves the scale's numbers alone and a scale the rotation's, so shear gets into neither.
    fn carried(&self, scene: &Scene, motion: Motion, pivot: Vec3) -> Pose {
        let (handle, mut start) = (self.handle, self.start);
        let (drift, angles) = self.lifted.unwrap_or((Vec3::ZERO, start.rotation));
        let moved = |offset: Vec3| scene.translated(handle, drift + offset);
        if self.lifted.is_some() {
            (start.position, start.rotation) = (moved(Vec3::ZERO), angles);
        }
        let arm = Vec3::from(self.start_world.translation) - pivot;
        match motion {
            Motion::Move(offset) => Pose {
                position: moved(offset),
                ..start
            },
            Motion::Turn { degrees: 0.0, .. } => start,
            Motion::Turn { axis, degrees } => {
                let turn = Quat::from_axis_angle(axis, degrees.to_radians());
                // A part's angles are stated in its instance's frame, which may be mirrored.
                let instance = scene
                    .get(handle)
                    .and_then(|part| scene.get(part.instance()?));
                let own_axis = instance.map_or(axis, |instance| {
                    if scene.hangs_from(handle).next().is_some() {
                        let frame = scene.pose_frame(handle).matrix3;
                        return (frame.inverse() * axis * frame.determinant().signum())
                            .normalize_or(axis);
                    }
                    let pose = instance.properties().pose;
                    let mirror = pose.scale.signum();
                    pose.quat().inverse() * axis * mirror * mirror.element_product()
                });
                let turned = Quat::from_axis_angle(own_axis, degrees.to_radians()) * start.quat();
                // Counted on from the last frame's angles, so that a turn can pass 180°.
                let angles = Pose::euler_of(turned, self.now.rotation);
                let still = (angles - start.rotation).abs().cmplt(Vec3::splat(5e-4));
                Pose {
                    position: moved(turn * arm - arm),
                    rotation: Vec3::select(still, start.rotation, angles),
                    scale: start.scale,
                }
            }
            Motion::Size { factors, .. } if factors == Vec3::ONE => start,
            Motion::Size { frame, factors } => {
                let linear = Mat3::from_quat(frame)
                    * Mat3::from_diagonal(factors)
                    * Mat3::from_quat(frame.inverse());
                let world = Affine3A::from_mat3(linear) * self.start_world;
                Pose {
                    position: moved(linear * arm - arm),
                    rotation: start.rotation,
                    scale: scene.pose_for(handle, world).scale,
                }
            }
        }
    }

    /// Texture lock is about what a hand moves. What falls always takes its textures along.
    fn show_by_hand(&mut self, game: &mut Game, pose: Pose) {
        let before = self.now;
        self.show(game, pose);
        if self.now != before && !game.preferences.on(&LOCK) {
            game.preview_still_textures(self.handle);
        }
    }

    fn show(&mut self, game: &mut Game, mut pose: Pose) {
        // A region goes round with what is turned, and stays square to the world.
        if (game.scene().get(self.handle)).is_some_and(|it| it.region().is_some()) {
            pose.rotation = self.start.rotation;
        }
        if (game.scene().get(self.handle)).is_some_and(crate::cameras::is_bare) {
            pose.scale = self.start.scale;
        }
        if pose != self.now && pose.matrix().is_finite() {
            self.now = pose;
            game.preview(self.handle, pose);
        }
    }
}

/// The turn that play has given to whatever carries an object and all of `taken` above it.
fn ride_of(scene: &Scene, handle: Handle, taken: &FxHashSet<Handle>) -> Option<Quat> {
    scene.get(handle)?.carry()?;
    let carriers = std::iter::successors(Some(handle), |&it| scene.carrier(it));
    let top = carriers.filter(|it| taken.contains(it)).last()?;
    let carry = scene.get(scene.carrier(top)?)?.carry()?;
    Some(Quat::from_mat3a(&carry.matrix3))
}

/// Whether one of these carries a bone along. A bare group stands nowhere, and is never moved itself.
fn hangs_from_any(scene: &Scene, handle: Handle, taken: &FxHashSet<Handle>) -> bool {
    let mut above = scene.hangs_from(handle).filter(|it| taken.contains(it));
    above.any(|it| scene.get(it).is_some_and(has_place))
}

/// Whether this session has the authority to move these objects, and no colleague has one in hand.
pub(crate) fn may_move(game: &Game, mut handles: impl Iterator<Item = Handle>) -> bool {
    let room = game.room();
    let is_free = |handle| room.mover_of(game.scene().id(handle)).is_none();
    if game.authority().may_edit().is_err() {
        let mut handles = handles.peekable();
        let is_spawned = |it| game.scene().get(it).is_some_and(|it| it.is_spawned());
        return game.authority().may_spawn().is_ok()
            && handles.peek().is_some()
            && handles.all(|it| is_spawned(it) && is_free(it));
    }
    room.locked().next().is_none() || handles.all(is_free)
}

/// Rounds the numbers that changed to what a person would type, and leaves the others exact.
fn tidied(pose: Pose, start: Pose) -> Pose {
    let tidy = |new: Vec3, old: Vec3, steps: f64| {
        let rounded = ((new.as_dvec3() * steps).round() / steps).as_vec3() + Vec3::ZERO;
        Vec3::select(new.cmpeq(old), old, rounded)
    };
    Pose {
        position: tidy(pose.position, start.position, 1e4),
        rotation: tidy(pose.rotation, start.rotation, 1e3),
        scale: tidy(pose.scale, start.scale, 1e5),
    }
}
