//! Where to photograph a map from, when nobody has said.

use dh_content::SpawnPoint;
use dh_engine::camera_of;
use dh_geometry::{Aabb, Camera};
use dh_world::{Replica, Scene};
use glam::{Quat, Vec2, Vec3};
use rustc_hash::FxHashSet;

/// The rays, across and down, that a view is judged by.
const PROBES: (u16, u16) = (48, 27);
/// The share of the vertices, at each end of each axis, that an overview may leave out. It keeps a
/// vast ground plane from shrinking the level on it to a speck.
const OUTLIERS: f32 = 0.02;
const SAMPLES_PER_OBJECT: usize = 256;

/// The map's first camera, else its spawn point, else whichever view shows the most.
pub(super) fn choose(replica: &Replica) -> Camera {
    let scene = replica.scene();
    let active = || {
        scene
            .objects()
            .map(|(_, object)| object)
            .filter(|object| object.active())
    };
    if let Some(camera) = active().find_map(camera_of) {
        return camera;
    }
    let pawn = replica.pawn();
    let heading = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
    let standing =
        |degrees: f32| Camera::looking(pawn.eye, pawn.eye + heading(degrees) * Vec3::NEG_Z);
    if active().any(|object| object.component::<SpawnPoint>().is_some()) {
        return standing(pawn.start_yaw);
    }
    let bulk = bulk(scene);
    let reach = (bulk.size().length() * 0.85).max(0.2);
    let overview = |degrees: f32| {
        Camera::looking(
            bulk.center() + heading(degrees) * Vec3::new(0.0, 0.5, 0.87) * reach,
            bulk.center(),
        )
    };
    let turns = (0..8_u8).map(|step| f32::from(step) * 45.0);
    let candidates = turns
        .clone()
        .map(standing)
        .chain(turns.rev().map(|degrees| overview(degrees + 30.0)));
    candidates
        .max_by_key(|camera| variety(scene, camera))
        .expect("there are sixteen")
}

/// The box that holds nearly all of the map's detail.
fn bulk(scene: &Scene) -> Aabb {
    let mut points: Vec<Vec3> = Vec::new();
    for (mesh, world) in scene
        .objects()
        .filter(|(_, object)| object.visible())
        .filter_map(|(_, object)| object.triangles())
    {
        let sample = mesh
            .vertices
            .iter()
            .step_by(mesh.vertices.len() / SAMPLES_PER_OBJECT + 1);
        points.extend(sample.map(|vertex| world.transform_point3(vertex.position)));
    }
    let mut bulk = Aabb::from_center_size(Vec3::ZERO, Vec3::ONE);
    let skipped = (points.len() as f32 * OUTLIERS) as usize;
    if points.is_empty() {
        return bulk;
    }
    for axis in 0..3 {
        points.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        bulk.min[axis] = points[skipped][axis];
        bulk.max[axis] = points[points.len() - 1 - skipped][axis];
    }
    bulk
}

/// How many different flat surfaces a camera sees.
fn variety(scene: &Scene, camera: &Camera) -> usize {
    let (across, down) = PROBES;
    let size = Vec2::new(across.into(), down.into());
    let pixels =
        (0..across).flat_map(|x| (0..down).map(move |y| Vec2::new(x.into(), y.into()) + 0.5));
    let hits = pixels.filter_map(|pixel| scene.pick(&camera.ray(pixel, size)));
    let surfaces = hits.map(|hit| (hit.object, (hit.normal * 2.0).round().as_ivec3()));
    surfaces.collect::<FxHashSet<_>>().len()
}
