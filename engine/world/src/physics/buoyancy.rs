//! How a prop floats: its volume as a few pontoons, each lifted and dragged by the water that it is in.

use dh_content::ObjectId;
use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::{PhysicsWorld, RigidBody, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use crate::{Scene, TICK, Waters};

const GRAVITY: f32 = 9.81;
/// A prop of more shapes than this has one pontoon for each, and not eight.
const MOST_DIVIDED: usize = 4;
/// Water lifts at most this many times a prop's weight, so that a balloon is not shot out of it.
const MOST_LIFT: f32 = 25.0;
/// The stiffest spring that a tick can follow, per second squared. It thickens a thin pontoon.
const STIFFEST: f32 = 1500.0;
/// How fast water takes a floating prop along: per second, and more for each metre a second.
const DRAG: [f32; 2] = [4.0, 2.0];

/// One pontoon of a floating prop, and what the water did to it in the last tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pontoon {
    /// Its middle, in the world.
    pub position: Vec3,
    /// The radius of a ball of its volume.
    pub radius: f32,
    /// The share of it that is under water.
    pub immersed: f32,
    /// Newtons, straight up.
    pub lift: f32,
    /// Newtons, from the water's motion and its own.
    pub drag: Vec3,
}

/// A prop that is in the water.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Afloat {
    /// The prop.
    pub id: ObjectId,
    /// Its pontoons.
    pub pontoons: Vec<Pontoon>,
}

/// A share of a prop's volume, as a box in the body's frame.
struct Cell {
    middle: Vec3,
    turn: Quat,
    size: Vec3,
    volume: f32,
}

/// What a prop knows of the water.
#[derive(Default)]
pub(super) struct Hull {
    /// Made when the prop first moves in a map with water.
    cells: Vec<Cell>,
    /// There are none while it is dry.
    pub(super) pontoons: Vec<Pontoon>,
}

impl Hull {
    /// Sets the water's forces on a body for the next step.
    pub(super) fn float(
        &mut self,
        (world, body): (&mut PhysicsWorld, RigidBodyHandle),
        (scene, waters): (&Scene, &Waters),
        seconds: f64,
    ) {
        if self.cells.is_empty() && !waters.is_empty() {
            self.cells = cells(world, &world.bodies[body]);
        }
        let body = &mut world.bodies[body];
        if !self.pontoons.is_empty() {
            body.reset_forces(false);
            body.reset_torques(false);
        }
        self.pontoons.clear();
        let (pose, mass) = (*body.position(), body.mass());
        let volume: f32 = self.cells.iter().map(|cell| cell.volume).sum();
        let mut is_carried = false;
        for cell in &self.cells {
            let position = pose.translation + pose.rotation * cell.middle;
            let mut pontoon = Pontoon {
                position,
                radius: (cell.volume * 0.75 / std::f32::consts::PI).cbrt(),
                immersed: 0.0,
                lift: 0.0,
                drag: Vec3::ZERO,
            };
            let height = Mat3::from_quat(pose.rotation * cell.turn)
                .row(1)
                .abs()
                .dot(cell.size);
            let column = waters.column(scene, position);
            if let Some(column) = column.filter(|it| position.y - height < it.level + it.reach()) {
                let water = column.felt(seconds);
                let lightness = (water.density * volume / mass).min(MOST_LIFT);
                let height = height.max(lightness * GRAVITY / STIFFEST);
                let passing = water.velocity - body.velocity_at_point(position);
                // Where it will be after the tick. A lift that lagged would pump a light prop up.
                let immersion = water.immersion + passing.y * TICK;
                pontoon.immersed = (0.5 + immersion / height).clamp(0.0, 1.0);
                let (own, pushed) = (mass * cell.volume / volume, lightness * pontoon.immersed);
                let rate = pushed * (DRAG[0] + DRAG[1] * passing.length());
                pontoon.lift = own * pushed * GRAVITY;
                // However hard, drag takes it only as far as the water's own velocity.
                pontoon.drag = passing * own * (1.0 - (-rate * TICK).exp()) / TICK;
                body.add_force_at_point(Vec3::Y * pontoon.lift + pontoon.drag, position, false);
                let moves = column.heaves() || column.flow.length() > 0.01;
                is_carried |= moves && lightness > 1.0;
            }
            self.pontoons.push(pontoon);
        }
        if self.pontoons.iter().all(|it| it.immersed == 0.0) {
            self.pontoons.clear();
        }
        // The turn of a wave is slow enough to pass for rest.
        if is_carried {
            body.wake_up(true);
        }
    }
}

fn cells(world: &PhysicsWorld, body: &RigidBody) -> Vec<Cell> {
    let is_divided = body.colliders().len() <= MOST_DIVIDED;
    let mut cells = Vec::new();
    for collider in body.colliders().iter().map(|&it| &world.colliders[it]) {
        let pose = collider.position_wrt_parent().copied().unwrap_or_default();
        let facts = collider.shape().mass_properties(1.0);
        let bounds = collider.shape().compute_local_aabb();
        let (count, size) = match is_divided {
            true => (8, (bounds.maxs - bounds.mins) / 2.0),
            false => (1, bounds.maxs - bounds.mins),
        };
        cells.extend((0..count).map(|corner| {
            let way = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }));
            let middle = facts.local_com + way * size * f32::from(is_divided);
            Cell {
                middle: pose.translation + pose.rotation * middle,
                turn: pose.rotation,
                size,
                volume: facts.mass() / count as f32,
            }
        }));
    }
    cells
}
