//! A tree over lamps and glowing triangles, which picks one by how much it may light a point. A
//! sample costs one shadow ray however many lights there are.

use std::f32::consts::FRAC_PI_2;

use bytemuck::{Pod, Zeroable};
use dh_geometry::Aabb;
use glam::{Vec2, Vec3};

/// In a node's link: it holds one light, and that light is a triangle.
const LEAF: u32 = 1 << 31;
const GLOW: u32 = 1 << 30;

/// One light, by its index among its kind.
#[derive(Clone, Copy)]
pub(super) enum Picked {
    Lamp(usize),
    Glow(usize),
}

/// What the tree knows of one light, or of several.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) center: Vec3,
    pub(super) radius: f32,
    /// Metres from the centre past which it lights nothing.
    pub(super) reach: f32,
    /// The axis and half angle of the cone that holds all its light, if one narrower than a half space does.
    pub(super) cone: Option<(Vec3, f32)>,
    /// Its luminance at a metre: of the light that is baked directly, and of all.
    pub(super) power: Vec2,
    /// Square metres that are added to the distance, for a falloff that is level near the lamp.
    pub(super) softening: f32,
}

/// `LightNode` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct LightNode {
    center: Vec3,
    radius: f32,
    /// Scaled, like `narrowing` and `slack`, so that `importance` finds the depth into the cone.
    axis: Vec3,
    narrowing: f32,
    power: Vec2,
    softening: f32,
    reach: f32,
    slack: f32,
    gain: f32,
    /// The first of its two children, or its light.
    link: u32,
    padding: u32,
}

impl LightNode {
    fn new(extent: &Extent, link: u32) -> Self {
        let mut node = Self {
            center: extent.center,
            radius: extent.radius,
            power: extent.power,
            softening: extent.softening + 0.5 * extent.radius * extent.radius + 1e-6,
            reach: extent.reach,
            slack: 1e18,
            link,
            ..Self::default()
        };
        if let Some((axis, angle)) = extent.cone {
            let (sine, cosine) = angle.clamp(1e-3, FRAC_PI_2).sin_cos();
            // A spot stays bright almost to its rim, where a flat emitter fades as the cosine.
            node.gain = 1.0 + 2.0 * cosine;
            (node.axis, node.narrowing) = (axis, cosine / sine);
            node.slack = extent.radius / sine;
        }
        node.gain = node.gain.max(1.0);
        node
    }

    /// Zero only where none of its light can reach.
    #[inline]
    fn importance(&self, position: Vec3, normal: Vec3, is_direct: bool) -> f32 {
        let outward = position - self.center;
        let squared = outward.length_squared().max(1e-12);
        let inverse = 1.0 / squared.sqrt();
        let facing = (self.radius - outward.dot(normal)) * inverse;
        let along = outward.dot(self.axis);
        let aside = (squared - along * along).max(0.0).sqrt();
        let inside = (along - aside * self.narrowing + self.slack) * self.gain * inverse;
        let power = if is_direct {
            self.power.x
        } else {
            self.power.y
        };
        let in_reach = f32::from(squared < self.reach * self.reach);
        power * in_reach * facing.clamp(0.0, 1.0) * inside.clamp(0.0, 1.0)
            / (squared + self.softening)
    }
}

/// The root comes first. With no lights there is no node.
pub(super) struct LightTree(pub(super) Vec<LightNode>);

impl LightTree {
    pub(super) fn new(mut lights: Vec<(Extent, Picked)>) -> Self {
        let mut tree = Self(Vec::new());
        if !lights.is_empty() {
            tree.0.push(LightNode::default());
            tree.fill(0, &mut lights, 0);
        }
        tree
    }

    fn fill(&mut self, node: usize, lights: &mut [(Extent, Picked)], depth: u32) {
        if let [(extent, picked)] = lights {
            let link = match *picked {
                Picked::Lamp(index) => LEAF | index as u32,
                Picked::Glow(index) => LEAF | GLOW | index as u32,
            };
            self.0[node] = LightNode::new(extent, link);
            return;
        }
        let centers = Aabb::from_points(lights.iter().map(|(it, _)| it.center));
        let first = self.0.len();
        self.0[node] = LightNode::new(&merge(lights, centers.center()), first as u32);
        self.0.extend([LightNode::default(); 2]);

        // Cutting space in half keeps clusters whole. Cutting the count in half bounds the depth.
        let axis = centers.size().max_position();
        let is_low = |light: &&(Extent, Picked)| light.0.center[axis] < centers.center()[axis];
        let low = lights.iter().filter(is_low).count();
        let middle = match low > 0 && low < lights.len() && depth < 16 {
            true => low,
            false => lights.len() / 2,
        };
        lights.select_nth_unstable_by(middle, |a, b| a.0.center[axis].total_cmp(&b.0.center[axis]));
        let (low, high) = lights.split_at_mut(middle);
        self.fill(first, low, depth + 1);
        self.fill(first + 1, high, depth + 1);
    }

    /// A light, and the odds that it had of being picked.
    #[inline]
    pub(super) fn pick(
        &self,
        position: Vec3,
        normal: Vec3,
        is_direct: bool,
        mut number: f32,
    ) -> Option<(Picked, f32)> {
        let (mut link, mut odds) = (self.0.first()?.link, 1.0);
        while link & LEAF == 0 {
            let [left, right] = [&self.0[link as usize], &self.0[link as usize + 1]];
            let for_left = left.importance(position, normal, is_direct);
            let total = for_left + right.importance(position, normal, is_direct);
            if total <= 0.0 {
                return None;
            }
            let share = for_left / total;
            let (from, span) = match number < share {
                true => (0.0, share),
                false => (share, 1.0 - share),
            };
            link = if number < share {
                left.link
            } else {
                right.link
            };
            number = ((number - from) / span).min(1.0 - f32::EPSILON);
            odds *= span;
        }
        let index = (link & (GLOW - 1)) as usize;
        Some(match link & GLOW {
            0 => (Picked::Lamp(index), odds),
            _ => (Picked::Glow(index), odds),
        })
    }
}

fn merge(lights: &[(Extent, Picked)], center: Vec3) -> Extent {
    let axes = lights.iter().filter_map(|(it, _)| Some(it.cone?.0));
    let mut whole = Extent {
        center,
        radius: 0.0,
        reach: 0.0,
        cone: axes.sum::<Vec3>().try_normalize().map(|axis| (axis, 0.0)),
        power: Vec2::ZERO,
        softening: 0.0,
    };
    for (light, _) in lights {
        let distance = light.center.distance(center);
        whole.radius = whole.radius.max(distance + light.radius);
        whole.reach = whole.reach.max(distance + light.reach);
        whole.power += light.power;
        whole.softening += light.softening / lights.len() as f32;
        whole.cone = whole.cone.zip(light.cone).and_then(|(all, own)| {
            let angle = all.1.max(all.0.angle_between(own.0) + own.1);
            (angle < FRAC_PI_2 + 2e-3).then_some((all.0, angle))
        });
    }
    whole
}
