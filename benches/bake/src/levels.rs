//! Builds the levels as `dh bake` would.

use std::path::Path;
use std::sync::Arc;

use dh_compiler::{Progress, Workspace};
use dh_world::Scene;

use crate::{Outcome, town};

/// The blocks along each side of the town that has over a million triangles.
pub(crate) const LARGE_TOWN: u32 = 6;

pub(crate) fn town(blocks: u32) -> Outcome<Scene> {
    let root = tempfile::tempdir()?;
    open(
        root.path(),
        &town::write(&root.path().join("town"), blocks)?,
    )
}

/// The map that `dh import` makes of a model.
pub(crate) fn model(file: &Path) -> Outcome<Scene> {
    let root = tempfile::tempdir()?;
    let (map, _) = dh_compiler::import(file, &root.path().join("model"), None)?;
    open(root.path(), &map)
}

fn open(root: &Path, map: &Path) -> Outcome<Scene> {
    let workspace = Workspace::new(root.join("cache"), root.into());
    let map = workspace.locate(&map.to_string_lossy())?;
    let built = workspace.build(&map, &Progress::new())?;
    Ok(Scene::new(map.barcode, Arc::new(built.library))?)
}
