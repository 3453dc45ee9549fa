//! Pushes a face along its normal, between its neighbours' planes.

use glam::DVec3;

use super::{Convex, Invalid, TOLERANCE};

/// How many grid steps each way are searched for a place where a face's corners are on the grid.
const SEARCH: i32 = 8;

impl<T: Clone> Convex<T> {
    /// Moves a face's plane outward, or with a negative distance inward. No other plane changes.
    pub fn push(&self, face: usize, distance: f64) -> Result<Self, Invalid> {
        let plane = self.face(face)?.plane.advanced(distance)?;
        let mut sides: Vec<_> = self.sides().collect();
        sides[face].0 = plane;
        let pushed = Self::from_planes(sides)?;
        match pushed.faces.iter().any(|face| face.plane == plane) {
            true => Ok(pushed),
            false => Err(Invalid::LosesFace),
        }
    }

    /// The solid that pushing a face outward would add.
    pub fn extrude(&self, face: usize, distance: f64) -> Result<Self, Invalid> {
        let old = self.face(face)?;
        let mut sides: Vec<_> = self.sides().collect();
        sides[face].0 = old.plane.advanced(distance)?;
        sides.push((old.plane.flipped(), old.data.clone()));
        Self::from_planes(sides)
    }

    /// The push nearest to `wanted` that leaves all of a face's corners on a grid. Where no push
    /// does, it is the nearest that brings one corner to a grid line.
    pub fn snap_push(&self, face: usize, wanted: f64, grid: f64) -> f64 {
        let rails = self.rails(face);
        let mut stops = Vec::new();
        for (start, way) in &rails {
            for axis in (0..3).filter(|&axis| way[axis].abs() > TOLERANCE) {
                let line = ((start[axis] + way[axis] * wanted) / grid).round();
                let lines = (-SEARCH..=SEARCH).map(|step| (line + f64::from(step)) * grid);
                stops.extend(lines.map(|line| (line - start[axis]) / way[axis]));
            }
        }
        stops.retain(|stop| stop.is_finite());
        stops.sort_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()));
        let is_whole = |stop: &f64| {
            let mut corners = rails.iter().map(|(start, way)| *start + *way * *stop);
            corners.all(|it| ((it / grid).round() * grid).abs_diff_eq(it, TOLERANCE))
        };
        let whole: Vec<f64> = stops.iter().copied().filter(is_whole).collect();
        // If staying put is the only such place, the face could never be moved.
        let can_move = whole.iter().any(|stop| stop.abs() > TOLERANCE);
        let choices = if can_move { whole } else { stops };
        choices.first().copied().unwrap_or(wanted)
    }

    /// Each corner of a face, with how far it slides for each metre of a push.
    fn rails(&self, face: usize) -> Vec<(DVec3, DVec3)> {
        let Ok(face) = self.face(face) else {
            return Vec::new();
        };
        let both_ways = self.edges().flat_map(|[a, b]| [[a, b], [b, a]]);
        let leaving =
            both_ways.filter(|[a, b]| face.corners.contains(a) && !face.corners.contains(b));
        let rail = |[a, b]: [usize; 2]| {
            let way = self.vertices[a] - self.vertices[b];
            (self.vertices[a], way / way.dot(face.plane.normal()))
        };
        leaving.map(rail).collect()
    }
}
