//! The console's way to everything that is done to asset files.

use std::path::PathBuf;
use std::sync::Arc;

use dh_content::Barcode;
use dh_engine::{Arguments, Game, Verb};

use super::references::{self, print_references};
use super::{duplicate, find_references, import, new_material, rename, save_material};
use crate::features::{Feature, Phase};

pub(crate) const FEATURE: Feature = Feature {
    verbs: &[
        Verb {
            name: "material.save",
            usage: "BARCODE [FIELD…]",
            help: "Writes a material's retuning into its file, or a borrowed one's into a variant.",
            run: |editor, game, arguments| {
                let material = game.scene().material_named(arguments.word()?)?;
                let mut only: Vec<Arc<str>> = Vec::new();
                while !arguments.is_empty() {
                    only.push(arguments.word()?.into());
                }
                let only = (!only.is_empty()).then_some(&only[..]);
                save_material(editor, game, &material, only);
                Ok(None)
            },
        },
        Verb {
            name: "material.new",
            usage: "FOLDER [TEXTURE]",
            help: "Writes a material into a folder, blank or made of a texture, and opens it.",
            run: |editor, game, arguments| {
                let folder = place(game, arguments)?;
                let texture = (!arguments.is_empty()).then(|| place(game, arguments));
                let texture = texture.transpose()?;
                new_material(editor, folder, texture);
                Ok(None)
            },
        },
        Verb {
            name: "asset.import",
            usage: "FOLDER FILE…",
            help: "Copies pictures, models, materials or folders of them into a pallet's folder.",
            run: |editor, game, arguments| {
                let folder = place(game, arguments)?;
                let mut paths = vec![PathBuf::from(arguments.word()?)];
                while !arguments.is_empty() {
                    paths.push(arguments.word()?.into());
                }
                import(editor, paths, folder);
                Ok(None)
            },
        },
        Verb {
            name: "asset.duplicate",
            usage: "BARCODE",
            help: "Copies an asset beside itself, under the first free name.",
            run: |editor, game, arguments| {
                duplicate(editor, place(game, arguments)?);
                Ok(None)
            },
        },
        Verb {
            name: "asset.rename",
            usage: "FROM TO",
            help: "Renames or moves an asset or a folder, and rewrites every reference to it.",
            run: |editor, game, arguments| {
                let from = place(game, arguments)?;
                let to = Barcode::parse(arguments.word()?, from.pallet())?;
                rename(editor, from, to);
                Ok(None)
            },
        },
        Verb {
            name: "asset.references",
            usage: "BARCODE",
            help: "Prints what names an asset, or a folder's assets.",
            run: |editor, game, arguments| {
                let asset = place(game, arguments)?;
                print_references(editor, game, asset)
            },
        },
        Verb {
            name: "asset.findReferences",
            usage: "BARCODE",
            help: "Opens the window that lists what names an asset, or a folder's assets.",
            run: |editor, game, arguments| {
                find_references(editor, &place(game, arguments)?);
                Ok(None)
            },
        },
    ],
    transients: &[references::WINDOW],
    frame: &[
        (Phase::Begin, references::follow),
        (Phase::Finish, |ui, editor, _| super::end_frame(ui, editor)),
    ],
    is_busy: |editor| editor.assets.files.is_busy(),
    ..Feature::EMPTY
};

/// A file or a folder. `pallet:` is that pallet's top, and `.` is the top of the map's own.
fn place(game: &Game, arguments: &mut Arguments) -> Result<Barcode, String> {
    let (word, own) = (arguments.word()?, game.scene().barcode().pallet());
    match word.strip_suffix(':') {
        Some(pallet) => Ok(Barcode::new(pallet, "")),
        None if word == "." => Ok(Barcode::new(own, "")),
        None => Barcode::parse(word, own),
    }
}
