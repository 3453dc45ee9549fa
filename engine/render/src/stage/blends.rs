//! The material of a terrain, which blends those of its four layers.

use bytemuck::{Pod, Zeroable};
use dh_content::{Assets, Barcode, Material};
use wgpu::{BindingResource, TextureView};

use super::materials::{BINDINGS, LoadedMaterial, MaterialId, Materials, PICTURES, SAMPLERS};
use super::numbers::Numbers;
use super::traits::{Effects, Maps, Traits};
use crate::gpu::Gpu;

/// Each layer's material, and the metres to one repeat of it.
pub(super) type Layers = [(Option<Barcode>, f32); 4];

/// What a terrain takes from a material.
pub(super) struct Coat {
    pub(super) numbers: Numbers,
    /// The base colour, the normal and the metallic-roughness.
    pub(super) pictures: [Option<TextureView>; 3],
    pub(super) is_stochastic: bool,
}

/// A terrain's material, and what that was made from.
pub(super) struct Blend {
    id: MaterialId,
    layers: Layers,
    assets_version: u64,
}

/// `Layers` in `terrain.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LayerNumbers {
    materials: [Numbers; 4],
    tilings: [f32; 4],
}

/// A blend binds what a material does, and then two more pictures and its layers' numbers.
pub(super) fn layout(gpu: &Gpu, plain: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let bindings = [plain, &[plain[1], plain[1], plain[0]]].concat();
    gpu.group_layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &bindings)
}

impl Materials {
    /// Keeps a blend up with its layers. Returns its id, and whether it now needs another pipeline.
    pub(super) fn blend(
        &mut self,
        gpu: &Gpu,
        assets: &Assets,
        layers: Layers,
        kept: &mut Option<Blend>,
    ) -> (MaterialId, bool) {
        let assets_version = assets.version();
        let is_current = |it: &&Blend| it.layers == layers && it.assets_version == assets_version;
        if let Some(current) = kept.as_ref().filter(is_current) {
            return (current.id, false);
        }
        let ids = (layers.each_ref()).map(|(barcode, _)| self.id(gpu, assets, barcode.as_ref()));
        let blended = self.blended(gpu, ids, layers.each_ref().map(|it| it.1));
        let id = (kept.as_ref().map(|it| it.id))
            .or_else(|| self.released.pop())
            .unwrap_or(self.loaded.len());
        let is_other_kind = self.loaded.get(id).map(|it| it.traits) != Some(blended.traits);
        match self.loaded.get_mut(id) {
            Some(loaded) => *loaded = blended,
            None => self.loaded.push(blended),
        }
        *kept = Some(Blend {
            id,
            layers,
            assets_version,
        });
        (id, is_other_kind)
    }

    /// Leaves a blend's id to the next one.
    pub(super) fn release(&mut self, blend: Blend) {
        self.released.push(blend.id);
    }

    fn blended(&self, gpu: &Gpu, ids: [MaterialId; 4], tilings: [f32; 4]) -> LoadedMaterial {
        let coats = ids.map(|id| self[id].coat.as_ref().expect("a layer is no blend"));
        let plain = Material::default();
        let layers = LayerNumbers {
            materials: coats.map(|it| it.numbers),
            tilings,
        };
        let own = uniform(gpu, Numbers::new(&plain, false));
        let layers = uniform(gpu, layers);
        let picture = |index: usize| {
            let picture = coats[index / 3].pictures[index % 3].as_ref();
            BindingResource::TextureView(picture.unwrap_or(&self.textures.white))
        };
        let resources: [_; BINDINGS + 3] = std::array::from_fn(|binding| {
            let resource = match binding {
                0 => own.as_entire_binding(),
                1..=PICTURES => picture(binding - 1),
                _ if binding < BINDINGS => BindingResource::Sampler(&self.samplers[0][0]),
                _ if binding < BINDINGS + 2 => picture(binding - 1 - SAMPLERS),
                _ => layers.as_entire_binding(),
            };
            (binding as u32, resource)
        });
        let last_picture = |coat: &&Coat| coat.pictures.iter().rposition(Option::is_some);
        let maps = match coats.iter().filter_map(last_picture).max() {
            None => Maps::None,
            Some(0) => Maps::Color,
            Some(_) => Maps::Detail,
        };
        let effects = Effects::of_terrain(coats.map(|it| it.is_stochastic));
        let traits = Traits::new(&plain, maps, effects);
        LoadedMaterial::of_blend(traits, gpu.group(&self.blend_layout, resources))
    }
}

fn uniform<T: Pod>(gpu: &Gpu, values: T) -> wgpu::Buffer {
    let buffer = gpu.buffer("terrain", size_of::<T>(), wgpu::BufferUsages::UNIFORM);
    gpu.write(&buffer, 0, &[values]);
    buffer
}
