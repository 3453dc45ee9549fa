//! Save a Copy: the map as it stands, in a new pallet, and the box that asks where.

use dh_compiler::{MapSource, Original};
use dh_content::Map;
use dh_engine::{Game, Notice};
use halcyon::{Button, Label, Modal, Style, TextField, Ui};

use crate::dialog::{buttons, is_escaped};
use crate::open_map::OpenMap;

/// What is typed in the box.
pub(super) struct CopyBox {
    pallet: String,
    name: String,
    refusal: Option<String>,
    has_opened: bool,
}

impl CopyBox {
    pub(super) fn new(game: &Game) -> Self {
        let name = format!("{}-copy", game.scene().barcode().name());
        Self {
            pallet: format!("local.maps.{name}"),
            name,
            refusal: None,
            has_opened: false,
        }
    }

    /// Once it is answered: the copy, unless it was canceled.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        map: &OpenMap,
    ) -> Option<Option<MapSource>> {
        let opening = !std::mem::replace(&mut self.has_opened, true);
        let modal = Modal::new("Save a Copy").width(400.0).show(ui, |ui| {
            if is_escaped(ui) {
                return (false, true);
            }
            let about = "The map goes into a new pallet, with your unsaved edits, and you go on \
                         working there. The original is left as it is.";
            ui.add(Label::new(about).wrap());
            let mut submitted = field(ui, "Pallet id", &mut self.pallet, opening);
            submitted |= field(ui, "Map name", &mut self.name, false);
            if let Some(refusal) = &self.refusal {
                let ink = ui.theme().danger;
                ui.add(Label::new(refusal).color(ink).wrap());
            }
            buttons(ui, |ui| {
                let confirmed = ui.add(Button::new("Save Copy").primary()).clicked();
                (confirmed || submitted, ui.button("Cancel").clicked())
            })
        });
        let (confirmed, canceled) = modal.inner;
        if canceled || modal.dismissed {
            return Some(None);
        }
        if confirmed || modal.accepted {
            match write(game, map, self.pallet.trim(), self.name.trim()) {
                Ok(copy) => return Some(Some(copy)),
                Err(refusal) => self.refusal = Some(refusal),
            }
            ui.request_frame();
        }
        None
    }
}

pub(super) fn write(
    game: &mut Game,
    map: &OpenMap,
    id: &str,
    name: &str,
) -> Result<MapSource, String> {
    let mut scene = game.scene().clone();
    scene.set_overlay(&[]);
    let records = scene
        .map_objects()
        .filter(|(_, object)| object.instance().is_none());
    let flat = Map {
        settings: scene.settings().clone(),
        records: records
            .filter_map(|(handle, _)| scene.record(handle))
            .map(|mut record| {
                // With no parent, there is nothing to remove.
                record.properties.components.retain(|it| !it.is_removal());
                record
            })
            .collect(),
        ..Map::default()
    };
    let original = Original {
        source: &map.source,
        library: scene.library(),
        unsaved: game.scene().changes_to_save(),
        world: flat,
    };
    let (copy, passed_over) = map.workspace.save_copy(original, id, name)?;
    if let Some(fault) = passed_over {
        let message = format!("the copy is made from the world, and not from the source: {fault}");
        game.notify(Notice::Warning, message);
    }
    if let Some(file) = &copy.file {
        game.notify(
            Notice::Success,
            format!("saved a copy as {}", file.display()),
        );
    }
    Ok(copy)
}

/// Whether Enter was pressed in it.
fn field(ui: &mut Ui, label: &str, text: &mut String, focus: bool) -> bool {
    ui.keyed(label).row(|ui| {
        ui.add(Label::new(label).dim().style(Style::new().width(72.0)));
        let field = TextField::bound(text).label(label).select_all_on_focus();
        let response = ui.add(field.focus(focus).style(Style::new().grow(1.0)));
        response.submitted().is_some()
    })
}
