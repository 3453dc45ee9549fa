//! Convex hulls of any points, however many or few and however flat.

use glam::Vec3;
use rapier3d::parry::shape::ConvexPolyhedron;

/// Half the thickness that a flat hull is given, in metres, so that it has a volume.
const LEAST_HALF: f32 = 0.005;
/// A hull of more points keeps those that reach farthest in this many directions.
const DIRECTIONS: usize = 192;

/// The edges of the hull that stands for some points, without those that only divide a face.
pub fn hull_edges(points: impl IntoIterator<Item = Vec3>) -> Vec<[Vec3; 2]> {
    let Some(hull) = hull(points.into_iter().collect()) else {
        return Vec::new();
    };
    let mut edges = hull.edges_adj_to_face().to_vec();
    edges.sort_unstable();
    edges.dedup();
    let ends = |edge: u32| {
        let corners = hull.edges()[edge as usize].vertices;
        [0, 1].map(|end| hull.points()[corners[end] as usize])
    };
    edges.into_iter().map(ends).collect()
}

/// There is none of a single point, or of points that are no numbers.
pub(super) fn hull(mut points: Vec<Vec3>) -> Option<ConvexPolyhedron> {
    if !points.iter().all(|&point| super::is_in_reach(point)) {
        return None;
    }
    distinct(&mut points);
    if points.len() > DIRECTIONS {
        let farthest = |way: Vec3| greatest(&points, |point| point.dot(way));
        points = directions().filter_map(farthest).collect();
        distinct(&mut points);
    }
    thicken(&mut points)?;
    ConvexPolyhedron::from_convex_hull(&points)
}

fn distinct(points: &mut Vec<Vec3>) {
    points.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
    points.dedup();
}

fn greatest(points: &[Vec3], score: impl Fn(Vec3) -> f32) -> Option<Vec3> {
    (points.iter().copied()).max_by(|one, other| score(*one).total_cmp(&score(*other)))
}

/// The six along the axes, and a spiral over the sphere.
fn directions() -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let spiral = (0..DIRECTIONS - 6).map(|count| {
        let y = 1.0 - (2 * count + 1) as f32 / (DIRECTIONS - 6) as f32;
        let (sine, cosine) = (count as f32 * GOLDEN_ANGLE).sin_cos();
        (Vec3::new(cosine, 0.0, sine) * (1.0 - y * y).sqrt()).with_y(y)
    });
    (Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis])).chain(spiral)
}

/// Gives points that lie in a line or a plane some thickness across it.
fn thicken(points: &mut Vec<Vec3>) -> Option<()> {
    let first = *points.first()?;
    let start = greatest(points, |point| point.distance_squared(first))?;
    let span = greatest(points, |point| point.distance_squared(start))? - start;
    let along = span.try_normalize().filter(|_| span.length() > 1e-4)?;
    let half = LEAST_HALF.max(1e-4 * span.length());
    let aside = |point: Vec3| (point - start).reject_from_normalized(along);
    let widest = aside(greatest(points, |point| aside(point).length_squared())?);
    let across = match widest.length() < half {
        true => along.any_orthonormal_vector(),
        false => widest.normalize(),
    };
    for axis in [across, along.cross(across)] {
        if (points.iter()).all(|&point| (point - start).dot(axis).abs() < half) {
            let sides = |&point: &Vec3| [point - axis * half, point + axis * half];
            *points = points.iter().flat_map(sides).collect();
        }
    }
    Some(())
}
