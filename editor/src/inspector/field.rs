//! One property of one object: its marked row, and the verbs that save or discard it alone.

use dh_content::{Category, Changes, Property};
use dh_engine::{Arguments, Game, Outcome};
use dh_world::{Edit, Handle, Scene};
use halcyon::{MenuItem, Ui};

use crate::editor::Editor;

const NO_SOURCE: &str = "This map is built in, and has no source file here";

/// One property of one object.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub object: Handle,
    pub property: Property,
}

impl Field {
    /// What Save has to write for it alone.
    pub(crate) fn changes(&self, scene: &Scene) -> Result<Changes, String> {
        let changes = scene.changes_to_save_of(self.object, &self.property);
        changes.map_err(|refusal| refusal.to_string())
    }
}

/// The rows of one object, and what their menus asked for in this frame.
pub(super) struct Rows {
    pub object: Handle,
    pub has_source: bool,
    pub to_save: Option<Field>,
    pub edits: Vec<Edit>,
}

impl Rows {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        (name, tooltip): (&str, &str),
        property: &Property,
        controls: impl FnOnce(&mut Ui),
    ) {
        let row = halcyon::Property::new(name).tooltip(tooltip);
        let row = row.marked(scene.is_pending(self.object, property));
        row.name_width(super::NAME_WIDTH)
            .show(ui.keyed(name), |ui, label| {
                controls(ui);
                label.context_menu(ui, |ui| self.menu(ui, scene, name, property));
            });
    }

    fn menu(&mut self, ui: &mut Ui, scene: &Scene, name: &str, property: &Property) {
        let Some(object) = scene.get(self.object) else {
            return;
        };
        let idle = if !scene.is_in_file(self.object) {
            Some("This object is not in the file yet")
        } else {
            (!scene.is_pending(self.object, property)).then_some("It is as the file has it")
        };
        let unsavable = idle.or((!self.has_source).then_some(NO_SOURCE));
        if (ui.add(MenuItem::new(format_args!("Save {name}")).dead(unsavable))).clicked() {
            self.to_save = Some(Field {
                object: self.object,
                property: property.clone(),
            });
        }
        if (ui.add(MenuItem::new(format_args!("Discard {name}")).dead(idle))).clicked() {
            self.edits.extend(scene.discarding(self.object, property));
        }
        if object.inherited().is_some() {
            ui.separator();
            let idle = (!object.overrides(property)).then_some("It is as the parent map has it");
            if (ui.add(MenuItem::new(format_args!("Inherit {name}")).dead(idle))).clicked() {
                self.edits.push(Edit::Set {
                    object: object.id().clone(),
                    property: property.clone(),
                    value: None,
                });
            }
        }
    }
}

/// `editor.saveField OBJ PROPERTY [FIELD]`.
pub(crate) fn save(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let field = named(arguments, game.scene())?;
    if !editor.map.has_source() {
        return Err(NO_SOURCE.to_owned());
    }
    editor.saving.save_only(field);
    Ok(None)
}

/// `editor.discardField OBJ PROPERTY [FIELD]`.
pub(crate) fn discard(_: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let Field { object, property } = named(arguments, game.scene())?;
    let edit = game.scene().discarding(object, &property);
    game.edit(vec![edit.map_err(|refusal| refusal.to_string())?]);
    Ok(None)
}

fn named(arguments: &mut Arguments, scene: &Scene) -> Result<Field, String> {
    let (object, word) = (arguments.object(scene)?, arguments.word()?);
    let property = match Property::from_key(word) {
        Some(plain) if arguments.is_empty() => plain,
        _ => {
            let description = scene.library().registry().find(Category::Component, word)?;
            if arguments.is_empty() {
                Property::Component(word.into())
            } else {
                let key = arguments.word()?;
                let known = description.field(key);
                known.ok_or_else(|| format!("{word} has no field \"{key}\""))?;
                Property::Field(word.into(), key.into())
            }
        }
    };
    Ok(Field { object, property })
}
