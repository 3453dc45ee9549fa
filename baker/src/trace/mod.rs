//! The path tracer: it gathers the light that reaches points on surfaces.
//!
//! `estimator.rs` is the reference. The kernels in `gpu/` do the same with the same tables and the
//! same random numbers, so a change to one is a change to both.

mod estimator;
mod gpu;
mod light_tree;
mod lights;
mod looks;
mod scenery;
mod sequence;
mod site;
mod sky;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use dh_content::bake::{Lamp, Level};
use dh_content::{Assets, Barcode, ObjectId};
use dh_geometry::Ray;
use glam::Vec3;

use self::estimator::Estimator;
use self::gpu::Gpu;
use self::lights::Lights;
use self::scenery::Scenery;
pub use self::site::{Site, Sums};
use self::sky::SkyTable;
use crate::tree::{Binary, Rays};
use crate::{BakeError, Control};

/// What traces the rays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// A real GPU that can hold the level, or else the processor.
    #[default]
    Auto,
    /// Any Vulkan device, a software one too.
    Gpu,
    /// The processor.
    Cpu,
}

/// What the tracer made of a level.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Triangles that block and bounce light.
    pub triangles: usize,
    /// Triangles without area, or not finite, which were skipped.
    pub degenerate: usize,
    /// Materials and pictures that could not be read. They bake as grey.
    pub unresolved: Vec<Barcode>,
}

/// Where a ray met a surface.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Struck {
    /// Metres from the ray's origin.
    pub distance: f32,
    /// Out of the triangle's front.
    pub normal: Vec3,
    /// Whether it met the back of a one-sided surface.
    pub back: bool,
}

/// A level, ready to be traced.
pub struct Tracer {
    scenery: Scenery,
    rays: Rays,
    sky: SkyTable,
    lamps: Vec<Lamp>,
    lights: Lights,
    /// Whether the lights have changed since the device was given them.
    relit: bool,
    bounces: u32,
    gpu: Option<Gpu>,
    control: Control,
}

impl Tracer {
    /// Reads the materials, builds the hierarchies and opens the device.
    pub fn new(
        level: &Level,
        assets: &Assets,
        device: Device,
        control: &Control,
    ) -> Result<Self, BakeError> {
        // A driver can take a second to load, so it loads while the geometry is read.
        let opening = (device != Device::Cpu).then(|| Gpu::open_aside(device == Device::Gpu));
        let mut scenery = Scenery::read(level, assets, control)?;
        let sky = SkyTable::new(level, assets, &mut scenery.report);
        control.advance(0.2);
        let binary = Binary::build(&scenery.corners, control)?;
        control.advance(0.7);
        let wants_device = opening.is_some();
        let (rays, nodes) = rayon::join(
            || Rays::new(&binary, &scenery.corners, |it| scenery.has_holes(it)),
            || wants_device.then(|| gpu::compress(&binary, &scenery)),
        );
        let mut gpu = None;
        if let Some((opening, nodes)) = opening.zip(nodes) {
            match opening.load(&nodes, &scenery, &sky, control) {
                Ok(loaded) => gpu = Some(loaded),
                Err(BakeError::Device(cause)) if device == Device::Auto => {
                    log::info!("baking on the processor: {cause}");
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Self {
            lights: Lights::new(&level.lamps, &[], &scenery, &rays, &sky),
            lamps: level.lamps.clone(),
            bounces: level.settings.bounces,
            control: control.clone(),
            relit: true,
            scenery,
            rays,
            sky,
            gpu,
        })
    }

    /// The name of what traces the rays.
    pub fn device_name(&self) -> &str {
        self.gpu.as_ref().map_or("the processor", Gpu::name)
    }

    /// Whether a Vulkan device traces the rays.
    pub fn is_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    /// What it made of the level.
    pub fn report(&self) -> &Report {
        &self.scenery.report
    }

    /// The nearest surface along a ray, found on the processor. It passes through a cutout's holes.
    pub fn cast(&self, origin: Vec3, direction: Vec3, max: f32) -> Option<Struck> {
        let solid = |triangle, u, v| self.scenery.is_solid(triangle, u, v);
        let hit = self.rays.nearest(origin, direction, max, solid)?;
        let facet = &self.scenery.facets[hit.triangle as usize];
        Some(Struck {
            distance: hit.distance,
            normal: facet.normal,
            back: facet.normal.dot(direction) > 0.0 && !self.scenery.look(facet).is_two_sided(),
        })
    }

    /// How far a point must stand off a surface for its rays to miss that surface.
    pub fn lift(&self, position: Vec3) -> f32 {
        estimator::lift(position)
    }

    /// Darkens these lights and glowing objects, and lights all others. An instance darkens its parts.
    pub fn switch_off(&mut self, off: &[ObjectId]) {
        self.scenery.looks.switch_off(off);
        self.lights = Lights::new(&self.lamps, off, &self.scenery, &self.rays, &self.sky);
        self.relit = true;
    }

    /// Brings each site's sums up to `until` samples, and tells the share that is done.
    ///
    /// Samples are added in order, so the sums depend neither on the other sites nor on how many
    /// calls it took.
    pub fn gather(
        &mut self,
        sites: &[Site],
        sums: &mut [Sums],
        until: u32,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<(), BakeError> {
        assert_eq!(sites.len(), sums.len(), "each site has its sums");
        if let Some(gpu) = &mut self.gpu {
            if self.relit {
                gpu.relight(&self.lights, &self.scenery, self.bounces)?;
                self.relit = false;
            }
            return gpu.gather(sites, sums, until, &self.control, progress);
        }
        const PIECE: usize = 32;
        let estimator = Estimator {
            scenery: &self.scenery,
            rays: &self.rays,
            lights: &self.lights,
            sky: &self.sky,
            bounces: self.bounces,
        };
        let done = AtomicUsize::new(0);
        let pieces = sites.chunks(PIECE).zip(sums.chunks_mut(PIECE));
        self.control.each(pieces, |(piece, sums)| {
            for (site, sums) in piece.iter().zip(sums) {
                while sums.samples < until && !self.control.is_canceled() {
                    estimator.add_sample(site, sums);
                }
            }
            let before = done.fetch_add(piece.len(), Ordering::Relaxed);
            progress((before + piece.len()) as f32 / sites.len() as f32);
        })
    }

    /// Traces rays on the device with the kernel that bakes, for measuring it. It gives the time
    /// that the device took, and the distance of each ray's nearest hit.
    pub fn time_rays(&mut self, rays: &[Ray]) -> Result<(Duration, Vec<Option<f32>>), BakeError> {
        let gpu = self.gpu.as_mut();
        let gpu = gpu.ok_or_else(|| BakeError::Device("this tracer has no device".into()))?;
        gpu.relight(&self.lights, &self.scenery, self.bounces)?;
        gpu.time_rays(rays)
    }
}

pub(crate) fn luminance(light: Vec3) -> f32 {
    light.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// Whether an object is one of these, or a part of one.
pub(crate) fn is_among(id: &ObjectId, others: &[ObjectId]) -> bool {
    others.iter().any(|other| {
        let rest = id.as_str().strip_prefix(other.as_str());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    })
}
