//! The light probes on the device, and the list of the volumes that reach into the view.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use dh_content::bake::{BakedProbes, BakedVolume, Probe};
use dh_geometry::Aabb;
use glam::{UVec3, Vec3, Vec4};

use super::sets::current_set;
use super::{Subject, most_in_storage, storage};
use crate::gpu::Gpu;

/// `VOLUME_EASE` in `probes.wgsl`.
const EASE: f32 = 0.5;

/// `Volume` in `probes.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Listed {
    counts: UVec3,
    first_probe: u32,
    low: Vec4,
    high: Vec4,
    origin: Vec4,
    step: Vec4,
    color: Vec4,
}

pub(super) struct Volumes {
    pub(super) list: wgpu::Buffer,
    /// Every set of every volume.
    pub(super) probes: wgpu::Buffer,
    bound: Option<Arc<BakedProbes>>,
    /// Each volume's index and its first probe, smallest volume first.
    order: Vec<(usize, usize)>,
    listed: Vec<Listed>,
    listed_bounds: Vec<Aabb>,
}

impl Volumes {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            list: storage::<Listed>(gpu, "probe volumes", 0),
            probes: storage::<Probe>(gpu, "light probes", 0),
            bound: None,
            order: Vec::new(),
            listed: Vec::new(),
            listed_bounds: Vec::new(),
        }
    }

    pub(super) fn shown(&self) -> Option<&BakedProbes> {
        self.bound.as_deref().filter(|_| !self.order.is_empty())
    }

    /// Returns whether these are other probes than before.
    pub(super) fn show(&mut self, gpu: &Gpu, probes: Option<&Arc<BakedProbes>>) -> bool {
        if self.bound.as_ref().map(Arc::as_ptr) == probes.map(Arc::as_ptr) {
            return false;
        }
        self.bound = probes.cloned();
        self.order.clear();
        let volumes = probes.map_or(&[][..], |it| &it.volumes);
        let mut total = 0;
        for (index, volume) in volumes.iter().enumerate().filter(|it| is_whole(it.1)) {
            let count = volume.sets.len() * volume.sets[0].len();
            if total + count > most_in_storage::<Probe>(gpu) {
                log::warn!(
                    "the light probe volume {} is not drawn: this device cannot hold so many \
                     probes. Bake at a wider probeSpacing",
                    volume.id
                );
                continue;
            }
            self.order.push((index, total));
            total += count;
        }
        self.list = storage::<Listed>(gpu, "probe volumes", self.order.len());
        self.probes = storage::<Probe>(gpu, "light probes", total);
        for &(index, first) in &self.order {
            for (set, probes) in volumes[index].sets.iter().enumerate() {
                let offset = (first + set * probes.len()) * size_of::<Probe>();
                gpu.write(&self.probes, offset, probes);
            }
        }
        let room = |index: usize| volumes[index].grid.bounds.size().element_product();
        self.order.sort_by(|a, b| room(a.0).total_cmp(&room(b.0)));
        true
    }

    /// Lists the volumes that are on and reach into the view.
    pub(super) fn choose(&mut self, gpu: &Gpu, subject: &Subject) {
        self.listed.clear();
        self.listed_bounds.clear();
        let Some(probes) = &self.bound else { return };
        let (scene, eye) = (subject.scene, subject.camera.eye);
        for &(index, first) in &self.order {
            let volume = &probes.volumes[index];
            let (grid, bounds) = (volume.grid, volume.grid.bounds);
            let reach = Aabb::from_center_size(bounds.center(), bounds.size() + 2.0 * EASE);
            if !subject.viewpoint.sees(&reach) {
                continue;
            }
            let object = (scene.handle(volume.id.as_str())).and_then(|it| scene.get(it));
            let played = object.filter(|it| it.active()).map(|it| it.played());
            let Some(played) = played.filter(|it| it.on != Some(false)) else {
                continue;
            };
            let tint = played.color.map_or(Vec3::ONE, |it| it.linear());
            let set = current_set(scene, volume.zone.as_ref(), volume.sets.len());
            self.listed_bounds.push(bounds);
            self.listed.push(Listed {
                counts: grid.counts,
                first_probe: (first + set * volume.sets[0].len()) as u32,
                low: (bounds.min - eye).extend(0.0),
                high: (bounds.max - eye).extend(0.0),
                origin: (grid.position(0) - eye).extend(0.0),
                step: grid.step().max(Vec3::splat(1e-6)).extend(0.0),
                color: (tint * played.intensity.unwrap_or(1.0)).extend(0.0),
            });
        }
        gpu.write(&self.list, 0, &self.listed);
    }

    pub(super) fn count_in_view(&self) -> u32 {
        self.listed.len() as u32
    }

    /// Whether one volume lights all of a box.
    pub(super) fn cover(&self, bounds: &Aabb) -> bool {
        (self.listed_bounds.iter()).any(|it| it.contains(bounds.min) && it.contains(bounds.max))
    }
}

fn is_whole(volume: &BakedVolume) -> bool {
    let count = volume.grid.count();
    count > 0 && !volume.sets.is_empty() && volume.sets.iter().all(|it| it.len() as u64 == count)
}
