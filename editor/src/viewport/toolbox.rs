//! The strip over the game view that chooses the manipulator, its axes and its snapping.

use dh_engine::Game;
use halcyon::{Icon, IconButton, Plate, Rect, Style, Ui, icons};

use super::manipulators::{self, Mode};
use crate::actions::{Action, file, view};

pub(crate) const HEIGHT: f32 = 32.0;

const MODES: [(Mode, Icon, &Action); 4] = [
    (Mode::Move, icons::ARROWS_OUT_CARDINAL, &view::MOVE),
    (Mode::Rotate, icons::ARROW_CLOCKWISE, &view::ROTATE),
    (Mode::Scale, icons::ARROWS_OUT_SIMPLE, &view::SCALE),
    (Mode::ViewOnly, icons::EYE, &view::VIEW_ONLY),
];

/// Returns the action whose button was pressed.
pub(crate) fn show(
    ui: &mut Ui,
    rect: Rect,
    mode: Mode,
    game: &mut Game,
) -> Option<&'static Action> {
    let style = Style::row().at(rect).padding((8.0, 0.0)).gap(3.0).clip();
    ui.panel(style, Plate::new(ui.theme().card), |ui| {
        let mut pressed = None;
        for (choice, icon, action) in MODES {
            pressed = pressed.or(button(ui, icon, action, choice == mode));
        }
        ui.space(8.0);
        let mut local = manipulators::is_local(&game.preferences);
        let space = ui.segmented(&mut local, &[(false, "Global"), (true, "Local")]);
        if space.tooltip(ui, "Handle space (X)").changed() {
            pressed = Some(&view::HANDLE_SPACE);
        }
        ui.space(8.0);
        manipulators::controls(ui, game, mode);
        ui.space(8.0);
        super::gizmos::button(ui, game);
        ui.spacer();
        pressed.or(button(ui, icons::PLAY, &file::LEAVE, false))
    })
}

fn button(ui: &mut Ui, icon: Icon, action: &'static Action, lit: bool) -> Option<&'static Action> {
    let response = ui
        .keyed(action.verb)
        .add(IconButton::new(icon, action.label).selected(lit));
    let tooltip = format_args!("{} ({})", action.label, action.shortcuts[0]);
    response.tooltip(ui, tooltip).clicked().then_some(action)
}
