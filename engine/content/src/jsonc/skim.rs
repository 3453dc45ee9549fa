//! Finds the end of an object in text that is known to be sound, 64 bytes at a time.

use wide::u8x16;

/// The length of the object that `text` begins with. `None` if it holds an escape or a comment, or
/// ends too near the end of `text`: those take a [`Scanner`](super::Scanner).
#[inline]
pub(super) fn object_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut in_string) = (0_usize, 0_u64);
    for (index, block) in text.as_chunks::<64>().0.iter().enumerate() {
        // Each quote flips every bit from its own upwards, which leaves those of the strings set.
        let mut quoted = positions(block, b'"');
        for shift in [1, 2, 4, 8, 16, 32] {
            quoted ^= quoted << shift;
        }
        quoted ^= in_string;
        in_string = (quoted >> 63).wrapping_neg();

        let bare = positions(block, b'{') | positions(block, b'}') | positions(block, b'/');
        let mut stops = (bare & !quoted) | positions(block, b'\\');
        while stops != 0 {
            let offset = stops.trailing_zeros() as usize;
            match block[offset] {
                b'{' => depth += 1,
                b'}' if depth == 1 => return Some(index * 64 + offset + 1),
                b'}' => depth = depth.checked_sub(1)?,
                _ => return None,
            }
            stops &= stops - 1;
        }
    }
    None
}

/// A bit for each place where `block` has `byte`.
#[inline(always)]
fn positions(block: &[u8; 64], byte: u8) -> u64 {
    let mut bits = 0;
    for (index, lanes) in block.as_chunks::<16>().0.iter().enumerate() {
        let equal = u8x16::from_array(*lanes).simd_eq(u8x16::splat(byte));
        bits |= u64::from(equal.to_bitmask()) << (index * 16);
    }
    bits
}
