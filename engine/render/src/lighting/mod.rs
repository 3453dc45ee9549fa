//! Everything that lights a frame: the bakes, the sky, the sun, the lamps and their shadows.

mod atlas;
mod baked;
mod cascades;
mod clusters;
mod lamp_shadows;
mod lights;
mod rig;
mod shadow_maps;
mod sky;
mod sky_picture;
mod tile_eraser;

use dh_content::{Exposure, Fog, Sky, TextureFormat};
use dh_geometry::{Aabb, Camera, Projection};
use dh_world::{Delta, Scene};
use glam::{Vec2, Vec3};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

use self::baked::{Baked, IN_LIGHTMAP};
use self::cascades::Cascades;
use self::clusters::Clusters;
use self::lamp_shadows::LampShadows;
use self::lights::{Chosen, Lights};
pub(crate) use self::shadow_maps::ShadowJob;
use self::shadow_maps::ShadowMaps;
use self::sky::{SkyState, SkyTable};
use self::sky_picture::SkyPicture;
pub(crate) use self::tile_eraser::TileEraser;
use crate::frame::{Frame, padded};
use crate::gpu::{Gpu, buffer_binding, texture_binding};
use crate::recording::Recording;
use crate::reflections::Cubes;
use crate::stage::Stage;
use crate::viewpoint::Viewpoint;
use crate::wgsl::{Wgsl, wgsl};
use crate::{Quality, View};

pub(crate) const SKY_SHADER: Wgsl = wgsl!("sky.wgsl");
pub(crate) const SKY_PICTURE_SHADER: Wgsl = wgsl!("sky_picture.wgsl");
pub(crate) const FOG_SHADER: Wgsl = wgsl!("fog.wgsl");
const LAMPS_SHADER: Wgsl = wgsl!("lamps.wgsl");

/// What a shader includes, beside the frame's, in order to call `shade`.
pub(crate) const SHADERS: [Wgsl; 9] = [
    crate::reflections::SHADER,
    wgsl!("baked/baked.wgsl"),
    wgsl!("baked/lightmap.wgsl"),
    wgsl!("baked/probes.wgsl"),
    FOG_SHADER,
    SKY_SHADER,
    LAMPS_SHADER,
    wgsl!("shadows.wgsl"),
    wgsl!("shading.wgsl"),
];

/// The kinds of light that a scene has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    pub(crate) sun: bool,
    pub(crate) lamps: bool,
    pub(crate) lightmap: bool,
    pub(crate) probes: bool,
    pub(crate) reflections: bool,
}

impl Features {
    /// With the kinds that most maps have, for a device on which unused ones cost little.
    pub(crate) fn or_all(mut self) -> Self {
        (self.sun, self.lamps) = (true, true);
        self
    }
}

/// The frame that is to be lit.
pub(crate) struct Subject<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) stage: &'a Stage,
    pub(crate) camera: &'a Camera,
    pub(crate) viewpoint: &'a Viewpoint,
    pub(crate) frame: Frame,
    pub(crate) hurried: bool,
}

/// What lighting a frame takes.
pub(crate) struct Plan {
    pub(crate) features: Features,
    pub(crate) lamp_count: u32,
    pub(crate) sun_jobs: Vec<ShadowJob>,
    pub(crate) lamp_jobs: Vec<ShadowJob>,
}

pub(crate) struct Lighting {
    pub(crate) layout: wgpu::BindGroupLayout,
    /// Holds a [`Frame`].
    pub(crate) frame: wgpu::Buffer,
    pub(crate) baked: Baked,
    pub(crate) cubes: Cubes,
    lights: Lights,
    chosen: Vec<Chosen>,
    clusters: Clusters,
    sky: SkyTable,
    sky_picture: SkyPicture,
    sun_shadows: ShadowMaps,
    sun_shadow_size: u32,
    lamp_shadows: LampShadows,
    shadow_sampler: wgpu::Sampler,
    smooth_sampler: wgpu::Sampler,
}

/// The most shadow maps that one frame can draw.
pub(crate) fn shadow_map_limit(quality: &Quality) -> usize {
    2 * cascades::COUNT + quality.shadowed_lamps as usize * lamp_shadows::SIDES
}

