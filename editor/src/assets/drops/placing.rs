//! Assets that become an object where they are let go.

use dh_content::{Barcode, Described, ObjectId, Record, RecordKind, VoxelVolume};
use dh_engine::Game;
use glam::Vec2;
use halcyon::{Response, Ui};

use super::MARKER_SIZE;
use crate::adding;
use crate::assets::Kind;
use crate::assets::carried::Carried;
use crate::editor::Editor;
use crate::prefabs::instance_of;
use crate::viewport::{markers, picking};

/// Makes the record that stands for an asset. Its name and its place are given afterwards.
type Landing = fn(&Barcode) -> Record;

const LANDINGS: &[(Kind, Landing)] = &[
    (Kind::Model, instance_of),
    (Kind::Object, instance_of),
    (Kind::Avatar, instance_of),
    (Kind::Map, instance_of),
    (Kind::Voxels, volume),
];

pub(super) fn landing_of(asset: &Barcode) -> Option<Landing> {
    let found = LANDINGS.iter().find(|(kind, _)| *kind == Kind::of(asset));
    found.map(|(_, landing)| *landing)
}

/// Marks the spot under the pointer, and adds the object there when it is let go.
pub(super) fn hold(
    ui: &mut Ui,
    view: &Response,
    (editor, game): (&mut Editor, &mut Game),
    (asset, landing): (&Barcode, Landing),
    pointer: Vec2,
) {
    if let Some(why) = adding::why_not(editor, game) {
        return editor.assets.drops.say(why);
    }
    if asset == &game.scene().barcode().as_document() {
        return editor
            .assets
            .drops
            .say("It is open, and cannot contain itself");
    }
    let spot = adding::rounded(picking::menu::spot_under(editor, game, pointer), 0.0);
    if view.drop_area::<Carried>(ui, true).is_none() {
        markers::spot::draw(ui, game, spot, game.preferences.number(&MARKER_SIZE));
        return editor.assets.drops.say("Places it here");
    }
    let mut record = landing(asset);
    record.properties.name = Some(game.scene().unused_name(asset.name()).into());
    record.properties.pose.position = spot;
    adding::insert(game, record);
}

fn volume(container: &Barcode) -> Record {
    let mut record = Record::new(ObjectId::mint(), RecordKind::Object);
    let volume = VoxelVolume {
        volume: Some(container.clone()),
        ..VoxelVolume::default()
    };
    record.properties.components.push(volume.to_component());
    record
}
