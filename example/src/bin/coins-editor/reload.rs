//! Watches the gameplay library, and puts each new build of it in force.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use coins::Gameplay;
use coins_gameplay::Step;
use dh_engine::{Game, Notice};
use halcyon::{Ui, Waker};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::loading;

/// A linker writes in many steps, so the file is read once it has been left alone this long.
const QUIET: Duration = Duration::from_millis(200);

struct Watch {
    _watcher: RecommendedWatcher,
    builds: Receiver<Result<Step, String>>,
}

/// What to do in each frame, for [`Client::with_frame`](dh_engine::Client::with_frame).
pub(crate) fn follow(gameplay: Gameplay) -> impl FnMut(&mut Ui, &mut Game) {
    let mut watch = None;
    move |ui, game| {
        if game.is_scripted() {
            return;
        }
        let start = || {
            let started = library().and_then(|library| Watch::start(library, ui.waker()));
            let warning = |why: &_| format!("Gameplay will not reload: {why}");
            (started.inspect_err(|why| game.notify(Notice::Warning, warning(why)))).ok()
        };
        let Some(watch) = watch.get_or_insert_with(start) else {
            return;
        };
        for build in watch.builds.try_iter() {
            match build {
                Ok(step) => {
                    gameplay.replace(step);
                    game.notify(Notice::Success, "Gameplay reloaded");
                }
                Err(why) => game.notify(Notice::Warning, format!("Gameplay is as it was: {why}")),
            }
        }
    }
}

/// Cargo leaves it beside this program.
fn library() -> Result<PathBuf, Box<dyn Error>> {
    Ok(match std::env::var_os("COINS_GAMEPLAY") {
        Some(file) => std::path::absolute(file)?,
        None => {
            std::env::current_exe()?.with_file_name(libloading::library_filename("coins_gameplay"))
        }
    })
}

impl Watch {
    fn start(library: PathBuf, waker: Waker) -> Result<Self, Box<dyn Error>> {
        let (changed, changes) = mpsc::channel();
        let name = library.file_name().map(ToOwned::to_owned);
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_ours = |path: &PathBuf| path.file_name() == name.as_deref();
            // Reading is no change, or each load would cause the next.
            if event.is_ok_and(|it| !it.kind.is_access() && it.paths.iter().any(is_ours)) {
                changed.send(()).ok();
            }
        })?;
        // The folder, since a build puts another file in the library's place.
        let folder = library.parent().unwrap_or(Path::new("/"));
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
        let (built, builds) = mpsc::channel();
        std::thread::spawn(move || {
            while changes.recv().is_ok() {
                while changes.recv_timeout(QUIET).is_ok() {}
                if library.exists() {
                    let build = loading::load(&library);
                    let name = library.display();
                    built
                        .send(build.map_err(|why| format!("{name}: {why}")))
                        .ok();
                    waker.wake();
                }
            }
        });
        Ok(Self {
            _watcher: watcher,
            builds,
        })
    }
}
