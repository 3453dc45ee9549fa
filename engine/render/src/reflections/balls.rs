//! Draws a ball at each probe's capture point, which mirrors that probe's cube and nothing else.

use bytemuck::{Pod, Zeroable};
use dh_world::{Handle, Scene};
use glam::Vec3;

use super::Cubes;
use super::shelf::Shelved;
use crate::gpu::{Gpu, GrowingBuffer, Raster, SAMPLES, buffer_binding, depth_test};
use crate::passes::PLACEMENT_SHADER;
use crate::passes::surfaces::Setting;
use crate::recording::{Canvas, Depth, Recording};
use crate::targets::{RADIANCE_FORMAT, Targets};
use crate::wgsl::wgsl;
use crate::{View, frame, lighting, viewpoint};

/// The reflection probes that are shown as mirror balls. One with no cube is grey.
#[derive(Clone, Copy, Debug, Default)]
pub struct MirrorBalls<'a> {
    /// In any order.
    pub probes: &'a [Handle],
    /// In metres.
    pub radius: f32,
}

/// `Ball` in `balls.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Ball {
    center: Vec3,
    radius: f32,
    cube: Shelved,
}

pub(crate) struct BallPass {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
    balls: Vec<Ball>,
    buffer: GrowingBuffer,
}

impl BallPass {
    /// The groups are the viewpoint's, the lighting's and the bakes'.
    pub(crate) fn new(gpu: &Gpu, groups: [&wgpu::BindGroupLayout; 3]) -> Self {
        let storage = buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
        let layout = gpu.group_layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[storage]);
        let own = [
            viewpoint::SHADER,
            frame::SHADER,
            PLACEMENT_SHADER,
            wgsl!("balls.wgsl"),
        ];
        let pipeline = gpu.raster(Raster {
            module: &gpu.shader("mirror balls", &[&own[..], &lighting::SHADERS].concat()),
            layout: Some(&gpu.pipeline_layout(&[groups[0], &layout, groups[1], groups[2]])),
            vertex: "place_ball",
            buffers: &[],
            fragment: Some("shade_ball"),
            constants: &[],
            target: Some(RADIANCE_FORMAT.into()),
            depth: Some(depth_test(wgpu::CompareFunction::Greater, true)),
            cull: Some(wgpu::Face::Front),
            samples: SAMPLES,
        });
        Self {
            layout,
            pipeline,
            balls: Vec::new(),
            buffer: GrowingBuffer::new(gpu, "mirror balls", wgpu::BufferUsages::STORAGE),
        }
    }

    pub(crate) fn prepare(&mut self, gpu: &Gpu, scene: &Scene, view: &View, cubes: &Cubes) {
        self.balls.clear();
        self.balls
            .extend(view.balls.probes.iter().filter_map(|&probe| {
                Some(Ball {
                    center: scene.get(probe)?.capture_point()? - view.camera.eye,
                    radius: view.balls.radius,
                    cube: cubes.cube_of(probe).unwrap_or_else(Shelved::zeroed),
                })
            }));
        self.buffer.fill(gpu, &self.balls);
    }

    pub(crate) fn record(
        &self,
        gpu: &Gpu,
        recording: &mut Recording,
        setting: &Setting,
        targets: &Targets,
    ) {
        if self.balls.is_empty() {
            return;
        }
        let own = gpu.group(&self.layout, [(0, self.buffer.buffer.as_entire_binding())]);
        let canvas = Canvas {
            depth: Depth::Keep(&targets.depth),
            ..Canvas::over(&targets.radiance, targets.size)
        };
        let mut pass = recording.render("mirror balls", canvas);
        let (commands, viewpoint) = (&mut pass.commands, setting.viewpoint);
        commands.set_pipeline(&self.pipeline);
        commands.set_bind_group(0, viewpoint.group, &[viewpoint.offset]);
        commands.set_bind_group(1, &own, &[]);
        commands.set_bind_group(2, setting.lighting, &[]);
        commands.set_bind_group(3, setting.baked, &[]);
        commands.draw(0..36, 0..self.balls.len() as u32);
        drop(pass);
        recording.draw_calls += 1;
    }
}
