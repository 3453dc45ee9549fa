//! Compiles a model, or takes it over from the last build.

use std::borrow::Cow;
use std::fmt::Debug;
use std::io::Read;

use dh_content::{Asset, Barcode, Diagnostic, Digest, Entry};

use super::pictures::MARKED;
use super::{Build, Output};
use crate::REVISION;
use crate::model::{Companions, Format, Input, Surroundings, companion_path};
use crate::texture::Usage;

/// Why a file that a model names cannot be used.
const OUTSIDE: &str = "it is outside the pallet; copy it in and export the model again";

/// A model that has been surveyed.
#[derive(Default)]
pub(crate) struct ModelJob {
    pub(super) path: String,
    output: Output,
    /// The picture files that it names.
    pictures: Vec<(String, Usage)>,
    /// The barcode of each.
    textures: Vec<Barcode>,
    /// None if the survey did without them.
    bytes: Option<Vec<u8>>,
    companions: Vec<String>,
}

impl ModelJob {
    pub(crate) fn survey(build: &Build, path: &str) -> Self {
        let source = build.source;
        let mut job = Self {
            path: path.into(),
            ..Self::default()
        };
        let file = source.folder.file(path);
        let text = job.unchanged_document(build);
        let is_whole = text.is_none();
        let bytes = text.map_or_else(|| job.output.read(source, path), Ok);
        let survey = bytes.and_then(|bytes| {
            let beside = |name: &str| companion_path(path, name);
            let around = Surroundings {
                model: path,
                contains: &|name| beside(name).is_some_and(|it| source.folder.contains(&it)),
                read: &|name| source.folder.read(&beside(name).ok_or(OUTSIDE)?),
            };
            let survey = (job.format().survey)(&bytes, &around);
            job.bytes = is_whole.then_some(bytes);
            survey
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
        job.find_pictures(build);
        job
    }

    fn find_pictures(&mut self, build: &Build) {
        let (source, file) = (build.source, build.source.folder.file(&self.path));
        for (name, _) in &self.pictures {
            let lack = |cause| format!("it needs {name}, but {cause}");
            let Some(path) = companion_path(&self.path, name) else {
                (self.output.problems).push(Diagnostic::error(&file, lack(OUTSIDE)));
                continue;
            };
            self.textures.push(Barcode::new(source.id(), &path));
            if !source.folder.contains(&path) {
                let message = lack("there is no such file");
                self.output.problems.push(match build.is_lenient {
                    true => Diagnostic::warning(&file, format!("{message}; {MARKED}")),
                    false => Diagnostic::error(&file, message),
                });
            }
        }
    }

    /// The JSON of a GLB that the last build took as it is now. A survey needs no more of it.
    fn unchanged_document(&mut self, build: &Build) -> Option<Vec<u8>> {
        let (folder, sources) = (&build.source.folder, build.previous?.sources());
        let index = sources.binary_search_by(|it| it.path.cmp(&self.path));
        let known = sources[index.ok()?].hash;
        let document = glb_document(folder.stream(&self.path)?)?;
        (folder.hash(&self.path)? == known).then(|| {
            self.output.inputs.push((self.path.clone(), known));
            document
        })
    }

    /// The file that was surveyed.
    fn bytes(&self, build: &Build) -> Result<Cow<'_, [u8]>, String> {
        if let Some(bytes) = &self.bytes {
            return Ok(bytes.into());
        }
        let mut again = Output::default();
        let bytes = again.read(build.source, &self.path)?;
        match again.inputs == self.output.inputs {
            true => Ok(bytes.into()),
            false => Err("it changed during the build; build again".into()),
        }
    }

    pub(crate) fn run(&self, build: &Build) -> Output {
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
                    bytes: &self.bytes(build)?,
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

/// The first chunk of a GLB, if it is the JSON.
fn glb_document(mut input: impl Read) -> Option<Vec<u8>> {
    let mut words = [[0; 4]; 5];
    input.read_exact(words.as_flattened_mut()).ok()?;
    let [magic, _, _, length, kind] = words;
    if (&magic, &kind) != (b"glTF", b"JSON") {
        return None;
    }
    let mut document = Vec::new();
    let mut chunk = input.take(u32::from_le_bytes(length).into());
    chunk.read_to_end(&mut document).ok()?;
    Some(document)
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
fn key(build: &Build, output: &Output, settings: impl Debug) -> Digest {
    let mut hasher = blake3::Hasher::new();
    hasher.update(format!("{REVISION} {:?} {settings:?}", build.source.id()).as_bytes());
    for (_, hash) in &output.inputs {
        hasher.update(hash);
    }
    hasher.finalize().into()
}

fn reuse_or(
    build: &Build,
    output: &Output,
    settings: impl Debug,
    make: impl FnOnce() -> Result<Vec<Entry>, String>,
) -> Result<Vec<Entry>, String> {
    let key = key(build, output, settings);
    match build.previous.and_then(|previous| previous.reuse(&key)) {
        Some(entries) => Ok(entries),
        None => Ok(make()?
            .into_iter()
            .map(|entry| entry.made_from(key))
            .collect()),
    }
}
