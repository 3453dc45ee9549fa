//! One of Minecraft's chunks, a column of sections of 16³ blocks, as its versions since 1.13 store it.

use std::collections::BTreeMap;

use dh_content::voxels::Block;
use fastnbt::{ByteArray, LongArray};
use serde::Deserialize;
use serde::de::IgnoredAny;

pub(super) const CELLS: usize = 4096;
/// From this data version on, no index is split between two numbers.
const PADDED_SINCE: i32 = 2529;
/// Sections in a column.
const TALLEST: usize = 256;
const AIRS: [&str; 3] = ["minecraft:air", "minecraft:cave_air", "minecraft:void_air"];
/// What generation ends in. The game shows no column before that.
const FINISHED: [&str; 5] = [
    "full",
    "postprocessed",
    "fullchunk",
    "mobs_spawned",
    "finalized",
];

/// Why a column gives no blocks.
pub(super) enum Fault {
    Damaged,
    TooOld,
}

/// Its cells run along X, then Z, then Y.
pub(super) struct Section {
    pub(super) y: i32,
    /// None is air.
    pub(super) palette: Vec<Option<Block>>,
    pub(super) cells: Vec<u16>,
    /// The sky's in the high four bits.
    pub(super) light: Vec<u8>,
}

#[derive(Deserialize)]
struct StoredColumn {
    #[serde(rename = "DataVersion", default)]
    version: i32,
    /// Until 1.18, all else is in here.
    #[serde(rename = "Level")]
    level: Option<Box<StoredColumn>>,
    #[serde(rename = "Status")]
    status: Option<String>,
    #[serde(alias = "Sections", default)]
    sections: Vec<StoredSection>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct StoredSection {
    y: i32,
    #[serde(rename = "block_states")]
    states: Option<States>,
    palette: Option<Vec<State>>,
    block_states: Option<LongArray>,
    /// Until 1.13.
    blocks: Option<IgnoredAny>,
    sky_light: Option<ByteArray>,
    block_light: Option<ByteArray>,
}

#[derive(Deserialize)]
struct States {
    palette: Vec<State>,
    data: Option<LongArray>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct State {
    name: String,
    #[serde(default)]
    properties: BTreeMap<String, String>,
}

/// From the top down.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<Section>, Fault> {
    let mut column: StoredColumn = super::nbt::read(bytes).ok_or(Fault::Damaged)?;
    let is_padded = column.version >= PADDED_SINCE;
    if let Some(level) = column.level {
        column = *level;
    }
    let status = (column.status.as_deref()).map(|it| it.trim_start_matches("minecraft:"));
    if status.is_some_and(|it| !FINISHED.contains(&it)) {
        return Ok(Vec::new());
    } else if column.sections.iter().any(|it| it.blocks.is_some()) {
        return Err(Fault::TooOld);
    } else if column.sections.len() > TALLEST + 2 {
        return Err(Fault::Damaged);
    }
    column.sections.sort_by_key(|it| std::cmp::Reverse(it.y));
    let mut above = [15; 256];
    let sections = column.sections.into_iter();
    let sections = sections.map(|it| it.unpack(is_padded, &mut above).ok_or(Fault::Damaged));
    sections.collect()
}

impl StoredSection {
    /// A section that stores no sky light has that of the lowest layer `above` it.
    fn unpack(self, is_padded: bool, above: &mut [u8; 256]) -> Option<Section> {
        i8::try_from(self.y).ok()?;
        let nibble = |bytes: &Option<ByteArray>, cell: usize| {
            Some(*bytes.as_ref()?.get(cell / 2)? as u8 >> (4 * (cell % 2)) & 15)
        };
        let light = Vec::from_iter((0..CELLS).map(|cell| {
            let sky = nibble(&self.sky_light, cell).unwrap_or(above[cell % 256]);
            sky << 4 | nibble(&self.block_light, cell).unwrap_or(0)
        }));
        *above = std::array::from_fn(|cell| light[cell] >> 4);
        let (palette, data) = match self.states {
            Some(states) => (states.palette, states.data),
            None => (self.palette.unwrap_or_default(), self.block_states),
        };
        let cells = match palette.len() {
            0 | 1 => vec![0; CELLS],
            count if count > 2 * CELLS => return None,
            count => indices(&data?, count, is_padded)?,
        };
        let mut palette = Vec::from_iter(palette.into_iter().map(State::block));
        palette.resize(palette.len().max(1), None);
        Some(Section {
            y: self.y,
            palette,
            cells,
            light,
        })
    }
}

impl State {
    fn block(self) -> Option<Block> {
        let pairs = (self.properties.iter()).map(|(key, value)| format!("{key}={value}"));
        (!AIRS.contains(&&*self.name)).then(|| Block {
            state: Vec::from_iter(pairs).join(","),
            id: self.name,
            paint: None,
        })
    }
}

fn indices(data: &[i64], count: usize, is_padded: bool) -> Option<Vec<u16>> {
    let bits = (count.next_power_of_two().ilog2() as usize).max(4);
    let index = |cell: usize| {
        let first = match is_padded {
            true => cell / (64 / bits) * 64 + cell % (64 / bits) * bits,
            false => cell * bits,
        };
        let (word, shift) = (first / 64, first % 64);
        let mut index = *data.get(word)? as u64 >> shift;
        if shift + bits > 64 {
            index |= (*data.get(word + 1)? as u64) << (64 - shift);
        }
        Some((index & ((1 << bits) - 1)) as u16).filter(|&it| usize::from(it) < count)
    };
    (0..CELLS).map(index).collect()
}
