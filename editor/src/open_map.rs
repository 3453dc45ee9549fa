//! The map that is being edited: where its source is, and what builds it.

use dh_compiler::{MapSource, Workspace};

pub(crate) struct OpenMap {
    pub workspace: Workspace,
    pub source: MapSource,
}

impl OpenMap {
    pub(crate) fn has_source(&self) -> bool {
        self.source.file.is_some()
    }
}
