//! Compiles a model or a picture, or takes it over from the last build.

use std::fmt::Debug;

use dh_content::{Asset, Barcode, Diagnostic, Digest, Entry};

use super::{Build, Output};
use crate::REVISION;
use crate::model::{Companions, Format, Input, Surroundings, companion_path};
use crate::plan::Source;
use crate::texture::{self, Usage};

/// Why a file that a model names cannot be used.
pub(super) const OUTSIDE: &str = "it is outside the pallet; copy it in and export the model again";

/// A model that has been surveyed.
#[derive(Default)]
pub(super) struct ModelJob {
    pub(super) path: String,
    pub(super) output: Output,
    /// The picture files that it names.
    pub(super) pictures: Vec<(String, Usage)>,
    /// The texture that is made of each.
    pub(super) textures: Vec<Barcode>,
    bytes: Vec<u8>,
    companions: Vec<String>,
}

impl ModelJob {
    pub(super) fn survey(source: &Source, path: &str) -> Self {
        let mut job = Self {
            path: path.into(),
            ..Self::default()
        };
        let file = source.folder.file(path);
        let survey = job.output.read(source, path).and_then(|bytes| {
            job.bytes = bytes;
            let beside = |name: &str| companion_path(path, name);
            let around = Surroundings {
                model: path,
                contains: &|name| beside(name).is_some_and(|it| source.folder.contains(&it)),
                read: &|name| source.folder.read(&beside(name).ok_or(OUTSIDE)?),
            };
            (job.format().survey)(&job.bytes, &around)
        });
        match survey {
            Ok(survey) => {
                let warnings = survey.warnings.iter();
                job.output
                    .problems
                    .extend(warnings.map(|text| Diagnostic::warning(&file, text)));
                (job.companions, job.pictures) = (survey.companions, survey.pictures);
            }
            Err(cause) => job.output.problems.push(Diagnostic::error(file, cause)),
        }
        job
    }

    pub(super) fn run(&self, build: &Build) -> Output {
        if self.output.problems.has_errors() {
            return self.output.clone();
        }
        complete(build, &self.path, self.output.clone(), |output| {
            let companions = Companions::gather(self.companions.iter().cloned(), |name| {
                output.read(
                    build.source,
                    &companion_path(&self.path, name).ok_or(OUTSIDE)?,
                )
            })?;
            reuse_or(build, output, (&self.path, &self.textures), || {
                let (model, mut entries) = self.format().import(&Input {
                    barcode: &Barcode::new(build.source.id(), &self.path),
                    bytes: &self.bytes,
                    companions: &companions,
                    pictures: &self.pictures,
                    textures: &self.textures,
                    progress: build.progress,
                })?;
                entries.push(Entry::encode(&self.path, &Asset::Model(model)));
                Ok(entries)
            })
        })
    }

    fn format(&self) -> &'static Format {
        Format::of(&self.path).expect("a model is a file that has a format")
    }
}

/// One texture to be made of a picture file.
#[derive(Debug)]
pub(super) struct PictureJob {
    pub(super) path: String,
    pub(super) texture: Barcode,
    pub(super) usage: Usage,
}

impl PictureJob {
    pub(super) fn run(&self, build: &Build) -> Output {
        complete(build, &self.path, Output::default(), |output| {
            let bytes = output.read(build.source, &self.path)?;
            reuse_or(build, output, self, || {
                let texture = texture::compile(&bytes, self.usage)?;
                Ok(vec![Entry::encode(
                    self.texture.path(),
                    &Asset::Texture(texture),
                )])
            })
        })
    }
}

/// Gives the output its entries, or else the error that names the file.
fn complete(
    build: &Build,
    path: &str,
    mut output: Output,
    make: impl FnOnce(&mut Output) -> Result<Vec<Entry>, String>,
) -> Output {
    match make(&mut output) {
        Ok(entries) => output.entries = entries,
        Err(cause) => output
            .problems
            .push(Diagnostic::error(build.source.folder.file(path), cause)),
    }
    output
}

/// `settings` is whatever decides the entries besides the bytes of the output's inputs.
fn reuse_or(
    build: &Build,
    output: &Output,
    settings: impl Debug,
    make: impl FnOnce() -> Result<Vec<Entry>, String>,
) -> Result<Vec<Entry>, String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(format!("{REVISION} {:?} {settings:?}", build.source.id()).as_bytes());
    for (_, hash) in &output.inputs {
        hasher.update(hash);
    }
    let key: Digest = hasher.finalize().into();
    match build.previous.and_then(|previous| previous.reuse(&key)) {
        Some(entries) => Ok(entries),
        None => Ok(make()?
            .into_iter()
            .map(|entry| entry.made_from(key))
            .collect()),
    }
}
