//! Shades surfaces, with one call for each material.

use rustc_hash::FxHashMap;
use wgpu::CompareFunction;

use super::{MATERIAL_SHADER, PLACEMENT_SHADER, debug};
use crate::gpu::{Gpu, Raster, SAMPLES, depth_test};
use crate::lighting::{self, Features};
use crate::recording::Pass;
use crate::stage::{Alpha, Effects, Faces, Maps, Run, Stage, VERTEX_BUFFERS};
use crate::targets::RADIANCE_FORMAT;
use crate::viewpoint::{self, Bound};
use crate::wgsl::wgsl;
use crate::{DebugView, Quality, frame};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    blended: bool,
    faces: Faces,
    maps: Maps,
    effects: Effects,
    features: Features,
    debug: DebugView,
}

/// Some runs, and the buffers that their draws and instances lie in.
#[derive(Clone, Copy)]
pub(crate) struct Draws<'a> {
    pub(crate) runs: &'a [Run],
    pub(crate) draws: &'a wgpu::Buffer,
    pub(crate) instances: &'a wgpu::Buffer,
}

/// What stays the same for every surface of a frame.
pub(crate) struct Setting<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) viewpoint: Bound<'a>,
    pub(crate) frame: &'a wgpu::Buffer,
    pub(crate) lighting: &'a wgpu::BindGroup,
    pub(crate) baked: &'a wgpu::BindGroup,
    pub(crate) features: Features,
    pub(crate) debug: DebugView,
}

pub(crate) struct SurfacePass {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    terrain_layout: wgpu::PipelineLayout,
    quality: Quality,
    pipelines: FxHashMap<Variant, wgpu::RenderPipeline>,
}

impl SurfacePass {
    /// The groups are the viewpoint's, a material's, the lighting's and the bakes'.
    pub(crate) fn new(
        gpu: &Gpu,
        groups: [&wgpu::BindGroupLayout; 4],
        stage: &Stage,
        quality: Quality,
    ) -> Self {
        let mut terrain_groups = groups;
        terrain_groups[1] = &stage.materials.blend_layout;
        let own = [
            viewpoint::SHADER,
            frame::SHADER,
            PLACEMENT_SHADER,
            MATERIAL_SHADER,
            wgsl!("surfaces.wgsl"),
            wgsl!("terrain.wgsl"),
            wgsl!("voxels.wgsl"),
            wgsl!("decals.wgsl"),
        ];
        Self {
            module: gpu.shader(
                "surfaces",
                &[&own[..], &debug::SURFACE_SHADERS, &lighting::SHADERS].concat(),
            ),
            layout: gpu.pipeline_layout(&groups),
            terrain_layout: gpu.pipeline_layout(&terrain_groups),
            quality,
            pipelines: FxHashMap::default(),
        }
    }

    pub(crate) fn draw(&mut self, gpu: &Gpu, pass: &mut Pass, setting: &Setting, draws: Draws) {
        let Bound { group, offset } = setting.viewpoint;
        pass.commands.set_bind_group(0, group, &[offset]);
        pass.commands.set_bind_group(2, setting.lighting, &[]);
        pass.commands.set_bind_group(3, setting.baked, &[]);
        setting.stage.meshes.bind(pass, draws.instances);
        for run in draws.runs {
            let material = &setting.stage.materials[run.material];
            let (maps, features) = if self.quality.specialised_shaders {
                (material.traits.maps, setting.features)
            } else {
                (
                    material.traits.maps.max(Maps::All),
                    setting.features.or_all(),
                )
            };
            let variant = Variant {
                blended: material.traits.alpha == Alpha::Blend,
                faces: material.traits.faces,
                maps,
                effects: material.traits.effects,
                features,
                debug: setting.debug,
            };
            pass.commands.set_pipeline(self.pipeline(gpu, variant));
            pass.commands.set_bind_group(1, &material.group, &[]);
            pass.draw(draws.draws, run.draws.clone());
        }
    }

    pub(crate) fn pipeline_count(&self) -> u32 {
        self.pipelines.len() as u32
    }

    fn pipeline(&mut self, gpu: &Gpu, variant: Variant) -> &wgpu::RenderPipeline {
        self.pipelines.entry(variant).or_insert_with(|| {
            let constants = [
                ("SUN", variant.features.sun),
                ("LAMPS", variant.features.lamps),
                ("LIGHTMAP", variant.features.lightmap),
                ("PROBES", variant.features.probes),
                ("REFLECTIONS", variant.features.reflections),
                ("WIDE_SHADOWS", self.quality.wide_shadow_filter),
                ("COLOR_MAP", variant.maps >= Maps::Color),
                ("DETAIL_MAPS", variant.maps >= Maps::Detail),
                ("RARE_MAPS", variant.maps >= Maps::All),
                ("MAPS_APART", variant.maps == Maps::Apart),
                ("BLENDED", variant.blended),
            ];
            let mut constants = constants.map(|(name, on)| (name, f64::from(on))).to_vec();
            constants.push(("DEBUG_VIEW", f64::from(variant.debug as u32)));
            constants.extend(variant.effects.constants());
            let (layout, vertex, fragment) = match variant.effects.shuffled_layers {
                Some(bits) => {
                    constants.push(("SHUFFLED_LAYERS", bits.into()));
                    (&self.terrain_layout, "place_ground", "shade_ground")
                }
                None if variant.effects.voxels => (&self.layout, "place_surface", "shade_voxels"),
                None => (&self.layout, "place_surface", "shade_surface"),
            };
            // The depth pass has cut the cutouts, so an equal depth is all that they need here.
            let (compare, blend) = if variant.blended {
                let blend = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
                (CompareFunction::GreaterEqual, Some(blend))
            } else {
                (CompareFunction::Equal, None)
            };
            gpu.raster(Raster {
                module: &self.module,
                layout: Some(layout),
                vertex,
                buffers: &VERTEX_BUFFERS,
                fragment: Some(fragment),
                constants: &constants,
                target: Some(wgpu::ColorTargetState {
                    blend,
                    ..RADIANCE_FORMAT.into()
                }),
                depth: Some(depth_test(compare, false)),
                cull: variant.faces.culled(),
                samples: SAMPLES,
            })
        })
    }
}
