//! The editor's windows, and the dock that they sit in.

use dh_engine::{Game, Preference, Preferences, preferences};
use glam::Vec2;
use halcyon::dock::{self, Destination, Dock, DockHost, Rules, Spot};
use halcyon::{Id, Motion, Rect, Style, Transition, Ui};

use crate::actions::Action;
use crate::assets::browser;
use crate::editor::Editor;
use crate::features::{self, Feature};
use crate::tabs::{Tabs, docking};
use crate::transient;
use crate::viewport::toolbox::{self, Ground, Snap, Toolbox};
use crate::viewport::{GAME_VIEW, pane};
use crate::window_family::{Serials, family_of};

preferences! {
    const PREFERENCES;
    /// Whether the toolbox is shown.
    pub(crate) TOOLBOX_OPEN: bool = Preference::switch("client.editor.toolboxOpen", true);
    /// Where every window sits. Empty or malformed, it reads as the default layout.
    LAYOUT: str = Preference::text("client.editor.layout", "");
    /// How close to the editor's rim, in pixels, a dragged tab offers the whole edge and not one pane.
    EDGE_BAND: f32 = Preference::number("client.editor.dockEdgeBand", 16.0, 0.0, 256.0);
    /// The share of a pane that a dropped window takes, when its own size says nothing.
    PANE_SPLIT: f32 = Preference::number("client.editor.dockPaneSplit", 0.5, 0.05, 0.95);
    /// The share of the editor that a window dropped at its rim takes, when its own size says nothing.
    ROOT_SPLIT: f32 = Preference::number("client.editor.dockRootSplit", 0.25, 0.05, 0.95);
    /// The opacity of the wash that shows where a dragged tab or the toolbox would go.
    INDICATOR_ALPHA: f32 = Preference::number("client.editor.dockIndicatorAlpha", 0.35, 0.0, 1.0);
    /// How far a tab that has left its strip must be from where it was pressed to tear off, in pixels.
    TEAR_THRESHOLD: f32 = Preference::number("client.editor.dockTearThreshold", 4.0, 0.0, 256.0);
}

/// What a stored layout calls the floating toolbox, which is no window of the dock's.
const TOOLBOX: &str = "toolbox";
const DEFAULT_LAYOUT: &str =
    "h[0.17:hierarchy+history,0.62:v[0.72:gameView,0.28:assets+console],0.21:inspector]";

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    is_busy: transient::are_stirring,
    ..Feature::EMPTY
};

/// The View menu's rows for the windows that `bar::MENUS` does not name.
pub(crate) const LISTED: Action = Action {
    submenu: Some(|ui, editor, game| {
        features::view_rows().for_each(|row| row.row(ui, editor, game));
    }),
    ..Action::PLAIN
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

/// A window's name, and where it opens when the layout does not hold it.
pub(crate) type Place = (&'static str, fn() -> Spot);

/// Puts every window back where it was at first.
pub(crate) fn reset(preferences: &mut Preferences) {
    preferences.set(&LAYOUT, "");
    Snap::ViewTop.store(preferences);
    for switch in features::windows()
        .filter_map(|window| window.open)
        .chain([&TOOLBOX_OPEN])
    {
        preferences.reset(&switch.declaration());
    }
}

/// The dock, kept in step with the preference that spells it.
pub(crate) struct Layout {
    pub dock: Dock,
    spelling: String,
    serials: Serials,
    sizes: transient::Sizes,
}

struct Host<'a> {
    editor: &'a mut Editor,
    game: &'a mut Game,
}

/// Shows the bar, which slides down as the editor opens and up as it shuts. Call it in every frame.
pub(crate) fn slide_bar(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let open = game.is_editing();
    if game.is_stepped() {
        if open {
            crate::bar::show(ui, editor, game);
        }
        return;
    }
    // The editor is made as it first opens, so the transition has never seen the bar shut.
    let id = ui.id_for(Id::new("bar"));
    if !std::mem::replace(ui.memory::<bool>(id), true) {
        ui.animate(id, 0.0, Motion::CHROME);
    }
    let style = Style::column().at(ui.window_rect().cut_top(ui.theme().bar_height));
    Transition::chrome("bar", open)
        .style(style)
        .show(ui, |ui| crate::bar::show(ui, editor, game));
}

/// Describes every open window in `area`.
pub(crate) fn show(ui: &mut Ui, area: Rect, editor: &mut Editor, game: &mut Game) {
    // Each window is lent the whole editor, so the dock steps out of it meanwhile.
    let mut layout = editor.layout.take().unwrap_or_else(Layout::new);
    let raised = editor.to_raise.take().and_then(find);
    if let Some(open) = raised.and_then(|window| window.open) {
        game.preferences.set(open, true);
    }
    layout.follow(&game.preferences, &mut editor.toolbox);
    if let Some(neighbor) = editor.to_multiply.take() {
        layout.serials.multiply(&mut layout.dock, &neighbor);
    }
    editor.tabs.furnish(&mut layout.dock);
    match raised.map(|window| window.name) {
        Some(GAME_VIEW) => layout.dock.focus(editor.tabs.front_window()),
        Some(window) => layout.dock.focus(window),
        None => {}
    }
    let front = editor.tabs.front_window();
    let ground = Ground {
        editor: area,
        view: layout.dock.body_rect(front).map(|mut rect| {
            rect.cut_top(Tabs::strip_height(front));
            rect
        }),
    };
    editor.toolbox.begin_frame();
    let floated = (editor.toolbox).follow_drag(ui, ground, &mut game.preferences);
    let below = toolbox::across(ui, area, Snap::EditorTop, editor, game);
    transient::furnish(&mut layout.dock, below, editor, &mut layout.sizes);
    let response = layout.dock.show(ui, below, &mut Host { editor, game });
    editor.tabs.follow(&layout.dock);
    pane::after_dock(editor, game);
    toolbox::floating(ui, area, editor, game);
    if let Some(band) = editor.toolbox.offered_band() {
        layout.dock.show_indicator(ui, band);
    }
    if response.changed || floated {
        layout.spelling = with_toolbox(layout.dock.spelling(), editor.toolbox.float);
        game.preferences.set(&LAYOUT, layout.spelling.as_str());
    }
    editor.layout = Some(layout);
}

impl Layout {
    fn new() -> Self {
        let rules = Rules::new(DEFAULT_LAYOUT).expect("the default layout is well spelled");
        let rules = features::places().fold(rules, |rules, (name, spot)| rules.spot(name, spot()));
        let rules = rules.required(GAME_VIEW).transient(transient::PATTERN);
        Self {
            dock: Dock::new(docking::with_tabs(rules)),
            spelling: String::new(),
            serials: Serials::default(),
            sizes: transient::Sizes::default(),
        }
    }

    fn follow(&mut self, preferences: &Preferences, toolbox: &mut Toolbox) {
        let metrics = &mut self.dock.metrics;
        // Pop out, fold and close.
        metrics.close_box = 66.0;
        metrics.edge_band = preferences.number(&EDGE_BAND);
        metrics.pane_split = preferences.number(&PANE_SPLIT);
        metrics.root_split = preferences.number(&ROOT_SPLIT);
        metrics.tear_threshold = preferences.number(&TEAR_THRESHOLD);
        self.dock.indicator_alpha = preferences.number(&INDICATOR_ALPHA);
        let stored = preferences.text(&LAYOUT);
        if stored != self.spelling {
            stored.clone_into(&mut self.spelling);
            if let Err(error) = self.dock.load(stored)
                && !stored.is_empty()
            {
                log::warn!("client.editor.layout: {error}; the default layout is used");
            }
            let mut floats = self.dock.layout().floats().iter();
            let float = floats.find(|float| float.tabs().windows() == [TOOLBOX]);
            toolbox.float = float.map(|float| float.rect().into());
            self.dock.retain(|name| find(name).is_some());
            self.serials.pass(&self.dock);
        }
        for window in features::windows() {
            self.dock.set_open(
                window.name,
                window.open.is_none_or(|open| preferences.on(open)),
            );
        }
    }
}

/// The dock's line, with the rectangle where the toolbox floats.
fn with_toolbox(spelling: String, float: Option<Rect>) -> String {
    let (Some(rect), Ok(mut layout)) = (float, spelling.parse::<dock::Layout>()) else {
        return spelling;
    };
    layout.place(TOOLBOX, Destination::Float(rect.into()));
    layout.to_string()
}

fn find(name: &str) -> Option<&'static Window> {
    let name = if docking::is_tab(name) {
        GAME_VIEW
    } else {
        name
    };
    let name = family_of(name).map_or(name, |family| family.first);
    features::windows().find(|window| window.name == name)
}

