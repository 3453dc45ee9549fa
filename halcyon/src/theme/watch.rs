//! Follows a theme file as it is edited.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Theme, ThemeError};
use crate::{Ui, Waker};

/// A save is several writes. The file is read once it has been quiet for this many seconds.
const QUIET: f64 = 0.05;

/// A theme file that is read again whenever it is saved, even while the window is idle.
///
/// ```
/// fn describe(ui: &mut halcyon::Ui, theme: &mut halcyon::ThemeFile) {
///     if let Some(error) = theme.apply(ui) {
///         ui.toast(halcyon::Toast::error(format_args!("{error}")));
///     }
/// }
/// ```
pub struct ThemeFile {
    path: PathBuf,
    started: bool,
    watcher: Option<RecommendedWatcher>,
    touched: Arc<AtomicBool>,
    due: Option<f64>,
    error: Option<ThemeError>,
}

impl ThemeFile {
    /// Names the file. Its folder must exist; the file itself may come later.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            started: false,
            watcher: None,
            touched: Arc::default(),
            due: None,
            error: None,
        }
    }

    /// Gives `ui` the file's theme if that is new. Call it at the start of every frame.
    ///
    /// A file that cannot be read leaves the theme as it was, and its error is returned once.
    pub fn apply(&mut self, ui: &mut Ui) -> Option<&ThemeError> {
        let mut unwatched = None;
        if !std::mem::replace(&mut self.started, true) {
            match self.watch(ui.waker()) {
                Ok(watcher) => self.watcher = Some(watcher),
                Err(error) => unwatched = Some(format!("changes cannot be followed: {error}")),
            }
        } else {
            if self.touched.swap(false, Ordering::AcqRel) {
                self.due = Some(ui.time() + QUIET);
            }
            let wait = self.due? - ui.time();
            if wait > 0.0 {
                ui.request_frame_after(wait);
                return None;
            }
        }
        self.due = None;
        self.error = match Theme::load(&self.path) {
            Ok(theme) => {
                ui.set_theme(theme);
                unwatched.map(|cause| ThemeError::of_file(&self.path, cause))
            }
            Err(error) => Some(error),
        };
        self.error.as_ref()
    }

    /// What was wrong when the file was last read.
    pub fn error(&self) -> Option<&ThemeError> {
        self.error.as_ref()
    }

    /// Watches folders, since an editor that saves by renaming replaces the file. A link's target
    /// is followed too.
    fn watch(&self, waker: Waker) -> notify::Result<RecommendedWatcher> {
        let named = std::path::absolute(&self.path)?;
        let paths = [named.canonicalize().unwrap_or(named.clone()), named];
        let (touched, ours) = (self.touched.clone(), paths.clone());
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let is_ours =
                    |path: &PathBuf| ours.iter().any(|our| our.file_name() == path.file_name());
                let matters = event.map_or(true, |event| {
                    event.need_rescan()
                        || !event.kind.is_access() && event.paths.iter().any(is_ours)
                });
                if matters {
                    touched.store(true, Ordering::Release);
                    waker.wake();
                }
            })?;
        for folder in paths.iter().map(PathBuf::as_path).filter_map(Path::parent) {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(watcher)
    }
}
