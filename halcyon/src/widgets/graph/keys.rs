//! What the keyboard does in a graph.

use super::state::Gesture;
use super::{Graph, GraphItem, GraphResponse};
use crate::{Chord, Key, Ui, Vec2};

const ZOOM_PER_KEY: f32 = 1.25;
const ARROWS: [(Key, Vec2); 4] = [
    (Key::Left, Vec2::NEG_X),
    (Key::Right, Vec2::X),
    (Key::Up, Vec2::NEG_Y),
    (Key::Down, Vec2::Y),
];

impl Graph<'_> {
    pub(super) fn follow_keys(&mut self, ui: &mut Ui, asked: &mut GraphResponse) {
        if asked.held() || !(asked.has_focus() || asked.hovered()) {
            return;
        }
        if ui.shortcut(Key::F) {
            self.state.frame_selection();
        }
        if ui.shortcut(Key::A) || ui.shortcut(Key::Home) {
            self.state.frame_all();
        }
        if !asked.has_focus() {
            return;
        }
        self.zoom_by_key(ui);
        // Reached by Tab, the canvas hears Enter as a click with no press.
        let entered = (asked.clicked() && !asked.released()) || ui.shortcut(Key::Enter);
        if let Gesture::Connecting { from, target, .. } = self.state.gesture {
            let aimed = target.unwrap_or(from);
            if entered {
                self.aim_edge(Some(aimed));
                self.end_edge(asked);
            } else if let Some(next) = self.take_step(ui, Some(aimed), true) {
                self.aim_edge(Some(next));
            }
            return;
        }
        self.select_by_key(ui);
        if let (true, &[only]) = (entered, self.state.selection()) {
            asked.activated = Some(only);
        }
        if self.is_editable {
            self.edit_by_key(ui, asked);
        }
    }

    fn zoom_by_key(&mut self, ui: &mut Ui) {
        let closer = [Key::Plus, Key::Equals].map(Chord::new);
        let mut closer = closer.into_iter().flat_map(|it| [it, it.shift()]);
        let steps =
            i32::from(closer.any(|it| ui.shortcut(it))) - i32::from(ui.shortcut(Key::Minus));
        if steps != 0 {
            (self.state).zoom_about(self.state.area.center(), ZOOM_PER_KEY.powi(steps));
        }
    }

    fn select_by_key(&mut self, ui: &mut Ui) {
        let nodes = (0..self.source.node_count()).map(GraphItem::Node);
        let all = nodes.chain((0..self.source.edge_count()).map(GraphItem::Edge));
        if ui.shortcut(Chord::ctrl(Key::A)) {
            self.state.select(all.clone());
        }
        if !self.state.selection.is_empty() && ui.shortcut(Key::Escape) {
            self.state.select([]);
        }
        let last = self.state.selection.last().copied();
        let from = self.state.selected_nodes().next_back();
        let mut next = self.take_step(ui, from, false).map(GraphItem::Node);
        let is_shown = |item: &GraphItem| match *item {
            GraphItem::Node(_) => true,
            GraphItem::Edge(index) => self.state.routes.get(index).is_some(),
        };
        let mut shown = all.filter(is_shown);
        if ui.shortcut(Key::PageDown) {
            next = shown.clone().find(|&it| Some(it) > last).or(shown.next());
        } else if ui.shortcut(Key::PageUp) {
            next = (shown.clone().rfind(|&it| Some(it) < last)).or(shown.next_back());
        }
        if let Some(next) = next {
            self.state.select([next]);
            self.state.reveal(next);
            self.state.point = self.state.middle;
        }
    }

    fn edit_by_key(&mut self, ui: &mut Ui, asked: &mut GraphResponse) {
        // Taken with nothing selected too, or it would reach whatever else the application can delete.
        let deletes = ui.shortcut(Key::Delete) || ui.shortcut(Key::Backspace);
        asked.deleted = deletes && !self.state.selection.is_empty();
        let Some(node) = self.state.selected_nodes().next_back() else {
            return;
        };
        if self.source.node(node).sends && ui.shortcut(Key::C) {
            self.state.connect_from(node);
        }
        for (key, way) in ARROWS {
            if ui.shortcut(Chord::new(key).shift()) {
                asked.moved.set(way * self.snap.max(1.0));
            }
        }
    }

    /// Takes an arrow key, and gives the node that it leads to: the nearest that way, or with no
    /// node to start from, the nearest to the middle.
    fn take_step(&mut self, ui: &mut Ui, from: Option<usize>, must_take: bool) -> Option<usize> {
        let (_, way) = ARROWS.into_iter().find(|&(key, _)| ui.shortcut(key))?;
        let places = &self.state.places;
        let cost = |index: usize| {
            let Some(from) = from else {
                return Some(places[index].distance(self.state.middle));
            };
            let apart = places[index] - places[from];
            (apart.dot(way) > 0.0).then(|| apart.dot(way) + 2.0 * apart.perp_dot(way).abs())
        };
        let open = (0..places.len()).filter(|&index| !must_take || self.source.node(index).takes);
        let costs = open.filter_map(|index| Some((index, cost(index)?)));
        let (next, _) = costs.min_by(|one, other| one.1.total_cmp(&other.1))?;
        self.state.reveal(GraphItem::Node(next));
        Some(next)
    }
}
