//! Draws the water over what is solid, from a copy of its colour and its depth.

use std::ops::Range;

use glam::UVec2;
use wgpu::BindingResource::TextureView;
use wgpu::{BufferUsages, TextureFormat, TextureSampleType, TextureUsages, TextureViewDimension};

use super::facets::Facets;
use super::fields::FieldImage;
use super::mesh::{WaterLevel, WaterMesh, WaterPatch};
use super::numbers::{Basin, Look, Moment};
use super::pipelines::{Job, Pipelines, Square};
use crate::gpu::{
    DEPTH_FORMAT, Gpu, GrowingBuffer, Raster, SAMPLES, buffer_binding, image, texture_binding,
};
use crate::passes::surfaces::Setting;
use crate::recording::{Canvas, Depth, Pass, Recording};
use crate::targets::Targets;
use crate::wgsl::wgsl;
use crate::{DebugView, Quality, frame};

const BEHIND_FORMAT: TextureFormat = TextureFormat::Rgba32Float;

/// In the one index buffer: a patch, whose first half is a divided facet, and then a whole facet.
const PATCH: Range<u32> = 0..6 * WaterMesh::CELLS * WaterMesh::CELLS;
const DIVIDED_FACET: Range<u32> = 0..PATCH.end / 2;
const WHOLE_FACET: Range<u32> = PATCH.end..PATCH.end + 3;

/// The images that only water needs: 36 bytes for each pixel.
pub(crate) struct Images {
    behind: wgpu::TextureView,
    /// A copy of the solids' depth that the water writes to, so that grids and outlines do not see it.
    depth: wgpu::TextureView,
    exits: wgpu::TextureView,
}

impl Images {
    fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self {
            behind: gpu.texture(&image("behind the water", size, BEHIND_FORMAT)),
            depth: gpu.texture(&wgpu::TextureDescriptor {
                sample_count: SAMPLES,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST,
                ..image("water depth", size, DEPTH_FORMAT)
            }),
            exits: gpu.texture(&image("water exits", size, DEPTH_FORMAT)),
        }
    }
}

/// One zone's part of a frame.
pub(super) struct Zone<'a> {
    pub(super) basin: Basin,
    pub(super) field: &'a wgpu::TextureView,
    /// The height that its levels are measured from.
    pub(super) middle: f32,
    /// Its own come first.
    pub(super) levels: &'a [WaterLevel],
    pub(super) patches: &'a [WaterPatch],
}

pub(crate) struct WaterPass {
    layout: wgpu::BindGroupLayout,
    pipelines: Pipelines,
    keep_behind: wgpu::RenderPipeline,
    indices: wgpu::Buffer,
    moment: wgpu::Buffer,
    looks: GrowingBuffer,
    squares: GrowingBuffer,
    facets: GrowingBuffer,
    /// The volumes', and then each zone's.
    basins: Vec<wgpu::Buffer>,
    /// Stand-ins for what a step does not read.
    no_field: FieldImage,
    no_exits: wgpu::TextureView,
    zones: Vec<(wgpu::TextureView, Range<u32>)>,
    /// How many facets are whole, and how many there are.
    facet_ends: [u32; 2],
    is_immersed: bool,
}

