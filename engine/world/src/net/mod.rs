//! Rooms over the network.
//!
//! The protocol knows no socket and no clock. A [`Visitor`] is the server's end of one connection and a
//! [`Channel`] the session's; each takes and gives the bytes of two [`Lane`]s. A [`Listener`] and a
//! [`RemoteLink`] carry those over QUIC.

mod admission;
mod channel;
mod fleeting;
pub(crate) mod freight;
mod invite;
mod keep;
#[doc(hidden)]
pub mod limits;
mod listener;
mod quic;
mod remote;
mod reset;
mod store;
mod transfer;
mod visitor;

pub use self::channel::PROTOCOL;
#[doc(hidden)]
pub use self::channel::{Channel, Lane, Parting};
#[doc(hidden)]
pub use self::fleeting::{Message, Subject};
pub use self::invite::{Identity, Invite, Invites, Secret};
pub use self::keep::Keep;
pub use self::listener::{ListenOptions, Listener};
pub use self::quic::Traffic;
pub use self::remote::{Connection, RemoteLink};
pub use self::store::Store;
pub use self::transfer::Progress;
#[doc(hidden)]
pub use self::visitor::Visitor;

/// Called from another thread when a session has something to take in.
pub type Wake = std::sync::Arc<dyn Fn() + Send + Sync>;

/// Nothing that these locks guard is left half changed by a panic that the others could not outlive.
fn lock<Inner>(mutex: &std::sync::Mutex<Inner>) -> std::sync::MutexGuard<'_, Inner> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
