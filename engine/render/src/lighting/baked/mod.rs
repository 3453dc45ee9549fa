//! What the bakes that are bound to the scene add to a frame, and which lights they stand in for.

mod demand;
mod pages;
mod plots;
mod sets;
mod volumes;

use bytemuck::{Pod, Zeroable};
use dh_content::ObjectId;
use dh_world::{Delta, Scene};
use rustc_hash::FxHashMap;
use wgpu::BindingResource::TextureView;
use wgpu::{BufferBindingType, BufferUsages, ShaderStages};

use self::demand::Demand;
use self::pages::Pages;
use self::plots::Plots;
use self::sets::Sets;
use self::volumes::Volumes;
use super::Subject;
use crate::View;
use crate::gpu::{Gpu, buffer_binding, texture_binding};
use crate::stage::Marks;

/// The bakes that hold a light, as `baked.wgsl` numbers them.
pub(super) const IN_LIGHTMAP: u32 = 1;
const IN_PROBES: u32 = 2;

/// `Bake` in `baked.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Numbers {
    sun_holders: u32,
    sky_holders: u32,
    has_loose_cascades: u32,
    volume_count: u32,
}

pub(crate) struct Baked {
    pub(crate) layout: wgpu::BindGroupLayout,
    pub(crate) group: wgpu::BindGroup,
    numbers: wgpu::Buffer,
    pages: Pages,
    plots: Plots,
    volumes: Volumes,
    sets: Sets,
    pub(super) demand: Demand,
    holders: FxHashMap<ObjectId, u32>,
    daylight_sun_holders: u32,
    sky_holders: u32,
}

impl Baked {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let storage = buffer_binding(BufferBindingType::Storage { read_only: true });
        let color = wgpu::TextureSampleType::Float { filterable: true };
        let array = texture_binding(color, wgpu::TextureViewDimension::D2Array);
        let uniform = buffer_binding(BufferBindingType::Uniform);
        let bindings = [uniform, storage, storage, array, array, storage, storage];
        let layout = gpu.group_layout(ShaderStages::VERTEX_FRAGMENT, &bindings);
        let numbers = gpu.buffer("bake", size_of::<Numbers>(), BufferUsages::UNIFORM);
        let (pages, plots, volumes) = (Pages::new(gpu), Plots::new(gpu), Volumes::new(gpu));
        Self {
            group: group(gpu, &layout, &numbers, (&pages, &plots, &volumes)),
            layout,
            numbers,
            pages,
            plots,
            volumes,
            sets: Sets::default(),
            demand: Demand::default(),
            holders: FxHashMap::default(),
            daylight_sun_holders: 0,
            sky_holders: 0,
        }
    }

    /// Takes in the scene's bakes and its zones' sets. Returns how many pages were sent to the device.
    pub(super) fn follow(&mut self, gpu: &Gpu, scene: &Scene, delta: Delta, view: &View) -> u32 {
        let written = self.pages.show(gpu, scene.lightmap());
        let has_other_probes = self.volumes.show(gpu, scene.probes());
        self.pages.switch(gpu, scene);
        (self.plots).follow(gpu, scene, delta, view, self.pages.shown());
        self.sets.follow(scene, delta);
        if written.is_some() || has_other_probes || self.plots.are_new {
            let parts = (&self.pages, &self.plots, &self.volumes);
            self.group = group(gpu, &self.layout, &self.numbers, parts);
            self.list_holders();
        }
        written.unwrap_or(0)
    }

    /// What the stage is to write into its instances.
    pub(crate) fn marks(&self) -> Marks<'_> {
        Marks {
            plots: &self.plots.by_object,
            has_new_plots: self.plots.are_new,
            dark: &self.sets.dark,
            switched: &self.sets.switched,
        }
    }

    /// Finds the volumes in view, and what is in view without texels.
    pub(super) fn survey(&mut self, gpu: &Gpu, subject: &Subject) {
        self.volumes.choose(gpu, subject);
        self.demand.survey(subject, &self.volumes);
    }

    pub(super) fn write(&self, gpu: &Gpu, sun_holders: u32, has_loose_cascades: bool) {
        let numbers = Numbers {
            sun_holders,
            sky_holders: self.sky_holders,
            has_loose_cascades: has_loose_cascades.into(),
            volume_count: self.volumes.count_in_view(),
        };
        gpu.write(&self.numbers, 0, &[numbers]);
    }

    pub(super) fn has_texels(&self) -> bool {
        !self.plots.by_object.is_empty()
    }

    pub(super) fn has_probes(&self) -> bool {
        self.volumes.shown().is_some()
    }

    /// The bakes that hold a light. The sun of a daylight sky has no id.
    pub(super) fn holders_of(&self, light: Option<&ObjectId>) -> u32 {
        light.map_or(self.daylight_sun_holders, |id| {
            self.holders.get(id).copied().unwrap_or(0)
        })
    }

    /// Whether a zone's current set has this light off.
    pub(super) fn is_dark(&self, light: &ObjectId) -> bool {
        self.sets.dark.contains(light)
    }

    fn list_holders(&mut self) {
        let lightmap = self.pages.shown().filter(|_| self.has_texels());
        let lightmap =
            lightmap.map(|it| (IN_LIGHTMAP, &it.lights, it.holds_daylight_sun, it.holds_sky));
        let probes = (self.volumes.shown())
            .map(|it| (IN_PROBES, &it.lights, it.holds_daylight_sun, it.holds_sky));
        self.holders.clear();
        (self.daylight_sun_holders, self.sky_holders) = (0, 0);
        for (holder, lights, sun, sky) in lightmap.into_iter().chain(probes) {
            for id in lights {
                *self.holders.entry(id.clone()).or_default() |= holder;
            }
            self.daylight_sun_holders |= holder * u32::from(sun);
            self.sky_holders |= holder * u32::from(sky);
        }
    }
}

fn group(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    numbers: &wgpu::Buffer,
    (pages, plots, volumes): (&Pages, &Plots, &Volumes),
) -> wgpu::BindGroup {
    let resources = [
        (0, numbers.as_entire_binding()),
        (1, plots.rects.as_entire_binding()),
        (2, pages.layers.as_entire_binding()),
        (3, TextureView(&pages.irradiance)),
        (4, TextureView(&pages.direction)),
        (5, volumes.list.as_entire_binding()),
        (6, volumes.probes.as_entire_binding()),
    ];
    gpu.group(layout, resources)
}

/// A storage buffer with room for `count` items, and at least for one.
fn storage<T>(gpu: &Gpu, label: &str, count: usize) -> wgpu::Buffer {
    gpu.buffer(label, count.max(1) * size_of::<T>(), BufferUsages::STORAGE)
}

/// The most items that such a buffer can hold.
fn most_in_storage<T>(gpu: &Gpu) -> usize {
    let limits = gpu.device.limits();
    let bytes = (limits.max_storage_buffer_binding_size).min(limits.max_buffer_size);
    bytes.min(u32::MAX.into()) as usize / size_of::<T>()
}
