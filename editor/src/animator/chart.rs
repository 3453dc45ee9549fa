//! An animator laid out as nodes and edges, with what is wrong with each.

use std::sync::Arc;

use dh_content::animator::{Animator, Place, Problem};
use dh_world::{Handle, Scene};
use glam::Vec2;
use halcyon::{GraphItem, GraphNode};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) const ENTRY: usize = 0;
pub(super) const ANY: usize = 1;
/// The first state's node. After the states come those that transitions name, and that are gone.
pub(super) const STATES: usize = 2;

/// From one node to a free place beneath it.
pub(super) const BELOW: Vec2 = Vec2::new(0.0, 2.0 * GraphNode::SIZE.y);

/// What an item of the graph stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Entry,
    Any,
    State(usize),
    /// A place in [`Chart::lost`].
    Lost(usize),
    Transition(usize),
}

pub(super) struct Chart {
    pub object: Handle,
    pub animator: Animator,
    pub problems: Vec<Problem>,
    pub lost: Vec<Arc<str>>,
    /// Where each node is. States that a file leaves in one spot are set out beneath each other.
    pub places: Vec<Vec2>,
    /// The nodes of each transition, and last those of the edge from Entry.
    pub edges: Vec<[usize; 2]>,
}

impl Chart {
    pub(super) fn new(scene: &Scene, object: Handle, animator: Animator) -> Self {
        let names = animator.states.iter().map(|it| &it.name).enumerate();
        let mut nodes: FxHashMap<_, _> = names.rev().map(|(at, it)| (it, STATES + at)).collect();
        let mut lost: Vec<Arc<str>> = Vec::new();
        let mut edges = Vec::new();
        for way in &animator.transitions {
            let mut node = |name| {
                *nodes.entry(name).or_insert_with(|| {
                    lost.push(Arc::clone(name));
                    STATES + animator.states.len() + lost.len() - 1
                })
            };
            let from = if way.from.is_empty() {
                ANY
            } else {
                node(&way.from)
            };
            edges.push([from, node(&way.to)]);
        }
        edges.extend(animator.first_state().map(|first| [ENTRY, STATES + first]));

        let mut taken = FxHashSet::default();
        let mut below: FxHashMap<_, Vec2> = FxHashMap::default();
        let key = |place: Vec2| place.to_array().map(f32::to_bits);
        let stated = [animator.entry_position, animator.any_position].into_iter();
        let stated = stated.chain(animator.states.iter().map(|it| it.position));
        let stated = stated.chain(lost.iter().map(|_| animator.any_position));
        let places = stated.map(|stated| {
            let place = below.entry(key(stated)).or_insert(stated);
            while !taken.insert(key(*place)) && *place + BELOW != *place {
                *place += BELOW;
            }
            *place
        });
        Self {
            object,
            problems: scene.animator_problems(object, &animator),
            places: places.collect(),
            lost,
            edges,
            animator,
        }
    }

    pub(super) fn meaning(&self, item: GraphItem) -> Meaning {
        let states = self.animator.states.len();
        match item {
            GraphItem::Node(ENTRY) => Meaning::Entry,
            GraphItem::Node(ANY) => Meaning::Any,
            GraphItem::Node(node) if node < STATES + states => Meaning::State(node - STATES),
            GraphItem::Node(node) => Meaning::Lost(node - STATES - states),
            GraphItem::Edge(edge) if edge < self.animator.transitions.len() => {
                Meaning::Transition(edge)
            }
            GraphItem::Edge(_) => Meaning::Entry,
        }
    }

    pub(super) fn title(&self, node: usize) -> &str {
        match self.meaning(GraphItem::Node(node)) {
            Meaning::State(state) => &self.animator.states[state].name,
            Meaning::Lost(lost) => &self.lost[lost],
            Meaning::Any => "Any State",
            Meaning::Entry | Meaning::Transition(_) => "Entry",
        }
    }

    pub(super) fn problems_at(&self, place: Place) -> impl Iterator<Item = &str> {
        let here = self.problems.iter().filter(move |it| it.place == place);
        here.map(|it| &*it.message)
    }

    /// Where an item of an older chart of the same object is now.
    pub(super) fn find(&self, item: GraphItem, older: &Self) -> Option<GraphItem> {
        match item {
            GraphItem::Node(node) if node < STATES => Some(item),
            GraphItem::Node(node) => {
                let mut nodes = STATES..self.places.len();
                let named = nodes.find(|&it| self.title(it) == older.title(node));
                let is_renamed = self.places.len() == older.places.len();
                named.or(is_renamed.then_some(node)).map(GraphItem::Node)
            }
            GraphItem::Edge(edge) => {
                let (was, ways) = (
                    older.animator.transitions.get(edge)?,
                    &self.animator.transitions,
                );
                let is_edited = ways.len() == older.animator.transitions.len();
                let same = (ways.get(edge) == Some(was)).then_some(edge);
                let same = same.or_else(|| ways.iter().position(|it| it == was));
                same.or(is_edited.then_some(edge)).map(GraphItem::Edge)
            }
        }
    }
}
