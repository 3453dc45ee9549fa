//! The file beside a map that holds its terrains' tiles, each terrain's under their digest.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Tile, TileKey, Tiles};
use crate::bake::Sidecar;
use crate::{Diagnostic, Map, limits};

/// Each tile that is used, once; then for each terrain, its keys with their places in that list.
type Contents = (Vec<Tile>, Vec<Vec<(TileKey, u32)>>);

/// The contents of a `.dh-terrain`. A record finds its own by the digest that it states, so the file
/// can hold what a Save is replacing beside what replaces it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TerrainFile(BTreeMap<String, Tiles>);

impl TerrainFile {
    /// Where a map's is.
    pub fn beside(map: &Path) -> PathBuf {
        Sidecar::Terrain.beside(map)
    }

    /// The one that holds the tiles of a map's records.
    pub fn of(map: &Map) -> Self {
        let mut file = Self::default();
        (map.records.iter()).for_each(|record| file.add(&record.properties.tiles));
        file
    }

    /// Reads the one beside a map, if there is one.
    pub fn read(map: &Path) -> Result<Option<Self>, Diagnostic> {
        let file = Self::beside(map);
        let bytes = std::fs::metadata(&file).and_then(|about| match about.len() {
            ..=limits::TERRAIN_FILE_BYTES => std::fs::read(&file),
            _ => Err(std::io::Error::other(too_large())),
        });
        let read = match bytes {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => Err(format!("it cannot be read: {cause}")),
            Ok(bytes) => Self::from_bytes(&bytes),
        };
        read.map(Some).map_err(|why| Diagnostic::error(file, why))
    }

    /// Reads the bytes of one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |how: &dyn std::fmt::Display| format!("it is damaged ({how})");
        let contents = Sidecar::Terrain.open(bytes)?;
        let (pool, terrains): Contents =
            postcard::from_bytes(&contents).map_err(|it| damaged(&it))?;
        let mut file = Self::default();
        for entries in terrains {
            let find =
                |(key, index): (TileKey, u32)| Some((key, pool.get(index as usize)?.clone()));
            let tiles: Option<Tiles> = entries.into_iter().map(find).collect();
            let tiles = tiles.filter(|it| it.bytes() <= limits::TERRAIN_BYTES);
            file.add(&tiles.ok_or_else(|| damaged(&"a terrain is too large, or lacks a tile"))?);
        }
        Ok(file)
    }

    /// Its bytes, which are the same for the same terrains.
    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        let (mut contents, mut known) = (Contents::default(), FxHashMap::default());
        for tiles in self.0.values() {
            let place = |(key, tile): (TileKey, Tile)| {
                let index = known.entry(tile.hash).or_insert_with(|| {
                    contents.0.push(tile);
                    contents.0.len() as u32 - 1
                });
                (key, *index)
            };
            contents
                .1
                .push(tiles.entries().into_iter().map(place).collect());
        }
        let contents = postcard::to_stdvec(&contents).map_err(|it| it.to_string())?;
        let bytes = Sidecar::Terrain.seal(&contents);
        match contents.len().max(bytes.len()) as u64 {
            ..=limits::TERRAIN_FILE_BYTES => Ok(bytes),
            _ => Err(too_large()),
        }
    }

    /// Whether it holds no terrain.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Holds one more terrain's tiles.
    pub fn add(&mut self, tiles: &Tiles) {
        if let Some(name) = tiles.name().filter(|_| !tiles.is_unread()) {
            self.0.insert(name, tiles.clone());
        }
    }

    /// The tiles that a record states, which may be only their digest.
    pub fn find(&self, stated: &Tiles) -> Option<Tiles> {
        match stated.is_unread() {
            true => self.0.get(&stated.name()?).cloned(),
            false => Some(stated.clone()),
        }
    }

    /// Gives a map's records the tiles that they name, or says which it lacks.
    pub fn attach(&self, map: &mut Map) -> Result<(), String> {
        for record in &mut map.records {
            let tiles = self.find(&record.properties.tiles);
            record.properties.tiles = tiles.ok_or_else(|| {
                format!(
                    "it lacks the ground of \"{}\", so it belongs to another version of the map",
                    record.id
                )
            })?;
        }
        Ok(())
    }

    /// The terrains that a map's text names, if only in a comment.
    #[must_use]
    pub fn named_in(&self, text: &str) -> Self {
        let mut named = self.clone();
        named.0.retain(|name, _| text.contains(name));
        named
    }
}

fn too_large() -> String {
    let limit = limits::TERRAIN_FILE_BYTES >> 20;
    format!("it is past the limit of {limit} MiB for a map's terrains")
}
