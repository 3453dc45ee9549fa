//! A Minecraft Java save. Each dimension becomes a grid, and is read one region file at a time.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use dh_content::limits::VOXEL_REACH;
use dh_content::voxels::{Chunk, ChunkAddress, Platform, Source, Writer};
use dh_content::{Diagnostic, Diagnostics};
use fastanvil::Region;
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::{IVec2, IVec3, Vec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::columns::{self, Fault, Section};
use super::level::{self, Level};
use crate::folder::read_file;

/// Each grid's name, and its folder in a save that has no `dimensions`.
const DIMENSIONS: [(&str, &str); 3] = [
    ("overworld", ""),
    ("the_nether", "DIM-1"),
    ("the_end", "DIM1"),
];
/// Columns along the side of a region file.
const SIDE: usize = 32;
const SECTOR: usize = 4096;
const REGION_BYTES: u64 = 256 << 20;
/// What one column may unpack to, and all of a region's.
const COLUMN_BYTES: u64 = 16 << 20;
const UNPACKED_BYTES: u64 = 1 << 30;
/// A column that is stored in fewer bytes cannot unpack to many more than it may.
const HARMLESS_BYTES: usize = 16 << 10;

type Column = Result<Vec<Section>, Fault>;

/// The container, and where the save's players start.
pub(super) fn convert(save: &Path, warnings: &mut Diagnostics) -> Result<(Vec<u8>, Vec2), String> {
    if save.join("db").is_dir() {
        return Err("it is a save of Minecraft's Bedrock Edition; only Java's can be read".into());
    }
    let level = Level::read(save).unwrap_or_else(|| {
        let message = "it cannot be read, so the world has no name and no spawn";
        warnings.push(Diagnostic::warning(save.join(level::FILE), message));
        Level::default()
    });
    let spawn = level.spawn();
    let source = Source {
        platform: Platform::Minecraft,
        format: "Java Edition, Anvil".into(),
        facts: level.facts(save),
        ..Source::default()
    };
    let (mut writer, mut too_old) = (Writer::new(source, 1.0), 0);
    for (name, folder) in DIMENSIONS {
        let mut files = region_files(&save.join(folder));
        if files.is_empty() {
            files = region_files(&save.join("dimensions").join("minecraft").join(name));
        }
        if files.is_empty() {
            continue;
        }
        let grid = writer.grid(name, !writer.is_empty())?;
        for (at, file) in files {
            let mut warn = |message: String| warnings.push(Diagnostic::warning(&file, message));
            let bytes = match open(&file, at) {
                Ok(bytes) => bytes,
                Err(cause) => {
                    writer.header.source.skipped_regions += 1;
                    warn(format!("{cause}; the region is skipped"));
                    continue;
                }
            };
            let [damaged, old] = add_region(&mut writer, (grid, at.into()), &bytes)?;
            (writer.header.source.skipped_chunks) += damaged + old;
            too_old += old;
            for (count, why) in [(damaged, "damaged"), (old, "from before Minecraft 1.13")] {
                match count {
                    0 => {}
                    1 => warn(format!("1 chunk is {why}, and is skipped")),
                    _ => warn(format!("{count} chunks are {why}, and are skipped")),
                }
            }
        }
    }
    let Source {
        skipped_regions,
        skipped_chunks,
        ..
    } = writer.header.source;
    match writer.is_empty() {
        false => Ok((writer.finish(), spawn)),
        true if too_old > 0 => Err(
            "it is from before Minecraft 1.13; run Optimize World on a copy in a later version"
                .into(),
        ),
        true if skipped_regions + skipped_chunks > 0 => Err(format!(
            "none of its blocks can be read; skipped regions: {skipped_regions}, damaged chunks: {skipped_chunks}"
        )),
        true => Err("it has no blocks in any region/r.X.Z.mca".into()),
    }
}

/// A dimension's, in order. The game leaves empty files, which are no fault.
pub(super) fn region_files(dimension: &Path) -> Vec<([i32; 2], PathBuf)> {
    let entries = std::fs::read_dir(dimension.join("region")).into_iter();
    let files = entries.flatten().flatten().filter_map(|entry| {
        let (name, file) = (entry.file_name(), entry.path());
        let place = name.to_str()?.strip_prefix("r.")?.strip_suffix(".mca")?;
        let (x, z) = place.split_once('.')?;
        let is_empty = file.metadata().is_ok_and(|it| it.len() == 0);
        (!is_empty).then_some(([x.parse().ok()?, z.parse().ok()?], file))
    });
    let mut files = Vec::from_iter(files);
    files.sort_unstable();
    files
}

fn open(file: &Path, at: [i32; 2]) -> Result<Vec<u8>, String> {
    let most = VOXEL_REACH / (16 * SIDE as i32);
    if !at.iter().all(|it| (-most..most).contains(it)) {
        return Err(format!(
            "it is more than {VOXEL_REACH} blocks from the origin"
        ));
    } else if file.metadata().is_ok_and(|it| it.len() > REGION_BYTES) {
        return Err(format!("it is larger than {} MiB", REGION_BYTES >> 20));
    }
    let bytes = read_file(file)?;
    if bytes.len() < 2 * SECTOR {
        return Err("it is cut short".into());
    }
    let is_listed = |index: &usize| bytes[4 * index..][..4] != [0; 4];
    let mut listed = (0..SIDE * SIDE).filter(is_listed).peekable();
    match listed.peek().is_some() && listed.all(|it| stored(&bytes, it).is_none()) {
        true => Err("it is damaged: none of its chunks is where it says".into()),
        false => Ok(bytes),
    }
}

/// Gives how many of its columns were damaged, and how many too old.
fn add_region(
    writer: &mut Writer,
    (grid, at): (u32, IVec2),
    bytes: &[u8],
) -> Result<[u32; 2], String> {
    let region = Region::from_stream(Cursor::new(bytes)).map_err(|it| it.to_string())?;
    let (mut skipped, unpacked) = ([0; 2], AtomicU64::new(0));
    // Two rows of columns make one row of our chunks.
    for row in 0..SIDE / 2 {
        let indices = 2 * row * SIDE..2 * (row + 1) * SIDE;
        let is_spent = unpacked.load(Ordering::Relaxed) > UNPACKED_BYTES;
        let read = |index: usize| match bytes[4 * index..][..4] {
            [0, 0, 0, 0] => Ok(Vec::new()),
            _ if is_spent => Err(Fault::Damaged),
            _ => read_column(region.clone(), bytes, index, &unpacked),
        };
        let columns: Vec<Column> = indices.into_par_iter().map(read).collect();
        for pair in 0..SIDE / 2 {
            let mut chunks = FxHashMap::default();
            for (x, z) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let corner = IVec3::new(x as i32, 0, z as i32) * 16;
                match &columns[z * SIDE + 2 * pair + x] {
                    Ok(sections) => (sections.iter())
                        .try_for_each(|it| add_section(writer, &mut chunks, it, corner))?,
                    Err(Fault::Damaged) => skipped[0] += 1,
                    Err(Fault::TooOld) => skipped[1] += 1,
                }
            }
            let place = at * (SIDE as i32 / 2) + IVec2::new(pair as i32, row as i32);
            for (y, chunk) in chunks {
                let at = IVec3::new(place.x, y, place.y);
                writer.add(ChunkAddress { grid, at }, &chunk)?;
            }
        }
    }
    Ok(skipped)
}

