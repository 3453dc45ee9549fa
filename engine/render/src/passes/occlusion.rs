//! Ambient occlusion from the camera's depth.

use super::filters::Filters;
use crate::gpu::Gpu;
use crate::recording::Recording;
use crate::targets::{HALF_DEPTH_FORMAT, OCCLUSION_FORMAT, Targets};
use crate::wgsl::wgsl;

pub(crate) struct Occlusion(Filters<4>);

impl Occlusion {
    pub(crate) fn new(gpu: &Gpu, frame: &wgpu::Buffer) -> Self {
        let shader = wgsl!("occlusion.wgsl");
        let steps = [
            ("shrink_depth", HALF_DEPTH_FORMAT),
            ("search_horizons", OCCLUSION_FORMAT),
            ("smooth_rows", OCCLUSION_FORMAT),
            ("smooth_columns", OCCLUSION_FORMAT),
        ];
        Self(Filters::new(gpu, frame, "occlusion", shader, steps))
    }

    /// Leaves its result in `targets.occlusion`.
    pub(crate) fn record(&self, gpu: &Gpu, recording: &mut Recording, targets: &Targets) {
        let routes = [
            (1, &targets.depth, &targets.half_depth),
            (2, &targets.half_depth, &targets.occlusion),
            (2, &targets.occlusion, &targets.occlusion_rows),
            (2, &targets.occlusion_rows, &targets.occlusion),
        ];
        self.0
            .record(gpu, recording, (targets.size + 1) / 2, routes);
    }
}
