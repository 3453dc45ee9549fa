//! The pick window: the pane, narrowed to a field's kinds, over Choose and Cancel.

use std::cell::RefCell;

use dh_content::Barcode;
use dh_engine::Game;
use halcyon::{Button, Id, Role, Sense, Style, Ui, vec2};

use super::acts::Act;
use super::pane::Pane;
use super::{TILE_SIZE, window};
use crate::assets::Kind;
use crate::editor::Editor;
use crate::transient::{Ticket, Transient};

pub(super) const WINDOW: Transient = Transient {
    name: "pick",
    floor: vec2(480.0, 214.0),
    is_question: false,
    ticket: |editor, index| {
        let window = editor.assets.browser.picking.window.as_ref();
        Some(&window.filter(|_| index == 0)?.ticket)
    },
    show: |ui, _, editor, game| show(ui, editor, game),
    close: |_, editor| editor.assets.browser.picking.window = None,
};

#[derive(Default)]
pub(super) struct Picking {
    /// What a field has asked for in this frame.
    wanted: RefCell<Option<PickWindow>>,
    window: Option<PickWindow>,
    /// What was chosen in this frame, which is the next one's `answer`.
    chosen: Option<(Id, Barcode)>,
    answer: RefCell<Option<(Id, Barcode)>>,
}

struct PickWindow {
    asker: Id,
    ticket: Ticket,
    pane: Pane,
}

/// Opens the pick window for the field `id`, standing where `at` lives, or else in the map's pallet.
pub(crate) fn pick(editor: &Editor, id: Id, kinds: &[Kind], at: Option<&Barcode>) {
    let mut pane = Pane::new(kinds);
    match at {
        Some(at) => pane.reveal(at),
        None => pane.enter(Barcode::new(editor.map.source.barcode.pallet(), ""), false),
    }
    pane.focus_search();
    let title = match kinds {
        [kind] => format!("Choose {}", kind.with_article()),
        _ => "Choose an Asset".to_owned(),
    };
    let picking = &editor.assets.browser.picking;
    picking.wanted.replace(Some(PickWindow {
        asker: id,
        ticket: Ticket::new(title, vec2(720.0, 420.0)),
        pane,
    }));
}

/// What was chosen for the field `id`, once.
pub(crate) fn picked(editor: &Editor, id: Id) -> Option<Barcode> {
    let mut answer = editor.assets.browser.picking.answer.borrow_mut();
    Some(answer.take_if(|(asker, _)| *asker == id)?.1)
}

impl Picking {
    pub(super) fn is_busy(&self) -> bool {
        (self.window.as_ref()).is_some_and(|it| it.pane.is_busy())
    }

    /// Call it once the fields have been described.
    pub(super) fn follow(&mut self, ui: &mut Ui) {
        if let Some(mut wanted) = self.wanted.take() {
            // A window that was docked stays where it is.
            if let Some(earlier) = self.window.take() {
                let title = std::mem::replace(&mut wanted.ticket, earlier.ticket).title;
                wanted.ticket.title = title;
                wanted.ticket.raise();
            }
            self.window = Some(wanted);
        }
        if let Some(window) = &mut self.window {
            window.pane.collect(ui);
        }
        // A field that has gone does not get its answer when it comes back.
        self.answer.replace(self.chosen.take());
    }
}

fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(mut shown) = editor.assets.browser.picking.window.take() else {
        return;
    };
    let (mut is_done, mut size) = (false, None);
    let style = Style::column().grow(1.0).padding(8.0);
    let mut body = ui.node(Role::Group, style, Sense::NONE);
    let ground = window::ground(editor, game, body.response().rect.width().max(480.0));
    let act = shown.pane.show(&mut body, ground, |ui, pane| {
        let (file, mut chooses) = (pane.file(), false);
        window::footer(ui, pane, |ui| {
            size = window::slider(ui, game);
            let choose = Button::new("Choose").primary().enabled(file.is_some());
            chooses = ui.add(choose).clicked();
            is_done = ui.button("Cancel").clicked();
        });
        if let Some(file) = file.filter(|_| chooses).cloned() {
            pane.act = Some(Act::Open(file));
        }
    });
    drop(body);
    size.inspect(|&size| game.preferences.set(&TILE_SIZE, size));
    match act {
        Some(Act::Open(chosen)) => {
            editor.assets.browser.picking.chosen = Some((shown.asker, chosen));
            is_done = true;
        }
        Some(act) => act.perform(editor, game),
        None => {}
    }
    match is_done {
        true => ui.request_frame(),
        false => editor.assets.browser.picking.window = Some(shown),
    }
}
