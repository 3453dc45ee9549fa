//! Finds the point of the world that each texel of a page stands for.

use std::ops::Range;

use dh_content::bake::ChartRect;
use glam::{Vec2, Vec3};

use super::sheet::{BAND, DOWN, LEFT, RIGHT, Sheet, Spot, UP};
use super::triangle::{Surface, Triangle, blend, runs};
use crate::progress::Span;
use crate::trace::Tracer;
use crate::{BakeError, Control};

/// Texels by which a site keeps clear of its chart's edge, where another surface often starts.
const HAIR: f32 = 0.01;

/// Hairs by which each site is off its texel's centre. Walls are built on the same grid as texels,
/// and a site in a wall's very plane would be on neither side of it.
const SKEW: Vec2 = Vec2::new(0.9, 0.56);

/// Sites every texel that a bilinear read of a triangle can reach. The links are left shut.
pub(super) fn rasterise(
    surfaces: &[Surface],
    (page, side): (usize, usize),
    tracer: &Tracer,
    control: &Control,
    span: Span,
) -> Result<Sheet, BakeError> {
    let bins = bin(surfaces, page, side, control, span.part(0.0, 0.1))?;
    let mut spots: Vec<Spot> = bytemuck::zeroed_vec(side * side);
    let mut orders = vec![Vec::new(); bins.len()];
    let bands = spots.chunks_mut(BAND * side).zip(&mut orders).enumerate();
    control.each_within(span.part(0.1, 1.0), bands, |(index, (spots, order))| {
        if bins[index].is_empty() {
            return;
        }
        let mut band = Band {
            rows: index * BAND..index * BAND + spots.len() / side,
            side,
            distances: vec![f32::INFINITY; spots.len()],
            spots,
        };
        for &(surface, triangle) in bins[index].iter().take_while(|_| !control.is_canceled()) {
            if let Some(triangle) = surfaces[surface as usize].triangle(triangle as usize) {
                band.draw(&triangle, tracer);
            }
        }
        *order = band.order();
    })?;
    let ends = orders.iter().scan(0, |end, order| {
        *end += order.len();
        Some(*end)
    });
    Ok(Sheet {
        page,
        side,
        spots,
        links: Vec::new(),
        bands: std::iter::once(0).chain(ends).collect(),
        order: orders.concat(),
        pockets: Vec::new(),
    })
}

/// The surfaces and triangles that reach into each band.
fn bin(
    surfaces: &[Surface],
    page: usize,
    side: usize,
    control: &Control,
    span: Span,
) -> Result<Vec<Vec<(u32, u32)>>, BakeError> {
    let is_here = |rect: &ChartRect| usize::from(rect.page) == page;
    let runs = runs(surfaces, |surface| surface.rects.iter().any(is_here));
    let found = control.map(span, &runs, |(surface, triangles)| {
        let mut found = Vec::new();
        for triangle in triangles.clone() {
            let charted = surfaces[*surface].charted(triangle);
            if let Some((rect, uvs)) = charted.filter(|it| is_here(&it.0)) {
                let rows = reach(&rect, uvs, 1);
                let bands = rows.start / BAND..rows.end.div_ceil(BAND);
                found.extend(bands.map(|band| (band as u32, triangle as u32)));
            }
        }
        found
    })?;
    let mut bins = vec![Vec::new(); side.div_ceil(BAND)];
    for ((surface, _), found) in runs.iter().zip(found) {
        control.check()?;
        for (band, triangle) in found {
            bins[band as usize].push((*surface as u32, triangle));
        }
    }
    Ok(bins)
}

/// The columns or rows of the page that reads of a triangle can touch.
fn reach(rect: &ChartRect, uvs: [Vec2; 3], axis: usize) -> Range<usize> {
    let places = Vec3::from(uvs.map(|it| it[axis])) * f32::from(rect.size[axis] - 1);
    let corner = usize::from(rect.corner[axis]);
    corner + places.min_element() as usize..corner + places.max_element().ceil() as usize + 1
}

/// Some rows of a page.
struct Band<'a> {
    rows: Range<usize>,
    side: usize,
    spots: &'a mut [Spot],
    /// The square of how far each texel is from the triangle that it has taken.
    distances: Vec<f32>,
}

