//! The way into a room and back out of it, which another thread goes while a card shows how far.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use dh_compiler::{MapSource, Workspace};
use dh_world::Replica;
use dh_world::net::{Invite, Progress, RemoteLink};
use halcyon::{ProgressCard, Ui};

use crate::building::{Target, Task, overlay};
use crate::open_map::OpenMap;

pub(crate) enum Trip {
    /// To an invite's room, with the folder of this machine's sources.
    Join(Invite, Option<PathBuf>),
    /// Back to a room of this session's own.
    Home,
    /// To a map, in a room of this session's own.
    Alone(Target),
}

impl Display for Trip {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Join(invite, _) => write!(out, "the room at {}", invite.address),
            Self::Home => out.write_str("your own map"),
            Self::Alone(Target::Named(name)) => out.write_str(name),
            Self::Alone(Target::Unbuilt(map)) => out.write_str(map.barcode.name()),
        }
    }
}

/// An invite's secret stays out of logs.
impl fmt::Debug for Trip {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        Display::fmt(self, out)
    }
}

pub(super) struct Arrival {
    pub replica: Replica,
    pub source: MapSource,
    pub sources: Option<PathBuf>,
}

pub(super) struct Underway {
    title: String,
    /// What the card says while no pallet is coming.
    stage: &'static str,
    shared: Arc<Shared>,
    task: Task<Result<Arrival, String>>,
}

#[derive(Default)]
struct Shared {
    progress: Mutex<Progress>,
    is_abandoned: AtomicBool,
}

impl Underway {
    pub(super) fn start(ui: &Ui, trip: Trip, map: &OpenMap, home: Option<MapSource>) -> Self {
        let (title, shared) = (format!("Opening {trip}"), Arc::<Shared>::default());
        let (workspace, told) = (map.workspace.clone(), shared.clone());
        let beside = home.clone().unwrap_or_else(|| map.source.clone());
        let stage = match trip {
            Trip::Join(..) => "joining",
            Trip::Home | Trip::Alone(_) => "loading",
        };
        let task = Task::start(ui.waker(), move || match trip {
            Trip::Join(invite, sources) => {
                let (link, scene) =
                    RemoteLink::join(&invite, super::store(&workspace), |progress| {
                        *told.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
                        !told.is_abandoned.load(Ordering::Relaxed)
                    })?;
                Ok(Arrival {
                    source: workspace.source_in(sources.as_deref(), scene.barcode()),
                    replica: Replica::new(scene, link),
                    sources,
                })
            }
            Trip::Alone(Target::Unbuilt(map)) => open(&workspace, map),
            Trip::Alone(Target::Named(name)) => {
                let map = workspace.locate_beside(&name, Some(&beside));
                open(&workspace, map.map_err(|problems| problems.to_string())?)
            }
            // A map that no longer opens must not keep anybody in a room.
            Trip::Home => (home.and_then(|map| open(&workspace, map).ok()))
                .map_or_else(|| open(&workspace, workspace.flat_map().source), Ok),
        });
        Self {
            title,
            stage,
            shared,
            task,
        }
    }

    /// Once it has ended: where it led, or nowhere if it was canceled.
    pub(super) fn show(&self, ui: &mut Ui) -> Option<Result<Option<Arrival>, String>> {
        if let Some(ended) = self.task.poll() {
            return Some(
                ended
                    .unwrap_or_else(|stopped| Err(stopped.to_string()))
                    .map(Some),
            );
        }
        let progress = *(self.shared.progress.lock()).unwrap_or_else(PoisonError::into_inner);
        ui.request_frame_after(0.1);
        let is_canceled = overlay(ui, |ui, style| {
            let receiving = format!("receiving pallets: {progress}");
            let card = match progress.total {
                0 => ProgressCard::new(self.title.as_str(), self.stage),
                total => ProgressCard::new(self.title.as_str(), receiving.as_str())
                    .fraction(progress.done as f32 / total as f32),
            };
            card.escape_cancels().style(style).show(ui)
        });
        is_canceled.then_some(Ok(None))
    }
}

impl Drop for Underway {
    fn drop(&mut self) {
        self.shared.is_abandoned.store(true, Ordering::Relaxed);
    }
}

fn open(workspace: &Workspace, source: MapSource) -> Result<Arrival, String> {
    let built = workspace.open(&source, &dh_compiler::Progress::new());
    let library = Arc::new(built.map_err(|problems| problems.to_string())?.library);
    Ok(Arrival {
        replica: Replica::local(source.barcode.clone(), library).map_err(|it| it.to_string())?,
        source,
        sources: None,
    })
}
