//! The water at a point and a time, whether a zone's or a volume's.

use dh_geometry::Aabb;
use dh_geometry::water::{Field, Kind, Sea, calm};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Waters;
use crate::{Handle, Scene};

/// Waves that reach fewer metres move nothing, so that a pool lets its props sleep.
const STILL: f32 = 0.03;
/// A lake or a river goes on this many metres below its bed, for ground that is a little lower.
const UNDER_BED: f32 = 1.0;
/// Volumes with a smaller gap between them are one water.
const SEAM: f32 = 0.01;
/// Waves move the water this many metres down, less and less.
const STIRRED: f32 = 6.0;

/// The water above or below a point, at any time.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct WaterColumn<'a> {
    /// The body or the volume.
    pub object: Handle,
    /// The height of its surface at rest.
    pub level: f32,
    /// Metres from there to its bed.
    pub depth: f32,
    /// The current, in metres a second.
    pub flow: Vec2,
    /// Kilograms a cubic metre.
    pub density: f32,
    /// The multiplier on its sea's waves.
    pub swell: f32,
    point: Vec3,
    sea: &'a Sea,
    field: Option<&'a Field>,
}

/// The water above or below a point, at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterSample {
    /// The body or the volume.
    pub object: Handle,
    /// The height of the surface, with its waves.
    pub surface: f32,
    /// Metres that the point is under it; negative in the air.
    pub immersion: f32,
    /// The surface's unit normal.
    pub normal: Vec3,
    /// How the water at the point moves, with the current and the waves.
    pub velocity: Vec3,
    /// Kilograms a cubic metre.
    pub density: f32,
}

impl Waters {
    /// The water that a point is in, or else the highest that lies under it. The scene is the one
    /// that was [followed](Self::follow).
    pub fn column(&self, scene: &Scene, point: Vec3) -> Option<WaterColumn<'_>> {
        let folded = self.zones.iter().find_map(|zone| {
            let rest = zone.field.at(point.xz()).filter(|it| it.is_wet())?;
            let it = self.body(rest.body)?;
            let bottom = rest.level - rest.depth.max(it.body.deepest()) - UNDER_BED;
            (it.body.kind() == Kind::Ocean || point.y >= bottom).then_some(WaterColumn {
                object: it.object,
                level: rest.level,
                depth: rest.depth,
                flow: rest.flow,
                density: it.water.density,
                swell: rest.swell,
                point,
                sea: &zone.sea,
                field: Some(&zone.field),
            })
        });
        let mut filled = self.volume_at(scene, point, point.y);
        // A deep pool may be built of several brushes, one on another.
        while let Some(lower) = filled.filter(|it| it.level >= point.y)
            && let Some(upper) = self.volume_at(scene, point, lower.level + SEAM)
            && upper.level > lower.level
        {
            let depth = lower.depth + upper.level - lower.level;
            filled = Some(WaterColumn { depth, ..upper });
        }
        let both = folded.into_iter().chain(filled);
        both.max_by(|one, other| one.level.total_cmp(&other.level))
    }

    /// The same at a time of the [water clock](crate::Replica::water_time), in seconds.
    pub fn sample(&self, scene: &Scene, point: Vec3, seconds: f64) -> Option<WaterSample> {
        Some(self.column(scene, point)?.at(seconds))
    }

    /// The highest of the volumes that start below a height.
    fn volume_at(&self, scene: &Scene, point: Vec3, height: f32) -> Option<WaterColumn<'_>> {
        if self.volumes.is_empty() {
            return None;
        }
        let mut highest: Option<WaterColumn> = None;
        let below = Aabb::new(point.with_y(f32::MIN), point.with_y(height));
        scene.overlapping(&below, |handle, _| {
            if let Some(volume) = self.volumes.get(&handle)
                && let Some([bottom, top]) = scene.span_of(handle, point)
                && bottom <= height
                && top - bottom > SEAM
                && highest.is_none_or(|it| top > it.level)
            {
                let (heading, speed) = volume.water.current();
                highest = Some(WaterColumn {
                    object: handle,
                    level: top,
                    depth: top - bottom,
                    flow: heading * speed,
                    density: volume.water.density,
                    swell: volume.water.wave_scale * calm(top - bottom),
                    point,
                    sea: &self.sheltered,
                    field: None,
                });
            }
        });
        highest
    }
}

impl WaterColumn<'_> {
    /// The most metres that its waves lift the surface.
    pub fn reach(&self) -> f32 {
        self.sea.reach() * self.swell
    }

    /// The water at a time, in seconds.
    pub fn at(&self, seconds: f64) -> WaterSample {
        let swell = |rest: Vec2| match self.field {
            Some(field) => field.at(rest).map_or(0.0, |it| it.swell),
            None => self.swell,
        };
        let particle = self.sea.at(seconds).over(self.point.xz(), swell);
        let level = self.level_sample();
        let immersion = level.immersion + particle.displacement.y;
        let stirred = (1.0 - immersion / STIRRED).clamp(0.0, 1.0).powi(2);
        WaterSample {
            surface: self.level + particle.displacement.y,
            immersion,
            normal: particle.normal,
            velocity: level.velocity + particle.velocity * stirred,
            ..level
        }
    }

    /// Whether its waves are large enough to move what floats.
    pub(crate) fn heaves(&self) -> bool {
        self.reach() > STILL
    }

    /// The water as bodies feel it.
    pub(crate) fn felt(&self, seconds: f64) -> WaterSample {
        match self.heaves() {
            true => self.at(seconds),
            false => self.level_sample(),
        }
    }

    pub(crate) fn level_sample(&self) -> WaterSample {
        WaterSample {
            object: self.object,
            surface: self.level,
            immersion: self.level - self.point.y,
            normal: Vec3::Y,
            velocity: Vec3::new(self.flow.x, 0.0, self.flow.y),
            density: self.density,
        }
    }
}
