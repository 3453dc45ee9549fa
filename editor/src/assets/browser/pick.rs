//! The pick window: the pane, narrowed to a field's kinds, over Choose and Cancel.

use std::cell::RefCell;

use dh_content::Barcode;
use dh_engine::Game;
use halcyon::{Button, Id, Role, Sense, Style, Ui, WindowFrame, vec2};

use super::acts::Act;
use super::pane::Pane;
use super::{TILE_SIZE, window};
use crate::assets::Kind;
use crate::editor::Editor;

#[derive(Default)]
pub(super) struct Picking {
    window: RefCell<Option<PickWindow>>,
    answer: RefCell<Option<(Id, Barcode)>>,
}

struct PickWindow {
    asker: Id,
    title: String,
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
    picking.answer.take();
    picking.window.replace(Some(PickWindow {
        asker: id,
        title,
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
        (self.window.borrow().as_ref()).is_some_and(|it| it.pane.is_busy())
    }
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(mut shown) = editor.assets.browser.picking.window.take() else {
        // A field that has gone does not get its answer when it comes back.
        return drop(editor.assets.browser.picking.answer.take());
    };
    shown.pane.collect(ui);
    let (mut is_open, mut cancels, mut size) = (true, false, None);
    let frame = WindowFrame::new("pick", &shown.title).size(vec2(720.0, 420.0));
    let frame = frame.min_size(vec2(480.0, 240.0)).resizable();
    let act = frame.show(ui, &mut is_open, |ui| {
        let mut body = ui.node(Role::Group, Style::column().grow(1.0), Sense::NONE);
        let ground = window::ground(editor, game, body.response().rect.width().max(480.0));
        shown.pane.show(&mut body, ground, |ui, pane| {
            let (file, mut chooses) = (pane.file(), false);
            window::footer(ui, pane, |ui| {
                size = window::slider(ui, game);
                let choose = Button::new("Choose").primary().enabled(file.is_some());
                chooses = ui.add(choose).clicked();
                cancels = ui.button("Cancel").clicked();
            });
            if let Some(file) = file.filter(|_| chooses).cloned() {
                pane.act = Some(Act::Open(file));
            }
        })
    });
    size.inspect(|&size| game.preferences.set(&TILE_SIZE, size));
    match act.flatten() {
        Some(Act::Open(chosen)) => {
            let answer = &editor.assets.browser.picking.answer;
            answer.replace(Some((shown.asker, chosen)));
            is_open = false;
        }
        Some(act) => act.perform(editor, game),
        None => {}
    }
    match is_open && !cancels {
        true => *editor.assets.browser.picking.window.get_mut() = Some(shown),
        false => ui.request_frame(),
    }
}
