//! Materials on the device, and the traits by which their draws are sorted.

use std::ops::Index;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use dh_content::{
    AlphaMode, Assets, Barcode, Color, Digest, Fields, Material, RenderFace, Shader,
    TextureMapping, UvSet, Wrap,
};
use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, TextureView};

use super::textures::Textures;
use crate::gpu::{Gpu, buffer_binding, texture_binding};

pub(crate) type MaterialId = usize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Alpha {
    Opaque,
    Cutout,
    Blend,
}

/// The sides of a triangle that are drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Faces {
    Front,
    Back,
    Both,
}

impl Faces {
    pub(crate) fn culled(self) -> Option<wgpu::Face> {
        match self {
            Self::Front => Some(wgpu::Face::Back),
            Self::Back => Some(wgpu::Face::Front),
            Self::Both => None,
        }
    }
}

/// The textures that a shader reads. Each step includes those before it, which bounds the variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Maps {
    None,
    Color,
    /// Normal and metallic-roughness.
    Detail,
    /// Occlusion and emission.
    All,
    /// Each by coordinates of its own.
    Apart,
}

/// What chooses a material's pipelines. In this order, draws that can share a call are neighbours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Traits {
    pub(crate) alpha: Alpha,
    pub(crate) blocks_sun: bool,
    pub(crate) blocks_lamps: bool,
    pub(crate) faces: Faces,
    pub(crate) maps: Maps,
}

impl Traits {
    fn new(material: &Material, maps: Maps) -> Self {
        // An unlit surface is a painted sky more often than not, and what glows all over is a bulb.
        let lit = material.shader != Shader::Unlit;
        let glows = emission(material) != Vec3::ZERO && material.textures.emissive.is_none();
        Self {
            alpha: match material.alpha_mode {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Cutout => Alpha::Cutout,
                AlphaMode::Blend => Alpha::Blend,
            },
            blocks_sun: lit,
            blocks_lamps: lit && !glows,
            faces: match material.render_face {
                RenderFace::Front => Faces::Front,
                RenderFace::Back => Faces::Back,
                RenderFace::Both => Faces::Both,
            },
            maps,
        }
    }
}

fn emission(material: &Material) -> Vec3 {
    material.emissive.linear() * material.emissive_intensity
}

/// `Material` in `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Numbers {
    tint: Vec4,
    emission: Vec3,
    cutoff: f32,
    roughness: f32,
    metallic: f32,
    normal_strength: f32,
    unlit: f32,
    occlusion_strength: f32,
    padding: [f32; 3],
    mappings: [Mapping; 5],
}

/// `Mapping` in `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
struct Mapping {
    row_u: Vec3,
    second_set: f32,
    row_v: Vec3,
    padding: f32,
}

impl Mapping {
    fn new(mapping: TextureMapping) -> Self {
        let (sine, cosine) = mapping.uv_rotation.to_radians().sin_cos();
        let (scale, offset) = (mapping.uv_scale, mapping.uv_offset);
        Self {
            row_u: (Vec2::new(cosine, sine) * scale).extend(offset.x),
            second_set: f32::from(mapping.uv_set == UvSet::Second),
            row_v: (Vec2::new(-sine, cosine) * scale).extend(offset.y),
            padding: 0.0,
        }
    }
}

impl Numbers {
    fn new(material: &Material, has_normal_map: bool) -> Self {
        Self {
            tint: material.tint.linear().extend(material.opacity),
            emission: emission(material),
            cutoff: material.alpha_cutoff,
            roughness: material.roughness,
            metallic: material.metallic,
            normal_strength: material.normal_scale * f32::from(has_normal_map),
            unlit: f32::from(material.shader == Shader::Unlit),
            occlusion_strength: material.occlusion_strength,
            padding: [0.0; 3],
            mappings: material.texture_mappings().map(Mapping::new),
        }
    }
}

pub(crate) struct LoadedMaterial {
    pub(crate) traits: Traits,
    pub(crate) group: wgpu::BindGroup,
}

