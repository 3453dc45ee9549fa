//! A plate that describes the widget on which the pointer rests.

use crate::{Align, Id, Layer, Plate, Rect, Response, Role, Sense, Side, Style, Text, Ui, Vec2};

/// A widget taller than this gets its plate at the pointer instead of under itself.
const TALLEST_ANCHOR: f32 = 64.0;
const PADDING: f32 = 8.0;

/// The one widget in the window that the pointer is resting on.
#[derive(Default)]
struct Dwell {
    widget: Option<Id>,
    since: f64,
    frame: u64,
    /// A press puts the plate away until the pointer leaves.
    dismissed: bool,
    readout_width: f32,
}

impl Response {
    /// Shows `text` on a plate once the pointer has rested on the widget.
    #[inline]
    pub fn tooltip(self, ui: &mut Ui, text: impl Text) -> Self {
        if self.contains_pointer() && has_dwelt(ui, self.id) {
            let anchor = match ui.input().pointer() {
                Some(pointer) if self.rect.height() > TALLEST_ANCHOR => {
                    Rect::from_min_size(pointer, Vec2::splat(16.0))
                }
                _ => self.rect,
            };
            show_plate(ui, anchor, Side::Below, text);
        }
        self
    }
}

fn has_dwelt(ui: &mut Ui, widget: Id) -> bool {
    let (now, frame) = (ui.time(), ui.frame_number());
    let input = ui.input();
    // A finger cannot hover, so its contact stands for the whole dwell.
    let rests = input.finger_rests();
    let is_pressing = input.is_touch() || input.any_button_down() || input.any_button_pressed();
    let is_busy = is_pressing && !rests || !ui.keys_reach_here();
    let dwell_seconds = if rests {
        0.0
    } else {
        f64::from(ui.theme().tooltip_seconds)
    };
    let dwell = ui.memory::<Dwell>(Id::new("tooltip"));
    // Of nested widgets, the inner asks first.
    if dwell.frame == frame {
        return false;
    }
    if dwell.widget != Some(widget) || dwell.frame + 1 != frame {
        *dwell = Dwell {
            widget: Some(widget),
            since: now,
            ..Dwell::default()
        };
    }
    dwell.frame = frame;
    dwell.dismissed |= is_busy;
    if dwell.dismissed {
        return false;
    }
    let remaining = dwell.since + dwell_seconds - now;
    if remaining > 0.0 {
        ui.request_frame_after(remaining);
    }
    remaining <= 0.0
}

/// Shows the plate at once, centred above a point that follows the pointer.
pub(super) fn show_readout(ui: &mut Ui, point: Vec2, text: impl Text) {
    let frame = ui.frame_number();
    let dwell = ui.memory::<Dwell>(Id::new("tooltip"));
    // There is one plate, and a description of something around the caller does not get it.
    if std::mem::replace(&mut dwell.frame, frame) == frame {
        return;
    }
    dwell.widget = None;
    let corner = point - Vec2::new(dwell.readout_width / 2.0, 8.0);
    let anchor = Rect::from_min_size(corner, Vec2::Y * 24.0);
    let width = show_plate(ui, anchor, Side::Above, text);
    ui.memory::<Dwell>(Id::new("tooltip")).readout_width = width;
}

/// Returns the width of the plate, were its words on one line.
fn show_plate(ui: &mut Ui, anchor: Rect, side: Side, text: impl Text) -> f32 {
    let theme = ui.theme();
    let font = theme.tooltip_text;
    let anchor = Rect::from_min_max(anchor.min - Vec2::Y * 4.0, anchor.max + Vec2::Y * 4.0);
    let style = Style::new()
        .padding((PADDING, 5.0))
        .max_width(theme.tooltip_width)
        .beside(anchor, side);
    let mut node = ui.identified(Id::new("tooltip")).layer_node(
        Layer::Tooltip,
        Role::Tooltip,
        style,
        Sense::NONE,
    );
    node.wrapped_text(text, font);
    node.paint((), |painter, ()| {
        let theme = painter.theme();
        let fill = theme
            .popup
            .with_alpha(theme.popup.alpha * theme.tooltip_opacity);
        let plate = Plate::new(fill)
            .border(theme.control_hover)
            .radius(theme.radius)
            .shadow(6.0);
        painter.plate(painter.rect(), plate);
        painter.text(0, painter.content(), Align::Start, theme.ink);
    });
    node.text_size(0).x + 2.0 * PADDING
}