/// A column's scheme of compression and its bytes, if they lie in its own sectors.
fn stored(bytes: &[u8], index: usize) -> Option<(u8, &[u8])> {
    let location = u32::from_be_bytes(*bytes[4 * index..].first_chunk()?) as usize;
    let (first, sectors) = (Some(location >> 8).filter(|&it| it >= 2)?, location & 255);
    let (length, rest) = bytes
        .get(first.checked_mul(SECTOR)?..)?
        .split_first_chunk()?;
    let length = Some(u32::from_be_bytes(*length) as usize).filter(|&it| it < sectors * SECTOR)?;
    let (scheme, packed) = rest.get(..length)?.split_first()?;
    Some((*scheme, packed))
}

fn read_column(
    mut region: Region<Cursor<&[u8]>>,
    bytes: &[u8],
    index: usize,
    unpacked: &AtomicU64,
) -> Column {
    let (scheme, packed) = stored(bytes, index).ok_or(Fault::Damaged)?;
    // The reader would unpack any amount.
    let measure = |input: &mut dyn Read| io::copy(&mut input.take(COLUMN_BYTES), &mut io::sink());
    let measured = match scheme {
        _ if packed.len() < HARMLESS_BYTES => Ok(0),
        1 => measure(&mut GzDecoder::new(packed)),
        2 => measure(&mut ZlibDecoder::new(packed)),
        _ => Ok(0),
    };
    let is_bounded = measured.is_ok_and(|it| it < COLUMN_BYTES);
    let plain = is_bounded.then(|| region.read_chunk(index % SIDE, index / SIDE).ok()?);
    let plain = plain.flatten();
    let spent =
        (plain.as_ref()).map_or(COLUMN_BYTES * u64::from(!is_bounded), |it| it.len() as u64);
    unpacked.fetch_add(spent, Ordering::Relaxed);
    let plain = plain.filter(|it| (it.len() as u64) < COLUMN_BYTES);
    columns::read(&plain.ok_or(Fault::Damaged)?)
}

/// `chunks` is one column of ours, by height.
fn add_section(
    writer: &mut Writer,
    chunks: &mut FxHashMap<i32, Chunk>,
    section: &Section,
    corner: IVec3,
) -> Result<(), String> {
    let (chunk, corner) = (
        chunks.entry(section.y.div_euclid(2)).or_default(),
        corner.with_y(section.y * 16),
    );
    // A section's palette may list blocks that it no longer has.
    let mut blocks = vec![None; section.palette.len()];
    for (index, (&entry, &light)) in (0..).zip(section.cells.iter().zip(&section.light)) {
        let entry = usize::from(entry);
        let block = match (blocks[entry], &section.palette[entry]) {
            (Some(known), _) => known,
            (None, None) => 0,
            (None, Some(block)) => *blocks[entry].insert(writer.block(block)?),
        };
        let cell = corner + IVec3::new(index & 15, index >> 8, index >> 4 & 15);
        chunk.set(cell, block);
        chunk.set_light(cell, light >> 4, light & 15);
    }
    Ok(())
}
