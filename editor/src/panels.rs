//! The editor's windows, and the dock that they sit in.

use dh_engine::{Game, Preference, Preferences, preferences};
use glam::Vec2;
use halcyon::dock::{Dock, DockHost, Rules};
use halcyon::{Rect, Ui};

use crate::editor::Editor;
use crate::features::{self, Feature};
use crate::viewport::GAME_VIEW;

preferences! {
    const PREFERENCES;
    /// Whether the toolbox is shown.
    pub(crate) TOOLBOX_OPEN: bool = Preference::switch("client.editor.toolboxOpen", true);
    /// Where every window sits. Empty or malformed, it reads as the default layout.
    LAYOUT: str = Preference::text("client.editor.layout", "");
}

const DEFAULT_LAYOUT: &str = "h[0.17:hierarchy,0.62:gameView,0.21:inspector]";

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    ..Feature::EMPTY
};

/// A window that the dock can hold.
pub(crate) struct Window {
    /// What a stored layout calls it.
    pub name: &'static str,
    pub title: &'static str,
    /// Its smallest size.
    pub floor: Vec2,
    /// The switch that says whether it is open. With none, it always is.
    pub open: Option<&'static Preference<bool>>,
    pub show: fn(&mut Ui, Rect, &mut Editor, &mut Game),
}

/// Puts every window back where it was at first.
pub(crate) fn reset(preferences: &mut Preferences) {
    preferences.set(&LAYOUT, "");
    for switch in features::windows()
        .filter_map(|window| window.open)
        .chain([&TOOLBOX_OPEN])
    {
        preferences.set(switch, true);
    }
}

/// The dock, kept in step with the preference that spells it.
pub(crate) struct Layout {
    dock: Dock,
    spelling: String,
}

struct Host<'a> {
    editor: &'a mut Editor,
    game: &'a mut Game,
}

/// Describes every open window in `area`.
pub(crate) fn show(ui: &mut Ui, area: Rect, editor: &mut Editor, game: &mut Game) {
    // Each window is lent the whole editor, so the dock steps out of it meanwhile.
    let mut layout = editor.layout.take().unwrap_or_else(Layout::new);
    layout.follow(&game.preferences);
    if layout
        .dock
        .show(ui, area, &mut Host { editor, game })
        .changed
    {
        layout.spelling = layout.dock.spelling();
        game.preferences.set(&LAYOUT, layout.spelling.as_str());
    }
    editor.layout = Some(layout);
}

impl Layout {
    fn new() -> Self {
        let rules = Rules::new(DEFAULT_LAYOUT).expect("the default layout is well spelled");
        Self {
            dock: Dock::new(rules.required(GAME_VIEW)),
            spelling: String::new(),
        }
    }

    fn follow(&mut self, preferences: &Preferences) {
        let stored = preferences.text(&LAYOUT);
        if stored != self.spelling {
            stored.clone_into(&mut self.spelling);
            if let Err(error) = self.dock.load(stored)
                && !stored.is_empty()
            {
                log::warn!("client.editor.layout: {error}; the default layout is used");
            }
            self.dock.retain(|name| find(name).is_some());
        }
        for window in features::windows() {
            self.dock.set_open(
                window.name,
                window.open.is_none_or(|open| preferences.on(open)),
            );
        }
    }
}

fn find(name: &str) -> Option<&'static Window> {
    features::windows().find(|window| window.name == name)
}

impl DockHost for Host<'_> {
    fn title(&self, window: &str, title: &mut String) {
        title.push_str(find(window).map_or(window, |window| window.title));
    }

    fn floor(&self, window: &str) -> Vec2 {
        find(window).map_or(Vec2::ZERO, |window| window.floor)
    }

    fn body(&mut self, ui: &mut Ui, window: &str, rect: Rect) {
        if let Some(window) = find(window) {
            (window.show)(ui, rect, self.editor, self.game);
        }
    }

    /// The game takes its input from the main window.
    fn can_pop_out(&self, window: &str) -> bool {
        window != GAME_VIEW
    }

    fn close_requested(&mut self, window: &str) -> bool {
        let open = find(window).and_then(|window| window.open);
        open.inspect(|open| self.game.preferences.set(open, false))
            .is_some()
    }
}