impl DockHost for Host<'_> {
    fn title(&self, window: &str, title: &mut String) {
        if docking::is_tab(window) {
            return self.editor.tabs.title(window, title);
        }
        if let Some(up) = transient::find(self.editor, window) {
            return title.push_str(&up.ticket.title);
        }
        title.push_str(find(window).map_or(window, |window| window.title));
    }

    fn floor(&self, window: &str) -> Vec2 {
        if let Some(up) = transient::find(self.editor, window) {
            return up.kind.floor;
        }
        let mut floor = find(window).map_or(Vec2::ZERO, |window| window.floor);
        if docking::is_tab(window) {
            floor.y += Tabs::strip_height(window);
            floor.y += self.editor.toolbox.height_in_view(&self.game.preferences);
        }
        floor
    }

    fn body(&mut self, ui: &mut Ui, window: &str, rect: Rect) {
        if docking::is_tab(window) {
            docking::body(ui, rect, window, self.editor, self.game);
        } else if let Some(up) = transient::find(self.editor, window) {
            let (show, index) = (up.kind.show, up.index);
            show(ui, index, self.editor, self.game);
        } else if let Some(family) = family_of(window) {
            (family.show)(ui, rect, window, self.editor, self.game);
        } else if let Some(window) = find(window) {
            (window.show)(ui, rect, self.editor, self.game);
        }
    }

    fn strip_tools(&mut self, ui: &mut Ui, window: &str) {
        family_of(window).inspect(|family| (family.strip_tools)(ui, window, self.editor));
        if window == browser::NAME {
            browser::strip_tools(ui, self.editor, self.game);
        }
    }

    fn tab_menu(&mut self, ui: &mut Ui, window: &str) {
        family_of(window).inspect(|family| (family.tab_menu)(ui, window, self.editor));
    }

    /// The game takes its input from the main window.
    fn can_pop_out(&self, window: &str) -> bool {
        !docking::is_tab(window)
    }

    fn can_fold(&self, window: &str) -> bool {
        window == crate::lighting::WINDOW_NAME || transient::find(self.editor, window).is_some()
    }

    fn close_requested(&mut self, window: &str) -> bool {
        if docking::is_tab(window) {
            docking::close_window(self.editor, window);
            return false;
        }
        if transient::close(self.editor, window) {
            return true;
        }
        let family = family_of(window).inspect(|family| (family.closed)(window, self.editor));
        if family.is_some_and(|family| family.first != window) {
            return true;
        }
        let open = find(window).and_then(|window| window.open);
        open.inspect(|open| self.game.preferences.set(open, false))
            .is_some()
    }
}
