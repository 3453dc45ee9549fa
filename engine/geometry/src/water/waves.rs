//! A sea state as a few Gerstner waves, and the one function that says where their surface is.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::smooth;

/// How many waves a sea is summed from.
pub const WAVES: usize = 8;

const GRAVITY: f32 = 9.81;
/// Each wave's length as a share of the dominant one, and its degrees off the sea's direction.
const FAN: [(f32, f32); WAVES] = [
    (1.53, 11.0),
    (1.0, -4.0),
    (0.79, 27.0),
    (0.59, -33.0),
    (0.43, 14.0),
    (0.31, 52.0),
    (0.23, -58.0),
    (0.16, -19.0),
];
/// The most that the waves together squeeze the surface. At 1 a crest would fold over.
const STEEPEST: f32 = 0.7;
/// Water this many metres deep has its waves in full.
const DEEP: f32 = 2.0;

/// What a sea is like. With no height or no length it is still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spectrum {
    /// The significant height: metres from trough to crest of the larger waves.
    pub height: f32,
    /// Metres from crest to crest of the dominant wave.
    pub wavelength: f32,
    /// Degrees that it travels toward, as a yaw: 0 is -Z and 90 is -X.
    pub direction: f32,
    /// From 0, round, to 1, with sharp crests.
    pub choppiness: f32,
}

/// One wave at one moment, as two `vec4<f32>`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Wave {
    /// The unit vector that it travels along.
    pub direction: Vec2,
    /// Radians a metre.
    pub number: f32,
    /// Radians at the origin.
    pub phase: f32,
    /// Metres from rest to its crest.
    pub amplitude: f32,
    /// Metres that it draws the water toward its crest.
    pub lean: f32,
    /// Radians a second.
    pub frequency: f32,
    /// Zero.
    pub padding: f32,
}

/// A sea at one moment: all that a shader needs. Time is in the phases, so it never loses precision.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Waves(pub [Wave; WAVES]);

/// The waves of a spectrum, for all time. The default is still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sea(Waves);

/// One particle of the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// From where it rests to where it is.
    pub displacement: Vec3,
    /// A unit vector into the air.
    pub normal: Vec3,
    /// Metres a second, without the current.
    pub velocity: Vec3,
}

/// The share of its waves that water of this depth has. They die away toward the shore.
pub fn calm(depth: f32) -> f32 {
    smooth(depth / DEEP)
}

impl Sea {
    /// Sums a spectrum. The same spectrum always gives the same waves.
    pub fn new(spectrum: Spectrum) -> Self {
        let Spectrum {
            height,
            wavelength,
            direction,
            choppiness,
        } = spectrum;
        let is_finite = (height + wavelength + direction + choppiness).is_finite();
        if !is_finite || height <= 0.0 || wavelength < 0.01 {
            return Self::default();
        }
        // Pierson and Moskowitz's energy, in bands that are equal on a logarithmic scale.
        let energy = |length: f32| length * length * (-1.25 * length * length).exp();
        let total: f32 = FAN.iter().map(|(length, _)| energy(*length)).sum();
        let mut waves: [Wave; WAVES] = std::array::from_fn(|index| {
            let (length, turn) = FAN[index];
            let (sine, cosine) = (direction + turn).to_radians().sin_cos();
            let number = TAU / (length * wavelength);
            Wave {
                direction: Vec2::new(-sine, -cosine),
                number,
                phase: (index * index) as f32 * 2.399_963 % TAU,
                // The significant height is four standard deviations of the surface.
                amplitude: height / 4.0 * (2.0 * energy(length) / total).sqrt(),
                frequency: (GRAVITY * number).sqrt(),
                ..Wave::default()
            }
        });
        let squeeze: f32 = waves.iter().map(|it| it.amplitude * it.number).sum();
        let lean = choppiness.clamp(0.0, 1.0) * (STEEPEST / squeeze).min(2.0);
        (waves.iter_mut()).for_each(|wave| wave.lean = wave.amplitude * lean);
        Self(Waves(waves))
    }

    /// The waves at a time of the water clock, in seconds.
    pub fn at(&self, seconds: f64) -> Waves {
        Waves(self.0.0.map(|wave| {
            let phase = f64::from(wave.phase) - f64::from(wave.frequency) * seconds;
            Wave {
                phase: phase.rem_euclid(std::f64::consts::TAU) as f32,
                ..wave
            }
        }))
    }

    /// The most metres that the surface rises or falls, at a swell of 1.
    pub fn reach(&self) -> f32 {
        self.0.0.iter().map(|wave| wave.amplitude).sum()
    }
}

impl Waves {
    /// The surface function: the particle that rests at a place. `swell` is the material's wave
    /// scale times the [`calm`] there.
    pub fn surface(&self, rest: Vec2, swell: f32) -> Surface {
        let (mut displacement, mut velocity) = (Vec3::ZERO, Vec3::ZERO);
        let (mut along_x, mut along_z) = (Vec3::X, Vec3::Z);
        for wave in &self.0 {
            let (sine, cosine) = (wave.number * wave.direction.dot(rest) + wave.phase).sin_cos();
            // Leaning further than the sea's own would fold the crests.
            let lean = wave.direction * wave.lean * swell.min(1.0);
            let rise = wave.amplitude * swell;
            displacement += Vec3::new(lean.x * cosine, rise * sine, lean.y * cosine);
            let change = Vec3::new(-lean.x * sine, rise * cosine, -lean.y * sine);
            along_x += change * wave.number * wave.direction.x;
            along_z += change * wave.number * wave.direction.y;
            velocity -= change * wave.frequency;
        }
        Surface {
            displacement,
            normal: along_z.cross(along_x).normalize_or(Vec3::Y),
            velocity,
        }
    }

    /// The particle that is now over a place, given the swell at each place of rest.
    pub fn over(&self, place: Vec2, swell: impl Fn(Vec2) -> f32) -> Surface {
        let mut rest = place;
        let mut surface = self.surface(rest, swell(rest));
        for _ in 0..16 {
            let miss = rest + surface.displacement.xz() - place;
            if miss.length_squared() < 1e-6 {
                break;
            }
            rest -= miss;
            surface = self.surface(rest, swell(rest));
        }
        surface
    }
}
