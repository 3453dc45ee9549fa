//! The Identity card's rows about what an instance places, and what this map changes of that.

use dh_world::{Handle, Object};
use halcyon::Ui;

use super::identity::origin;
use super::rows::notes::warning;
use super::rows::{Sheet, foot_line};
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
    sheet.figure(ui, "Overrides", tooltip, overrides.words.as_str());
    if let Some(lost) = &overrides.lost {
        warning(ui, lost.as_str());
    }
    let idle = |has_work: bool| (!has_work).then_some("It has no overrides");
    ui.container(foot_line(), |ui| {
        let can_revert = overrides.is_any || overrides.lost.is_some();
        sheet.button(ui, "Apply", &APPLY, idle(overrides.is_any));
        sheet.button(ui, "Revert", &REVERT, idle(can_revert));
        if is_whole {
            sheet.button(ui, "Unpack", &UNPACK, None);
        }
    });
}
