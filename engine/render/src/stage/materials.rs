//! Materials on the device, kept up with their edits.

use std::ops::Index;
use std::sync::Arc;

use dh_content::{
    Assets, Barcode, Digest, Fields, LoadError, Material, MaterialMappings, TextureMapping, Wrap,
};
use rustc_hash::{FxHashMap, FxHashSet};
use wgpu::{BindingResource, TextureView};

use super::blends::{self, Coat};
use super::numbers::Numbers;
use super::textures::Textures;
use super::traits::{Alpha, Effects, Faces, Maps, Traits};
use crate::gpu::{Gpu, buffer_binding, texture_binding};

pub(crate) type MaterialId = usize;

pub(crate) struct LoadedMaterial {
    pub(crate) traits: Traits,
    pub(crate) group: wgpu::BindGroup,
    pub(crate) water: Option<dh_content::Water>,
    /// A blended material casts none.
    shadow: Option<Shadow>,
    /// A terrain's blend has none.
    pub(super) coat: Option<Coat>,
}

impl LoadedMaterial {
    /// No edit changes the shadow of a terrain's material.
    pub(super) fn of_blend(traits: Traits, group: wgpu::BindGroup) -> Self {
        Self {
            traits,
            group,
            water: None,
            shadow: None,
            coat: None,
        }
    }
}

/// All of a material that a shadow map depends on.
#[derive(PartialEq)]
struct Shadow {
    blocks: [bool; 2],
    faces: Faces,
    holes: Option<Holes>,
}

#[derive(PartialEq)]
struct Holes {
    picture: Option<TextureView>,
    mapping: TextureMapping,
    opacity: f32,
    cutoff: f32,
    stochastic: bool,
}

impl Shadow {
    fn new(material: &Material, traits: Traits, pictures: &Pictures) -> Option<Self> {
        let [mapping, ..] = material.texture_mappings();
        let holes = Holes {
            picture: pictures[BASE_COLOR].clone(),
            mapping,
            opacity: material.opacity,
            cutoff: material.alpha_cutoff,
            stochastic: material.stochastic,
        };
        (traits.alpha != Alpha::Blend).then_some(Self {
            blocks: [traits.blocks_sun, traits.blocks_lamps],
            faces: traits.faces,
            holes: (traits.alpha == Alpha::Cutout).then_some(holes),
        })
    }
}

/// What the materials that changed have outdated.
#[derive(Default)]
pub(super) struct Outdated {
    pub(super) order: bool,
    pub(super) shadows: bool,
}

/// As the shader binds them: the five that have a mapping, the height, and the decals.
type Pictures = [Option<TextureView>; PICTURES];
const BASE_COLOR: usize = 0;
const NORMAL: usize = 1;
const HEIGHT: usize = 5;
pub(super) const PICTURES: usize = HEIGHT + 1 + Material::MOST_DECALS;
/// One for each mapping, and the decals'.
pub(super) const SAMPLERS: usize = 6;
pub(super) const BINDINGS: usize = 1 + PICTURES + SAMPLERS;

/// What a material was loaded from.
#[derive(Default)]
struct Stamp {
    /// Empty if it could not be loaded.
    lineage: Vec<Arc<Fields>>,
    pictures: Vec<(Barcode, Option<Digest>)>,
}

