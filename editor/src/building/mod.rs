//! Build, and the stale mark that says one is due.

mod boxes;
mod job;

use dh_engine::Game;
use halcyon::Ui;

use crate::open_map::OpenMap;
use job::{BuildJob, Report, Watcher};

#[derive(Default)]
pub(crate) struct Building {
    /// A Build waits until the server has answered every request, a Save's among them.
    wanted: Option<Watcher>,
    job: Option<BuildJob>,
    report: Option<Report>,
    stale: bool,
}

impl Building {
    /// Whether the source has been saved since the world was built.
    pub(crate) fn is_stale(&self) -> bool {
        self.stale
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.job.is_some()
    }

    pub(crate) fn is_waiting_for_a_frame(&self) -> bool {
        self.wanted.is_some()
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.report.is_some() || self.watched_job().is_some()
    }

    pub(crate) fn build(&mut self) {
        self.wanted = Some(Watcher::Box);
    }

    /// A build that a console line just asked for raises no box.
    pub(crate) fn unwatch(&mut self) {
        self.wanted = self.wanted.map(|_| Watcher::Toast);
    }

    /// Hears that Save has changed the source.
    pub(crate) fn saved(&mut self) {
        self.stale = true;
        if let Some(job) = &mut self.job {
            job.overtaken = true;
        }
    }

    pub(crate) fn update(&mut self, ui: &Ui, game: &mut Game, map: &OpenMap) {
        if game.is_settled()
            && let Some(watcher) = self.wanted.take()
        {
            self.job = Some(BuildJob::start(
                &map.workspace,
                &map.source,
                watcher,
                ui.waker(),
            ));
            self.stale = false;
        }
        let Some(job) = self.job.take_if(|job| job.is_finished()) else {
            return;
        };
        if job.overtaken && !job.progress.is_canceled() {
            self.wanted = Some(job.watcher);
            return;
        }
        let built;
        (built, self.report) = job.finish(game);
        if !built {
            self.stale = map.workspace.is_stale(&map.source);
        }
    }

    /// Shows the build's box, if it has one.
    pub(crate) fn dialog(&mut self, ui: &mut Ui, game: &Game) {
        let pallet = game.scene().barcode().pallet();
        if let Some(job) = self.watched_job() {
            boxes::progress(ui, job, pallet);
        } else if let Some(again) = self
            .report
            .as_ref()
            .and_then(|report| boxes::report(ui, report, pallet))
        {
            self.report = None;
            self.wanted = again.then_some(Watcher::Box);
            ui.request_frame();
        }
    }

    fn watched_job(&self) -> Option<&BuildJob> {
        self.job.as_ref().filter(|job| job.watcher == Watcher::Box)
    }
}
