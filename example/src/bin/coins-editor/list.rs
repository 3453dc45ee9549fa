//! A panel that lists the map's coins. A click selects one, and flies there.

use coins::{Coin, Score, is_collected};
use dh_editor::extension::{Context, Panel};
use dh_world::Query;
use halcyon::{Button, Label, Row, Style, Ui, icons};

use crate::commands::PutBack;

#[derive(Default)]
pub(crate) struct CoinList {
    coins: Query<Coin>,
}

impl Panel for CoinList {
    const NAME: &str = "coins.list";
    const TITLE: &str = "Coins";

    fn show(&mut self, ui: &mut Ui, context: &mut Context) {
        let coins = self.coins.find(context.scene());
        let Score { collected, total } = Score::of(coins, context.scene());
        ui.container(Style::row().padding(6.0), |ui| {
            ui.add(Label::new(format_args!("{} worth {total}", coins.len())).dim());
            ui.spacer();
            let put_back = Button::new("Put Back").enabled(collected > 0);
            if ui.add(put_back).clicked() {
                context.run::<PutBack>();
            }
        });
        ui.list("coins", coins.len(), |ui, index| {
            let ((handle, coin), scene) = (&coins[index], context.scene());
            let value = format_args!("{}", coin.value);
            let row = (Row::new(scene.name(*handle))
                .icon(icons::COIN)
                .detail(value))
            .selected(context.selection().contains(handle))
            .faint(scene.get(*handle).is_some_and(is_collected));
            if ui.add(row).clicked() {
                context.select([*handle]);
                context.frame_selection();
            }
        });
    }
}
