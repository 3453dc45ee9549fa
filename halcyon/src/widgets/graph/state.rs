//! What a graph keeps between frames: its view, its selection and the gesture in hand.

use super::routes::Routes;
use super::{GraphNode, GraphSource};
use crate::{Rect, Vec2};

const LEAST_ZOOM: f32 = 0.1;
const MOST_ZOOM: f32 = 2.0;
/// The room left around what is framed, in logical pixels.
const MARGIN: f32 = 32.0;

/// A node or an edge, by its place in the [`GraphSource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GraphItem {
    /// A node.
    Node(usize),
    /// An edge.
    Edge(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Gesture {
    #[default]
    Idle,
    /// The primary button is down on an item or on nothing, and has not gone anywhere.
    Pressed(Option<GraphItem>),
    Panning,
    /// The offset so far, once there has been any.
    Moving(Option<Vec2>),
    Sweeping,
    Connecting {
        from: usize,
        target: Option<usize>,
        /// Whether letting go ends it. Otherwise a click or Enter does.
        is_held: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Framing {
    #[default]
    All,
    Selection,
    Done,
}

/// A [`Graph`](super::Graph)'s view and selection. A new one frames all that there is.
#[derive(Debug)]
pub struct GraphState {
    /// The point of the graph that is in the middle of the area.
    pub(super) middle: Vec2,
    pub(super) zoom: f32,
    pub(super) area: Rect,
    framing: Framing,
    /// In order.
    pub(super) selection: Vec<GraphItem>,
    /// What was selected when a sweep began.
    pub(super) before: Vec<GraphItem>,
    pub(super) gesture: Gesture,
    pub(super) point: Vec2,
    /// Where each node is shown.
    pub(super) places: Vec<Vec2>,
    pub(super) routes: Routes,
}

impl Default for GraphState {
    fn default() -> Self {
        Self {
            middle: Vec2::ZERO,
            zoom: 1.0,
            area: Rect::new(0.0, 0.0, 0.0, 0.0),
            framing: Framing::All,
            selection: Vec::new(),
            before: Vec::new(),
            gesture: Gesture::Idle,
            point: Vec2::ZERO,
            places: Vec::new(),
            routes: Routes::default(),
        }
    }
}

impl GraphState {
    /// The selected nodes and then the selected edges, each in the source's order.
    pub fn selection(&self) -> &[GraphItem] {
        &self.selection
    }

    /// The selected nodes alone.
    pub fn selected_nodes(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.selection.iter().filter_map(|item| match *item {
            GraphItem::Node(index) => Some(index),
            GraphItem::Edge(_) => None,
        })
    }

    /// Whether an item is selected.
    pub fn is_selected(&self, item: GraphItem) -> bool {
        self.selection.binary_search(&item).is_ok()
    }

    /// Replaces the selection. Do so when items have changed their places in the source.
    pub fn select(&mut self, items: impl IntoIterator<Item = GraphItem>) {
        self.selection.clear();
        self.selection.extend(items);
        self.tidy_selection();
    }

    /// Where the canvas was last pressed, in the graph's units: the place for a menu's new node.
    pub fn point(&self) -> Vec2 {
        self.point
    }

    /// The point of the graph that is in the middle of the canvas.
    pub fn middle(&self) -> Vec2 {
        self.middle
    }

    /// Logical pixels to one of the graph's units.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// Brings every node into sight when it is next shown.
    pub fn frame_all(&mut self) {
        self.framing = Framing::All;
    }

    /// The same for the selection, or for all if nothing is selected.
    pub fn frame_selection(&mut self) {
        self.framing = Framing::Selection;
    }

    /// Hangs an edge from a node on the pointer, until a click or Enter ends it or Escape drops it.
    pub fn connect_from(&mut self, node: usize) {
        self.gesture = Gesture::Connecting {
            from: node,
            target: None,
            is_held: false,
        };
    }

    /// Where a point of the graph was last shown in the window.
    pub fn to_window(&self, point: Vec2) -> Vec2 {
        self.area.center() + (point - self.middle) * self.zoom
    }

    /// The point of the graph at a point of the window.
    pub fn to_graph(&self, point: Vec2) -> Vec2 {
        self.middle + (point - self.area.center()) / self.zoom
    }

    pub(super) fn tidy_selection(&mut self) {
        self.selection.sort_unstable();
        self.selection.dedup();
    }

    pub(super) fn toggle(&mut self, item: GraphItem) {
        match self.selection.binary_search(&item) {
            Ok(place) => drop(self.selection.remove(place)),
            Err(place) => self.selection.insert(place, item),
        }
    }

    pub(super) fn offset(&self) -> Vec2 {
        match self.gesture {
            Gesture::Moving(Some(offset)) => offset,
            _ => Vec2::ZERO,
        }
    }

    /// In the graph's units.
    pub(super) fn plate(&self, node: usize) -> Rect {
        Rect::from_center_size(self.places[node], GraphNode::SIZE)
    }

    pub(super) fn port(&self, node: usize) -> Vec2 {
        self.places[node] + Vec2::X * GraphNode::SIZE.x / 2.0
    }

    pub(super) fn shown(&self, rect: Rect) -> Rect {
        Rect::from_min_max(self.to_window(rect.min), self.to_window(rect.max))
    }

    /// Magnifies, and leaves what is at a point of the window there.
    pub(super) fn zoom_about(&mut self, about: Vec2, factor: f32) {
        let held = self.to_graph(about);
        self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
        self.middle += held - self.to_graph(about);
    }

    /// Pans no further than it takes to see an item.
    pub(super) fn reveal(&mut self, item: GraphItem) {
        if let Some(bounds) = self.bounds(item) {
            let spare = (self.area.size() / self.zoom - bounds.size()) / 2.0 - MARGIN / 2.0;
            let (spare, place) = (spare.max(Vec2::ZERO), bounds.center());
            self.middle = self.middle.max(place - spare).min(place + spare);
        }
    }

    /// Forgets what the source no longer has, and frames what was asked for.
    pub(super) fn follow(&mut self, source: &dyn GraphSource, area: Rect) {
        let (nodes, edges) = (source.node_count(), source.edge_count());
        let exists = |item: &GraphItem| match *item {
            GraphItem::Node(index) => index < nodes,
            GraphItem::Edge(index) => index < edges,
        };
        self.selection.retain(exists);
        self.before.retain(exists);
        if let Gesture::Connecting { from, target, .. } = self.gesture
            && from.max(target.unwrap_or(0)) >= nodes
        {
            self.gesture = Gesture::Idle;
        }
        self.area = area;
        self.lay_out(source, self.offset());
        if self.framing != Framing::Done && !area.is_empty() {
            self.frame();
        }
    }

    pub(super) fn lay_out(&mut self, source: &dyn GraphSource, offset: Vec2) {
        let positions = (0..source.node_count()).map(|index| source.node(index).position);
        self.places.clear();
        (self.places).extend(positions.map(|it| if it.is_finite() { it } else { Vec2::ZERO }));
        for item in &self.selection {
            if let GraphItem::Node(index) = *item {
                self.places[index] += offset;
            }
        }
        self.routes.lay_out(source, &self.places);
    }

    fn bounds(&self, item: GraphItem) -> Option<Rect> {
        match item {
            GraphItem::Node(index) => Some(self.plate(index)),
            GraphItem::Edge(index) => Some(self.routes.get(index)?.bounds()),
        }
    }

    fn frame(&mut self) {
        let wanted = std::mem::replace(&mut self.framing, Framing::Done);
        let selected = self.selection.iter().filter_map(|&item| self.bounds(item));
        let plates = (0..self.places.len()).map(|index| self.plate(index));
        let all = plates.chain(self.routes.iter().map(|(_, route)| route.bounds()));
        let selected = selected.reduce(Rect::union);
        let bounds = selected.filter(|_| wanted == Framing::Selection);
        (self.middle, self.zoom) = match bounds.or_else(|| all.reduce(Rect::union)) {
            Some(bounds) => {
                let fit = (self.area.size() - 2.0 * MARGIN) / bounds.size().max(Vec2::ONE);
                (bounds.center(), fit.min_element().clamp(LEAST_ZOOM, 1.0))
            }
            None => (Vec2::ZERO, 1.0),
        };
        self.point = self.middle;
    }
}
