//! The numbers of a material that is water, and the presets that lend them.

use glam::Vec3;

use crate::Color;

crate::choice! {
    /// A kind of water, which lends a value to every field that is not stated.
    #[non_exhaustive]
    pub enum WaterPreset {
        /// Clear and nearly still.
        Pool = "pool",
        /// Green and calm.
        Lake = "lake",
        /// Cloudy, with a current.
        River = "river",
        /// Deep blue, with a swell.
        Ocean = "ocean",
        /// Thick and brown.
        Swamp = "swamp",
    }
}

crate::component! {
    /// How a body of water looks and floats things.
    "dh.material.water" => pub struct Water {
        /// The kind of water that lends a value to every field which is not stated.
        preset: WaterPreset = WaterPreset::Pool,
        /// The colour that white turns when it is seen through the depth below.
        #[label("Deep Color")]
        transmittance_color: Color = Color::new(0.45, 0.82, 0.88),
        /// Through how many metres white takes the deep colour; more is clearer.
        #[range(0.05..=100.0)]
        #[label("Depth")]
        at_distance: f32 = 3.0,
        /// How milky the water is.
        #[range(0.0..=1.0)]
        #[label("Haze")]
        scatter: f32 = 0.05,
        /// The colour of that milkiness.
        #[label("Haze Color")]
        scatter_color: Color = Color::new(0.2, 0.55, 0.6),
        /// The colour that distance fades to, under the surface.
        fog_color: Color = Color::new(0.12, 0.42, 0.5),
        /// How high the large waves stand, as a multiplier.
        #[range(0.0..=4.0)]
        #[label("Height")]
        wave_scale: f32 = 0.05,
        /// How strongly the ripples break up what the surface mirrors.
        #[range(0.0..=4.0)]
        #[label("Strength")]
        chop_scale: f32 = 0.3,
        /// The metres from one ripple to the next.
        #[range(0.05..=20.0)]
        #[label("Size")]
        chop_wavelength_meters: f32 = 0.6,
        /// How many metres of foam line the shore.
        #[range(0.0..=10.0)]
        #[label("Shore Width")]
        foam_width_meters: f32 = 0.05,
        /// The colour of the foam.
        #[label("Color")]
        foam_color: Color = Color::WHITE,
        /// The direction of the current along X and Z, then its speed in metres a second.
        #[label("Current")]
        flow: Vec3 = Vec3::X,
        /// How far the surface bends what is seen through it.
        #[range(1.0..=2.5)]
        #[label("Index")]
        ior: f32 = 1.333,
        /// How far the colours part where they are bent.
        #[range(0.0..=1.0)]
        dispersion: f32 = 0.0,
        /// How bright the net of light on the bottom is.
        #[range(0.0..=4.0)]
        #[label("Caustics")]
        caustic_strength: f32 = 1.0,
        /// Kilograms to the cubic metre; things float higher in denser water.
        #[range(1.0..=20000.0)]
        density: f32 = 1000.0,
    }
}

impl WaterPreset {
    /// The water that it stands for.
    pub fn numbers(self) -> Water {
        let pool = Water {
            preset: self,
            ..Water::default()
        };
        match self {
            Self::Pool => pool,
            Self::Lake => Water {
                transmittance_color: Color::new(0.35, 0.62, 0.5),
                at_distance: 2.5,
                scatter: 0.2,
                scatter_color: Color::new(0.14, 0.32, 0.26),
                fog_color: Color::new(0.08, 0.22, 0.18),
                wave_scale: 0.2,
                chop_wavelength_meters: 1.2,
                foam_width_meters: 0.15,
                caustic_strength: 0.5,
                ..pool
            },
            Self::River => Water {
                transmittance_color: Color::new(0.5, 0.62, 0.48),
                at_distance: 1.5,
                scatter: 0.3,
                scatter_color: Color::new(0.25, 0.34, 0.26),
                fog_color: Color::new(0.16, 0.24, 0.18),
                wave_scale: 0.15,
                chop_scale: 0.9,
                foam_width_meters: 0.4,
                flow: Vec3::new(1.0, 0.0, 1.5),
                caustic_strength: 0.4,
                ..pool
            },
            Self::Ocean => Water {
                transmittance_color: Color::new(0.15, 0.5, 0.68),
                at_distance: 6.0,
                scatter: 0.25,
                scatter_color: Color::new(0.03, 0.22, 0.36),
                fog_color: Color::new(0.02, 0.14, 0.26),
                wave_scale: 1.0,
                chop_scale: 1.0,
                chop_wavelength_meters: 2.0,
                foam_width_meters: 1.2,
                density: 1025.0,
                ..pool
            },
            Self::Swamp => Water {
                transmittance_color: Color::new(0.4, 0.36, 0.16),
                at_distance: 0.5,
                scatter: 0.7,
                scatter_color: Color::new(0.2, 0.2, 0.09),
                fog_color: Color::new(0.12, 0.12, 0.05),
                wave_scale: 0.0,
                chop_scale: 0.1,
                foam_width_meters: 0.0,
                caustic_strength: 0.0,
                ..pool
            },
        }
    }
}
