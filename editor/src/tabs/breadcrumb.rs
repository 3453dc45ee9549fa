//! The strip over a tab's picture: the way back to where it was opened from, Save and Close.

use dh_engine::Game;
use halcyon::{Button, IconButton, Label, Rect, Style, Ui, icons};

use super::{CLOSE, Tab, Tabs};
use crate::actions::file::SAVE;
use crate::assets::browser::crumb;
use crate::editor::Editor;
use crate::open_map::is_prefab;

const HEIGHT: f32 = 28.0;

impl Tabs {
    /// The room that the strip takes in a window.
    pub(crate) fn strip_height(window: &str) -> f32 {
        HEIGHT * f32::from(window != crate::viewport::GAME_VIEW)
    }

    /// The front tab, then the one that it was opened from, and so on.
    fn trail(&self) -> impl Iterator<Item = &Tab> {
        let opener = |tab: &&Tab| self.list.get(self.index_of(tab.opener?)?);
        std::iter::successors(self.list.get(self.front), opener)
    }
}

/// Shows it at the top of `rect`, unless the Game View is in front, and gives what is left.
pub(super) fn show(ui: &mut Ui, mut rect: Rect, editor: &mut Editor, game: &mut Game) -> Rect {
    if editor.tabs.front == 0 {
        return rect;
    }
    let strip = Style::row().at(rect.cut_top(HEIGHT)).padding((8.0, 0.0));
    ui.container(strip.gap(4.0).clip(), |ui| {
        let steps = Style::row().grow(1.0).min_width(0.0).gap(2.0).clip();
        ui.container(steps, |ui| trail(ui, &mut editor.tabs));
        let dead = (SAVE.obstacle)(editor, game).map(|it| it.reason());
        let save = ui.add(Button::new(SAVE.label).enabled(dead.is_none()));
        if save.tooltip(ui, dead.unwrap_or(SAVE.help)).clicked() {
            SAVE.invoke(editor, game);
        }
        if ui.add(IconButton::new(icons::X, CLOSE.label)).clicked() {
            CLOSE.invoke(editor, game);
        }
    });
    rect
}

fn trail(ui: &mut Ui, tabs: &mut Tabs) {
    let mut wanted = None;
    for steps_up in (0..tabs.trail().count()).rev() {
        let Some(tab) = tabs.trail().nth(steps_up) else {
            continue;
        };
        let (barcode, is_last) = (&tab.source.barcode, steps_up == 0);
        let (icon, theme) = (is_prefab(barcode).then_some(icons::CUBE), ui.theme());
        let ink = if is_last { theme.accent } else { theme.dim };
        ui.icon_with(icon.unwrap_or(icons::MAP_TRIFOLD), 14.0, ink);
        let step = crumb(ui, tab.name(), is_last, false);
        if step.tooltip(ui, barcode.as_str()).clicked() {
            wanted = Some(tab.id);
        }
        if is_last {
            ui.add(Label::new(barcode.as_str()).color(ui.theme().faint));
        } else {
            ui.icon_with(icons::CARET_RIGHT, 10.0, ui.theme().faint);
        }
    }
    tabs.wanted = wanted.or(tabs.wanted);
}
