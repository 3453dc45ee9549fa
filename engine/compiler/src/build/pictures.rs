//! Makes a texture for each use that materials and skies make of a picture.

use std::collections::{BTreeMap, BTreeSet};

use dh_content::{
    Asset, AssetKind, Barcode, Diagnostic, Digest, Entry, Library, Pallet, Texture, TextureFormat,
};

use super::Output;
use super::documents::Document;
use crate::REVISION;
use crate::folder::{ABSENT, Folder, kind_of};
use crate::texture::{self, Usage};

pub(crate) const MARKED: &str = "a placeholder is shown";

/// The pictures that these materials name or inherit, with their uses.
pub(crate) fn uses(
    library: &Library,
    materials: impl Iterator<Item = Barcode>,
) -> BTreeSet<(Barcode, Usage)> {
    let mut uses = BTreeSet::new();
    for material in materials.flat_map(|barcode| library.material(&barcode)) {
        uses.extend((material.pictures()).map(|(picture, usage)| (picture.clone(), usage)));
    }
    uses
}

/// The model that a picture is inside, and the uses that the model's own materials make of pictures.
type Natives = BTreeMap<String, BTreeSet<(Barcode, Usage)>>;

/// Decides what each texture is made from.
pub(crate) struct Planner<'a> {
    library: &'a Library,
    natives: Natives,
}

/// One texture to be made.
pub(crate) struct PictureJob {
    pub(crate) picture: Barcode,
    usage: Usage,
    /// Where the picture's pallet has its sources.
    folder: Folder,
    origin: Origin,
    /// It is made for another pallet than the picture's.
    pub(super) is_borrowed: bool,
    /// Nothing names it, so its faults do not fail the build.
    pub(super) is_spare: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    File,
    /// It has no file: it is inside a model, or its pallet came compiled.
    Texture,
    Nowhere,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(library: &'a Library) -> Self {
        let natives = Natives::new();
        Self { library, natives }
    }

    /// There is no job if the library has the texture, or the barcode is of something else.
    pub(crate) fn job(
        &mut self,
        picture: &Barcode,
        usage: Usage,
        folder: &Folder,
    ) -> Option<PictureJob> {
        let lender = self.library.pallet(picture.pallet());
        let is_made = lender.is_some_and(|it| it.holds(usage.texture_of(picture).path()));
        if is_made || kind_of(picture.path()).is_some() {
            return None;
        }
        let origin = match lender.and_then(|it| it.kind(picture.path())) {
            _ if folder.contains(picture.path()) => Origin::File,
            Some(AssetKind::Texture) if !self.is_native(picture, usage) => Origin::Texture,
            Some(_) => return None,
            None => Origin::Nowhere,
        };
        Some(PictureJob {
            picture: picture.clone(),
            usage,
            folder: folder.clone(),
            origin,
            is_borrowed: false,
            is_spare: false,
        })
    }

    /// Whether it is inside a model, whose importer made it for this very use.
    fn is_native(&mut self, picture: &Barcode, usage: Usage) -> bool {
        let Some((model, _)) = picture.as_str().rsplit_once('#') else {
            return false;
        };
        let native = self.natives.entry(model.into()).or_insert_with(|| {
            let inside = self.library.entries().filter(|(barcode, kind)| {
                let outer = barcode.as_str().rsplit_once('#').map(|(outer, _)| outer);
                *kind == AssetKind::Material && outer == Some(model)
            });
            uses(self.library, inside.map(|(barcode, _)| barcode))
        });
        native.contains(&(picture.clone(), usage))
    }
}

/// What every picture job works from.
pub(crate) struct Workshop<'a> {
    pub(crate) library: &'a Library,
    pub(crate) documents: &'a [Document],
    /// Whether a picture that is damaged or missing is only a warning.
    pub(crate) is_lenient: bool,
}

