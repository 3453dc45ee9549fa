//! A Build, as a job off the frame thread, and what is said when it ends.

use std::time::Instant;

use dh_compiler::{Built, MapSource, Progress, Workspace};
use dh_content::{Diagnostic, Diagnostics};
use dh_engine::{Game, Notice};
use halcyon::Waker;

use super::revision::Revision;
use super::task::Task;
use crate::diagnostics::journal::{self, Outcome, Work};

/// Sources that never stop changing are built this many times.
const ATTEMPTS: usize = 3;

/// What shows a build's progress and its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Display {
    Box,
    Toast,
    /// Only a failure is told, and nothing is compiled that is fresh.
    Silence,
}

/// What becomes of a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It revises the open map. Any other map is a copy of that, and the session moves there.
    Editing,
    /// The load that failed for want of it goes on.
    Loading,
}

/// What to build.
#[derive(Clone)]
pub(super) struct Order {
    pub source: MapSource,
    pub display: Display,
    pub purpose: Purpose,
}

pub(super) struct BuildJob {
    pub order: Order,
    pub progress: Progress,
    pub started: Instant,
    /// The source was saved after it began, so its result would take that Save back.
    pub overtaken: bool,
    task: Task<Result<Product, Diagnostics>>,
    result: Option<Result<Product, Diagnostics>>,
}

struct Product {
    revision: Revision,
    warnings: Diagnostics,
    repairs: Diagnostics,
}

/// What the box says once the build has ended.
pub(super) struct Report {
    pub order: Order,
    pub headline: String,
    pub lines: Diagnostics,
    pub failed: bool,
    pub unfolded: bool,
}

impl BuildJob {
    pub(super) fn start(workspace: &Workspace, order: Order, game: &Game, waker: Waker) -> Self {
        let progress = Progress::new();
        let (workspace, source) = (workspace.clone(), order.source.clone());
        let (shared, loaded) = (progress.clone(), game.scene().library().clone());
        let is_silent = order.display == Display::Silence;
        let task = Task::start(waker, move || {
            let built = match is_silent {
                true => workspace.open(&source, &shared),
                false => build_latest(&workspace, &source, &shared),
            };
            built.map(|built| Product {
                revision: Revision::new(built.library, &loaded, &source.barcode),
                warnings: built.warnings,
                repairs: built.repairs,
            })
        });
        Self {
            order,
            progress,
            started: Instant::now(),
            overtaken: false,
            task,
            result: None,
        }
    }

    pub(super) fn is_finished(&mut self) -> bool {
        let stopped = |cause| Err(Diagnostic::error("build", cause).into());
        self.result = self.task.poll().map(|it| it.unwrap_or_else(stopped));
        self.result.is_some()
    }

    /// Says how it ended. Returns what it built, and what its box should say.
    pub(super) fn finish(self, game: &mut Game) -> (Option<Revision>, Option<Report>) {
        let result = self.result.expect("`is_finished` said so");
        let outcome = match result {
            Ok(_) => Outcome::Done,
            Err(_) if self.progress.is_canceled() => Outcome::Canceled,
            Err(_) => Outcome::Failed,
        };
        journal::note(Work::Build, outcome);
        let has_box = self.order.display == Display::Box;
        let report = |headline: &str, lines: &Diagnostics| Report {
            order: self.order.clone(),
            headline: headline.to_owned(),
            lines: lines.clone(),
            failed: lines.has_errors(),
            unfolded: lines.has_errors(),
        };
        match result {
            // A cancel that came too late to stop the pallet being written changes nothing.
            Ok(product) => {
                let seconds = self.started.elapsed().as_secs_f32();
                let warnings = match product.warnings.len() {
                    0 => String::new(),
                    count => format!(", with {}", crate::dialog::counted(count, "warning")),
                };
                let headline = format!("built in {seconds:.1}s{warnings}");
                product
                    .warnings
                    .iter()
                    .for_each(|it| log::warn!(target: "dh::build", "{it}"));
                announce_repairs(game, &product.repairs);
                if self.order.display == Display::Toast {
                    game.notify(Notice::Success, headline.as_str());
                }
                let report = has_box.then(|| report(&headline, &product.warnings));
                (Some(product.revision), report)
            }
            Err(_) if self.progress.is_canceled() => (None, None),
            Err(problems) if has_box => {
                game.refuse_build(&problems, false);
                let headline = "The build failed. What you saved is still in the map's source.";
                (None, Some(report(headline, &problems)))
            }
            Err(problems) => {
                game.refuse_build(&problems, true);
                (None, None)
            }
        }
    }
}

/// Builds again when a source was written meanwhile, as by an export that was still under way.
fn build_latest(
    workspace: &Workspace,
    source: &MapSource,
    progress: &Progress,
) -> Result<Built, Diagnostics> {
    let mut built = workspace.build(source, progress)?;
    for _ in 1..ATTEMPTS {
        if progress.is_canceled() || !source.is_newer_than(&built.library) {
            break;
        }
        // A file that is half written spoils nothing: the last whole build stands, marked stale.
        let Ok(mut again) = workspace.build(source, progress) else {
            break;
        };
        again.repairs.extend(built.repairs);
        built = again;
    }
    Ok(built)
}

/// Tells the user that a build has changed their source.
pub(crate) fn announce_repairs(game: &mut Game, repairs: &Diagnostics) {
    let Some(first) = repairs.first() else {
        return;
    };
    let file = first.file.file_name().unwrap_or_default().display();
    let more = match repairs.len() - 1 {
        0 => String::new(),
        count => format!(" (and {count} more)"),
    };
    game.notify(
        Notice::Warning,
        format!("{file} was {}{more}", first.message),
    );
}
