//! Closing a tab, and quitting with several open: the one question about their unsaved edits.

use dh_engine::Game;
use halcyon::{Button, Label, Modal, Ui};

use super::{TabId, Tabs, within};
use crate::actions::file::SAVE;
use crate::assets::files::{self, Borrowed};
use crate::dialog::{buttons, counted};
use crate::editor::Editor;

pub(super) struct Leaving {
    /// The tab to close. With none, the program ends.
    tab: Option<TabId>,
    step: Step,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// Waits for what is being written, to see whether anything is left to ask about.
    Settling,
    Asking,
    Saving,
    Discarding,
}

impl Leaving {
    pub(super) fn is_under_way(&self) -> bool {
        self.step != Step::Asking
    }

    fn takes(&self, id: TabId) -> bool {
        self.tab.is_none_or(|tab| tab == id)
    }
}

impl Tabs {
    /// Closes a tab, asking first if it has unsaved edits.
    pub(super) fn close(&mut self, tab: TabId) {
        let (tab, step) = (Some(tab), Step::Settling);
        self.leaving = Some(Leaving { tab, step });
    }
}

/// With other tabs open, the answer is no: the program is ended from here, once that loses nothing.
pub(crate) fn may_quit(editor: &mut Editor, game: &Game) -> bool {
    if editor.tabs.list.len() <= 1 {
        return (editor.saving).may_quit(game, editor.assets.files.is_writing());
    }
    let (tab, step) = (None, Step::Settling);
    editor.tabs.leaving = Some(Leaving { tab, step });
    false
}

/// Leaves once nothing is unsaved or the user has given it up.
pub(super) fn follow(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(mut leaving) = editor.tabs.leaving.take_if(|it| it.is_under_way()) else {
        return;
    };
    ui.request_frame();
    let all = 0..editor.tabs.list.len();
    let taken: Vec<usize> = (all.filter(|&it| leaving.takes(editor.tabs.list[it].id))).collect();
    let is_writing = taken.iter().any(|&index| {
        within((editor, game), index, |editor, game| {
            let is_waiting = !game.is_settled() || game.room().awaits_save();
            // A room that does not answer must not keep the user here.
            let is_heard = game.remote().is_none() || leaving.step == Step::Saving;
            (is_waiting && is_heard) || editor.saving.is_busy() || editor.assets.files.is_writing()
        })
    });
    let is_at_risk = taken.iter().any(|&it| editor.tabs.list[it].is_at_risk);
    match leaving.step {
        _ if is_writing => {}
        Step::Settling if is_at_risk => leaving.step = Step::Asking,
        // The Save failed or met a clash, and has said so.
        Step::Saving if is_at_risk => return,
        _ if leaving.tab.is_some() => {
            return taken.iter().for_each(|&index| remove(editor, game, index));
        }
        _ => {
            for index in taken {
                within((editor, game), index, |editor, _| editor.recovery.give_up());
            }
            return ui.quit();
        }
    }
    editor.tabs.leaving = Some(leaving);
}

/// The tab that was shown last takes the place of a front one.
fn remove(editor: &mut Editor, game: &mut Game, index: usize) {
    let tabs = &editor.tabs;
    let others = (0..tabs.list.len()).filter(|&other| other != index);
    let next = others.max_by_key(|&other| tabs.list[other].last_shown);
    if let Some(next) = next.filter(|_| tabs.front == index) {
        super::bring_to_front(editor, game, next);
    }
    let tabs = &mut editor.tabs;
    let closed = tabs.list.remove(index);
    tabs.front -= usize::from(index < tabs.front);
    for tab in (tabs.list.iter_mut()).filter(|tab| tab.opener == Some(closed.id)) {
        tab.opener = closed.opener;
    }
    if let Some(mut hidden) = closed.hidden {
        hidden.editor.recovery.give_up();
        game.within(&mut hidden.session, |game| {
            hidden.editor.lighting.switched(game)
        });
    }
}

pub(super) fn ask(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(mut leaving) = editor.tabs.leaving.take_if(|it| !it.is_under_way()) else {
        if editor.tabs.leaving.is_some() {
            ui.request_frame();
        }
        return;
    };
    let Some(answer) = question(ui, &editor.tabs, &leaving) else {
        editor.tabs.leaving = Some(leaving);
        return;
    };
    ui.request_frame();
    let Some(step) = answer else {
        return;
    };
    if step == Step::Saving {
        let is_asked_about = |tab: &super::Tab| leaving.takes(tab.id) && tab.is_at_risk;
        super::save_each(editor, game, is_asked_about, |editor, game| {
            files::save_materials(editor, game, Borrowed::MakeVariants);
            editor.saving.save();
        });
    }
    leaving.step = step;
    editor.tabs.leaving = Some(leaving);
}

/// Once it is answered: how to go on, if at all.
fn question(ui: &mut Ui, tabs: &Tabs, leaving: &Leaving) -> Option<Option<Step>> {
    let (title, act, [save, discard, stay]) = match leaving.tab {
        Some(_) => (
            "Save before closing?",
            "Closing the tab",
            [SAVE.label, "Close and discard", "Keep editing"],
        ),
        None => (
            "Save before quitting?",
            "Quitting",
            [super::SAVE_ALL.label, "Discard", "Cancel"],
        ),
    };
    let modal = Modal::new(title).width(400.0).show(ui, |ui| {
        ui.add(Label::new(format_args!("{act} will drop:")));
        for tab in (tabs.list.iter()).filter(|tab| tab.is_at_risk && leaving.takes(tab.id)) {
            let (name, edits) = (tab.name(), counted(tab.unsaved, "unsaved edit"));
            (ui.keyed(tab.id.0)).add(Label::new(format_args!("{name}: {edits}")).dim());
        }
        buttons(ui, |ui| {
            let answers = [
                (ui.add(Button::new(save).primary()), Some(Step::Saving)),
                (ui.button(discard), Some(Step::Discarding)),
                (ui.button(stay), None),
            ];
            (answers.into_iter()).find_map(|(button, step)| button.clicked().then_some(step))
        })
    });
    let entered = modal.accepted.then_some(Some(Step::Saving));
    (modal.inner.or(entered)).or(modal.dismissed.then_some(None))
}
