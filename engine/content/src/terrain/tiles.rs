//! A record's tiles, in a tree that its copies share. Copying, comparing and stating one tile cost
//! the same however many there are.

use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::tile::half;
use super::{Sheet, Tile, TileKey};

/// A key is eight digits of four bits, and the first four are its sheet.
const DEPTH: u32 = 8;

/// The tiles of one terrain, or only their digest, which is all that a map's text says of them.
/// Two are equal when their digests are.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Tiles(Link);

type Link = Option<Arc<Node>>;

struct Node {
    /// The sum of a hash of each key and tile, so that no order of edits bears on it.
    digest: u128,
    bytes: usize,
    content: Content,
}

enum Content {
    Unread,
    Tile(Tile),
    Digits(Box<[Link; 16]>),
}

impl Tiles {
    /// The key under which a record names its tiles.
    pub const KEY: &str = "terrainData";

    /// Why tiles past [`TERRAIN_BYTES`](crate::limits::TERRAIN_BYTES) are refused.
    pub fn too_many() -> String {
        let limit = crate::limits::TERRAIN_BYTES >> 20;
        format!("a terrain's layers hold at most {limit} MiB; clear one, or use a lower resolution")
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether it is only a digest, whose tiles are still in the [file](super::TerrainFile).
    pub fn is_unread(&self) -> bool {
        matches!(
            self.0.as_deref().map(|it| &it.content),
            Some(Content::Unread)
        )
    }

    /// The length of all their texts.
    pub fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |it| it.bytes)
    }

    /// The digest, as a map spells it. With no tiles there is none.
    pub fn name(&self) -> Option<String> {
        self.0.as_ref().map(|it| format!("{:032x}", it.digest))
    }

    /// One tile.
    pub fn get(&self, key: TileKey) -> Option<&Tile> {
        tile_of((0..DEPTH).fold(&self.0, |link, depth| child(link, digit(key, depth))))
    }

    /// States one tile, or takes it away.
    pub fn set(&mut self, key: TileKey, tile: Option<Tile>) {
        let leaf = tile.map(|tile| {
            let mut hasher = blake3::Hasher::new();
            let hash = hasher
                .update(&key.0.to_le_bytes())
                .update(&tile.hash)
                .finalize();
            Arc::new(Node {
                digest: u128::from_le_bytes(half(hash)),
                bytes: tile.text().len(),
                content: Content::Tile(tile),
            })
        });
        self.0 = with(&self.0, key, 0, leaf);
    }

    /// The keys under which the two differ, in order, at a cost that follows their number.
    pub fn differences(&self, other: &Self) -> Vec<TileKey> {
        let mut keys = Vec::new();
        compare([&self.0, &other.0], 0, DEPTH, &mut keys);
        keys
    }

    /// Every key, in order.
    pub fn keys(&self) -> Vec<TileKey> {
        self.differences(&Self::default())
    }

    /// The sheets that have a tile, in order.
    pub fn sheets(&self) -> Vec<Sheet> {
        let mut firsts = Vec::new();
        compare([&self.0, &None], 0, DEPTH / 2, &mut firsts);
        (firsts.iter().map(|it| TileKey(it.0 << 16).sheet())).collect()
    }

    /// Those of its tiles that have these keys.
    #[must_use]
    pub fn only(&self, keys: &[TileKey]) -> Self {
        let kept = keys
            .iter()
            .filter_map(|&key| Some((key, self.get(key)?.clone())));
        kept.collect()
    }

    /// Its tiles, and those of `base` where it has none.
    #[must_use]
    pub fn over(&self, base: &Self) -> Self {
        Self(laid(&self.0, &base.0))
    }

    /// Its tiles, less those that `base` has too.
    #[must_use]
    pub fn beyond(&self, base: &Self) -> Self {
        match base.is_empty() {
            true => self.clone(),
            false => self.only(&self.differences(base)),
        }
    }

    /// Its tiles, with whatever changed from `before` to `after`.
    #[must_use]
    pub fn following(&self, before: &Self, after: &Self) -> Self {
        if self == before && !self.is_unread() {
            return after.clone();
        }
        let mut changed = self.clone();
        for key in before.differences(after) {
            changed.set(key, after.get(key).cloned());
        }
        changed
    }

    /// The digest that [`Self::following`] would give, if it agrees with `before` where that changes.
    pub(crate) fn digest_following(&self, before: &Self, after: &Self) -> Self {
        let [own, before, after] = [self, before, after].map(|it| digest_of(&it.0));
        Self::unread(own.wrapping_sub(before).wrapping_add(after))
    }

    /// All of it as one text, for a record that travels without its file.
    pub(crate) fn inline(&self) -> String {
        let spell = |(key, tile): (TileKey, Tile)| format!("{key}:{}", tile.text());
        let words: Vec<String> = self.entries().into_iter().map(spell).collect();
        words.join(" ")
    }

    /// Reads a [name](Self::name), or tiles that are [inline](Self::inline).
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if let Ok(digest) = u128::from_str_radix(text, 16)
            && format!("{digest:032x}") == text
        {
            return Ok(Self::unread(digest));
        }
        let read = |word: &str| {
            let misspelled = || format!("\"{}\" must be as Save wrote it", Self::KEY);
            let (key, tile) = word.split_once(':').ok_or_else(misspelled)?;
            Ok((key.parse()?, Tile::try_from(Arc::from(tile))?))
        };
        text.split(' ').map(read).collect()
    }

    pub(super) fn entries(&self) -> Vec<(TileKey, Tile)> {
        let keys = self.keys().into_iter();
        (keys.filter_map(|key| Some((key, self.get(key)?.clone())))).collect()
    }

    fn unread(digest: u128) -> Self {
        let (bytes, content) = (0, Content::Unread);
        Self((digest != 0).then(|| {
            Arc::new(Node {
                digest,
                bytes,
                content,
            })
        }))
    }
}

