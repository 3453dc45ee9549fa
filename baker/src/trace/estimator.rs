//! One path from a site, on the processor. `gpu/shade.wgsl` and `gpu/lights.wgsl` follow it.
//!
//! Each vertex sends three rays: at a distant light, at a near one, and on at random. What both an
//! aimed ray and a random one can find is shared between them by their densities.

use std::f32::consts::{FRAC_1_PI, PI};

use glam::{Vec2, Vec3};

use super::light_tree::Picked;
use super::lights::{Glow, Lamp, Lights, Sun};
use super::scenery::Scenery;
use super::sequence::{Draw, Sequence};
use super::sky::SkyTable;
use super::{Site, Sums, luminance};
use crate::tree::Rays;

/// How far a ray goes that is meant to leave the level.
pub(super) const FAR: f32 = 1e30;
/// The first vertex at which a dim path may be ended early.
const FIRST_ROULETTE: u32 = 2;

pub(super) struct Estimator<'a> {
    pub(super) scenery: &'a Scenery,
    pub(super) rays: &'a Rays,
    pub(super) lights: &'a Lights,
    pub(super) sky: &'a SkyTable,
    pub(super) bounces: u32,
}

struct Vertex {
    position: Vec3,
    normal: Vec3,
    face: Vec3,
    depth: u32,
}

/// Irradiance that arrives unless something is in the way.
struct Offer {
    light: Vec3,
    direction: Vec3,
    distance: f32,
}

