//! Sound content for the targets to start from.

mod pallet_seeds;
mod saving;

use std::sync::Arc;

use dh_content::source::{SourceText, read_map};
use dh_content::{
    Asset, Barcode, Diagnostics, Map, Material, Model, ModelMesh, PalletWriter, Part, Registry,
    Surface, Texture, TextureFormat,
};
use dh_geometry::Mesh;
pub use pallet_seeds::write_pallet_seeds;
pub use saving::edit_and_save;

/// The map in [`pallet`].
pub const MAP: &str = "yard.dh-map";

/// Reads a map of the pallet `demo`.
pub fn read(source: &SourceText, registry: &Registry) -> Result<Map, Diagnostics> {
    let mut problems = Diagnostics::new();
    let read = read_map(source, "demo", registry, &mut problems);
    assert_eq!(read.is_none(), problems.has_errors(), "{problems}");
    read.map(|(map, _)| map).ok_or(problems)
}

/// The texts that form feeds divide an input into, if there are as many as the target takes.
pub fn sources<const COUNT: usize>(input: &[u8]) -> Option<[SourceText; COUNT]> {
    let pieces = input.splitn(COUNT, |&byte| byte == b'\x0c');
    let sources = pieces.map(|piece| SourceText::from_bytes("source", piece).ok());
    sources.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A model of one part.
fn model() -> Model {
    let surface = Surface {
        indices: 0..36,
        material: Barcode::new("demo", "wall.dh-mat"),
    };
    Model {
        prefab: None,
        parts: vec![Part {
            id: "w".into(),
            name: "wall".into(),
            path: "wall".into(),
            parent: None,
            transform: Default::default(),
            mesh: Some(0),
            components: Vec::new(),
        }],
        meshes: vec![Arc::new(ModelMesh::new(Mesh::unit_box(), vec![surface]))],
        ..Model::default()
    }
}

/// One asset of each kind, in the order of their paths.
pub fn assets() -> [(&'static str, Asset); 4] {
    let source = SourceText::new(MAP, include_str!("../seeds/map/yard.dh-map"));
    let map = read(&source, &Registry::standard()).expect("the seed is sound");
    let texture = Texture {
        width: 2,
        height: 1,
        format: TextureFormat::Rgba8,
        levels: vec![vec![1; 8], vec![2; 4]],
    };
    let material = Material {
        roughness: 0.5,
        ..Material::default()
    };
    [
        ("town.glb", Asset::Model(model())),
        ("wall.dh-mat", Asset::from(material)),
        ("wall.png", Asset::Texture(texture)),
        (MAP, Asset::Map(map)),
    ]
}

/// The bytes of the pallet `demo`, with these assets.
pub fn pallet(assets: impl IntoIterator<Item = (&'static str, Asset)>) -> Vec<u8> {
    let mut writer = PalletWriter::new("demo", Vec::new());
    for (path, asset) in assets {
        writer.add(path, asset);
    }
    writer.finish()
}

/// Where a pallet's table starts, and where its entries do.
pub fn table_of(pallet: &[u8]) -> std::ops::Range<usize> {
    let length = pallet[12..].first_chunk().expect("a whole preamble");
    52..52 + u64::from_le_bytes(*length) as usize
}
