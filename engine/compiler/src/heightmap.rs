//! Reads a heightmap: a picture, or raw 16-bit samples.

use std::path::Path;

use dh_content::Diagnostic;
use dh_geometry::heightfield::{Patch, Region};
use glam::UVec2;

use crate::folder::read_file;
use crate::texture::picture;

/// The most samples along a heightmap's side.
const MOST_SIDE: u32 = 8193;
/// The largest file, which is a picture of that size with four channels and no compression.
const MOST_BYTES: u64 = 9 * (MOST_SIDE as u64).pow(2);

/// A heightmap's samples, from 0 for black to 1 for white, with its top row first.
///
/// A `.r16` or `.raw` is a square of little-endian numbers. Anything else is read as a picture.
pub fn read_heightmap(file: &Path) -> Result<Patch<f32>, Diagnostic> {
    let extension = file.extension().unwrap_or_default();
    let is_raw = ["r16", "raw"]
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it));
    let most = if is_raw {
        2 * u64::from(MOST_SIDE).pow(2)
    } else {
        MOST_BYTES
    };
    let read = || {
        if file.metadata().is_ok_and(|about| about.len() > most) {
            return Err(out_of_range("too large"));
        }
        let bytes = read_file(file)?;
        let (size, samples) = if is_raw {
            raw(&bytes)
        } else {
            pictured(&bytes)
        }?;
        let sample = |at: UVec2| f32::from(samples[(at.y * size.x + at.x) as usize]) / 65535.0;
        Ok(Patch::from_fn(Region::new(UVec2::ZERO, size), sample))
    };
    read().map_err(|why| Diagnostic::error(file, why))
}

fn raw(bytes: &[u8]) -> Result<(UVec2, Vec<u16>), String> {
    let side = (bytes.len() / 2).isqrt();
    if side < 2 || 2 * side * side != bytes.len() {
        return Err(format!(
            "its {} bytes are not a square of 16-bit samples",
            bytes.len()
        ));
    }
    let samples = bytes.as_chunks().0.iter().map(|it| u16::from_le_bytes(*it));
    Ok((UVec2::splat(side as u32), samples.collect()))
}

fn pictured(bytes: &[u8]) -> Result<(UVec2, Vec<u16>), String> {
    let size = UVec2::from(picture::size(bytes)?);
    if size.min_element() < 2 || size.max_element() > MOST_SIDE {
        return Err(out_of_range(&format!("{} × {}", size.x, size.y)));
    }
    Ok((size, picture::read(bytes)?.into_luma16().into_raw()))
}

fn out_of_range(size: &str) -> String {
    format!("it is {size}, and a heightmap has 2 to {MOST_SIDE} samples a side")
}
