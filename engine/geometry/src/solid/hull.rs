//! The least convex solid around some points.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{Convex, Invalid, LEAST_THICKNESS, MOST_FACES, Plane, REACH, TOLERANCE, around};

/// A solid of [`MOST_FACES`] has fewer triangles than this, with room for those of a hull in the making.
const MOST_TRIANGLES: usize = 16 * MOST_FACES;

impl<T: Clone> Convex<T> {
    /// The least solid that holds every point.
    pub fn hull(points: &[DVec3], data: T) -> Result<Self, Invalid> {
        Ok(wrap(points, &[])?.map(|_| data.clone()))
    }
}

/// A face that lies in one of the `known` planes takes that plane's numbers as they are.
pub(super) fn wrap(points: &[DVec3], known: &[Plane]) -> Result<Convex<()>, Invalid> {
    if !points.iter().all(|point| point.is_finite()) {
        return Err(Invalid::NoPlane);
    }
    if points.iter().any(|point| point.abs().max_element() > REACH) {
        return Err(Invalid::TooFar);
    }
    let mut triangles = triangles(points)?;
    // The largest triangle of a face gives its plane best.
    triangles.sort_by(|a, b| b.area.total_cmp(&a.area));
    let mut planes: Vec<Plane> = Vec::new();
    for triangle in triangles {
        let corners = triangle.corners.map(|corner| points[corner]);
        let holds = |plane: &Plane| {
            plane.normal().dot(triangle.normal) > 0.0
                && (corners.iter()).all(|corner| plane.height(*corner).abs() <= TOLERANCE)
        };
        let bounds = |plane: &Plane| points.iter().all(|it| plane.height(*it) <= TOLERANCE);
        if !planes.iter().any(holds) {
            let old = known.iter().copied().find(|it| holds(it) && bounds(it));
            planes.extend(old.or_else(|| Plane::from_points(corners).ok()));
        }
    }
    let solid = Convex::from_planes(planes.into_iter().map(|plane| (plane, ())))?;
    let is_given = |vertex: &DVec3| points.iter().any(|it| it.distance(*vertex) < 1e-4);
    let is_held = |point: &DVec3| solid.faces.iter().all(|it| it.plane.height(*point) < 1e-4);
    match solid.vertices.iter().all(is_given) && points.iter().all(is_held) {
        true => Ok(solid),
        false => Err(Invalid::Degenerate),
    }
}

struct Triangle {
    corners: [usize; 3],
    normal: DVec3,
    area: f64,
}

impl Triangle {
    fn new(corners: [usize; 3], points: &[DVec3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner]);
        let across = (b - a).cross(c - a);
        Self {
            corners,
            normal: across.normalize_or_zero(),
            area: across.length(),
        }
    }

    fn height(&self, point: DVec3, points: &[DVec3]) -> f64 {
        self.normal.dot(point - points[self.corners[0]])
    }
}

/// Grows a tetrahedron by one point at a time, the farthest first.
fn triangles(points: &[DVec3]) -> Result<Vec<Triangle>, Invalid> {
    let [a, b, c, d] = tetrahedron(points).ok_or(Invalid::Empty)?;
    let first = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    let mut triangles: Vec<Triangle> = first.map(|it| Triangle::new(it, points)).into();
    let middle = points.iter().sum::<DVec3>() / points.len() as f64;
    let mut order: Vec<usize> = (0..points.len()).collect();
    let reach = |index: &usize| points[*index].distance_squared(middle);
    order.sort_by(|a, b| reach(b).total_cmp(&reach(a)));
    for index in order {
        let mut edges = Vec::new();
        triangles.retain(|triangle| {
            let sees = triangle.height(points[index], points) > 0.5 * TOLERANCE;
            if sees {
                edges.extend(around(&triangle.corners));
            }
            !sees
        });
        let seen: FxHashSet<[usize; 2]> = edges.iter().copied().collect();
        let horizon = edges.iter().filter(|[a, b]| !seen.contains(&[*b, *a]));
        triangles.extend(horizon.map(|&[a, b]| Triangle::new([a, b, index], points)));
        if triangles.len() > MOST_TRIANGLES {
            return Err(Invalid::TooManyFaces);
        }
    }
    Ok(triangles)
}

/// Four points far apart, the last behind the first three.
fn tetrahedron(points: &[DVec3]) -> Option<[usize; 4]> {
    let farthest = |distance: &dyn Fn(DVec3) -> f64| {
        let measured = points.iter().map(|point| distance(*point)).enumerate();
        let (index, most) = measured.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (most >= LEAST_THICKNESS).then_some(index)
    };
    let a = farthest(&|point| point.distance(points[0]))?;
    let b = farthest(&|point| point.distance(points[a]))?;
    let along = (points[b] - points[a]).normalize();
    let c = farthest(&|point| (point - points[a]).cross(along).length())?;
    let base = Triangle::new([a, b, c], points);
    let d = farthest(&|point| base.height(point, points).abs())?;
    Some(match base.height(points[d], points) < 0.0 {
        true => [a, b, c, d],
        false => [b, a, c, d],
    })
}
