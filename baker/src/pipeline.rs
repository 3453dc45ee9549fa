//! A bake from end to end.

use dh_content::Assets;
use dh_content::bake::{BakedLightmap, BakedProbes, BakedVolume, Layout, Level};

use crate::atlas::{Finished, Sheet, Surface, stitch};
use crate::gathering::{Gatherer, Sites};
use crate::preview::Previews;
use crate::probes::{self, Slab};
use crate::progress::{Phase, Span, Stopwatch};
use crate::request::{self, Request, check};
use crate::shards::Shards;
use crate::tasks::Task;
use crate::trace::{Sums, Tracer};
use crate::{BakeError, Control};

/// What a bake made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The lightmap, if it was asked for.
    pub lightmap: Option<BakedLightmap>,
    /// The probes, if they were asked for and the level has any.
    pub probes: Option<BakedProbes>,
    /// The seconds that each step took, in the order that they began.
    pub seconds: Vec<(&'static str, f32)>,
    /// What was skipped or guessed.
    pub warnings: Vec<String>,
}

/// Bakes a level. The result depends on neither the pace, the cores nor the previews.
pub fn bake(
    level: &Level,
    assets: &Assets,
    request: &Request,
    control: &Control,
) -> Result<Baked, BakeError> {
    let (bake, layout) = Bake::open(level, assets, request, control)?;
    bake.run(layout)
}

/// A bake under way.
pub(crate) struct Bake<'a> {
    pub level: &'a Level,
    request: Request,
    pub gatherer: Gatherer<'a>,
    /// Where the sums come from, if they are not traced here.
    pub shards: Option<Shards<'a>>,
    stopwatch: Stopwatch,
    warnings: Vec<String>,
}

impl<'a> Bake<'a> {
    /// Makes every refusal, and then reads the geometry.
    pub(crate) fn open(
        level: &'a Level,
        assets: &Assets,
        request: &Request,
        control: &'a Control,
    ) -> Result<(Self, Option<Layout>), BakeError> {
        let mut stopwatch = Stopwatch::start();
        control.begin(Phase::Packing);
        check(level, request)?;
        request::check_light(level, |material| request::glows(assets, material))?;
        control.check()?;
        let mut warnings = request::strays(level);
        let layout = request.lightmap.then(|| request::pack(level, request));
        let layout = layout.transpose()?;
        if let Some(layout) = &layout {
            let (side, pages) = (layout.side, layout.pages.len());
            let (density, charts) = (level.settings.texel_density, layout.rects.len());
            log::info!(
                "lightmap: {pages} × {side}² texels at {density} to the metre, {charts} charts"
            );
            warnings.extend(layout.warnings(level));
        }
        stopwatch.lap("packing");

        control.begin(Phase::Materials);
        let tracer = Tracer::new(level, assets, request.device, control)?;
        let report = tracer.report();
        log::info!(
            "baking {} triangles on {}",
            report.triangles,
            tracer.device_name()
        );
        if report.degenerate > 0 {
            warnings.push(format!(
                "skipped {} triangles that have no area",
                report.degenerate
            ));
        }
        let unresolved = report.unresolved.iter();
        warnings.extend(unresolved.map(|it| format!("{it} could not be read, and bakes as grey")));
        stopwatch.lap("loading");
        let bake = Self {
            level,
            request: *request,
            gatherer: Gatherer::new(tracer, control, request.seed),
            shards: None,
            stopwatch,
            warnings,
        };
        Ok((bake, layout))
    }

    pub(crate) fn wants_probes(&self) -> bool {
        self.request.probes && !self.level.volumes.is_empty()
    }

    pub(crate) fn run(mut self, layout: Option<Layout>) -> Result<Baked, BakeError> {
        let lightmap = layout.map(|it| self.lightmap(it));
        self.gatherer.control.offer_preview(None);
        Ok(Baked {
            lightmap: lightmap.transpose()?,
            probes: self.wants_probes().then(|| self.probes()).transpose()?,
            seconds: self.stopwatch.seconds,
            warnings: self.warnings,
        })
    }

    /// Puts the lights into one of a task's sets.
    pub(crate) fn enter(&mut self, task: &Task, set: usize) {
        let name = task.name(self.level, set);
        if let Some(name) = &name {
            log::info!("baking {name}");
        }
        self.gatherer.control.name_set(name);
        self.gatherer.switch_off(task.off(self.level, set));
    }

    fn fill(
        &mut self,
        source: &impl Sites,
        sums: &mut [Sums],
        until: u32,
        span: Span,
    ) -> Result<(), BakeError> {
        let blocks: Vec<_> = source.blocks().collect();
        match &mut self.shards {
            Some(shards) => shards.read(&blocks, sums, self.gatherer.control),
            None => self.gatherer.gather(source, &blocks, sums, until, span),
        }
    }

