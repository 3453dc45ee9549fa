//! Draws one thing by itself, through the scene's own surface pipeline: previews and thumbnails.

use std::sync::Arc;
use std::time::Duration;

use dh_content::{Assets, ModelMesh};
use dh_geometry::Camera;
use glam::{Affine3A, UVec2};
use wgpu::LoadOp;

use crate::frame::{self, Frame};
use crate::gpu::{Gpu, Raster};
use crate::lighting::Lighting;
use crate::passes::blended::BlendedOrder;
use crate::passes::cull::Cull;
use crate::passes::depth::{DepthPass, DepthTarget, Observer};
use crate::passes::surfaces::{Setting, SurfacePass};
use crate::read_back::Reading;
use crate::recording::{Canvas, Depth, Recording};
use crate::stage::Stage;
use crate::targets::{PICTURE_FORMAT, Targets};
use crate::viewpoint::{Viewpoint, Viewpoints};
use crate::water::Water;
use crate::wgsl::wgsl;
use crate::{DebugView, Headroom, Picture, Quality, View};

/// A part of what a [`Studio`] draws.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its triangles and their materials. Without any, it is a plain grey box, a metre each way.
    pub mesh: Option<Arc<ModelMesh>>,
    /// Where it stands.
    pub transform: Affine3A,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        let address = |piece: &Self| piece.mesh.as_ref().map(Arc::as_ptr);
        address(self) == address(other) && self.transform == other.transform
    }
}

/// What shines in a [`Studio`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rig {
    /// A light over the viewer's shoulder, and the sky and the ground.
    Lit {
        /// The light's irradiance.
        key: f32,
        /// What the sky's and the ground's light is multiplied by.
        fill: f32,
    },
    /// A white dome of this radiance. At 1, a matt surface shows its own colour.
    Flat(f32),
}

/// How a [`Studio`] takes one picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Where it is taken from.
    pub camera: Camera,
    /// Physical pixels. Each side is held between 1 and the device's limit.
    pub size: UVec2,
    /// The light.
    pub rig: Rig,
    /// The linear grey behind the pieces. Without one, the picture is clear there.
    pub background: Option<f32>,
    /// How much larger than the picture its targets are kept.
    pub headroom: Headroom,
    /// The moment that water is shown at, in seconds.
    pub water_time: f32,
}

impl Shot {
    /// A picture with a clear background, in targets of just its size.
    pub fn new(camera: Camera, size: UVec2, rig: Rig) -> Self {
        Self {
            camera,
            size,
            rig,
            background: None,
            headroom: Headroom::NONE,
            water_time: 0.0,
        }
    }
}

/// The images that one of a [`Studio`]'s pictures is drawn into: about 53 bytes for each pixel.
#[derive(Default)]
pub struct Easel {
    targets: Option<Targets>,
    allocations: u32,
}

impl Easel {
    /// As [`Renderer::oversized_for`](crate::Renderer::oversized_for).
    pub fn oversized_for(&self) -> Option<Duration> {
        Some(self.targets.as_ref()?.oversized_since?.elapsed())
    }

    /// How often its images have been allocated.
    pub fn allocations(&self) -> u32 {
        self.allocations
    }

    fn fitted(&mut self, gpu: &Gpu, shot: &Shot) -> &Targets {
        let limit = gpu.device.limits().max_texture_dimension_2d;
        let size = shot.size.clamp(UVec2::ONE, UVec2::splat(limit));
        (self.targets).take_if(|targets| !targets.resize(gpu, size, &shot.headroom));
        self.targets.get_or_insert_with(|| {
            self.allocations += 1;
            Targets::without_effects(gpu, size, &shot.headroom)
        })
    }
}

/// Draws pieces with no shadows, occlusion, fog, bloom or tone map. It holds on the device only the
/// meshes and textures of its last picture.
pub struct Studio {
    gpu: Gpu,
    quality: Quality,
    stage: Stage,
    pieces: Vec<Piece>,
    /// One for each kind of rig, so that taking turns does not blur the sky again.
    lit: Lighting,
    flat: Option<Lighting>,
    viewpoints: Viewpoints,
    cull: Cull,
    depth: DepthPass,
    surfaces: SurfacePass,
    blended: BlendedOrder,
    water: Water,
    resolve: wgpu::RenderPipeline,
}

