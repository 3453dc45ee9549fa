//! What a region's border says of it: its least rectangle, and whether it lies over itself.

use glam::{Vec2, Vec3};

/// How many of a hull's edges are tried as a side of its rectangle.
const TURNS: usize = 48;

/// A rectangle in space. Seen from the front, U runs right, V runs down, and U's side is the longer.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// A point of the region. Measuring from it keeps precision far from the origin.
    anchor: Vec3,
    /// Unit vectors along U and V.
    pub(super) axes: [Vec3; 2],
    least: Vec2,
    pub(super) size: Vec2,
}

impl Frame {
    /// The rectangle of least area around a border, seen from `normal`.
    pub(super) fn around(border: &[[Vec3; 2]], normal: Vec3) -> Self {
        let (right, up) = normal.any_orthonormal_pair();
        let anchor = border[0][0];
        let flat = |[start, _]: &[Vec3; 2]| {
            Vec2::new((start - anchor).dot(right), (start - anchor).dot(up))
        };
        let hull = hull(border.iter().map(flat).collect());
        let ends = hull.iter().zip(hull.iter().cycle().skip(1));
        let mut edges: Vec<Vec2> = ends.map(|(start, end)| end - start).collect();
        if edges.len() > TURNS {
            edges.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
            edges.truncate(TURNS);
        }
        let fit = |across: Vec2| {
            let turned = hull
                .iter()
                .map(|it| Vec2::new(it.dot(across), it.perp_dot(across)));
            let (least, most) = turned.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |span, it| {
                (span.0.min(it), span.1.max(it))
            });
            (across, least, most - least)
        };
        // A right triangle has two rectangles of one area. The squarer follows its legs.
        let cost =
            |size: Vec2| size.element_product() + 0.002 * size.element_sum() * size.element_sum();
        let fits = edges.iter().map(|edge| fit(edge.normalize_or(Vec2::X)));
        let best = fits.min_by(|a, b| cost(a.2).total_cmp(&cost(b.2)));
        let (across, least, size) = match best.unwrap_or_else(|| fit(Vec2::X)) {
            (across, _, size) if size.y > size.x => fit(across.perp()),
            best => best,
        };
        Self {
            anchor,
            axes: [across, -across.perp()].map(|it| right * it.x + up * it.y),
            least,
            size,
        }
    }

    /// How far a point lies along U and V.
    pub(super) fn place(&self, point: Vec3) -> Vec2 {
        Vec2::from(self.axes.map(|axis| (point - self.anchor).dot(axis))) - self.least
    }

    /// Whether two layers of the region would share texels: one lies over the other, or they meet
    /// in the chart though a step parts them.
    ///
    /// All its triangles face the front, so the border winds twice around a place that is covered
    /// twice. It is swept in bands, each from one of its points to the next.
    pub(super) fn overlaps(&self, border: &[[Vec3; 2]]) -> bool {
        // Aslant, so that no line runs along an edge that follows the rectangle.
        let [across, along] = self.axes;
        let axes = [
            across * 0.8 + along * 0.6,
            along * 0.8 - across * 0.6,
            along.cross(across),
        ];
        let local = |point: Vec3| Vec3::from(axes.map(|axis| (point - self.anchor).dot(axis)));
        let mut edges: Vec<[Vec3; 2]> = border.iter().map(|edge| edge.map(local)).collect();
        edges.sort_by(|a, b| a[0].y.min(a[1].y).total_cmp(&b[0].y.min(b[1].y)));
        let mut levels: Vec<f32> = edges.iter().map(|edge| edge[0].y).collect();
        levels.sort_by(f32::total_cmp);
        levels.dedup();

        // A border like a comb would take quadratic time, so there some bands are passed over.
        let height = levels[levels.len() - 1] - levels[0];
        let rises = edges.iter().map(|[start, end]| (start.y - end.y).abs());
        let work = rises.sum::<f32>() / height * levels.len() as f32;
        let stride = (work / (edges.len() * 16).max(50_000) as f32) as usize + 1;
        let (slack, step) = (self.size.x * 1e-4, self.size.x * 0.02);
        let mut coming = edges.iter().peekable();
        let (mut crossed, mut crossings) = (Vec::<&[Vec3; 2]>::new(), Vec::new());
        for band in levels.windows(2).step_by(stride) {
            while let Some(edge) = coming.next_if(|it| it[0].y.min(it[1].y) <= band[0]) {
                crossed.push(edge);
            }
            crossed.retain(|it| it[0].y.max(it[1].y) > band[0]);
            crossings.clear();
            crossings.extend(crossed.iter().map(|&&[start, end]| {
                let (low, high, turn) = match end.y > start.y {
                    true => (start, end, 1),
                    false => (end, start, -1),
                };
                let at = |y: f32| low + (high - low) * ((y - low.y) / (high.y - low.y));
                ([at(band[0]), at(band[1])], turn)
            }));
            crossings.sort_by(|(a, _), (b, _)| (a[0].x + a[1].x).total_cmp(&(b[0].x + b[1].x)));
            let mut layers = 0_i32;
            for pair in crossings.windows(2) {
                layers += pair[0].1;
                let clashes = |end: usize| {
                    let gap = pair[1].0[end] - pair[0].0[end];
                    let (crosses, doubles) = (gap.x < -slack, layers > 1 && gap.x > slack);
                    crosses || doubles || layers != 1 && gap.z.abs() > step + gap.x * 8.0
                };
                if clashes(0) || clashes(1) {
                    return true;
                }
            }
        }
        false
    }
}

/// The convex hull, by Andrew's monotone chain.
fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    if points.len() <= 3 {
        return points;
    }
    // Adding zero turns -0 into 0, which would otherwise sort before it.
    let order = |a: f32, b: f32| (a + 0.0).total_cmp(&(b + 0.0));
    points.sort_by(|a, b| order(a.x, b.x).then(order(a.y, b.y)));
    let mut hull: Vec<Vec2> = Vec::with_capacity(points.len() + 1);
    for _ in 0..2 {
        let floor = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[floor..]
                && (b.as_dvec2() - a.as_dvec2()).perp_dot(point.as_dvec2() - a.as_dvec2()) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}
