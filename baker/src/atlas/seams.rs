//! Finds the seams: edges along which one chart continues another, in one object or in two.

use dh_geometry::Aabb;
use glam::{Vec2, Vec3};

use super::box_tree::BoxTree;
use super::triangle::{Surface, runs};
use crate::BakeError;
use crate::gathering::Gatherer;
use crate::progress::Span;
use crate::trace::Tracer;

/// The cosine of the widest angle between two normals that are shaded as one surface.
const SMOOTH: f32 = 0.996;

/// Metres that two edges may be apart.
const GAP: f32 = 0.001;

/// A point of a seam, as its two charts have it.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub pages: [u16; 2],
    /// In texels.
    pub places: [Vec2; 2],
    /// The texels of seam that it stands for.
    pub weight: f32,
}

/// A triangle's edge on the outline of its chart.
struct Edge {
    ends: [Vec3; 2],
    normals: [Vec3; 2],
    places: [Vec2; 2],
    face: Vec3,
    /// A texel's length, square to the edge and into its triangle.
    inward: Vec3,
    page: u16,
}

pub(super) fn meetings(
    surfaces: &[Surface],
    gatherer: &Gatherer,
    span: Span,
) -> Result<Vec<Vec<Meeting>>, BakeError> {
    let (control, tracer) = (gatherer.control, &gatherer.tracer);
    let runs = runs(surfaces, |_| true);
    let outlines = control.map(span.part(0.0, 0.3), &runs, |(surface, triangles)| {
        let edges = outline(&surfaces[*surface], triangles.clone());
        let bounds = edges.iter().map(|it| it.bounds(tracer)).collect();
        let tree = BoxTree::new(bounds, control);
        (edges, tree)
    })?;
    let all = BoxTree::new(outlines.iter().map(|it| it.1.bounds()).collect(), control);
    control.check()?;
    let runs: Vec<usize> = (0..outlines.len()).collect();
    control.map(span.part(0.3, 1.0), &runs, |&run| {
        let mut meetings = Vec::new();
        let edges = outlines[run].0.iter().enumerate();
        for (index, edge) in edges.take_while(|_| !control.is_canceled()) {
            let bounds = edge.bounds(tracer);
            // Each pair is found from the earlier of its two.
            all.each_touching(&bounds, run, &mut |other_run| {
                let (edges, tree) = &outlines[other_run];
                let first = if other_run == run { index + 1 } else { 0 };
                tree.each_touching(&bounds, first, &mut |other| {
                    edge.meet(&edges[other], tracer, &mut meetings);
                });
            });
        }
        meetings
    })
}

/// The edges that no two of these triangles share within a chart.
fn outline(surface: &Surface, triangles: std::ops::Range<usize>) -> Vec<Edge> {
    let corners = &surface.mesh.charts.corners;
    let mut sides = Vec::with_capacity(3 * triangles.len());
    for triangle in triangles {
        let corners = surface.vertices_of(triangle).map(|it| corners[it]);
        let places: [u32; 3] = corners.map(|it| bytemuck::cast(it.place));
        for from in 0..3 {
            let (a, b) = (places[from], places[(from + 1) % 3]);
            sides.push((
                [corners[0].chart, a.min(b), a.max(b)],
                (triangle * 3 + from) as u32,
            ));
        }
    }
    sides.sort_unstable();
    let lone = sides.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() == 1);
    lone.filter_map(|it| Edge::new(surface, it[0].1 as usize))
        .collect()
}

