//! The baked light at a point, as the renderer would read it there.

use std::cell::RefCell;

use dh_content::ObjectId;
use dh_geometry::{Aabb, Mesh};
use glam::{Affine3A, Vec2, Vec3};

use super::{Handle, Object, Scene, Shape};

/// How far from a surface a point may be, in metres, and still mean it.
const NEAR: f32 = 0.05;

/// The place on an object's surface that is nearest to a point.
struct Spot {
    distance: f32,
    object: Handle,
    chart: u32,
    /// Where it is in that chart.
    uv: Vec2,
}

impl Scene {
    /// The set that a zone is in. Outside every zone there is only the first.
    pub fn set_of(&self, zone: Option<&ObjectId>) -> u32 {
        let zone = zone.and_then(|id| self.get(self.handle(id)?));
        zone.and_then(|zone| zone.played().set).unwrap_or(0)
    }

    /// The lightmap's irradiance on the visible surface at `point` that faces along `normal`.
    pub fn sample_lightmap(&self, point: Vec3, normal: Vec3) -> Result<Vec3, String> {
        let lightmap = self.lightmap().ok_or("no lightmap is bound")?;
        let spot = self.spot(point, unit(normal)?);
        let spot =
            spot.ok_or_else(|| format!("no surface within {NEAR} m of there faces that way"))?;
        let (object, layout) = (self.slot(spot.object), &lightmap.layout);
        let charts = match object.ground() {
            Some(_) => 1,
            None => object.triangles().map_or(0, |it| it.0.charts.pieces.len()),
        };
        let plot = layout.plots.iter().find(|plot| plot.id == object.id);
        let plot = plot.filter(|plot| {
            !plot.rects.is_empty() && plot.rects.len() == charts && self.is_static(spot.object)
        });
        let plot =
            plot.ok_or_else(|| format!("\"{}\" has no texels in the lightmap", object.name()))?;
        let rect = &layout.rects[(plot.rects.start + spot.chart) as usize];
        let set = self.set_of(layout.pages[usize::from(rect.page)].as_ref());
        Ok(lightmap.sample(rect, spot.uv, set))
    }

    /// The irradiance from the smallest baked volume that is on and holds `point`, on a surface that
    /// faces along `normal`.
    pub fn sample_probes(&self, point: Vec3, normal: Vec3) -> Result<Vec3, String> {
        let probes = self.probes().ok_or("no light probes are bound")?;
        let shining = probes.volumes.iter().filter_map(|volume| {
            let (object, bounds) = (self.get(self.handle(&volume.id)?)?, volume.grid.bounds);
            let is_on = object.active() && object.played().on != Some(false);
            let holds = point.clamp(bounds.min, bounds.max) == point;
            (is_on && holds).then(|| (bounds.size().element_product(), volume, object.played()))
        });
        let (_, volume, played) = (shining.min_by(|a, b| a.0.total_cmp(&b.0)))
            .ok_or("no baked light probe volume that is on holds that point")?;
        let light = volume.sample(point, unit(normal)?, self.set_of(volume.zone.as_ref()));
        let tint = played.color.map_or(Vec3::ONE, |tint| tint.linear());
        Ok(light * tint * played.intensity.unwrap_or(1.0))
    }

    fn spot(&self, point: Vec3, normal: Vec3) -> Option<Spot> {
        let around = Aabb::from_center_size(point, Vec3::splat(2.0 * NEAR));
        let mut nearest: Option<Spot> = None;
        self.overlapping(&around, |handle, object| {
            let mut offer = |spot: Option<Spot>| {
                let least = nearest.as_ref().map_or(NEAR, |it| it.distance);
                if let Some(spot) = spot.filter(|it| it.distance < least && object.visible()) {
                    nearest = Some(spot);
                }
            };
            if object.ground().is_some() {
                offer(spot_on_ground(handle, object, point, normal));
            } else if let Some((mesh, world)) = object.triangles() {
                each_triangle_near(object, mesh, &around, |triangle| {
                    offer(spot_on(handle, mesh, world, triangle, point, normal));
                });
            }
        });
        nearest
    }
}

fn unit(normal: Vec3) -> Result<Vec3, String> {
    (normal.try_normalize()).ok_or_else(|| "a normal needs a length".into())
}

fn each_triangle_near(object: &Object, mesh: &Mesh, around: &Aabb, visit: impl FnMut(usize)) {
    let Some(Shape::Mesh(shared)) = object.shape() else {
        return (0..mesh.triangle_count()).for_each(visit);
    };
    let is_near = |bounds: &Aabb| {
        let placed = bounds.transformed(&object.world());
        placed.min.cmple(around.max).all() && placed.max.cmpge(around.min).all()
    };
    let visit = RefCell::new(visit);
    shared.tree().any(is_near, |triangle| {
        visit.borrow_mut()(triangle as usize);
        false
    });
}

/// There is none unless the triangle's front is within 60° of `normal`.
fn spot_on(
    object: Handle,
    mesh: &Mesh,
    world: Affine3A,
    triangle: usize,
    point: Vec3,
    normal: Vec3,
) -> Option<Spot> {
    let [a, b, c] = (mesh.triangle(triangle)).map(|corner| world.transform_point3(corner) - point);
    let face = (b - a).cross(c - a).try_normalize()?;
    let weights = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(face)));
    let weights = weights.max(Vec3::ZERO) / weights.max(Vec3::ZERO).element_sum();
    let corner = |it: usize| {
        mesh.charts
            .corners
            .get(mesh.indices[3 * triangle + it] as usize)
    };
    let mirror = world.matrix3.determinant().signum();
    (mirror * face.dot(normal) >= 0.5).then(|| Spot {
        distance: (a * weights.x + b * weights.y + c * weights.z).length(),
        object,
        chart: corner(0).map_or(0, |it| it.chart),
        uv: (0..3)
            .filter_map(|it| Some(corner(it)?.uv() * weights[it]))
            .sum(),
    })
}

/// The same on a terrain, whose one chart is a function of position.
fn spot_on_ground(handle: Handle, object: &Object, point: Vec3, normal: Vec3) -> Option<Spot> {
    let (field, inverse) = (&object.ground()?.field, object.world().inverse());
    let local = inverse.transform_point3(point);
    let place = Vec2::new(local.x, local.z);
    let surface = object
        .world()
        .transform_point3(local.with_y(field.height_at(place)?));
    let face = (inverse.matrix3.transpose() * field.normal_at(place)?).try_normalize()?;
    (face.dot(normal) >= 0.5).then(|| Spot {
        distance: (point - surface).dot(face).abs(),
        object: handle,
        chart: 0,
        uv: field.grid().share(place),
    })
}
