//! What is traded between the picture and the time that it takes.

/// The settings that a renderer is made with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quality {
    /// Texels along a side of each of the sun's four cascades.
    pub sun_shadow_size: u32,
    /// Texels along a side of each of a lamp's six shadow tiles, at most. A power of two.
    pub lamp_shadow_size: u32,
    /// The lamps' atlas has room for six tiles of this side, or for more that are smaller. A power of two.
    pub lamp_atlas_size: u32,
    /// How many point and spot lights cast shadows at once: up to one for each 32 × 32 of the atlas.
    pub shadowed_lamps: u32,
    /// Filters shadows with nine taps, not four.
    pub wide_shadow_filter: bool,
    /// Texture samples taken across a slanted surface, from 1 to 16.
    pub anisotropy: u16,
    /// A cell of terrain is at least this many times as far off as it is wide, from 32 to 256.
    pub terrain_detail: u32,
    /// Steps that water takes over the picture, to find what it mirrors. At 0 it mirrors only the sky and probes.
    pub water_mirror_steps: u16,
    /// Compiles a shader for each set of features in use. Frames are much quicker on an adapter
    /// that runs both sides of every branch, but the first use of a feature stalls one.
    pub specialised_shaders: bool,
}

impl Quality {
    /// For a GPU.
    pub const HARDWARE: Self = Self {
        sun_shadow_size: 2048,
        lamp_shadow_size: 1024,
        lamp_atlas_size: 2048,
        shadowed_lamps: 128,
        wide_shadow_filter: true,
        anisotropy: 16,
        terrain_detail: 96,
        water_mirror_steps: 48,
        specialised_shaders: false,
    };

    /// For an adapter that runs on the processor.
    pub const SOFTWARE: Self = Self {
        sun_shadow_size: 1536,
        lamp_shadow_size: 256,
        lamp_atlas_size: 1024,
        shadowed_lamps: 24,
        wide_shadow_filter: false,
        anisotropy: 1,
        terrain_detail: 48,
        water_mirror_steps: 20,
        specialised_shaders: true,
    };

    /// Whichever of the two suits the device.
    pub(crate) fn for_device(device: &wgpu::Device) -> Self {
        match device.adapter_info().device_type {
            wgpu::DeviceType::Cpu => Self::SOFTWARE,
            _ => Self::HARDWARE,
        }
    }

    /// Holds each setting to what the device can do.
    pub(crate) fn within(self, limits: &wgpu::Limits) -> Self {
        let side = |size: u32| size.clamp(256, limits.max_texture_dimension_2d);
        let power = |size: u32, most: u32| 1 << size.min(most).max(64).ilog2();
        let atlas: u32 = power(self.lamp_atlas_size, limits.max_texture_dimension_2d / 3);
        Self {
            sun_shadow_size: side(self.sun_shadow_size),
            lamp_shadow_size: power(self.lamp_shadow_size, atlas),
            lamp_atlas_size: atlas,
            shadowed_lamps: self.shadowed_lamps.min((atlas / 32).pow(2)),
            anisotropy: self.anisotropy.clamp(1, 16),
            terrain_detail: self.terrain_detail.clamp(32, 256),
            ..self
        }
    }
}
