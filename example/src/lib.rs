//! Coins: walk into them all. This is the game itself, and it knows of no editor.
//!
//! The program `coins` plays a built pallet. `coins-editor` is the same game with the editor
//! plugged in, and is built only with the feature `editor`.

mod collecting;
mod hud;

use dh_world::Object;

pub use collecting::{Gameplay, rules};
pub use hud::{Score, hud};

/// What the window and the folder of preferences are called.
pub const NAME: &str = "Coins";

dh_content::component! {
    /// Spins and bobs until a player walks into it.
    "coins.coin" => pub struct Coin {
        /// What it adds to the score.
        #[range(1.0..=100.0)]
        value: u32 = 1,
        /// How fast it turns.
        #[unit("°/s")]
        spin: f32 = 120.0,
        /// How near a player must come.
        #[range(0.0..)]
        #[unit("m")]
        reach: f32 = 0.8,
    }
    inputs { putBack }
    outputs { onCollected }
    marker { "coin" }
}

/// What the server calls a collected coin in the played layer, which every client is sent.
const COLLECTED: &str = "collected";

/// Whether somebody has collected this coin.
pub fn is_collected(coin: &Object) -> bool {
    coin.played().state.as_deref() == Some(COLLECTED)
}
