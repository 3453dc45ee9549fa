//! Loads a build of the gameplay library. All of the game's `unsafe` blocks are here.
#![expect(
    unsafe_code,
    reason = "the compiler cannot check a library that is built later"
)]

use std::error::Error;
use std::io::Write;
use std::path::Path;

use coins_gameplay::{STAMP, Step};
use libloading::Library;

pub(crate) fn load(file: &Path) -> Result<Step, Box<dyn Error>> {
    let bytes = std::fs::read(file)?;
    if is_cut_short(&bytes) {
        return Err("it is only part of a library".into());
    }
    // The system would give back the old library for the old path, and would crash if the next
    // build wrote into a file that it has mapped. The temporary folder may forbid running code.
    let mut copy = tempfile::Builder::new()
        .suffix(std::env::consts::DLL_SUFFIX)
        .tempfile_in(file.parent().ok_or("it is in no folder")?)?;
    copy.write_all(&bytes)?;
    let copy = copy.into_temp_path();

    // SAFETY: loading runs a library's initialisers. This one is the developer's own build of
    // `coins-gameplay`, which is trusted as this program is.
    let library = unsafe { Library::new(&*copy) }?;
    // Unloading is never safe to do, since a thread may be in the code or hold its destructors.
    // A reload costs the library's size in memory.
    let library = Box::leak(Box::new(library));

    // SAFETY: `coins_stamp` has this signature in every version of the library.
    let stamp = unsafe { library.get::<extern "C" fn() -> u64>(b"coins_stamp") }?;
    if stamp() != STAMP {
        return Err("its interface.rs differs from this program's, so restart the game".into());
    }
    // SAFETY: the stamps say that both sides were built from one `interface.rs`, which declares
    // this signature and the C layouts in it. The pointer stays good, as the library is leaked.
    Ok(*unsafe { library.get::<Step>(b"coins_step") }?)
}

/// Linux maps an ELF file without looking at its length, and faults past its end. The table of
/// sections comes last.
fn is_cut_short(bytes: &[u8]) -> bool {
    let number = |at: usize, length: usize| {
        let digits = bytes.get(at..at + length).unwrap_or_default().iter().rev();
        digits.fold(0, |sum, &byte| sum << 8 | u64::from(byte))
    };
    let (table, row, rows) = (number(0x28, 8), number(0x3a, 2), number(0x3c, 2));
    bytes.starts_with(b"\x7fELF\x02\x01") && table.saturating_add(row * rows) > bytes.len() as u64
}