impl Estimator<'_> {
    pub(super) fn add_sample(&self, site: &Site, sums: &mut Sums) {
        let sequence = Sequence::new(site.seed, sums.samples);
        let start = sequence.pair(0, Draw::Start) * 2.0 - 1.0;
        let mut vertex = Vertex {
            position: site.position + site.across * start.x + site.along * start.y,
            normal: site.normal,
            face: site.face,
            depth: 0,
        };
        let solid = |triangle, u, v| self.scenery.is_solid(triangle, u, v);
        // What the site's own aimed rays found, and what came along its random one.
        let (mut direct, mut toward, mut found) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
        let (mut carried, mut first_way) = (Vec3::ONE, Vec3::ZERO);
        loop {
            let choice = sequence.pair(vertex.depth, Draw::Choice);
            if vertex.depth >= FIRST_ROULETTE {
                let survival = carried.max_element().sqrt().min(1.0);
                if choice.y >= survival {
                    break;
                }
                carried /= survival;
            }
            let distant = self.distant_light(&vertex, sequence);
            let near = self.near_light(&vertex, sequence, choice.x);
            for offer in [distant, near].into_iter().flatten() {
                let is_seen = offer.light.max_element() > 0.0
                    && offer.direction.dot(vertex.face) > 0.0
                    && !(self.rays).blocked(
                        vertex.position,
                        offer.direction,
                        offer.distance,
                        solid,
                    );
                if is_seen && vertex.depth == 0 {
                    direct += offer.light;
                    toward += offer.direction * luminance(offer.light);
                } else if is_seen {
                    found += carried * offer.light;
                }
            }

            let (way, density) = bounce(&vertex, sequence.pair(vertex.depth, Draw::Bounce));
            if vertex.depth == 0 {
                first_way = way;
            }
            let Some(hit) = self.rays.nearest(vertex.position, way, FAR, solid) else {
                let cell = self.sky.cell_at(way);
                let aimed = self.lights.sky_share * self.sky.density(cell);
                let share = density / (density + aimed);
                found += carried * self.sky.cells[cell].truncate() * (PI * share);
                break;
            };
            let facet = &self.scenery.facets[hit.triangle as usize];
            let (look, slant) = (self.scenery.look(facet), facet.normal.dot(way));
            if slant > 0.0 && !look.is_two_sided() {
                sums.backs += u32::from(vertex.depth == 0);
                break;
            }
            if look.emission != Vec3::ZERO {
                let aimed = facet.picked * hit.distance * hit.distance / slant.abs().max(1e-6);
                let share = density / (density + aimed);
                found += carried * self.scenery.emission(facet, hit.u, hit.v) * (PI * share);
            }
            if vertex.depth == self.bounces {
                break;
            }
            carried *= self.scenery.base_color(facet, hit.u, hit.v).truncate();
            let normal = if slant > 0.0 {
                -facet.normal
            } else {
                facet.normal
            };
            // Stepping back along the ray keeps the point on its own side of a wall that meets this one.
            let reached = vertex.position + way * hit.distance;
            let gap = lift(reached) + hit.distance * 2e-6;
            vertex = Vertex {
                position: reached - way * gap.min(0.5 * hit.distance) + normal * gap,
                normal,
                face: normal,
                depth: vertex.depth + 1,
            };
        }
        sums.add(direct + found, toward + first_way * luminance(found));
    }

    /// One of the suns or the sky's hot spots, picked by what it would give.
    #[inline]
    fn distant_light(&self, vertex: &Vertex, sequence: Sequence) -> Option<Offer> {
        let weight = |sun: &Sun| {
            let baked = if vertex.depth == 0 { sun.direct } else { 1.0 };
            baked * luminance(sun.color) * (sun.toward.dot(vertex.normal) + sun.spread).max(0.0)
        };
        let total = self.sky.heat + self.lights.suns.iter().map(weight).sum::<f32>();
        if total <= 0.0 {
            return None;
        }
        let numbers = sequence.pair(vertex.depth, Draw::Distant);
        let mut left = numbers.x * total;
        for sun in &self.lights.suns {
            let weight = weight(sun);
            if left < weight {
                let spot = disc(Vec2::new(left / weight, numbers.y)) * sun.spread;
                let leaning = around(sun.toward, spot, 1.0);
                // Not normalised, so that the mean over the disc is the cosine at its middle.
                let cosine = leaning.dot(vertex.normal).max(0.0);
                return Some(Offer {
                    light: sun.color * (cosine * total / weight),
                    direction: leaning.normalize(),
                    distance: FAR,
                });
            }
            left -= weight;
        }
        if left >= self.sky.heat {
            return None;
        }
        let (direction, cell) = self.sky.aim(Vec2::new(left / self.sky.heat, numbers.y));
        let cosine = direction.dot(vertex.normal).max(0.0);
        let guess = self.lights.sky_share;
        let densities = guess * self.sky.density(cell) + cosine * FRAC_1_PI + 1e-12;
        let scale = cosine * guess * total / (self.sky.heat * densities);
        Some(Offer {
            light: self.sky.cells[cell].truncate() * scale,
            direction,
            distance: FAR,
        })
    }

    #[inline]
    fn near_light(&self, vertex: &Vertex, sequence: Sequence, number: f32) -> Option<Offer> {
        let (tree, is_direct) = (&self.lights.tree, vertex.depth == 0);
        let (picked, odds) = tree.pick(vertex.position, vertex.normal, is_direct, number)?;
        let numbers = sequence.pair(vertex.depth, Draw::Lamp);
        let mut offer = match picked {
            Picked::Lamp(index) => lamp_light(&self.lights.lamps[index], vertex, numbers),
            Picked::Glow(index) => self.glow_light(&self.lights.glows[index], vertex, numbers),
        };
        offer.light /= odds;
        Some(offer)
    }

    fn glow_light(&self, glow: &Glow, vertex: &Vertex, numbers: Vec2) -> Offer {
        let root = numbers.x.sqrt();
        let (u, v) = (root * (1.0 - numbers.y), root * numbers.y);
        let point = glow.corner + glow.edge_u * u + glow.edge_v * v;
        let facet = &self.scenery.facets[glow.triangle as usize];
        let side = facet.normal.dot(vertex.position - point).signum();
        let offset = point + facet.normal * (side * lift(point)) - vertex.position;
        let squared = offset.length_squared().max(1e-12);
        let direction = offset / squared.sqrt();
        let shines = (side > 0.0 || self.scenery.look(facet).is_two_sided())
            && self.scenery.is_solid(glow.triangle, u, v);
        let leaving = facet.normal.dot(direction).abs() * f32::from(shines);
        let both = direction.dot(vertex.normal).max(0.0) * leaving;
        let densities = facet.picked * squared + both * FRAC_1_PI + 1e-20;
        let scale = both * facet.picked * glow.area / densities;
        Offer {
            light: self.scenery.emission(facet, u, v) * scale,
            direction,
            distance: squared.sqrt() * 0.9999,
        }
    }
}

