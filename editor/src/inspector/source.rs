//! The Identity card's rows about what an instance places, and what this map changes of that.

use dh_world::{Handle, Object};
use halcyon::{Button, Label, Style, Ui};

use super::identity::origin;
use super::rows::Sheet;
use crate::actions::{Action, Obstacle};
use crate::dialog::counted;
use crate::prefabs::{APPLY, REVERT, UNPACK, places_an_object};

/// What the map says about an instance's parts.
struct Overrides {
    is_any: bool,
    words: String,
    /// The overrides whose parts are gone, if there are any.
    lost: Option<String>,
}

pub(super) fn rows(ui: &mut Ui, sheet: &mut Sheet, handle: Handle, object: &Object) {
    let instance = object.instance().and_then(|it| sheet.scene.get(it));
    if let Some(source) = object.placed() {
        origin(
            ui,
            sheet,
            "Instance of",
            "The model, object or map that it places.",
            source,
        );
    }
    if let Some(source) = instance
        .filter(|it| places_an_object(it))
        .and_then(Object::source)
    {
        origin(
            ui,
            sheet,
            "Part of",
            "The object that states it. Edits here are overrides.",
            source,
        );
    }
    if object.is_placeholder() && !object.is_empty_spawn() {
        let words = "Its source is missing. Its overrides are kept until that is back.";
        return warning(ui, words);
    }
    if places_an_object(instance.unwrap_or(object)) {
        overrides(ui, sheet, handle, instance.is_none());
    }
}

fn overrides(ui: &mut Ui, sheet: &mut Sheet, handle: Handle, is_whole: bool) {
    let overrides = sheet.derived(|sheet| {
        let (count, lost) = (
            sheet.scene.overridden(handle).len(),
            sheet.scene.stray_overrides(handle),
        );
        let names = lost.iter().take(3).map(|it| &**it.name());
        let (names, more) = (
            Vec::from_iter(names).join(", "),
            if lost.len() > 3 { "…" } else { "" },
        );
        Overrides {
            is_any: count > 0,
            words: if count == 0 {
                "None".into()
            } else {
                counted(count, "part")
            },
            lost: (!lost.is_empty()).then(|| {
                format!(
                    "Its source no longer has {names}{more}. The overrides are kept until Revert."
                )
            }),
        }
    });
    let tooltip = "The parts that this map changes. The rest follow the object's file.";
    sheet.fact(ui, "Overrides", tooltip, |ui, _, _| {
        ui.add(Label::new(overrides.words.as_str()).dim());
    });
    if let Some(lost) = &overrides.lost {
        warning(ui, lost);
    }
    ui.container(Style::row().gap(4.0).padding((8.0, 2.0)), |ui| {
        let can_revert = overrides.is_any || overrides.lost.is_some();
        button(ui, sheet, "Apply", &APPLY, overrides.is_any);
        button(ui, sheet, "Revert", &REVERT, can_revert);
        if is_whole {
            button(ui, sheet, "Unpack", &UNPACK, true);
        }
    });
}

fn button(ui: &mut Ui, sheet: &mut Sheet, label: &str, action: &'static Action, has_work: bool) {
    let is_selected = sheet.selection().members() == sheet.editor.selection.members();
    let why_not = ((!is_selected)
        .then_some("It acts on the selection, and this Inspector is locked"))
    .or_else(|| {
        action
            .hindrance(sheet.editor, sheet.game)
            .map(Obstacle::reason)
    })
    .or((!has_work).then_some("It has no overrides"));
    let button = Button::new(label).wide();
    let button = ui.add(button.enabled(why_not.is_none()));
    if button.tooltip(ui, why_not.unwrap_or(action.help)).clicked() {
        sheet.invoke(action);
    }
}

fn warning(ui: &mut Ui, words: &str) {
    ui.container(Style::column().padding((8.0, 2.0)), |ui| {
        ui.add(Label::new(words).color(ui.theme().warning).wrap());
    });
}
