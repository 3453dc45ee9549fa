//! The Inspector's cards for a selection that holds a player. They can only be read.

use dh_world::Handle;
use glam::Vec3;
use halcyon::{Label, Style, Ui, icons};

use crate::inspector::rows::{Card, Sheet};

pub(crate) fn show(ui: &mut Ui, sheet: &mut Sheet, active: Handle) {
    let Some(object) = sheet.scene.get(active) else {
        return;
    };
    let card = Card::new("identity", "Identity", icons::TAG, &[]);
    sheet.card(ui, card, |ui, sheet| {
        sheet.figure(ui, "Name", "What it is called.", object.name());
        let tooltip = "What console lines know it by.";
        sheet.figure(ui, "Id", tooltip, object.id().as_str());
    });
    let pose = object.properties().pose;
    let card = Card::new("transform", "Transform", icons::ARROWS_OUT_CARDINAL, &[]);
    sheet.card(ui, card, |ui, sheet| {
        for (label, tooltip, vector) in [
            ("Position", "Metres. A player's is its feet.", pose.position),
            ("Rotation", "Degrees about X, Y and Z.", pose.rotation),
        ] {
            // Adding zero drops the sign of a number that rounds to it.
            let Vec3 { x, y, z } = (vector * 100.0).round() / 100.0 + 0.0;
            let numbers = format_args!("{x:.2}, {y:.2}, {z:.2}");
            sheet.figure(ui, label, tooltip, numbers);
        }
    });
    let note = Label::new("A player is no part of the map, and cannot be edited.");
    ui.container(Style::column().padding(4.0), |ui| ui.add(note.dim().wrap()));
}
