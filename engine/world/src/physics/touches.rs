//! Who is in which trigger, and who is on which pressure plate.

use crate::{Handle, PeerId};

/// Something that sets off triggers and plates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Toucher {
    /// A player's body.
    Pawn(PeerId),
    /// A physics prop.
    Prop(Handle),
}

/// The beginning or the end of a touch. Every beginning has its end, also when one side is deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// The trigger or the plate.
    pub object: Handle,
    /// Who touches it.
    pub by: Toucher,
    /// Whether this is the beginning.
    pub began: bool,
    /// How many touch the object after this.
    pub touching: usize,
}
