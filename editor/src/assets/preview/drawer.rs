//! The preview at the foot of a material's Inspector: a grip, a strip and the picture.

use dh_content::{Barcode, Value};
use dh_engine::{Game, Preference, Preferences, preferences};
use glam::Vec2;
use halcyon::{Align, Cursor, Edges, Id, Rect, Role, Row, Sense, Style, Ui};

use super::view::View;
use crate::editor::Editor;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether the preview drawer is unfolded.
    OPEN: bool = Preference::switch("client.editor.materialDrawerOpen", true);
    /// The height of the preview drawer's picture, in pixels.
    HEIGHT: f32 = Preference::number("client.editor.materialDrawerHeight", 180.0, FLOOR as f64, 2000.0);
    /// How many pixels past its floor the preview drawer is dragged to fold it, or back to open it. 0 never does.
    SNAP: f32 = Preference::number("client.editor.materialDrawerSnap", 40.0, 0.0, 400.0);
}

/// The shortest picture that is of use.
const FLOOR: f32 = 80.0;
const GRIP: f32 = 7.0;
const STRIP: f32 = 26.0;
/// What the drawer leaves of its column, for the header and the cards.
const LEFT_ABOVE: f32 = 120.0;
/// In a narrower drawer, the pickers need the room of its name.
const NAMED_FROM: f32 = 360.0;
/// What the strip takes with no gap between its pickers.
const GAPLESS: f32 = 275.0;

/// The drawer, as the last child of a pane's column. `hover` is a field as it would be, which is
/// shown and not sent.
pub(crate) fn drawer(
    ui: &mut Ui,
    (editor, game): (&Editor, &mut Game),
    id: Id,
    barcode: &Barcode,
    hover: Option<(&str, &Value)>,
) {
    let mut drawers = editor.assets.previews.drawers.borrow_mut();
    let view = drawers.entry(id).or_insert_with(|| View::new(barcode));
    view.seat(barcode);
    let column = ui.bounds();
    let ceiling = (column.height() - LEFT_ABOVE - GRIP - STRIP).max(FLOOR);
    let ground = ui.theme().heading;
    let style = Style::column().align_self(Align::Stretch);
    ui.identified(id.with("drawer")).panel(style, ground, |ui| {
        grip(ui, &mut game.preferences, ceiling);
        let is_open = game.preferences.on(&OPEN);
        if is_open {
            view.sitter.follow(ui, (editor, game), hover);
        } else {
            // The strip still offers the bodies that suit the material.
            view.sitter.follow_kind(game.scene().assets());
        }
        strip(ui, view, &mut game.preferences, column.width());
        if is_open {
            let height = game.preferences.number(&HEIGHT).min(ceiling);
            ui.container(Style::column().height(height), |ui| {
                view.picture(ui, &game.preferences);
            });
        }
    });
}

fn grip(ui: &mut Ui, preferences: &mut Preferences, ceiling: f32) {
    let mut node = ui.node(Role::Splitter, Style::new().height(GRIP), Sense::DRAG);
    node.set_label("Preview height");
    let response = node.response();
    let is_hot = response.hovered() || response.dragged();
    if is_hot {
        node.set_cursor(Cursor::ResizeVertical);
    }
    node.paint(is_hot, |painter, &is_hot| {
        let (rect, theme) = (painter.rect(), painter.theme());
        let edge = Rect::from_min_size(rect.min, Vec2::new(rect.width(), painter.hairline()));
        painter.fill(edge, 0.0, theme.line);
        let handle = Rect::from_center_size(rect.center() + Vec2::Y * 0.5, Vec2::new(28.0, 2.0));
        painter.fill(handle, 1.0, if is_hot { theme.accent } else { theme.faint });
    });

    let grabbed = node.state::<(bool, f32)>();
    if response.drag_started() {
        *grabbed = (preferences.on(&OPEN), preferences.number(&HEIGHT));
    }
    let (was_open, was_height) = *grabbed;
    let (is_open, height) = if response.cancelled() && was_height > 0.0 {
        (was_open, was_height)
    } else if response.dragged() {
        let start = if was_open {
            was_height.min(ceiling)
        } else {
            0.0
        };
        let (wanted, snap) = (start - response.drag_total().y, preferences.number(&SNAP));
        let is_open = match was_open {
            _ if snap == 0.0 => was_open,
            true => wanted >= FLOOR - snap,
            false => wanted > snap,
        };
        // One that is dragged shut opens again as tall as it was.
        let resized = is_open.then(|| wanted.clamp(FLOOR, ceiling).round());
        (is_open, resized.unwrap_or(was_height))
    } else {
        *grabbed = Default::default();
        return;
    };
    preferences.set(&OPEN, is_open);
    preferences.set(&HEIGHT, height);
}

fn strip(ui: &mut Ui, view: &View, preferences: &mut Preferences, width: f32) {
    let edges = Edges::new(0.0, 0.0, 8.0, 4.0);
    ui.container(Style::row().height(STRIP).padding(edges).clip(), |ui| {
        let is_open = preferences.on(&OPEN);
        ui.container(Style::column().grow(1.0).min_width(24.0), |ui| {
            let name = if width < NAMED_FROM { "" } else { "Preview" };
            let row = ui.add(Row::new(name).fold(Some(is_open)).role(Role::Heading));
            if row.toggled || row.clicked() {
                preferences.set(&OPEN, !is_open);
                ui.request_frame();
            }
        });
        view.pickers(ui, preferences, (width - GAPLESS).max(2.0));
    });
}
