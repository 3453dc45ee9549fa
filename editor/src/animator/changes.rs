//! The acts that add, join, move and remove the items of an animator's graph.

use std::sync::Arc;

use dh_content::animator::{Animator, Named, State, Transition};
use glam::{Vec2, vec2};
use halcyon::GraphItem;

use super::chart::{ANY, BELOW, Chart, ENTRY, Meaning, STATES};
use super::panel::Panel;

/// How far apart new states stand.
const PITCH: Vec2 = vec2(180.0, BELOW.y);
/// How many of them make a row.
const ROW: usize = 3;

/// `wanted`, or that with the first number that makes it new.
pub(super) fn unused(animator: &Animator, kind: Named, wanted: &str) -> Arc<str> {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    let name = names.find(|name| animator.find(kind, name).is_none());
    name.expect("there is no last number").into()
}

impl Chart {
    /// Writes down where each node is shown, so that moving one does not shuffle the others.
    fn pin(&self, animator: &mut Animator, place: impl Fn(usize) -> Vec2) {
        (animator.entry_position, animator.any_position) = (place(ENTRY), place(ANY));
        for (index, state) in animator.states.iter_mut().enumerate() {
            state.position = place(STATES + index);
        }
    }
}

impl Panel<'_> {
    /// Adds a state for each clip, in the free places from `corner` on. An empty clip makes an empty state.
    pub(super) fn add_states(&mut self, clips: &[Arc<str>], corner: Vec2) {
        let (chart, corner) = (self.chart, (corner / 10.0).round() * 10.0);
        let cells = (0..).map(|it| corner + vec2((it % ROW) as f32, (it / ROW) as f32) * PITCH);
        let is_free = |cell: &Vec2| {
            let is_clear = |it: &Vec2| (*it - *cell).abs().cmpge(halcyon::GraphNode::SIZE).any();
            chart.places.iter().all(is_clear)
        };
        let label = if clips.len() == 1 {
            "Add State"
        } else {
            "Add States"
        };
        self.change(label, |animator| {
            for (clip, position) in clips.iter().zip(cells.filter(is_free)) {
                let wanted = if clip.is_empty() { "New State" } else { clip };
                animator.states.push(State {
                    name: unused(animator, Named::State, wanted),
                    clip: clip.clone(),
                    position,
                    ..State::default()
                });
            }
        });
        self.select_new_states(clips.len());
    }

    /// Copies the selected states, with the transitions among them.
    pub(super) fn duplicate(&mut self) {
        let (chart, states) = (self.chart, self.selected_states());
        self.change("Duplicate States", |animator| {
            let mut names = Vec::new();
            for &state in &states {
                let mut copy = animator.states[state].clone();
                let name = unused(animator, Named::State, &copy.name);
                names.push((std::mem::replace(&mut copy.name, name.clone()), name));
                copy.position = chart.places[STATES + state] + vec2(30.0, 50.0);
                animator.states.push(copy);
            }
            let copied = |name: &Arc<str>| Some(names.iter().find(|it| it.0 == *name)?.1.clone());
            for way in &chart.animator.transitions {
                if let (Some(from), Some(to)) = (copied(&way.from), copied(&way.to)) {
                    animator.transitions.push(Transition {
                        from,
                        to,
                        ..way.clone()
                    });
                }
            }
        });
        self.select_new_states(states.len());
    }

    pub(super) fn move_selected(&mut self, offset: Vec2) {
        let chart = self.chart;
        let mut places = chart.places.clone();
        (self.desk.graph.selected_nodes()).for_each(|node| places[node] += offset);
        self.change("Move States", |animator| {
            chart.pin(animator, |node| places[node])
        });
    }

    pub(super) fn make_default(&mut self, state: usize) {
        self.change("Set Default State", |it| {
            it.default_state = it.states[state].name.clone()
        });
    }

    /// A new transition leaves as its clip ends, so that its fade ends with the clip.
    pub(super) fn connect(&mut self, [from, to]: [usize; 2]) {
        let chart = self.chart;
        let mut way = Transition {
            to: chart.title(to).into(),
            ..Transition::default()
        };
        match chart.meaning(GraphItem::Node(from)) {
            Meaning::Entry => return self.make_default(to - STATES),
            Meaning::State(state) => {
                let state = &chart.animator.states[state];
                let clip = self.game.scene().find_clip(chart.object, &state.clip);
                let seconds = clip.map_or(1.0, |(_, it)| it.duration) / state.speed.abs();
                let exit = (1.0 - way.duration / seconds).max(0.5);
                (way.from, way.exit_time) =
                    (state.name.clone(), Some((exit * 100.0).round() / 100.0));
            }
            _ => {}
        }
        self.change("Add Transition", |animator| animator.transitions.push(way));
        self.select([GraphItem::Edge(chart.animator.transitions.len())]);
    }

    /// Deletes the selected transitions, and the selected states with all that touch them.
    pub(super) fn delete_selected(&mut self) {
        let chart = self.chart;
        let selected = self.desk.graph.selection().to_vec();
        let goes = |item| selected.binary_search(&item).is_ok();
        let node_goes = |node: usize| node >= STATES && goes(GraphItem::Node(node));
        let has_state = (STATES..chart.places.len()).any(node_goes);
        let label = if has_state {
            "Delete States"
        } else {
            "Delete Transitions"
        };
        self.change(label, |animator| {
            if (animator.state(&animator.default_state)).is_some_and(|it| node_goes(STATES + it)) {
                animator.default_state = "".into();
            }
            let mut edges = chart.edges.iter().enumerate();
            let mut edge_goes = || {
                edges.next().is_some_and(|(edge, ends)| {
                    goes(GraphItem::Edge(edge)) || ends.iter().any(|&it| node_goes(it))
                })
            };
            animator.transitions.retain(|_| !edge_goes());
            let mut nodes = STATES..;
            (animator.states).retain(|_| !nodes.next().is_some_and(node_goes));
        });
        self.select([]);
    }

    pub(super) fn selected_states(&self) -> Vec<usize> {
        let states = self
            .desk
            .graph
            .selected_nodes()
            .filter_map(|it| it.checked_sub(STATES));
        states
            .filter(|&it| it < self.chart.animator.states.len())
            .collect()
    }

    fn select_new_states(&mut self, count: usize) {
        let first = STATES + self.chart.animator.states.len();
        self.select((first..first + count).map(GraphItem::Node));
    }
}
