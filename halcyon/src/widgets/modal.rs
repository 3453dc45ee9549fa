//! A dialog that dims and blocks everything behind it.

use crate::{
    Align, Edges, Id, Justify, Key, Label, Layer, Plate, Rect, Role, ScrollArea, Sense, Style,
    Text, Ui,
};

const MARGIN: f32 = 16.0;

/// A dialog in the middle of the window. It is up for as long as it is shown each frame.
///
/// It keeps Tab and shortcuts to itself, and when it goes the focus returns to where it was.
#[must_use = "show it with `show`"]
pub struct Modal<T> {
    title: T,
    width: f32,
    room: Option<Rect>,
}

/// What became of a [`Modal`] in this frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModalResponse<R> {
    /// What its content returned.
    pub inner: R,
    /// Whether the user pressed Escape, and so the caller should stop showing it.
    pub dismissed: bool,
    /// Whether the user pressed Enter with no control taking it, which asks for the primary answer.
    pub accepted: bool,
}

/// The dialogs that are up, oldest first.
#[derive(Default)]
struct Dialogs(Vec<Raised>);

struct Raised {
    id: Id,
    shown_frame: u64,
    focus_before: Option<Id>,
    focus_inside: Option<Id>,
}

impl<T: Text> Modal<T> {
    /// A dialog with this title.
    pub fn new(title: T) -> Self {
        Self {
            title,
            width: 380.0,
            room: None,
        }
    }

    /// Sets the width. A smaller window makes it narrower.
    pub fn width(mut self, width: f32) -> Self {
        self.width = width;
        self
    }

    /// Puts it in the middle of `room`, for a question about one pane. It still blocks the whole
    /// window, but dims nothing: the pane may dim itself.
    pub fn within(mut self, room: Rect) -> Self {
        self.room = Some(room);
        self
    }

    /// Shows the dialog, with `content` in a column under the title.
    #[track_caller]
    pub fn show<R>(self, ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> ModalResponse<R> {
        let (theme, window) = (ui.theme(), ui.window_rect());
        let (scrim_color, plate) = (theme.scrim, Plate::popup(theme).shadow(24.0));
        let title = Label::new(&self.title)
            .bold()
            .size(theme.strong.size + 2.0)
            .color(theme.bright);
        let room = self.room.unwrap_or(window);
        let (before, after) = (room.min - window.min, window.max - room.max);
        let room = room.inset(MARGIN).size();

        let style = Style::column()
            .at(window)
            .padding(Edges::new(before.x, before.y, after.x, after.y))
            .align(Align::Center)
            .justify(Justify::Center);
        let mut scrim = ui.layer_node(Layer::Modal, Role::Group, style, Sense::BLOCK);
        if self.room.is_none() {
            scrim.plate(scrim_color.into());
        }
        scrim.trap_keys();
        let focus_before = scrim.focused();

        let mut dialog = scrim.node(
            Role::Dialog,
            Style::column().width(self.width.min(room.x)),
            Sense::BLOCK,
        );
        dialog.plate(plate);
        dialog.set_label(&self.title);
        let view = Style::column().padding(16.0).gap(12.0).max_height(room.y);
        let inner = ScrollArea::new().style(view).show(&mut dialog, |ui| {
            ui.add(title);
            content(ui)
        });
        note_shown(&mut dialog, focus_before);
        ModalResponse {
            inner,
            dismissed: dialog.shortcut(Key::Escape),
            accepted: dialog.shortcut(Key::Enter),
        }
    }
}

fn dialogs(ui: &mut Ui) -> &mut Vec<Raised> {
    let key = Id::new(("dialogs", ui.further_window()));
    &mut ui.memory::<Dialogs>(key).0
}

fn note_shown(dialog: &mut crate::Node, focus_before: Option<Id>) {
    let now = Raised {
        id: dialog.id(),
        shown_frame: dialog.frame_number(),
        focus_before,
        focus_inside: dialog.focused(),
    };
    let dialogs = dialogs(dialog);
    match dialogs.iter_mut().find(|raised| raised.id == now.id) {
        Some(raised) => {
            *raised = Raised {
                focus_before: raised.focus_before,
                ..now
            }
        }
        None => dialogs.push(now),
    }
}

/// Returns the focus from dialogs that this frame did not show, unless the application moved it.
pub(super) fn give_focus_back(ui: &mut Ui) {
    let frame = ui.frame_number();
    while let Some(place) = dialogs(ui)
        .iter()
        .rposition(|raised| raised.shown_frame != frame)
    {
        let gone = dialogs(ui).remove(place);
        if let Some(successor) = dialogs(ui).get_mut(place) {
            successor.focus_before = gone.focus_before;
        } else if let Some(id) = gone.focus_before
            && ui
                .focused()
                .is_none_or(|now| Some(now) == gone.focus_inside)
        {
            ui.focus(id);
        }
    }
}
