//! What the pointer does in a graph.

use super::state::Gesture;
use super::{Graph, GraphItem, GraphResponse};
use crate::{Cursor, Key, PointerButton, Rect, Response, Ui, Vec2};

/// How near the pointer must come to an edge or a port, in logical pixels.
const REACH: f32 = 8.0;
const ZOOM_PER_NOTCH: f32 = 1.12;

impl Graph<'_> {
    /// Gives the item that the pointer is on.
    pub(super) fn follow_pointer(
        &mut self,
        ui: &mut Ui,
        asked: &mut GraphResponse,
    ) -> Option<GraphItem> {
        let response = **asked;
        let is_busy = self.state.gesture != Gesture::Idle;
        let went_elsewhere = ui.input().any_button_pressed() && !response.contains_pointer();
        if is_busy && (response.cancelled() || went_elsewhere || ui.take_key(Key::Escape)) {
            if response.held() {
                ui.cancel_gesture();
            }
            self.cancel(asked);
            return None;
        }
        self.navigate(ui, response);
        if response.pressed() {
            self.press(ui, asked);
        } else if response.button(PointerButton::Secondary).clicked() {
            self.aim_menu(response, asked);
        }
        let pointer = ui.input().pointer().map(|it| self.state.to_graph(it));
        if let Some(pointer) = pointer.filter(|_| response.dragged()) {
            self.drag(ui, pointer, asked);
        }
        let pointer = pointer.filter(|_| response.contains_pointer());
        let under = pointer.and_then(|point| self.item_at(point));
        if matches!(self.state.gesture, Gesture::Connecting { .. })
            && (response.dragged() || ui.input().pointer_delta() != Vec2::ZERO)
        {
            self.aim_edge(pointer.and_then(|point| self.node_at(point)));
        }
        if !response.held() {
            self.release(ui, asked);
        }
        if pointer.is_some_and(|point| self.port_at(point).is_some()) {
            ui.set_cursor(Cursor::Crosshair);
        }
        under.filter(|_| response.hovered())
    }

    fn navigate(&mut self, ui: &mut Ui, response: Response) {
        let mut pan = response.pan();
        for button in [PointerButton::Middle, PointerButton::Secondary] {
            if response.button(button).dragged() {
                pan += response.button(button).drag_delta();
                ui.set_cursor(Cursor::Grabbing);
            }
        }
        self.state.middle -= pan / self.state.zoom;
        let factor = ZOOM_PER_NOTCH.powf(response.wheel().y) * response.zoom();
        if factor != 1.0 {
            let about = ui.input().pointer().unwrap_or(response.rect.center());
            self.state.zoom_about(about, factor);
        }
    }

    fn press(&mut self, ui: &Ui, asked: &mut GraphResponse) {
        let point = self.state.to_graph(asked.press_origin());
        self.state.point = point;
        if matches!(self.state.gesture, Gesture::Connecting { .. }) {
            self.aim_edge(self.node_at(point));
            return self.end_edge(asked);
        }
        self.state.gesture = if ui.input().modifiers().alt() {
            Gesture::Panning
        } else if let Some(from) = self.port_at(point) {
            Gesture::Connecting {
                from,
                target: None,
                is_held: true,
            }
        } else {
            let item = self.item_at(point);
            match item {
                Some(item) if extends(ui) => self.state.toggle(item),
                Some(item) if !self.state.is_selected(item) => self.state.select([item]),
                _ => {}
            }
            Gesture::Pressed(item)
        };
    }

    fn drag(&mut self, ui: &mut Ui, pointer: Vec2, asked: &mut GraphResponse) {
        let state = &mut *self.state;
        match state.gesture {
            Gesture::Pressed(Some(node @ GraphItem::Node(_))) => {
                let moves = self.is_editable && state.is_selected(node);
                state.gesture = if moves {
                    Gesture::Moving(None)
                } else {
                    Gesture::Panning
                };
            }
            Gesture::Pressed(_) => {
                state.before.clone_from(&state.selection);
                state.gesture = Gesture::Sweeping;
            }
            _ => {}
        }
        match state.gesture {
            Gesture::Panning => {
                state.middle -= asked.drag_delta() / state.zoom;
                ui.set_cursor(Cursor::Grabbing);
            }
            Gesture::Moving(last) => {
                let offset = ((pointer - state.point) / self.snap).round() * self.snap;
                if offset != state.offset() {
                    state.gesture = Gesture::Moving(Some(offset));
                    asked.moved.began = last.is_none();
                    asked.moved.change(offset);
                }
            }
            Gesture::Sweeping => self.sweep(swept(self.state.point, pointer), extends(ui)),
            _ => {}
        }
    }

    /// Selects the nodes that the rectangle touches, and the edges whose arrowheads it holds.
    fn sweep(&mut self, rect: Rect, extends: bool) {
        let state = &mut *self.state;
        state.selection.clear();
        if extends {
            state.selection.extend_from_slice(&state.before);
        }
        for index in 0..state.places.len() {
            if !state.plate(index).intersect(rect.expand(0.01)).is_empty() {
                state.selection.push(GraphItem::Node(index));
            }
        }
        let edges = state.routes.iter().filter(|it| rect.contains(it.1.at(0.5)));
        (state.selection).extend(edges.map(|(index, _)| GraphItem::Edge(index)));
        state.tidy_selection();
    }

    fn release(&mut self, ui: &Ui, asked: &mut GraphResponse) {
        match self.state.gesture {
            Gesture::Connecting { is_held: false, .. } => return,
            Gesture::Connecting { from, .. } if asked.clicked() => {
                return self.state.connect_from(from);
            }
            // The canvas was not shown when the button came up.
            _ if !asked.released() => self.cancel(asked),
            Gesture::Connecting { .. } => self.end_edge(asked),
            Gesture::Moving(Some(Vec2::ZERO)) => self.cancel(asked),
            Gesture::Moving(offset) => asked.moved.committed = offset,
            Gesture::Pressed(item) if !extends(ui) => {
                self.state.select(item);
                asked.activated = item.filter(|_| asked.double_clicked());
            }
            _ => {}
        }
        self.state.gesture = Gesture::Idle;
    }

    fn cancel(&mut self, asked: &mut GraphResponse) {
        match std::mem::take(&mut self.state.gesture) {
            Gesture::Moving(Some(_)) => {
                asked.moved.change(Vec2::ZERO);
                asked.moved.cancelled = true;
            }
            Gesture::Sweeping => self.state.selection.clone_from(&self.state.before),
            _ => {}
        }
    }

    fn aim_menu(&mut self, response: Response, asked: &mut GraphResponse) {
        self.cancel(asked);
        self.state.point = self.state.to_graph(response.press_origin());
        let item = self.item_at(self.state.point);
        if !item.is_some_and(|item| self.state.is_selected(item)) {
            self.state.select(item);
        }
    }

    /// Points the edge that is being drawn at a node, if it may end there.
    pub(super) fn aim_edge(&mut self, node: Option<usize>) {
        if let Gesture::Connecting { target, .. } = &mut self.state.gesture {
            *target = node.filter(|&node| self.source.node(node).takes);
        }
    }

    pub(super) fn end_edge(&mut self, asked: &mut GraphResponse) {
        if let Gesture::Connecting { from, target, .. } = std::mem::take(&mut self.state.gesture) {
            asked.connected = target.filter(|_| self.is_editable).map(|to| (from, to));
        }
    }

    fn node_at(&self, point: Vec2) -> Option<usize> {
        (0..self.state.places.len()).rfind(|&index| self.state.plate(index).contains(point))
    }

    fn port_at(&self, point: Vec2) -> Option<usize> {
        // Far out, the port must not be all that can be pressed of a node.
        let reach = (REACH / self.state.zoom).min(2.0 * REACH);
        let on_top = self.node_at(point).unwrap_or(0);
        (on_top..self.state.places.len()).rfind(|&index| {
            self.state.port(index).distance(point) <= reach
                && self.is_editable
                && self.source.node(index).sends
        })
    }

    fn item_at(&self, point: Vec2) -> Option<GraphItem> {
        let node = self.port_at(point).or_else(|| self.node_at(point));
        node.map(GraphItem::Node).or_else(|| {
            let edges = (self.state.routes.iter()).map(|(index, it)| (index, it.distance(point)));
            let (index, distance) = edges.min_by(|one, other| one.1.total_cmp(&other.1))?;
            (distance * self.state.zoom <= REACH).then_some(GraphItem::Edge(index))
        })
    }
}

pub(super) fn swept(from: Vec2, to: Vec2) -> Rect {
    Rect::from_min_max(from.min(to), from.max(to))
}

fn extends(ui: &Ui) -> bool {
    let modifiers = ui.input().modifiers();
    modifiers.ctrl() || modifiers.shift()
}
