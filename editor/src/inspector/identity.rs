//! The Identity card: an object's name, its id and its switches.

use dh_content::Property;
use dh_engine::{Game, Notice};
use dh_world::{Edit, Handle, Object, Scene};
use halcyon::{Card, Checkbox, Label, Style, TextField, Ui, icons};

use super::field::Rows;

pub(super) fn card(ui: &mut Ui, game: &mut Game, rows: &mut Rows) {
    let (scene, handle) = (game.scene(), rows.object);
    let Some(object) = scene.get(handle) else {
        return;
    };
    let mut edits: Vec<Edit> = Vec::new();
    let mut blank_name = false;
    Card::new("Identity").icon(icons::TAG).show(ui, |ui| {
        let words = ("Name", "What the editor calls it. Its id stays the same.");
        rows.show(ui, scene, words, &Property::Name, |ui| {
            let field = TextField::new(object.name()).label("Name");
            let field = ui.add(field.style(Style::new().grow(1.0)));
            match field.committed().map(str::trim) {
                Some("") => blank_name = true,
                Some(name) if name != object.name() => {
                    edits.push(Edit::set(object.id().clone(), Property::Name, name))
                }
                _ => {}
            }
        });
        let row = halcyon::Property::new("Id").tooltip("What files and console lines know it by.");
        row.name_width(super::NAME_WIDTH).show(ui, |ui, _| {
            let id = Label::new(object.id().as_str()).dim();
            ui.add(id.style(Style::new().grow(1.0)));
        });
        let tooltip = "Off, it and all that is filed under it is neither drawn nor solid.";
        rows.show(ui, scene, ("Enabled", tooltip), &Property::Enabled, |ui| {
            let mut enabled = object.properties().enabled;
            let switch = ui.add(Checkbox::new(&mut enabled, "Enabled").bare());
            if switch.changed() {
                edits.extend(switch_subtree(scene, handle, enabled));
            }
        });
        let tooltip = "Clicks in the view pass through it and all that is filed under it.";
        rows.show(ui, scene, ("Locked", tooltip), &Property::Locked, |ui| {
            let mut locked = object.locked();
            if ui
                .add(Checkbox::new(&mut locked, "Locked").bare())
                .changed()
            {
                edits.push(Edit::set(object.id().clone(), Property::Locked, locked));
            }
        });
    });
    if blank_name {
        game.notify(Notice::Warning, "A name cannot be blank");
    }
    game.edit(edits);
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
