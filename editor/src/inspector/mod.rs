//! The Inspector: windows of cards that describe the selection or the map, and edit it.

mod box_card;
mod brush_card;
pub(crate) mod components;
pub(crate) mod field;
mod folder;
mod header;
mod identity;
mod locks;
mod material;
pub(crate) mod material_row;
mod mesh_renderer;
mod pane;
mod renderer;
mod root;
pub(crate) mod rows;
mod skinning;
mod source;
mod strip;
mod transform;

use dh_content::Barcode;
use dh_engine::{Game, Preference, preferences};
use dh_world::{Answer, Scene};
use glam::Vec2;
use halcyon::{Rect, Ui};

use crate::editor::Editor;
use crate::features::Feature;
use crate::panels::Window;
use crate::selection::Selection;
use crate::window_family::Family;
use pane::Pane;

preferences! {
    const PREFERENCES;
    /// Whether the Inspector is open.
    pub(crate) OPEN: bool = Preference::switch("client.editor.inspectorOpen", true);
}

/// The window that View → Inspector shows. Further ones have a serial after it.
const FIRST: &str = "inspector";

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES, locks::PREFERENCES],
    actions: &[&strip::NEW],
    verbs: &[material::INSPECT],
    windows: &[Window {
        name: FIRST,
        title: "Inspector",
        floor: Vec2::new(280.0, 120.0),
        open: Some(&OPEN),
        show: |ui, area, editor, game| Inspector::show(ui, area, FIRST, editor, game),
    }],
    families: &[Family {
        first: FIRST,
        show: Inspector::show,
        strip_tools: strip::tools,
        tab_menu: strip::menu,
        closed: |window, editor| {
            editor.inspector.panes.retain(|it| it.window != window);
            editor.inspector.remembered.closed.push(window.to_owned());
        },
    }],
    cards: &[
        material::CARD,
        box_card::CARD,
        brush_card::CARD,
        renderer::CARD,
        root::SKY,
        root::FOG,
        root::EXPOSURE,
    ],
    ..Feature::EMPTY
};

#[derive(Default)]
pub(crate) struct Inspector {
    panes: Vec<Pane>,
    fetches: material::Fetches,
    remembered: locks::Remembered,
    /// The key of a card to bring into view.
    wanted: Option<String>,
}

impl Inspector {
    /// Unfolds one card, folds an object's others, and scrolls to it in each window that follows
    /// the selection. If none is in sight, the first is raised.
    pub(crate) fn focus_card(&mut self, kind: &str) {
        self.wanted = Some(kind.to_owned());
    }

    /// Shows a material in each window that follows the selection. If none is in sight the first is
    /// raised.
    pub(crate) fn inspect(editor: &mut Editor, material: Barcode) {
        editor.selection = editor.selection.inspecting(Some(material));
        let inspector = &mut editor.inspector;
        inspector.fetches.retry_failures();
        if (inspector.panes.iter()).any(|pane| pane.is_in_sight && pane.locked.is_none()) {
            return;
        }
        if inspector.pane(FIRST).locked.is_none() {
            editor.to_raise = Some(FIRST);
        }
    }

    /// What each padlock holds.
    pub(crate) fn locks_mut(&mut self) -> impl Iterator<Item = &mut Selection> {
        self.panes
            .iter_mut()
            .filter_map(|pane| pane.locked.as_mut())
    }

    pub(crate) fn answered(&mut self, answer: &Answer, scene: &Scene) {
        self.fetches.answered(answer, scene);
    }

    pub(crate) fn is_scrubbing(&self) -> bool {
        self.panes.iter().any(Pane::is_scrubbing)
    }

    /// Ends a scrub and puts everything back.
    pub(crate) fn cancel(editor: &mut Editor, game: &mut Game) {
        let mut panes = std::mem::take(&mut editor.inspector.panes);
        panes.iter_mut().for_each(|pane| pane.cancel(editor, game));
        editor.inspector.panes = panes;
    }

    /// Follows the dock in each frame, whether or not any inspector was in sight.
    pub(crate) fn end_frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
        if editor.inspector.follow_locks(game) {
            ui.request_frame();
        }
        if let Some(key) = editor.inspector.wanted.take() {
            let scene = game.scene();
            if let Some(active) = editor.selection.active().and_then(|it| scene.get(it)) {
                let others = components::cards_of(active, scene).map(|card| card.kind);
                let others = others.chain([identity::KEY, transform::KEY]);
                for other in others.map(str::to_owned).collect::<Vec<_>>() {
                    rows::Fold::StartsOpen.set_open(&mut game.preferences, &other, other == key);
                }
            }
            let inspector = &mut editor.inspector;
            let follows = |pane: &Pane| pane.was_seen && pane.locked.is_none();
            if inspector.panes.iter().any(follows) {
                let following = inspector.panes.iter_mut().filter(|pane| follows(pane));
                following.for_each(|pane| pane.reveal(&key));
            } else if inspector.pane(FIRST).locked.is_none() {
                inspector.pane(FIRST).reveal(&key);
                editor.to_raise = Some(FIRST);
            }
            ui.request_frame();
        }
        let mut panes = std::mem::take(&mut editor.inspector.panes);
        for pane in &mut panes {
            pane.is_in_sight = std::mem::take(&mut pane.was_seen);
            if !pane.is_in_sight {
                pane.cancel(editor, game);
            }
        }
        editor.inspector.panes = panes;
    }

    fn show(ui: &mut Ui, area: Rect, window: &str, editor: &mut Editor, game: &mut Game) {
        // Its rows are lent the whole editor, so the pane steps out of it meanwhile.
        let index = editor.inspector.index_of(window);
        let mut pane = editor.inspector.panes.swap_remove(index);
        pane.show(ui, area, editor, game);
        editor.inspector.panes.push(pane);
    }

    fn pane(&mut self, window: &str) -> &mut Pane {
        let index = self.index_of(window);
        &mut self.panes[index]
    }

    fn index_of(&mut self, window: &str) -> usize {
        let known = self.panes.iter().position(|pane| pane.window == window);
        known.unwrap_or_else(|| {
            self.panes.push(Pane::new(window));
            self.panes.len() - 1
        })
    }
}
