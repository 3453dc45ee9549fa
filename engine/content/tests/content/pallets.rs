//! Pallets give back what was put in, and refuse damage.

use std::sync::Arc;

use dh_content::*;
use dh_geometry::Mesh;

component! {
    /// Fires a while after it is started.
    "demo.timer" => struct Timer {
        /// Seconds from start to fire.
        #[range(0.0..)]
        start_delay: f32 = 1.0,
    }
    inputs { start }
    outputs { onTimer }
}

fn texture() -> Texture {
    let levels = vec![(0..24).collect(), vec![9; 4]];
    Texture {
        width: 3,
        height: 2,
        format: TextureFormat::Rgba8,
        levels,
    }
}

fn map() -> Map {
    crate::read(
        r#"{ "materials": { "a": "a" }, "objects": [{ "$type": "boxBrush", "id": "a", "size": [1, 2, 3] }] }"#,
    )
}

fn material() -> Material {
    let mut material = Material {
        roughness: 0.3,
        ..Material::default()
    };
    material.textures.normal = Some(Barcode::new("demo", "a.png"));
    material
}

fn entries() -> Vec<Entry> {
    let meshes = vec![Arc::new(ModelMesh::new(Mesh::unit_box(), Vec::new()))];
    vec![
        Entry::encode("a.dh-map", &Asset::Map(map())),
        Entry::encode("a.dh-mat", &Asset::from(material())),
        Entry::encode(
            "a.glb",
            &Asset::Model(Model {
                parts: Vec::new(),
                meshes,
                ..Model::default()
            }),
        )
        .made_from([1; 32]),
        Entry::encode("a.png", &Asset::Texture(texture())).made_from([1; 32]),
    ]
}

fn pack(entries: impl IntoIterator<Item = Entry>) -> Vec<u8> {
    let mut writer = PalletWriter::new("demo", Vec::new());
    writer.declare(Timer::description());
    entries
        .into_iter()
        .for_each(|entry| writer.add_entry(entry));
    writer.finish()
}

#[test]
fn a_library_gives_back_what_was_packed() {
    let library = Library::new(vec![Pallet::from_bytes(pack(entries())).unwrap()]);
    let at = |path| Barcode::new("demo", path);
    assert_eq!(*library.map(&at("a")).unwrap(), map());
    assert_eq!(*library.material(&at("a.dh-mat")).unwrap(), material());
    assert_eq!(*library.texture(&at("a.png")).unwrap(), texture());
    assert_eq!(
        library.model(&at("a.glb")).unwrap().meshes[0].mesh.indices,
        Mesh::unit_box().indices
    );
    assert_eq!(
        library.model(&at("a.png")).unwrap_err().to_string(),
        "demo:a.png: it is not a model"
    );
    let check = |delay: f32| {
        library
            .registry()
            .check_field("demo.timer", "startDelay", &delay.into())
    };
    assert!(check(2.0).is_ok() && check(-2.0).is_err());
}

#[test]
fn order_and_reuse_do_not_change_the_bytes() {
    let bytes = pack(entries());
    let reused = Pallet::from_bytes(bytes.clone())
        .unwrap()
        .reuse(&[1; 32])
        .unwrap();
    assert_eq!(
        pack(reused.into_iter().chain(entries().into_iter().take(2))),
        bytes
    );
}

#[test]
fn any_changed_or_missing_byte_is_noticed() {
    let bytes = pack(entries());
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 0x40;
        assert!(
            Pallet::from_bytes(damaged)
                .and_then(|pallet| pallet.verify())
                .is_err(),
            "{index}"
        );
        assert!(
            Pallet::from_bytes(bytes[..index].to_vec()).is_err(),
            "{index}"
        );
    }
}

/// What reading says of a pallet with this one entry, whose checksums are right.
fn refusal_of(kind: AssetKind, plain: &[u8]) -> String {
    let stored = lz4_flex::compress(plain);
    let hash: Digest = blake3::hash(&stored).into();
    let row = ("a", kind, None::<Digest>, hash, stored.len(), plain.len());
    let bytes = [sealed(&(PalletHeader::default(), vec![row])), stored].concat();
    let decoded = Pallet::from_bytes(bytes).unwrap().decode("a");
    decoded.map(drop).unwrap_err().to_string()
}

fn sealed(table: &impl serde::Serialize) -> Vec<u8> {
    let table = postcard::to_stdvec(table).unwrap();
    let (length, hash) = ((table.len() as u64).to_le_bytes(), blake3::hash(&table));
    [&pack([])[..12], &length, hash.as_bytes(), &table].concat()
}

#[test]
fn values_nested_without_end_are_refused() {
    // One field, named "a", that is a list of one list of one list…
    let plain = [&[1, 1, b'a'][..], &[4, 1].repeat(500_000)].concat();
    assert!(refusal_of(AssetKind::Material, &plain).contains("damaged"));
}

#[test]
fn a_table_that_is_out_of_order_or_claims_too_much_is_refused() {
    let row = |path, length: u64| {
        (
            path,
            AssetKind::Map,
            None::<Digest>,
            [0_u8; 32],
            length,
            0_u64,
        )
    };
    for rows in [
        vec![row("b", 0), row("a", 0)],
        vec![row("a", 0), row("a", 0)],
        vec![row("a", u64::MAX), row("b", 1)],
    ] {
        let opened = Pallet::from_bytes(sealed(&(PalletHeader::default(), rows)));
        assert!(opened.unwrap_err().to_string().contains("damaged"));
    }
}
