//! The images that a frame is drawn into, kept larger than the picture so that resizing is free.

use std::sync::OnceLock;
use std::time::Instant;

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::Headroom;
use crate::gpu::{DEPTH_FORMAT, Gpu, SAMPLES, image};

pub(crate) const RADIANCE_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub(crate) const HALF_DEPTH_FORMAT: TextureFormat = TextureFormat::R32Float;
pub(crate) const OCCLUSION_FORMAT: TextureFormat = TextureFormat::Rg16Float;
pub(crate) const MASK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const MASK_ROWS_FORMAT: TextureFormat = TextureFormat::Rgba8Uint;

pub(crate) struct Targets {
    /// The corner that this frame uses.
    pub(crate) size: UVec2,
    pub(crate) capacity: UVec2,
    pub(crate) oversized_since: Option<Instant>,
    pub(crate) depth: TextureView,
    pub(crate) radiance: TextureView,
    pub(crate) half_depth: TextureView,
    pub(crate) occlusion: TextureView,
    pub(crate) occlusion_rows: TextureView,
    pub(crate) bloom: TextureView,
    pub(crate) bloom_rows: TextureView,
    pub(crate) mask_samples: TextureView,
    pub(crate) mask: TextureView,
    pub(crate) mask_rows: TextureView,
    pub(crate) picture: TextureView,
    /// Made when water is first drawn.
    pub(crate) water: OnceLock<crate::water::Images>,
}

impl Targets {
    pub(crate) fn new(gpu: &Gpu, size: UVec2, headroom: &Headroom) -> Self {
        Self::allocate(gpu, size, headroom, true)
    }

    /// The images that only bloom, outlines and the search for occlusion use are one texel each.
    pub(crate) fn without_effects(gpu: &Gpu, size: UVec2, headroom: &Headroom) -> Self {
        Self::allocate(gpu, size, headroom, false)
    }

    fn allocate(gpu: &Gpu, size: UVec2, headroom: &Headroom, has_effects: bool) -> Self {
        let capacity = enlarged(gpu, size, spare(headroom), headroom);
        let effects = if has_effects { capacity } else { UVec2::ONE };
        let full = |label, format| gpu.texture(&image(label, effects, format));
        let half = |label, format| gpu.texture(&image(label, (effects + 1) / 2, format));
        let quarter = |label| gpu.texture(&image(label, (effects + 3) / 4, RADIANCE_FORMAT));
        let multisampled = |label, size, format| {
            let mut samples = image(label, size, format);
            samples.sample_count = SAMPLES;
            // Water starts from a copy of the depth.
            (samples.usage).set(TextureUsages::COPY_SRC, format == DEPTH_FORMAT);
            gpu.texture(&samples)
        };
        let mut picture = image("picture", capacity, PICTURE_FORMAT);
        picture.usage |= TextureUsages::COPY_SRC;
        Self {
            size,
            capacity,
            oversized_since: None,
            depth: multisampled("depth", capacity, DEPTH_FORMAT),
            radiance: multisampled("radiance", capacity, RADIANCE_FORMAT),
            half_depth: half("half depth", HALF_DEPTH_FORMAT),
            occlusion: gpu.texture(&image("occlusion", (capacity + 1) / 2, OCCLUSION_FORMAT)),
            occlusion_rows: half("occlusion rows", OCCLUSION_FORMAT),
            bloom: quarter("bloom"),
            bloom_rows: quarter("bloom rows"),
            mask_samples: multisampled("outline samples", effects, MASK_FORMAT),
            mask: full("outline mask", MASK_FORMAT),
            mask_rows: full("outline rows", MASK_ROWS_FORMAT),
            picture: gpu.texture(&picture),
            water: OnceLock::new(),
        }
    }

    /// Takes on a new size, or says that these targets are no longer the ones to use.
    ///
    /// Growing cannot wait. Shrinking waits until the size has stood still.
    pub(crate) fn resize(&mut self, gpu: &Gpu, size: UVec2, headroom: &Headroom) -> bool {
        let slack = headroom.shrink_slack.min(4.0).max(spare(headroom));
        let largest = enlarged(gpu, size, slack, headroom);
        let oversized = self.capacity.cmpgt(largest).any();
        let since = self.oversized_since.filter(|_| size == self.size);
        self.oversized_since = oversized.then(|| since.unwrap_or_else(Instant::now));
        self.size = size;
        let settled = |since: Instant| since.elapsed() >= headroom.settle;
        size.cmple(self.capacity).all() && !self.oversized_since.is_some_and(settled)
    }
}

fn spare(headroom: &Headroom) -> f32 {
    headroom.spare.clamp(0.0, 2.0)
}

fn enlarged(gpu: &Gpu, size: UVec2, fraction: f32, headroom: &Headroom) -> UVec2 {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    size.map(|side| {
        let roomy = side + (side as f32 * fraction).ceil() as u32;
        roomy
            .next_multiple_of(headroom.quantum.clamp(1, limit))
            .min(limit)
    })
}
