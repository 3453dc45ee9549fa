//! What the toolbox holds, and the room that it needs.

use dh_engine::Game;
use glam::Vec2;
use halcyon::{Align, Button, Icon, IconButton, Role, Sense, Style, Ui, icons};

use crate::actions::{Action, view};
use crate::editor::Editor;
use crate::faces::lock;
use crate::playing;
use crate::viewport::manipulators::{self, Mode};
use crate::viewport::{gizmos, tools};

/// The room between the plate's edges and what it holds.
pub(super) const PADDING: Vec2 = Vec2::new(8.0, 6.0);
/// The room between two groups, or two rows of them.
pub(super) const GROUP_GAP: f32 = 8.0;
const CONTROL_GAP: f32 = 2.0;
/// A row gives way to a column this long before it would cut a control.
const FLIP_SLACK: f32 = 12.0;

/// Adds a control, at its natural size, to a row of its own.
type Control = fn(&mut Ui, &mut Editor, &mut Game);

/// Each group is one question. The last stands at the far end of a row.
const GROUPS: &[&[Control]] = &[
    &[
        |ui, editor, game| mode(ui, editor, game, Mode::Move),
        |ui, editor, game| mode(ui, editor, game, Mode::Rotate),
        |ui, editor, game| mode(ui, editor, game, Mode::Scale),
        |ui, editor, game| mode(ui, editor, game, Mode::ViewOnly),
    ],
    &[
        |ui, editor, game| space(ui, editor, game, false),
        |ui, editor, game| space(ui, editor, game, true),
    ],
    &[|ui, _, game| manipulators::position_switch(ui, game)],
    &[
        |ui, editor, game| manipulators::snap_switch(ui, game, editor.viewport.manipulator.mode),
        |ui, editor, game| {
            let lit = Some(game.preferences.on(&lock::LOCK));
            button(ui, editor, game, icons::LOCK_LAMINATED, &lock::SWITCH, lit);
        },
    ],
    &[|ui, _, game| gizmos::button(ui, game)],
    &[|ui, editor, game| {
        ui.container(Style::row().gap(CONTROL_GAP), |ui| {
            tools::buttons(ui, editor, game)
        });
    }],
    &[
        playing::play_button,
        |ui, editor, game| playing::button(ui, editor, game, icons::PAUSE, &playing::PAUSE),
        |ui, editor, game| playing::button(ui, editor, game, icons::SKIP_FORWARD, &playing::STEP),
        |ui, editor, game| playing::button(ui, editor, game, icons::EJECT, &playing::EJECT),
    ],
];

/// The groups that a row keeps side by side. The others wrap.
const LEADING_GROUPS: usize = 2;

/// The plate's widths that matter, from the controls as they were last laid out.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Widths {
    /// Around the widest control.
    pub least: f32,
    /// Narrower than this, the controls stack.
    pub flip: f32,
    /// Around all the groups in one row.
    pub row: f32,
}

/// Describes every group, and measures them.
pub(super) fn show(ui: &mut Ui, stacked: bool, editor: &mut Editor, game: &mut Game) -> Widths {
    let style = if stacked {
        Style::column()
    } else {
        Style::row()
    };
    let style = style.align(Align::Center).gap(CONTROL_GAP);
    let mut widths = Widths {
        row: 2.0 * PADDING.x - GROUP_GAP,
        ..Widths::default()
    };
    for (index, group) in GROUPS.iter().enumerate() {
        if index + 1 == GROUPS.len() && !stacked {
            ui.spacer();
            widths.row += GROUP_GAP;
        }
        widths.row += GROUP_GAP - CONTROL_GAP;
        ui.keyed(index).container(style, |ui| {
            for control in *group {
                let mut cell = ui.node(Role::Group, Style::row().gap(1.0), Sense::NONE);
                let width = cell.response().rect.width().ceil();
                control(&mut cell, editor, game);
                widths.least = widths.least.max(width + 2.0 * PADDING.x);
                widths.row += width + CONTROL_GAP;
            }
        });
        if index + 1 == LEADING_GROUPS {
            widths.flip = widths.row + FLIP_SLACK;
        }
    }
    widths
}

fn mode(ui: &mut Ui, editor: &mut Editor, game: &mut Game, mode: Mode) {
    let (icon, action) = match mode {
        Mode::Move => (icons::ARROWS_OUT_CARDINAL, &view::MOVE),
        Mode::Rotate => (icons::ARROW_CLOCKWISE, &view::ROTATE),
        Mode::Scale => (icons::ARROWS_OUT_SIMPLE, &view::SCALE),
        Mode::ViewOnly => (icons::EYE, &view::VIEW_ONLY),
    };
    let lit = editor.viewport.manipulator.mode == mode && !editor.tools.hides_handles();
    button(ui, editor, game, icon, action, Some(lit));
}

fn button(
    ui: &mut Ui,
    editor: &mut Editor,
    game: &mut Game,
    icon: Icon,
    action: &Action,
    lit: Option<bool>,
) {
    let mut button = IconButton::new(icon, action.label).raised();
    if let Some(chord) = action.chord(&game.preferences) {
        button = button.shortcut(chord);
    }
    if let Some(lit) = lit {
        button = button.selected(lit);
    }
    if ui.add(button).clicked() {
        action.invoke(editor, game);
        ui.request_frame();
    }
}

fn space(ui: &mut Ui, editor: &mut Editor, game: &mut Game, local: bool) {
    let name = if local { "Local" } else { "Global" };
    let lit = manipulators::is_local(&game.preferences) == local;
    let action = &view::HANDLE_SPACE;
    let hint = action.hint(&game.preferences);
    let tooltip = format_args!("{}: {name}{hint}", action.label);
    let chip = ui.add(Button::new(name).selected(lit));
    if chip.tooltip(ui, tooltip).clicked() && !lit {
        action.invoke(editor, game);
        ui.request_frame();
    }
}
