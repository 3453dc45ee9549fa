//! The tabs as windows of the dock.

use dh_engine::Game;
use halcyon::dock::{Dock, Rules, Spot};
use halcyon::{Align, Button, Justify, Label, Rect, Style, Ui};

use super::{Tab, Tabs};
use crate::editor::Editor;
use crate::exits::{self, Exit};
use crate::viewport::{GAME_VIEW, pane};

const FAMILIES: [&str; 2] = ["map:*", "prefab:*"];

/// A tab's session ends with the program, so no stored layout names it.
pub(crate) fn with_tabs(rules: Rules) -> Rules {
    FAMILIES.into_iter().fold(rules, |rules, family| {
        rules.transient(family).spot(family, Spot::tab(GAME_VIEW))
    })
}

/// Whether a window is the Game View, or one of the tabs beside it.
pub(crate) fn is_tab(window: &str) -> bool {
    let is_of = |family: &&str| window.starts_with(family.trim_end_matches('*'));
    window == GAME_VIEW || FAMILIES.iter().any(is_of)
}

/// Hears that the user wants a tab's window closed.
pub(crate) fn close_window(editor: &mut Editor, window: &str) {
    if let Some(tab) = editor.tabs.in_window(window) {
        exits::request(editor, Exit::Close(tab.id));
    }
}

impl Tabs {
    /// Gives the dock a window for each tab, and no other. Call it before the dock is shown.
    pub(crate) fn furnish(&self, dock: &mut Dock) {
        dock.retain(|window| !is_tab(window) || self.in_window(window).is_some());
        self.list.iter().for_each(|tab| dock.open(&tab.window));
        if self.wanted.is_none() && self.covering(dock).is_some() {
            dock.focus(self.front_window());
        }
    }

    /// Follows a click on a tab. Call it after the dock is shown.
    pub(crate) fn follow(&mut self, dock: &Dock) {
        self.wanted = self.covering(dock).map(|tab| tab.id).or(self.wanted);
    }

    /// Writes a tab's title. Alone, the Game View leaves the asterisk to the bar.
    pub(crate) fn title(&self, window: &str, title: &mut String) {
        let tab = self.in_window(window);
        let named = tab.filter(|_| window != GAME_VIEW);
        title.push_str(named.map_or(pane::TITLE, Tab::name));
        if self.list.len() > 1 && tab.is_some_and(|tab| tab.unsaved > 0) {
            title.push('*');
        }
    }

    fn in_window(&self, window: &str) -> Option<&Tab> {
        self.list.iter().find(|tab| tab.window == window)
    }

    /// The tab that stands in front of the front one, in its own pane.
    fn covering(&self, dock: &Dock) -> Option<&Tab> {
        let (_, pane) = dock.layout().pane_of(self.front_window())?;
        (self.in_window(pane.front())).filter(|tab| tab.hidden.is_some())
    }
}

/// A tab's body. There is one picture, so a tab that was dragged to a pane of its own waits for it.
pub(crate) fn body(ui: &mut Ui, rect: Rect, window: &str, editor: &mut Editor, game: &mut Game) {
    let Some(tab) = (editor.tabs.in_window(window)).filter(|tab| tab.hidden.is_some()) else {
        let rect = super::breadcrumb::show(ui, rect, editor, game);
        return pane::show(ui, rect, editor, game);
    };
    let middle = Style::column()
        .align(Align::Center)
        .justify(Justify::Center);
    let is_wanted = ui.container(middle.at(rect).gap(8.0), |ui| {
        ui.add(Label::new("Another tab has the picture.").dim());
        (ui.add(Button::new(format_args!("Edit {}", tab.name())))).clicked()
    });
    if is_wanted {
        editor.tabs.wanted = Some(tab.id);
    }
}
