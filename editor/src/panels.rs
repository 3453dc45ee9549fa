//! The editor's windows, and the dock that they sit in.

use dh_engine::{Game, Preference, Preferences, preferences};
use glam::Vec2;
use halcyon::dock::{Dock, DockHost, Rules};
use halcyon::{Rect, Ui};

use crate::actions::Action;
use crate::hierarchy::Hierarchy;
use crate::inspector::Inspector;
use crate::selection::Selection;
use crate::viewport::{Viewport, toolbox};

preferences! {
    pub(crate) const PREFERENCES;
    /// Whether the Hierarchy is open.
    pub(crate) HIERARCHY_OPEN: bool = Preference::switch("client.editor.hierarchyOpen", true);
    /// Whether the Inspector is open.
    pub(crate) INSPECTOR_OPEN: bool = Preference::switch("client.editor.inspectorOpen", true);
    /// Whether the toolbox is shown.
    pub(crate) TOOLBOX_OPEN: bool = Preference::switch("client.editor.toolboxOpen", true);
    /// Where every window sits. Empty or malformed, it reads as the default layout.
    LAYOUT: str = Preference::text("client.editor.layout", "");
}

const DEFAULT_LAYOUT: &str = "h[0.17:hierarchy,0.62:gameView,0.21:inspector]";
const GAME_VIEW: &str = "gameView";

struct Window {
    name: &'static str,
    title: &'static str,
    /// Its smallest size.
    floor: Vec2,
    /// The switch that says whether it is open. With none, it always is.
    open: Option<&'static Preference<bool>>,
    show: fn(&mut Windows, &mut Ui, Rect),
}

const WINDOWS: &[Window] = &[
    Window {
        name: GAME_VIEW,
        title: "Game View",
        floor: Vec2::new(160.0, 120.0),
        open: None,
        show: |windows, ui, mut rect| {
            if windows.game.preferences.on(&TOOLBOX_OPEN) {
                let mode = windows.viewport.manipulator.mode;
                let picked = toolbox::show(ui, rect.cut_top(toolbox::HEIGHT), mode, windows.game);
                windows.wanted = windows.wanted.or(picked);
            }
            windows
                .viewport
                .show(ui, rect, windows.game, windows.selection);
        },
    },
    Window {
        name: "hierarchy",
        title: "Hierarchy",
        floor: Vec2::new(140.0, 80.0),
        open: Some(&HIERARCHY_OPEN),
        show: |windows, ui, _| windows.hierarchy.show(ui, windows.game, windows.selection),
    },
    Window {
        name: "inspector",
        title: "Inspector",
        floor: Vec2::new(280.0, 120.0),
        open: Some(&INSPECTOR_OPEN),
        show: |windows, ui, _| windows.inspector.show(ui, windows.game, windows.selection),
    },
];

/// Puts every window back where it was at first.
pub(crate) fn reset(preferences: &mut Preferences) {
    preferences.set(&LAYOUT, "");
    for switch in WINDOWS
        .iter()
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

/// What the windows read and change during one frame.
pub(crate) struct Windows<'a> {
    pub game: &'a mut Game,
    pub selection: &'a mut Selection,
    pub viewport: &'a mut Viewport,
    pub hierarchy: &'a mut Hierarchy,
    pub inspector: &'a mut Inspector,
    /// An action that a window asked for, which runs once they are all described.
    pub wanted: Option<&'static Action>,
}

impl Layout {
    pub(crate) fn new() -> Self {
        let rules = Rules::new(DEFAULT_LAYOUT).expect("the default layout is well spelled");
        Self {
            dock: Dock::new(rules.required(GAME_VIEW)),
            spelling: String::new(),
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, area: Rect, windows: &mut Windows) {
        self.follow(&windows.game.preferences);
        if self.dock.show(ui, area, windows).changed {
            self.spelling = self.dock.spelling();
            windows
                .game
                .preferences
                .set(&LAYOUT, self.spelling.as_str());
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
        for window in WINDOWS {
            self.dock.set_open(
                window.name,
                window.open.is_none_or(|open| preferences.on(open)),
            );
        }
    }
}

fn find(name: &str) -> Option<&'static Window> {
    WINDOWS.iter().find(|window| window.name == name)
}

impl DockHost for Windows<'_> {
    fn title(&self, window: &str, title: &mut String) {
        title.push_str(find(window).map_or(window, |window| window.title));
    }

    fn floor(&self, window: &str) -> Vec2 {
        find(window).map_or(Vec2::ZERO, |window| window.floor)
    }

    fn body(&mut self, ui: &mut Ui, window: &str, rect: Rect) {
        if let Some(window) = find(window) {
            (window.show)(self, ui, rect);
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
