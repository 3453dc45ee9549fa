//! Lists the pictures that a model's materials use, and gives each use its barcode.

use dh_content::Barcode;

use super::Input;
use crate::texture::Usage;

/// A picture inside the model, put to one use. One with two uses needs two sets of mipmaps.
pub(super) struct PictureUse {
    pub(super) barcode: Barcode,
    /// The format's own number for it.
    pub(super) image: usize,
    pub(super) usage: Usage,
}

pub(super) struct PictureTable<'a> {
    pub(super) model: Barcode,
    /// The survey's pictures and their textures; empty during the survey.
    compiled: (&'a [(String, Usage)], &'a [Barcode]),
    pub(super) embedded: Vec<PictureUse>,
    /// The pictures that are files of their own.
    pub(super) files: Vec<(String, Usage)>,
}

impl<'a> PictureTable<'a> {
    pub(super) fn for_survey() -> Self {
        Self {
            model: Barcode::new("survey", "model"),
            compiled: (&[], &[]),
            embedded: Vec::new(),
            files: Vec::new(),
        }
    }

    pub(super) fn for_import(input: &Input<'a>) -> Self {
        Self {
            model: input.barcode.clone(),
            compiled: (input.pictures, input.textures),
            ..Self::for_survey()
        }
    }

    pub(super) fn file(&mut self, name: String, usage: Usage) -> Option<Barcode> {
        let (file, (pictures, textures)) = ((name, usage), self.compiled);
        let index = pictures.iter().position(|known| *known == file);
        if !self.files.contains(&file) {
            self.files.push(file);
        }
        textures.get(index?).cloned()
    }

    pub(super) fn embed(&mut self, image: usize, usage: Usage) -> Barcode {
        let uses = || self.embedded.iter().filter(|it| it.image == image);
        if let Some(known) = uses().find(|picture| picture.usage == usage) {
            return known.barcode.clone();
        }
        let barcode = match uses().count() {
            0 => self.model.inside(format_args!("image/{image}")),
            earlier => self.model.inside(format_args!("image/{image}-{earlier}")),
        };
        self.embedded.push(PictureUse {
            barcode: barcode.clone(),
            image,
            usage,
        });
        barcode
    }
}
