//! The two rings round hovered and selected objects.

use bytemuck::{Pod, Zeroable};
use dh_geometry::Aabb;
use dh_world::Handle;
use glam::{IVec2, UVec2, Vec2, Vec4, Vec4Swizzles};
use rustc_hash::FxHashMap;
use wgpu::BindingResource::TextureView;
use wgpu::CompareFunction;

use super::draw_list::DrawList;
use super::{MATERIAL_SHADER, PLACEMENT_SHADER};
use crate::gpu::{Gpu, Raster, SAMPLES, depth_test};
use crate::recording::{Canvas, Depth, Recording};
use crate::stage::{Alpha, Effects, Instance, MaterialId, Stage, VERTEX_BUFFERS};
use crate::targets::{MASK_FORMAT, MASK_ROWS_FORMAT, PICTURE_FORMAT, Targets};
use crate::viewpoint::{self, Bound, Viewpoint};
use crate::wgsl::wgsl;
use crate::{OutlineStyle, Outlines, frame};

/// The most pixels that one ring, or the active member's extra, may be wide.
const WIDEST: f32 = 16.0;

/// `Rings` in `outline.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Rings {
    color: Vec4,
    low: IVec2,
    high: IVec2,
    inner: f32,
    outer: f32,
    active_extra: f32,
    occluded_strength: f32,
    reach: i32,
    padding: [u32; 3],
}

impl Rings {
    /// Confined to the part of the picture that the rings of `bounds` can touch.
    fn new(style: &OutlineStyle, color: Vec4, bounds: &Aabb, sight: &Sight) -> Self {
        let widths = [style.inner, style.outer, style.active_extra];
        let [inner, outer, active_extra] = widths.map(|width| width.clamp(0.0, WIDEST));
        let reach = (inner + outer + active_extra).ceil() as i32;
        let size = sight.targets.size;
        let (low, high) = pixels_of(bounds, sight.viewpoint, size);
        let last = size.as_ivec2() - 1;
        Self {
            color,
            low: (low - reach - 1).clamp(IVec2::ZERO, last),
            high: (high + reach + 1).clamp(IVec2::ZERO, last),
            inner,
            outer,
            active_extra,
            occluded_strength: style.occluded_dim.clamp(0.0, 1.0),
            reach,
            padding: [0; 3],
        }
    }
}

/// The first and last pixel that a box can cover.
fn pixels_of(bounds: &Aabb, viewpoint: &Viewpoint, size: UVec2) -> (IVec2, IVec2) {
    let size = size.as_vec2();
    let (mut low, mut high) = (size, Vec2::ZERO);
    for corner in bounds.corners() {
        let clip = viewpoint.to_clip(corner);
        if clip.w <= 0.0 {
            return (IVec2::ZERO, size.as_ivec2());
        }
        let pixel = (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size;
        low = low.min(pixel).max(Vec2::ZERO);
        high = high.max(pixel).min(size);
    }
    (low.as_ivec2(), high.as_ivec2())
}

/// The frame that the outlines are drawn over.
pub(crate) struct Sight<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) viewpoint: &'a Viewpoint,
    pub(crate) bound: Bound<'a>,
    pub(crate) targets: &'a Targets,
}

/// The buffers of the hover's outline, or of the selection's.
struct Lane {
    list: DrawList,
    /// The surfaces with holes, and the material of each of their draws.
    cutouts: DrawList,
    materials: Vec<MaterialId>,
    rings: wgpu::Buffer,
}

impl Lane {
    fn new(gpu: &Gpu) -> Self {
        Self {
            list: DrawList::new(gpu),
            cutouts: DrawList::new(gpu),
            materials: Vec::new(),
            rings: gpu.buffer("rings", size_of::<Rings>(), wgpu::BufferUsages::UNIFORM),
        }
    }

