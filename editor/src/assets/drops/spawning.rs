//! Objects and avatars, which are spawned where they are let go.

use dh_content::Barcode;
use dh_engine::Game;
use glam::Vec2;
use halcyon::{Response, Ui};

use super::MARKER_SIZE;
use crate::adding;
use crate::assets::carried::Carried;
use crate::editor::Editor;
use crate::open_map::is_prefab;
use crate::viewport::{markers, picking};

/// With Shift it is placed in the map, and in a prefab's tab it is nested.
pub(super) fn is_meant(ui: &Ui, editor: &Editor, asset: &Barcode) -> bool {
    is_prefab(asset) && !ui.input().modifiers().shift() && !editor.map.is_prefab()
}

/// Marks the spot under the pointer, and spawns the asset there when it is let go.
pub(super) fn hold(
    ui: &mut Ui,
    view: &Response,
    (editor, game): (&mut Editor, &mut Game),
    asset: &Barcode,
    pointer: Vec2,
) {
    if let Err(refusal) = game.authority().may_spawn() {
        return editor.assets.drops.say(refusal);
    }
    let spot = adding::rounded(picking::menu::spot_under(editor, game, pointer), 0.0);
    if view.drop_area::<Carried>(ui, true).is_some() {
        return game.edit(vec![game.scene().spawning(asset.clone(), spot)]);
    }
    markers::spot::draw(ui, game, spot, game.preferences.number(&MARKER_SIZE));
    let may_place = adding::why_not(editor, game).is_none();
    editor.assets.drops.say("Spawns it here, for this session");
    if may_place {
        editor
            .assets
            .drops
            .say("\nHold Shift to place it in the map");
    }
}
