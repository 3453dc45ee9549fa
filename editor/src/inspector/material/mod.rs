//! The Inspector's arm for a material: who it is, its cards, and the preview under them.

mod cards;
mod controls;
mod standing;

use dh_content::{Barcode, Described, Material};
use dh_engine::{Game, Verb};
use halcyon::{Label, Sense, Style, Ui};

use super::components::Extension;
use super::rows::{Rows, Sheet};
use crate::assets::{Kind, Wish, preview, thumbnails};
use crate::barcode_label::BarcodeLabel;
use crate::editor::Editor;
use crate::verbs::Run;
pub(super) use standing::Fetches;
use standing::Standing;

pub(super) const CARD: Extension = Extension {
    kind: Material::KIND,
    controls: &[("kind", controls::kind), ("water.flow", controls::current)],
    ..Extension::PLAIN
};

pub(super) const INSPECT: Verb<Run> = Verb {
    name: "editor.inspect",
    usage: "MATERIAL",
    help: "Shows a material in the Inspector, until something is selected.",
    run: |editor, game, arguments| {
        let material = game.scene().material_named(arguments.word()?)?;
        if Kind::of(&material) != Kind::Material {
            return Err(format!("{material} is not a material"));
        }
        super::Inspector::inspect(editor, material);
        Ok(None)
    },
};

const BALL_SIDE: f32 = 44.0;

/// Describes all but the drawer.
pub(super) fn show(ui: &mut Ui, sheet: &mut Sheet, material: &Barcode) {
    let standing = sheet.derived(|sheet| Standing::of(sheet.scene, material));
    header(ui, sheet, material, &standing);
    if !standing.is_readable() {
        return;
    }
    let may_edit = sheet.game.authority().may_edit().is_ok();
    ui.scope(material, |ui| {
        super::pane::column(ui, |ui| cards::show(ui, sheet, may_edit));
    });
    ui.enabled(may_edit, |ui| sheet.material_foot(ui, material));
}

/// Ends the pane with the drawer, or has the material brought in if the session lacks it.
pub(super) fn finish(
    ui: &mut Ui,
    (editor, game): (&mut Editor, &mut Game),
    rows: &Rows,
    window: &str,
) {
    let Some(material) = rows.material() else {
        return;
    };
    if game.scene().assets().kind(material).is_none() {
        return editor.inspector.fetches.want(ui, game, material);
    }
    let hover = rows.hover.as_ref().map(|(path, value)| (&**path, value));
    let id = ui.id_for(("drawer", window));
    preview::drawer(ui, (editor, game), id, material, hover);
}

fn header(ui: &mut Ui, sheet: &Sheet, material: &Barcode, standing: &Standing) {
    let editor = sheet.editor;
    ui.container(Style::row().padding((12.0, 8.0)).gap(10.0), |ui| {
        let sense = Sense::CLICK | Sense::DRAG;
        let ball = thumbnails::picture(ui, (editor, sheet.game), material, BALL_SIDE, sense);
        crate::assets::carried::lift(ui, editor, &ball, material);
        if standing.is_readable() && ball.tooltip(ui, "Opens a preview window").clicked() {
            editor.assets.wish(Wish::Preview(material.clone()));
        }
        ui.container(Style::column().grow(1.0).gap(1.0), |ui| {
            let name = BarcodeLabel::of_asset(material, sheet.game.scene().assets());
            ui.add(name.title(14.0)).tooltip(ui, material.as_str());
            let (dim, danger) = (ui.theme().dim, ui.theme().danger);
            let mut caption = |words: std::fmt::Arguments, ink| {
                ui.add(Label::new(words).size(11.0).color(ink).wrap());
            };
            let map = sheet.scene.barcode().name();
            match (standing, editor.inspector.fetches.failure(material)) {
                (Standing::Worn, _) => caption(format_args!("Material"), dim),
                (Standing::Unworn, _) => {
                    caption(format_args!("Not worn by anything in {map}"), dim)
                }
                (Standing::Absent, None) => caption(format_args!("Loading from its pallet"), dim),
                (Standing::Absent, Some(why)) | (Standing::Unreadable(why), _) => {
                    caption(format_args!("Cannot be loaded: {why}"), danger);
                }
            }
        });
    });
}