    /// Lists the members that are in view, and returns the box round them.
    fn gather(&mut self, sight: &Sight, members: &[Handle], active: &[Handle]) -> Aabb {
        self.list.clear();
        self.cutouts.clear();
        self.materials.clear();
        let mut all = Aabb::EMPTY;
        for (handles, flags) in [(members, 0), (active, Instance::ACTIVE)] {
            for handle in handles {
                let Some(placed) = sight.stage.placed(handle.index()) else {
                    continue;
                };
                if sight.viewpoint.sees(&placed.bounds) {
                    let mut instance = sight.stage.instances.get(handle.index());
                    instance.flags |= flags;
                    self.push(sight.stage, placed.look, instance);
                    all = all.union(&placed.bounds);
                }
            }
        }
        all
    }

    fn push(&mut self, stage: &Stage, look: usize, instance: Instance) {
        let look = &stage.looks[look];
        let has_holes = |material| stage.materials[material].traits.alpha == Alpha::Cutout;
        if !look.is_chunked()
            && !look
                .surfaces
                .iter()
                .any(|surface| has_holes(surface.material))
        {
            return self.list.push(&look.triangles, instance, true);
        }
        for surface in &look.surfaces {
            if has_holes(surface.material) {
                let may_join = self.materials.last() == Some(&surface.material);
                self.cutouts.push(&surface.triangles, instance, may_join);
                self.materials
                    .resize(self.cutouts.draws.len(), surface.material);
            } else {
                self.list.push(&surface.triangles, instance, true);
            }
        }
    }
}

/// The pipelines that mark what is covered, then what is visible.
fn marks(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    [vertex, fragment]: [&str; 2],
    effects: Effects,
) -> [wgpu::RenderPipeline; 2] {
    let greatest = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::One,
        dst_factor: wgpu::BlendFactor::One,
        operation: wgpu::BlendOperation::Max,
    };
    let tests = [
        (CompareFunction::Always, 0.0),
        (CompareFunction::GreaterEqual, 1.0),
    ];
    tests.map(|(compare, visible)| {
        gpu.raster(Raster {
            module,
            layout: Some(layout),
            vertex,
            buffers: &VERTEX_BUFFERS,
            fragment: Some(fragment),
            constants: &[&effects.constants()[..], &[("VISIBLE", visible)]].concat(),
            target: Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState {
                    color: greatest,
                    alpha: greatest,
                }),
                ..MASK_FORMAT.into()
            }),
            depth: Some(depth_test(compare, false)),
            cull: None,
            samples: SAMPLES,
        })
    })
}

pub(crate) struct OutlinePass {
    mask_module: wgpu::ShaderModule,
    cutout_layout: wgpu::PipelineLayout,
    marks: [wgpu::RenderPipeline; 2],
    cutout_marks: FxHashMap<Effects, [wgpu::RenderPipeline; 2]>,
    resolve: wgpu::RenderPipeline,
    measure: wgpu::RenderPipeline,
    paint: wgpu::RenderPipeline,
    lanes: [Lane; 2],
}

