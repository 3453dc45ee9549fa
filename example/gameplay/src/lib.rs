//! How a coin moves, and when it is collected.
//!
//! Change this file and run `cargo build -p coins-gameplay`, and a running `coins-editor` takes it
//! up. It keeps no state of its own, since a static would be lost with the old library.

mod interface;

use std::f32::consts::TAU;

pub use interface::{CoinState, STAMP, Step, Surroundings, coins_step};

/// How far a coin bobs above and below its place, in metres.
const BOB_HEIGHT: f32 = 0.1;
const BOBS_A_SECOND: f32 = 0.5;
/// How long a collected coin takes to leave, in seconds, and how fast it rises meanwhile.
const FAREWELL: f32 = 0.3;
const FAREWELL_SPEED: f32 = 5.0;

/// One tick of one coin.
fn step(coin: &mut CoinState, around: &Surroundings) {
    coin.is_collected |= around.nearest_player <= around.reach;
    if !coin.is_collected {
        coin.turn = (coin.turn + around.spin * around.tick) % 360.0;
        coin.bob = (coin.bob + BOBS_A_SECOND * around.tick).fract();
        coin.lift = BOB_HEIGHT * (coin.bob * TAU).sin();
    } else if !coin.is_gone {
        coin.since_collected += around.tick;
        coin.turn += 8.0 * around.spin * around.tick;
        coin.lift += FAREWELL_SPEED * around.tick;
        coin.is_gone = coin.since_collected >= FAREWELL;
    }
}
