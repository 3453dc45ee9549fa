//! A panel that a widget raises beside itself, and that a press anywhere else puts away.

use crate::{Id, Key, Layer, Plate, Response, Role, Sense, Side, Style, Text, Ui};

/// A panel under a widget, which opens and shuts it. It may hold anything, other popovers too.
///
/// It keeps the keys while it is up. Escape shuts it and gives the focus back to the widget.
///
/// ```
/// # fn panel(ui: &mut halcyon::Ui, snaps: &mut bool) {
/// let button = ui.button("Snapping");
/// halcyon::Popover::new(&button, "Snapping options").show(ui, |ui| ui.toggle(snaps, "Snap"));
/// # }
/// ```
#[must_use = "show it with `show`"]
pub struct Popover<'a, T> {
    owner: &'a Response,
    label: T,
    style: Style,
}

/// The last frame that left a widget's popover open.
#[derive(Default)]
struct OpenIn(Option<u64>);

/// How many presses have landed in popovers and menus.
#[derive(Default)]
struct Presses(u64);

impl<'a, T: Text> Popover<'a, T> {
    /// A popover of `owner`. `label` names it for screen readers and tests.
    pub fn new(owner: &'a Response, label: T) -> Self {
        Self {
            owner,
            label,
            style: Style::column().padding(8.0).gap(6.0),
        }
    }

    /// Sizes it and arranges its content, in place of a padded column.
    pub fn style(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// Shows `content` while the popover is open.
    pub fn show<R>(self, ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        let (owner, frame) = (self.owner, ui.frame_number());
        let was_open = ui
            .recall(owner.id)
            .is_some_and(|OpenIn(last)| *last == Some(frame - 1));
        let by_key = owner.clicked() && !owner.released()
            || !was_open && owner.has_focus() && ui.shortcut(crate::Chord::new(Key::Down).alt());
        if was_open == (owner.pressed() || by_key) || !owner.enabled() {
            return None;
        }
        ui.memory::<OpenIn>(owner.id).0 = Some(frame);

        let plate = Plate::popup(ui.theme());
        let style = self
            .style
            .beside(owner.rect.inset((0.0, -2.0)), Side::Below);
        let mut panel = ui.identified(owner.id.with("popover")).layer_node(
            Layer::Popup,
            Role::Dialog,
            style,
            Sense::BLOCK,
        );
        panel.plate(plate);
        panel.set_label(self.label);
        panel.trap_keys();
        if by_key {
            panel.focus_next();
        }
        let (response, before) = (panel.response(), *presses(&mut panel));
        note_press(&mut panel, &response);
        let result = content(&mut panel);

        if was_open && panel.input().any_button_pressed() && *presses(&mut panel) == before {
            // The press is not consumed, and has taken the focus wherever it landed.
            panel.memory::<OpenIn>(owner.id).0 = None;
        } else if panel.shortcut(Key::Escape) {
            panel.close_popover(owner);
        }
        Some(result)
    }
}

fn presses(ui: &mut Ui) -> &mut u64 {
    &mut ui.memory::<Presses>(Id::new("popovers")).0
}

/// Tells the popovers around `panel` of a press in it, which is then not outside them.
pub(super) fn note_press(ui: &mut Ui, panel: &Response) {
    if panel.contains_pointer() && ui.input().any_button_pressed() {
        *presses(ui) += 1;
    }
}

impl Ui {
    /// Shuts the [`Popover`] of `owner`, and gives `owner` the focus.
    pub fn close_popover(&mut self, owner: &Response) {
        self.memory::<OpenIn>(owner.id).0 = None;
        self.focus(owner.id);
        self.request_frame();
    }
}
