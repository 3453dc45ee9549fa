//! A dialog that dims and blocks everything behind it.

use crate::{Align, Justify, Key, Label, Layer, Plate, Role, ScrollArea, Sense, Style, Text, Ui};

const MARGIN: f32 = 16.0;

/// A dialog in the middle of the window. It is up for as long as it is shown each frame.
#[must_use = "show it with `show`"]
pub struct Modal<T> {
    title: T,
    width: f32,
}

/// What became of a [`Modal`] in this frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModalResponse<R> {
    /// What its content returned.
    pub inner: R,
    /// Whether the user pressed Escape, and so the caller should stop showing it.
    pub dismissed: bool,
}

impl<T: Text> Modal<T> {
    /// A dialog with this title.
    pub fn new(title: T) -> Self {
        Self {
            title,
            width: 380.0,
        }
    }

    /// Sets the width. A smaller window makes it narrower.
    pub fn width(mut self, width: f32) -> Self {
        self.width = width;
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
        let room = window.inset(MARGIN).size();

        let style = Style::column()
            .at(window)
            .align(Align::Center)
            .justify(Justify::Center);
        let mut scrim = ui.layer_node(Layer::Modal, Role::Group, style, Sense::BLOCK);
        scrim.plate(scrim_color.into());
        scrim.trap_keys();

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
        ModalResponse {
            inner,
            dismissed: dialog.shortcut(Key::Escape),
        }
    }
}
