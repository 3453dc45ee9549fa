//! Rooms over the network.

pub(crate) mod freight;

pub use self::freight::{decode, encode};
