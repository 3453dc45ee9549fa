//! The zones' fields on the device. A tile is sent when it is near a patch in view and has changed.

use dh_geometry::water::{Field, TILE, Texel, Tile};
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::mesh::{WaterPatch, tiles_under};
use crate::gpu::{Gpu, image};

/// Texels past a patch that its vertices read.
const MARGIN: f32 = 20.0;

pub(super) struct FieldImage {
    pub(super) view: wgpu::TextureView,
    pub(super) tiles: UVec2,
    /// Each tile's stamp when it was sent, and whether it had any water.
    sent: Vec<(u64, bool)>,
}

impl FieldImage {
    /// All dry.
    pub(super) fn new(gpu: &Gpu, tiles: UVec2) -> Self {
        let mut descriptor = image("water field", tiles * TILE, TextureFormat::Rgba32Uint);
        descriptor.usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        Self {
            view: gpu.texture(&descriptor),
            tiles,
            sent: vec![(0, false); tiles.element_product() as usize],
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.sent.len() * size_of::<Tile>()) as u64
    }

    /// Returns how many tiles were sent.
    pub(super) fn follow(&mut self, gpu: &Gpu, field: &Field, patches: &[WaterPatch]) -> u32 {
        let grid = field.grid();
        let margin = MARGIN * grid.metres_per_texel();
        let tiles = (patches.iter()).flat_map(|it| tiles_under(&grid, it.area.grown(margin)));
        let mut written = 0;
        for tile in tiles {
            let sent = &mut self.sent[(tile.y * self.tiles.x + tile.x) as usize];
            if sent.0 == field.stamp(tile) {
                continue;
            }
            let texels = field.tile(tile);
            let (_, was_wet) = std::mem::replace(sent, (field.stamp(tile), texels.is_some()));
            if was_wet || texels.is_some() {
                self.write(gpu, tile, texels.unwrap_or(&[Texel::default(); _]));
                written += 1;
            }
        }
        written
    }

    fn write(&self, gpu: &Gpu, tile: UVec2, texels: &Tile) {
        let mut place = self.view.texture().as_image_copy();
        (place.origin.x, place.origin.y) = (tile * TILE).into();
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(TILE * size_of::<Texel>() as u32),
            ..Default::default()
        };
        let size = wgpu::Extent3d {
            width: TILE,
            height: TILE,
            depth_or_array_layers: 1,
        };
        (gpu.queue).write_texture(place, bytemuck::cast_slice(texels), layout, size);
    }
}
