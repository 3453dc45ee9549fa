//! What is tried when a pallet fails to compile for somebody who wants one map of it.

use std::collections::BTreeSet;

use dh_content::source::{SourceText, read_references};
use dh_content::{
    AssetKind, Barcode, Diagnostic, Diagnostics, Library, Pallet, Severity, Texture,
    repair_map_file,
};

use crate::build::{file_of, inheritance_fault};
use crate::declarations;
use crate::folder::kind_of;
use crate::plan::Source;

/// Mends the maps that `problems` blames, where they can be mended, and says what it did.
pub(crate) fn repair(source: &Source, problems: &Diagnostics) -> Diagnostics {
    let blamed = blamed(source, problems).into_iter().flatten();
    // With no repair the build goes on to fail with the twins' own error, which says what to change.
    (blamed.filter(|path| is_map(path)))
        .filter_map(|path| repair_map_file(&source.folder.file(&path)))
        .flatten()
        .collect()
}

/// Leaves the files that `problems` blames out of the next compile, and gives their errors as
/// warnings. It does nothing unless each is another map, or a material or a model of `wanted`'s own
/// pallet that `wanted` does not lead to.
pub(crate) fn leave_out(
    source: &mut Source,
    problems: &Diagnostics,
    wanted: &Barcode,
    dependencies: &[Pallet],
) -> Option<Diagnostics> {
    let paths: Vec<String> = blamed(source, problems)
        .into_iter()
        .collect::<Option<_>>()?;
    let is_own = source.id() == wanted.pallet();
    let used = is_own.then(|| used_by(source, wanted.path(), dependencies));
    let is_wanted = |path: &String| match is_map(path) {
        true => is_own && path == wanted.path(),
        false => used.as_ref().is_none_or(|used| used.contains(path)),
    };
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
        problem.message += "; this file is left out of the build";
        problem
    });
    Some(demoted.collect())
}

/// The files of its own pallet that a map leads to, as far as their text can be read.
fn used_by(source: &Source, map: &str, dependencies: &[Pallet]) -> BTreeSet<String> {
    let registry = declarations::gather(source, dependencies, &mut Diagnostics::new());
    let declared = source.manifest.references.iter();
    let mut waiting: Vec<Barcode> = declared.map(|it| it.barcode.clone()).collect();
    waiting.push(Barcode::new(source.id(), map));
    let mut used = BTreeSet::new();
    while let Some(barcode) = waiting.pop() {
        let document = barcode.as_document();
        let path = match file_of(&source.folder, barcode.path()) {
            path if source.folder.contains(path) => path,
            _ => document.path(),
        };
        if barcode.pallet() == source.id()
            && used.insert(path.to_owned())
            && let Some(kind @ (AssetKind::Map | AssetKind::Material)) = kind_of(path)
            && let Ok(bytes) = source.folder.read(path)
            && let Ok(text) = SourceText::from_bytes(source.folder.file(path), bytes)
        {
            let references = read_references(&text, kind, source.id(), &registry);
            waiting.extend(references.into_iter().map(|it| it.barcode));
        }
    }
    used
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

/// Whether nothing was left out of the pallet for being broken, and no placeholder is in it.
pub(crate) fn is_whole(pallet: &Pallet, source: &Source) -> bool {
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
    let is_there = |path: &String| {
        let is_excused = !is_map(path) && source.left_out.iter().any(|(out, _)| out == path);
        pallet.kind(path).is_some() || is_excused || !source.folder.contains(path)
    };
    let paths = pallet.sources().iter().map(|file| &file.path);
    paths.filter(|path| may_be_left_out(path)).all(is_there)
}

fn is_map(path: &str) -> bool {
    kind_of(path) == Some(AssetKind::Map)
}

fn may_be_left_out(path: &str) -> bool {
    use AssetKind::{Map, Material, Model};
    matches!(kind_of(path), Some(Map | Material | Model))
}

/// The path of each file that has an error, with `None` for those that cannot be left out.
fn blamed(source: &Source, problems: &Diagnostics) -> BTreeSet<Option<String>> {
    let paths = source.folder.list().unwrap_or_default();
    let files: BTreeSet<_> = errors(problems).map(|problem| &problem.file).collect();
    let path_of = |file| {
        let found = paths.iter().find(|path| &source.folder.file(path) == file);
        found.filter(|path| may_be_left_out(path))
    };
    files
        .into_iter()
        .map(|file| path_of(file).cloned())
        .collect()
}

fn errors(problems: &Diagnostics) -> impl Iterator<Item = &Diagnostic> {
    problems.iter().filter(|it| it.severity == Severity::Error)
}