/// Base colour, normal, metallic-roughness, occlusion and emission, as the shader binds them.
type Pictures = [Option<TextureView>; 5];

/// What a material was loaded from.
#[derive(Default)]
struct Stamp {
    /// Empty if it could not be loaded.
    lineage: Vec<Arc<Fields>>,
    pictures: Vec<(Barcode, Option<Digest>)>,
}

impl Stamp {
    fn new(assets: &Assets, barcode: Option<&Barcode>) -> Self {
        let Some(material) = barcode.and_then(|barcode| assets.material(barcode).ok()) else {
            return Self::default();
        };
        let stamped = |(picture, _): (&Barcode, _)| (picture.clone(), assets.fingerprint(picture));
        Self {
            lineage: (barcode.and_then(|barcode| assets.lineage(barcode).ok())).unwrap_or_default(),
            pictures: material.pictures().map(stamped).collect(),
        }
    }

    /// One that is gone stays as it was.
    fn is_outdated(&self, assets: &Assets, barcode: &Barcode) -> bool {
        let is_replaced = |(picture, digest): &(Barcode, _)| assets.fingerprint(picture) != *digest;
        (assets.lineage(barcode))
            .is_ok_and(|now| now != self.lineage || self.pictures.iter().any(is_replaced))
    }
}

fn picture_barcodes(material: &Material) -> [Option<&Barcode>; 5] {
    let named = &material.textures;
    let barcodes = [
        &named.base_color,
        &named.normal,
        &named.metallic_roughness,
        &named.occlusion,
        &named.emissive,
    ];
    barcodes.map(Option::as_ref)
}

const WRAPS: [wgpu::AddressMode; 3] = [
    wgpu::AddressMode::Repeat,
    wgpu::AddressMode::ClampToEdge,
    wgpu::AddressMode::MirrorRepeat,
];

pub(crate) struct Materials {
    pub(crate) layout: wgpu::BindGroupLayout,
    /// By the wrap of U and then of V, each in the order of [`WRAPS`].
    samplers: [[wgpu::Sampler; 3]; 3],
    pub(super) textures: Textures,
    loaded: Vec<LoadedMaterial>,
    ids: FxHashMap<Option<Barcode>, (MaterialId, Stamp)>,
}

