//! The glow round bright things.

use super::filters::Filters;
use crate::gpu::Gpu;
use crate::recording::Recording;
use crate::targets::{RADIANCE_FORMAT, Targets};
use crate::wgsl::wgsl;

pub(crate) struct Bloom(Filters<3>);

impl Bloom {
    pub(crate) fn new(gpu: &Gpu, frame: &wgpu::Buffer) -> Self {
        let shader = wgsl!("bloom.wgsl");
        let entries = ["gather_excess", "spread_rows", "spread_columns"];
        let steps = entries.map(|entry| (entry, RADIANCE_FORMAT));
        Self(Filters::new(gpu, frame, "bloom", shader, steps))
    }

    /// Leaves its result in `targets.bloom`.
    pub(crate) fn record(&self, gpu: &Gpu, recording: &mut Recording, targets: &Targets) {
        let routes = [
            (1, &targets.radiance, &targets.bloom),
            (2, &targets.bloom, &targets.bloom_rows),
            (2, &targets.bloom_rows, &targets.bloom),
        ];
        self.0
            .record(gpu, recording, (targets.size + 3) / 4, routes);
    }
}
