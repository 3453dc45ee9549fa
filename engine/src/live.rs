//! In a debug build, follows the shader and theme files of the checkout that it was built from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use halcyon::{Scheme, Theme, Ui};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::{Game, Notice};

const SHADERS: &str = "engine/render/src";
const THEMES: &str = "themes";
const SCHEMES: [(&str, Scheme); 3] = [
    ("dark.jsonc", Scheme::Dark),
    ("light.jsonc", Scheme::Light),
    ("high-contrast.jsonc", Scheme::HighContrast),
];

/// A save is several writes. Files are read once they have been quiet for this many seconds.
const QUIET: f64 = 0.05;

pub(crate) struct LiveSources {
    checkout: PathBuf,
    /// Made on the first frame, which has a window to wake.
    watch: Option<(Option<RecommendedWatcher>, Receiver<PathBuf>)>,
    touched: BTreeSet<PathBuf>,
    due: f64,
}

impl LiveSources {
    /// There is nothing to follow if the checkout has gone.
    pub(crate) fn find() -> Option<Self> {
        let named = std::env::var_os("DH_CHECKOUT").filter(|it| !it.is_empty());
        let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        Some(Self {
            checkout: named.map_or(own, PathBuf::from).canonicalize().ok()?,
            watch: None,
            touched: BTreeSet::new(),
            due: 0.0,
        })
    }

    /// Brings in the files that have been saved. Says whether the renderers must be made anew.
    pub(crate) fn follow(&mut self, ui: &mut Ui, game: &mut Game) -> bool {
        let (_, news) = self.watch.get_or_insert_with(|| watch(&self.checkout, ui));
        for file in news.try_iter() {
            self.touched.insert(file);
            self.due = ui.time() + QUIET;
        }
        if self.touched.is_empty() {
            return false;
        } else if ui.time() < self.due {
            ui.request_frame_after(self.due - ui.time());
            return false;
        }
        let mut shaders = Vec::new();
        let touched = std::mem::take(&mut self.touched);
        for file in touched.into_iter().filter(|file| file.is_file()) {
            let Some(scheme) = scheme_of(&file) else {
                shaders.push(file);
                continue;
            };
            let theme = Theme::load(&file).map_err(|error| error.to_string());
            let worn = theme.map(|theme| crate::interface::replace_scheme(ui, scheme, theme));
            tell(game, &[file], worn);
        }
        if shaders.is_empty() {
            return false;
        }
        let outcome = dh_render::live::reload(&self.checkout.join(SHADERS), &shaders);
        let is_new = outcome.is_ok();
        tell(game, &shaders, outcome);
        is_new
    }
}

fn tell(game: &mut Game, files: &[PathBuf], outcome: Result<(), String>) {
    let names = files.iter().filter_map(|file| file.file_name()?.to_str());
    let names = names.collect::<Vec<_>>().join(", ");
    match outcome {
        Ok(()) => game.notify(Notice::Info, format!("reloaded {names}")),
        Err(mistake) => game.notify(Notice::Warning, mistake),
    }
}

fn scheme_of(file: &Path) -> Option<Scheme> {
    let found = SCHEMES.into_iter().find(|(name, _)| file.ends_with(name));
    found.map(|(_, scheme)| scheme)
}

/// Watches folders, since an editor that saves by renaming replaces the file.
fn watch(checkout: &Path, ui: &Ui) -> (Option<RecommendedWatcher>, Receiver<PathBuf>) {
    let ((sender, news), waker) = (mpsc::channel(), ui.waker());
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let written = event.into_iter().filter(|it| !it.kind.is_access());
        for file in written.flat_map(|event| event.paths) {
            if file.extension().is_some_and(|it| it == "wgsl") || scheme_of(&file).is_some() {
                sender.send(file).ok();
                waker.wake();
            }
        }
    });
    let watcher = watcher.and_then(|mut watcher| {
        let folders = [SHADERS, THEMES].map(|folder| checkout.join(folder));
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            watcher.watch(folder, RecursiveMode::Recursive)?;
        }
        Ok(watcher)
    });
    let watcher =
        watcher.inspect_err(|why| log::warn!("shaders and themes will not reload: {why}"));
    (watcher.ok(), news)
}
