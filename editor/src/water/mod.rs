//! Making water: the Water tool, the Add menu's rows, zones, the carve, the cards and sea states.

mod adding;
mod cards;
mod carving;
mod doubts;
mod draft;
pub(crate) mod following;
mod grips;
pub(crate) mod seas;
mod showing;
mod tool;
mod zones;

use crate::features::{Feature, Phase};

pub(crate) use self::cards::stale_carve;
pub(crate) use self::showing::{FEATURE as SHOWING, MENU as SHOW_MENU};

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[draft::PREFERENCES, carving::PREFERENCES],
    actions: &[
        &tool::FINISH,
        &tool::TAKE_BACK,
        &tool::REMOVE_POINT,
        &tool::SHOW_BEDS,
        &carving::CARVE,
        &zones::CREATE,
        &seas::CREATE,
        &adding::LAKE,
        &adding::RIVER,
        &adding::OCEAN,
        &adding::ZONE,
    ],
    transients: &[seas::WINDOWS],
    cards: &[cards::ZONE, cards::BODY],
    adds: &[&adding::MENU],
    modes: &[&tool::MODE],
    tool_rows: &[&zones::CREATE, &carving::CARVE],
    frame: &[(Phase::Amend, |ui, editor, game| {
        following::follow(ui, editor, game);
        following::check(ui, editor, game);
    })],
    is_busy: |editor| editor.carve.is_busy(),
    ..Feature::EMPTY
};
