//! Where to photograph a map from, when nobody has said.

use dh_content::SpawnPoint;
use dh_engine::camera_of;
use dh_geometry::{Aabb, Camera, Projection};
use dh_world::{Object, Replica, Scene};
use glam::{Quat, Vec2, Vec3};
use rustc_hash::FxHashSet;

/// The rays, across and down, that a view is judged by.
const PROBES: (u16, u16) = (48, 27);
/// The share of the vertices, at each end of each axis, that an overview may leave out. It keeps a
/// vast ground plane from shrinking the level on it to a speck.
const OUTLIERS: f32 = 0.02;
const SAMPLES_PER_OBJECT: usize = 256;
/// How far along each axis the whole may reach, in diagonals of the bulk, and still be shown.
const SHOWN_WHOLE: Vec3 = Vec3::new(1.5, 8.0, 1.5);
/// The narrowest map, in metres, that is a place to stand in and not a thing to look at.
const NARROWEST_PLACE: f32 = 2.0;
/// The share of the picture's width or height that an overview fills.
const FILL: f32 = 0.9;

fn active(scene: &Scene) -> impl Iterator<Item = &Object> {
    let objects = scene.objects().map(|(_, object)| object);
    objects.filter(|object| object.active())
}

/// The view of the map's main camera, else from its spawn point, else whichever shows the most.
pub(crate) fn choose(replica: &Replica, size: Vec2) -> Camera {
    let scene = replica.scene();
    if let Some(camera) = scene.main_camera().and_then(|(it, _)| camera_of(it)) {
        return camera;
    }
    let pawn = replica.pawn();
    let heading = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
    let standing =
        |degrees: f32| Camera::looking(pawn.eye, pawn.eye + heading(degrees) * Vec3::NEG_Z);
    if active(scene).any(|object| object.component::<SpawnPoint>().is_some()) {
        return standing(pawn.start_yaw);
    }
    let bulk = bulk(scene);
    let overview = |degrees| framing(&bulk, heading(degrees) * Vec3::new(0.0, 0.5, 0.87), size);
    let Vec3 { x, y, z } = bulk.size();
    let is_place = x.min(z) >= NARROWEST_PLACE && x.max(z) >= y;
    let turns = (0..8_u8).map(|step| f32::from(step) * 45.0);
    let candidates = turns
        .clone()
        .filter(|_| is_place)
        .map(standing)
        .chain(turns.rev().map(|degrees| overview(degrees + 30.0)));
    candidates
        .max_by_key(|camera| variety(scene, camera))
        .expect("there are eight overviews")
}

/// The view from the side `toward` in which `bounds` just fill a picture of `size`.
fn framing(bounds: &Aabb, toward: Vec3, size: Vec2) -> Camera {
    let centre = bounds.center();
    let mut camera = Camera::looking(centre + toward, centre);
    let Projection::Perspective { fov_y } = camera.projection else {
        return camera;
    };
    let slope = (fov_y.to_radians() / 2.0).tan();
    // Each corner's height over the axis, or the height that its width counts as, and its nearness.
    let corners = bounds.corners().map(|corner| {
        let local = camera.rotation.inverse() * (corner - centre);
        let height = local.y.abs().max(local.x.abs() * size.y / size.x);
        (height / FILL, local.z)
    });
    let clearing =
        |(height, nearness): (f32, f32)| nearness + (height / slope).max(2.0 * Camera::NEAR);
    let distance = corners.map(clearing).into_iter().fold(0.0, f32::max);
    camera.eye = centre - camera.forward() * distance;
    // The eye cannot come close enough to something tiny, so the lens narrows.
    let slopes = corners.map(|(height, nearness)| height / (distance - nearness));
    let slope = slopes.into_iter().fold(1e-4, f32::max);
    let fov_y = 2.0 * slope.atan().to_degrees();
    camera.projection = Projection::Perspective { fov_y };
    camera
}

/// The box that holds the map, less any outskirts that would dwarf its detail.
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
    let mut has_voxels = false;
    for object in active(scene).filter(|object| object.visible()) {
        if let Some(volume) = object.voxels() {
            let note = |_, bounds: &Aabb| {
                let placed = bounds.transformed(&object.world());
                points.extend([placed.min, placed.max]);
            };
            volume.each_chunk(|_| true, note);
            has_voxels = true;
        }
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
    // The scene's own measure would mesh every voxel.
    let whole = match has_voxels {
        true => Aabb::from_points(points),
        false => scene.stats().bounds.unwrap_or(bulk),
    };
    let fits = whole.size().cmple(SHOWN_WHOLE * bulk.size().length());
    bulk.min = Vec3::select(fits, whole.min, bulk.min);
    bulk.max = Vec3::select(fits, whole.max, bulk.max);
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
