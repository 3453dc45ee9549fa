//! How a graph looks, and what it says to a screen reader.

use super::pointer::swept;
use super::routes::Route;
use super::state::Gesture;
use super::{Graph, GraphItem, GraphState};
use crate::{Align, Color, Node, Painter, Plate, Rect, Role, Sense, Style, TextStyle, Ui, Vec2};

/// The least room between two lines of the grid, in logical pixels.
const LEAST_CELL: f32 = 12.0;
const ARROWHEAD: f32 = 6.0;
const PORT: f32 = 5.0;
/// Smaller text is left out.
const LEAST_TEXT: f32 = 6.0;

#[derive(PartialEq)]
struct NodeLook {
    color: Option<Color>,
    progress: Option<f32>,
    zoom: f32,
    is_selected: bool,
    is_hot: bool,
    /// How many of its two lines of text are drawn.
    lines: usize,
}

impl Graph<'_> {
    pub(super) fn describe(&self, canvas: &mut Node, under: Option<GraphItem>) {
        let (state, response) = (&*self.state, canvas.response());
        match state.selection.len() {
            0 => canvas.set_value(""),
            count => canvas.set_value(format_args!("{count} selected")),
        }
        let pointer = canvas.input().pointer().map(|it| state.to_graph(it));
        canvas.draw(|painter| {
            grid(painter, state);
            self.edges(painter, under);
            self.new_edge(painter, pointer);
            if response.focus_visible() {
                painter.focus_ring(painter.rect(), 0.0);
            }
        });
        self.arrowheads(canvas);
        let hot = match state.gesture {
            Gesture::Connecting { target, .. } => target.map(GraphItem::Node),
            _ => under,
        };
        (0..state.places.len()).for_each(|index| self.node(canvas, index, hot));
        if let (Gesture::Sweeping, Some(pointer)) = (state.gesture, pointer) {
            let (accent, rect) = (canvas.theme().accent, swept(state.point, pointer));
            let plate = Plate::new(accent.with_alpha(0.04)).border(accent);
            canvas.panel(Style::new().at(state.shown(rect)), plate, |_| {});
        }
    }

    fn edges(&self, painter: &mut Painter, under: Option<GraphItem>) {
        let (state, theme) = (&*self.state, painter.theme());
        for (index, route) in state.routes.iter() {
            if !is_in_sight(state, route.bounds().expand(ARROWHEAD)) {
                continue;
            }
            let (edge, item) = (self.source.edge(index), GraphItem::Edge(index));
            let color = match edge.color {
                _ if state.is_selected(item) => theme.accent,
                _ if under == Some(item) => theme.bright,
                color => color.unwrap_or(theme.dim),
            };
            arrow(painter, state, route, color);
            if let Some(along) = edge.progress {
                let dot = state.to_window(route.at(along.clamp(0.0, 1.0)));
                painter.circle(dot, (4.0 * state.zoom).max(2.0), theme.bright);
            }
        }
    }

    fn new_edge(&self, painter: &mut Painter, pointer: Option<Vec2>) {
        let state = &*self.state;
        let Gesture::Connecting { from, target, .. } = state.gesture else {
            return;
        };
        let start = state.places[from];
        let route = match target {
            Some(to) if to == from => Route::around(start, 0),
            Some(to) => Route::between(start, state.places[to], 0.0),
            None => Route::Straight(start, pointer.unwrap_or(start)),
        };
        let color = painter.theme().accent;
        arrow(painter, state, route, color);
    }

    /// Each edge is drawn by the canvas, and named by a node of its own where its arrowhead is.
    fn arrowheads(&self, ui: &mut Ui) {
        let state = &*self.state;
        for (index, route) in state.routes.iter() {
            let head = Rect::from_center_size(route.at(0.5), Vec2::splat(2.0 * ARROWHEAD));
            if is_in_sight(state, head) {
                let (edge, item) = (self.source.edge(index), GraphItem::Edge(index));
                let [from, to] = [edge.from, edge.to].map(|end| self.source.node(end).title);
                let (role, style) = (
                    Role::Custom("graphEdge"),
                    Style::new().at(state.shown(head)),
                );
                let mut node = ui.keyed(item).node(role, style, Sense::NONE);
                node.set_label(format_args!("{from} to {to}"));
                node.set_value(spoken(state.is_selected(item)));
            }
        }
    }

    fn node(&self, ui: &mut Ui, index: usize, hot: Option<GraphItem>) {
        let (state, item) = (&*self.state, GraphItem::Node(index));
        if !is_in_sight(state, state.plate(index)) {
            return;
        }
        let (shown, zoom) = (self.source.node(index), state.zoom);
        // Whole sizes, so that zooming does not fill the atlas.
        let sized = |style: TextStyle| TextStyle::new((style.size * zoom).round(), style.face);
        let fonts = [ui.theme().strong, ui.theme().small].map(sized);
        let style = Style::new().at(state.shown(state.plate(index)));
        let mut node = (ui.keyed(item)).node(Role::Custom("graphNode"), style, Sense::NONE);
        let mut lines = 0;
        for (text, font) in [shown.title, shown.detail].into_iter().zip(fonts) {
            if font.size >= LEAST_TEXT && !text.is_empty() {
                lines = node.text(text, font) + 1;
            }
        }
        let look = NodeLook {
            color: shown.color,
            progress: shown.progress,
            zoom,
            is_selected: state.is_selected(item),
            is_hot: hot == Some(item),
            lines,
        };
        let has_port = (look.is_hot || look.is_selected) && shown.sends && self.is_editable;
        node.set_label(shown.title);
        node.set_value(spoken(look.is_selected));
        node.paint(look, plate);
        if has_port {
            let (port, theme) = (state.to_window(state.port(index)), node.theme());
            let dot = Plate::new(theme.well).border(theme.accent).radius(PORT);
            let rect = Rect::from_center_size(port, Vec2::splat(2.0 * PORT));
            let mut port = node.node(
                Role::Custom("graphPort"),
                Style::new().at(rect),
                Sense::NONE,
            );
            port.set_label(format_args!("Connect {}", shown.title));
            port.plate(dot);
        }
    }
}