impl WaterPass {
    pub(super) fn new(gpu: &Gpu, layouts: &[wgpu::BindGroupLayout; 3], quality: Quality) -> Self {
        let uniform = buffer_binding(wgpu::BufferBindingType::Uniform);
        let flat = |kind| texture_binding(kind, TextureViewDimension::D2);
        let bindings = [
            uniform,
            uniform,
            buffer_binding(wgpu::BufferBindingType::Storage { read_only: true }),
            flat(TextureSampleType::Uint),
            flat(TextureSampleType::Float { filterable: false }),
            flat(TextureSampleType::Depth),
            wgpu::BindingType::Texture {
                sample_type: TextureSampleType::Depth,
                view_dimension: TextureViewDimension::D2,
                multisampled: true,
            },
        ];
        let layout = gpu.group_layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &bindings);
        let [viewpoint, lighting, baked] = layouts;
        let files = [frame::SHADER, frame::SCREEN_SHADER, wgsl!("behind.wgsl")];
        let module = gpu.shader("behind the water", &files);
        let corners = grid_indices();
        let indices = gpu.buffer("water grid", size_of_val(&corners[..]), BufferUsages::INDEX);
        gpu.write(&indices, 0, &corners);
        Self {
            pipelines: Pipelines::new(gpu, [viewpoint, &layout, lighting, baked], quality),
            layout,
            keep_behind: gpu.raster(Raster::screen(&module, "keep_behind", BEHIND_FORMAT)),
            indices,
            moment: gpu.buffer("water moment", size_of::<Moment>(), BufferUsages::UNIFORM),
            looks: GrowingBuffer::new(gpu, "water looks", BufferUsages::STORAGE),
            squares: GrowingBuffer::new(gpu, "water patches", BufferUsages::VERTEX),
            facets: GrowingBuffer::new(gpu, "water facets", BufferUsages::VERTEX),
            basins: Vec::new(),
            no_field: FieldImage::new(gpu, UVec2::ONE),
            no_exits: gpu.texture(&image("no exits", UVec2::ONE, DEPTH_FORMAT)),
            zones: Vec::new(),
            facet_ends: [0; 2],
            is_immersed: false,
        }
    }

    pub(super) fn begin(&mut self, gpu: &Gpu, moment: Moment, looks: &[Look], is_immersed: bool) {
        gpu.write(&self.moment, 0, &[moment]);
        self.looks.fill(gpu, looks);
        self.is_immersed = is_immersed;
    }

    pub(super) fn add_facets(&mut self, gpu: &Gpu, basin: Basin, facets: &Facets) {
        let all = [&facets.whole[..], &facets.divided].concat();
        self.facets.fill(gpu, &all);
        self.facet_ends = [facets.whole.len() as u32, all.len() as u32];
        self.write_basin(gpu, 0, basin);
    }

    pub(super) fn add_zones<'a>(
        &mut self,
        gpu: &Gpu,
        zones: impl Iterator<Item = Zone<'a>>,
        is_plan: bool,
    ) {
        let mut squares: Vec<Square> = Vec::new();
        self.zones.clear();
        for zone in zones {
            let first = squares.len() as u32;
            squares.extend(zone.patches.iter().map(|patch| {
                let level = &zone.levels[(patch.level - zone.levels[0].level) as usize];
                let (corner, band) = (patch.corner.as_vec2(), level.band());
                let (step, dry) = ((1 << patch.level) as f32, patch.heights[0] - zone.middle);
                let blur = level.cell * f32::from(is_plan);
                [corner.x, corner.y, step, dry, band.x, band.y, blur]
            }));
            (self.zones).push((zone.field.clone(), first..squares.len() as u32));
            self.write_basin(gpu, self.zones.len(), zone.basin);
        }
        self.squares.fill(gpu, &squares);
    }

    fn write_basin(&mut self, gpu: &Gpu, index: usize, basin: Basin) {
        if index == self.basins.len() {
            let buffer = gpu.buffer("water basin", size_of::<Basin>(), BufferUsages::UNIFORM);
            self.basins.push(buffer);
        }
        gpu.write(&self.basins[index], 0, &[basin]);
    }

    /// Draws over the samples of radiance.
    pub(crate) fn record(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        setting: &Setting,
        targets: &Targets,
    ) {
        let images = (targets.water).get_or_init(|| Images::new(gpu, targets.capacity));
        let (solid, copy) = (targets.depth.texture(), images.depth.texture());
        let (from, to) = (solid.as_image_copy(), copy.as_image_copy());
        (recording.encoder).copy_texture_to_texture(from, to, solid.size());
        let resources = [
            (0, setting.frame.as_entire_binding()),
            (1, TextureView(&targets.radiance)),
            (2, TextureView(&targets.depth)),
        ];
        let group = gpu.group(&self.keep_behind.get_bind_group_layout(0), resources);
        (recording.render("water", Canvas::over(&images.behind, targets.size)))
            .cover(&self.keep_behind, &group);

        let group = |basin: usize, field, exits| {
            let resources = [
                (0, self.moment.as_entire_binding()),
                (1, self.basins[basin].as_entire_binding()),
                (2, self.looks.buffer.as_entire_binding()),
                (3, TextureView(field)),
                (4, TextureView(&images.behind)),
                (5, TextureView(exits)),
                (6, TextureView(&targets.depth)),
            ];
            gpu.group(&self.layout, resources)
        };
        let [whole, all] = self.facet_ends;
        let mut start = |pass: &mut Pass, job, group: &wgpu::BindGroup| {
            let (commands, viewpoint) = (&mut pass.commands, setting.viewpoint);
            commands.set_pipeline(
                self.pipelines
                    .get(gpu, job, setting.features, setting.debug),
            );
            commands.set_bind_group(0, viewpoint.group, &[viewpoint.offset]);
            commands.set_bind_group(1, group, &[]);
            commands.set_bind_group(2, setting.lighting, &[]);
            commands.set_bind_group(3, setting.baked, &[]);
            commands.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        };
        let draw_facets = |pass: &mut Pass| {
            (pass.commands).set_vertex_buffer(0, self.facets.buffer.slice(..));
            pass.draw_indexed(WHOLE_FACET, 0..whole);
            pass.draw_indexed(DIVIDED_FACET, whole..all);
        };
        if all > 0 {
            let mut pass = recording.render("water", Canvas::depth(&images.exits, targets.size));
            start(
                &mut pass,
                Job::Exits,
                &group(0, &self.no_field.view, &self.no_exits),
            );
            draw_facets(&mut pass);
        }

        let canvas = Canvas {
            depth: Depth::Keep(&images.depth),
            ..Canvas::over(&targets.radiance, targets.size)
        };
        let mut pass = recording.render("water", canvas);
        let volumes = group(0, &self.no_field.view, &images.exits);
        if self.is_immersed && setting.debug == DebugView::Off {
            for job in [Job::Absorb, Job::Cloud] {
                start(&mut pass, job, &volumes);
                pass.draw_screen();
            }
        }
        if all > 0 {
            start(&mut pass, Job::Facets, &volumes);
            draw_facets(&mut pass);
        }
        for (basin, (field, squares)) in (1..).zip(&self.zones) {
            start(&mut pass, Job::Patches, &group(basin, field, &images.exits));
            (pass.commands).set_vertex_buffer(0, self.squares.buffer.slice(..));
            pass.draw_indexed(PATCH, squares.clone());
        }
    }
}

/// The triangles face up, with X along the rows. Those on the near side of the diagonal come first.
fn grid_indices() -> Vec<u32> {
    const CELLS: u32 = WaterMesh::CELLS;
    let index = |[x, z]: [u32; 2]| z * (CELLS + 1) + x;
    let cells = (0..CELLS).flat_map(|z| (0..CELLS).map(move |x| (x, z)));
    let mut triangles = Vec::from_iter(cells.flat_map(|(x, z)| {
        [
            [[x, z], [x, z + 1], [x + 1, z]],
            [[x + 1, z], [x, z + 1], [x + 1, z + 1]],
        ]
    }));
    triangles.sort_by_key(|corners| corners.iter().any(|[x, z]| x + z > CELLS));
    triangles.push([[0, 0], [0, CELLS], [CELLS, 0]]);
    triangles.into_iter().flatten().map(index).collect()
}
