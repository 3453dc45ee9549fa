//! The game view while editing: the camera, picking, the outline, the manipulators and the tools.

pub(crate) mod camera;
mod chip;
pub(crate) mod debug_views;
mod gizmos;
pub(crate) mod grid;
pub(crate) mod hiding;
pub(crate) mod manipulators;
pub(crate) mod markers;
pub(crate) mod navigation;
mod outline;
pub(crate) mod pane;
pub(crate) mod picking;
pub(crate) mod toolbox;
pub(crate) mod tools;

use dh_engine::Game;
use dh_world::Handle;
use halcyon::{Response, Ui};

use crate::editor::Editor;
use crate::features::Feature;
use crate::lighting::Dots;
use crate::selection::Selection;
use manipulators::{Manipulator, Mode};
use navigation::Navigation;
use outline::Outline;
use picking::Picker;

/// What a stored layout calls the game view.
pub(crate) const GAME_VIEW: &str = "gameView";

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[navigation::PREFERENCES, outline::PREFERENCES],
    ..Feature::EMPTY
};

pub(crate) struct Viewport {
    pub navigation: Navigation,
    pub manipulator: Manipulator,
    pub picker: Picker,
    /// Whether the picture is shown with nothing over it, as a player would see it.
    pub clean: bool,
    pub hiding: hiding::Hiding,
    pub solids: crate::brushes::Solids,
    pub wires: crate::wiring::Diagram,
    port: crate::wiring::Port,
    /// Whether the last frame left the picture out: behind another tab, or with no room.
    covered: bool,
    outline: Outline,
    pub hovered: Option<Handle>,
}

impl Viewport {
    pub(crate) fn new(game: &Game) -> Self {
        Self {
            navigation: Navigation::new(&game.view.camera),
            manipulator: Manipulator::default(),
            picker: Picker::default(),
            clean: false,
            hiding: hiding::Hiding::default(),
            solids: Default::default(),
            wires: Default::default(),
            port: Default::default(),
            covered: false,
            outline: Outline::default(),
            hovered: None,
        }
    }

    /// Each entry starts in Move, with a camera that leaves the player's eye.
    pub(crate) fn enter(&mut self, game: &Game) {
        self.navigation = Navigation::new(&game.view.camera);
        self.manipulator.mode = Mode::Move;
        self.clean = false;
    }

    pub(crate) fn dots(&self) -> &Dots {
        &self.picker.targets.markers.dots
    }

    pub(crate) fn dots_mut(&mut self) -> &mut Dots {
        &mut self.picker.targets.markers.dots
    }

    /// Takes the camera on from the body's eye.
    pub(crate) fn detach(&mut self, game: &Game) {
        self.navigation.camera = camera::FreeCamera::detached_from(&game.view.camera);
    }

    /// Draws what lies under a tool's own drawing.
    fn draw_markers(&mut self, ui: &mut Ui, game: &mut Game, selection: &Selection) {
        let hidden = |handle| self.hiding.is_hidden(handle);
        let shown = self.picker.previewing(ui, selection);
        self.picker.targets.markers.sweeping = self.picker.is_sweeping(ui);
        let eye = (self.manipulator.point).place_of(&crate::rigs::VIEW_POSITION, game.scene());
        self.picker.targets.markers.mark_eye(eye);
        self.wires.draw(ui, game, &shown, &hidden);
        (self.picker.targets.markers).draw(ui, game, &shown, self.hovered, &hidden);
        crate::reflections::balls::show(game, self.picker.targets.markers.drawn());
        markers::colleagues::draw(ui, game);
    }

    /// Draws what lies over it.
    fn draw_controls(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        selection: &Selection,
        handles: bool,
    ) {
        if handles {
            self.manipulator.draw(ui, game, selection);
        }
        self.picker.draw_name(ui, game, self.hovered);
        if handles && self.manipulator.mode != Mode::ViewOnly && !self.manipulator.is_held() {
            let sight = (&mut self.picker.targets, &self.hiding);
            self.hovered = (self.port.show(ui, game, selection, sight)).or(self.hovered);
        }
        self.hiding.chip(ui, game);
        debug_views::chip(ui, game);
        self.navigation.draw_speed(ui, game);
        self.navigation.show_orientation(ui, game);
    }

    /// Markers and wires over plain play, if they are asked for.
    pub(crate) fn draw_in_play(&mut self, ui: &mut Ui, game: &Game) {
        (self.wires).draw_in_play(ui, game, &mut self.picker.targets.markers);
    }

    /// Tells the picture what wears an outline. A hovered Hierarchy row wins over the world.
    pub(crate) fn outline(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        selection: &Selection,
        row: Option<Handle>,
    ) {
        self.picker.targets.markers.hover_row(ui, row);
        let hovered = row.or(self.hovered.take());
        if self.clean || game.is_possessing() {
            self.outline
                .update(game, &Selection::default(), None, ui.scale());
        } else {
            let shown = self.picker.previewing(ui, selection);
            self.outline.update(game, &shown, hovered, ui.scale());
        }
    }
}

/// Gives the pointer to the first that wants it: the camera, a handle, the tool, then the world.
fn show(ui: &mut Ui, view: &Response, editor: &mut Editor, game: &mut Game) {
    let (viewport, tools) = (&mut editor.viewport, &editor.tools);
    let sweeping = viewport.picker.is_sweeping(ui);
    let targets = &mut viewport.picker.targets;
    targets.markers.withhold(viewport.clean);
    let place_under = |pointer| targets.place_under(game, &viewport.hiding, pointer);
    // A mouse has other buttons to fly with in the middle of a tool's press. A finger has none.
    let is_taken = viewport.manipulator.is_held() || (tools.is_pressed() && ui.input().is_touch());
    let navigating =
        !is_taken && !sweeping && viewport.navigation.update(ui, view, game, place_under);
    game.view.camera = viewport.navigation.camera.camera();
    let free = !navigating && !sweeping && !viewport.clean;
    let on_a_handle = viewport.manipulator.update(
        ui,
        view,
        game,
        &editor.selection,
        &viewport.hiding,
        free && tools.offers_handles(),
    );
    let free = free && !on_a_handle && !viewport.picker.has_menu();
    let with_the_tool = tools::follow_pointer(ui, (view, free), editor, game);

    let (viewport, selection) = (&mut editor.viewport, &mut editor.selection);
    let looks_only = viewport.manipulator.mode == Mode::ViewOnly;
    let free = !navigating && !on_a_handle && !with_the_tool && !looks_only;
    viewport.hovered =
        (viewport.picker).update(ui, (view, free), game, &viewport.hiding, selection);
    if free && view.clicked() {
        viewport.manipulator.clicked = selection
            .active()
            .and_then(|active| Some((active, viewport.picker.point_on(active, game)?)));
    }
    viewport.picker.draw_rectangle(ui, game);
    if viewport.clean {
        return;
    }
    viewport.draw_markers(ui, game, selection);
    crate::brushes::draw_edges(ui, editor, game);
    tools::draw(ui, editor, game);
    game.show_water_debug(ui);
    let handles = editor.tools.offers_handles();
    (editor.viewport).draw_controls(ui, game, &editor.selection, handles);
    tools::show_plate(ui, editor, game);
}
