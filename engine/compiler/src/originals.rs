//! An asset's own file, for looking at it without compiling anything.

use dh_content::{
    Barcode, Color, Diagnostic, Digest, Library, Pallet, PalletHeader, PictureUse, TextureFormat,
};
use image::RgbaImage;

use crate::build::pictures::MARKED;
use crate::folder::Folder;
use crate::{MapSource, Workspace, texture};

/// A picture as it is meant to be seen.
#[derive(Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// sRGB with straight alpha, at its full size.
    pub image: RgbaImage,
    /// That of its file, or of its texture if it lies inside a model.
    pub hash: Digest,
    /// What had to be compiled to get at it.
    pub pallets: Vec<Pallet>,
}

impl Workspace {
    /// The hash of the file that an asset comes from, in the workspace that `map` lies in. For a
    /// compiled pallet, that is the file as it was when it was built.
    pub fn source_hash(&self, map: &MapSource, barcode: &Barcode) -> Option<Digest> {
        let folder = self.source_of(map, barcode.pallet()).ok()??.folder;
        let path = crate::build::file_of(&folder, barcode.path());
        let Folder::Compiled(file) = &folder else {
            return folder.hash(path);
        };
        let mut sources = PalletHeader::read(file).ok()?.sources.into_iter();
        sources.find(|it| it.path == path).map(|it| it.hash)
    }

    /// Where another map of the same workspace is.
    pub fn map_beside(&self, map: &MapSource, barcode: &Barcode) -> Option<MapSource> {
        let folder = self.source_of(map, barcode.pallet()).ok()??.folder;
        Some(MapSource {
            barcode: barcode.clone(),
            file: folder.root().map(|_| folder.file(barcode.path())),
            pallet: match folder {
                Folder::Disk(path) | Folder::Compiled(path) => Some(path),
                Folder::BuiltIn => None,
            },
        })
    }

    /// Decodes a picture of the workspace that `map` lies in. What is wrong with one is also
    /// logged, once for this and [`Self::supply`] together.
    pub fn picture(&self, map: &MapSource, barcode: &Barcode) -> Result<Decoded, Diagnostic> {
        self.decoded(map, barcode).inspect_err(|problem| {
            let message = format!("{}; {MARKED}", problem.message);
            let warning = Diagnostic::warning(&problem.file, message).to_string();
            if self.note_fault(map, barcode) {
                log::warn!("{warning}");
            }
        })
    }

    fn decoded(&self, map: &MapSource, barcode: &Barcode) -> Result<Decoded, Diagnostic> {
        let source = self.source_of(map, barcode.pallet()).ok().flatten();
        let missing = || Diagnostic::error(barcode.as_str(), "no pallet here has that id");
        let (folder, path) = (source.ok_or_else(missing)?.folder, barcode.path());
        let is_inside = crate::build::file_of(&folder, path) != path;
        if is_inside || matches!(folder, Folder::Compiled(_)) {
            return self.unpacked(map, barcode);
        }
        let blame = |cause| Diagnostic::error(folder.file(path), cause);
        let bytes = folder.read(path).map_err(blame)?;
        Ok(Decoded {
            image: texture::decode_for(&bytes, PictureUse::Color).map_err(blame)?,
            hash: blake3::hash(&bytes).into(),
            pallets: Vec::new(),
        })
    }

    /// For a picture that has no file of its own.
    fn unpacked(&self, map: &MapSource, barcode: &Barcode) -> Result<Decoded, Diagnostic> {
        let blame = |cause: String| Diagnostic::error(barcode.as_str(), cause);
        let supplied = self.supply(map, barcode, PictureUse::Color);
        let pallets = supplied.map_err(|problems| blame(problems.to_string()))?;
        let library = Library::new(pallets.clone());
        let texture = (library.texture(barcode)).map_err(|error| blame(error.to_string()))?;
        let mut bytes = texture.texels(0).into_owned();
        if texture.format == TextureFormat::Rgbe8 {
            for texel in bytes.as_chunks_mut().0 {
                let shown = Color::from_linear(texture.format.linear(*texel)).0 * 255.0 + 0.5;
                *texel = [shown.x as u8, shown.y as u8, shown.z as u8, u8::MAX];
            }
        }
        let image = RgbaImage::from_raw(texture.width, texture.height, bytes);
        let own_file = (!barcode.path().contains('#')).then(|| self.source_hash(map, barcode));
        Ok(Decoded {
            image: image.ok_or_else(|| blame("its texture is cut short".into()))?,
            hash: (own_file.flatten().or(library.fingerprint(barcode))).unwrap_or_default(),
            pallets,
        })
    }
}
