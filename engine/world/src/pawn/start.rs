//! Where a pawn starts: at a spawn point, or else on a clear floor near the middle of the map.

use dh_content::SpawnPoint;
use dh_geometry::{Aabb, Ray};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{RADIUS, STANDING_HEIGHT, STEP_HEIGHT, WALKABLE, burial};
use crate::physics::is_in_reach;
use crate::{Hit, Scene};

/// How many columns are tried on the way out from the middle.
const COLUMNS: usize = 400;
/// How many surfaces are followed down one column.
const STOREYS: usize = 32;
/// A metre above or below the ground level counts as this many metres from the middle.
const HEIGHT_COST: f32 = 4.0;
/// Each of eight directions in which the ground rises close by counts as this many metres.
const BANK_COST: f32 = 4.0;
/// How near rising ground must be to count.
const BANK_REACH: f32 = 4.0;

/// The feet and the yaw. What is too far out to collide is passed over.
pub(super) fn find(scene: &Scene) -> (Vec3, f32) {
    let mut active =
        (scene.objects()).filter(|(_, each)| each.active() && is_in_reach(each.pivot()));
    if let Some((_, spawn)) = active.find(|(_, each)| each.component::<SpawnPoint>().is_some()) {
        let ahead = spawn.world().transform_vector3(Vec3::NEG_Z);
        return (burial::start_at(scene, spawn.pivot()), yaw_of(ahead));
    }
    let solids = scene.objects().filter(|(_, object)| object.solid());
    let boxes: Vec<Aabb> = (solids.filter_map(|(_, object)| object.bounds()))
        .filter(|each| is_in_reach(each.min) && is_in_reach(each.max))
        .collect();
    let Some(map) = boxes.iter().copied().reduce(|all, each| all.union(&each)) else {
        return (Vec3::ZERO, 0.0);
    };
    let feet = clear_floor(scene, &boxes, &map).unwrap_or(map.center().with_y(map.max.y));
    (feet, open_view(scene, feet))
}

fn clear_floor(scene: &Scene, boxes: &[Aabb], map: &Aabb) -> Option<Vec3> {
    // Most things stand on the ground or above it, which tells it from a roof or a sky's underside.
    let mut bottoms: Vec<f32> = boxes.iter().map(|each| each.min.y).collect();
    let level = *(bottoms.select_nth_unstable_by(boxes.len() / 4, f32::total_cmp)).1;
    let middle = map.center().xz();
    let spiral = (0..COLUMNS).map(|count| {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let outward = count as f32 / COLUMNS as f32;
        middle + Vec2::from_angle(count as f32 * GOLDEN_ANGLE) * outward * map.size().xz() / 2.0
    });
    // The spiral can miss every one of a few scattered platforms.
    let over_objects = boxes.iter().step_by(boxes.len().div_ceil(COLUMNS));
    let mut best: Option<(f32, Vec3)> = None;
    for column in spiral.chain(over_objects.map(|each| each.center().xz())) {
        let away = column.distance(middle);
        if best.is_some_and(|(least, _)| least <= away) {
            continue;
        }
        for floor in floors(scene, Vec3::new(column.x, map.max.y + 1.0, column.y)) {
            let cost = away + HEIGHT_COST * (floor.y - level).abs();
            let beats = |cost: f32| best.is_none_or(|(least, _)| cost < least);
            if beats(cost) && is_clear(scene, floor) {
                let cost = cost + BANK_COST * banks(scene, floor) as f32;
                if beats(cost) {
                    best = Some((cost, floor));
                }
            }
        }
    }
    best.map(|(_, floor)| floor)
}

/// The walkable faces under a point, from the top down.
fn floors(scene: &Scene, top: Vec3) -> impl Iterator<Item = Vec3> {
    let below = |from: Vec3| solid(scene, from, Vec3::NEG_Y);
    // A wall's underside may lie in the floor itself. Stepping past both is right: that floor is covered.
    std::iter::successors(below(top), move |hit| below(hit.point - Vec3::Y * 0.01))
        .take(STOREYS)
        .filter(|hit| hit.front && hit.normal.y >= WALKABLE)
        .map(|hit| hit.point)
}

/// Whether there is room to stand, and the point is not inside a solid.
fn is_clear(scene: &Scene, feet: Vec3) -> bool {
    let all_around = |height: f32| {
        let from = feet + Vec3::Y * height;
        compass(8).map(move |way| solid(scene, from, way))
    };
    let heights = [STEP_HEIGHT, STANDING_HEIGHT / 2.0, STANDING_HEIGHT - RADIUS];
    let is_far = |hit: Option<Hit>| hit.is_none_or(|hit| hit.distance > 2.0 * RADIUS);
    let overhead = solid(scene, feet + Vec3::Y * 0.02, Vec3::Y);
    let is_inside = overhead.is_some_and(|hit| !hit.front)
        && all_around(STEP_HEIGHT).all(|hit| hit.is_some_and(|hit| !hit.front));
    overhead.is_none_or(|hit| hit.distance > STANDING_HEIGHT)
        && !is_inside
        && heights.into_iter().flat_map(all_around).all(is_far)
}

/// In how many directions the ground rises close by, as it does in a ditch. A wall is no bank, or a
/// roof would beat the room under it.
fn banks(scene: &Scene, feet: Vec3) -> usize {
    let knee = feet + Vec3::Y * STEP_HEIGHT;
    let hits = compass(8).filter_map(|way| solid(scene, knee, way));
    hits.filter(|hit| hit.distance < BANK_REACH && hit.normal.y > 0.1)
        .count()
}

/// The yaw that looks at the farthest wall, since that shows the most of the map.
fn open_view(scene: &Scene, feet: Vec3) -> f32 {
    let eye = feet + Vec3::Y * (STANDING_HEIGHT - RADIUS);
    let walls = compass(16).filter_map(|way| Some((solid(scene, eye, way)?, way)));
    let farthest = walls.max_by(|one, other| one.0.distance.total_cmp(&other.0.distance));
    farthest.map_or(0.0, |(_, way)| yaw_of(way))
}

fn compass(points: u8) -> impl Iterator<Item = Vec3> {
    let turn = std::f32::consts::TAU / f32::from(points);
    (0..points).map(move |point| Quat::from_rotation_y(f32::from(point) * turn) * Vec3::NEG_Z)
}

fn solid(scene: &Scene, from: Vec3, way: Vec3) -> Option<Hit> {
    scene.cast(&Ray::new(from, way), f32::INFINITY, |_, object| {
        object.solid()
    })
}

fn yaw_of(way: Vec3) -> f32 {
    if way.xz().length_squared() < 1e-8 {
        return 0.0;
    }
    (-way.x).atan2(-way.z).to_degrees()
}
