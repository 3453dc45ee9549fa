//! Bounds the recursion of decoding, which postcard leaves to the stack.

use std::cell::Cell;

use serde::de::{Deserialize, Deserializer, Error};

use crate::limits;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Decodes a member through which a type holds itself.
pub(crate) fn deeper<'de, Input: Deserializer<'de>, Inner: Deserialize<'de>>(
    input: Input,
) -> Result<Inner, Input::Error> {
    let depth = DEPTH.get();
    if depth == limits::NESTING {
        return Err(Error::custom("nested too deep"));
    }
    DEPTH.set(depth + 1);
    let inner = Inner::deserialize(input);
    DEPTH.set(depth);
    inner
}
