//! Moves, adds, removes and snaps vertices. A face that they bend splits, and faces that they bring
//! into one plane join.

use glam::DVec3;

use super::hull::wrap;
use super::{Convex, Face, Invalid, Plane, TOLERANCE, tidy};

impl<T: Clone> Convex<T> {
    /// Moves some vertices. One that lands on another is welded to it.
    pub fn move_vertices(&self, vertices: &[usize], offset: DVec3) -> Result<Self, Invalid> {
        let mut points = self.vertices.clone();
        for &vertex in vertices {
            let place = self.vertices.get(vertex).ok_or(Invalid::OutOfRange)?;
            points[vertex] = (*place + offset).map(tidy);
        }
        let moved = self.around_points(&points, |vertex| Some(points[vertex]))?;
        let is_reversed = |face: &Face<T>| {
            let count = face.corners.iter().filter(|it| vertices.contains(it));
            let (normal, on) = (face.plane.normal(), points[face.corners[0]]);
            [0, face.corners.len()].contains(&count.count())
                && (points.iter()).all(|point| normal.dot(*point - on) >= -TOLERANCE)
        };
        if self.faces.iter().any(is_reversed) {
            return Err(Invalid::InsideOut);
        }
        match points.iter().all(|it| moved.vertex_at(*it).is_some()) {
            true => Ok(moved),
            false => Err(Invalid::SwallowsVertex),
        }
    }

    /// Gives it one more corner.
    pub fn add_vertex(&self, point: DVec3) -> Result<Self, Invalid> {
        let points = [&self.vertices[..], &[point]].concat();
        let grown = self.around_points(&points, |vertex| Some(points[vertex]))?;
        match points.iter().all(|it| grown.vertex_at(*it).is_some()) {
            true => Ok(grown),
            false => Err(Invalid::SwallowsVertex),
        }
    }

    /// The solid around its other vertices.
    pub fn remove_vertices(&self, vertices: &[usize]) -> Result<Self, Invalid> {
        let place = |vertex: usize| (!vertices.contains(&vertex)).then(|| self.vertices[vertex]);
        let points: Vec<DVec3> = (0..self.vertices.len()).filter_map(place).collect();
        self.around_points(&points, place)
    }

    /// Moves each vertex to the nearest point of a grid. Those that then lie inside it go.
    pub fn snap(&self, grid: f64) -> Result<Self, Invalid> {
        if !(grid > 0.0 && grid.is_finite()) {
            return Err(Invalid::OutOfRange);
        }
        let snap = |vertex: &DVec3| ((*vertex / grid).round() * grid).map(tidy);
        let points: Vec<DVec3> = self.vertices.iter().map(snap).collect();
        self.around_points(&points, |vertex| Some(points[vertex]))
    }

    /// The hull of `points`. Each face takes after the old one with which it shares most corners,
    /// given where each old vertex `went`.
    fn around_points(
        &self,
        points: &[DVec3],
        went: impl Fn(usize) -> Option<DVec3>,
    ) -> Result<Self, Invalid> {
        let known: Vec<Plane> = self.faces.iter().map(|face| face.plane).collect();
        let hull = wrap(points, &known)?;
        let now = (0..self.vertices.len()).map(|vertex| hull.vertex_at(went(vertex)?));
        let now: Vec<Option<usize>> = now.collect();
        let old: Vec<&Face<T>> = self.faces.iter().collect();
        hull.taking_after(&old, |old, new| {
            let is_shared = |it: &&usize| old.corners.iter().any(|old| now[*old] == Some(**it));
            let shared = new.corners.iter().filter(is_shared).count();
            4.0 * shared as f64 + old.plane.normal().dot(new.plane.normal())
        })
    }
}

impl Convex<()> {
    /// Gives each face the data, and the place in the order, of the first old one that is most like it.
    pub(super) fn taking_after<T: Clone>(
        &self,
        old: &[&Face<T>],
        likeness: impl Fn(&Face<T>, &Face<()>) -> f64,
    ) -> Result<Convex<T>, Invalid> {
        let forebear = |new: &Face<()>| {
            let scored = old.iter().map(|old| likeness(old, new)).enumerate();
            let best = scored.min_by(|a, b| b.1.total_cmp(&a.1));
            (best.expect("a solid has faces").0, new.plane)
        };
        let mut sides: Vec<(usize, Plane)> = self.faces.iter().map(forebear).collect();
        sides.sort_by_key(|(index, _)| *index);
        let sides = sides.into_iter();
        Convex::from_planes(sides.map(|(index, plane)| (plane, old[index].data.clone())))
    }
}
