//! The game with the editor plugged in. It takes `dh`'s commands and flags.

mod commands;
mod list;
mod loading;
mod reload;
mod row;

use std::path::PathBuf;
use std::process::ExitCode;

use coins::{Coin, Gameplay};
use dh_content::{Barcode, Collider, Component, Described, ObjectId, Place, Record, RecordKind};
use dh_editor::Program;
use dh_editor::extension::Extension;
use dh_world::Edit;
use glam::Vec3;

fn main() -> ExitCode {
    let in_checkout = concat!(env!("CARGO_MANIFEST_DIR"), "/pallet");
    let pallet = PathBuf::from(std::env::var_os("COINS_PALLET").unwrap_or(in_checkout.into()));
    let gameplay = Gameplay::default();
    let extension = Extension::new()
        .command::<commands::Ring>()
        .command::<commands::PutBack>()
        .panel::<list::CoinList>()
        .tool::<row::CoinRow>()
        .preferences(row::PREFERENCES);
    Program::new(coins::NAME)
        .map(pallet.join("maps/garden.dh-map"))
        .components(pallet, [Coin::description()])
        .rules(coins::rules(gameplay.clone()))
        .extension(extension)
        .client(|client| client.with_hud(coins::hud()))
        .client(|client| match cfg!(debug_assertions) {
            true => client.with_frame(reload::follow(gameplay)),
            false => client,
        })
        .run()
}

/// The edit that adds a coin to the map. `last` is where it goes in the Hierarchy, and moves on.
fn new_coin(position: Vec3, last: &mut Place) -> (ObjectId, Edit) {
    let id = ObjectId::mint();
    let mut record = Record::new(id.clone(), RecordKind::Instance);
    record.source = Some(Barcode::new("coins", "models/coin.obj"));
    let properties = &mut record.properties;
    properties.name = Some("Coin".into());
    properties.pose.position = position;
    properties.is_static = false;
    properties.components = vec![
        Coin::default().to_component(),
        Component::new(Collider::KIND).with("state", "off"),
    ];
    let follows = std::mem::replace(last, Place::After(id.clone()));
    (id, Edit::Insert { record, follows })
}

/// To the millimetre, so that the map's source gets short numbers.
fn rounded(point: Vec3) -> Vec3 {
    (point * 1000.0).round() / 1000.0 + Vec3::ZERO
}
