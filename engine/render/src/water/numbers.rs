//! The water's numbers, laid out as `bindings.wgsl` reads them, which says what each is.

use bytemuck::{Pod, Zeroable};
use dh_content::Water;
use dh_geometry::water::{Sea, Waves};
use dh_world::{Ripple, WaterSample, Waters};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::mesh::{WaterLevel, finest_cell};
use crate::View;

const LOOP_SECONDS: f64 = 256.0;
/// The finer zones that one gives way to.
const MOST_FINER: usize = 8;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Look {
    extinction: Vec3,
    haze: f32,
    haze_color: Vec3,
    chop: f32,
    fog_color: Vec3,
    chop_length: f32,
    foam_color: Vec3,
    foam_width: f32,
    ior: f32,
    dispersion: f32,
    caustics: f32,
    pub(super) swell: f32,
    flow: Vec2,
    pub(super) bottom: f32,
    pub(super) top: f32,
}

impl Look {
    pub(super) fn new(water: &Water) -> Self {
        // Haze takes its share of what is left after the same depth as the colour is stated for.
        let left = water.transmittance_color.linear() * (1.0 - water.scatter);
        let lost = left.map(|share| -share.clamp(1e-4, 0.9999).ln());
        let (heading, speed) = water.current();
        Self {
            extinction: lost / water.at_distance.max(0.01),
            // In deep water a little haze is all that there is to see.
            haze: 1.0 - (1.0 - water.scatter.clamp(0.0, 1.0)).powi(10),
            haze_color: water.scatter_color.linear(),
            chop: water.chop_scale,
            fog_color: water.fog_color.linear(),
            chop_length: water.chop_wavelength_meters,
            foam_color: water.foam_color.linear(),
            foam_width: water.foam_width_meters,
            ior: water.ior.max(1.0),
            dispersion: water.dispersion,
            caustics: water.caustic_strength,
            swell: water.wave_scale,
            flow: heading * speed,
            bottom: 0.0,
            top: 0.0,
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Ring {
    position: Vec3,
    age: f32,
    radius: f32,
    strength: f32,
    seconds: f32,
    padding: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Moment {
    eye: Vec3,
    time: f32,
    eye_normal: Vec3,
    immersion: f32,
    eye_look: u32,
    ring_count: u32,
    padding: [u32; 2],
    rings: [Ring; Ripple::MOST],
}

impl Moment {
    /// `immersed` is the water at the eye, and its look.
    pub(super) fn new(view: &View, immersed: Option<(WaterSample, u32)>) -> Self {
        let mut moment = Self {
            eye: view.camera.eye,
            time: view.water_time.rem_euclid(LOOP_SECONDS) as f32,
            eye_normal: immersed.map_or(Vec3::Y, |(it, _)| it.normal),
            immersion: immersed.map_or(-1e6, |(it, _)| it.immersion),
            eye_look: immersed.map_or(0, |(_, look)| look),
            ..Self::zeroed()
        };
        let aged = (view.ripples.iter()).map(|it| (it, view.water_time - it.born));
        let living = aged.filter(|(_, seconds)| (0.0..Ripple::LIFE).contains(seconds));
        for (ring, (ripple, seconds)) in moment.rings.iter_mut().zip(living) {
            *ring = Ring {
                position: ripple.position - view.camera.eye,
                age: (seconds / Ripple::LIFE) as f32,
                radius: ripple.radius,
                strength: ripple.strength,
                seconds: seconds as f32,
                padding: 0.0,
            };
            moment.ring_count += 1;
        }
        moment
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Basin {
    waves: Waves,
    extent: Vec2,
    metres_per_texel: f32,
    height_quantum: f32,
    corner: Vec3,
    cell: f32,
    gap: f32,
    finer_count: u32,
    padding: [u32; 2],
    finer: [[Vec4; 2]; MOST_FINER],
}

impl Basin {
    pub(super) fn of_sea(sea: &Sea, view: &View) -> Self {
        Self {
            waves: sea.at(view.water_time),
            ..Self::zeroed()
        }
    }

    pub(super) fn of_zone(waters: &Waters, level: &WaterLevel, view: &View) -> Self {
        let (zone, eye) = (&waters.zones()[level.zone], view.camera.eye);
        let grid = zone.field.grid();
        let mut basin = Self {
            extent: grid.extent.xz(),
            metres_per_texel: grid.metres_per_texel(),
            height_quantum: grid.height_quantum(),
            corner: (grid.center - eye) - grid.extent.with_y(0.0) / 2.0,
            cell: finest_cell(&grid),
            gap: eye.y - level.height,
            ..Self::of_sea(&zone.sea, view)
        };
        let finer = waters.zones()[..level.zone]
            .iter()
            .map(|it| it.field.grid());
        let finer = finer.filter(|it| it.area().intersects(&grid.area()));
        for (corners, it) in basin.finer.iter_mut().zip(finer) {
            *corners = [-0.5, 0.5].map(|end| (it.center - eye + it.extent * end).extend(0.0));
            basin.finer_count += 1;
        }
        basin
    }
}
