//! The sections of a map's `lighting`.

use crate::Color;

crate::component! {
    /// The dome of light around the map.
    "lighting.sky" => pub struct Sky {
        /// One colour all round. Without it the sky is a daylight gradient.
        color: Option<Color> = None,
        /// A multiplier on the sky's radiance.
        #[range(0.0..)]
        intensity: f32 = 1.0,
    }
}

crate::component! {
    /// How bright the picture is.
    "lighting.exposure" => pub struct Exposure {
        /// Each stop doubles the light before tone mapping.
        #[range(-20.0..=20.0)]
        stops: f32 = 0.0,
    }
}

crate::component! {
    /// What a bake of this map makes.
    "lighting.lightmap" => pub struct Lightmap {
        /// Whether the map has a lightmap.
        enabled: bool = false,
        /// Texels to the metre.
        #[range(0.01..=1024.0)]
        texel_density: f32 = 8.0,
        /// Paths traced from each texel.
        #[range(1.0..=1_048_576.0)]
        samples: u32 = 256,
        /// The most times that light bounces.
        #[range(0.0..=1024.0)]
        bounces: u32 = 8,
    }
}
