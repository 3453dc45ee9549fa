//! Builds the levels as `dh bake` would.

use std::path::Path;
use std::sync::Arc;

use dh_compiler::{Progress, Workspace};
use dh_content::bake::{Layout, Level};
use dh_world::Scene;

use crate::{Outcome, town};

/// The blocks along each side of the town that has over a million triangles.
pub(crate) const LARGE_TOWN: u32 = 6;
/// A lamp's range that fades it nowhere.
pub(crate) const EVERYWHERE: f32 = 10_000.0;

/// Gives a level the greatest density at which its charts fit on one page.
pub(crate) fn fill_one_page(level: &mut Level, side: u32) -> Outcome<Layout> {
    (level.settings.enabled, level.settings.page_size) = (true, side);
    let (mut low, mut high, mut best) = (0.01_f32, 1000.0_f32, None);
    for _ in 0..14 {
        let density = (low * high).sqrt();
        level.settings.texel_density = density;
        match Layout::pack(level) {
            Ok(layout) if layout.pages.len() == 1 && layout.side <= side => {
                (low, best) = (density, Some(layout));
            }
            _ => high = density,
        }
    }
    level.settings.texel_density = low;
    Ok(best.ok_or(format!("the level's charts do not fit in {side}² texels"))?)
}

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
