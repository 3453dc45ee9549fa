//! The lights that are on, as the tables that both paths sample.

use std::f32::consts::FRAC_PI_2;

use bytemuck::{Pod, Zeroable};
use dh_content::{LightFalloff, LightKind, ObjectId, bake};
use dh_geometry::Aabb;
use glam::{Vec2, Vec3};

use super::light_tree::{Extent, LightTree, Picked};
use super::scenery::Scenery;
use super::sky::SkyTable;
use super::{is_among, luminance};
use crate::tree::Rays;

/// No light is brighter, so that no sum overflows.
pub(super) const BRIGHTEST: f32 = 1e9;
const FARTHEST: f32 = 1e9;

/// A point or a spot. It is `Lamp` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Lamp {
    pub(super) position: Vec3,
    pub(super) radius: f32,
    pub(super) color: Vec3,
    pub(super) range: f32,
    /// Its strength is `cone · outward + cone_offset`, clamped and squared.
    pub(super) cone: Vec3,
    pub(super) cone_offset: f32,
    /// The box within which nothing blocks it, from its position.
    pub(super) lantern_min: Vec3,
    pub(super) unity_falloff: u32,
    pub(super) lantern_max: Vec3,
    /// One if its direct light is baked.
    pub(super) direct: f32,
}

/// A directional light. It is `Sun` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Sun {
    pub(super) toward: Vec3,
    /// The tangent of half its disc.
    pub(super) spread: f32,
    pub(super) color: Vec3,
    /// One if its direct light is baked.
    pub(super) direct: f32,
}

/// A glowing triangle. It is `Glow` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Glow {
    pub(super) corner: Vec3,
    pub(super) triangle: u32,
    pub(super) edge_u: Vec3,
    pub(super) area: f32,
    pub(super) edge_v: Vec3,
    padding: u32,
}

pub(super) struct Lights {
    pub(super) suns: Vec<Sun>,
    pub(super) lamps: Vec<Lamp>,
    pub(super) glows: Vec<Glow>,
    pub(super) tree: LightTree,
    /// A guess at the share of distant rays that are aimed at the sky.
    pub(super) sky_share: f32,
}

impl Lights {
    pub(super) fn new(
        stated: &[bake::Lamp],
        off: &[ObjectId],
        scenery: &Scenery,
        rays: &Rays,
        sky: &SkyTable,
    ) -> Self {
        let (mut suns, mut lamps, mut glows) = (Vec::new(), Vec::new(), Vec::new());
        let mut extents = Vec::new();
        for each in stated {
            let color = each.light.color.linear() * each.light.intensity.min(BRIGHTEST);
            let is_off = each.id.as_ref().is_some_and(|id| is_among(id, off));
            let is_lit = !is_off && luminance(color) > 0.0 && each.position.is_finite();
            if is_lit && each.light.light == LightKind::Directional {
                suns.push(Sun {
                    toward: -each.direction,
                    spread: (each.light.angular_size * 0.5).to_radians().tan(),
                    color,
                    direct: each.direct.into(),
                });
            } else if is_lit && each.light.range > 0.0 {
                let (lamp, extent) = lamp(each, color, scenery, rays);
                extents.push((extent, Picked::Lamp(lamps.len())));
                lamps.push(lamp);
            }
        }
        for &(triangle, power) in &scenery.glowing {
            let facet = &scenery.facets[triangle as usize];
            let look = scenery.look(facet);
            if look.emission != Vec3::ZERO {
                let [a, b, c] = scenery.corners[triangle as usize];
                let center = (a + b + c) / 3.0;
                let extent = Extent {
                    center,
                    radius: Vec3::from([a, b, c].map(|it| it.distance(center))).max_element(),
                    reach: FARTHEST,
                    cone: (!look.is_two_sided()).then_some((facet.normal, FRAC_PI_2)),
                    power: Vec2::splat(power),
                    softening: 0.0,
                };
                extents.push((extent, Picked::Glow(glows.len())));
                glows.push(Glow {
                    corner: a,
                    triangle,
                    edge_u: b - a,
                    area: (b - a).cross(c - a).length() * 0.5,
                    edge_v: c - a,
                    padding: 0,
                });
            }
        }
        let sunlight: f32 = suns.iter().map(|sun| 0.5 * luminance(sun.color)).sum();
        Self {
            sky_share: sky.heat / (sky.heat + sunlight).max(f32::MIN_POSITIVE),
            tree: LightTree::new(extents),
            suns,
            lamps,
            glows,
        }
    }
}

fn lamp(stated: &bake::Lamp, color: Vec3, scenery: &Scenery, rays: &Rays) -> (Lamp, Extent) {
    let (light, position) = (&stated.light, stated.position);
    let around = scenery.lanterns.iter().filter(|it| it.contains(position));
    let lantern = around.fold(Aabb::new(position, position), |all, it| all.union(it));
    let is_spot = light.light == LightKind::Spot;
    let is_unity = light.falloff == Some(LightFalloff::Unity);
    let cone = light.cone(stated.direction);
    let lamp = Lamp {
        position,
        radius: clearance(position, light.radius, rays),
        color,
        range: light.range.min(FARTHEST),
        cone: cone.truncate(),
        cone_offset: cone.w,
        // A little wider, so that a ray stops short of a lantern that is a box.
        lantern_min: (lantern.min - position) * 1.01,
        unity_falloff: is_unity.into(),
        lantern_max: (lantern.max - position) * 1.01,
        direct: stated.direct.into(),
    };
    let softening = f32::from(is_unity) * lamp.range.min(1e4).powi(2) / 25.0;
    let power = luminance(color) * if is_unity { softening } else { 1.0 };
    let extent = Extent {
        center: position,
        radius: lamp.radius,
        reach: lamp.range,
        cone: is_spot.then_some((stated.direction, light.outer_angle.to_radians())),
        power: Vec2::new(lamp.direct, 1.0) * power,
        softening,
    };
    (lamp, extent)
}

/// As much of a lamp's radius as stays on its own side of the walls around it.
fn clearance(position: Vec3, radius: f32, rays: &Rays) -> f32 {
    let lattice = (0..27).map(|index| [index % 3, index / 3 % 3, index / 9].map(|it| it as f32));
    let directions = lattice.filter_map(|point| (Vec3::from(point) - 1.0).try_normalize());
    let hits =
        directions.filter_map(|way| rays.nearest(position, way, radius / 0.8, |_, _, _| true));
    hits.fold(radius, |radius, hit| radius.min(0.8 * hit.distance))
}
