//! A room: one authoritative server, and a replica for each session in it.

mod bakes;
mod bodies;
mod clock;
mod link;
mod logic;
mod messages;
mod network;
mod play;
mod played;
mod replica;
mod server;
mod snapshot;
mod stage;
mod supply;
pub mod together;
mod water;

pub use self::link::{Link, LocalLink};
pub use self::logic::{LogicRequest, LogicUpdate};
pub use self::messages::{Answer, Authority, Request, Ticket, Update};
pub use self::play::{PlayRequest, PlayState, PlayUpdate};
pub use self::played::PlayedNews;
pub use self::replica::Replica;
pub use self::server::{PeerId, Server};
pub use self::snapshot::Snapshot;
pub use self::supply::Supplier;
pub use self::water::WaterNews;
