//! Cut, Copy and Paste, through the system's clipboard.

use dh_content::{ObjectId, Place, Record};
use dh_engine::{Game, Notice};
use halcyon::Ui;
use rustc_hash::FxHashSet;

use super::copies::{Originals, insert_all, renew};
use super::{deletions, map_text};
use crate::editor::Editor;
use crate::history::{Act, objects, of_act};

/// What waits for a frame, since only the interface reaches the clipboard.
#[derive(Default)]
pub(crate) struct Clipboard {
    outgoing: Option<String>,
    paste: Paste,
    /// The records that were last cut from this map.
    cut: FxHashSet<ObjectId>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Paste {
    #[default]
    Idle,
    Wanted,
    Requested,
}

impl Clipboard {
    pub(super) fn put(&mut self, text: String) {
        self.outgoing = Some(text);
    }

    pub(super) fn ask(&mut self) {
        self.paste = Paste::Wanted;
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.outgoing.is_some() || self.paste != Paste::Idle
    }
}

/// Hands over what was copied, and pastes what the host has read.
pub(crate) fn exchange(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let clipboard = &mut editor.editing.clipboard;
    if let Some(text) = clipboard.outgoing.take() {
        ui.copy(text.as_str());
    }
    match std::mem::take(&mut clipboard.paste) {
        Paste::Idle => {}
        Paste::Wanted => {
            clipboard.paste = Paste::Requested;
            ui.request_paste();
        }
        Paste::Requested => {
            if let Err(reason) = paste(&ui.take_paste().unwrap_or_default(), editor, game) {
                game.notify(Notice::Refusal, format!("Nothing was pasted: {reason}"));
            }
            ui.request_frame();
        }
    }
}

pub(super) fn copy(editor: &mut Editor, game: &mut Game, cuts: bool) {
    let scene = game.scene();
    let originals = Originals::of(scene, editor.selection.members());
    match map_text::write(scene, &originals.handles) {
        Ok(text) => editor.editing.clipboard.put(text),
        Err(reason) => {
            return game.notify(Notice::Refusal, format!("Nothing was copied: {reason}"));
        }
    }
    if cuts {
        // Only what the clipboard can give back is taken.
        let mut edits = deletions(scene, &originals.tops);
        edits.retain(|edit| {
            let handle = edit.object().and_then(|id| scene.handle(id));
            handle.is_some_and(|it| super::family::is_record(scene, it))
        });
        let objects = originals.handles.iter().filter_map(|&it| scene.get(it));
        // An inherited record would come back as an override, which its text is not.
        let own = objects.filter(|it| it.inherited().is_none());
        editor.editing.clipboard.cut = own.map(|it| it.id().clone()).collect();
        let act = Act::named(of_act("Cut", &originals.tops, scene));
        editor.history.perform(act, edits, game);
    } else {
        game.notify(Notice::Info, of_act("Copied", &originals.tops, scene));
    }
    originals.warn_of_parts(game);
}

/// The objects keep their poses. They are listed after the active object, or with none, last.
fn paste(text: &str, editor: &mut Editor, game: &mut Game) -> Result<(), String> {
    let scene = game.scene();
    let map_text::Pasted {
        mut records,
        bindings: mut edits,
        losses,
    } = map_text::read(text, scene)?;
    // What was cut comes back as itself, so that whatever names it finds it again.
    let was_cut = |it: &Record| {
        let stands = scene
            .handle(&it.id)
            .is_some_and(|it| scene.get(it).is_some());
        editor.editing.clipboard.cut.contains(&it.id) && !stands
    };
    if !records.iter().all(was_cut) {
        renew(&mut records, scene);
    }
    let active = editor.selection.active().and_then(|it| scene.get(it));
    let beside = active.and_then(|it| {
        it.instance()
            .map_or(Some(it), |instance| scene.get(instance))
    });
    let parent = beside.and_then(|it| it.parent()).map(|it| scene.id(it));
    let (mut selects, mut name) = (Vec::new(), None);
    for record in records
        .iter_mut()
        .filter(|it| it.properties.parent.is_none())
    {
        record.properties.parent = parent.cloned();
        selects.push(record.id.clone());
        name = Some(
            record
                .properties
                .name
                .as_deref()
                .unwrap_or(&record.id)
                .to_owned(),
        );
    }
    let mut place = beside.map_or_else(|| scene.last_place(), |it| Place::After(it.id().clone()));
    insert_all(records.into_iter(), &mut place, &mut edits);
    let label = match name.filter(|_| selects.len() == 1) {
        Some(name) => format!("Paste {name}"),
        None => format!("Paste {}", objects(selects.len())),
    };
    editor.history.perform(Act { label, selects }, edits, game);
    if let [first, rest @ ..] = &losses[..] {
        rest.iter().for_each(|loss| log::warn!("{loss}"));
        let more = match rest.len() {
            0 => String::new(),
            count => format!(" ({count} more in the console)"),
        };
        game.notify(Notice::Warning, format!("{first}{more}"));
    }
    Ok(())
}
