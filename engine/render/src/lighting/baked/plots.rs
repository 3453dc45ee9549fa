//! The layout that instances find their texels by: the lightmap's, or the one that a bake would have.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use dh_content::ObjectId;
use dh_content::bake::{BakedLightmap, Layout};
use dh_world::{Delta, Scene};
use rustc_hash::FxHashMap;

use super::{most_in_storage, storage};
use crate::gpu::Gpu;
use crate::{DebugView, View};

/// `ChartRect` in `lightmap.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Rect {
    corner: [u16; 2],
    size: [u16; 2],
    page: u32,
    target_density: f32,
}

enum Source {
    Baked(Arc<BakedLightmap>),
    Packed(Layout),
}

impl Source {
    fn layout(&self) -> &Layout {
        match self {
            Self::Baked(lightmap) => &lightmap.layout,
            Self::Packed(layout) => layout,
        }
    }

    /// The layout of the scene as it stands.
    fn planned(gpu: &Gpu, scene: &Scene, bound: Option<&Arc<BakedLightmap>>) -> Option<Self> {
        let level = scene.level();
        if let Some(lightmap) = bound.filter(|it| it.geometry == level.geometry()) {
            return Some(Self::Baked(lightmap.clone()));
        }
        match Layout::pack(&level) {
            Ok(layout) if layout.rects.len() <= most_in_storage::<Rect>(gpu) => {
                return Some(Self::Packed(layout));
            }
            Ok(_) => log::warn!("no texels are shown: this device cannot hold so many charts"),
            Err(reason) => log::warn!("no texels are shown: {reason}"),
        }
        None
    }
}

pub(super) struct Plots {
    pub(super) rects: wgpu::Buffer,
    pub(super) by_object: FxHashMap<ObjectId, Range<u32>>,
    /// Whether the layout changed in this frame.
    pub(super) are_new: bool,
    source: Option<Source>,
    /// While the Lightmap Texels view is on, the versions of the scene that the layout is of.
    planned_at: Option<[u64; 3]>,
}

impl Plots {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            rects: storage::<Rect>(gpu, "chart rectangles", 0),
            by_object: FxHashMap::default(),
            are_new: false,
            source: None,
            planned_at: None,
        }
    }

    pub(super) fn follow(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        delta: Delta,
        view: &View,
        bound: Option<&Arc<BakedLightmap>>,
    ) {
        self.are_new = false;
        if view.debug != DebugView::LightmapTexels {
            self.planned_at = None;
            return self.take(gpu, bound.cloned().map(Source::Baked));
        }
        let library = Arc::as_ptr(scene.library()).addr() as u64;
        let versions = [scene.edit_version(), scene.settings_version(), library];
        // Packing waits for the end of a drag.
        let is_outdated = |known| known != versions && !view.hurried;
        if delta == Delta::Everything || self.planned_at.is_none_or(is_outdated) {
            self.planned_at = Some(versions);
            self.take(gpu, Source::planned(gpu, scene, bound));
        }
    }

    fn take(&mut self, gpu: &Gpu, source: Option<Source>) {
        let before = std::mem::replace(&mut self.source, source);
        let layout = self.source.as_ref().map(Source::layout);
        self.are_new = match (before.as_ref().map(Source::layout), layout) {
            (Some(before), Some(after)) => !std::ptr::eq(before, after) && before != after,
            (before, after) => before.is_some() || after.is_some(),
        };
        if !self.are_new {
            return;
        }
        let plots = layout.iter().flat_map(|it| &it.plots);
        self.by_object = plots.map(|it| (it.id.clone(), it.rects.clone())).collect();
        let rects = layout.iter().flat_map(|it| &it.rects).map(|rect| Rect {
            corner: rect.corner,
            size: rect.size,
            page: rect.page.into(),
            target_density: rect.target_density,
        });
        let rects: Vec<Rect> = rects.collect();
        self.rects = storage::<Rect>(gpu, "chart rectangles", rects.len());
        gpu.write(&self.rects, 0, &rects);
    }
}
