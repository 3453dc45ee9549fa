//! Textures on the device, kept across a Build when their content is the same.

use dh_content::{Assets, Barcode, Digest, LoadError, Texture, TextureFormat};
use glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::TextureView;

use crate::gpu::{Gpu, image};

pub(super) struct Textures {
    current: FxHashMap<Digest, TextureView>,
    /// Those of the last library, until the new one has taken what it shares with it.
    retired: FxHashMap<Digest, TextureView>,
    pub(super) white: TextureView,
    /// Magenta and black squares, for what could not be loaded.
    pub(super) placeholder: TextureView,
}

impl Textures {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            current: FxHashMap::default(),
            retired: FxHashMap::default(),
            white: upload(gpu, &white()),
            placeholder: upload(gpu, &Texture::placeholder()),
        }
    }

    pub(super) fn load(
        &mut self,
        gpu: &Gpu,
        assets: &Assets,
        barcode: &Barcode,
    ) -> Result<TextureView, LoadError> {
        let missing = || LoadError::Missing(barcode.clone());
        let digest = assets.fingerprint(barcode).ok_or_else(missing)?;
        let view = match self.current.get(&digest).or(self.retired.get(&digest)) {
            Some(view) => view.clone(),
            None => {
                let texture = assets.texture(barcode)?;
                if texture.format == TextureFormat::Rgbe8 {
                    return Err(LoadError::WrongKind(barcode.clone(), "material's picture"));
                }
                if first_level(gpu, &texture) == texture.levels.len() as u32 {
                    let cause = "it is larger than this device's largest texture";
                    return Err(LoadError::Damaged(barcode.clone(), cause.into()));
                }
                upload(gpu, &texture)
            }
        };
        self.current.insert(digest, view.clone());
        Ok(view)
    }

    pub(super) fn retire(&mut self) {
        self.retired = std::mem::take(&mut self.current);
    }

    /// Takes a texture back from the retired ones.
    pub(super) fn keep(&mut self, digest: &Digest) {
        self.current.extend(self.retired.remove_entry(digest));
    }

    pub(super) fn drop_retired(&mut self) {
        self.retired.clear();
    }
}

fn white() -> Texture {
    Texture {
        width: 1,
        height: 1,
        format: TextureFormat::Rgba8Srgb,
        levels: vec![vec![u8::MAX; 4]],
    }
}

/// The largest level that the device can hold.
pub(crate) fn first_level(gpu: &Gpu, texture: &Texture) -> u32 {
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let too_large = |&level: &u32| UVec2::from(texture.level_size(level)).max_element() > limit;
    let levels = 0..texture.levels.len() as u32;
    levels.take_while(too_large).count() as u32
}

/// Blocks go up as they are, unless the device cannot sample them.
pub(crate) fn upload(gpu: &Gpu, texture: &Texture) -> TextureView {
    let first = first_level(gpu, texture);
    let levels = &texture.levels[first as usize..];
    let (width, height) = texture.level_size(first);
    let features = gpu.device.features();
    let is_kept = features.contains(wgpu::Features::TEXTURE_COMPRESSION_BC)
        && width.is_multiple_of(4)
        && height.is_multiple_of(4);
    let stored = match is_kept {
        true => texture.format,
        false => texture.format.decoded(),
    };
    let format = match stored {
        TextureFormat::Rgba8Srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
        TextureFormat::Rgba8 | TextureFormat::Rgbe8 => wgpu::TextureFormat::Rgba8Unorm,
        TextureFormat::Bc3Srgb => wgpu::TextureFormat::Bc3RgbaUnormSrgb,
        TextureFormat::Bc5 => wgpu::TextureFormat::Bc5RgUnorm,
        TextureFormat::Bc7Srgb => wgpu::TextureFormat::Bc7RgbaUnormSrgb,
        TextureFormat::Bc7 => wgpu::TextureFormat::Bc7RgbaUnorm,
    };
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels.len() as u32,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        ..image("texture", texture.level_size(first).into(), format)
    };
    let view = gpu.texture(&descriptor);
    for (mip_level, bytes) in (0..).zip(levels) {
        let size = descriptor
            .size
            .mip_level_size(mip_level, descriptor.dimension)
            .physical_size(format);
        let bytes = match is_kept {
            true => bytes.into(),
            false => texture.texels(first + mip_level),
        };
        let destination = wgpu::TexelCopyTextureInfo {
            mip_level,
            ..view.texture().as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stored.level_bytes((size.width, 1)) as u32),
            ..Default::default()
        };
        gpu.queue.write_texture(destination, &bytes, layout, size);
    }
    view
}
