//! The nearest surface along a ray, by `Scene::pick` and by parry3d.

use std::hint::black_box;

use dh_content::Property;
use dh_geometry::{Camera, Ray, TriangleTree};
use dh_world::{Edit, Handle, Scene, Shape};
use fastrand::Rng;
use glam::{Vec2, Vec3};
use measure::{OURS, Report, Samples};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{self, RayCast};
use parry3d::shape::TriMesh;

use crate::rocks::{self, EXTENT, within_cube};
use crate::{Outcome, ensure};

const RAYS: usize = 20_000;
const ROUNDS: usize = 15;
const MOVES: usize = 1000;

/// What was met, and how far along the ray.
type Met = Option<(Handle, f32)>;

pub(crate) fn run(report: &mut Report) -> Outcome {
    let mut scene = rocks::field(Vec::new())?;
    let stats = scene.stats();
    let counts = (stats.objects, stats.triangles);
    ensure(counts == (10_000, 1_000_000), "the field has another size")?;
    let rays = rays();
    let placed = Placed::of(&scene, TriMesh::aabb)?;
    let snug = Placed::of(&scene, |mesh, pose| {
        Aabb::from_points(
            mesh.vertices()
                .iter()
                .map(|&corner| pose.transform_point(corner)),
        )
    })?;
    let merged = Merged::of(&scene)?;
    let subjects: [(_, &dyn Fn(&Ray) -> Met); 4] = [
        (OURS, &|ray| {
            black_box(scene.pick(ray)).map(|hit| (hit.object, hit.distance))
        }),
        ("parry", &|ray| placed.cast(ray)),
        ("parry/snug", &|ray| snug.cast(ray)),
        ("parry/flat", &|ray| merged.cast(ray)),
    ];

    let ours: Vec<Met> = rays.iter().map(subjects[0].1).collect();
    let mut samples = subjects.map(|_| Samples::default());
    for _ in 0..ROUNDS {
        for ((_, cast), samples) in subjects.iter().zip(&mut samples) {
            samples.take(|| rays.iter().filter_map(cast).count());
        }
    }
    for ((subject, cast), samples) in subjects.into_iter().zip(samples) {
        let theirs: Vec<Met> = rays.iter().map(cast).collect();
        let pairs = ours.iter().zip(&theirs);
        let differing = pairs.filter(|(ours, theirs)| !agree(ours, theirs)).count();
        // A ray that grazes an edge may fall on either side of it.
        ensure(
            differing * 2000 <= RAYS,
            "the subjects met different things",
        )?;
        report.add(
            "pick",
            subject,
            "seconds",
            samples.seconds(0.5) / RAYS as f64,
        );
        report.add(
            "pick",
            subject,
            "hits",
            theirs.iter().flatten().count() as f64,
        );
        report.add("pick", subject, "differing", differing as f64);
    }
    moves(&mut scene, report)
}

/// Clicks from 200 cameras that look down on the field, from head height to 30 m.
fn rays() -> Vec<Ray> {
    let mut random = Rng::with_seed(2);
    let mut rays = Vec::new();
    let size = Vec2::new(1920.0, 1080.0);
    while rays.len() < RAYS {
        let eye = within_cube(&mut random) * Vec3::new(EXTENT, 27.0, EXTENT) + Vec3::Y * 3.0;
        let ahead = (within_cube(&mut random) - 0.5) * 60.0;
        let camera = Camera::looking(eye, (eye + ahead).with_y(0.0));
        let click = |_| camera.ray(within_cube(&mut random).truncate() * size, size);
        rays.extend((0..100).map(click));
    }
    rays
}

fn agree(ours: &Met, theirs: &Met) -> bool {
    match (ours, theirs) {
        (Some(ours), Some(theirs)) => ours.0 == theirs.0 && (ours.1 - theirs.1).abs() < 2e-3,
        _ => ours == theirs,
    }
}

