//! The lines that change a file in a timeline's workspace, as somebody else would.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::Result;

pub(crate) fn write(workspace: &Path, file: &str, text: &str) -> Result<()> {
    let path = inside(workspace, file)?;
    let folders = fs::create_dir_all(path.parent().unwrap_or(workspace));
    (folders.and_then(|()| fs::write(&path, text))).map_err(|error| format!("{file}: {error}"))?;
    Ok(())
}

pub(crate) fn replace(workspace: &Path, file: &str, old: &str, new: &str) -> Result<()> {
    let text =
        fs::read_to_string(inside(workspace, file)?).map_err(|error| format!("{file}: {error}"))?;
    match text.matches(old).count() {
        1 => write(workspace, file, &text.replace(old, new)),
        count => Err(format!("{file} has `{old}` {count} times, and not once").into()),
    }
}

fn inside(workspace: &Path, file: &str) -> Result<PathBuf> {
    let mut parts = Path::new(file).components();
    if !parts.all(|part| matches!(part, Component::Normal(_))) {
        return Err(format!("`{file}` is not a path inside the timeline's workspace").into());
    }
    Ok(workspace.join(file))
}
