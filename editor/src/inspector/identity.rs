//! The Identity card: an object's name, its id and its switches.

use dh_content::{FieldKind, Property};
use dh_world::{Edit, Handle, Object, Scene};
use halcyon::{Checkbox, Label, Style, TextField, Ui, icons};

use super::rows::{Card, Row, Sheet};

pub(super) fn card(ui: &mut Ui, sheet: &mut Sheet, handle: Handle, object: &Object) {
    let properties = [Property::Name, Property::Enabled, Property::Locked];
    let card = Card::new("identity", "Identity", icons::TAG, &properties);
    sheet.card(ui, card, |ui, sheet| {
        let tooltip = "What the editor calls it. Its id stays the same.";
        sheet.row(
            ui,
            Row::new("Name", tooltip, &Property::Name),
            |ui, sheet, _, _| {
                let field = TextField::new(object.name()).label("Name");
                let field = ui.add(field.style(Style::new().grow(1.0)));
                match field.committed().map(str::trim) {
                    Some("") => sheet.warn("A name cannot be blank"),
                    Some(name) if name != object.name() => {
                        sheet.edit([Edit::set(object.id().clone(), Property::Name, name)]);
                    }
                    _ => {}
                }
            },
        );
        sheet.fact(
            ui,
            "Id",
            "What files and console lines know it by.",
            |ui, _, _| {
                let id = Label::new(object.id().as_str()).dim();
                ui.add(id.style(Style::new().grow(1.0)));
            },
        );
        let tooltip = "Off, it and all that is filed under it is neither drawn nor solid.";
        sheet.row(
            ui,
            Row::new("Enabled", tooltip, &Property::Enabled),
            |ui, sheet, _, _| {
                let mut enabled = object.properties().enabled;
                if ui
                    .add(Checkbox::new(&mut enabled, "Enabled").bare())
                    .changed()
                {
                    sheet.edit(switch_subtree(sheet.scene, handle, enabled));
                }
            },
        );
        let tooltip = "Clicks in the view pass through it and all that is filed under it.";
        sheet.plain(
            ui,
            Row::new("Locked", tooltip, &Property::Locked),
            &FieldKind::Bool,
        );
    });
}

fn switch_subtree(scene: &Scene, top: Handle, enabled: bool) -> impl Iterator<Item = Edit> {
    // Parts follow their instance without an override each.
    let follows = move |object: &Object| {
        object.instance().is_some_and(|instance| {
            instance == top || scene.ancestors(instance).any(|each| each == top)
        })
    };
    let objects = scene.subtree(top).filter_map(|handle| scene.get(handle));
    objects
        .filter(move |object| object.properties().enabled != enabled && !follows(object))
        .map(move |object| Edit::set(object.id().clone(), Property::Enabled, enabled))
}
