//! Opens a pallet, decodes all of it and makes a scene of its map.
//!
//! No mutation would get past a checksum, so the first byte chooses what the rest is: one of the four
//! entries before compression, the table, or the whole file. The hashes are made to fit.
#![no_main]

use std::sync::{Arc, LazyLock};

use dh_content::{Asset, AssetKind, Barcode, Digest, Library, Pallet, PalletHeader};
use dh_world::Scene;

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| dh_fuzz::pallet(dh_fuzz::assets()));

libfuzzer_sys::fuzz_target!(init: dh_fuzz::write_pallet_seeds().unwrap(), |input: &[u8]| {
    let sound = Pallet::from_bytes(SOUND.clone()).unwrap();
    let bytes = match input {
        [index @ ..4, plain @ ..] => {
            with_entry(sound.entries().nth((*index).into()).unwrap(), plain)
        }
        [4, table @ ..] => sealed(table, &[]),
        [5, whole @ ..] => whole.to_vec(),
        _ => return,
    };
    let Ok(pallet) = Pallet::from_bytes(bytes) else {
        return;
    };
    let mut assets = dh_fuzz::assets();
    for (path, _) in pallet.entries() {
        assert!(
            pallet.kind(path).is_some(),
            "{path} is listed, and not found"
        );
        let Ok(asset) = pallet.decode(path) else {
            return;
        };
        if let Asset::Model(model) = &asset {
            model.meshes.iter().for_each(|mesh| _ = mesh.tree());
        }
        if let Some(known) = assets.iter_mut().find(|(known, _)| *known == path) {
            known.1 = asset;
        }
    }
    let whole = Pallet::from_bytes(dh_fuzz::pallet(assets)).unwrap();
    let library = Arc::new(Library::new(vec![whole, pallet]));
    let _ = Scene::new(Barcode::new("demo", dh_fuzz::MAP), library);
});

fn with_entry((path, kind): (&str, AssetKind), plain: &[u8]) -> Vec<u8> {
    let stored = lz4_flex::compress(plain);
    let hash: Digest = blake3::hash(&stored).into();
    let row = (path, kind, None::<Digest>, hash, stored.len(), plain.len());
    let table = postcard::to_stdvec(&(PalletHeader::default(), vec![row])).unwrap();
    sealed(&table, &stored)
}

fn sealed(table: &[u8], entries: &[u8]) -> Vec<u8> {
    let length = (table.len() as u64).to_le_bytes();
    let hash = blake3::hash(table);
    [&SOUND[..12], &length, hash.as_bytes(), table, entries].concat()
}