impl OutlinePass {
    pub(crate) fn new(gpu: &Gpu, viewpoint_layout: &wgpu::BindGroupLayout, stage: &Stage) -> Self {
        let files = [
            viewpoint::SHADER,
            PLACEMENT_SHADER,
            MATERIAL_SHADER,
            wgsl!("depth.wgsl"),
            wgsl!("outline_mask.wgsl"),
        ];
        let mask_module = gpu.shader("outline mask", &files);
        let layout = gpu.pipeline_layout(&[viewpoint_layout]);
        let cutout_layout = gpu.pipeline_layout(&[viewpoint_layout, &stage.materials.layout]);

        let files = [frame::SCREEN_SHADER, wgsl!("outline.wgsl")];
        let module = gpu.shader("outline", &files);
        let over_picture = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..PICTURE_FORMAT.into()
        };
        Self {
            marks: marks(
                gpu,
                &mask_module,
                &layout,
                ["place_whole", "mark_whole"],
                Effects::default(),
            ),
            cutout_marks: FxHashMap::default(),
            mask_module,
            cutout_layout,
            resolve: gpu.raster(Raster::screen(&module, "resolve_mask", MASK_FORMAT)),
            measure: gpu.raster(Raster::screen(&module, "measure_rows", MASK_ROWS_FORMAT)),
            paint: gpu.raster(Raster::screen(&module, "draw_rings", over_picture)),
            lanes: [Lane::new(gpu), Lane::new(gpu)],
        }
    }

    pub(crate) fn record(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        sight: &Sight,
        outlines: &Outlines,
    ) {
        let style = &outlines.style;
        let wanted = [
            (outlines.hovered, &[][..], style.hover_color),
            (outlines.selected, outlines.active, style.selected_color),
        ];
        for (index, (members, active, color)) in wanted.into_iter().enumerate() {
            let lane = &mut self.lanes[index];
            let bounds = lane.gather(sight, members, active);
            if bounds.is_empty() {
                continue;
            }
            let rings = Rings::new(style, color, &bounds, sight);
            for &material in &lane.materials {
                let effects = sight.stage.materials[material].traits.effects.on_holes();
                self.cutout_marks.entry(effects).or_insert_with(|| {
                    let entries = ["place_holed", "mark_holed"];
                    marks(
                        gpu,
                        &self.mask_module,
                        &self.cutout_layout,
                        entries,
                        effects,
                    )
                });
            }
            lane.list.upload(gpu);
            lane.cutouts.upload(gpu);
            gpu.write(&lane.rings, 0, &[rings]);
            self.mark(recording, sight, &self.lanes[index]);
            self.ring(gpu, recording, sight.targets, &self.lanes[index], &rings);
        }
    }

    fn mark(&self, recording: &mut Recording, sight: &Sight, lane: &Lane) {
        let targets = sight.targets;
        let clear = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);
        let canvas = Canvas {
            size: targets.size,
            color: Some((&targets.mask_samples, clear)),
            depth: Depth::Test(&targets.depth),
        };
        let mut pass = recording.render("outline mask", canvas);
        let Bound { group, offset } = sight.bound;
        pass.commands.set_bind_group(0, group, &[offset]);
        let list = &lane.list;
        let instances = &list.instance_buffer.buffer;
        sight.stage.meshes.bind(&mut pass, instances);
        for pipeline in &self.marks {
            pass.commands.set_pipeline(pipeline);
            pass.draw(&list.draw_buffer.buffer, 0..list.draws.len() as u32);
        }

        let cutouts = &lane.cutouts;
        sight
            .stage
            .meshes
            .bind(&mut pass, &cutouts.instance_buffer.buffer);
        let mut first = 0;
        for alike in lane.materials.chunk_by(PartialEq::eq) {
            let draws = first..first + alike.len() as u32;
            first = draws.end;
            let material = &sight.stage.materials[alike[0]];
            pass.commands.set_bind_group(1, &material.group, &[]);
            for pipeline in &self.cutout_marks[&material.traits.effects.on_holes()] {
                pass.commands.set_pipeline(pipeline);
                pass.draw(&cutouts.draw_buffer.buffer, draws.clone());
            }
        }
    }

    fn ring(
        &self,
        gpu: &Gpu,
        recording: &mut Recording,
        targets: &Targets,
        lane: &Lane,
        rings: &Rings,
    ) {
        let corner = rings.low.as_uvec2();
        let extent = (rings.high - rings.low + 1).as_uvec2();
        let steps = [
            (&self.resolve, 3, &targets.mask_samples, &targets.mask),
            (&self.measure, 1, &targets.mask, &targets.mask_rows),
            (&self.paint, 2, &targets.mask_rows, &targets.picture),
        ];
        for (pipeline, binding, source, target) in steps {
            let resources = [
                (0, lane.rings.as_entire_binding()),
                (binding, TextureView(source)),
            ];
            let group = gpu.group(&pipeline.get_bind_group_layout(0), resources);
            let mut pass = recording.render("outline", Canvas::over(target, targets.size));
            pass.commands
                .set_scissor_rect(corner.x, corner.y, extent.x, extent.y);
            pass.cover(pipeline, &group);
        }
    }
}