fn spoken(is_selected: bool) -> &'static str {
    if is_selected { "selected" } else { "" }
}

fn is_in_sight(state: &GraphState, rect: Rect) -> bool {
    !state.shown(rect).intersect(state.area).is_empty()
}

fn grid(painter: &mut Painter, state: &GraphState) {
    let (area, theme, hairline) = (painter.rect(), painter.theme(), painter.hairline());
    painter.fill(area, 0.0, theme.well);
    let mut cell = 20.0 * state.zoom;
    while cell < LEAST_CELL {
        cell *= 5.0;
    }
    let origin = state.to_window(Vec2::ZERO);
    for (cell, strength) in [(cell, 0.15), (5.0 * cell, 0.45)] {
        let color = theme.well.mix(theme.line, strength);
        let first = (origin - area.min).rem_euclid(Vec2::splat(cell));
        for (axis, across) in [(0, Vec2::X), (1, Vec2::Y)] {
            let mut size = area.size();
            size[axis] = hairline;
            for line in 0..=(area.size()[axis] / cell) as u32 {
                let start = area.min + across * (first[axis] + line as f32 * cell);
                painter.fill(Rect::from_min_size(start, size), 0.0, color);
            }
        }
    }
}

fn arrow(painter: &mut Painter, state: &GraphState, route: Route, color: Color) {
    let (width, at) = ((1.5 * state.zoom).max(1.0), |it| {
        state.to_window(route.at(it))
    });
    match route {
        Route::Straight(..) => painter.line(at(0.0), at(1.0), width, color),
        Route::Arch(..) => {
            let points: [Vec2; 17] = std::array::from_fn(|step| at(step as f32 / 16.0));
            painter.polyline(&points, width, color);
        }
    }
    let (middle, ahead) = (at(0.5), route.heading() * (ARROWHEAD * state.zoom).max(3.0));
    let (back, aside) = (middle - ahead * 0.8, ahead.perp() * 0.85);
    painter.polygon(&[middle + ahead, back + aside, back - aside], color);
}

fn plate(painter: &mut Painter, look: &NodeLook) {
    let (rect, theme, zoom) = (painter.rect(), painter.theme(), look.zoom);
    let radius = theme.card_radius * zoom;
    let plain = match look.is_hot {
        true => theme.control_hover,
        false => theme.control,
    };
    painter.fill(
        rect,
        radius,
        look.color.map_or(plain, |it| plain.mix(it, 0.16)),
    );
    match look.is_selected {
        true => painter.border(rect, radius, 2.0, theme.accent),
        false => painter.border(rect, radius, 1.0, look.color.unwrap_or(theme.faint)),
    }
    let mut inside = rect.inset((8.0 * zoom, 4.0 * zoom));
    let mut bar = inside.cut_bottom(3.0 * zoom);
    if let Some(progress) = look.progress {
        painter.fill(bar, zoom, theme.well);
        let done = bar.cut_left(bar.width() * progress.clamp(0.0, 1.0));
        painter.fill(done, zoom, theme.accent);
    }
    if look.lines == 1 {
        inside = inside.translate(Vec2::Y * 1.5 * zoom);
    }
    let height = inside.height() / look.lines.max(1) as f32;
    for (slot, color) in [theme.bright, theme.ink].into_iter().enumerate() {
        if slot < look.lines {
            painter.text(slot, inside.cut_top(height), Align::Center, color);
        }
    }
}
