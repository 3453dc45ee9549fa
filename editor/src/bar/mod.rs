//! The bar: the menus, the map's name with its unsaved and stale marks, and the selection readout.

mod name;
mod readout;

use dh_engine::Game;
use halcyon::{Align, BarCloseBox, BarItem, BarMenu, Role, Sense, Style, Ui};

use crate::actions::{Action, edit, file, view};
use crate::editor::Editor;
use crate::exits::{self, Exit};
use crate::features::{Feature, Phase};
use crate::viewport::navigation::{bookmarks, views};
use crate::viewport::{pane, tools};
use crate::{maps, tabs};
pub(crate) use name::{Bar, unsaved_badge, window_title};

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[name::PREFERENCES],
    frame: &[(Phase::End, |ui, _, game| window_title(ui, game))],
    ..Feature::EMPTY
};

/// The rows that the File menu and the map name's menu share.
const MAP_ROWS: &[&Action] = &[&file::SAVE, &file::SAVE_COPY, &file::DISCARD, &file::BUILD];

/// Each menu's groups of rows, with a rule between each two. The first heading names the mode.
pub(crate) const MENUS: &[(&str, &[&[&Action]])] = &[
    (
        "DH.Editor",
        &[
            &[&file::PAUSE, &file::LEAVE],
            &[
                &crate::options::OPTIONS,
                &crate::options::SHORTCUTS,
                &crate::palette::OPEN,
            ],
        ],
    ),
    (
        "File",
        &[
            &[&maps::NEW, &maps::OPEN, &maps::RECENT],
            MAP_ROWS,
            &[&tabs::SAVE_ALL, &tabs::CLOSE, &tabs::NEXT, &tabs::PREVIOUS],
            crate::network::ROWS,
            &[&file::QUIT],
        ],
    ),
    (
        "Edit",
        &[
            &[&edit::UNDO, &edit::REDO, &crate::history::SHOW],
            crate::editing::MAKING_ROWS,
            &[
                &edit::SELECT_ALL,
                &edit::SELECT_DISABLED,
                &edit::SELECT_INVISIBLE,
                &edit::DESELECT_ALL,
                &edit::INVERT_SELECTION,
            ],
            crate::editing::FILING_ROWS,
            crate::prefabs::ROWS,
            crate::editing::SWITCH_ROWS,
            &[&edit::DELETE],
        ],
    ),
    ("Add", crate::adding::MENU),
    (
        "Map",
        &[
            &[&maps::SETTINGS, &crate::lighting::OPEN],
            &[&maps::CAPTURE],
            crate::reflections::ROWS,
        ],
    ),
    (tools::HEADING, tools::MENU),
    (
        "View",
        &[
            &[
                &view::HIERARCHY,
                &view::INSPECTOR,
                &crate::assets::browser::TOGGLE,
                &crate::console::TOGGLE,
                &crate::animator::OPEN,
                &view::TOOLS,
                &crate::panels::LISTED,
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
                &crate::water::SHOW_MENU,
            ],
            &[
                &view::FRAME,
                &crate::options::SCALE_MENU,
                &view::RESET_LAYOUT,
            ],
        ],
    ),
    ("Player", crate::body::MENU),
    (
        "Help",
        &[&[&crate::exits::resume::RESUME, &crate::diagnostics::EXPORT]],
    ),
];

/// The narrowest windows that have room for how the source stands in words, for the selection, for
/// Clear and the marks, and for every menu's heading.
const WORDS_FROM: f32 = 1275.0;
const READOUTS_FROM: f32 = 1020.0;
const BUTTONS_FROM: f32 = 800.0;
const HEADINGS_FROM: f32 = 625.0;

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let width = ui.window_rect().width();
    ui.bar(|ui| {
        editor.bar.wash(ui, game);
        // Two equal halves keep the name in the middle of the window. Where one cannot hold what
        // it must, the name gives way.
        let half = Style::row().grow(1.0).gap(0.0).align(Align::Stretch);
        let half = half.align_self(Align::Stretch);
        let floors = editor.bar.floors;
        let left = ui.container(half.min_width(floors.0), |ui| {
            measured(ui, |ui| menus(ui, editor, game))
        });
        let name = name::show(ui, game, editor.building.is_stale());
        let opens = name.clicked() || name.context_clicked();
        let menu = name.menu_at_pointer(ui, opens, |ui| {
            rows(ui, &[MAP_ROWS, maps::COPY_ROWS], editor, game);
        });
        if menu.is_none() {
            name.tooltip(ui, game.scene().barcode().as_str());
        }
        let right = ui.container(half.min_width(floors.1), |ui| {
            let source = measured(ui, |ui| readout::source(ui, editor, game));
            let floor = if width >= READOUTS_FROM {
                readout::show(ui, editor, game)
            } else {
                ui.spacer();
                0.0
            };
            source + floor + measured(ui, |ui| corner(ui, editor, game))
        });
        if std::mem::replace(&mut editor.bar.floors, (left, right)) != (left, right) {
            ui.request_frame();
        }
    });
}

/// Shows items side by side at their own widths, and returns how wide they last were.
#[track_caller]
fn measured(ui: &mut Ui, items: impl FnOnce(&mut Ui)) -> f32 {
    let style = Style::row().gap(0.0).align(Align::Stretch);
    let mut node = ui.node(Role::Group, style, Sense::NONE);
    items(&mut node);
    node.response().rect.width()
}

fn menus(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    let ((mode, own), others) = (MENUS[0], &MENUS[1..]);
    let is_folded = ui.window_rect().width() < HEADINGS_FROM;
    let first = BarMenu::new(mode).color(ui.theme().accent).bold();
    first.show(ui, |ui| {
        if is_folded {
            for (heading, groups) in others {
                ui.submenu(*heading, |ui| rows(ui, groups, editor, game));
            }
            ui.separator();
        }
        rows(ui, own, editor, game);
    });
    for (heading, groups) in others.iter().filter(|_| !is_folded) {
        ui.menu(*heading, |ui| rows(ui, groups, editor, game));
    }
}

fn corner(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    crate::room::list::show(ui, editor, game);
    if ui.window_rect().width() >= BUTTONS_FROM {
        let has_selection = !editor.selection.is_empty() || editor.selection.is_root();
        let clear = BarItem::new("Clear").enabled(has_selection);
        if ui.add(clear).clicked() {
            edit::DESELECT_ALL.invoke(editor, game);
        }
        crate::console::badge(ui, editor, game);
    }
    let close = ui.add(BarCloseBox::new());
    if close.tooltip(ui, "Close the editor").clicked() {
        exits::request(editor, Exit::Shut);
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
