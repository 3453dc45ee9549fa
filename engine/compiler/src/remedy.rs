//! What is tried when a pallet fails to compile for somebody who wants one map of it.

use std::collections::BTreeSet;

use dh_content::source::read_text;
use dh_content::{
    AssetKind, Barcode, Diagnostic, Diagnostics, Library, Pallet, Severity, Texture, repair_map,
    write_atomically,
};

use crate::build::inheritance_fault;
use crate::folder::kind_of;
use crate::plan::Source;

/// Mends the maps that `problems` blames, where they can be mended, and says what it did.
pub(crate) fn repair(source: &Source, problems: &Diagnostics) -> Diagnostics {
    let mut said = Diagnostics::new();
    for path in blamed_maps(source, problems).into_iter().flatten() {
        let file = source.folder.file(&path);
        let Some((text, repairs)) = read_text(&file).ok().as_ref().and_then(repair_map) else {
            continue;
        };
        // The build goes on to fail with the twins' own error, which says what to change by hand.
        if write_atomically(&file, text.as_bytes()).is_ok() {
            said.extend(repairs);
        }
    }
    said
}

/// Leaves the maps that `problems` blames out of the next compile, and gives their errors as
/// warnings. It does nothing if `wanted` is among them, or anything but a map is.
pub(crate) fn leave_out(
    source: &mut Source,
    problems: &Diagnostics,
    wanted: &Barcode,
) -> Option<Diagnostics> {
    let paths: Vec<String> = blamed_maps(source, problems)
        .into_iter()
        .collect::<Option<_>>()?;
    let is_wanted = |path: &String| source.id() == wanted.pallet() && path == wanted.path();
    let is_out = |path: &String| source.left_out.iter().any(|(out, _)| out == path);
    if paths.is_empty() || paths.iter().any(|path| is_wanted(path) || is_out(path)) {
        return None;
    }
    for path in paths {
        let hash = blake3::hash(&source.folder.read(&path).unwrap_or_default());
        source.left_out.push((path, hash.into()));
    }
    let demoted = errors(problems).cloned().map(|mut problem| {
        problem.severity = Severity::Warning;
        problem.message += "; this map is left out of the build";
        problem
    });
    Some(demoted.collect())
}

/// Whether a map is in the build, with every file that it places. One that has gone does not count.
pub(crate) fn stands(library: &Library, map: &Barcode) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![map.clone()]);
    while let Some(document) = waiting.pop() {
        let Ok(map) = library.map(&document) else {
            return false;
        };
        let was_read = |it: &Barcode| {
            let mut sources = library
                .pallet(it.pallet())
                .into_iter()
                .flat_map(Pallet::sources);
            sources.any(|file| file.path == it.path())
        };
        let placed = map
            .records
            .iter()
            .filter_map(|record| record.source.as_ref());
        let placed = placed.map(Barcode::as_document);
        waiting.extend(placed.filter(|it| seen.insert(it.clone()) && was_read(it)));
    }
    true
}

/// Whether every map that the pallet was built from is in it, and no placeholder is.
pub(crate) fn is_whole(pallet: &Pallet) -> bool {
    let mut fingerprints = pallet
        .entries()
        .filter_map(|(path, _)| pallet.fingerprint(path));
    if fingerprints.any(Texture::is_placeholder) {
        return false;
    }
    let library = Library::new(vec![pallet.clone()]);
    let is_endless = |(path, kind): (&str, AssetKind)| {
        kind == AssetKind::Material
            && inheritance_fault(&library, &Barcode::new(pallet.id(), path)).is_some()
    };
    if pallet.entries().any(is_endless) {
        return false;
    }
    let paths = pallet.sources().iter().map(|file| &file.path);
    paths
        .filter(|path| kind_of(path) == Some(AssetKind::Map))
        .all(|path| pallet.kind(path).is_some())
}

/// The path of each file that has an error, with `None` for those that are not this pallet's maps.
fn blamed_maps(source: &Source, problems: &Diagnostics) -> BTreeSet<Option<String>> {
    let maps = source.folder.list().unwrap_or_default();
    let files: BTreeSet<_> = errors(problems).map(|problem| &problem.file).collect();
    let path_of = |file| {
        let found = maps.iter().find(|path| &source.folder.file(path) == file);
        found.filter(|path| kind_of(path) == Some(AssetKind::Map))
    };
    files
        .into_iter()
        .map(|file| path_of(file).cloned())
        .collect()
}

fn errors(problems: &Diagnostics) -> impl Iterator<Item = &Diagnostic> {
    problems.iter().filter(|it| it.severity == Severity::Error)
}
