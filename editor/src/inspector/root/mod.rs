//! The cards of the map itself: its identity, the Restore ledger and its settings.

pub(super) mod overrides;
mod restore;
pub(super) mod slots;

use dh_content::{Barcode, Described, Exposure, Fog, Sky};
use halcyon::{Ui, icons};

use super::components::{self, Extension};
use super::identity::origin;
use super::rows::{Card, Sheet};
pub(super) use restore::Restoring;

pub(super) const SKY: Extension = Extension {
    kind: Sky::KIND,
    icon: Some(icons::CLOUD_SUN),
    ..Extension::PLAIN
};

pub(super) const FOG: Extension = Extension {
    kind: Fog::KIND,
    icon: Some(icons::CLOUD_FOG),
    switch: Some("enabled"),
    ..Extension::PLAIN
};

pub(super) const EXPOSURE: Extension = Extension {
    kind: Exposure::KIND,
    icon: Some(icons::APERTURE),
    ..Extension::PLAIN
};

/// The map that this one inherits.
struct Parent(Option<Barcode>);

/// Gives what the Restore card asks for, and the row of the Overrides card that was clicked.
pub(super) fn cards(
    ui: &mut Ui,
    sheet: &mut Sheet,
) -> (Option<Restoring>, Option<overrides::Override>) {
    let identity = Card::new("map", "Identity", icons::TAG, &[]);
    sheet.card(ui, identity, |ui, sheet| {
        let (scene, tooltip) = (sheet.scene, "It is named by its pallet and its file.");
        origin(ui, sheet, "Name", tooltip, scene.barcode());
        let parent = sheet.derived(|_| {
            let map = scene.library().map(scene.barcode()).ok();
            Parent(map.and_then(|map| map.inherits.clone()))
        });
        if let Some(parent) = &parent.0 {
            let tooltip = "The file whose objects and settings lie under this one's.";
            origin(ui, sheet, "Inherits", tooltip, parent);
        }
    });
    // An object is lit by the map that it is placed in, and has no settings of its own.
    if sheet.editor.map.is_prefab() {
        let visited = overrides::card(ui, sheet);
        let restoring = restore::card(ui, sheet);
        slots::card(ui, sheet);
        return (restoring, visited);
    }
    let restoring = restore::card(ui, sheet);
    for section in [SKY, FOG, EXPOSURE]
        .into_iter()
        .chain(crate::lighting::SECTIONS)
    {
        let kind = sheet.word(section.kind);
        components::card(ui, sheet, &kind);
    }
    let reflections = sheet.word(crate::reflections::SECTION.kind);
    components::card(ui, sheet, &reflections);
    slots::card(ui, sheet);
    (restoring, None)
}
