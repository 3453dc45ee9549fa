//! The scene's lights, and the choice of those that a frame uses.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use dh_content::{Light, LightDefaults, LightFalloff, LightKind, ObjectId};
use dh_geometry::Aabb;
use dh_world::{Delta, Handle, Object, Scene};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashSet;

use super::baked::Baked;
use crate::Hidden;
use crate::viewpoint::Viewpoint;

/// As in `lamps.wgsl`.
pub(super) const MAX_LAMPS: usize = 1024;
const UNITY_FALLOFF: u32 = 4;

/// A directional light other than the sun is drawn as a lamp this many metres away.
const DISTANT: f32 = 1e6;

/// The one directional light that casts shadows.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sun {
    pub(super) toward: Vec3,
    /// Irradiance.
    pub(super) color: Vec3,
}

impl Sun {
    /// For a map with no directional light.
    fn of_daylight(intensity: f32) -> Self {
        Self {
            toward: dh_content::Sky::toward_sun(),
            color: dh_content::Sky::SUNLIGHT * intensity,
        }
    }
}

/// `Lamp` in `lamps.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Lamp {
    /// Relative to the eye.
    position: Vec3,
    pub(super) range: f32,
    color: Vec3,
    pub(super) shadow: f32,
    cone: Vec4,
    pub(super) tiles: Vec3,
    flags: u32,
}

impl Lamp {
    /// Whether any of its light leaves within `angle` radians of a direction.
    pub(super) fn shines_within(&self, angle: f32, direction: Vec3) -> bool {
        let (axis, steepness) = self.cone.truncate().normalize_and_length();
        steepness == 0.0
            || axis.angle_between(direction)
                < angle + (-self.cone.w / steepness).clamp(-1.0, 1.0).acos()
    }
}

/// A lamp that reaches into the view.
pub(super) struct Chosen {
    pub(super) handle: Handle,
    /// In the world; nothing for a directional light.
    pub(super) position: Option<Vec3>,
    pub(super) lamp: Lamp,
    pub(super) importance: f32,
}

struct Source {
    id: ObjectId,
    kind: LightKind,
    position: Vec3,
    direction: Vec3,
    /// Zero while it is disabled.
    color: Vec3,
    range: f32,
    falloff: Option<LightFalloff>,
    cone: Vec4,
}

impl Source {
    fn of(object: &Object) -> Option<Self> {
        let mut light = object.component::<Light>()?;
        light.intensity = object.played().intensity.unwrap_or(light.intensity);
        light.color = object.played().color.unwrap_or(light.color);
        let is_lit = object.active() && object.played().on != Some(false);
        let world = object.world();
        let direction = world
            .transform_vector3(Vec3::NEG_Z)
            .normalize_or(Vec3::NEG_Z);
        let source = Self {
            id: object.id().clone(),
            kind: light.light,
            position: world.translation.into(),
            direction,
            color: light.color.linear() * light.intensity * f32::from(is_lit),
            range: light.range.min(DISTANT),
            falloff: match light.light {
                LightKind::Directional => Some(LightFalloff::Physical),
                _ => light.falloff,
            },
            cone: light.cone(direction),
        };
        (source.position.is_finite() && source.color.is_finite()).then_some(source)
    }

    fn shown_color(&self, baked: &Baked) -> Vec3 {
        self.color * f32::from(!baked.is_dark(&self.id))
    }

    fn brightness(&self, baked: &Baked) -> f32 {
        self.shown_color(baked).element_sum()
    }

