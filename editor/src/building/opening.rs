//! The one way to another map: the load, and the offer when that fails.

use std::sync::Arc;

use dh_compiler::{MapSource, Progress, Workspace};
use dh_content::{Diagnostic, Diagnostics, Library};
use dh_engine::{Arrival, Game, Notice};
use dh_world::Prepared;
use halcyon::Ui;

use super::boxes;
use super::task::Task;
use crate::open_map::OpenMap;

#[derive(Default)]
pub(super) enum Opening {
    #[default]
    Idle,
    /// It starts on the next frame.
    Wanted(Subject, Arrival),
    Loading(Load),
    Failed(Failure),
    /// The server has been asked to switch.
    Sent(MapSource),
}

/// The map to go to.
pub(crate) enum Target {
    /// A path or a barcode, whose last build opens.
    Named(String),
    /// A map that no build has yet, and that is built first.
    Unbuilt(MapSource),
}

/// What is loaded.
pub(super) enum Subject {
    /// As the user spelled it.
    Named(String),
    Built(MapSource, Arc<Library>),
}

pub(super) struct Load {
    name: String,
    arrival: Arrival,
    progress: Progress,
    task: Task<Result<(MapSource, Prepared), Failure>>,
}

pub(super) struct Failure {
    pub name: String,
    pub problems: Diagnostics,
    /// The map to build, if it has a source.
    pub source: Option<MapSource>,
}

impl Opening {
    /// Whether the open map is on its way out.
    pub(super) fn is_busy(&self) -> bool {
        matches!(self, Self::Wanted(..) | Self::Loading(_) | Self::Sent(_))
    }

    pub(super) fn is_idle(&self) -> bool {
        matches!(self, Self::Idle)
    }

    pub(super) fn update(&mut self, ui: &Ui, game: &mut Game, map: &OpenMap) {
        *self = match std::mem::take(self) {
            Self::Wanted(subject, arrival) => Self::start(subject, arrival, ui, game, map),
            Self::Loading(load) => load.poll(game, map),
            // The editor would have heard of a switch by now, so the server refused and said why.
            Self::Sent(_) if game.is_settled() => {
                map.whereabouts.set(&map.source);
                Self::Idle
            }
            waiting => waiting,
        };
    }

    /// Shows the box that is up, and returns the map that it was told to rebuild.
    pub(super) fn dialog(&mut self, ui: &mut Ui, game: &Game) -> Option<MapSource> {
        match self {
            Self::Loading(load) if boxes::loading(ui, &load.name) => load.progress.cancel(),
            // The offer stays under the build's box, and is there again if that is canceled.
            Self::Failed(failure) if boxes::failure(ui, game, failure)? => {
                return failure.source.clone();
            }
            Self::Failed(_) => {}
            _ => return None,
        }
        *self = Self::Idle;
        ui.request_frame();
        None
    }

    fn start(subject: Subject, arrival: Arrival, ui: &Ui, game: &Game, map: &OpenMap) -> Self {
        let name = match &subject {
            Subject::Named(name) => name.clone(),
            Subject::Built(source, _) => source.barcode.to_string(),
        };
        let progress = Progress::new();
        let errand = Errand {
            name: name.clone(),
            workspace: map.workspace.clone(),
            open: map.source.clone(),
            may_build: game.is_scripted(),
            progress: progress.clone(),
        };
        Self::Loading(Load {
            name,
            arrival,
            progress,
            task: Task::start(ui.waker(), move || errand.load(subject)),
        })
    }
}

impl Load {
    fn poll(self, game: &mut Game, map: &OpenMap) -> Opening {
        let Some(result) = self.task.poll() else {
            return Opening::Loading(self);
        };
        let result = result.unwrap_or_else(|stopped| {
            Err(Failure {
                problems: Diagnostic::error(&self.name, stopped).into(),
                name: self.name,
                source: None,
            })
        });
        match result {
            Ok((source, prepared)) => {
                map.whereabouts.set(&source);
                game.switch(prepared, self.arrival);
                Opening::Sent(source)
            }
            Err(failure) if game.is_scripted() => {
                game.notify(Notice::Refusal, failure.problems.to_string());
                Opening::Idle
            }
            Err(failure) => {
                log::error!(target: "dh::build", "{}", failure.problems);
                Opening::Failed(failure)
            }
        }
    }
}

/// What the loading thread takes along.
struct Errand {
    name: String,
    workspace: Workspace,
    open: MapSource,
    /// A script cannot be offered a rebuild, so it builds as the command line does.
    may_build: bool,
    progress: Progress,
}

impl Errand {
    fn load(self, subject: Subject) -> Result<(MapSource, Prepared), Failure> {
        let fail = |source: Option<&MapSource>, problems| Failure {
            name: self.name.clone(),
            problems,
            source: source.filter(|source| source.file.is_some()).cloned(),
        };
        let (source, library) = match subject {
            Subject::Built(source, library) => (source, library),
            Subject::Named(name) => {
                let source = self.workspace.locate_beside(&name, Some(&self.open));
                let source = source.map_err(|problems| fail(None, problems))?;
                let built = match self.may_build {
                    true => self.workspace.open(&source, &self.progress),
                    false => self.workspace.last_built(&source, &self.progress),
                };
                let built = built.map_err(|problems| fail(Some(&source), problems))?;
                built
                    .warnings
                    .iter()
                    .for_each(|it| log::warn!(target: "dh::build", "{it}"));
                (source, Arc::new(built.library))
            }
        };
        let prepared = Prepared::map(source.barcode.clone(), library)
            .map_err(|cause| fail(Some(&source), Diagnostic::error(&self.name, cause).into()))?;
        Ok((source, prepared))
    }
}
