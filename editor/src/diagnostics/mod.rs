//! Export Diagnostics: a report to attach to a bug report, and the box that says where it is.

pub(crate) mod journal;
mod report;

use std::path::PathBuf;

use dh_content::{Diagnostic, write_atomically};
use dh_engine::{Game, Notice, Verb, reply};
use halcyon::{Button, Label, Modal, Ui};

use crate::actions::Action;
use crate::dialog::buttons;
use crate::editor::Editor;
use crate::features::Feature;

pub(crate) const FEATURE: Feature = Feature {
    actions: &[&EXPORT],
    verbs: &[Verb {
        name: "editor.diagnostics",
        usage: "",
        help: "Prints the report that Export Diagnostics writes.",
        run: |editor, game, _| reply(&report::report(editor, game)),
    }],
    ..Feature::EMPTY
};

pub(crate) const EXPORT: Action = Action {
    verb: "editor.exportDiagnostics",
    label: "Export Diagnostics",
    help: "Writes a report for a bug report. It holds no names, paths, secrets or asset contents.",
    run: |editor, game| match export(editor, game) {
        Ok(done) if game.is_scripted() => {
            game.notify(Notice::Success, format!("wrote {}", done.file.display()));
        }
        Ok(done) => editor.exported = Some(done),
        Err(problem) => game.notify(Notice::Refusal, problem.to_string()),
    },
    ..Action::PLAIN
};

/// A report that has been written, while its box is up.
pub(crate) struct Exported {
    file: PathBuf,
    text: String,
}

fn export(editor: &mut Editor, game: &mut Game) -> Result<Exported, Diagnostic> {
    let text = format!("{:#}\n", report::report(editor, game));
    let folder = editor.map.workspace.cache();
    std::fs::create_dir_all(folder).map_err(|cause| Diagnostic::error(folder, cause))?;
    let file = folder.join("dh-diagnostics.json");
    write_atomically(&file, text.as_bytes())?;
    Ok(Exported { file, text })
}

/// Shows the box, if it is up.
pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    const HOLDS: &str = "It holds this program's version, the graphics adapter, counts, and how the \
        last Saves, Builds and crash ended. It holds no names, paths, invites or asset contents, \
        and nothing has been sent.";
    let Some(Exported { file, text }) = &editor.exported else {
        return;
    };
    let modal = Modal::new("Diagnostics exported").width(460.0);
    let modal = modal.show(ui, |ui| {
        let path = file.display().to_string();
        ui.add(Label::new(&path).mono().wrap().selectable());
        ui.add(Label::new(HOLDS).dim().wrap());
        buttons(ui, |ui| {
            if ui.button("Copy Report").clicked() {
                ui.copy(text);
                game.notify(Notice::Info, "copied the report");
            }
            if ui.button("Show Folder").clicked()
                && let Err(cause) = open::that_detached(editor.map.workspace.cache())
            {
                game.notify(Notice::Refusal, format!("it cannot be shown: {cause}"));
            }
            ui.add(Button::new("Close").primary()).clicked()
        })
    });
    if modal.inner || modal.accepted || modal.dismissed {
        editor.exported = None;
        ui.request_frame();
    }
}
