//! A lightmap's pages on the device: a layer for each page in each of its sets.

use std::sync::Arc;

use dh_content::bake::{BakedLightmap, ChartRect, Page};
use dh_world::Scene;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::sets::current_set;
use super::{most_in_storage, storage};
use crate::gpu::{Gpu, image};

pub(super) struct Pages {
    pub(super) irradiance: wgpu::TextureView,
    pub(super) direction: wgpu::TextureView,
    /// For each page, the layer of its zone's current set.
    pub(super) layers: wgpu::Buffer,
    /// What that buffer holds.
    current: Vec<u32>,
    bound: Option<Arc<BakedLightmap>>,
    /// Whether the device could hold the one that is bound.
    fits: bool,
}

impl Pages {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self::blank(gpu, 1, 1)
    }

    fn blank(gpu: &Gpu, side: u32, layers: u32) -> Self {
        let array = |label, format| {
            let mut descriptor = image(label, UVec2::splat(side), format);
            descriptor.size.depth_or_array_layers = layers;
            descriptor.usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let texture = gpu.device.create_texture(&descriptor);
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2Array),
                ..Default::default()
            })
        };
        Self {
            irradiance: array("lightmap", TextureFormat::Rgb9e5Ufloat),
            direction: array("lightmap directions", TextureFormat::Rgba8Snorm),
            layers: storage::<u32>(gpu, "lightmap layers", layers as usize),
            current: Vec::new(),
            bound: None,
            fits: false,
        }
    }

    pub(super) fn shown(&self) -> Option<&Arc<BakedLightmap>> {
        self.bound.as_ref().filter(|_| self.fits)
    }

    /// If this is another lightmap than before, sends the layers that differ and says how many did.
    pub(super) fn show(&mut self, gpu: &Gpu, lightmap: Option<&Arc<BakedLightmap>>) -> Option<u32> {
        if self.bound.as_ref().map(Arc::as_ptr) == lightmap.map(Arc::as_ptr) {
            return None;
        }
        let fitting = lightmap.filter(|it| fits(gpu, it));
        let mut before = self.shown().cloned();
        let shape = fitting.map(|it| shape_of(it));
        if shape != before.as_deref().map(shape_of) {
            let (side, layers) = shape.unwrap_or((1, 1));
            (*self, before) = (Self::blank(gpu, side, layers), None);
        }
        (self.bound, self.fits) = (lightmap.cloned(), fitting.is_some());
        self.current.clear();

        let mut held = before.iter().flat_map(|it| layers_of(it));
        let mut written = 0;
        for (layer, page) in (0..).zip(fitting.iter().flat_map(|it| layers_of(it))) {
            if held.next() != Some(page) {
                let (light, direction) = (&page.irradiance, &page.direction);
                write(gpu, &self.irradiance, layer, bytemuck::cast_slice(light));
                write(gpu, &self.direction, layer, bytemuck::cast_slice(direction));
                written += 1;
            }
        }
        Some(written)
    }

    /// Points each page at the layer of its zone's current set.
    pub(super) fn switch(&mut self, gpu: &Gpu, scene: &Scene) {
        let Some(lightmap) = self.bound.as_ref().filter(|_| self.fits) else {
            return;
        };
        self.current.resize(lightmap.pages.len(), u32::MAX);
        let (mut first, mut differs) = (0, false);
        let pages = lightmap.pages.iter().zip(&lightmap.layout.pages);
        for ((sets, zone), current) in pages.zip(&mut self.current) {
            let layer = (first + current_set(scene, zone.as_ref(), sets.len())) as u32;
            differs |= std::mem::replace(current, layer) != layer;
            first += sets.len().max(1);
        }
        if differs {
            gpu.write(&self.layers, 0, &self.current);
        }
    }
}

/// A page that a running bake has not come to yet is black.
fn layers_of(lightmap: &BakedLightmap) -> impl Iterator<Item = &Page> {
    static BLACK: Page = Page {
        irradiance: Vec::new(),
        direction: Vec::new(),
    };
    (lightmap.pages.iter()).flat_map(|sets| sets.iter().chain(sets.is_empty().then_some(&BLACK)))
}

/// The side and the number of layers.
fn shape_of(lightmap: &BakedLightmap) -> (u32, u32) {
    let layers = layers_of(lightmap).count() as u32;
    (lightmap.layout.side.max(1), layers.max(1))
}

fn fits(gpu: &Gpu, lightmap: &BakedLightmap) -> bool {
    let (limits, (side, layers)) = (gpu.device.limits(), shape_of(lightmap));
    let most_side = limits.max_texture_dimension_2d;
    let (most_layers, most_charts) = (
        limits.max_texture_array_layers,
        most_in_storage::<ChartRect>(gpu),
    );
    let charts = lightmap.layout.rects.len();
    let fits = side <= most_side && layers <= most_layers && charts <= most_charts;
    if !fits {
        log::warn!(
            "the lightmap is not drawn: it has {charts} charts on {layers} pages of {side}², and this \
             device holds {most_charts} on {most_layers} of {most_side}². Bake at a lower texelDensity"
        );
    }
    fits
}

/// Texels of four bytes. Any other number of them than fills the layer clears it.
fn write(gpu: &Gpu, array: &wgpu::TextureView, layer: u32, texels: &[u8]) {
    let texture = array.texture();
    let side = texture.width();
    let length = side as usize * side as usize * 4;
    let zeros;
    let texels = if texels.len() == length {
        texels
    } else {
        zeros = vec![0; length];
        &zeros
    };
    let mut target = texture.as_image_copy();
    target.origin.z = layer;
    let rows = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(side * 4),
        ..Default::default()
    };
    let size = wgpu::Extent3d {
        depth_or_array_layers: 1,
        ..texture.size()
    };
    gpu.queue.write_texture(target, texels, rows, size);
}
