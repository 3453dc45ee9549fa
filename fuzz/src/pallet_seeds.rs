//! Writes the pallet target's first inputs, which are binary and follow the format.

use std::path::Path;
use std::{fs, io};

use dh_content::{Described, Light, PalletWriter};

/// Puts them in that target's corpus.
pub fn write_pallet_seeds() -> io::Result<()> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/pallet");
    fs::create_dir_all(&corpus)?;
    for (index, (path, asset)) in (0..).zip(crate::assets()) {
        let pallet = crate::pallet([(path, asset)]);
        let stored = &pallet[crate::table_of(&pallet).end..];
        let plain = lz4_flex::decompress(stored, 1 << 16).map_err(io::Error::other)?;
        fs::write(corpus.join(path), [&[index], &plain[..]].concat())?;
    }
    let mut writer = PalletWriter::new("demo", vec!["props".into()]);
    writer.declare(Light::description());
    writer.add_source("pallet.dh", [7; 32]);
    let pallet = writer.finish();
    let table = &pallet[crate::table_of(&pallet)];
    fs::write(corpus.join("table"), [&[4], table].concat())?;
    let whole = crate::pallet(crate::assets());
    fs::write(corpus.join("whole"), [&[5], &whole[..]].concat())
}