impl Edge {
    fn new(surface: &Surface, side: usize) -> Option<Self> {
        let triangle = surface.triangle(side / 3)?;
        let [from, to, third] = [0, 1, 2].map(|it| (side + it) % 3);
        let ends = [from, to].map(|it| triangle.corners[it]);
        let places = triangle.uvs.map(|it| triangle.rect.place(it));
        let texels = (places[1] - places[0])
            .perp_dot(places[2] - places[0])
            .abs()
            / 2.0;
        let inward = (triangle.corners[third] - ends[0]).reject_from(ends[1] - ends[0]);
        Some(Self {
            ends,
            normals: [from, to].map(|it| triangle.normals[it]),
            places: [from, to].map(|it| places[it]),
            face: triangle.face,
            inward: inward.try_normalize()? * (triangle.area / texels.max(1e-6)).sqrt(),
            page: triangle.rect.page,
        })
    }

    fn gap(&self, tracer: &Tracer) -> f32 {
        GAP.max(tracer.lift(self.ends[0]))
    }

    fn bounds(&self, tracer: &Tracer) -> Aabb {
        let ([a, b], margin) = (self.ends, self.gap(tracer) / 2.0);
        Aabb::new(a.min(b) - margin, a.max(b) + margin)
    }

    /// How far along it a point is, from 0 to 1 between its ends.
    fn share(&self, point: Vec3) -> f32 {
        let length = self.ends[1] - self.ends[0];
        (point - self.ends[0]).dot(length) / length.length_squared()
    }

    fn point(&self, share: f32) -> Vec3 {
        self.ends[0].lerp(self.ends[1], share)
    }

    fn place(&self, share: f32) -> Vec2 {
        self.places[0].lerp(self.places[1], share)
    }

    /// Adds points along the stretch where another edge continues its surface.
    fn meet(&self, other: &Self, tracer: &Tracer, meetings: &mut Vec<Meeting>) {
        let turn = self.face.dot(other.face);
        let overlaps = turn > 0.5 && self.inward.dot(other.inward) > 0.0;
        if turn < -0.1 || overlaps {
            return;
        }
        let gap = self.gap(tracer);
        let mine = other.ends.map(|it| self.share(it).clamp(0.0, 1.0));
        let points = mine.map(|it| self.point(it));
        let theirs = points.map(|it| other.share(it).clamp(0.0, 1.0));
        let is_joined = |end: usize| {
            let normal =
                |edge: &Self, share| edge.normals[0].lerp(edge.normals[1], share).normalize();
            points[end].distance(other.point(theirs[end])) <= gap
                && normal(self, mine[end]).dot(normal(other, theirs[end])) >= SMOOTH
        };
        if points[0].distance(points[1]) <= 2.0 * gap || !is_joined(0) || !is_joined(1) {
            return;
        }
        let (mine, theirs) = (
            mine.map(|it| self.place(it)),
            theirs.map(|it| other.place(it)),
        );
        let is_same = |end: usize| mine[end].distance(theirs[end]) < 0.01;
        if self.page == other.page && is_same(0) && is_same(1) {
            return;
        }
        let texels = (mine[0].distance(mine[1]).max(theirs[0].distance(theirs[1]))).max(1e-3);
        let count = (2.0 * texels).ceil();
        for index in 0..count as u32 {
            let share = (index as f32 + 0.5) / count;
            let point = points[0].lerp(points[1], share);
            if !self.is_walled(other, point, tracer) && !other.is_walled(self, point, tracer) {
                meetings.push(Meeting {
                    pages: [self.page, other.page],
                    places: [mine, theirs].map(|it| it[0].lerp(it[1], share)),
                    weight: texels / count,
                });
            }
        }
    }

    /// Whether a wall stands on the seam at a point, or within a texel on this edge's side.
    fn is_walled(&self, other: &Self, point: Vec3, tracer: &Tracer) -> bool {
        let (direction, texel) = self.inward.normalize_and_length();
        let (up, behind) = ((self.face + other.face).normalize(), 2.0 * self.gap(tracer));
        let origin = point + up * 2.0 * tracer.lift(point) - direction * behind;
        let struck = tracer.cast(origin, direction, texel + behind);
        // A hollow surface rises into the ray by itself.
        struck.is_some_and(|it| it.normal.dot(self.face) < 0.7)
    }
}
