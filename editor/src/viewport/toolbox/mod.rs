//! The toolbox: a bar of buttons that rides the game view, spans the editor, or floats.

mod controls;
mod placing;

use dh_engine::{Game, Preferences};
use glam::Vec2;
use halcyon::{Align, Cursor, Id, Layer, Plate, Rect, Role, Sense, Style, Ui};

use super::manipulators::Mode;
use crate::editor::Editor;
use crate::features::Feature;
use crate::panels::TOOLBOX_OPEN;
use controls::{GROUP_GAP, PADDING, Widths};
use placing::{Drag, Grip};
pub(crate) use placing::{Ground, Snap};

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[placing::PREFERENCES],
    is_busy: |editor| editor.is_open() && editor.toolbox.is_settling(),
    ..Feature::EMPTY
};

/// How far a floating bar's edge answers the pointer, outside it and inside it.
const GRIP_REACH: (f32, f32) = (5.0, 3.0);
/// How far under the editor's top a bar floats that has never floated.
const FIRST_DROP: f32 = 72.0;

/// The bar is as tall as its controls make it, so only its width is ever chosen.
#[derive(Default)]
pub(crate) struct Toolbox {
    /// Where it last floated.
    pub float: Option<Rect>,
    drag: Option<Drag>,
    widths: Widths,
    /// The height of the plate as it was last laid out, and of one with a single row.
    height: f32,
    row_height: f32,
    /// What the last frame's layout depended on.
    laid_out: Option<Inputs>,
    settling: bool,
    /// Whether this frame has shown it already.
    is_shown: bool,
}

/// While these stay, last frame's measurements hold for this one.
#[derive(Clone, Copy, PartialEq)]
struct Inputs {
    width: f32,
    stacked: bool,
    scale: f32,
    mode: Mode,
    preferences: u64,
}

impl Toolbox {
    /// Starts a frame, which may not show the bar.
    pub(crate) fn begin_frame(&mut self) {
        (self.settling, self.is_shown) = (false, false);
    }

    /// Whether the next frame may find that it has another size.
    pub(crate) fn is_settling(&self) -> bool {
        self.settling
    }

    /// The snap that a drag is offering, as the band that the bar would take.
    pub(crate) fn offered_band(&self) -> Option<Rect> {
        Some(self.drag.as_ref()?.offer?.1)
    }

    /// The height that it takes from the game view's pane.
    pub(crate) fn height_in_view(&self, preferences: &Preferences) -> f32 {
        let rides = self.snap(preferences) == Some(Snap::ViewTop);
        if rides { self.height } else { 0.0 }
    }

    /// Where it stands on this frame, if it is open. A drag lifts it.
    fn snap(&self, preferences: &Preferences) -> Option<Snap> {
        preferences.on(&TOOLBOX_OPEN).then(|| match self.drag {
            Some(_) => Snap::Float,
            None => Snap::stored(preferences),
        })
    }

    fn natural_size(&self) -> Vec2 {
        Vec2::new(self.widths.row, self.row_height)
    }
}

/// Shows the bar across the top of `room` if it is at that snap, and returns the room that is left.
pub(crate) fn across(
    ui: &mut Ui,
    mut room: Rect,
    snap: Snap,
    editor: &mut Editor,
    game: &mut Game,
) -> Rect {
    if editor.toolbox.snap(&game.preferences) == Some(snap) {
        ui.container(Style::column().at(room), |ui| {
            plate(ui, room.width(), snap, editor, game);
        });
        room.cut_top(editor.toolbox.height);
    }
    room
}

/// Shows the bar over `room` if it floats.
pub(crate) fn floating(ui: &mut Ui, room: Rect, editor: &mut Editor, game: &mut Game) {
    let toolbox = &editor.toolbox;
    // A drag that lifted it from a snap on this frame floats it from the next.
    if toolbox.is_shown || toolbox.snap(&game.preferences) != Some(Snap::Float) {
        return;
    }
    let size = toolbox.natural_size();
    let first = Vec2::new(room.center().x - size.x / 2.0, room.min.y + FIRST_DROP);
    let wanted = (toolbox.drag.as_ref().map(|drag| drag.rect))
        .or(toolbox.float)
        .unwrap_or(Rect::from_min_size(first, size));
    let rect = toolbox.fitted(wanted, room);
    let style = Style::column().at(Rect::from_min_max(rect.min, rect.max.max(room.max)));
    ui.layer(Layer::Floating, style, |ui| {
        plate(ui, rect.width(), Snap::Float, editor, game);
        grips(ui, rect, &mut editor.toolbox);
    });
}

fn plate(ui: &mut Ui, width: f32, snap: Snap, editor: &mut Editor, game: &mut Game) {
    let floats = snap == Snap::Float;
    let inputs = Inputs {
        width,
        stacked: floats && width < editor.toolbox.widths.flip,
        scale: ui.scale(),
        mode: editor.viewport.manipulator.mode,
        preferences: game.preferences.revision(),
    };
    let style = match inputs.stacked {
        true => Style::column().align(Align::Center),
        false => Style::row().wrap(),
    };
    let style = (style.width(width).gap(GROUP_GAP)).padding((PADDING.x, PADDING.y));
    // One id wherever it stands, so that the pointer keeps its hold when a drag lifts it.
    let ui = ui.identified(Id::new("toolbox"));
    let mut node = ui.node(Role::Custom("toolbar"), style, Sense::DRAG);
    node.set_label("Toolbox");
    let theme = node.theme();
    let row_height = theme.control_height + 2.0 * PADDING.y;
    let mut look = Plate::new(theme.card);
    if floats {
        look = (look.radius(theme.card_radius).border(theme.line)).shadow(16.0);
    }
    node.plate(look);
    let response = node.response();
    if response.hovered() {
        node.set_cursor(Cursor::Grab);
    }
    let widths = controls::show(&mut node, inputs.stacked, editor, game);

    let toolbox = &mut editor.toolbox;
    toolbox.is_shown = true;
    let height = response.rect.height().max(row_height);
    toolbox.settling =
        (toolbox.laid_out, toolbox.widths, toolbox.height) != (Some(inputs), widths, height);
    (toolbox.laid_out, toolbox.widths) = (Some(inputs), widths);
    (toolbox.height, toolbox.row_height) = (height, row_height);
    if response.drag_started() {
        toolbox.begin_drag(Grip::Plate, response.press_origin(), response.rect, snap);
    }
    if toolbox.settling || response.drag_started() {
        node.request_frame();
    }
}

fn grips(ui: &mut Ui, rect: Rect, toolbox: &mut Toolbox) {
    let (outside, inside) = GRIP_REACH;
    let mut rim = rect.inset((-outside, 0.0));
    let edges = [
        (Grip::Left, rim.cut_left(outside + inside)),
        (Grip::Right, rim.cut_right(outside + inside)),
    ];
    for (grip, edge) in edges {
        let role = Role::Custom("resizeGrip");
        let response = ui.node(role, Style::new().at(edge), Sense::DRAG).response();
        if response.hovered() {
            ui.set_cursor(Cursor::ResizeHorizontal);
        }
        if response.pressed() {
            toolbox.begin_drag(grip, response.press_origin(), rect, Snap::Float);
        }
    }
}
