//! The game view as a window: its toolbox, its clip, its headroom, and the switches for what it shows.

use std::time::Duration;

use dh_engine::{Game, Preference, preferences, readouts};
use glam::Vec2;
use halcyon::{Chord, Key, Rect, Style, Ui};

use super::toolbox::{self, Snap};
use super::{GAME_VIEW, picking, tools};
use crate::actions::view::flip;
use crate::actions::{Action, Obstacle};
use crate::editor::Editor;
use crate::features::Feature;
use crate::panels::Window;

preferences! {
    const PREFERENCES;
    /// Spare room in the game view's images, as a fraction of the picture. A pane that grows by less allocates nothing.
    HEADROOM: f32 = Preference::number("client.editor.gameViewHeadroom", 0.25, 0.0, 2.0);
    /// How much larger than the picture its images must be, as a fraction, before their memory is given back.
    SHRINK_SLACK: f32 = Preference::number("client.editor.gameViewShrinkSlack", 0.35, 0.0, 4.0);
    /// Seconds that the game view's images may stay too large. The picture itself never waits.
    SETTLE: f32 = Preference::number("client.editor.gameViewSettle", 0.12, 0.0, 60.0);
    /// The step, in pixels, that the size of the game view's images is rounded up to.
    QUANTUM: f32 = Preference::number("client.editor.gameViewQuantum", 8.0, 1.0, 512.0);
}

pub(crate) const TITLE: &str = "Game View";

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &[&CLEAN, &FRAME_READOUT, &POSITION_READOUT, &AXES_READOUT],
    windows: &[Window {
        name: GAME_VIEW,
        title: TITLE,
        floor: Vec2::new(160.0, 120.0),
        open: None,
        show,
    }],
    ..Feature::EMPTY
};

pub(crate) const CLEAN: Action = Action {
    verb: "editor.cleanView",
    label: "Clean View",
    help: "Shows the world with no markers, handles, outline, grid or readouts over it.",
    shortcuts: &[Chord::new(Key::G)],
    checked: Some(|editor, _| editor.viewport.clean),
    obstacle: |editor, _| {
        (editor.viewport.covered).then_some(Obstacle::Idle("The game view is out of sight."))
    },
    run: |editor, _| editor.viewport.clean ^= true,
    ..Action::PLAIN
};

pub(crate) const READOUTS: Action = Action {
    label: "Readouts",
    rows: &[&FRAME_READOUT, &POSITION_READOUT, &AXES_READOUT],
    ..Action::PLAIN
};

const FRAME_READOUT: Action = Action {
    verb: "editor.frameReadout",
    label: "Frame",
    help: "Shows or hides the frame rate, and the time that the CPU and each GPU pass take.",
    checked: Some(|_, game| game.preferences.on(&readouts::FRAME)),
    run: |_, game| flip(game, &readouts::FRAME),
    ..Action::PLAIN
};

const POSITION_READOUT: Action = Action {
    verb: "editor.positionReadout",
    label: "Position",
    help: "Shows or hides the camera's position, yaw and pitch.",
    checked: Some(|_, game| game.preferences.on(&readouts::POSITION)),
    run: |_, game| flip(game, &readouts::POSITION),
    ..Action::PLAIN
};

const AXES_READOUT: Action = Action {
    verb: "editor.axesReadout",
    label: "Axes",
    help: "Shows or hides the tripod of the world's axes.",
    checked: Some(|_, game| game.preferences.on(&readouts::AXES)),
    run: |_, game| flip(game, &readouts::AXES),
    ..Action::PLAIN
};

pub(crate) fn show(ui: &mut Ui, rect: Rect, editor: &mut Editor, game: &mut Game) {
    let rect = toolbox::across(ui, rect, Snap::ViewTop, editor, game);
    if rect.is_empty() {
        return;
    }
    follow_headroom(game);
    // The pane's own clip takes in the toolbox, which nothing of the world may reach.
    ui.container(Style::column().at(rect).clip(), |ui| {
        if game.is_possessing() {
            tools::interrupt(editor, game);
            editor.viewport.navigation.let_go();
            game.show_possessed(ui, rect);
            return editor.viewport.draw_in_play(ui, game);
        }
        let view = game.view.show(ui, rect);
        super::show(ui, &view, editor, game);
        crate::reflections::chip(ui, editor, game);
        crate::assets::drops::over_view(ui, &view, editor, game);
    });
    picking::menu::show(ui, editor, game);
    crate::playing::sign::show(ui, game);
    game.finish_picture(ui, !editor.viewport.clean);
}

/// Follows the dock's frame. A view that it did not show hears no pointer, so its drag is over.
pub(crate) fn after_dock(editor: &mut Editor, game: &mut Game) {
    editor.viewport.covered = !game.view.is_shown();
    if editor.viewport.covered {
        tools::interrupt(editor, game);
        editor.viewport.navigation.let_go();
    }
}

fn follow_headroom(game: &mut Game) {
    let (preferences, headroom) = (&game.preferences, &mut game.view.headroom);
    headroom.spare = preferences.number(&HEADROOM);
    headroom.shrink_slack = preferences.number(&SHRINK_SLACK);
    headroom.settle = Duration::from_secs_f32(preferences.number(&SETTLE));
    headroom.quantum = preferences.number(&QUANTUM) as u32;
}