impl PictureJob {
    pub(crate) fn run(&self, workshop: &Workshop, previous: Option<&Pallet>) -> Output {
        let mut output = Output::default();
        let name = self.spell(&self.usage.texture_of(&self.picture));
        let made = match self.origin {
            Origin::File => self.compile(&name, previous, &mut output),
            Origin::Texture => self.convert(&name, previous, workshop.library),
            // The check of references makes the error.
            Origin::Nowhere if !workshop.is_lenient => return output,
            Origin::Nowhere => {
                output.inputs.push((self.spell(&self.picture), ABSENT));
                output.problems.extend(self.mentions(workshop.documents));
                Ok(placeholder(&name))
            }
        };
        let file = self.folder.file(self.picture.path());
        match made {
            Ok(entry) => output.entries.push(entry),
            Err(cause) if self.is_spare => output.problems.push(Diagnostic::warning(file, cause)),
            Err(cause) => {
                output.entries.push(placeholder(&name));
                output.problems.push(match workshop.is_lenient {
                    true => Diagnostic::warning(file, format!("{cause}; {MARKED}")),
                    false => Diagnostic::error(file, cause),
                });
            }
        }
        output
    }

    /// What the pallet that is being made calls an asset of the picture's pallet.
    fn spell(&self, barcode: &Barcode) -> String {
        match self.is_borrowed {
            true => barcode.as_str().into(),
            false => barcode.path().into(),
        }
    }

    fn compile(
        &self,
        name: &str,
        previous: Option<&Pallet>,
        output: &mut Output,
    ) -> Result<Entry, String> {
        let (path, input) = (self.picture.path(), self.spell(&self.picture));
        if let Some(hash) = previous.and_then(|_| self.folder.hash(path))
            && let Some(entry) = taken_over(previous, name, &hash)
        {
            output.inputs.push((input, hash));
            return Ok(entry);
        }
        let bytes = self.folder.read(path);
        let hash = bytes.as_ref().map_or(ABSENT, |it| blake3::hash(it).into());
        output.inputs.push((input, hash));
        let texture = texture::compile(&bytes?, self.usage)?;
        Ok(Entry::encode(name, &Asset::Texture(texture)).made_from(key(name, &hash)))
    }

    fn convert(
        &self,
        name: &str,
        previous: Option<&Pallet>,
        library: &Library,
    ) -> Result<Entry, String> {
        let hash = library.fingerprint(&self.picture).unwrap_or(ABSENT);
        if Texture::is_placeholder(hash) {
            return Ok(placeholder(name));
        }
        if let Some(entry) = taken_over(previous, name, &hash) {
            return Ok(entry);
        }
        let source = library
            .texture(&self.picture)
            .map_err(|it| it.to_string())?;
        let texture = match (source.format, self.usage) {
            (TextureFormat::Rgbe8, Usage::Sky) => Texture::clone(&source),
            (TextureFormat::Rgbe8, _) => return Err("it was compiled as a sky alone".into()),
            _ => {
                let texels = source.texels(0).into_owned();
                let picture = image::RgbaImage::from_raw(source.width, source.height, texels);
                texture::of_picture(picture.expect("a level fills its size"), self.usage)
            }
        };
        Ok(Entry::encode(name, &Asset::Texture(texture)).made_from(key(name, &hash)))
    }

    /// The warning for a missing picture, at the first place that names it.
    fn mentions(&self, documents: &[Document]) -> Option<Diagnostic> {
        documents.iter().find_map(|document| {
            let mut references = document.references.iter();
            let reference = references.find(|it| it.barcode == self.picture)?;
            let message = format!("{} is missing; {MARKED}", self.picture);
            Some(Diagnostic::warning(&document.file, message).at(reference.line, reference.column))
        })
    }
}

/// Leaves a picture's fault with the first of its jobs, which are neighbours.
pub(crate) fn say_once(jobs: &[PictureJob], outputs: &mut [Output]) {
    for index in (1..jobs.len()).rev() {
        if jobs[index].picture == jobs[index - 1].picture && !outputs[index - 1].problems.is_empty()
        {
            outputs[index].problems = Default::default();
        }
    }
}

fn placeholder(name: &str) -> Entry {
    Entry::encode(name, &Asset::Texture(Texture::placeholder()))
}

fn taken_over(previous: Option<&Pallet>, name: &str, source: &Digest) -> Option<Entry> {
    previous?.reuse(&key(name, source))?.pop()
}

/// The name holds the use.
fn key(name: &str, source: &Digest) -> Digest {
    let mut hasher = blake3::Hasher::new();
    hasher.update(format!("{REVISION} texture {name:?}").as_bytes());
    hasher.update(source).finalize().into()
}
