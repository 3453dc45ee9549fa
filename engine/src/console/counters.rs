//! The three marks with their counts: as one badge on a bar, and as the view's filters.

use std::fmt;

use halcyon::{Align, Color, Node, Painter, Rect, Response, Role, Sense, Style, Ui};

use super::{Console, Severity};

/// Wide enough for the greatest count, so that nothing moves as they rise.
const CELL_WIDTH: f32 = 50.0;
const BADGE_INSET: f32 = 8.0;
const CEILING: usize = 999;

impl Console {
    /// Shows the counts on a bar, as one button. `lit` says that the console is up, and `inks` are
    /// for the messages, warnings and errors, once there are any.
    #[track_caller]
    pub fn badge(&self, ui: &mut Ui, lit: bool, inks: [Color; 3]) -> Response {
        let width = 3.0 * CELL_WIDTH + BADGE_INSET;
        let style = Style::new().width(width).align_self(Align::Stretch);
        let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
        let response = node.response();
        let counts = Severity::ALL.map(|severity| self.count(severity));
        let inks = Severity::ALL.map(|severity| {
            let index = severity as usize;
            describe_count(&mut node, counts[index], inks[index])
        });
        let [messages, warnings, errors] = counts.map(capped);
        node.set_label("Console counts");
        node.set_value(format_args!(
            "{messages} messages, {warnings} warnings, {errors} errors; {}",
            if lit { "open" } else { "shut" }
        ));
        let theme = node.theme();
        let fill = match (lit, response.hovered()) {
            (true, true) => theme.selection.mix(theme.accent, 0.04),
            (true, false) => theme.selection,
            (false, true) => theme.hover,
            (false, false) => Color::TRANSPARENT,
        };
        let look = (fill, inks, response.focus_visible());
        node.paint(look, |painter, &(fill, inks, ring)| {
            let mut room = painter.rect();
            painter.fill(room, 0.0, fill);
            room.cut_left(BADGE_INSET);
            for (slot, severity) in Severity::ALL.into_iter().enumerate() {
                paint_count(
                    painter,
                    room.cut_left(CELL_WIDTH),
                    severity,
                    slot,
                    inks[slot],
                );
            }
            if ring {
                painter.focus_ring(painter.rect(), 0.0);
            }
        });
        response
    }
}

/// The switch that shows or hides one severity's lines.
pub(super) fn filter(ui: &mut Ui, severity: Severity, count: usize, hidden: &mut bool) {
    let response = {
        let height = ui.theme().control_height;
        let style = Style::new().width(CELL_WIDTH + 6.0).height(height);
        let mut node = ui.node(Role::Switch, style, Sense::CLICK | Sense::FOCUS);
        let response = node.response();
        *hidden ^= response.clicked();
        let ink = severity.ink(&node);
        let ink = describe_count(&mut node, count, ink);
        node.set_label(severity.plural());
        node.set_value(if *hidden { "off" } else { "on" });
        let theme = node.theme();
        let (fill, ink) = match (*hidden, response.hovered()) {
            (false, true) => (theme.control_hover, ink),
            (false, false) => (theme.control, ink),
            (true, true) => (theme.hover, theme.faint),
            (true, false) => (Color::TRANSPARENT, theme.faint),
        };
        let look = (severity, fill, ink, response.focus_visible());
        node.paint(look, |painter, &(severity, fill, ink, ring)| {
            let (mut room, radius) = (painter.rect(), painter.theme().radius);
            painter.fill(room, radius, fill);
            if ring {
                painter.focus_ring(room, radius);
            }
            room.cut_left(5.0);
            paint_count(painter, room, severity, 0, ink);
        });
        response
    };
    let verb = if *hidden { "show" } else { "hide" };
    let tip = format_args!("{}: click to {verb} them", severity.plural());
    response.tooltip(ui, tip);
}

impl Severity {
    /// The theme's ink for its lines.
    pub(crate) fn ink(self, ui: &Ui) -> Color {
        let theme = ui.theme();
        [theme.ink, theme.warning, theme.danger][self as usize]
    }
}

/// Adds the count as the node's next text, and returns its ink.
fn describe_count(node: &mut Node, count: usize, ink: Color) -> Color {
    let (font, faint) = (node.theme().body, node.theme().faint);
    node.text(format_args!("{}", capped(count)), font);
    if count == 0 { faint } else { ink }
}

fn capped(count: usize) -> impl fmt::Display {
    let more = if count > CEILING { "+" } else { "" };
    fmt::from_fn(move |out| write!(out, "{}{more}", count.min(CEILING)))
}

fn paint_count(painter: &mut Painter, mut room: Rect, severity: Severity, slot: usize, ink: Color) {
    let size = painter.theme().icon_size;
    painter.icon(severity.icon(), room.cut_left(size).center(), size, ink);
    room.cut_left(3.0);
    painter.text(slot, room, Align::Start, ink);
}