/// A lamp's strength is that of its middle, as in the renderer. Its radius only softens shadows.
#[inline]
fn lamp_light(lamp: &Lamp, vertex: &Vertex, numbers: Vec2) -> Offer {
    let offset = lamp.position - vertex.position;
    let squared = offset.length_squared().max(1e-4);
    let toward = offset / squared.sqrt();
    let reach = (squared / (lamp.range * lamp.range)).min(1.0);
    let fade = 1.0 - reach.powi(4);
    let cone = (lamp.cone_offset - lamp.cone.dot(toward)).clamp(0.0, 1.0);
    let weakening = match lamp.unity_falloff {
        0 => squared,
        _ => 1.0 + 25.0 * reach,
    };
    let baked = if vertex.depth == 0 { lamp.direct } else { 1.0 };
    let cosine = toward.dot(vertex.normal).max(0.0);

    // The rim is kept above the surface, or a low lamp would lose light behind it.
    let radius = lamp.radius.min(0.9 * offset.dot(vertex.face).max(0.0));
    let aim = offset + around(toward, disc(numbers) * radius, 0.0);
    let length = aim.length().max(1e-6);
    let walls = Vec3::select(
        toward.cmpgt(Vec3::ZERO),
        -lamp.lantern_min,
        lamp.lantern_max,
    );
    let housed = (walls / toward.abs().max(Vec3::splat(1e-6))).min_element();
    let housed = housed + if housed > 0.0 { radius } else { 0.0 };
    Offer {
        light: lamp.color * (baked * cosine * (fade * cone).powi(2) / weakening),
        direction: aim / length,
        distance: (length - housed - lift(lamp.position)).max(0.0),
    }
}

/// A direction drawn by its cosine, and how densely such are drawn there.
#[inline]
fn bounce(vertex: &Vertex, numbers: Vec2) -> (Vec3, f32) {
    let cosine = (1.0 - numbers.x).sqrt();
    let way = around(vertex.normal, disc(numbers), cosine);
    // A smooth normal can lean a ray into its own surface. Mirroring it out keeps the energy.
    let way = way - vertex.face * (2.0 * way.dot(vertex.face).min(0.0));
    (way, cosine * FRAC_1_PI)
}

/// A point of the unit disc, evenly by area.
#[inline]
fn disc(numbers: Vec2) -> Vec2 {
    // Half the angle is within a quarter turn, where short series are good to a millionth.
    let half = (numbers.y - 0.5) * PI;
    let square = half * half;
    let series = |terms: &[f32]| terms.iter().fold(0.0, |sum, term| sum * square + term);
    let sine = half * series(&[2.6e-6, -1.980_74e-4, 8.333_025e-3, -0.166_666_57, 1.0]);
    let cosine = series(&[2.315_4e-5, -1.385_37e-3, 4.166_358e-2, -0.499_999_05, 1.0]);
    Vec2::new(cosine * cosine - sine * sine, 2.0 * sine * cosine) * numbers.x.sqrt()
}

/// A vector in the frame of a unit axis (Duff and others, 2017).
#[inline]
fn around(axis: Vec3, aside: Vec2, along: f32) -> Vec3 {
    let sign = if axis.z < 0.0 { -1.0 } else { 1.0 };
    let a = -1.0 / (sign + axis.z);
    let b = axis.x * axis.y * a;
    let first = Vec3::new(1.0 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x);
    let second = Vec3::new(b, sign + axis.y * axis.y * a, -axis.y);
    first * aside.x + second * aside.y + axis * along
}

#[inline]
pub(super) fn lift(position: Vec3) -> f32 {
    (position.abs().max_element() * 4e-6).max(1e-4)
}
