//! Rays against the scene's triangles, and the scene's measurements.

use std::sync::LazyLock;

use dh_content::Barcode;
use dh_geometry::heightfield::Heightfield;
use dh_geometry::{Aabb, BoxTree, Mesh, Ray};
use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::{Handle, Object, Scene, Shape};

static UNIT_BOX: LazyLock<Mesh> = LazyLock::new(Mesh::unit_box);

/// A mesh with no more vertices than this is measured by them each time that it moves.
const SNUG_VERTICES: usize = 256;

/// Where a ray meets an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object.
    pub object: Handle,
    /// Metres from the ray's origin.
    pub distance: f32,
    /// The place in the world.
    pub point: Vec3,
    /// The surface's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// Whether that side is the surface's outside.
    pub front: bool,
    /// Which of the object's surfaces it is, for [`Scene::slot_of`] and [`Scene::material_of`].
    pub surface: usize,
    /// On a box or a brush, which of the faces of [`Scene::brush`] it is.
    pub face: Option<usize>,
}

/// The size of the map's enabled geometry.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// How many objects have a shape.
    pub objects: usize,
    /// How many triangles they have.
    pub triangles: usize,
    /// The least box that holds their vertices.
    pub bounds: Option<Aabb>,
}

impl Scene {
    /// The nearest visible surface along a ray. Both sides of a surface count; an object with no shape,
    /// such as a light, is never met.
    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        self.cast(ray, f32::INFINITY, |_, object| object.visible())
    }

    /// Replaces `hits` with where the ray first meets each visible object, from near to far.
    pub fn pick_all(&self, ray: &Ray, hits: &mut Vec<Hit>) {
        hits.clear();
        let Some(ray) = unit(ray) else {
            return;
        };
        self.tree().cast(&ray, |key, _| {
            if self.slot(Handle(key)).visible() {
                hits.extend(self.hit(Handle(key), &ray, f32::INFINITY));
            }
            f32::INFINITY
        });
        hits.sort_unstable_by(|one, other| {
            let by_distance = one.distance.total_cmp(&other.distance);
            by_distance.then(one.object.cmp(&other.object))
        });
    }

    /// The nearest surface within `reach` metres, among the objects that `accept` lets through.
    pub fn cast(
        &self,
        ray: &Ray,
        mut reach: f32,
        mut accept: impl FnMut(Handle, &Object) -> bool,
    ) -> Option<Hit> {
        let ray = unit(ray)?;
        let mut nearest = None;
        self.tree().cast(&ray, |key, entry| {
            let handle = Handle(key);
            if entry <= reach
                && accept(handle, self.slot(handle))
                && let Some(hit) = self.hit(handle, &ray, reach)
            {
                reach = hit.distance;
                nearest = Some(hit);
            }
            reach
        });
        nearest
    }

    /// The material of the surface that a ray met.
    pub fn material_at(&self, hit: &Hit) -> Option<&Barcode> {
        self.material_of(self.get(hit.object)?, hit.surface)
    }

    /// Visits each object with a shape or a collider whose bounds touch a box, enabled or not.
    pub fn overlapping(&self, region: &Aabb, mut visit: impl FnMut(Handle, &Object)) {
        self.tree()
            .overlapping(region, |key| visit(Handle(key), self.slot(Handle(key))));
    }

    /// As [`BoxTree::search`], over the objects with a shape, enabled or not.
    pub fn search(
        &self,
        limit: f32,
        least: impl Fn(&Aabb) -> f32,
        mut visit: impl FnMut(Handle, &Object) -> f32,
    ) {
        let visit = |key| visit(Handle(key), self.slot(Handle(key)));
        self.tree().search(limit, least, visit);
    }

    /// A box around every shape in the map, enabled or not. It is not tight, and costs no walk of the map.
    pub fn bounds(&self) -> Option<Aabb> {
        Some(self.tree().bounds()).filter(|bounds| !bounds.is_empty())
    }

    /// Counts and measures the enabled geometry. This visits every vertex, and meshes every voxel.
    pub fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        let mut bounds = Aabb::EMPTY;
        for (_, object) in self.map_objects().filter(|(_, object)| object.active()) {
            if let Some(ground) = object.ground() {
                stats.objects += 1;
                stats.triangles += ground.field.triangle_count();
                bounds = bounds.union(&extent(&ground.field, object.world()));
                continue;
            }
            if let Some(volume) = object.voxels() {
                stats.objects += 1;
                volume.each_face(|face| {
                    let corners = face.corners.map(|it| object.world().transform_point3(it));
                    stats.triangles += 2;
                    bounds = bounds.union(&Aabb::from_points(corners));
                });
            }
            let Some((mesh, world)) = object.triangles() else {
                continue;
            };
            stats.objects += 1;
            stats.triangles += mesh.triangle_count();
            let corners = mesh.triangles().flatten();
            let placed = Aabb::from_points(corners.map(|corner| world.transform_point3(corner)));
            bounds = bounds.union(&placed);
        }
        stats.bounds = (!bounds.is_empty()).then_some(bounds);
        stats
    }

    /// The tree of the objects' boxes, which is built when a ray first needs it.
    pub(super) fn tree(&self) -> &BoxTree {
        self.tree.get_or_init(|| {
            let boxes = self.objects.iter().map(Object::snug_bounds);
            (0..)
                .zip(boxes)
                .filter_map(|(key, bounds)| Some((key, bounds?)))
                .collect()
        })
    }

    pub(super) fn hit(&self, handle: Handle, ray: &Ray, reach: f32) -> Option<Hit> {
        let object = self.slot(handle);
        let inverse = object.world().inverse();
        let mut triangle = 0;
        let (distance, outward) = if inverse.is_finite() && object.deformed().is_none() {
            let local = ray.transformed(&inverse);
            let (distance, outward) = match object.shape()? {
                Shape::Box { size, .. } => hit_box(&local, size.abs() / 2.0)?,
                Shape::Terrain(ground) => ground.field.hit(&local, reach)?,
                Shape::Voxels(volume) => volume.hit(&local, reach)?,
                Shape::Mesh(mesh) => {
                    let hit = mesh.tree().hit(&local, reach)?;
                    triangle = hit.triangle as usize;
                    let corners = mesh.mesh.triangle(triangle);
                    (hit.distance, face_normal(corners))
                }
            };
            (distance, inverse.matrix3.transpose() * outward)
        } else {
            let (index, distance, outward) = hit_each(object, ray)?;
            triangle = index;
            (distance, outward)
        };
        let outward = outward.normalize_or(-ray.direction);
        let front = outward.dot(ray.direction) <= 0.0;
        (distance <= reach).then(|| Hit {
            object: handle,
            distance,
            point: ray.at(distance),
            normal: if front { outward } else { -outward },
            front,
            surface: match object.shape() {
                Some(Shape::Mesh(mesh)) => mesh.surface_of(triangle),
                Some(Shape::Terrain(ground)) => ground
                    .field
                    .layer_at(inverse.transform_point3(ray.at(distance)).xz()),
                _ => 0,
            },
            face: match object.shape() {
                Some(Shape::Mesh(model)) if object.is_brush() => {
                    let vertex = model.mesh.indices[3 * triangle] as usize;
                    Some(model.mesh.charts.corners[vertex].chart as usize)
                }
                Some(Shape::Box { .. }) => {
                    let local = object.world().matrix3.transpose() * outward;
                    let axis = local.abs().max_position();
                    Some(2 * axis + usize::from(local[axis] < 0.0))
                }
                _ => None,
            },
        })
    }
}

