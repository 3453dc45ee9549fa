//! Takes the pallets out of a message as it is encoded, and puts them back as it is decoded.
//!
//! A message then holds only their places in a list, and the pallets travel beside it by hash.

use std::cell::RefCell;
use std::sync::Arc;

use dh_content::{Library, Pallet};
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

thread_local! {
    /// The pallets of the message that this thread is at.
    static HOLD: RefCell<Vec<Pallet>> = const { RefCell::new(Vec::new()) };
}

/// A message's bytes, and the pallets that they refer to.
pub(crate) fn encode(message: &impl Serialize) -> (Vec<u8>, Vec<Pallet>) {
    HOLD.take();
    let bytes = postcard::to_stdvec(message).expect("messages hold only what postcard writes");
    (bytes, HOLD.take())
}

/// The message that [`encode`] gave these bytes and pallets for.
pub(crate) fn decode<Message: DeserializeOwned>(
    bytes: &[u8],
    pallets: Vec<Pallet>,
) -> Result<Message, String> {
    HOLD.set(pallets);
    let decoded = postcard::take_from_bytes(bytes);
    HOLD.take();
    match decoded {
        Ok((message, [])) => Ok(message),
        _ => Err("a message is malformed, or nested too deep".to_owned()),
    }
}

/// For `#[serde(with)]` on a list of pallets.
pub(crate) mod pallets {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(pallets: &[Pallet], out: S) -> Result<S::Ok, S::Error> {
        HOLD.with_borrow_mut(|hold| hold.extend_from_slice(pallets));
        pallets.len().serialize(out)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, List: From<Vec<Pallet>>>(
        input: D,
    ) -> Result<List, D::Error> {
        let count = usize::deserialize(input)?;
        HOLD.with_borrow_mut(|hold| match count <= hold.len() {
            true => Ok(Vec::from_iter(hold.drain(..count)).into()),
            false => Err(de::Error::custom("a pallet is missing")),
        })
    }
}

/// For `#[serde(with)]` on a library.
pub(crate) mod library {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(library: &Library, out: S) -> Result<S::Ok, S::Error> {
        pallets::serialize(library.pallets(), out)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<Arc<Library>, D::Error> {
        pallets::deserialize(input).map(|pallets| Arc::new(Library::new(pallets)))
    }
}
