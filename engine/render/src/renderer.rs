//! The order of a frame's passes, and what a caller gets back.

use dh_content::bake::{BakedCube, CubePlace};
use dh_world::{Cursor, Scene};
use glam::{UVec2, Vec2};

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
use crate::passes::outline::{OutlinePass, Sight};
use crate::passes::surfaces::{Draws, Setting, SurfacePass};
use crate::passes::tone_map::ToneMap;
use crate::read_back::{self, ReadBackError};
use crate::recording::{Canvas, Depth, Recording};
use crate::reflections::{BallPass, Capture};
use crate::stage::Stage;
use crate::targets::Targets;
use crate::timings::{PassTime, Timings};
use crate::viewpoint::{Viewpoint, Viewpoints};
use crate::water::Water;
use crate::{DebugView, Quality, View};

/// A frame, on the device. The next frame may be drawn into the same texture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// An `Rgba8UnormSrgb` texture, which may be larger than the picture.
    pub view: wgpu::TextureView,
    /// The texture coordinates of the picture's bottom right corner. Its top left is the texture's.
    pub uv: Vec2,
    /// The picture's size in pixels.
    pub size: UVec2,
}

impl Picture {
    pub(crate) fn of(targets: &Targets) -> Self {
        Self {
            view: targets.picture.clone(),
            uv: targets.size.as_vec2() / targets.capacity.as_vec2(),
            size: targets.size,
        }
    }
}

/// The images of a second view of a scene. They are given back when it is dropped.
#[derive(Default)]
pub struct Aside(Option<Targets>);

/// What the last frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls in all passes. A list of indirect draws counts once.
    pub draw_calls: u32,
    /// The triangles of every shown object, before culling.
    pub triangles: u64,
    /// The device's memory for vertices and indices, with what is free for the next mesh.
    pub geometry_bytes: u64,
    /// Objects' matrices sent to the device.
    pub matrices_written: u32,
    /// Chunks of terrain whose vertices were sent to the device.
    pub chunks_written: u32,
    /// Vertices that were bent, since their meshes' poses had changed.
    pub vertices_bent: u32,
    /// The chunks of the voxel volumes.
    pub voxels: crate::Streamed,
    /// Pages of the lightmap sent to the device. Each of a zone's sets counts.
    pub pages_written: u32,
    /// Lights other than the sun that reach into the view, less the baked ones that nothing there needs.
    pub lamps: u32,
    /// Cascades and sides of lamps whose shadows had to be drawn again.
    pub shadow_maps_drawn: u32,
    /// Whether the draws had to be sorted again.
    pub draws_sorted: bool,
    /// How many pipelines have been compiled to shade surfaces, since the renderer was made.
    pub surface_pipelines: u32,
    /// How often the view's targets have been allocated, since the renderer was made.
    pub targets_allocated: u32,
    /// Whether water was in view or round the eye, so that a later moment would look different.
    pub shows_water: bool,
    /// The zones' patches that were drawn.
    pub water_patches: u32,
    /// Their triangles, and those of the volumes in view.
    pub water_triangles: u64,
    /// Tiles of the zones' fields sent to the device.
    pub water_tiles_written: u32,
    /// The device's memory for those fields.
    pub water_bytes: u64,
}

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

struct Passes {
    cull: Cull,
    depth: DepthPass,
    occlusion: Occlusion,
    surfaces: SurfacePass,
    backdrop: Backdrop,
    blended: BlendedOrder,
    water: Water,
    bloom: Bloom,
    tone_map: ToneMap,
    /// Made when a debug view is first asked for.
    debug: Option<DebugPass>,
    /// Made when a mirror ball is first asked for.
    balls: Option<BallPass>,
    grid: GridPass,
    outline: OutlinePass,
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
        let stage = Stage::new(&gpu, &quality);
        let lighting = Lighting::new(&gpu, &quality);
        let viewpoints = Viewpoints::new(&gpu, 1 + lighting::shadow_map_limit(&quality));
        let groups = [
            &viewpoints.layout,
            &stage.materials.layout,
            &lighting.layout,
            &lighting.baked.layout,
        ];
        let passes = Passes {
            cull: Cull::new(&gpu, &viewpoints),
            depth: DepthPass::new(&gpu, &viewpoints, &stage),
            occlusion: Occlusion::new(&gpu, &lighting.frame),
            surfaces: SurfacePass::new(&gpu, groups, &stage, quality),
            backdrop: Backdrop::new(&gpu, &lighting.layout),
            blended: BlendedOrder::new(&gpu),
            water: Water::new([groups[0], groups[2], groups[3]], quality),
            bloom: Bloom::new(&gpu, &lighting.frame),
            tone_map: ToneMap::new(&gpu),
            debug: None,
            balls: None,
            grid: GridPass::new(&gpu),
            outline: OutlinePass::new(&gpu, &viewpoints.layout, &stage),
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

impl Passes {
    /// Solid surfaces, the sky, water, blended surfaces, and their bloom. Or else a debug view.
    fn shade(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        setting: &Setting,
        targets: &Targets,
    ) {
        let solid = Draws {
            runs: &setting.stage.batches.runs,
            draws: &self.cull.draws.buffer,
            instances: &self.cull.survivors.buffer,
        };
        let blended = Draws {
            runs: &self.blended.runs,
            draws: &self.blended.list.draw_buffer.buffer,
            instances: &self.blended.list.instance_buffer.buffer,
        };
        if let Some(debug) = self
            .debug
            .as_mut()
            .filter(|_| setting.debug != DebugView::Off)
        {
            debug.record(
                gpu,
                recording,
                &mut self.surfaces,
                setting,
                [solid, blended],
                targets,
            );
            if let Some(water) = self.water.pass() {
                water.record(gpu, recording, setting, targets);
            }
            return;
        }
        let canvas = || Canvas {
            depth: Depth::Test(&targets.depth),
            ..Canvas::over(&targets.radiance, targets.size)
        };
        let mut pass = recording.render("surfaces", canvas());
        self.surfaces.draw(gpu, &mut pass, setting, solid);
        self.backdrop.draw(&mut pass, setting.lighting);
        let sides = blended.runs.split_at(self.blended.covered);
        let [covered, open] = [sides.0, sides.1].map(|runs| Draws { runs, ..blended });
        if let Some(water) = self.water.pass() {
            self.surfaces.draw(gpu, &mut pass, setting, covered);
            drop(pass);
            water.record(gpu, recording, setting, targets);
            pass = recording.render("surfaces", canvas());
        }
        self.surfaces.draw(gpu, &mut pass, setting, open);
        drop(pass);
        if let Some(balls) = &self.balls {
            balls.record(gpu, recording, setting, targets);
        }
        self.bloom.record(gpu, recording, targets);
    }

    /// Makes the picture from the samples, and lays the grid and the outlines over it.
    fn finish(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        frame: &wgpu::Buffer,
        sight: &Sight,
        view: &View,
    ) {
        let targets = sight.targets;
        match self.debug.as_ref().filter(|_| view.debug != DebugView::Off) {
            Some(debug) => debug.resolve(gpu, recording, view.debug, targets),
            None => self.tone_map.record(gpu, recording, frame, targets),
        }
        self.grid.record(gpu, recording, frame, targets, view);
        self.outline.record(gpu, recording, sight, &view.outlines);
    }
}