    fn as_lamp(&self, handle: Handle, eye: Vec3, holders: u32, map: &LightDefaults) -> Chosen {
        let falloff = self.falloff.unwrap_or(map.falloff);
        let mut lamp = Lamp {
            position: self.position - eye,
            range: self.range,
            color: self.color,
            shadow: 0.0,
            tiles: Vec3::ZERO,
            flags: holders | (UNITY_FALLOFF * u32::from(falloff == LightFalloff::Unity)),
            cone: self.cone,
        };
        let directional = self.kind == LightKind::Directional;
        if directional {
            lamp.position = -self.direction * DISTANT;
            lamp.color *= DISTANT * DISTANT;
            lamp.range = 100.0 * DISTANT;
        }
        let squared = lamp.position.length_squared();
        let weakening = match falloff {
            LightFalloff::Physical => squared + 4.0,
            LightFalloff::Unity => 1.0 + 25.0 * squared / (lamp.range * lamp.range),
        };
        Chosen {
            handle,
            position: (!directional).then_some(self.position),
            // The irradiance at the eye, levelled off for lamps that are close.
            importance: lamp.color.element_sum() / weakening,
            lamp,
        }
    }
}

#[derive(Default)]
pub(super) struct Lights {
    sources: BTreeMap<Handle, Source>,
    defaults: LightDefaults,
    hidden: FxHashSet<Handle>,
    hidden_version: u64,
}

impl Lights {
    pub(super) fn follow(&mut self, scene: &Scene, delta: Delta, hidden: Hidden) {
        self.defaults = scene.settings().section();
        let last = std::mem::replace(&mut self.hidden_version, hidden.version);
        if last != hidden.version || delta == Delta::Everything {
            self.hidden = hidden.objects.iter().copied().collect();
        }
        match delta {
            Delta::Everything => {
                let lit = |(handle, object)| Some((handle, Source::of(object)?));
                self.sources = scene.objects().filter_map(lit).collect();
            }
            Delta::Some(handles) => {
                for &handle in handles {
                    match scene.get(handle).and_then(Source::of) {
                        Some(source) => self.sources.insert(handle, source),
                        None => self.sources.remove(&handle),
                    };
                }
            }
        }
    }

    fn shining(&self) -> impl Iterator<Item = (&Handle, &Source)> {
        (self.sources.iter()).filter(|(handle, _)| !self.hidden.contains(handle))
    }

    fn brightest_directional(&self, baked: &Baked) -> Option<(&Handle, &Source)> {
        self.shining()
            .filter(|(_, source)| source.kind == LightKind::Directional)
            .max_by(|(_, a), (_, b)| a.brightness(baked).total_cmp(&b.brightness(baked)))
    }

    /// The brightest directional light; with none at all, the sun of a daylight sky of this intensity.
    pub(super) fn sun(&self, daylight: f32, baked: &Baked) -> Sun {
        let stated = self.brightest_directional(baked).map(|(_, source)| Sun {
            toward: -source.direction,
            color: source.shown_color(baked),
        });
        stated.unwrap_or_else(|| Sun::of_daylight(daylight))
    }

    /// The bakes that hold the sun.
    pub(super) fn sun_holders(&self, baked: &Baked) -> u32 {
        baked.holders_of(self.brightest_directional(baked).map(|(_, sun)| &sun.id))
    }

    /// Lists the lamps that the view needs, most important first, and returns how many the scene
    /// has, in view or not.
    pub(super) fn choose(
        &self,
        viewpoint: &Viewpoint,
        eye: Vec3,
        baked: &Baked,
        chosen: &mut Vec<Chosen>,
    ) -> usize {
        let sun = self.brightest_directional(baked).map(|(&handle, _)| handle);
        let mut count = 0;
        chosen.clear();
        for (&handle, source) in self.shining() {
            let holders = baked.holders_of(Some(&source.id));
            let each = source.as_lamp(handle, eye, holders, &self.defaults);
            if Some(handle) == sun || source.brightness(baked) <= 0.0 || each.lamp.range <= 0.0 {
                continue;
            }
            count += 1;
            let reach = |center| Aabb::from_center_size(center, Vec3::splat(2.0 * source.range));
            let reach = each.position.map(reach);
            if reach.is_none_or(|reach| viewpoint.sees(&reach))
                && baked.demand.needs(holders, reach.as_ref())
            {
                chosen.push(each);
            }
        }
        chosen.sort_by(|a, b| b.importance.total_cmp(&a.importance));
        chosen.truncate(MAX_LAMPS);
        count
    }
}
