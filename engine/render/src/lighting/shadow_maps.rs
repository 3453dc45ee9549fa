//! An array of depth images, each redrawn only when what it shows has changed.

use dh_geometry::Aabb;
use glam::UVec2;

use crate::gpu::{DEPTH_FORMAT, Gpu, image};
use crate::viewpoint::Viewpoint;

struct Layer {
    view: wgpu::TextureView,
    /// Where its content was drawn from, while that content still holds.
    drawn: Option<Viewpoint>,
}

/// A layer or a tile that has to be drawn in this frame.
pub(crate) struct ShadowJob {
    pub(crate) viewpoint: Viewpoint,
    pub(crate) view: wgpu::TextureView,
    /// Where a tile lies in its atlas. Without it, the whole view is drawn.
    pub(crate) corner: Option<UVec2>,
    pub(crate) size: UVec2,
}

pub(super) struct ShadowMaps {
    pub(super) array: wgpu::TextureView,
    layers: Vec<Layer>,
    side: u32,
}

impl ShadowMaps {
    /// With no layers, it is one texel for a shader to bind.
    pub(super) fn new(gpu: &Gpu, side: u32, count: u32) -> Self {
        let size = UVec2::splat(if count == 0 { 1 } else { side });
        let mut descriptor = image("shadow maps", size, DEPTH_FORMAT);
        descriptor.size.depth_or_array_layers = count.max(1);
        let texture = gpu.device.create_texture(&descriptor);
        let layer = |base_array_layer| Layer {
            view: texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            }),
            drawn: None,
        };
        Self {
            layers: (0..count).map(layer).collect(),
            array: texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2Array),
                ..Default::default()
            }),
            side,
        }
    }

    pub(super) fn reserve(&mut self, gpu: &Gpu, count: usize) {
        if count > self.layers.len() {
            *self = Self::new(gpu, self.side, count as u32);
        }
    }

    /// Forgets the layers that show any of these regions.
    pub(super) fn disturb(&mut self, regions: &[Aabb]) {
        for layer in &mut self.layers {
            (layer.drawn).take_if(|drawn| regions.iter().any(|region| drawn.sees(region)));
        }
    }

    /// The work, if any, that makes a layer show this viewpoint.
    pub(super) fn show(&mut self, index: usize, viewpoint: Viewpoint) -> Option<ShadowJob> {
        let layer = &mut self.layers[index];
        (layer.drawn.replace(viewpoint) != Some(viewpoint)).then(|| ShadowJob {
            viewpoint,
            view: layer.view.clone(),
            corner: None,
            size: UVec2::splat(self.side),
        })
    }
}