impl Object {
    /// Its box in the scene's tree. The turned box of a mesh has about twice the outline of the box
    /// around its turned vertices, and each ray that it lets in for nothing waits for memory.
    pub(super) fn snug_bounds(&self) -> Option<Aabb> {
        self.with_collider(self.snug_shape_bounds())
    }

    fn snug_shape_bounds(&self) -> Option<Aabb> {
        let loose = self.standing.bounds.filter(|_| !self.is_transient())?;
        let vertices = match self.shape()? {
            _ if self.deformed().is_some() => return Some(loose),
            Shape::Mesh(model) if model.mesh.vertices.len() <= SNUG_VERTICES => {
                &model.mesh.vertices
            }
            _ => return Some(loose),
        };
        let world = self.world();
        let corners = vertices
            .iter()
            .map(|vertex| world.transform_point3(vertex.position));
        let snug = Aabb::from_points(corners);
        let rounding = 1e-5 * loose.min.abs().max(loose.max.abs()).max_element();
        Some(Aabb::new(
            loose.min.max(snug.min - rounding),
            loose.max.min(snug.max + rounding),
        ))
    }

    /// Its shape as triangles, with the transform that takes them into the world. A terrain's are
    /// those that a bake reads, which are slow to make after each edit: ask its [ground](Self::ground).
    /// A voxel volume gives none.
    pub fn triangles(&self) -> Option<(&Mesh, Affine3A)> {
        Some(match self.shape()? {
            Shape::Box { size, .. } => (&*UNIT_BOX, self.world() * Affine3A::from_scale(*size)),
            Shape::Mesh(_) => (&self.posed_mesh()?.mesh, self.world()),
            Shape::Terrain(ground) => (&ground.reduced().0.mesh, self.world()),
            Shape::Voxels(_) => return None,
        })
    }
}

