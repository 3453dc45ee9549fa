//! Decides which files an import may copy from around a model.
//!
//! A model from a stranger must not be able to draw private files into a pallet that is then shared.
//! So data comes only from the model's own folder, and pictures from no farther than is usual.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::model::companion_path;

/// How many folders a picture's name may climb: `Models/Props/a.fbx` reaches `Textures/`.
const PICTURE_CLIMB: usize = 2;

const OUTSIDE: &str = "it is too far outside the model's folder; \
    put both in the pallet and import the model from there, or export a .glb";

/// The folder that a model is imported from, with its links resolved.
pub(super) struct Origin(PathBuf);

impl Origin {
    pub(super) fn of(model: &Path) -> Result<Self, String> {
        let folder = model.with_file_name(".").canonicalize();
        folder
            .map(Self)
            .map_err(|error| format!("its folder cannot be read: {error}"))
    }

    /// Where the file of this name is, or would be.
    pub(super) fn locate(&self, name: &str, is_picture: bool) -> Result<PathBuf, String> {
        let (climb, path) = (climb_of(name))
            .filter(|it| is_picture || it.0 == 0)
            .ok_or(OUTSIDE)?;
        if climb > 0 && path.split('/').any(|step| step.starts_with('.')) {
            return Err("it is hidden, and outside the model's folder".into());
        }
        let root = self.0.ancestors().nth(climb).ok_or(OUTSIDE)?;
        let file = (path.split('/')).fold(root.to_owned(), |file, step| file.join(step));
        match file.canonicalize() {
            Ok(real) if !real.starts_with(root) => Err(OUTSIDE.into()),
            _ => Ok(file),
        }
    }

    /// The folders that the copy of the model must lie in for these names to stay true.
    pub(super) fn nest(&self, names: &BTreeSet<String>, rename: fn(&str) -> String) -> String {
        let climbs = names.iter().filter_map(|name| Some(climb_of(name)?.0));
        let folders = self.0.iter().rev().take(climbs.max().unwrap_or(0));
        folders.fold(String::new(), |inner, folder| {
            format!("{}/{inner}", rename(&folder.to_string_lossy()))
        })
    }
}

/// How many folders a name climbs, and the path from there.
fn climb_of(name: &str) -> Option<(usize, String)> {
    (0..=PICTURE_CLIMB).find_map(|climb| Some((climb, companion_path(&"_/".repeat(climb), name)?)))
}
