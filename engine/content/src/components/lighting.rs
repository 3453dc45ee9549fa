//! The sections of a map's `lighting`.

use glam::Vec3;

use crate::{Barcode, Color};

crate::component! {
    /// The dome of light around the map.
    "lighting.sky" => pub struct Sky {
        /// One colour all round. Without it the sky is a daylight gradient.
        color: Option<Color> = None,
        /// A multiplier on the sky's radiance.
        #[range(0.0..)]
        intensity: f32 = 1.0,
        /// An equirectangular picture, best a Radiance `.hdr`. It takes the place of the colour.
        #[takes(Texture)]
        texture: Option<Barcode> = None,
        /// Degrees by which the picture is turned about Y.
        #[unit("°")]
        rotation: f32 = 0.0,
    }
}

impl Sky {
    /// The linear irradiance from a daylight sky's own sun, at an intensity of 1.
    pub const SUNLIGHT: Vec3 = Vec3::new(3.2, 0.93 * 3.2, 0.8 * 3.2);

    /// The unit vector toward that sun.
    pub fn toward_sun() -> Vec3 {
        Vec3::new(0.6, 0.72, 0.28).normalize()
    }
}

crate::component! {
    /// Haze that hides what is far away.
    "lighting.fog" => pub struct Fog {
        /// Whether the map has fog.
        enabled: bool = false,
        /// What distant things fade to.
        color: Color = Color::new(0.75, 0.8, 0.85),
        /// A multiplier on the colour's radiance.
        #[range(0.0..)]
        intensity: f32 = 1.0,
        /// The share of light lost in each metre. At 0.02, half is left after 35 m.
        #[range(0.0..=100.0)]
        density: f32 = 0.02,
        /// Metres of clear air in front of the eye.
        #[range(0.0..)]
        #[unit("m")]
        start: f32 = 0.0,
        /// The height at which the fog has its stated density.
        #[unit("m")]
        height: f32 = 0.0,
        /// How fast it thins with each metre upwards. At 0 it is the same everywhere, and hides the sky.
        #[range(0.0..=100.0)]
        height_falloff: f32 = 0.1,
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

crate::choice! {
    /// Where a map's lightmap came from.
    pub enum LightmapOrigin {
        /// A bake, which the next one replaces.
        Baked = "baked",
        /// Another program. No bake replaces it.
        Imported = "imported",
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
        /// Whether suns belong in the bake: a daylight sky's own, and directional lights that are not realtime.
        bake_sun: bool = true,
        /// Whether the sky belongs in the bake.
        bake_ambient: bool = true,
        /// Whether the noise is filtered out.
        denoise: bool = true,
        /// Texels between two charts.
        #[range(0.0..=32.0)]
        padding: u32 = 2,
        /// Texels along a page's side, rounded up to a power of two. A small map gets a smaller page, and a long chart a larger one.
        #[range(64.0..=8192.0)]
        page_size: u32 = 2048,
        /// Whether it was baked here, or imported. A bake refuses to replace an imported one.
        origin: LightmapOrigin = LightmapOrigin::Baked,
    }
}

crate::component! {
    /// What the map's light probe volumes have in common.
    "lighting.giVolume" => pub struct GiVolume {
        /// Metres from one probe to the next, in a volume that states no spacing of its own.
        #[range(0.05..=1000.0)]
        #[unit("m")]
        probe_spacing: f32 = 2.0,
    }
}
