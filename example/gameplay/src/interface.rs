//! All that crosses between the game and this library. A change to this file needs a restart.
#![expect(unsafe_code, reason = "a library is looked into by unmangled names")]

use std::panic::{AssertUnwindSafe, catch_unwind};

/// What the game keeps of one coin, and so what outlives a reload.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CoinState {
    /// Degrees about the vertical.
    pub turn: f32,
    /// Metres above its place in the map.
    pub lift: f32,
    /// How far through a bob it is, from 0 to 1.
    pub bob: f32,
    /// Seconds.
    pub since_collected: f32,
    /// Whether it counts towards the score.
    pub is_collected: bool,
    /// Whether it is out of the picture.
    pub is_gone: bool,
}

/// What a coin is told in each tick.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    /// The length of the tick, in seconds.
    pub tick: f32,
    /// Metres to the nearest player's body.
    pub nearest_player: f32,
    /// Its component's `spin`.
    pub spin: f32,
    /// Its component's `reach`.
    pub reach: f32,
}

/// Runs a tick of a coin, and says whether it came through without a panic.
pub type Step = extern "C" fn(&mut CoinState, &Surroundings) -> bool;

/// A hash of this file. Two builds with the same one agree on every layout and signature in it.
pub const STAMP: u64 = {
    let (mut rest, mut hash): (&[u8], u64) = (include_bytes!("interface.rs"), 0);
    while let [byte, later @ ..] = rest {
        (rest, hash) = (later, (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3));
    }
    hash
};

// SAFETY: these two names have this game's prefix, and nothing else in a process defines them.
#[unsafe(no_mangle)]
extern "C" fn coins_stamp() -> u64 {
    STAMP
}

/// This library's [`Step`]. A panic that left it would end the program, unsaved edits and all.
#[unsafe(no_mangle)]
pub extern "C" fn coins_step(coin: &mut CoinState, around: &Surroundings) -> bool {
    catch_unwind(AssertUnwindSafe(|| crate::step(coin, around))).is_ok()
}
