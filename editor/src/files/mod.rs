//! The map's file: Save, Build, the stale mark, and the guard on leaving with unsaved work.

mod build;
mod dialogs;

use dh_compiler::{MapSource, Workspace};
use dh_content::save_map;
use dh_engine::{Game, Notice};
use dh_world::Request;
use halcyon::Ui;

use crate::history::objects;
use build::{BuildJob, Report, Watcher};
pub(crate) use dialogs::dialogs;

pub(crate) struct Files {
    workspace: Workspace,
    source: MapSource,
    /// Both wait until the server has answered every edit, so that they see all of them.
    save_wanted: bool,
    build_wanted: Option<Watcher>,
    quit_after_save: bool,
    job: Option<BuildJob>,
    report: Option<Report>,
    question: Option<Question>,
    stale: bool,
}

/// Something that would lose work, and is asked about first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Discard,
    Quit,
}

impl Files {
    pub(crate) fn new(workspace: Workspace, source: MapSource) -> Self {
        Self {
            workspace,
            source,
            save_wanted: false,
            build_wanted: None,
            quit_after_save: false,
            job: None,
            report: None,
            question: None,
            stale: false,
        }
    }

    pub(crate) fn has_source(&self) -> bool {
        self.source.file.is_some()
    }

    /// Whether the source has been saved since the world was built.
    pub(crate) fn is_stale(&self) -> bool {
        self.stale
    }

    pub(crate) fn is_building(&self) -> bool {
        self.build_wanted.is_some() || self.job.is_some()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.save_wanted || self.is_building()
    }

    pub(crate) fn is_waiting_for_a_frame(&self) -> bool {
        self.save_wanted || self.build_wanted.is_some()
    }

    pub(crate) fn is_asking(&self) -> bool {
        let watched = |job: &BuildJob| job.watcher == Watcher::Box;
        self.question.is_some() || self.report.is_some() || self.job.as_ref().is_some_and(watched)
    }

    pub(crate) fn save(&mut self) {
        self.save_wanted = true;
    }

    pub(crate) fn build(&mut self) {
        self.build_wanted = Some(Watcher::Box);
    }

    /// A build that a console line just asked for raises no box.
    pub(crate) fn build_unwatched(&mut self) {
        self.build_wanted = self.build_wanted.map(|_| Watcher::Toast);
    }

    pub(crate) fn ask(&mut self, question: Question) {
        self.report = None;
        self.question = Some(question);
    }

    /// With unsaved work it asks instead.
    pub(crate) fn may_quit(&mut self, game: &Game) -> bool {
        let free = (game.scene().pending_count() == 0 && game.is_settled()) || !self.has_source();
        if !free {
            self.ask(Question::Quit);
        }
        free
    }

    pub(crate) fn update(&mut self, ui: &mut Ui, game: &mut Game) {
        if game.is_settled() && std::mem::take(&mut self.save_wanted) {
            let saved = self.write(game);
            if std::mem::take(&mut self.quit_after_save) && saved {
                ui.quit();
            }
        }
        if game.is_settled()
            && let Some(watcher) = self.build_wanted.take()
        {
            self.job = Some(BuildJob::start(
                &self.workspace,
                &self.source,
                watcher,
                ui.waker(),
            ));
            self.stale = false;
        }
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            if job.overtaken && !job.progress.is_canceled() {
                self.build_wanted = Some(job.watcher);
                return;
            }
            let (built, report) = job.finish(game);
            self.stale = if built {
                self.stale
            } else {
                self.workspace.is_stale(&self.source)
            };
            self.report = report;
        }
    }

    /// Whether the file now holds every edit. A failure changes neither the file nor the world.
    fn write(&mut self, game: &mut Game) -> bool {
        let scene = game.scene();
        let changes = scene.changes_to_save();
        let Some(file) = self.source.file.as_deref().filter(|_| !changes.is_empty()) else {
            return true;
        };
        if let Err(error) = save_map(
            file,
            scene.barcode().pallet(),
            scene.library().registry(),
            &changes,
        ) {
            game.notify(Notice::Refusal, error.to_string());
            return false;
        }
        let name = file.file_name().unwrap_or_default().display();
        let what = match scene.pending().len() {
            0 => "the map's settings".to_owned(),
            count => objects(count),
        };
        game.notify(Notice::Success, format!("saved {what} to {name}"));
        game.send(Request::Saved(changes));
        self.stale = true;
        if let Some(job) = &mut self.job {
            job.overtaken = true;
        }
        true
    }
}
