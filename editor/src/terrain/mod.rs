//! Terrain in the editor.

mod files;

use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    verbs: &[files::IMPORT, files::RESTORE],
    ..Feature::EMPTY
};