    fn lightmap(&mut self, layout: Layout) -> Result<BakedLightmap, BakeError> {
        let (level, control) = (self.level, self.gatherer.control);
        control.begin(Phase::Baking);
        let direct = || level.lamps.iter().filter(|it| it.direct);
        let mut lightmap = BakedLightmap {
            geometry: level.geometry(),
            layout,
            pages: Vec::new(),
            lights: direct().filter_map(|it| it.id.clone()).collect(),
            holds_daylight_sun: direct().any(|it| it.id.is_none()),
            holds_sky: level.settings.bake_ambient,
        };
        let (layout, side) = (&lightmap.layout, lightmap.layout.side as usize);
        let surfaces = Surface::all(level, layout);
        let tasks = Task::pages(level, layout, Span::WHOLE);
        let mut previews = (self.request.previews).then(|| Previews::new(&lightmap, &tasks));
        if let Some(previews) = previews.as_mut().filter(|_| tasks.len() > 1) {
            // A glimpse of every page comes first, or the later ones would be black for long.
            for task in &tasks {
                let sheet = Sheet::new(&surfaces, task.index, side, &self.gatherer, Span::NONE)?;
                let mut sums = bytemuck::zeroed_vec(sheet.count());
                self.gatherer.switch_off(task.off(level, 0));
                self.fill(&sheet, &mut sums, Previews::FIRST_SAMPLES, Span::NONE)?;
                previews.glimpse(
                    task,
                    sheet.finish(&sums, true, &self.gatherer, Span::NONE)?.page,
                );
            }
            previews.offer(control);
            self.stopwatch.lap("previews");
        }
        let mut pages = Vec::new();
        for task in &tasks {
            let (siting, rest) = (task.span.part(0.0, 0.04), task.span.part(0.04, 1.0));
            let sheet = Sheet::new(&surfaces, task.index, side, &self.gatherer, siting)?;
            self.stopwatch.lap("siting");
            let sets = (0..task.sets).map(|set| {
                self.page(
                    &sheet,
                    (task, set),
                    &mut previews,
                    rest.share(set, task.sets),
                )
            });
            pages.push(sets.collect::<Result<Vec<Finished>, _>>()?);
        }
        control.begin(Phase::Stitching);
        stitch(&surfaces, layout, &mut pages, &self.gatherer)?;
        self.stopwatch.lap("stitching");
        let stored = |sets: Vec<Finished>| sets.into_iter().map(|it| it.page).collect();
        lightmap.pages = pages.into_iter().map(stored).collect();
        Ok(lightmap)
    }

    fn page(
        &mut self,
        sheet: &Sheet,
        (task, set): (&Task, usize),
        previews: &mut Option<Previews>,
        span: Span,
    ) -> Result<Finished, BakeError> {
        self.enter(task, set);
        let (settings, control) = (&self.level.settings, self.gatherer.control);
        let mut sums = bytemuck::zeroed_vec(sheet.count());
        let share = |samples: u32| 0.96 * samples as f32 / settings.samples as f32;
        let mut done = 0;
        if let Some(previews) = previews {
            for until in previews.passes(settings.samples) {
                self.fill(
                    sheet,
                    &mut sums,
                    until,
                    span.part(share(done), share(until)),
                )?;
                self.stopwatch.lap("tracing");
                done = until;
                let draft = || Ok(sheet.finish(&sums, true, &self.gatherer, Span::NONE)?.page);
                previews.draft(task, set, control, draft)?;
                self.stopwatch.lap("previews");
            }
        }
        self.fill(
            sheet,
            &mut sums,
            settings.samples,
            span.part(share(done), 0.96),
        )?;
        self.stopwatch.lap("tracing");
        let finished = sheet.finish(
            &sums,
            settings.denoise,
            &self.gatherer,
            span.part(0.96, 1.0),
        )?;
        self.stopwatch.lap("filtering");
        if let Some(previews) = previews {
            previews.keep(task, set, &finished.page);
        }
        Ok(finished)
    }

    fn probes(&mut self) -> Result<BakedProbes, BakeError> {
        let level = self.level;
        self.gatherer.control.begin(Phase::Probes);
        let mut volumes = Vec::new();
        for (task, (id, grid)) in Task::volumes(level).iter().zip(&level.volumes) {
            let (slabs, mut sets) = (Slab::all(grid), Vec::new());
            for set in 0..task.sets {
                self.enter(task, set);
                let mut found = Vec::new();
                for (index, slab) in slabs.iter().enumerate() {
                    let span = task.span.share(set, task.sets).share(index, slabs.len());
                    let mut sums = bytemuck::zeroed_vec(slab.count());
                    let samples = probes::samples(level.settings.samples);
                    self.fill(slab, &mut sums, samples, span.part(0.0, 0.98))?;
                    found.extend(slab.finish(&sums, &self.gatherer, span.part(0.98, 1.0))?);
                }
                if set == 0 && found.iter().all(Option::is_none) {
                    (self.warnings).push(format!("every probe of '{id}' is inside a solid"));
                }
                sets.push(probes::fill_buried(grid, found, &self.gatherer)?);
            }
            volumes.push(BakedVolume {
                id: id.clone(),
                grid: *grid,
                zone: task.zone.map(|it| level.zones[it].id.clone()),
                sets,
            });
        }
        self.stopwatch.lap("probes");
        let direct = || level.lamps.iter().filter(|it| it.direct);
        Ok(BakedProbes {
            geometry: level.geometry(),
            volumes,
            lights: direct().filter_map(|it| it.id.clone()).collect(),
            holds_daylight_sun: direct().any(|it| it.id.is_none()),
            holds_sky: level.settings.bake_ambient,
        })
    }
}
