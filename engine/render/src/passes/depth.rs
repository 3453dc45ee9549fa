//! Draws depth alone. The camera does so first, so that each pixel is then shaded once; shadow maps
//! are nothing more.

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::cull::Cull;
use super::{MATERIAL_SHADER, PLACEMENT_SHADER};
use crate::gpu::{Gpu, Raster, SAMPLES, depth_test};
use crate::lighting::TileEraser;
use crate::recording::{Canvas, Recording};
use crate::stage::{Alpha, Effects, Faces, Run, Stage, Traits, VERTEX_BUFFERS};
use crate::viewpoint::{self, Bound, Viewpoints};
use crate::wgsl::wgsl;

/// Whose depth is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Observer {
    Camera,
    Sun,
    Lamp,
}

pub(crate) struct DepthTarget<'a> {
    pub(crate) observer: Observer,
    pub(crate) viewpoint: Bound<'a>,
    pub(crate) view: &'a wgpu::TextureView,
    /// Where a tile lies in an atlas, of which the rest is kept.
    pub(crate) corner: Option<UVec2>,
    pub(crate) size: UVec2,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    multisampled: bool,
    cutout: bool,
    faces: Faces,
    effects: Effects,
}

impl Observer {
    /// Nothing when the material is not seen by this observer.
    fn variant(self, traits: Traits) -> Option<Variant> {
        let faces = match self {
            Self::Camera => traits.faces,
            // A roof that is modelled from below alone still keeps the sun out.
            Self::Sun => traits.blocks_sun.then_some(Faces::Both)?,
            // A one-sided shade or bulb lets out the light of a lamp inside it.
            Self::Lamp => traits.blocks_lamps.then_some(traits.faces)?,
        };
        let effects = match (traits.alpha, self) {
            (Alpha::Cutout, Self::Camera) => traits.effects.on_holes(),
            (Alpha::Cutout, _) => traits.effects.on_shadows(),
            _ => Effects::default(),
        };
        Some(Variant {
            multisampled: self == Self::Camera,
            cutout: traits.alpha == Alpha::Cutout,
            faces,
            effects,
        })
    }
}

pub(crate) struct DepthPass {
    module: wgpu::ShaderModule,
    solid_layout: wgpu::PipelineLayout,
    cutout_layout: wgpu::PipelineLayout,
    eraser: TileEraser,
    pipelines: FxHashMap<Variant, wgpu::RenderPipeline>,
}

impl DepthPass {
    pub(crate) fn new(gpu: &Gpu, viewpoints: &Viewpoints, stage: &Stage) -> Self {
        let files = [
            viewpoint::SHADER,
            PLACEMENT_SHADER,
            MATERIAL_SHADER,
            wgsl!("depth.wgsl"),
        ];
        Self {
            module: gpu.shader("depth", &files),
            solid_layout: gpu.pipeline_layout(&[&viewpoints.layout]),
            cutout_layout: gpu.pipeline_layout(&[&viewpoints.layout, &stage.materials.layout]),
            eraser: TileEraser::new(gpu),
            pipelines: FxHashMap::default(),
        }
    }

    /// Culls for the target's viewpoint, and draws what is left.
    pub(crate) fn record(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        stage: &Stage,
        cull: &Cull,
        target: DepthTarget,
    ) {
        cull.record(recording, target.viewpoint);
        let mut pass = match target.corner {
            Some(corner) => self
                .eraser
                .begin(recording, target.view, corner, target.size),
            None => recording.render("depth", Canvas::depth(target.view, target.size)),
        };
        let Bound { group, offset } = target.viewpoint;
        pass.commands.set_bind_group(0, group, &[offset]);
        stage.meshes.bind(&mut pass, &cull.survivors.buffer);

        let variant_of = |run: &Run| {
            target
                .observer
                .variant(stage.materials[run.material].traits)
        };
        // Solid materials differ in nothing that depth can see, so they share a call.
        let alike = |first: &Run, second: &Run| {
            let variant = variant_of(first);
            variant == variant_of(second) && variant.is_some_and(|variant| !variant.cutout)
        };
        for runs in stage.batches.runs.chunk_by(alike) {
            let (first, last) = (&runs[0], &runs[runs.len() - 1]);
            let Some(variant) = variant_of(first) else {
                continue;
            };
            pass.commands.set_pipeline(self.pipeline(gpu, variant));
            if variant.cutout {
                let material = &stage.materials[first.material];
                pass.commands.set_bind_group(1, &material.group, &[]);
            }
            pass.draw(&cull.draws.buffer, first.draws.start..last.draws.end);
        }
    }

    fn pipeline(&mut self, gpu: &Gpu, variant: Variant) -> &wgpu::RenderPipeline {
        self.pipelines.entry(variant).or_insert_with(|| {
            let (layout, vertex, fragment) = match (variant.cutout, variant.multisampled) {
                (false, _) => (&self.solid_layout, "solid", None),
                (true, false) => (&self.cutout_layout, "cutout", Some("cut_shadow")),
                (true, true) => (&self.cutout_layout, "cutout", Some("cut_samples")),
            };
            gpu.raster(Raster {
                module: &self.module,
                layout: Some(layout),
                vertex,
                buffers: &VERTEX_BUFFERS,
                fragment,
                constants: &variant.effects.constants(),
                target: None,
                depth: Some(depth_test(wgpu::CompareFunction::Greater, true)),
                cull: variant.faces.culled(),
                samples: if variant.multisampled { SAMPLES } else { 1 },
            })
        })
    }
}
