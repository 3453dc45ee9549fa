//! The files that hold a map's bakes and terrains beside its source, and the container that they share.

use std::path::{Path, PathBuf};

use crate::{Barcode, Diagnostic, limits, write_atomically};

const VERSION: u32 = 1;

/// The magic, the version and the length of the contents.
const HEAD: usize = 8 + 4 + 8;

/// A kind of file beside a map's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sidecar {
    /// A [`BakedLightmap`](super::BakedLightmap).
    Lightmap,
    /// [`BakedProbes`](super::BakedProbes).
    Probes,
    /// The cubes of the reflection probes.
    Reflections,
    /// A [`TerrainFile`](crate::terrain::TerrainFile). Unlike a bake, it cannot be made again.
    Terrain,
}

impl Sidecar {
    /// Every kind.
    pub const ALL: [Self; 4] = [
        Self::Lightmap,
        Self::Probes,
        Self::Reflections,
        Self::Terrain,
    ];

    /// What follows the map's whole name and a dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Lightmap => "dh-lightmap",
            Self::Probes => "dh-lightprobes",
            Self::Reflections => "dh-reflcook",
            Self::Terrain => "dh-terrain",
        }
    }

    /// Its file, given the map's.
    pub fn beside(self, map: impl AsRef<Path>) -> PathBuf {
        map.as_ref().with_added_extension(self.extension())
    }

    /// Its entry in the map's pallet.
    pub fn of(self, map: &Barcode) -> Barcode {
        let map = match map.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("dh-map") => map.clone(),
            _ => map.as_document(),
        };
        Barcode::new(
            map.pallet(),
            &format!("{}.{}", map.path(), self.extension()),
        )
    }

    /// The path of the map that a file is a sidecar of, and which.
    pub fn split(path: &str) -> Option<(&str, Self)> {
        let (map, extension) = path.rsplit_once('.')?;
        let kind = (Self::ALL.into_iter()).find(|kind| kind.extension() == extension)?;
        let is_map = crate::DocumentKind::of_path(&map.to_ascii_lowercase()).is_some();
        is_map.then_some((map, kind))
    }

    /// Refuses if a newer program wrote its file, which must then not be replaced.
    pub fn spare_newer(self, map: &Path) -> Result<(), Diagnostic> {
        crate::atomic::spare_newer(&self.beside(map), self.magic(), VERSION)
    }

    /// Replaces its file, whole or not at all, with bytes that [`Self::seal`] made.
    pub fn write(self, map: &Path, sealed: &[u8]) -> Result<(), Diagnostic> {
        self.spare_newer(map)?;
        write_atomically(&self.beside(map), sealed)
    }

    /// The bytes of a file with these contents.
    pub fn seal(self, contents: &[u8]) -> Vec<u8> {
        let length = (contents.len() as u64).to_le_bytes();
        let head = [&self.magic()[..], &VERSION.to_le_bytes(), &length].concat();
        let stored = lz4_flex::block::compress(contents);
        [&head[..], checksum(&head, &stored).as_bytes(), &stored].concat()
    }

    /// The contents of a file, or what is wrong with it.
    pub fn open(self, sealed: &[u8]) -> Result<Vec<u8>, String> {
        let short = || damaged("it is cut short");
        let (magic, rest) = sealed.split_first_chunk::<8>().ok_or_else(short)?;
        if magic != self.magic() {
            return Err(format!("it is not a .{} file", self.extension()));
        }
        let (version, rest) = rest.split_first_chunk().ok_or_else(short)?;
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            let maker = if version > VERSION {
                "a newer"
            } else {
                "an older"
            };
            return Err(format!(
                "{maker} dh wrote it: its format is version {version}, and this program reads {VERSION}"
            ));
        }
        let (length, rest) = rest.split_first_chunk().ok_or_else(short)?;
        let (hash, stored) = rest.split_first_chunk::<32>().ok_or_else(short)?;
        if checksum(&sealed[..HEAD], stored) != *hash {
            return Err(damaged("it fails its checksum"));
        }
        // LZ4 expands no byte to more than 255.
        let length = u64::from_le_bytes(*length);
        if length > limits::BAKE_BYTES.min((stored.len() as u64).saturating_mul(255)) {
            return Err(damaged("it is too large"));
        }
        let contents = lz4_flex::block::decompress(stored, length as usize).map_err(damaged)?;
        require(contents.len() as u64 == length, "it is cut short")?;
        Ok(contents)
    }

    fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Lightmap => b"DHLIGHTM",
            Self::Probes => b"DHPROBES",
            Self::Reflections => b"DHREFLEC",
            Self::Terrain => b"DHTERRAN",
        }
    }
}

fn checksum(head: &[u8], stored: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update(head).update(stored).finalize()
}

pub(super) fn damaged(how: impl std::fmt::Display) -> String {
    format!("it is damaged ({how})")
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| damaged(otherwise))
}
