//! Packages a map's sidecars as they are. Whoever loads the map judges them.

use dh_content::bake::Sidecar;
use dh_content::{Asset, Diagnostic, Entry};
use rayon::prelude::*;

use super::{Build, Document, Output};
use crate::folder::ABSENT;

/// The build of one file takes that file's sidecars alone.
pub(super) fn package(build: &Build, paths: &[String], documents: &[Document]) -> Vec<Output> {
    let is_wanted = |path: &&String| {
        build.only.is_none() || build.only == Sidecar::split(path).map(|(map, _)| map)
    };
    let wanted = paths.par_iter().filter(is_wanted);
    wanted.map(|path| one(build, path, documents)).collect()
}

/// A sidecar whose map is not in the build gives no entry, and one that cannot be read only a warning.
fn one(build: &Build, path: &str, documents: &[Document]) -> Output {
    let mut output = Output::default();
    // A terrain file is packaged by the map that names its contents.
    let bake = Sidecar::split(path).filter(|(_, kind)| *kind != Sidecar::Terrain);
    let is_its_map = |it: &Document| bake.is_some_and(|(map, _)| it.path == map);
    match output.read(build.source, path) {
        Ok(bytes) if documents.iter().any(is_its_map) => {
            output
                .entries
                .push(Entry::encode(path, &Asset::Bake(bytes)));
        }
        Ok(_) => {}
        Err(cause) => {
            output.inputs.push((path.into(), ABSENT));
            let message = format!("{cause}; the map is built without it");
            let file = build.source.folder.file(path);
            output.problems.push(Diagnostic::warning(file, message));
        }
    }
    output
}
