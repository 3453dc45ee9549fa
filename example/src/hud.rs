//! The score, which each client works out from its own copy of the world.

use dh_engine::Game;
use dh_world::{Handle, Query, Scene};
use halcyon::{Color, HudPlate, Label, Ui, icons, vec2};

use crate::{Coin, is_collected};

const GOLD: Color = Color::srgb(255, 200, 60);

/// The worth of some coins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    /// Of those that are collected.
    pub collected: u32,
    /// Of them all.
    pub total: u32,
}

impl Score {
    /// Adds up what a [`Query`] has found.
    pub fn of(coins: &[(Handle, Coin)], scene: &Scene) -> Self {
        let mut score = Self::default();
        for (handle, coin) in coins {
            score.total += coin.value;
            if scene.get(*handle).is_some_and(is_collected) {
                score.collected += coin.value;
            }
        }
        score
    }
}

/// The HUD, for [`Client::with_hud`](dh_engine::Client::with_hud).
pub fn hud() -> impl FnMut(&mut Ui, &Game) {
    let mut coins = Query::default();
    move |ui, game| {
        let Score { collected, total } = Score::of(coins.find(game.scene()), game.scene());
        if total == 0 {
            return;
        }
        HudPlate::new("Score").pin(vec2(0.5, 0.0)).show(ui, |ui| {
            ui.icon_with(icons::COINS, 22.0, GOLD);
            let score = format_args!("{collected} / {total}");
            ui.add(Label::new(score).size(18.0).bold());
            if collected == total {
                ui.add(Label::new("You have them all").size(18.0).color(GOLD));
            }
        });
    }
}