impl Lighting {
    pub(crate) fn new(gpu: &Gpu, quality: &Quality) -> Self {
        let frame = gpu.buffer("frame", size_of::<Frame>(), wgpu::BufferUsages::UNIFORM);
        let sampler = |compare| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare,
                ..Default::default()
            })
        };
        Self {
            layout: layout(gpu),
            baked: Baked::new(gpu),
            cubes: Cubes::new(gpu),
            lights: Lights::default(),
            chosen: Vec::new(),
            clusters: Clusters::new(gpu, &frame),
            sky: SkyTable::new(gpu),
            sky_picture: SkyPicture::new(gpu),
            sun_shadows: ShadowMaps::new(gpu, quality.sun_shadow_size, 0),
            sun_shadow_size: quality.sun_shadow_size,
            lamp_shadows: LampShadows::new(gpu, quality),
            shadow_sampler: sampler(Some(wgpu::CompareFunction::GreaterEqual)),
            smooth_sampler: sampler(None),
            frame,
        }
    }

    /// Takes on the changes, and returns how many pages of the lightmap were written for them.
    pub(crate) fn follow(&mut self, gpu: &Gpu, scene: &Scene, delta: Delta, view: &View) -> u32 {
        self.lights.follow(scene, delta, view.hidden);
        self.baked.follow(gpu, scene, delta, view)
    }

    /// Writes the frame's buffer, and records all but the shadow maps, which the plan lists.
    pub(crate) fn prepare(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        subject: Subject,
    ) -> Plan {
        let (stage, eye) = (subject.stage, subject.camera.eye);
        let sky = self.sky_of(gpu, subject.scene);
        self.baked.survey(gpu, &subject);
        let lamp_count =
            (self.lights).choose(subject.viewpoint, eye, &self.baked, &mut self.chosen);
        let sun_holders = self.lights.sun_holders(&self.baked);
        let is_sun_baked = sun_holders & IN_LIGHTMAP != 0;
        let sun_frame = cascades::sun_frame(sky.sun.toward);
        let features = Features {
            sun: sky.sun.color != Vec3::ZERO
                && !stage.bounds.is_empty()
                && !(is_sun_baked && stage.loose.is_empty()),
            lamps: lamp_count > 0,
            lightmap: self.baked.has_texels(),
            probes: self.baked.has_probes(),
            reflections: self.cubes.are_bound,
        };
        let mut plan = Plan {
            features,
            lamp_count: self.chosen.len() as u32,
            sun_jobs: Vec::new(),
            lamp_jobs: Vec::new(),
        };

        let mut frame = subject.frame;
        frame.exposure = subject.scene.settings().section::<Exposure>().stops.exp2();
        frame.lamp_count = plan.lamp_count;
        frame.daylight = f32::from(sky.daylight);
        frame.sky_color = sky.color;
        frame.sun_color = sky.sun.color.extend(0.0);
        frame.sun_frame = padded(sun_frame);
        frame.lit_depths = clusters::lit_depths(subject.camera, &self.chosen);
        frame.sky_turn = Vec2::from_angle(sky.picture.map_or(0.0, |(_, rotation)| rotation));
        frame.sky_picture = match self.sky_picture.shown {
            None => 0.0,
            Some((_, TextureFormat::Rgbe8)) => 2.0,
            Some(_) => 1.0,
        };
        frame.set_fog(&subject.scene.settings().section::<Fog>(), eye);

        let mut camera = *subject.camera;
        if let Projection::Orthographic { height } = camera.projection {
            let gap = gap_before(&camera, &stage.bounds);
            camera.eye += camera.forward() * gap;
            frame.occlusion_origin = gap - height;
        }

        self.sun_shadows.disturb(&stage.disturbed);
        if features.sun {
            let (extent, side) = (frame.half_extent, self.sun_shadow_size);
            let fitted = Cascades::fit(sun_frame, &camera, extent, &stage.bounds, side);
            let from_eye = (sun_frame * eye).extend(0.0);
            frame.cascades = fitted.squares.map(|square| square - from_eye);
            frame.sun_depth_scale = fitted.depth_scale;
            self.list_cascades(gpu, &fitted, sun_holders, &mut plan.sun_jobs);
        }
        (self.baked).write(gpu, sun_holders, features.sun && is_sun_baked);
        self.lamp_shadows.assign(
            gpu,
            &subject,
            &mut self.chosen,
            lamp_count,
            &mut plan.lamp_jobs,
        );

        gpu.write(&self.frame, 0, &[frame]);
        self.sky
            .refresh(gpu, recording, &self.frame, &self.sky_picture, sky);
        self.clusters.record(gpu, recording, &self.chosen);
        plan
    }

    /// A baked sun has a second set, of the objects without texels alone. Their shadows are all
    /// that the lightmap lacks.
    fn list_cascades(
        &mut self,
        gpu: &Gpu,
        fitted: &Cascades,
        holders: u32,
        jobs: &mut Vec<ShadowJob>,
    ) {
        let is_baked = holders & IN_LIGHTMAP != 0;
        let maps = &mut self.sun_shadows;
        maps.reserve(gpu, cascades::COUNT * (1 + usize::from(is_baked)));
        let is_needed = self.baked.demand.needs(holders, None);
        for index in 0..cascades::COUNT {
            let viewpoint = fitted.viewpoint(index);
            if is_needed {
                jobs.extend(maps.show(index, viewpoint));
            }
            if is_baked {
                jobs.extend(maps.show(cascades::COUNT + index, viewpoint.of_loose_objects()));
            }
        }
    }

    fn sky_of(&mut self, gpu: &Gpu, scene: &Scene) -> SkyState {
        let sky = scene.settings().section::<Sky>();
        self.sky_picture.show(gpu, scene.assets(), sky.texture);
        let picture =
            (self.sky_picture.shown).map(|(digest, _)| (digest, sky.rotation.to_radians()));
        let color = sky.color.filter(|_| picture.is_none());
        let daylight = color.is_none() && picture.is_none();
        SkyState {
            picture,
            color: color.map_or(Vec3::ONE, |color| color.linear()) * sky.intensity,
            daylight,
            sun: self
                .lights
                .sun(sky.intensity * f32::from(daylight), &self.baked),
        }
    }

    /// The bindings of `shading.wgsl` and of the backdrop.
    pub(crate) fn group(&self, gpu: &Gpu, occlusion: &wgpu::TextureView) -> wgpu::BindGroup {
        let [mirrored, small_cubes, large_cubes, cube_sampler] = self.cubes.resources();
        let resources = [
            (0, self.frame.as_entire_binding()),
            (1, self.clusters.lamps.as_entire_binding()),
            (2, self.clusters.lists.as_entire_binding()),
            (3, TextureView(&self.sun_shadows.array)),
            (4, TextureView(&self.lamp_shadows.view)),
            (5, Sampler(&self.shadow_sampler)),
            (6, TextureView(&self.sky.view)),
            (7, Sampler(&self.smooth_sampler)),
            (8, TextureView(occlusion)),
            (9, TextureView(&self.sky_picture.view)),
            (10, mirrored),
            (11, small_cubes),
            (12, large_cubes),
            (13, cube_sampler),
        ];
        gpu.group(&self.layout, resources)
    }
}

