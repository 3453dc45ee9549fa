//! The card's rows that choose a heightmap, and import it into the layer that is sculpted.

use std::path::PathBuf;

use dh_content::terrain::HIGHEST;
use dh_engine::{Game, Notice};
use dh_world::Handle;
use halcyon::{IconButton, Label, ScalarCell, Style, TextField, Ui, icons};

use super::{BUTTON, Subject};
use crate::actions::{Action, Obstacle};
use crate::assets::{Kind, browser, listing};
use crate::editing::needs_authority;
use crate::editor::Editor;
use crate::inspector::rows::Sheet;
use crate::terrain::choice::layer_name;
use crate::terrain::{files, ground_of};
use crate::viewport::tools;

pub(in crate::terrain) const IMPORT: Action = Action {
    verb: "editor.importHeightmap",
    label: "Import Heightmap",
    help: "Replaces the selected terrain's chosen layer with the file that its card names.",
    obstacle: |editor, game| {
        let reason = if selected(editor, game).is_none() {
            Some("Select a terrain")
        } else {
            let is_blank = editor.terrains.heightmap.borrow().file.trim().is_empty();
            is_blank.then_some("Choose a file on the Terrain card first")
        };
        needs_authority(editor, game).or(reason.map(Obstacle::Refused))
    },
    run: import,
    ..Action::PLAIN
};

pub(in crate::terrain) struct Form {
    file: String,
    metres: f32,
}

impl Default for Form {
    fn default() -> Self {
        let (file, metres) = (String::new(), files::RANGE);
        Self { file, metres }
    }
}

pub(super) fn rows(ui: &mut Ui, sheet: &mut Sheet, subject: Subject) {
    let (editor, terrain) = (sheet.editor, &subject.ground.terrain);
    let mut form = editor.terrains.heightmap.borrow_mut();
    let help =
        "A picture, best a 16-bit grey PNG, or a .r16 or .raw. Type a path to any on this disk.";
    sheet.fact(ui, "File", help, |ui, sheet, _| {
        let field = TextField::bound(&mut form.file).label("Heightmap File");
        let field = field.placeholder("PNG, R16 or RAW");
        ui.add(field.style(Style::new().grow(1.0).min_width(0.0)));
        let browse = ui.add(IconButton::new(icons::FOLDER_OPEN, "Choose a Heightmap").size(BUTTON));
        if browse.clicked() {
            browser::pick(editor, browse.id, &[Kind::Texture, Kind::Other], None);
        }
        if let Some(asset) = browser::picked(editor, browse.id) {
            match listing::file_of(editor, &asset).filter(|_| !asset.path().contains('#')) {
                Some(file) => form.file = file.to_string_lossy().into_owned(),
                None => sheet.warn(format!("{asset} is no file on this disk")),
            }
            ui.request_frame();
        }
    });
    let help = "How high white is. Black is 0.";
    sheet.fact(ui, "Height (m)", help, |ui, _, name| {
        let cell = ScalarCell::new(form.metres).range(f64::from(-HIGHEST)..=f64::from(HIGHEST));
        if let Some(metres) = ui
            .add(cell.label("Heightmap Height").handle(name))
            .changed()
        {
            form.metres = metres as f32;
        }
    });
    // The button's obstacle reads it.
    drop(form);
    let layer = layer_name(terrain, editor.terrains.layer(subject.handle, terrain));
    let help = "The layer that is chosen under Edit Layers.";
    sheet.fact(ui, "Replaces", help, |ui, _, _| {
        ui.add(Label::new(layer).dim());
    });
    sheet.foot(ui, &[&IMPORT]);
}

fn selected(editor: &Editor, game: &Game) -> Option<Handle> {
    (editor.selection.active()).filter(|it| ground_of(game.scene(), *it).is_some())
}

fn import(editor: &mut Editor, game: &mut Game) {
    tools::interrupt(editor, game);
    let Some(into) = selected(editor, game).and_then(|handle| {
        let terrain = &ground_of(game.scene(), handle)?.terrain;
        Some((handle, editor.terrains.layer(handle, terrain)))
    }) else {
        return;
    };
    let form = editor.terrains.heightmap.get_mut();
    // A file manager's Copy Path puts quotes about it.
    let (file, metres) = (
        PathBuf::from(form.file.trim().trim_matches('"')),
        form.metres,
    );
    if let Err(reason) = files::import_into(editor, game, into, (&file, metres)) {
        game.notify(Notice::Refusal, reason);
    }
}