/// The least box around a heightfield's vertices. Its pyramid spares nearly all of them.
fn extent(field: &Heightfield, world: Affine3A) -> Aabb {
    let loose = field.bounds().transformed(&world);
    // Without it, rounding would send the search over all of a flat field.
    let slack = 1e-6 * loose.min.abs().max(loose.max.abs()).max_element();
    let mut extent = Aabb::EMPTY;
    for way in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let least = |it: &Aabb| it.min.dot(way).min(it.max.dot(way));
        let offer = |point| {
            extent = extent.union(&Aabb::from_points([world.transform_point3(point)]));
            least(&extent)
        };
        field.search(
            f32::INFINITY,
            |it| least(&it.transformed(&world)) + slack,
            offer,
        );
    }
    extent
}

fn unit(ray: &Ray) -> Option<Ray> {
    let direction = ray.direction.try_normalize()?;
    (ray.origin.is_finite()).then_some(Ray::new(ray.origin, direction))
}

fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// The first face of a box about the origin that the ray crosses: from inside, the one it leaves by.
fn hit_box(ray: &Ray, half: Vec3) -> Option<(f32, Vec3)> {
    let mut enter = (f32::NEG_INFINITY, Vec3::ZERO);
    let mut leave = (f32::INFINITY, Vec3::ZERO);
    for axis in 0..3 {
        let (origin, direction) = (ray.origin[axis], ray.direction[axis]);
        if direction == 0.0 {
            if origin.abs() > half[axis] {
                return None;
            }
            continue;
        }
        let onward = direction.signum();
        let near = (-onward * half[axis] - origin) / direction;
        let far = (onward * half[axis] - origin) / direction;
        if near > enter.0 {
            enter = (near, Vec3::AXES[axis] * -onward);
        }
        if far < leave.0 {
            leave = (far, Vec3::AXES[axis] * onward);
        }
    }
    let first = if enter.0 >= 0.0 { enter } else { leave };
    (enter.0 <= leave.0 && first.0 >= 0.0).then_some(first)
}

/// A shape scaled to nothing on an axis has no frame to take the ray into, yet may still be seen as a
/// sheet, and a bent mesh seldom lasts long enough to repay a tree. Their triangles are tried one by one.
fn hit_each(object: &Object, ray: &Ray) -> Option<(usize, f32, Vec3)> {
    let (mesh, world) = object.triangles()?;
    let hits = mesh.triangles().enumerate().filter_map(|(index, corners)| {
        let corners @ [a, b, c] = corners.map(|corner| world.transform_point3(corner));
        let normal = face_normal(corners).try_normalize()?;
        let distance = (a - ray.origin).dot(normal) / ray.direction.dot(normal);
        let point = ray.at(distance);
        let inside = [(a, b), (b, c), (c, a)]
            .iter()
            .all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
        (inside && distance >= 0.0).then_some((index, distance, normal))
    });
    hits.min_by(|one, other| one.1.total_cmp(&other.1))
}