/// The empty metres between the eye and the scene. They change nothing in an orthographic picture,
/// so no precision is spent on them.
fn gap_before(camera: &Camera, scene: &Aabb) -> f32 {
    if scene.is_empty() {
        return 0.0;
    }
    let depths = scene
        .corners()
        .map(|corner| camera.forward().dot(corner - camera.eye));
    depths.into_iter().fold(f32::INFINITY, f32::min).max(0.0)
}

fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let uniform = buffer_binding(wgpu::BufferBindingType::Uniform);
    let shadows = texture_binding(TextureSampleType::Depth, TextureViewDimension::D2Array);
    let color = TextureSampleType::Float { filterable: true };
    let bindings = [
        uniform,
        uniform,
        buffer_binding(wgpu::BufferBindingType::Storage { read_only: true }),
        shadows,
        shadows,
        BindingType::Sampler(SamplerBindingType::Comparison),
        texture_binding(color, TextureViewDimension::D3),
        BindingType::Sampler(SamplerBindingType::Filtering),
        texture_binding(color, TextureViewDimension::D2),
        texture_binding(color, TextureViewDimension::D2),
    ];
    gpu.group_layout(
        wgpu::ShaderStages::FRAGMENT,
        &[&bindings[..], &Cubes::bindings()].concat(),
    )
}
