//! The water's pipelines, each compiled when it is first needed.

use rustc_hash::FxHashMap;
use wgpu::{BlendComponent, BlendFactor, BlendState, CompareFunction};

use super::facets::Facet;
use crate::gpu::{Gpu, Raster, SAMPLES, depth_test};
use crate::lighting::{self, Features};
use crate::passes::PLACEMENT_SHADER;
use crate::targets::RADIANCE_FORMAT;
use crate::wgsl::wgsl;
use crate::{DebugView, Quality, frame, viewpoint};

/// The floats of one patch, as `place_patch` reads them.
pub(super) type Square = [f32; 7];

const SQUARES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Square>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3],
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Job {
    Patches,
    Facets,
    /// Finds where the volumes end.
    Exits,
    /// The two steps of the view from under water.
    Absorb,
    Cloud,
}

pub(super) struct Pipelines {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    quality: Quality,
    made: FxHashMap<(Job, Features, DebugView), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu, groups: [&wgpu::BindGroupLayout; 4], quality: Quality) -> Self {
        let own = [
            viewpoint::SHADER,
            frame::SHADER,
            frame::SCREEN_SHADER,
            PLACEMENT_SHADER,
            wgsl!("../passes/debug/heat.wgsl"),
            wgsl!("waves.wgsl"),
            wgsl!("field.wgsl"),
            wgsl!("bindings.wgsl"),
            wgsl!("place.wgsl"),
            wgsl!("patterns.wgsl"),
            wgsl!("optics.wgsl"),
            wgsl!("shade.wgsl"),
            wgsl!("immersed.wgsl"),
        ];
        Self {
            module: gpu.shader("water", &[&own[..], &lighting::SHADERS].concat()),
            layout: gpu.pipeline_layout(&groups),
            quality,
            made: FxHashMap::default(),
        }
    }

    pub(super) fn get(
        &mut self,
        gpu: &Gpu,
        job: Job,
        mut features: Features,
        debug: DebugView,
    ) -> &wgpu::RenderPipeline {
        features.lightmap = false;
        features.lamps |= !self.quality.specialised_shaders;
        self.made.entry((job, features, debug)).or_insert_with(|| {
            let switches = [
                ("SUN", features.sun),
                ("LAMPS", features.lamps),
                ("PROBES", features.probes),
                ("REFLECTIONS", features.reflections),
                ("WIDE_SHADOWS", self.quality.wide_shadow_filter),
                ("IS_VOLUME", job == Job::Facets),
            ];
            let mut constants = switches.map(|(name, on)| (name, f64::from(on))).to_vec();
            constants.push(("DEBUG_VIEW", f64::from(debug as u32)));
            constants.push(("MIRROR_STEPS", self.quality.water_mirror_steps.into()));
            let blended = |src_factor, dst_factor| {
                let both = BlendComponent {
                    src_factor,
                    dst_factor,
                    ..BlendComponent::REPLACE
                };
                wgpu::ColorTargetState {
                    blend: Some(BlendState {
                        color: both,
                        alpha: both,
                    }),
                    ..RADIANCE_FORMAT.into()
                }
            };
            let added = blended(BlendFactor::One, BlendFactor::One);
            let screen = |fragment, target| Raster {
                layout: Some(&self.layout),
                constants: &constants,
                depth: Some(depth_test(CompareFunction::Always, false)),
                samples: SAMPLES,
                ..Raster::screen(&self.module, fragment, target)
            };
            let surface = match debug {
                DebugView::Overdraw => screen("shade_water", added.clone()),
                _ => Raster {
                    depth: Some(depth_test(CompareFunction::Greater, true)),
                    ..screen(
                        "shade_water",
                        blended(BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
                    )
                },
            };
            let (squares, facets) = ([Some(SQUARES)], [Some(Facet::LAYOUT)]);
            gpu.raster(match job {
                Job::Patches => Raster {
                    vertex: "place_patch",
                    buffers: &squares,
                    ..surface
                },
                Job::Facets => Raster {
                    vertex: "place_facet",
                    buffers: &facets,
                    ..surface
                },
                Job::Exits => Raster {
                    vertex: "place_facet",
                    buffers: &facets,
                    fragment: Some("mark_exit"),
                    target: None,
                    depth: Some(depth_test(CompareFunction::Greater, true)),
                    cull: Some(wgpu::Face::Front),
                    samples: 1,
                    ..surface
                },
                Job::Absorb => screen("absorb", blended(BlendFactor::Zero, BlendFactor::Src)),
                Job::Cloud => screen("cloud", added),
            })
        })
    }
}
