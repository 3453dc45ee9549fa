//! Reads NBT, once it is known to be whole and shallow. The reader itself would recurse without end.

use serde::de::DeserializeOwned;

const DEPTH: usize = 96;
const COMPOUND: u8 = 10;

pub(super) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let mut rest = bytes.strip_prefix(&[COMPOUND])?;
    skip(8, &mut rest, 0)?;
    skip(COMPOUND, &mut rest, 0)?;
    fastnbt::from_bytes(bytes).ok()
}

fn skip(tag: u8, rest: &mut &[u8], depth: usize) -> Option<()> {
    fn number(rest: &mut &[u8], bytes: usize) -> Option<usize> {
        let bytes = rest.split_off(..bytes)?.iter();
        Some(bytes.fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }
    let length = match tag {
        _ if depth > DEPTH => return None,
        1 => 1,
        2 => 2,
        3 | 5 => 4,
        4 | 6 => 8,
        7 => number(rest, 4)?,
        8 => number(rest, 2)?,
        9 => {
            let (element, count) = (*rest.split_off_first()?, number(rest, 4)?);
            return (0..count).try_for_each(|_| skip(element, rest, depth + 1));
        }
        COMPOUND => loop {
            match *rest.split_off_first()? {
                0 => return Some(()),
                member => skip(8, rest, depth).and_then(|()| skip(member, rest, depth + 1))?,
            }
        },
        11 => number(rest, 4)?.checked_mul(4)?,
        12 => number(rest, 4)?.checked_mul(8)?,
        _ => return None,
    };
    rest.split_off(..length).map(drop)
}
