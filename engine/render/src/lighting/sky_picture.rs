//! The sky's picture on the device, and the patches that its light is gathered into.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use dh_content::{Assets, Barcode, Digest, LoadError, PictureUse, Texture, TextureFormat};
use glam::{UVec2, Vec3, Vec4};

use crate::gpu::{Gpu, image};
use crate::stage::textures::{first_level, upload};

/// Patches round the sky, and from its zenith to its nadir.
const PATCHES: UVec2 = UVec2::new(64, 32);
/// Samples along a side of a patch, at least.
const SAMPLES: u32 = 4;

/// `Patch` in `sky_table.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Patch {
    direction: Vec3,
    solid_angle: f32,
    radiance: Vec4,
}

pub(super) struct SkyPicture {
    pub(super) view: wgpu::TextureView,
    pub(super) patches: wgpu::Buffer,
    /// What was last asked for, so that a failure is told once.
    asked: Option<(Barcode, Option<Digest>)>,
    /// What the view holds.
    pub(super) shown: Option<(Digest, TextureFormat)>,
}

impl SkyPicture {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let size = PATCHES.element_product() as usize * size_of::<Patch>();
        Self {
            view: blank(gpu),
            patches: gpu.buffer("sky patches", size, wgpu::BufferUsages::STORAGE),
            asked: None,
            shown: None,
        }
    }

    pub(super) fn show(&mut self, gpu: &Gpu, assets: &Assets, barcode: Option<Barcode>) {
        let barcode = barcode.map(|picture| assets.texture_for(&picture, PictureUse::Sky));
        let digest = barcode.as_ref().and_then(|it| assets.fingerprint(it));
        let asked = barcode.map(|barcode| (barcode, digest));
        if asked == self.asked {
            return;
        }
        (self.view, self.shown) = (blank(gpu), None);
        if let Some((barcode, _)) = &asked {
            match self.load(gpu, assets, barcode) {
                Ok(format) => self.shown = digest.zip(Some(format)),
                Err(error) => log::warn!("{error}; the sky is drawn without it"),
            }
        }
        self.asked = asked;
    }

    fn load(
        &mut self,
        gpu: &Gpu,
        assets: &Assets,
        barcode: &Barcode,
    ) -> Result<TextureFormat, LoadError> {
        let texture = assets.texture(barcode)?;
        if first_level(gpu, &texture) == texture.levels.len() as u32 {
            let cause = "it is larger than this device's largest texture";
            return Err(LoadError::Damaged(barcode.clone(), cause.into()));
        }
        self.view = upload(gpu, &texture);
        gpu.write(&self.patches, 0, &patches(&texture));
        Ok(texture.format)
    }
}

fn blank(gpu: &Gpu) -> wgpu::TextureView {
    let format = wgpu::TextureFormat::Rgba8Unorm;
    gpu.texture(&image("no sky picture", UVec2::ONE, format))
}

/// The largest level with no side longer than `side`.
fn level_within(texture: &Texture, side: u32) -> Option<u32> {
    (0..texture.levels.len() as u32)
        .find(|&level| UVec2::from(texture.level_size(level)).max_element() <= side)
}

/// Every texel counts, so a sun of one texel gives its light and no more. A patch points at the
/// middle of its light, which keeps that sun in its place.
fn patches(texture: &Texture) -> Vec<Patch> {
    let last = texture.levels.len() as u32 - 1;
    let level = level_within(texture, PATCHES.x * SAMPLES * 2 - 1).unwrap_or(last);
    let size = UVec2::from(texture.level_size(level));
    let texels = texture.texels(level);
    let (texels, _) = texels.as_chunks::<4>();
    // A whole number of samples for each texel.
    let least = PATCHES * SAMPLES;
    let repeats = (least + size - 1) / size;
    let grid = size * repeats;

    let mut patches = vec![Patch::zeroed(); PATCHES.element_product() as usize];
    for y in 0..grid.y {
        let (across, up) = ((y as f32 + 0.5) / grid.y as f32 * PI).sin_cos();
        for x in 0..grid.x {
            let (right, ahead) = (((x as f32 + 0.5) / grid.x as f32 - 0.5) * TAU).sin_cos();
            let texel = texels[(y / repeats.y * size.x + x / repeats.x) as usize];
            let light = texture.format.linear(texel).min(Vec3::splat(1e15)) * across;
            let place = UVec2::new(x, y) * PATCHES / grid;
            let patch = &mut patches[(place.y * PATCHES.x + place.x) as usize];
            let direction = Vec3::new(right * across, up, -ahead * across);
            patch.direction += direction * (light.element_sum() + 1e-9);
            patch.solid_angle += across;
            patch.radiance += light.extend(0.0);
        }
    }
    for patch in &mut patches {
        patch.direction = patch.direction.normalize_or(Vec3::Y);
        patch.radiance /= patch.solid_angle;
    }
    patches
}
