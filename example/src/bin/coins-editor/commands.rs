//! Two commands: one edits the map, and the other calls the game's system.

use std::f32::consts::TAU;

use coins::{Coin, is_collected};
use dh_editor::extension::{Command, Context};
use dh_engine::Game;
use dh_world::{Handle, Query};
use glam::{Quat, Vec3};
use halcyon::{Chord, Key};

use crate::{new_coin, rounded};

pub(crate) struct Ring;

impl Command for Ring {
    const NAME: &str = "coins.ring";
    const LABEL: &str = "Ring of Coins";
    const HELP: &str = "Lays eight coins around the selected object.";
    const SHORTCUT: Option<Chord> = Some(Chord::new(Key::K).shift());

    fn obstacle(_: &Game, selection: &[Handle]) -> Option<&'static str> {
        (selection.len() != 1).then_some("Select one object to lay the coins around")
    }

    fn run(context: &mut Context) -> Result<(), String> {
        let scene = context.scene();
        let object = context.selection().last().and_then(|it| scene.get(*it));
        let bounds = (object.and_then(|it| it.bounds())).ok_or("It has no shape to go around")?;
        let centre = bounds.center().with_y(bounds.min.y + 1.0);
        let spoke = Vec3::X * (bounds.size().with_y(0.0).length() / 2.0 + 1.0);
        let mut last = scene.last_place();
        let coins = (0..8).map(|index| {
            let turn = Quat::from_rotation_y(index as f32 / 8.0 * TAU);
            new_coin(rounded(centre + turn * spoke), &mut last).1
        });
        context.edit("Ring of coins", coins.collect());
        Ok(())
    }
}

pub(crate) struct PutBack;

impl Command for PutBack {
    const NAME: &str = "coins.putBack";
    const LABEL: &str = "Put Coins Back";
    const HELP: &str = "Brings back every coin that has been collected. It is play, and no edit.";

    fn run(context: &mut Context) -> Result<(), String> {
        for (coin, _) in Query::<Coin>::default().find(context.scene()) {
            if context.scene().get(*coin).is_some_and(is_collected) {
                context.game().call(*coin, "coin.putBack", None);
            }
        }
        Ok(())
    }
}
