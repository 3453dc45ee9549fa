//! What a peer may send, and how slow it may be. Nesting is bounded as in a source file.

use std::time::Duration;

/// The most connections to one listener.
pub(crate) const CONNECTIONS: usize = 128;

/// The largest greeting, in bytes.
pub const GREETING_BYTES: usize = 256;

/// The largest message from a session without world authority, in bytes.
pub const GUEST_MESSAGE_BYTES: usize = 1 << 20;

/// The largest message from the server or from an admin, in bytes. Pallets do not count.
pub const MESSAGE_BYTES: usize = 256 << 20;

/// The most bytes of pallets that one message may bring.
pub(crate) const FREIGHT_BYTES: u64 = 8 << 30;

/// The most pallets that one message may bring.
pub(crate) const PALLETS: usize = 4096;

/// The most messages that a session may keep sending in a second.
pub(crate) const MESSAGES_A_SECOND: f64 = 4000.0;

/// How many seconds' worth of messages may come at once.
pub(crate) const BURST_SECONDS: f64 = 4.0;

/// A guest's message counts once more for each this many bytes.
pub(crate) const GUEST_BYTES_A_MESSAGE: usize = 4096;

/// The most messages that wait for one reader.
pub(crate) const BACKLOG: usize = 100_000;

/// How long a peer may take nothing of what waits for it.
pub const STALL: Duration = Duration::from_secs(20);

/// How long a newcomer has to show its secret.
pub const GREETING: Duration = Duration::from_secs(10);

/// How long a connection may be silent. Each end speaks every second.
pub(crate) const SILENCE: Duration = Duration::from_secs(8);

/// The largest list of the pieces that a machine lacks, in bytes. Each takes 32.
pub(crate) const WANTS_BYTES: usize = 32 << 20;
