//! Brings the device's copy of a scene up to date, and draws frames of it.

use dh_content::bake::{BakedCube, CubePlace};
use dh_world::{Cursor, Scene};
use glam::UVec2;

use crate::beside::beside;
use crate::frame::Frame;
use crate::gpu::Gpu;
use crate::lighting::{self, Features, Lighting, Plan, Subject};
use crate::passes::backdrop::Backdrop;
use crate::passes::blended::BlendedOrder;
use crate::passes::bloom::Bloom;
use crate::passes::cull::Cull;
use crate::passes::debug::DebugPass;
use crate::passes::depth::{DepthPass, DepthTarget, Observer};
use crate::passes::grid::GridPass;
use crate::passes::occlusion::Occlusion;
use crate::passes::order::Passes;
use crate::passes::outline::{OutlinePass, Sight};
use crate::passes::surfaces::{Setting, SurfacePass};
use crate::passes::tone_map::ToneMap;
use crate::read_back::{self, ReadBackError};
use crate::recording::Recording;
use crate::reflections::{BallPass, Capture};
use crate::stage::Stage;
use crate::targets::Targets;
use crate::timings::{PassTime, Timings};
use crate::viewpoint::{Viewpoint, Viewpoints};
use crate::water::Water;
use crate::{DebugView, Picture, Quality, Stats, View};

/// The images of a second view of a scene. They are given back when it is dropped.
#[derive(Default)]
pub struct Aside(Option<Targets>);

/// Draws a scene. It keeps its own copy of the scene on the device, and reads only what has changed.
pub struct Renderer {
    gpu: Gpu,
    cursor: Cursor,
    stage: Stage,
    lighting: Lighting,
    viewpoints: Viewpoints,
    targets: Option<Targets>,
    passes: Passes,
    capture: Option<Capture>,
    stats: Stats,
    timings: Timings,
}

impl Renderer {
    /// What the device must have been opened with.
    pub const FEATURES: wgpu::Features = wgpu::Features::INDIRECT_FIRST_INSTANCE;

    /// The least limits that the device must have been opened with: wgpu's defaults, with more textures.
    pub fn limits() -> wgpu::Limits {
        wgpu::Limits {
            max_sampled_textures_per_shader_stage: 24,
            ..wgpu::Limits::default()
        }
    }