impl Materials {
    pub(super) fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        let texture = texture_binding(
            wgpu::TextureSampleType::Float { filterable: true },
            wgpu::TextureViewDimension::D2,
        );
        let mut bindings = [texture; 11];
        bindings[0] = buffer_binding(wgpu::BufferBindingType::Uniform);
        bindings[6..].fill(wgpu::BindingType::Sampler(
            wgpu::SamplerBindingType::Filtering,
        ));
        let sampler = |address_mode_u, address_mode_v| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp: anisotropy,
                ..Default::default()
            })
        };
        Self {
            layout: gpu.group_layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &bindings),
            samplers: WRAPS.map(|u| WRAPS.map(|v| sampler(u, v))),
            textures: Textures::new(gpu),
            loaded: Vec::new(),
            ids: FxHashMap::default(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.loaded.clear();
        self.ids.clear();
        self.textures.retire();
    }

    /// Loads again, under the same ids, those that have changed, and says if there were any.
    pub(super) fn revise(&mut self, gpu: &Gpu, assets: &Assets) -> bool {
        let (mut ids, mut any) = (std::mem::take(&mut self.ids), false);
        self.textures.retire();
        for (barcode, (id, known)) in &mut ids {
            if (barcode.as_ref()).is_some_and(|it| known.is_outdated(assets, it)) {
                self.loaded[*id] = self.load(gpu, assets, barcode.as_ref());
                (*known, any) = (Stamp::new(assets, barcode.as_ref()), true);
            }
            let digests = known.pictures.iter().filter_map(|(_, it)| it.as_ref());
            digests.for_each(|it| self.textures.keep(it));
        }
        self.ids = ids;
        any
    }

    /// Without a barcode, a plain grey. One that cannot be loaded is a marked placeholder.
    pub(super) fn id(
        &mut self,
        gpu: &Gpu,
        assets: &Assets,
        barcode: Option<&Barcode>,
    ) -> MaterialId {
        let key = barcode.cloned();
        if let Some(&(id, _)) = self.ids.get(&key) {
            return id;
        }
        let (id, loaded) = (self.loaded.len(), self.load(gpu, assets, barcode));
        self.loaded.push(loaded);
        self.ids.insert(key, (id, Stamp::new(assets, barcode)));
        id
    }

    fn load(&mut self, gpu: &Gpu, assets: &Assets, barcode: Option<&Barcode>) -> LoadedMaterial {
        let figure = barcode.and_then(dh_world::figure_material).map(Ok);
        match figure.or_else(|| barcode.map(|barcode| assets.material(barcode))) {
            Some(Ok(material)) => {
                let pictures = self.pictures(gpu, assets, &material);
                self.bind(gpu, &material, pictures)
            }
            Some(Err(error)) => {
                log::warn!("{error}; a placeholder is drawn");
                let marked = Some(self.textures.placeholder.clone());
                self.bind(gpu, &Material::default(), [marked, None, None, None, None])
            }
            None => {
                let plain = Material {
                    tint: Color::new(0.72, 0.72, 0.72),
                    ..Material::default()
                };
                self.bind(gpu, &plain, Pictures::default())
            }
        }
    }

    /// If any of them is missing, the base colour is the placeholder.
    fn pictures(&mut self, gpu: &Gpu, assets: &Assets, material: &Material) -> Pictures {
        let mut missing = false;
        let mut pictures = picture_barcodes(material).map(|barcode| {
            let loaded = self.textures.load(gpu, assets, barcode?);
            missing |= loaded.is_err();
            loaded
                .inspect_err(|error| log::warn!("{error}; a placeholder is drawn"))
                .ok()
        });
        if missing {
            pictures[0] = Some(self.textures.placeholder.clone());
        }
        pictures
    }

    fn bind(&self, gpu: &Gpu, material: &Material, pictures: Pictures) -> LoadedMaterial {
        let values = Numbers::new(material, pictures[1].is_some());
        let apart = values.mappings.iter().any(|it| *it != values.mappings[0]);
        let maps = match pictures.iter().rposition(Option::is_some) {
            Some(1..) if apart => Maps::Apart,
            None => Maps::None,
            Some(0) => Maps::Color,
            Some(1 | 2) => Maps::Detail,
            Some(_) => Maps::All,
        };
        let usage = wgpu::BufferUsages::UNIFORM;
        let numbers = gpu.buffer("material", size_of::<Numbers>(), usage);
        gpu.write(&numbers, 0, &[values]);
        let picture = |index: usize| {
            BindingResource::TextureView(pictures[index].as_ref().unwrap_or(&self.textures.white))
        };
        let mappings = material.texture_mappings();
        let sampler = |index: usize| {
            let [u, v] = [mappings[index].wrap_u, mappings[index].wrap_v].map(|wrap| match wrap {
                Wrap::Repeat => 0,
                Wrap::Clamp => 1,
                Wrap::Mirror => 2,
            });
            BindingResource::Sampler(&self.samplers[u][v])
        };
        let resources: [_; 11] = std::array::from_fn(|binding| {
            let resource = match binding {
                0 => numbers.as_entire_binding(),
                1..6 => picture(binding - 1),
                _ => sampler(binding - 6),
            };
            (binding as u32, resource)
        });
        LoadedMaterial {
            traits: Traits::new(material, maps),
            group: gpu.group(&self.layout, resources),
        }
    }
}

impl Index<MaterialId> for Materials {
    type Output = LoadedMaterial;

    fn index(&self, id: MaterialId) -> &LoadedMaterial {
        &self.loaded[id]
    }
}
