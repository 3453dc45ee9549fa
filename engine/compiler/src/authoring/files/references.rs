//! Finds the files of a workspace that name an asset.

use std::fs;
use std::path::PathBuf;

use dh_content::source::{self, Reference, SourceText};
use dh_content::{AssetKind, Barcode, Diagnostic, Diagnostics, Registry};

use super::{AssetFiles, read};
use crate::folder::{CORE, Folder, MANIFEST, kind_of};
use crate::model::{Format, Surroundings, companion_path};
use crate::plan::Source;
use crate::registry_of;

/// One place where an asset is named.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Referrer {
    /// The map, material, model or `pallet.dh` that names it.
    pub file: Barcode,
    /// From 1. A model that is not text has none.
    pub line: Option<u32>,
    /// What is named there.
    pub named: Barcode,
}

/// What a search found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Referrers {
    /// By file and line.
    pub found: Vec<Referrer>,
    /// The errors of files that may name the asset, and could not be read whole.
    pub problems: Diagnostics,
}

/// A text that names assets.
pub(super) struct Naming {
    pub(super) barcode: Barcode,
    pub(super) bytes: Vec<u8>,
    pub(super) source: SourceText,
    pub(super) references: Vec<Reference>,
}

impl AssetFiles {
    /// Where the workspace's files name an asset, something inside it, or a folder's assets.
    pub fn references(&self, asset: &Barcode) -> Referrers {
        let mut referrers = Referrers::default();
        let file = asset.path().split('#').next().unwrap_or_default();
        let clue = Barcode::new(asset.pallet(), file);
        for text in self.texts(&[clue.name()], &mut referrers.problems) {
            let named = text.references.into_iter();
            let named = named.filter(|it| it.barcode.is_within(asset));
            referrers.found.extend(named.map(|it| Referrer {
                file: text.barcode.clone(),
                line: Some(it.line),
                named: it.barcode,
            }));
        }
        if let (None, Ok(folder)) = (kind_of(file), self.folder(asset.pallet())) {
            for model in models(&folder).unwrap_or_default() {
                let names = companions(&folder, &model);
                let names = names.map_err(|problem| referrers.problems.push(problem));
                for name in names.unwrap_or_default() {
                    let path = companion_path(&model, &name);
                    let named = path.map(|path| Barcode::new(asset.pallet(), &path));
                    if let Some(named) = named.filter(|it| it.is_within(asset)) {
                        referrers.found.push(Referrer {
                            file: Barcode::new(asset.pallet(), &model),
                            line: line_naming(&folder, &model, &name),
                            named,
                        });
                    }
                }
            }
        }
        referrers.found.sort_unstable();
        referrers
    }

    /// Every map, material and manifest that holds one of `clues`, or may hide one in an escape.
    pub(super) fn texts(&self, clues: &[&str], problems: &mut Diagnostics) -> Vec<Naming> {
        let may_name =
            |text: &str| text.contains("\\u") || clues.iter().any(|it| text.contains(it));
        let mut texts = Vec::new();
        for folder in self.pallets() {
            let paths = folder.list().map_err(|problem| problems.push(problem));
            let mut paths = paths.unwrap_or_default();
            paths.retain(|it| matches!(kind_of(it), Some(AssetKind::Map | AssetKind::Material)));
            let mut setting = None;
            for path in paths.iter().map(String::as_str).chain([MANIFEST]) {
                let (bytes, source) = match read(&folder, path) {
                    Ok(read) if may_name(read.1.text()) => read,
                    Ok(_) => continue,
                    Err(problem) => {
                        let bytes = folder.read(path).ok();
                        if bytes.is_none_or(|it| may_name(&String::from_utf8_lossy(&it))) {
                            problems.push(problem);
                        }
                        continue;
                    }
                };
                let setting = setting.get_or_insert_with(|| setting_of(&folder, problems));
                if let Some((pallet, registry)) = setting {
                    texts.push(Naming {
                        barcode: Barcode::new(pallet, path),
                        references: scan(&source, kind_of(path), pallet, registry, problems),
                        bytes,
                        source,
                    });
                }
            }
        }
        texts
    }

