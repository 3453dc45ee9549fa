//! The passes of a view, and the order in which they shade and finish its picture.

use super::backdrop::Backdrop;
use super::blended::BlendedOrder;
use super::bloom::Bloom;
use super::cull::Cull;
use super::debug::DebugPass;
use super::depth::DepthPass;
use super::grid::GridPass;
use super::occlusion::Occlusion;
use super::outline::{OutlinePass, Sight};
use super::surfaces::{Draws, Setting, SurfacePass};
use super::tone_map::ToneMap;
use crate::gpu::Gpu;
use crate::recording::{Canvas, Depth, Recording};
use crate::reflections::BallPass;
use crate::targets::Targets;
use crate::water::Water;
use crate::{DebugView, View};

pub(crate) struct Passes {
    pub(crate) cull: Cull,
    pub(crate) depth: DepthPass,
    pub(crate) occlusion: Occlusion,
    pub(crate) surfaces: SurfacePass,
    pub(crate) backdrop: Backdrop,
    pub(crate) blended: BlendedOrder,
    pub(crate) water: Water,
    pub(crate) bloom: Bloom,
    pub(crate) tone_map: ToneMap,
    /// Made when a debug view is first asked for.
    pub(crate) debug: Option<DebugPass>,
    /// Made when a mirror ball is first asked for.
    pub(crate) balls: Option<BallPass>,
    pub(crate) grid: GridPass,
    pub(crate) outline: OutlinePass,
}

impl Passes {
    /// Solid surfaces, the sky, water, blended surfaces, and their bloom. Or else a debug view.
    pub(crate) fn shade(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        setting: &Setting,
        targets: &Targets,
    ) {
        let (solid, blended) = (self.cull.solid(setting.stage), self.blended.draws());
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
    pub(crate) fn finish(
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
