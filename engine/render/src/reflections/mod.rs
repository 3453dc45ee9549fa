//! Reflection probes: capturing their cubes, choosing those that a frame needs, and their mirror balls.

mod balls;
mod capture;
mod shelf;

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use dh_content::{ReflectionProbe, Reflections};
use dh_geometry::Aabb;
use dh_world::{Handle, Scene};
use glam::Vec3;
use wgpu::{BindingResource, BindingType};

pub(crate) use self::balls::BallPass;
pub use self::balls::MirrorBalls;
pub(crate) use self::capture::Capture;
use self::shelf::{Shelf, Shelved};
use crate::View;
use crate::gpu::{Gpu, buffer_binding, texture_binding};
use crate::viewpoint::Viewpoint;
use crate::wgsl::{Wgsl, wgsl};

pub(crate) const SHADER: Wgsl = wgsl!("mirroring.wgsl");

/// The most probes that one frame reflects. `MAX_MIRRORED` in the shader is the same.
const MOST_IN_VIEW: usize = 32;
/// The largest cubes on the first shelf.
const SMALL: u32 = 128;

/// `Mirrored` in `mirroring.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Mirrored {
    low: Vec3,
    blend: f32,
    high: Vec3,
    box_projection: u32,
    eye: Vec3,
    padding: u32,
    cube: Shelved,
}

/// The rows of the buffer before its probes: their count.
const HEADER: usize = 16;

/// A probe that is in view and has a cube.
struct Seen {
    handle: Handle,
    /// Its cube's place in the bake.
    index: usize,
    distance: f32,
    importance: u32,
    volume: f32,
    row: Mirrored,
}

/// The cubes that are on the device, and the list of them that surfaces walk.
pub(crate) struct Cubes {
    /// Whether the map has any, in view or not: turning round must compile no shader.
    pub(crate) are_bound: bool,
    /// An array's cubes are all one size, so the small are kept apart from the large.
    shelves: [Shelf; 2],
    sampler: wgpu::Sampler,
    list: wgpu::Buffer,
    seen: Vec<Seen>,
    rows: Vec<Mirrored>,
}

impl Cubes {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let size = HEADER + MOST_IN_VIEW * size_of::<Mirrored>();
        Self {
            are_bound: false,
            shelves: [Shelf::new(gpu, 0), Shelf::new(gpu, 1)],
            sampler: trilinear(gpu),
            list: gpu.buffer("reflection probes", size, wgpu::BufferUsages::UNIFORM),
            seen: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// The types of [`Self::resources`].
    pub(crate) fn bindings() -> [BindingType; 4] {
        let color = wgpu::TextureSampleType::Float { filterable: true };
        let cubes = texture_binding(color, wgpu::TextureViewDimension::CubeArray);
        [
            buffer_binding(wgpu::BufferBindingType::Uniform),
            cubes,
            cubes,
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ]
    }

    /// What `mirroring.wgsl` binds, in order.
    pub(crate) fn resources(&self) -> [BindingResource<'_>; 4] {
        [
            self.list.as_entire_binding(),
            BindingResource::TextureView(&self.shelves[0].view),
            BindingResource::TextureView(&self.shelves[1].view),
            BindingResource::Sampler(&self.sampler),
        ]
    }

    /// Brings the nearest probes in view onto the device.
    pub(crate) fn prepare(&mut self, gpu: &Gpu, scene: &Scene, view: &View, viewpoint: &Viewpoint) {
        self.seen.clear();
        self.are_bound = false;
        if !view.reflects {
            return;
        }
        let cubes = scene.reflections().map_or(&[][..], |it| &it.cubes);
        let shelf_of = |index: usize| usize::from(cubes[index].place.size.texels() > SMALL);
        for (number, shelf) in self.shelves.iter_mut().enumerate() {
            let own = (0..cubes.len()).filter(|&index| shelf_of(index) == number);
            shelf.begin_frame(gpu, own.map(|index| &cubes[index].place));
        }
        if cubes.is_empty() {
            return;
        }
        self.look_round(scene, view, viewpoint);
        // All that stay are claimed before any newcomer looks for room.
        for seen in &self.seen {
            self.shelves[shelf_of(seen.index)].keep(&cubes[seen.index]);
        }
        for seen in &mut self.seen {
            seen.row.cube = self.shelves[shelf_of(seen.index)].take(gpu, &cubes[seen.index]);
        }
        self.rows.clear();
        self.rows.extend(self.seen.iter().map(|seen| seen.row));
        gpu.write(&self.list, 0, &[self.rows.len() as u32]);
        gpu.write(&self.list, HEADER, &self.rows);
        self.are_bound = true;
    }

    /// Fills `seen`, in the order in which probes claim a pixel.
    fn look_round(&mut self, scene: &Scene, view: &View, viewpoint: &Viewpoint) {
        let (eye, defaults) = (view.camera.eye, scene.settings().section::<Reflections>());
        let cubes = scene.reflections().into_iter().flat_map(|it| &it.cubes);
        self.seen
            .extend(cubes.enumerate().filter_map(|(index, cube)| {
                let handle = scene.handle(&cube.place.id)?;
                let object = scene.get(handle).filter(|object| object.active())?;
                let (probe, region) = (object.component::<ReflectionProbe>()?, object.region()?);
                let capture_point = object.capture_point()?;
                let ball =
                    Aabb::from_center_size(capture_point, Vec3::splat(2.0 * view.balls.radius));
                viewpoint.sees(&region.union(&ball)).then(|| Seen {
                    handle,
                    index,
                    distance: eye.distance(eye.max(region.min).min(region.max)),
                    importance: probe.importance,
                    volume: region.size().element_product(),
                    row: Mirrored {
                        low: region.min - eye,
                        blend: probe.blend_distance.unwrap_or(defaults.blend_distance),
                        high: region.max - eye,
                        box_projection: probe.box_projection.into(),
                        eye: capture_point - eye,
                        ..Mirrored::zeroed()
                    },
                })
            }));
        // No distance or volume is negative, so their bits sort as they do.
        (self.seen).sort_unstable_by_key(|seen| (seen.distance.to_bits(), seen.index));
        self.seen.truncate(MOST_IN_VIEW);
        self.seen.sort_unstable_by_key(|seen| {
            (
                Reverse(seen.importance),
                seen.volume.to_bits(),
                scene.order_key(seen.handle),
            )
        });
    }

    /// Where a probe's cube is in this frame, if it has one.
    fn cube_of(&self, probe: Handle) -> Option<Shelved> {
        Some(self.seen.iter().find(|it| it.handle == probe)?.row.cube)
    }
}

fn trilinear(gpu: &Gpu) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