impl Studio {
    /// The device must have [`Renderer::FEATURES`](crate::Renderer::FEATURES) and
    /// [`Renderer::limits`](crate::Renderer::limits).
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let quality = Quality::for_device(device).within(&device.limits());
        let gpu = Gpu {
            device: device.clone(),
            queue: queue.clone(),
        };
        let stage = Stage::new(&gpu, &quality);
        let lit = Lighting::new(&gpu, &quality);
        let viewpoints = Viewpoints::new(&gpu, 1);
        let groups = [
            &viewpoints.layout,
            &stage.materials.layout,
            &lit.layout,
            &lit.baked.layout,
        ];
        let files = [frame::SCREEN_SHADER, wgsl!("studio.wgsl")];
        let module = gpu.shader("studio", &files);
        Self {
            cull: Cull::new(&gpu, &viewpoints),
            depth: DepthPass::new(&gpu, &viewpoints, &stage),
            surfaces: SurfacePass::new(&gpu, groups, &stage, quality),
            blended: BlendedOrder::new(&gpu),
            water: Water::new([groups[0], groups[2], groups[3]], quality),
            resolve: gpu.raster(Raster::screen(&module, "resolve", PICTURE_FORMAT)),
            pieces: Vec::new(),
            flat: None,
            gpu,
            quality,
            stage,
            lit,
            viewpoints,
        }
    }

    /// Submits a picture to the queue, without waiting for it. Its alpha is straight.
    pub fn draw(
        &mut self,
        easel: &mut Easel,
        assets: &Assets,
        pieces: &[Piece],
        shot: &Shot,
    ) -> Picture {
        let (gpu, stage) = (&self.gpu, &mut self.stage);
        let targets = easel.fitted(gpu, shot);
        let size = targets.size;
        let lighting = match shot.rig {
            Rig::Lit { .. } => &mut self.lit,
            Rig::Flat(_) => (self.flat).get_or_insert_with(|| Lighting::new(gpu, &self.quality)),
        };
        let mut view = View::new(shot.camera, size);
        view.water_time = shot.water_time.into();
        let features = lighting.set_rig(gpu, Frame::new(&view, size), shot);

        let mut recording = Recording::new(&gpu.device);
        let is_other = self.pieces != pieces;
        if is_other {
            self.pieces = pieces.to_vec();
        }
        stage.exhibit(gpu, &mut recording, assets, is_other.then_some(pieces));
        self.cull.prepare(gpu, stage);
        let viewpoint = Viewpoint::of_view(&view, size);
        let bound = self.viewpoints.store(gpu, 0, &viewpoint);
        let target = DepthTarget {
            observer: Observer::Camera,
            viewpoint: bound,
            view: &targets.depth,
            corner: None,
            size,
        };
        (self.depth).record(gpu, &mut recording, stage, &self.cull, target);
        self.blended
            .sort(gpu, stage, &viewpoint, shot.camera.eye, |_| false);
        self.water.prepare(gpu, stage, None, &view, &viewpoint);

        let open = Canvas {
            color: Some((&targets.occlusion, LoadOp::Clear(wgpu::Color::WHITE))),
            ..Canvas::over(&targets.occlusion, (size + 1) / 2)
        };
        recording.render("no occlusion", open);
        let setting = Setting {
            stage,
            viewpoint: bound,
            frame: &lighting.frame,
            lighting: &lighting.group(gpu, &targets.occlusion),
            baked: &lighting.baked.group,
            features,
            debug: DebugView::Off,
        };
        let (solid, blended) = (self.cull.solid(stage), self.blended.draws());
        let canvas = Canvas {
            size,
            color: Some((&targets.radiance, LoadOp::Clear(ground(shot)))),
            depth: Depth::Test(&targets.depth),
        };
        let mut pass = recording.render("surfaces", canvas);
        self.surfaces.draw(gpu, &mut pass, &setting, solid);
        if let Some(water) = self.water.pass() {
            drop(pass);
            water.record(gpu, &mut recording, &setting, targets);
            let canvas = Canvas {
                depth: Depth::Test(&targets.depth),
                ..Canvas::over(&targets.radiance, size)
            };
            pass = recording.render("surfaces", canvas);
        }
        self.surfaces.draw(gpu, &mut pass, &setting, blended);
        drop(pass);

        let samples = [(0, wgpu::BindingResource::TextureView(&targets.radiance))];
        let group = gpu.group(&self.resolve.get_bind_group_layout(0), samples);
        (recording.render("resolve", Canvas::over(&targets.picture, size)))
            .cover(&self.resolve, &group);
        gpu.queue.submit([recording.encoder.finish()]);
        Picture::of(targets)
    }

    /// Sends for a picture's bytes, without waiting. Its easel may be drawn on again at once.
    pub fn read(&self, picture: &Picture) -> Reading {
        Reading::start(&self.gpu, picture.view.texture(), picture.size)
    }
}

fn ground(shot: &Shot) -> wgpu::Color {
    let grey = shot.background.map_or(0.0, f64::from);
    wgpu::Color {
        r: grey,
        g: grey,
        b: grey,
        a: f64::from(shot.background.is_some()),
    }
}
