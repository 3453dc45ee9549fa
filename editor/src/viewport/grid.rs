//! When the game view shows a grid.

use dh_engine::{Game, Preference, preferences};
use dh_geometry::Projection;
use dh_render::Grid;
use halcyon::{Chord, Key};

use crate::actions::view::flip;
use crate::actions::{Action, Obstacle};
use crate::features::Feature;

preferences! {
    const PREFERENCES;
    /// Whether a perspective view shows the ground grid. An orthographic view always has a grid.
    SHOWN: bool = Preference::switch("client.editor.grid", false);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &[&GRID],
    ..Feature::EMPTY
};

pub(crate) const GRID: Action = Action {
    verb: "editor.grid",
    label: "Grid",
    help: "Shows or hides the ground grid.",
    shortcuts: &[Chord::ctrl(Key::G)],
    checked: Some(|_, game| is_wanted(game)),
    obstacle: |_, game| {
        is_orthographic(game).then_some(Obstacle::Idle("An orthographic view always has its grid"))
    },
    run: |_, game| flip(game, &SHOWN),
    ..Action::PLAIN
};

/// Gives the picture the grid that suits its camera, or none.
pub(crate) fn update(game: &mut Game, clean: bool) {
    game.view.grid = (!clean && is_wanted(game)).then(|| Grid::for_camera(&game.view.camera));
}

fn is_wanted(game: &Game) -> bool {
    is_orthographic(game) || game.preferences.on(&SHOWN)
}

fn is_orthographic(game: &Game) -> bool {
    matches!(game.view.camera.projection, Projection::Orthographic { .. })
}
