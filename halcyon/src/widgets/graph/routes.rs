//! Where each edge runs, so that those between the same two nodes never cover each other.

use std::f32::consts::PI;

use super::{GraphNode, GraphSource};
use crate::{Rect, Vec2};

/// The most room between two edges that run side by side.
const LANE: f32 = 14.0;
/// The radius of a node's first edge to itself.
const LOOP: f32 = 18.0;

/// An edge's line, in the graph's units.
#[derive(Clone, Copy, Debug)]
pub(super) enum Route {
    /// From the rim of one node to the rim of another.
    Straight(Vec2, Vec2),
    /// Half a circle, which stands on a node.
    Arch(Vec2, f32),
}

impl Route {
    pub(super) fn at(self, along: f32) -> Vec2 {
        match self {
            Self::Straight(from, to) => from.lerp(to, along),
            Self::Arch(middle, radius) => middle - Vec2::from_angle(along * PI) * radius,
        }
    }

    /// The way that it points at its middle.
    pub(super) fn heading(self) -> Vec2 {
        (self.at(0.6) - self.at(0.4)).normalize_or(Vec2::X)
    }

    pub(super) fn distance(self, point: Vec2) -> f32 {
        match self {
            Self::Straight(from, to) => {
                let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-6);
                point.distance(self.at(along.clamp(0.0, 1.0)))
            }
            Self::Arch(middle, _) if point.y > middle.y => f32::INFINITY,
            Self::Arch(middle, radius) => (point.distance(middle) - radius).abs(),
        }
    }

    pub(super) fn bounds(self) -> Rect {
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|along| self.at(along));
        Rect::from_min_max(start.min(middle).min(end), start.max(middle).max(end))
    }

    /// The line between two nodes, `aside` to the right of the one between their middles.
    pub(super) fn between(from: Vec2, to: Vec2, aside: f32) -> Self {
        let heading = (to - from).normalize_or(Vec2::X);
        let shift = heading.perp() * aside;
        let to_rim = |way: Vec2| {
            let room = GraphNode::SIZE / 2.0 - shift * way.signum();
            shift + way * (room / way.abs().max(Vec2::splat(1e-6))).min_element()
        };
        Self::Straight(from + to_rim(heading), to + to_rim(-heading))
    }

    /// A node's edge to itself, outside `lane` others.
    pub(super) fn around(node: Vec2, lane: usize) -> Self {
        let top = node - Vec2::Y * GraphNode::SIZE.y / 2.0;
        let radius = LOOP + lane as f32 * LANE;
        Self::Arch(top + Vec2::X * GraphNode::SIZE.x / 4.0, radius)
    }
}

#[derive(Debug, Default)]
pub(super) struct Routes {
    routes: Vec<Option<Route>>,
    /// For each edge: its two nodes with the lesser first, whether it runs the other way, and its place.
    sorted: Vec<([usize; 2], bool, usize)>,
}

impl Routes {
    pub(super) fn get(&self, edge: usize) -> Option<Route> {
        *self.routes.get(edge)?
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, Route)> {
        (self.routes.iter().enumerate()).filter_map(|(index, route)| Some((index, (*route)?)))
    }

    pub(super) fn lay_out(&mut self, source: &dyn GraphSource, places: &[Vec2]) {
        self.sorted.clear();
        for index in 0..source.edge_count() {
            let edge = source.edge(index);
            let pair = [edge.from.min(edge.to), edge.from.max(edge.to)];
            if pair[1] < places.len() {
                self.sorted.push((pair, edge.from > edge.to, index));
            }
        }
        self.sorted.sort_unstable();
        self.routes.clear();
        self.routes.resize(source.edge_count(), None);
        for bundle in self.sorted.chunk_by(|one, other| one.0 == other.0) {
            let count = bundle.len() as f32;
            let width = LANE.min(GraphNode::SIZE.y / count);
            for (lane, &([first, second], is_back, index)) in bundle.iter().enumerate() {
                let aside = ((count - 1.0) / 2.0 - lane as f32) * width;
                self.routes[index] = Some(match is_back {
                    _ if first == second => Route::around(places[first], lane),
                    false => Route::between(places[first], places[second], aside),
                    true => Route::between(places[second], places[first], -aside),
                });
            }
        }
    }
}
