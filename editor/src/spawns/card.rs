//! The card of a spawn: which asset it has, how that stands, and the acts on it.

use dh_content::AssetKind;
use dh_world::{Handle, Object};
use halcyon::{Label, Style, Ui, icons};

use super::{LOAD, OPEN_SOURCE, PERSIST, RELOAD, UNLOAD};
use crate::inspector::components::CardOf;
use crate::inspector::rows::{Card, Sheet};

pub(crate) const KEY: &str = "spawn";

pub(crate) fn title(spawn: &Object) -> &'static str {
    match spawn.source().map(|it| it.extension()) {
        None => "Asset Instance",
        Some(Some("dh-obj")) => "Object Instance",
        Some(Some("dh-avatar")) => "Avatar Instance",
        Some(Some("dh-map")) => "Map Instance",
        Some(_) => "Model Instance",
    }
}

pub(crate) fn chip(spawn: &Object) -> CardOf<'static> {
    CardOf {
        kind: KEY,
        title: title(spawn),
        icon: icons::PACKAGE,
    }
}

/// Several spawns have no card, since the barcode is one spawn's.
pub(crate) fn show(ui: &mut Ui, sheet: &mut Sheet) {
    let [Some(handle)] = *sheet.owners() else {
        return;
    };
    let Some(spawn) = sheet.scene.get(handle) else {
        return;
    };
    let card = Card::new(KEY, title(spawn), icons::PACKAGE, &[]);
    sheet.card(ui, card, |ui, sheet| {
        barcode(ui, sheet, handle, spawn);
        status(ui, sheet, handle, spawn);
        sheet.foot(ui, &[&LOAD, &RELOAD, &UNLOAD]);
        sheet.foot(ui, &[&OPEN_SOURCE, &PERSIST]);
    });
}

fn barcode(ui: &mut Ui, sheet: &mut Sheet, handle: Handle, spawn: &Object) {
    let spawns = &sheet.editor.spawns;
    let shown = spawns.shown(handle, spawn);
    let label = ("Barcode", shown.as_ref() != spawn.source());
    let tooltip = "The asset that Load gives it. It is marked while that is not the loaded one.";
    sheet.marked_fact(ui, label, tooltip, |ui, sheet, _| {
        let picked = sheet.loose_asset(
            ui,
            ("Barcode", shown.as_ref()),
            &[AssetKind::Map, AssetKind::Model],
        );
        if picked.is_some() {
            spawns.set_draft(handle, picked);
            ui.request_frame();
        }
    });
}

fn status(ui: &mut Ui, sheet: &mut Sheet, handle: Handle, spawn: &Object) {
    let theme = ui.theme();
    let (words, ink) = match spawn.source() {
        _ if sheet.editor.spawns.is_loading(handle, sheet.game) => ("Loading", theme.dim),
        None => ("Placeholder", theme.dim),
        Some(_) if !spawn.is_placeholder() => ("Resolved", theme.ink),
        Some(_) => ("Unresolvable barcode", theme.warning),
    };
    let tooltip = "Whether its asset stands in the world, or a cube does and why.";
    sheet.fact(ui, "Status", tooltip, |ui, _, _| {
        ui.add(Label::new(words).color(ink).style(Style::new().grow(1.0)));
    });
}
