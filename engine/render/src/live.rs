//! In a debug build, shader files that have been saved take the place of those that are built in.
//!
//! The state is the process's, since renderers are made in many places and must all agree.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use wgpu::naga;

use crate::wgsl::File;

/// Texts, by their paths under this crate's `src`.
type Edits = BTreeMap<PathBuf, String>;

struct State {
    folder: PathBuf,
    /// The file that was saved last, which is blamed for an error that names no place.
    latest: PathBuf,
    saved: Edits,
    in_use: Edits,
    /// What was in use before that.
    fallback: Edits,
    /// The files of each module that has been compiled. Some are compiled only once they are needed.
    modules: Vec<Vec<File>>,
    /// What is wrong with a module that was first compiled after its file was saved.
    fault: Option<String>,
}

static STATE: Mutex<State> = Mutex::new(State {
    folder: PathBuf::new(),
    latest: PathBuf::new(),
    saved: Edits::new(),
    in_use: Edits::new(),
    fallback: Edits::new(),
    modules: Vec::new(),
    fault: None,
});

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reads saved files under `folder`, which is laid out as this crate's `src`. Renderers that are made
/// from now on use them, unless the answer is `file(line): message`.
pub fn reload(folder: &Path, files: &[PathBuf]) -> Result<(), String> {
    let state = &mut *state();
    state.folder = folder.to_owned();
    let mut unread = Ok(());
    for file in files {
        state.latest = file.strip_prefix(folder).unwrap_or(file).to_owned();
        match std::fs::read_to_string(file) {
            Ok(text) => {
                let text = text.trim_start_matches('\u{feff}').to_owned() + "\n";
                state.saved.insert(state.latest.clone(), text);
            }
            Err(cause) => unread = Err(state.blame(cause)),
        }
    }
    unread?;
    (state.modules.iter()).try_for_each(|files| state.check(files, &state.saved))?;
    state.fallback = std::mem::replace(&mut state.in_use, state.saved.clone());
    Ok(())
}

/// Runs `draw`. If the device refuses what it does with saved shaders, as when one no longer fits its
/// pipeline, the earlier ones are in use again, and the renderers must be made anew.
pub fn try_drawing(device: &wgpu::Device, draw: impl FnOnce()) -> Result<(), String> {
    if !is_in_use() {
        draw();
        return Ok(());
    }
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    draw();
    // A native device knows at once.
    let answer = std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(Some(error)) = answer else {
        return Ok(());
    };
    let mut state = state();
    state.in_use = std::mem::take(&mut state.fallback);
    let error = error.to_string();
    let words: Vec<&str> = error.split_whitespace().collect();
    Err((state.fault.take()).unwrap_or_else(|| state.blame(words.join(" "))))
}

/// Whether any saved file stands in for a built-in one.
pub(crate) fn is_in_use() -> bool {
    !state().in_use.is_empty()
}

pub(crate) fn text_of(files: Vec<File>) -> String {
    let state = &mut *state();
    let text = files.iter().map(|it| it.text_in(&state.in_use)).collect();
    if !state.modules.contains(&files) {
        state.fault = state
            .fault
            .take()
            .or(state.check(&files, &state.in_use).err());
        state.modules.push(files);
    }
    text
}

impl State {
    fn check(&self, files: &[File], edits: &Edits) -> Result<(), String> {
        if !files.iter().any(|file| edits.contains_key(&file.path())) {
            return Ok(());
        }
        let text: String = files.iter().map(|file| file.text_in(edits)).collect();
        let Err((span, message)) = compile(&text) else {
            return Ok(());
        };
        if let Some(mut offset) = span.and_then(|span| span.to_range()).map(|it| it.start) {
            for file in files {
                let own = file.text_in(edits);
                if let Some(before) = own.get(..offset).filter(|_| offset < own.len()) {
                    let (path, line) = (self.folder.join(file.path()), before.split('\n').count());
                    return Err(format!("{}({line}): {message}", path.display()));
                }
                offset = offset.saturating_sub(own.len());
            }
        }
        Err(self.blame(message))
    }

    fn blame(&self, message: impl std::fmt::Display) -> String {
        format!("{}(1): {message}", self.folder.join(&self.latest).display())
    }
}

fn compile(text: &str) -> Result<(), (Option<naga::Span>, String)> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let span = error.labels().next().map(|(span, _)| span);
        (span, error.message().to_owned())
    })?;
    let (flags, capabilities) = (Default::default(), naga::valid::Capabilities::all());
    let checked = naga::valid::Validator::new(flags, capabilities).validate(&module);
    checked.map(drop).map_err(|error| {
        let first: &dyn std::error::Error = error.as_inner();
        let causes = std::iter::successors(Some(first), |it| it.source());
        let causes: Vec<String> = causes.map(ToString::to_string).collect();
        // The spans narrow from the function down to the expression.
        (error.spans().last().map(|it| it.0), causes.join(": "))
    })
}

impl File {
    fn path(&self) -> PathBuf {
        let (owner, from_there) = self.origin;
        let mut path = PathBuf::new();
        for step in Path::new(owner).with_file_name(from_there).components() {
            match step {
                Component::ParentDir => _ = path.pop(),
                Component::Normal(name) if name == "src" => path.clear(),
                step => path.push(step),
            }
        }
        path
    }

    fn text_in<'a>(&self, edits: &'a Edits) -> &'a str {
        edits.get(&self.path()).map_or(self.text, String::as_str)
    }
}
