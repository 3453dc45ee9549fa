//! Moving, turning and sizing objects with all that is filed under them. A manipulator's drag and
//! the Inspector's numbers both come through here: preview, then commit or cancel.

use dh_engine::Game;
use dh_geometry::Pose;
use dh_world::{Edit, Handle, Scene};
use glam::{Affine3A, Mat3, Quat, Vec3};
use rustc_hash::FxHashSet;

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

/// The objects in hand, each with the pose that it started from.
pub(crate) struct Carry {
    members: Vec<Member>,
    pivot: Vec3,
}

struct Member {
    handle: Handle,
    start: Pose,
    start_world: Affine3A,
    now: Pose,
}

impl Carry {
    pub(crate) fn begin(scene: &Scene, selection: &Selection, pivot: Vec3) -> Self {
        let handles = selection.with_subtrees(scene);
        let taken: FxHashSet<Handle> = handles.iter().copied().collect();
        let members = handles.into_iter().filter_map(|handle| {
            let object = scene.get(handle)?;
            // A part follows its instance by itself, and must not be moved twice.
            let follows = object
                .instance()
                .is_some_and(|instance| taken.contains(&instance));
            (has_place(object) && !follows).then(|| Member {
                handle,
                start: object.committed().pose,
                start_world: object.world(),
                now: object.committed().pose,
            })
        });
        Self {
            members: members.collect(),
            pivot,
        }
    }

    /// Whether every member is still in the map, and nobody else has moved one.
    pub(crate) fn is_whole(&self, scene: &Scene) -> bool {
        self.members.iter().all(|member| {
            (scene.get(member.handle)).is_some_and(|object| object.committed().pose == member.start)
        })
    }

    /// Previews every member at its start, carried by `motion`.
    pub(crate) fn preview(&mut self, game: &mut Game, motion: Motion) {
        for member in &mut self.members {
            let pose = member.carried(game.scene(), motion, self.pivot);
            member.show(game, tidied(pose, member.start));
        }
    }

    /// Previews the first member at exactly `pose`, and the others where that takes them.
    pub(crate) fn preview_pose(&mut self, game: &mut Game, pose: Pose) {
        let Some(leader) = self.members.first_mut() else {
            return;
        };
        leader.show(game, pose);
        let Some(world) = game.scene().get(leader.handle).map(|object| object.world()) else {
            return;
        };
        let change = if world.matrix3 == leader.start_world.matrix3 {
            Affine3A::from_translation((world.translation - leader.start_world.translation).into())
        } else {
            world * leader.start_world.inverse()
        };
        if change.is_finite() {
            self.follow_leader(game, change);
        }
    }

    /// Sends what changed as one act. The picture keeps the preview until the server has answered.
    pub(crate) fn commit(self, game: &mut Game) {
        let scene = game.scene();
        let edits = self
            .members
            .iter()
            .flat_map(|member| Edit::pose(scene.id(member.handle), member.start, member.now));
        let edits = edits.collect();
        game.edit(edits);
        game.end_preview_once_settled();
    }

    /// Applies a change of the world to all but the first member.
    fn follow_leader(&mut self, game: &mut Game, change: Affine3A) {
        for member in &mut self.members[1..] {
            let scene = game.scene();
            let pose = if change.matrix3 == Affine3A::IDENTITY.matrix3 {
                Pose {
                    position: scene.translated(member.handle, change.translation.into()),
                    ..member.start
                }
            } else {
                let mut pose = scene.pose_for(member.handle, change * member.start_world);
                if pose.rotation != member.start.rotation {
                    // Counted on from the last frame's angles, so that a turn can pass 180°.
                    pose.rotation = Pose::euler_of(pose.quat(), member.now.rotation);
                }
                pose
            };
            member.show(game, tidied(pose, member.start));
        }
    }
}

impl Member {
    /// A turn leaves the scale's numbers alone and a scale the rotation's, so shear gets into neither.
    fn carried(&self, scene: &Scene, motion: Motion, pivot: Vec3) -> Pose {
        let (handle, start) = (self.handle, self.start);
        let arm = Vec3::from(self.start_world.translation) - pivot;
        match motion {
            Motion::Move(offset) => Pose {
                position: scene.translated(handle, offset),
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
                    let pose = instance.properties().pose;
                    let mirror = pose.scale.signum();
                    pose.quat().inverse() * axis * mirror * mirror.element_product()
                });
                let turned = Quat::from_axis_angle(own_axis, degrees.to_radians()) * start.quat();
                // Counted on from the last frame's angles, so that a turn can pass 180°.
                let angles = Pose::euler_of(turned, self.now.rotation);
                let still = (angles - start.rotation).abs().cmplt(Vec3::splat(5e-4));
                Pose {
                    position: scene.translated(handle, turn * arm - arm),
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
                    position: scene.translated(handle, linear * arm - arm),
                    rotation: start.rotation,
                    scale: scene.pose_for(handle, world).scale,
                }
            }
        }
    }

    fn show(&mut self, game: &mut Game, pose: Pose) {
        if pose != self.now && pose.matrix().is_finite() {
            self.now = pose;
            game.preview(self.handle, pose);
        }
    }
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
