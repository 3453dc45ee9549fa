//! The bar: the menus, the map's name with its unsaved and stale marks, and the selection readout.

mod name;

use dh_engine::Game;
use halcyon::{BarCloseBox, BarItem, BarMenu, Label, Style, Ui};

use crate::actions::{Action, edit, file, view};
use crate::editor::Editor;
use crate::features::Feature;
use crate::viewport::navigation::{bookmarks, views};
use crate::viewport::pane;
pub(crate) use name::{Bar, unsaved_badge, window_title};

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[name::PREFERENCES],
    ..Feature::EMPTY
};

/// The rows that the File menu and the map name's menu share.
const MAP_ROWS: &[&Action] = &[&file::SAVE, &file::SAVE_COPY, &file::DISCARD, &file::BUILD];

/// Each menu's groups of rows, with a rule between each two. The first heading names the mode.
const MENUS: &[(&str, &[&[&Action]])] = &[
    ("DH.Editor", &[&[&file::PAUSE, &file::LEAVE]]),
    ("File", &[MAP_ROWS, &[&file::QUIT]]),
    (
        "Edit",
        &[
            &[&edit::UNDO, &edit::REDO],
            &[
                &edit::SELECT_ALL,
                &edit::SELECT_DISABLED,
                &edit::SELECT_INVISIBLE,
                &edit::DESELECT_ALL,
                &edit::INVERT_SELECTION,
            ],
            &[&edit::DELETE],
        ],
    ),
    ("Add", crate::adding::MENU),
    (
        "View",
        &[
            &[
                &view::HIERARCHY,
                &view::INSPECTOR,
                &crate::console::TOGGLE,
                &view::TOOLS,
            ],
            &[
                &crate::viewport::picking::NAMES_ROW,
                &pane::CLEAN,
                &pane::READOUTS,
            ],
            crate::viewport::hiding::ROWS,
            &[
                &views::MENU,
                &bookmarks::RECALL_MENU,
                &bookmarks::STORE_MENU,
                &views::RESET,
            ],
            &[
                &crate::viewport::grid::GRID,
                &crate::viewport::debug_views::MENU,
            ],
            &[&view::FRAME, &view::RESET_LAYOUT],
        ],
    ),
];

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    ui.bar(|ui| {
        editor.bar.wash(ui, game);
        // Two equal halves keep the name in the middle of the window, whatever they hold.
        ui.container(
            Style::row()
                .grow(1.0)
                .gap(0.0)
                .align(halcyon::Align::Stretch),
            |ui| menus(ui, editor, game),
        );
        let name = name::show(ui, game, editor.building.is_stale());
        name.context_menu(ui, |ui| rows(ui, &[MAP_ROWS], editor, game));
        ui.container(Style::row().grow(1.0).min_width(0.0).gap(6.0), |ui| {
            editor.git.show(ui);
            if !editor.map.has_source() {
                let reason = Label::new(file::SOURCELESS).color(ui.theme().warning);
                ui.add(reason.style(Style::new().shrink()));
            }
            ui.spacer();
            readout(ui, editor, game);
            crate::console::badge(ui, editor, game);
            if ui
                .add(BarCloseBox::new())
                .tooltip(ui, "Back to the game (F2)")
                .clicked()
            {
                file::LEAVE.invoke(editor, game);
            }
        });
    });
}

fn menus(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    for (index, (heading, groups)) in MENUS.iter().enumerate() {
        let mut menu = BarMenu::new(*heading);
        if index == 0 {
            menu = menu.color(ui.theme().accent);
        }
        menu.show(ui, |ui| rows(ui, groups, editor, game));
    }
}

pub(crate) fn rows(ui: &mut Ui, groups: &[&[&Action]], editor: &mut Editor, game: &mut Game) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for action in *group {
            action.row(ui, editor, game);
        }
    }
}

fn readout(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let (faint, accent) = (ui.theme().faint, ui.theme().accent);
    let active = editor
        .selection
        .active()
        .and_then(|active| game.scene().get(active));
    if let Some(active) = active {
        ui.add(
            Label::new(format_args!(
                "{} selected",
                editor.selection.members().len()
            ))
            .color(faint),
        );
        ui.add(
            Label::new(active.name())
                .color(accent)
                .style(Style::new().shrink()),
        );
    } else {
        ui.add(Label::new("Nothing selected").color(faint));
    }
    if ui
        .add(BarItem::new("Clear").enabled(active.is_some()))
        .clicked()
    {
        edit::DESELECT_ALL.invoke(editor, game);
    }
}