impl Stamp {
    fn new(assets: &Assets, barcode: Option<&Barcode>) -> Self {
        let Some(material) = barcode.and_then(|barcode| assets.textured(barcode).ok()) else {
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
        let is_renamed = |now: Material| {
            !(now.pictures().map(|it| it.0)).eq(self.pictures.iter().map(|it| &it.0))
        };
        (assets.lineage(barcode))
            .is_ok_and(|now| now != self.lineage || self.pictures.iter().any(is_replaced))
            || assets.textured(barcode).is_ok_and(is_renamed)
    }
}

fn picture_barcodes(material: &Material) -> [Option<&Barcode>; PICTURES] {
    let named = &material.textures;
    let barcodes = [
        &named.base_color,
        &named.normal,
        &named.metallic_roughness,
        &named.occlusion,
        &named.emissive,
        &named.height,
    ];
    std::array::from_fn(|index| match barcodes.get(index) {
        Some(barcode) => barcode.as_ref(),
        None => material
            .decals
            .get(index - barcodes.len())?
            .texture
            .as_ref(),
    })
}

const WRAPS: [wgpu::AddressMode; 3] = [
    wgpu::AddressMode::Repeat,
    wgpu::AddressMode::ClampToEdge,
    wgpu::AddressMode::MirrorRepeat,
];

pub(crate) struct Materials {
    pub(crate) layout: wgpu::BindGroupLayout,
    pub(crate) blend_layout: wgpu::BindGroupLayout,
    /// By the wrap of U and then of V, each in the order of [`WRAPS`].
    pub(super) samplers: [[wgpu::Sampler; 3]; 3],
    pub(super) textures: Textures,
    pub(super) loaded: Vec<LoadedMaterial>,
    /// The ids of the blends of terrains that have gone.
    pub(super) released: Vec<MaterialId>,
    ids: FxHashMap<Option<Barcode>, (MaterialId, Stamp)>,
    /// The faults that have been logged, since a material is loaded again at each step of a drag.
    reported: FxHashSet<String>,
}

impl Materials {
    pub(super) fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        let texture = texture_binding(
            wgpu::TextureSampleType::Float { filterable: true },
            wgpu::TextureViewDimension::D2,
        );
        let mut bindings = [texture; BINDINGS];
        bindings[0] = buffer_binding(wgpu::BufferBindingType::Uniform);
        bindings[1 + PICTURES..].fill(wgpu::BindingType::Sampler(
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
            blend_layout: blends::layout(gpu, &bindings),
            samplers: WRAPS.map(|u| WRAPS.map(|v| sampler(u, v))),
            textures: Textures::new(gpu),
            loaded: Vec::new(),
            released: Vec::new(),
            ids: FxHashMap::default(),
            reported: FxHashSet::default(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.loaded.clear();
        self.released.clear();
        self.ids.clear();
        self.reported.clear();
        self.textures.retire();
    }

    /// Loads again, under the same ids, those that have changed.
    pub(super) fn revise(&mut self, gpu: &Gpu, assets: &Assets) -> Outdated {
        let (mut ids, mut outdated) = (std::mem::take(&mut self.ids), Outdated::default());
        self.textures.retire();
        for (barcode, (id, known)) in &mut ids {
            if (barcode.as_ref()).is_some_and(|it| known.is_outdated(assets, it)) {
                let loaded = self.load(gpu, assets, barcode.as_ref());
                outdated.order |= loaded.traits != self.loaded[*id].traits;
                outdated.shadows |= loaded.shadow != self.loaded[*id].shadow;
                (self.loaded[*id], *known) = (loaded, Stamp::new(assets, barcode.as_ref()));
            }
            let digests = known.pictures.iter().filter_map(|(_, it)| it.as_ref());
            digests.for_each(|it| self.textures.keep(it));
        }
        self.ids = ids;
        outdated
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
        if let Some(material) = barcode.and_then(dh_content::voxels::material) {
            let mut loaded = self.bind(gpu, &material, Pictures::default());
            (loaded.traits.effects.voxels, loaded.traits.blocks_sun) = (true, true);
            loaded.traits.blocks_lamps = true;
            return loaded;
        }
        let figure = barcode.and_then(dh_world::figure_material).map(Ok);
        match figure.or_else(|| barcode.map(|barcode| assets.textured(barcode))) {
            Some(Ok(material)) => {
                let pictures = self.pictures(gpu, assets, &material);
                self.bind(gpu, &material, pictures)
            }
            Some(Err(error)) => {
                self.report(&error);
                let mut marked = Pictures::default();
                marked[BASE_COLOR] = Some(self.textures.placeholder.clone());
                self.bind(gpu, &Material::default(), marked)
            }
            None => self.bind(gpu, &Material::plain(), Pictures::default()),
        }
    }

    fn report(&mut self, error: &LoadError) {
        // No edit can make an endless line, so the build that let one through has named it.
        let is_named = matches!(error, LoadError::EndlessInheritance(_));
        if !is_named && self.reported.insert(error.to_string()) {
            log::warn!("{error}; a placeholder is drawn");
        }
    }

    /// If any of them is missing, the base colour is the placeholder.
    fn pictures(&mut self, gpu: &Gpu, assets: &Assets, material: &Material) -> Pictures {
        let mut missing = false;
        let mut pictures = picture_barcodes(material).map(|barcode| {
            let loaded = self.textures.load(gpu, assets, barcode?);
            missing |= loaded.is_err();
            loaded.inspect_err(|error| self.report(error)).ok()
        });
        if missing {
            pictures[BASE_COLOR] = Some(self.textures.placeholder.clone());
        }
        pictures
    }

    fn bind(&self, gpu: &Gpu, material: &Material, pictures: Pictures) -> LoadedMaterial {
        let values = Numbers::new(material, pictures[NORMAL].is_some());
        let apart = material.mappings != MaterialMappings::default();
        let maps = match pictures[..HEIGHT].iter().rposition(Option::is_some) {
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
            let wraps = mappings.get(index).map(|it| [it.wrap_u, it.wrap_v]);
            let [u, v] = wraps.unwrap_or([Wrap::Clamp; 2]).map(|wrap| match wrap {
                Wrap::Repeat => 0,
                // Shuffled repeats are read from past the edge.
                Wrap::Clamp if material.stochastic && wraps.is_some() => 0,
                Wrap::Clamp => 1,
                Wrap::Mirror => 2,
            });
            BindingResource::Sampler(&self.samplers[u][v])
        };
        let resources: [_; BINDINGS] = std::array::from_fn(|binding| {
            let resource = match binding {
                0 => numbers.as_entire_binding(),
                1..=PICTURES => picture(binding - 1),
                _ => sampler(binding - 1 - PICTURES),
            };
            (binding as u32, resource)
        });
        let effects = Effects::new(material, pictures[HEIGHT].is_some());
        let traits = Traits::new(material, maps, effects);
        let coat = Coat {
            // A terrain has no room for the picture that says where it glows.
            numbers: match material.textures.emissive {
                Some(_) => values.without_emission(),
                None => values,
            },
            pictures: std::array::from_fn(|index| pictures[index].clone()),
            is_stochastic: material.stochastic,
        };
        LoadedMaterial {
            traits,
            coat: Some(coat),
            water: traits.is_water.then(|| material.water.clone()),
            shadow: Shadow::new(material, traits, &pictures),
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