fn digit(key: TileKey, depth: u32) -> usize {
    (key.0 >> (4 * (DEPTH - 1 - depth))) as usize & 15
}

fn digest_of(link: &Link) -> u128 {
    link.as_ref().map_or(0, |node| node.digest)
}

fn child(link: &Link, digit: usize) -> &Link {
    match link.as_deref().map(|node| &node.content) {
        Some(Content::Digits(children)) => &children[digit],
        _ => &None,
    }
}

fn tile_of(link: &Link) -> Option<&Tile> {
    match &link.as_deref()?.content {
        Content::Tile(tile) => Some(tile),
        _ => None,
    }
}

fn branch(children: [Link; 16]) -> Link {
    children.iter().flatten().next()?;
    Some(Arc::new(Node {
        digest: children.iter().map(digest_of).fold(0, u128::wrapping_add),
        bytes: children.iter().flatten().map(|it| it.bytes).sum(),
        content: Content::Digits(Box::new(children)),
    }))
}

fn with(link: &Link, key: TileKey, depth: u32, leaf: Link) -> Link {
    if depth == DEPTH {
        return leaf;
    }
    let mut children: [Link; 16] = std::array::from_fn(|digit| child(link, digit).clone());
    let way = &mut children[digit(key, depth)];
    *way = with(way, key, depth + 1, leaf);
    branch(children)
}

fn laid(over: &Link, under: &Link) -> Link {
    match over.as_deref().map(|node| &node.content) {
        None => under.clone(),
        Some(Content::Digits(_)) if under.is_some() && digest_of(over) != digest_of(under) => {
            branch(std::array::from_fn(|it| {
                laid(child(over, it), child(under, it))
            }))
        }
        _ => over.clone(),
    }
}

/// Lists the prefixes, `depth` digits longer than this one, under which the two differ.
fn compare(links: [&Link; 2], prefix: u32, depth: u32, found: &mut Vec<TileKey>) {
    if digest_of(links[0]) == digest_of(links[1]) {
        return;
    }
    if depth == 0 {
        return found.push(TileKey(prefix));
    }
    for digit in 0..16 {
        let children = links.map(|link| child(link, digit));
        compare(children, (prefix << 4) | digit as u32, depth - 1, found);
    }
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        digest_of(&self.0) == digest_of(&other.0)
    }
}

impl Debug for Tiles {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "Tiles({})", self.name().unwrap_or_default())
    }
}

impl FromIterator<(TileKey, Tile)> for Tiles {
    fn from_iter<Entries: IntoIterator<Item = (TileKey, Tile)>>(entries: Entries) -> Self {
        let mut tiles = Self::default();
        (entries.into_iter()).for_each(|(key, tile)| tiles.set(key, Some(tile)));
        tiles
    }
}

#[derive(Serialize, Deserialize)]
enum Stored {
    Tiles(Vec<(TileKey, Tile)>),
    Unread(u128),
}

impl From<Tiles> for Stored {
    fn from(tiles: Tiles) -> Self {
        match tiles.is_unread() {
            true => Self::Unread(digest_of(&tiles.0)),
            false => Self::Tiles(tiles.entries()),
        }
    }
}

impl From<Stored> for Tiles {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Tiles(entries) => entries.into_iter().collect(),
            Stored::Unread(digest) => Self::unread(digest),
        }
    }
}
