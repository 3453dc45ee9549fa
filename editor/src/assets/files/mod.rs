//! What the editor does to the files of assets. One job writes at a time, off the frame thread.

mod adding;
mod materials;
pub(crate) mod objects;
mod references;
mod renaming;
mod verbs;

use std::collections::VecDeque;

use dh_compiler::AssetFiles;
use dh_content::Barcode;
use dh_engine::{Game, Notice};
use dh_world::{Answer, Ticket};
use halcyon::Ui;

pub(crate) use self::adding::{duplicate, import, new_material, new_sea};
pub(crate) use self::materials::{Borrowed, save_material, save_materials, saving_label};
pub(crate) use self::references::{find_references, named_by};
pub(crate) use self::renaming::rename;
pub(crate) use self::verbs::FEATURE;
use crate::building::Task;
use crate::editor::Editor;

/// Looks at the session once the server has answered every edit, and gives the work to be done.
type Order = Box<dyn FnOnce(&mut Editor, &mut Game) -> Result<Option<Work>, String>>;
/// Runs on a thread of its own.
type Work = Box<dyn FnOnce(AssetFiles) -> Sequel + Send>;
/// Tells the session what came of the work.
type Sequel = Box<dyn FnOnce(&mut Editor, &mut Game) + Send>;

#[derive(Default)]
pub(crate) struct Files {
    orders: VecDeque<Order>,
    running: Option<Task<Sequel>>,
    /// What follows once the server has granted a request.
    awaited: Option<(Ticket, Sequel)>,
    retuning: materials::Retuning,
    references: Option<references::Window>,
    /// The console's searches for references.
    queries: Vec<references::Search>,
}

impl Files {
    /// Whether files are being written, or are about to be.
    pub(crate) fn is_writing(&self) -> bool {
        !self.orders.is_empty() || self.running.is_some() || self.is_awaiting()
    }

    /// Whether the server has yet to hear of what was written.
    pub(crate) fn is_awaiting(&self) -> bool {
        self.awaited.is_some()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_writing()
            || !self.queries.is_empty()
            || (self.references.as_ref()).is_some_and(|it| it.is_searching())
    }

    /// Hears that the session is on another map. A copy of the last one gets its retuning back.
    pub(crate) fn switched(&mut self, game: &mut Game, is_copy: bool) {
        let retuning = std::mem::take(&mut self.retuning);
        if is_copy {
            game.edit(retuning.into_edits());
        }
        (self.references, self.awaited) = (None, None);
        self.orders.clear();
    }

    fn order(
        &mut self,
        order: impl FnOnce(&mut Editor, &mut Game) -> Result<Option<Work>, String> + 'static,
    ) {
        self.orders.push_back(Box::new(order));
    }
}

/// Finishes the job that has ended and starts the next. Save and Build wait for them.
pub(crate) fn update(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let files = &mut editor.assets.files;
    files.retuning.follow(game.scene());
    if let Some(result) = files.running.as_ref().and_then(Task::poll) {
        files.running = None;
        match result {
            Ok(sequel) => sequel(editor, game),
            Err(stopped) => (editor.saving).say(game, Notice::Refusal, stopped.to_string()),
        }
        ui.request_frame();
    }
    let is_free = |files: &Files| files.running.is_none() && !files.is_awaiting();
    while is_free(&editor.assets.files)
        && game.is_settled()
        && !editor.building.is_under_way()
        && let Some(order) = editor.assets.files.orders.pop_front()
    {
        let allowed = game.authority().may_edit().map_err(|it| it.to_string());
        match allowed.and_then(|()| order(editor, game)) {
            Ok(Some(work)) => {
                let files = editor.map.workspace.files(&editor.map.source);
                editor.assets.files.running = Some(Task::start(ui.waker(), || work(files)));
            }
            Ok(None) => {}
            Err(refusal) => editor.saving.say(game, Notice::Refusal, refusal),
        }
        ui.request_frame();
    }
    editor.building.is_held = !is_free(&editor.assets.files);
}

/// Asks for the frame that an order given in this one needs.
pub(crate) fn end_frame(ui: &mut Ui, editor: &Editor) {
    let files = &editor.assets.files;
    if !files.orders.is_empty() && files.running.is_none() && !editor.building.is_under_way() {
        ui.request_frame();
    }
}

pub(crate) fn answered(editor: &mut Editor, game: &mut Game, answer: &Answer) {
    objects::follow_history(editor);
    let awaited = &mut editor.assets.files.awaited;
    // A refusal has been told already.
    if let Some((_, sequel)) = awaited.take_if(|(ticket, _)| *ticket == answer.ticket)
        && answer.result.is_ok()
    {
        sequel(editor, game);
    }
}

/// Brings a material into the room as its file now has it, and then goes on.
fn once_fetched(
    editor: &mut Editor,
    game: &mut Game,
    material: &Barcode,
    sequel: impl FnOnce(&mut Editor, &mut Game) + Send + 'static,
) {
    mark_stale(editor, game, material.pallet());
    let ticket = game.fetch(vec![material.clone().into()]);
    editor.assets.files.awaited = Some((ticket, Box::new(sequel)));
}

/// Hears that a source of `pallet` has been written.
fn mark_stale(editor: &mut Editor, game: &mut Game, pallet: &str) {
    if editor.map.has_source() && game.scene().library().pallet(pallet).is_some() {
        editor.building.saved(game, &editor.map);
    }
}

fn refusal(reason: impl ToString) -> Sequel {
    let reason = reason.to_string();
    Box::new(|editor, game| editor.saving.say(game, Notice::Refusal, reason))
}

/// What a message ends in when pallets have joined the dependencies.
pub(crate) fn dependency_note(added: &[String]) -> String {
    match added {
        [] => String::new(),
        _ => format!(
            " · added {} to the dependencies in pallet.dh",
            added.join(", ")
        ),
    }
}
