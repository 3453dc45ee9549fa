//! The options plate in the view's corner: a mode's sub-tools, rows, buttons and hint.

use std::fmt;

use dh_engine::{Game, readouts};
use glam::Vec2;
use halcyon::{
    Align, Button, Chord, Edges, IconButton, Key, Label, Plate, Role, ScrollArea, Sense, Style, Ui,
    icons,
};

use super::input::DIGITS;
use super::lifecycle::{choose, lend};
use super::{Mode, leave};
use crate::actions::{Action, Obstacle};
use crate::editor::Editor;

pub(super) const WIDTH: f32 = 264.0;
/// The width of a row's name. At the default split, the Inspector's rows have the same.
pub(crate) const NAME_WIDTH: f32 = 101.0;
const MARGIN: f32 = 8.0;
const HEADING_HEIGHT: f32 = 28.0;
/// The room that the Frame readout takes in the same corner.
const FRAME_READOUT: f32 = 176.0;
/// How many buttons stand side by side.
const COLUMNS: usize = 3;

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let Some(mode) = editor.tools.mode else {
        return;
    };
    let view = game.view.rect();
    let aside = f32::from(game.preferences.on(&readouts::FRAME)) * FRAME_READOUT;
    let corner = Vec2::new(MARGIN + aside, MARGIN);
    let style = (Style::column().width(WIDTH).gap(0.0)).pin(Vec2::ZERO, corner);
    let mut node = (ui.keyed(mode.name)).node(Role::Custom("toolOptions"), style, Sense::WHEEL);
    node.set_label(format_args!("{} options", mode.action.label));
    let theme = node.theme();
    let look = Plate::new(theme.card).radius(theme.card_radius);
    node.plate(look.border(theme.line).shadow(12.0));
    heading(&mut node, mode, editor, game);
    let room = (view.height() - HEADING_HEIGHT - 2.0 * MARGIN).max(0.0);
    let body = Style::column().max_height(room).gap(6.0);
    let body = body.padding(Edges::new(0.0, MARGIN, 0.0, MARGIN));
    ScrollArea::new().style(body).show(&mut node, |ui| {
        subtools(ui, mode, editor, game);
        let rows = Style::column().gap(0.0);
        let rows = rows.padding(Edges::new(0.0, 0.0, MARGIN, 0.0));
        let actions = ui.container(rows, |ui| {
            lend(editor, game, |tool, cx| {
                ui.scope(cx.subtool(), |ui| tool.options(ui, cx));
                tool.buttons(cx)
            })
        });
        buttons(ui, actions.unwrap_or_default(), editor, game);
        lend(editor, game, |tool, cx| {
            let hint = fmt::from_fn(|out| tool.hint(cx, out));
            ui.container(Style::column().padding((10.0, 0.0)), |ui| {
                ui.add(Label::new(format_args!("{hint}")).dim().wrap());
            });
        });
    });
}

fn heading(ui: &mut Ui, mode: &Mode, editor: &mut Editor, game: &mut Game) {
    let theme = ui.theme();
    let (accent, size, radius) = (theme.accent, theme.icon_size, theme.card_radius - 1.0);
    let plate = Plate::new(theme.heading).radius([radius, radius, 0.0, 0.0]);
    let style = Style::row().height(HEADING_HEIGHT).gap(6.0);
    let style = (style.margin(Edges::new(1.0, 1.0, 1.0, 0.0)))
        .padding(Edges::new(9.0, 0.0, 4.0, 0.0))
        .align(Align::Center);
    ui.panel(style, plate, |ui| {
        ui.icon_with(mode.icon, size, accent);
        ui.add(Label::new(mode.action.label).bold());
        ui.spacer();
        let close = IconButton::new(icons::X, "Leave the tool").shortcut(Chord::new(Key::Escape));
        if ui.add(close).clicked() {
            leave(editor, game);
            ui.request_frame();
        }
    });
}

fn subtools(ui: &mut Ui, mode: &Mode, editor: &mut Editor, game: &mut Game) {
    if mode.subtools.len() < 2 {
        return;
    }
    grid(ui, mode.subtools.len(), |ui, index| {
        let subtool = &mode.subtools[index];
        let button = Button::new(subtool.label).icon(subtool.icon).wide();
        let button = ui.add(button.selected(index == editor.tools.subtool));
        if let Some(key) = DIGITS.get(index) {
            button.tooltip(ui, format_args!("{} ({})", subtool.label, key.name()));
        }
        if button.clicked() {
            choose(editor, game, index);
            ui.request_frame();
        }
    });
}

fn buttons(ui: &mut Ui, actions: &[&Action], editor: &mut Editor, game: &mut Game) {
    if actions.is_empty() {
        return;
    }
    grid(ui, actions.len(), |ui, index| {
        let action = actions[index];
        let dead = (action.obstacle)(editor, game).map(Obstacle::reason);
        let mut button = Button::new(action.label).wide().enabled(dead.is_none());
        if let Some(checked) = action.checked {
            button = button.selected(checked(editor, game));
        }
        let hint = action.hint(&game.preferences);
        let tooltip = format_args!("{}{hint}", dead.unwrap_or(action.help));
        if ui.add(button).tooltip(ui, tooltip).clicked() {
            action.invoke(editor, game);
            ui.request_frame();
        }
    });
}

/// Lays out wide cells in rows that are as even as they can be.
#[track_caller]
fn grid(ui: &mut Ui, count: usize, mut cell: impl FnMut(&mut Ui, usize)) {
    let columns = count.div_ceil(count.div_ceil(COLUMNS));
    ui.container(Style::column().gap(3.0).padding((MARGIN, 0.0)), |ui| {
        for first in (0..count).step_by(columns) {
            ui.container(Style::row().gap(3.0), |ui| {
                (first..count.min(first + columns)).for_each(|index| cell(ui, index));
            });
        }
    });
}