    /// A renderer of the quality that suits the device.
    ///
    /// # Panics
    ///
    /// If the device lacks [`Self::FEATURES`].
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::with_quality(device, queue, Quality::for_device(device))
    }

    /// A renderer of a given quality.
    ///
    /// # Panics
    ///
    /// If the device lacks [`Self::FEATURES`].
    pub fn with_quality(device: &wgpu::Device, queue: &wgpu::Queue, quality: Quality) -> Self {
        assert!(
            device.features().contains(Self::FEATURES),
            "the scene renderer needs a device opened with {}",
            Self::FEATURES
        );
        let quality = quality.within(&device.limits());
        let gpu = Gpu {
            device: device.clone(),
            queue: queue.clone(),
        };
        let (lighting, stage) = beside(
            || Lighting::new(&gpu, &quality),
            || Stage::new(&gpu, &quality),
        );
        let viewpoints = Viewpoints::new(&gpu, 1 + lighting::shadow_map_limit(&quality));
        let groups = [
            &viewpoints.layout,
            &stage.materials.layout,
            &lighting.layout,
            &lighting.baked.layout,
        ];
        let frame = &lighting.frame;
        let finishing = || {
            (
                Occlusion::new(&gpu, frame),
                Bloom::new(&gpu, frame),
                ToneMap::new(&gpu),
            )
        };
        let framing = || {
            let backdrop = Backdrop::new(&gpu, &lighting.layout);
            (Cull::new(&gpu, &viewpoints), backdrop, GridPass::new(&gpu))
        };
        let drawing_the_stage = || {
            let depth = DepthPass::new(&gpu, &viewpoints, &stage);
            let surfaces = SurfacePass::new(&gpu, groups, &stage, quality);
            (
                depth,
                surfaces,
                OutlinePass::new(&gpu, &viewpoints.layout, &stage),
            )
        };
        let (others, (depth, surfaces, outline)) =
            beside(|| beside(finishing, framing), drawing_the_stage);
        let ((occlusion, bloom, tone_map), (cull, backdrop, grid)) = others;
        let passes = Passes {
            cull,
            depth,
            occlusion,
            surfaces,
            backdrop,
            blended: BlendedOrder::new(&gpu),
            water: Water::new([groups[0], groups[2], groups[3]], quality),
            bloom,
            tone_map,
            debug: None,
            balls: None,
            grid,
            outline,
        };
        Self {
            timings: Timings::new(&gpu),
            gpu,
            cursor: Cursor::default(),
            stage,
            lighting,
            viewpoints,
            targets: None,
            passes,
            capture: None,
            stats: Stats::default(),
        }
    }

    /// Submits a frame to the queue, without waiting for it. The scene may be another than last time.
    pub fn render(&mut self, scene: &Scene, view: &View) -> Picture {
        let targets = self.take_targets(view);
        let size = targets.size;
        let viewpoint = Viewpoint::of_view(view, size);
        let mut recording = Recording::new(&self.gpu.device);
        recording.sheet = self.timings.begin(&self.gpu);

        let delta = scene.changes(&mut self.cursor);
        let pages = self.lighting.follow(&self.gpu, scene, delta, view);
        let marks = self.lighting.baked.marks();
        let matrices = (self.stage).follow(&self.gpu, &mut recording, scene, delta, view, marks);
        self.passes.cull.prepare(&self.gpu, &self.stage);
        self.prepare_reflections(scene, view, &viewpoint);
        let Passes { water, blended, .. } = &mut self.passes;
        water.prepare(&self.gpu, &self.stage, Some(scene), view, &viewpoint);
        let is_covered = |bounds: &_| water.covers(scene, bounds);
        blended.sort(
            &self.gpu,
            &self.stage,
            &viewpoint,
            view.camera.eye,
            is_covered,
        );
        let (shows_water, water) = (water.is_in_view(), water.figures);
        let subject = Subject {
            scene,
            stage: &self.stage,
            camera: &view.camera,
            viewpoint: &viewpoint,
            frame: Frame::new(view, size),
            hurried: view.hurried,
        };
        let plan = self.lighting.prepare(&self.gpu, &mut recording, subject);
        recording.timed_as = Some("shadows");
        self.draw_shadows(&mut recording, &plan);
        recording.timed_as = None;
        self.draw_view(&mut recording, view, &viewpoint, &targets, plan.features);

        self.stats = Stats {
            draw_calls: recording.draw_calls,
            triangles: self.stage.batches.triangles,
            geometry_bytes: self.stage.meshes.bytes(),
            matrices_written: matrices as u32,
            chunks_written: self.stage.terrains.written,
            vertices_bent: self.stage.skinning.written,
            voxels: self.stage.volumes.figures(),
            pages_written: pages,
            lamps: plan.lamp_count,
            shadow_maps_drawn: (plan.sun_jobs.len() + plan.lamp_jobs.len()) as u32,
            draws_sorted: self.stage.batches.was_sorted,
            surface_pipelines: self.passes.surfaces.pipeline_count(),
            shows_water,
            water_patches: water.patches,
            water_triangles: water.triangles,
            water_tiles_written: water.tiles_written,
            water_bytes: water.bytes,
            ..self.stats
        };
        if let Some(sheet) = recording.sheet {
            self.timings.end(&mut recording.encoder, sheet);
        }
        self.gpu.queue.submit([recording.encoder.finish()]);
        Picture::of(self.targets.insert(targets))
    }

    /// The last frame with other outlines, for far less than a frame costs. `view` must be the last
    /// one in all else. There is none before the first frame.
    pub fn outline_again(&mut self, view: &View) -> Option<Picture> {
        let targets = self.targets.as_ref()?;
        let (gpu, size) = (&self.gpu, targets.size);
        let viewpoint = Viewpoint::of_view(view, size);
        let sight = Sight {
            stage: &self.stage,
            viewpoint: &viewpoint,
            bound: self.viewpoints.store(gpu, 0, &viewpoint),
            targets,
        };
        let mut recording = Recording::new(&gpu.device);
        let frame = &self.lighting.frame;
        self.passes.finish(gpu, &mut recording, frame, &sight, view);
        gpu.queue.submit([recording.encoder.finish()]);
        Some(Picture::of(targets))
    }

    /// Draws a second view, with the meshes and textures of the first. The last picture stays as it
    /// is, but cannot be outlined again. Its time on the device is one pass of the next frame's.
    pub fn render_aside(&mut self, scene: &Scene, view: &View, aside: &mut Aside) -> Picture {
        let stats = self.stats;
        std::mem::swap(&mut self.targets, &mut aside.0);
        self.timings.is_aside = true;
        let picture = self.render(scene, view);
        self.timings.is_aside = false;
        std::mem::swap(&mut self.targets, &mut aside.0);
        self.stats = stats;
        picture
    }

    /// Draws the next of the six faces of a probe's cube, and after the last waits for the cube. The
    /// last picture stays as it is, but cannot be outlined again.
    pub fn capture_face(
        &mut self,
        scene: &Scene,
        place: &CubePlace,
    ) -> Result<Option<BakedCube>, ReadBackError> {
        let mut capture = (self.capture.take()).unwrap_or_else(|| Capture::new(&self.gpu));
        let (bodies, stats) = (Capture::bodies(scene), self.stats);
        let view = capture.next_view(&self.gpu, place, &bodies);
        std::mem::swap(&mut self.targets, &mut capture.targets);
        self.render(scene, &view);
        std::mem::swap(&mut self.targets, &mut capture.targets);
        self.stats = stats;
        (self.capture.insert(capture)).keep_face(&self.gpu, &self.lighting.frame)
    }

    /// Forgets the faces of an unfinished cube.
    pub fn give_up_cube(&mut self) {
        if let Some(capture) = &mut self.capture {
            capture.give_up();
        }
    }

    /// Waits for the last picture, and returns its sRGB red, green, blue and alpha bytes from the top left.
    pub fn read_back(&self) -> Result<Vec<u8>, ReadBackError> {
        let targets = self
            .targets
            .as_ref()
            .ok_or(ReadBackError::NothingRendered)?;
        read_back::pixels(&self.gpu, targets.picture.texture(), targets.size)
    }

    /// How long the targets have been larger than the headroom allows, if they are. The first frame
    /// after [`Headroom::settle`](crate::Headroom::settle) gives the memory back.
    pub fn oversized_for(&self) -> Option<std::time::Duration> {
        Some(self.targets.as_ref()?.oversized_since?.elapsed())
    }

    /// What the last frame took.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The device's time on each pass of the newest frame that it has finished, in the passes' order.
    /// It never waits. There are none unless the device was opened with `TIMESTAMP_QUERY`.
    pub fn timings(&mut self) -> &[PassTime] {
        self.timings.collect(&self.gpu)
    }

    /// Waits for the last frame, and counts the triangles that frustum culling left for the camera.
    ///
    /// It is open to the tests and the benches alone, and is not promised.
    #[doc(hidden)]
    pub fn read_triangles_in_view(&self) -> Result<u64, ReadBackError> {
        Ok(self.passes.cull.count_survivors(&self.gpu)? + self.passes.blended.triangles())
    }

    fn take_targets(&mut self, view: &View) -> Targets {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = view.size.clamp(UVec2::ONE, UVec2::splat(limit));
        if let Some(mut targets) = self.targets.take()
            && targets.resize(&self.gpu, size, &view.headroom)
        {
            return targets;
        }
        self.stats.targets_allocated += 1;
        Targets::new(&self.gpu, size, &view.headroom)
    }

    fn prepare_reflections(&mut self, scene: &Scene, view: &View, viewpoint: &Viewpoint) {
        let (gpu, lighting) = (&self.gpu, &mut self.lighting);
        lighting.cubes.prepare(gpu, scene, view, viewpoint);
        if self.passes.balls.is_none() && !view.balls.probes.is_empty() {
            let groups = [
                &self.viewpoints.layout,
                &lighting.layout,
                &lighting.baked.layout,
            ];
            self.passes.balls = Some(BallPass::new(gpu, groups));
        }
        if let Some(balls) = &mut self.passes.balls {
            balls.prepare(gpu, scene, view, &lighting.cubes);
        }
    }

    fn draw_shadows(&mut self, recording: &mut Recording, plan: &Plan) {
        let sun = plan.sun_jobs.iter().map(|job| (Observer::Sun, job));
        let lamps = plan.lamp_jobs.iter().map(|job| (Observer::Lamp, job));
        let Passes { cull, depth, .. } = &mut self.passes;
        for (index, (observer, job)) in (1..).zip(sun.chain(lamps)) {
            let target = DepthTarget {
                observer,
                viewpoint: self.viewpoints.store(&self.gpu, index, &job.viewpoint),
                view: &job.view,
                corner: job.corner,
                size: job.size,
            };
            depth.record(&self.gpu, recording, &self.stage, cull, target);
        }
    }

    fn draw_view(
        &mut self,
        recording: &mut Recording,
        view: &View,
        viewpoint: &Viewpoint,
        targets: &Targets,
        features: Features,
    ) {
        let (gpu, stage, passes) = (&self.gpu, &self.stage, &mut self.passes);
        let frame = &self.lighting.frame;
        let bound = self.viewpoints.store(gpu, 0, viewpoint);
        let target = DepthTarget {
            observer: Observer::Camera,
            viewpoint: bound,
            view: &targets.depth,
            corner: None,
            size: targets.size,
        };
        passes
            .depth
            .record(gpu, recording, stage, &passes.cull, target);
        passes.occlusion.record(gpu, recording, targets);

        let setting = Setting {
            stage,
            viewpoint: bound,
            frame,
            lighting: &self.lighting.group(gpu, &targets.occlusion),
            baked: &self.lighting.baked.group,
            features,
            debug: view.debug,
        };
        if view.debug != DebugView::Off && passes.debug.is_none() {
            passes.debug = Some(DebugPass::new(gpu, &self.viewpoints.layout));
        }
        passes.shade(gpu, recording, &setting, targets);

        let sight = Sight {
            stage,
            viewpoint,
            bound,
            targets,
        };
        passes.finish(gpu, recording, frame, &sight, view);
    }
}
