//! The grid on the ground, or on the plane that an orthographic view faces.

use bytemuck::{Pod, Zeroable};
use dh_geometry::{Camera, Projection};
use glam::{DVec2, Vec2, Vec3, Vec4};
use wgpu::BindingResource::TextureView;

use crate::gpu::{Gpu, Raster};
use crate::recording::{Canvas, Recording};
use crate::targets::{PICTURE_FORMAT, Targets};
use crate::wgsl::wgsl;
use crate::{Grid, View, frame};

/// Cells of this many line widths are not drawn yet. A hundred times larger, their lines are strongest.
const SMALLEST_CELL: f32 = 5.0;
/// The power of ten of the finest spacing: a millimetre.
const FINEST: f32 = -3.0;

/// `Grid` in `grid.wgsl`, which says what each field is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Numbers {
    directions: [Vec4; 3],
    across_color: Vec3,
    line_width: f32,
    along_color: Vec3,
    smallest_cell: f32,
    decades: [Vec4; 6],
}

impl Numbers {
    fn new(grid: &Grid, camera: &Camera, size: Vec2) -> Self {
        let axes = [1, 2, 0].map(|step| (grid.normal_axis % 3 + step) % 3);
        let [across, along, normal] = axes;
        // A corner of the picture may see the plane at half the depth that the eye is above it.
        let depth = match camera.projection {
            Projection::Perspective { .. } => 0.5 * camera.eye[normal].abs(),
            Projection::Orthographic { .. } => 1.0,
        };
        let pixel = camera.metres_per_pixel(camera.eye + camera.forward() * depth, size);
        let first = (pixel * SMALLEST_CELL).log10().floor().max(FINEST);
        let eye = Vec2::new(camera.eye[across], camera.eye[along]).as_dvec2();
        Self {
            directions: axes.map(|axis| {
                (camera.rotation.inverse() * Vec3::AXES[axis]).extend(camera.eye[axis])
            }),
            across_color: grid.axis_colors[across],
            line_width: grid.line_width,
            along_color: grid.axis_colors[along],
            smallest_cell: SMALLEST_CELL,
            decades: std::array::from_fn(|index| {
                let spacing = 10f64.powf(f64::from(first) + index as f64);
                let within = (eye % DVec2::splat(spacing)).as_vec2();
                Vec4::new(within.x, within.y, spacing as f32, 0.0)
            }),
        }
    }
}

pub(crate) struct GridPass {
    numbers: wgpu::Buffer,
    /// Made on first use, since a game never shows a grid.
    pipeline: Option<wgpu::RenderPipeline>,
}

impl GridPass {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            numbers: gpu.buffer("grid", size_of::<Numbers>(), wgpu::BufferUsages::UNIFORM),
            pipeline: None,
        }
    }

    pub(crate) fn record(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        frame: &wgpu::Buffer,
        targets: &Targets,
        view: &View,
    ) {
        let Some(grid) = &view.grid else {
            return;
        };
        let numbers = Numbers::new(grid, &view.camera, targets.size.as_vec2());
        gpu.write(&self.numbers, 0, &[numbers]);
        let pipeline = self.pipeline.get_or_insert_with(|| {
            let files = [frame::SHADER, frame::SCREEN_SHADER, wgsl!("grid.wgsl")];
            let target = wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..PICTURE_FORMAT.into()
            };
            gpu.raster(Raster::screen(
                &gpu.shader("grid", &files),
                "draw_grid",
                target,
            ))
        });
        let resources = [
            (0, frame.as_entire_binding()),
            (1, self.numbers.as_entire_binding()),
            (2, TextureView(&targets.depth)),
            (3, TextureView(&targets.radiance)),
        ];
        let group = gpu.group(&pipeline.get_bind_group_layout(0), resources);
        recording
            .render("grid", Canvas::over(&targets.picture, targets.size))
            .cover(pipeline, &group);
    }
}