impl Band<'_> {
    fn draw(&mut self, triangle: &Triangle, tracer: &Tracer) {
        let rect = &triangle.rect;
        let [corner, size] = [rect.corner, rect.size].map(|it| Vec2::from(it.map(f32::from)));
        // A chart one texel wide is sampled down its middle.
        let extent = (size - 1.0).max(Vec2::ONE);
        let centring = (extent - (size - 1.0)) / 2.0;
        let flat = Flat::new(triangle.uvs.map(|it| it * extent));

        let [a, b, c] = triangle.corners;
        let sides = Vec3::new(b.distance(c), c.distance(a), a.distance(b));
        let incentre = sides / sides.element_sum();
        let inradius = 2.0 * triangle.area / sides.element_sum();
        let texel_metres = (triangle.area / flat.area.max(1e-9)).sqrt();
        let least_hair = 2.0 * tracer.lift(blend(triangle.corners, incentre));
        let hair = (least_hair / texel_metres).clamp(HAIR, 0.25);
        let inward = (hair * texel_metres / inradius).min(0.5);

        let rows = reach(rect, triangle.uvs, 1);
        for y in rows.start.max(self.rows.start)..rows.end.min(self.rows.end) {
            for x in reach(rect, triangle.uvs, 0) {
                let index = (y - self.rows.start) * self.side + x;
                if self.distances[index] == 0.0 {
                    continue;
                }
                let texel = Vec2::new(x as f32, y as f32) - corner;
                if !flat.touches(texel + centring) {
                    continue;
                }
                let point = texel + centring + SKEW * hair;
                let point = point.max(SKEW * hair).min(extent - SKEW * hair);
                let (weights, distance) = match flat.weights(point) {
                    Some(weights) => (weights, 0.0),
                    None => {
                        let (weights, distance) = flat.nearest(point);
                        (weights.lerp(incentre, inward), distance)
                    }
                };
                if distance >= self.distances[index] {
                    continue;
                }
                let ways = (LEFT * u8::from(texel.x > 0.0))
                    | (RIGHT * u8::from(texel.x < size.x - 1.0))
                    | (UP * u8::from(texel.y > 0.0))
                    | (DOWN * u8::from(texel.y < size.y - 1.0));
                let (position, face) = (blend(triangle.corners, weights), triangle.face);
                let normal = blend(triangle.normals, weights).normalize_or(face);
                let normal = if normal.dot(face) > 0.0 { normal } else { face };
                let lifted = position + face * tracer.lift(position);
                self.spots[index] = Spot::new(lifted, normal, face, ways);
                self.distances[index] = distance;
            }
        }
    }

    /// Its sited texels in tiles 8 wide, so that rays which are traced together start together.
    fn order(&self) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.spots.len());
        for left in (0..self.side).step_by(8) {
            for row in 0..self.rows.len() {
                let first = row * self.side;
                let texels = first + left..first + self.side.min(left + 8);
                let sited = texels.filter(|&it| self.distances[it].is_finite());
                order.extend(sited.map(|it| (self.rows.start * self.side + it) as u32));
            }
        }
        order
    }
}

/// A triangle in its chart, measured in texels.
struct Flat {
    corners: [Vec2; 3],
    area: f32,
    /// How each corner's weight changes along X and along Y.
    slopes: [Vec3; 2],
}

impl Flat {
    fn new(corners: [Vec2; 3]) -> Self {
        let [a, b, c] = corners;
        let doubled = (b - a).perp_dot(c - a);
        let scale = if doubled.abs() > 1e-12 {
            doubled.recip()
        } else {
            0.0
        };
        Self {
            corners,
            area: (doubled * f32::from(scale != 0.0)).abs() / 2.0,
            slopes: [
                Vec3::new(b.y - c.y, c.y - a.y, a.y - b.y) * scale,
                Vec3::new(c.x - b.x, a.x - c.x, b.x - a.x) * scale,
            ],
        }
    }

    fn extrapolate(&self, point: Vec2) -> Vec3 {
        let offset = point - self.corners[0];
        Vec3::X + self.slopes[0] * offset.x + self.slopes[1] * offset.y
    }

    /// Whether it reaches within a texel of a point, along both axes.
    fn touches(&self, point: Vec2) -> bool {
        let slack = self.slopes[0].abs() + self.slopes[1].abs();
        (self.extrapolate(point) + slack).min_element() >= 0.0
    }

    /// Its corners' weights at a point, if that is inside.
    fn weights(&self, point: Vec2) -> Option<Vec3> {
        let weights = self.extrapolate(point);
        (self.area > 0.0 && weights.min_element() >= 0.0).then_some(weights)
    }

    /// The weights at the nearest point of its outline, and the square of the distance to that.
    fn nearest(&self, point: Vec2) -> (Vec3, f32) {
        let mut best = (Vec3::X, f32::INFINITY);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (start, edge) = (self.corners[from], self.corners[to] - self.corners[from]);
            let along = (point - start).dot(edge) / edge.length_squared().max(1e-20);
            let along = along.clamp(0.0, 1.0);
            let distance = point.distance_squared(start + edge * along).max(1e-20);
            if distance < best.1 {
                best = (Vec3::AXES[from].lerp(Vec3::AXES[to], along), distance);
            }
        }
        best
    }
}