/// Lifts a rock out of the field and picks it where it now is.
fn moves(scene: &mut Scene, report: &mut Report) -> Outcome {
    let tree = |scene: &Scene, rock| match scene.get(rock)?.shape()? {
        Shape::Mesh(mesh) => Some(std::ptr::from_ref::<TriangleTree>(mesh.tree())),
        Shape::Box { .. } | Shape::Terrain(_) | Shape::Voxels(_) => None,
    };
    let rocks = scene.objects().filter(|(_, rock)| rock.shape().is_some());
    let rocks: Vec<Handle> = rocks.map(|(rock, _)| rock).step_by(7).take(MOVES).collect();
    let (mut samples, mut rebuilt) = (Samples::default(), 0);
    for rock in rocks {
        let before = tree(scene, rock);
        let lift = Edit::set(scene.id(rock).as_str(), Property::Position, Vec3::Y * 20.0);
        let hit = samples.take(|| {
            scene.apply(&lift).ok()?;
            let centre = scene.get(rock)?.world().translation;
            scene.pick(&Ray::new(centre.into(), Vec3::Y))
        });
        ensure(
            hit.is_some_and(|hit| hit.point.y > 20.0),
            "a moved rock was missed",
        )?;
        rebuilt += usize::from(tree(scene, rock) != before);
    }
    report.add("move", OURS, "seconds", samples.seconds(0.5));
    report.add("move", OURS, "rebuilt", rebuilt as f64);
    Ok(())
}

/// A hierarchy over the objects' boxes and a `TriMesh` for each, which is how objects that can move
/// are kept in parry. The ray goes straight to the mesh, with no dispatch on the kind of shape.
struct Placed {
    tree: Bvh,
    objects: Vec<(Handle, Pose, TriMesh)>,
}

impl Placed {
    fn of(scene: &Scene, measure: fn(&TriMesh, &Pose) -> Aabb) -> Outcome<Self> {
        let (mut objects, mut boxes) = (Vec::new(), Vec::new());
        for (handle, object) in scene.objects() {
            let Some((mesh, world)) = object.triangles() else {
                continue;
            };
            let (_, rotation, position) = world.to_scale_rotation_translation();
            let pose = Pose::from_parts(position, rotation);
            let corners = mesh.vertices.iter().map(|vertex| vertex.position).collect();
            let mesh = TriMesh::new(corners, mesh.indices.as_chunks().0.to_vec())?;
            boxes.push(measure(&mesh, &pose));
            objects.push((handle, pose, mesh));
        }
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        Ok(Self { tree, objects })
    }

    fn cast(&self, ray: &Ray) -> Met {
        let ray = query::Ray::new(ray.origin, ray.direction);
        let (index, distance) = self.tree.cast_ray(&ray, f32::MAX, |index, reach| {
            let (_, pose, mesh) = &self.objects[index as usize];
            mesh.cast_ray(pose, &ray, reach, false)
        })?;
        Some((self.objects[index as usize].0, distance))
    }
}

/// Every triangle in one `TriMesh`, in which nothing can move.
struct Merged {
    mesh: TriMesh,
    owners: Vec<Handle>,
}

impl Merged {
    fn of(scene: &Scene) -> Outcome<Self> {
        let (mut corners, mut triangles, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for (handle, object) in scene.objects() {
            let Some((mesh, world)) = object.triangles() else {
                continue;
            };
            let first = corners.len() as u32;
            let vertices = mesh.vertices.iter();
            corners.extend(vertices.map(|vertex| world.transform_point3(vertex.position)));
            let own = mesh.indices.as_chunks::<3>().0.iter();
            triangles.extend(own.map(|triangle| triangle.map(|index| first + index)));
            owners.resize(triangles.len(), handle);
        }
        let mesh = TriMesh::new(corners, triangles)?;
        Ok(Self { mesh, owners })
    }

    fn cast(&self, ray: &Ray) -> Met {
        let ray = query::Ray::new(ray.origin, ray.direction);
        let shape = parry3d::shape::CompositeShapeRef(&self.mesh);
        let (triangle, distance) = shape.cast_local_ray(&ray, f32::MAX, false)?;
        Some((self.owners[triangle as usize], distance))
    }
}
