//! What a pawn runs into: the scene's solids where they stand, each made when a pawn first comes near.
//!
//! It is only asked questions and simulates nothing, so a replica's gives the server's answers.

use std::sync::Arc;

use dh_content::SurfaceKind;
use dh_geometry::Aabb;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, QueryPipeline};
use rustc_hash::FxHashMap;

use super::patches::Patches;
use super::pieces::{Piece, Pieces, pose_of};
use crate::{Cursor, Delta, Handle, Scene};

#[derive(Default)]
pub(crate) struct Collision {
    world: PhysicsWorld,
    pub(super) pieces: Pieces,
    obstacles: FxHashMap<Handle, Obstacle>,
    owners: FxHashMap<ColliderHandle, (Handle, Option<SurfaceKind>)>,
    patches: Patches,
    cursor: Cursor,
}

struct Obstacle {
    pose: Pose,
    pieces: Arc<[Piece]>,
    /// One for each piece.
    colliders: Vec<ColliderHandle>,
    stamp: u64,
}

/// Where an object stood at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub(crate) object: Handle,
    stamp: u64,
    pose: Pose,
}

impl Sighting {
    pub(crate) fn of(scene: &Scene, handle: Handle) -> Option<Self> {
        let object = scene.get(handle)?;
        Some(Self {
            object: handle,
            stamp: object.stamp(),
            pose: pose_of(object),
        })
    }

    /// How far play has taken a point that was fixed to it then. An edit takes nothing along.
    pub(crate) fn carries(&self, scene: &Scene, point: glam::Vec3) -> Option<glam::Vec3> {
        let now = Self::of(scene, self.object)?;
        (now.stamp == self.stamp && now.pose != self.pose).then(|| {
            let arm = point - self.pose.translation;
            let turned = now.pose.rotation * self.pose.rotation.inverse() * arm;
            (now.pose.translation - self.pose.translation) + (turned - arm)
        })
    }
}

impl Collision {
    /// Brings the colliders in a region up to date with the scene.
    pub(crate) fn gather(&mut self, scene: &Scene, region: &Aabb) {
        let (mut changed, mut stale) = (false, Vec::new());
        match scene.changes(&mut self.cursor) {
            Delta::Everything => {
                self.world = PhysicsWorld::default();
                self.obstacles.clear();
                self.owners.clear();
                self.patches = Patches::default();
            }
            Delta::Some(handles) => {
                for &handle in handles {
                    changed |= self.follow(scene, handle);
                    self.patches.follow(scene, handle, &mut stale);
                }
            }
        }
        self.patches.trim(region, &mut stale);
        for collider in stale {
            self.world.remove_collider(collider);
            self.owners.remove(&collider);
            changed = true;
        }
        scene.overlapping(region, |handle, object| {
            self.patches.gather(scene, handle, region, |piece, _| {
                let built = ColliderBuilder::new(piece.shape.clone()).position(piece.pose);
                let collider = self.world.insert_collider(built.build(), None);
                self.owners.insert(collider, (handle, piece.surface));
                changed = true;
                collider
            });
            if object.solid() && !self.obstacles.contains_key(&handle) {
                let (pose, pieces) = (pose_of(object), self.pieces.of(scene, handle));
                let insert = |piece: &Piece| {
                    let built =
                        ColliderBuilder::new(piece.shape.clone()).position(pose * piece.pose);
                    let collider = self.world.insert_collider(built.build(), None);
                    self.owners.insert(collider, (handle, piece.surface));
                    collider
                };
                let obstacle = Obstacle {
                    pose,
                    colliders: pieces.iter().map(insert).collect(),
                    pieces,
                    stamp: object.stamp(),
                };
                self.obstacles.insert(handle, obstacle);
                changed = true;
            }
        });
        if changed {
            // Queries see a collider only once a step has put it in the broad phase.
            self.world.step();
        }
    }

    /// Questions about what has been gathered.
    pub(crate) fn queries(&self) -> QueryPipeline<'_> {
        self.world.query_pipeline()
    }

    /// The object that a collider stands for, and the surface that is named for it.
    pub(crate) fn owner(&self, collider: ColliderHandle) -> Option<(Handle, Option<SurfaceKind>)> {
        self.owners.get(&collider).copied()
    }

    /// Moves an obstacle that play has moved, drops one that is edited, and says whether it did either.
    fn follow(&mut self, scene: &Scene, handle: Handle) -> bool {
        let Some(obstacle) = self.obstacles.get_mut(&handle) else {
            return false;
        };
        let Some(object) = scene.get(handle).filter(|it| it.stamp() == obstacle.stamp) else {
            for &collider in &obstacle.colliders {
                self.world.remove_collider(collider);
                self.owners.remove(&collider);
            }
            self.obstacles.remove(&handle);
            return true;
        };
        let pose = pose_of(object);
        if std::mem::replace(&mut obstacle.pose, pose) == pose {
            return false;
        }
        for (piece, &collider) in obstacle.pieces.iter().zip(&obstacle.colliders) {
            self.world.colliders[collider].set_position(pose * piece.pose);
        }
        true
    }
}
