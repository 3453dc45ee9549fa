//! The authoritative DigitalHeaven world and its replicas. It has no GPU and no interface.
//!
//! - A [`Scene`] is a map as it stands, beside what its file says. Panels and the renderer read it.
//! - An [`Edit`] is the one way to change it. Applying one gives its inverse, and [`line`](mod@line)
//!   prints and parses them as console lines.
//! - A [`Server`] checks each [`Request`] against the sender's [`Authority`], applies it, simulates the
//!   pawns at a fixed [`TICK`] and tells the room.
//! - A [`Replica`] is one session's copy. It reaches its server over a [`Link`], also when that server is
//!   in the same process.

mod adjustment;
mod animation;
mod edit;
mod fresh;
pub mod line;
pub mod logic;
pub mod net;
mod pawn;
mod physics;
mod refusal;
mod rigs;
mod room;
mod scene;
mod scrub;
mod simulation;
#[doc(hidden)]
pub mod terrain;
mod water;

#[doc(hidden)]
pub use adjustment::Adjustment;
pub use animation::{Animation, ClipPreview, Stint};
pub use edit::{Applied, Edit};
pub use fresh::fresh_record;
pub use pawn::{PawnInput, PawnState, TICK, figure_material};
pub use physics::{Afloat, Placement, Pontoon, Touch, Toucher, hull_edges};
pub use refusal::Refusal;
#[doc(hidden)]
pub use rigs::{Capsule, Fit, Humanoid, OnBones};
pub use room::together;
pub use room::{
    Answer, Authority, Link, LocalLink, PeerId, Replica, Request, Server, Supplier, Ticket, Update,
};
pub use room::{PlayRequest, PlayState, PlayUpdate};
pub use room::{PlayedNews, Snapshot, WaterNews};
pub use scene::{
    Applying, Cursor, Delta, Extract, FieldAddress, Handle, Hit, Need, Object, ObjectKind,
    PieceNames, Prepared, Renamed, Roster, Scene, SceneSnapshot, Shape, Stats,
};
pub use scene::{Deformed, Displacement, Played, Query, Solid, Wet, Worn};
#[doc(hidden)]
pub use scrub::Scrub;
pub use water::{Resolved, Ripple, Volume, WaterColumn, WaterCounts, WaterSample, Waters, Zone};
