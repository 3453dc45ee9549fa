//! The game view while editing: the camera, picking, the outline and the manipulators.

mod camera;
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

use dh_engine::Game;
use dh_world::Handle;
use halcyon::{Response, Ui};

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

    /// Gives the pointer to the first that wants it: the camera, a handle, then the world.
    fn show(
        &mut self,
        ui: &mut Ui,
        response: Response,
        game: &mut Game,
        selection: &mut Selection,
    ) {
        let sweeping = self.picker.is_sweeping(ui);
        let targets = &mut self.picker.targets;
        targets.markers.withhold(self.clean);
        let place_under = |pointer| targets.place_under(game, &self.hiding, pointer);
        let navigating = !self.manipulator.is_held()
            && !sweeping
            && self.navigation.update(ui, &response, game, place_under);
        game.view.camera = self.navigation.camera.camera();
        let on_a_handle = self.manipulator.update(
            ui,
            &response,
            game,
            selection,
            &self.hiding,
            !navigating && !sweeping && !self.clean,
        );
        let free = !navigating && !on_a_handle && self.manipulator.mode != Mode::ViewOnly;
        self.hovered = (self.picker).update(ui, (&response, free), game, &self.hiding, selection);
        if free && response.clicked() {
            self.manipulator.clicked = selection
                .active()
                .and_then(|active| Some((active, self.picker.point_on(active, game)?)));
        }
        self.picker.draw_rectangle(ui, game);
        if self.clean {
            return;
        }
        let hidden = |handle| self.hiding.is_hidden(handle);
        let shown = self.picker.previewing(ui, selection);
        self.picker.targets.markers.sweeping = self.picker.is_sweeping(ui);
        self.wires.draw(ui, game, &shown, &hidden);
        (self.picker.targets.markers).draw(ui, game, &shown, self.hovered, &hidden);
        crate::reflections::balls::show(game, self.picker.targets.markers.drawn());
        markers::colleagues::draw(ui, game);
        self.manipulator.draw(ui, game, selection);
        self.picker.draw_name(ui, game, self.hovered);
        if self.manipulator.mode != Mode::ViewOnly && !self.manipulator.is_held() {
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