    fn pallets(&self) -> Vec<Folder> {
        let entries = fs::read_dir(&self.workspace)
            .into_iter()
            .flatten()
            .flatten();
        let mut roots: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        roots.retain(|root| root.join(MANIFEST).is_file());
        // A pallet that is linked in twice is rewritten once.
        roots.sort_by_cached_key(|root| root.canonicalize().ok());
        roots.dedup_by_key(|root| root.canonicalize().ok());
        let built_in = self.folder(CORE).ok().filter(|it| *it == Folder::BuiltIn);
        roots
            .into_iter()
            .map(Folder::Disk)
            .chain(built_in)
            .collect()
    }
}

/// A pallet's id, and the components that its maps are read against.
fn setting_of(folder: &Folder, problems: &mut Diagnostics) -> Option<(String, Registry)> {
    let opened = Source::open(folder.clone());
    let source = opened.map_err(|errors| problems.extend(errors)).ok()?;
    let registry = folder.root().map(registry_of).transpose();
    let registry = registry.map_err(|errors| problems.extend(errors)).ok();
    let registry = registry.flatten().unwrap_or_else(Registry::standard);
    Some((source.id().into(), registry))
}

fn scan(
    text: &SourceText,
    kind: Option<AssetKind>,
    pallet: &str,
    registry: &Registry,
    problems: &mut Diagnostics,
) -> Vec<Reference> {
    let mut said = Diagnostics::new();
    let sound = match kind {
        Some(AssetKind::Map) => source::read_map(text, pallet, registry, &mut said).map(|it| it.1),
        Some(_) => source::read_material(text, pallet, registry, &mut said).map(|it| it.1),
        None => source::read_manifest(text, &mut said).map(|it| it.references),
    };
    sound.unwrap_or_else(|| {
        let is_error = |it: &Diagnostic| it.severity == dh_content::Severity::Error;
        problems.extend(said.into_iter().find(is_error));
        let partly = |kind| source::read_references(text, kind, pallet, registry);
        kind.map(partly).unwrap_or_default()
    })
}

pub(super) fn models(folder: &Folder) -> Result<Vec<String>, Diagnostic> {
    let mut paths = folder.list()?;
    paths.retain(|path| kind_of(path) == Some(AssetKind::Model));
    Ok(paths)
}

/// The files that a model uses, by their names from its folder.
pub(super) fn companions(folder: &Folder, model: &str) -> Result<Vec<String>, Diagnostic> {
    let survey = || {
        let format = Format::of(model).ok_or("it is no model")?;
        let place = |name: &str| companion_path(model, name);
        let surroundings = Surroundings {
            model,
            contains: &|name| place(name).is_some_and(|path| folder.contains(&path)),
            read: &|name| folder.read(&place(name).ok_or("it is outside the pallet")?),
        };
        (format.survey)(&folder.read(model)?, &surroundings)
    };
    let survey = survey().map_err(|cause| Diagnostic::error(folder.file(model), cause))?;
    let mut names = survey.companions;
    names.extend(survey.pictures.into_iter().map(|(name, _)| name));
    names.sort_unstable();
    names.dedup();
    Ok(names)
}

fn line_naming(folder: &Folder, model: &str, name: &str) -> Option<u32> {
    let bytes = folder.read(model).ok()?;
    let file = name.rsplit('/').next()?;
    let names_it = |line: &str| {
        let line = percent_encoding::percent_decode_str(line).decode_utf8_lossy();
        line.contains(&format!("{file}\""))
    };
    let text = str::from_utf8(&bytes)
        .ok()
        .filter(|it| !it.contains('\0'))?;
    Some(text.lines().position(names_it)? as u32 + 1)
}
