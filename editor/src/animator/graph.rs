//! The Animator window: the states and transitions as a graph, with what plays now.

use std::sync::Arc;

use dh_content::animator::{Animator, Named, Place};
use dh_world::Animation;
use glam::Vec2;
use halcyon::{
    Button, Chord, Color, Graph, GraphEdge, GraphItem, GraphNode, GraphSource, Key, Label,
    MenuItem, Style, Ui, icons,
};

use super::chart::{Chart, ENTRY, Meaning};
use super::panel::Panel;
use crate::dialog::counting;

struct Source<'a> {
    chart: &'a Chart,
    live: Option<&'a Animation>,
    now: f64,
    /// The colours of Entry, Any State, the default state and what is wrong.
    inks: [Color; 4],
}

impl GraphSource for Source<'_> {
    fn node_count(&self) -> usize {
        self.chart.places.len()
    }

    fn node(&self, index: usize) -> GraphNode<'_> {
        let (chart, [entry, any, default, wrong]) = (self.chart, self.inks);
        let mut node = GraphNode::new(chart.title(index), chart.places[index]);
        match chart.meaning(GraphItem::Node(index)) {
            Meaning::State(place) => {
                let state = &chart.animator.states[place];
                let is_wrong = chart.problems_at(Place::State(place)).next().is_some();
                let is_default = chart.edges.last() == Some(&[ENTRY, index]);
                let mut stints = self.live.into_iter().flat_map(|it| it.weights(self.now));
                let stint = stints.find(|(it, _)| it.state == state.name);
                node.progress = stint.map(|(it, _)| it.progress(self.now));
                node.color = is_wrong.then_some(wrong).or(is_default.then_some(default));
                if state.clip != state.name {
                    node.detail = &state.clip;
                }
            }
            Meaning::Lost(_) => {
                (node.color, node.detail) = (Some(wrong), "missing");
                (node.sends, node.takes) = (false, false);
            }
            Meaning::Any => (node.color, node.takes) = (Some(any), false),
            _ => (node.color, node.takes) = (Some(entry), false),
        }
        node
    }

    fn edge_count(&self) -> usize {
        self.chart.edges.len()
    }

    fn edge(&self, index: usize) -> GraphEdge {
        let ([from, to], [_, _, default, wrong]) = (self.chart.edges[index], self.inks);
        let mut edge = GraphEdge::new(from, to);
        let is_wrong = self
            .chart
            .problems_at(Place::Transition(index))
            .next()
            .is_some();
        edge.color = is_wrong
            .then_some(wrong)
            .or((from == ENTRY).then_some(default));
        let current = self.live.and_then(Animation::current);
        let taken = current.filter(|it| it.transition == Some(index as u32));
        edge.progress = taken.map(|it| it.faded(self.now)).filter(|&it| it < 1.0);
        edge
    }
}

pub(super) fn show(ui: &mut Ui, panel: &mut Panel) {
    let theme = ui.theme();
    let inks = [theme.axes[1], theme.axes[2], theme.warning, theme.danger];
    let strip = Style::row().height(theme.bar_height).padding((8.0, 0.0));
    ui.container(strip.gap(6.0).clip(), |ui| bar(ui, panel));
    // The bar may just have added states, and selected them.
    let Some(chart) = panel.desk.chart.clone() else {
        return;
    };
    let object = panel.game.scene().get(chart.object);
    let source = Source {
        chart: &chart,
        live: object.and_then(|it| it.played().animation.as_deref()),
        now: panel.game.logic_time(),
        inks,
    };
    let graph = Graph::new("States", &source, &mut panel.desk.graph);
    let graph = ui.add(graph.editable(panel.may_edit));
    if let Some(offset) = graph.moved.committed() {
        panel.move_selected(offset);
    } else if let Some(ends) = graph.connected {
        panel.connect(ends.into());
    } else if graph.deleted {
        panel.delete_selected();
    } else if panel.may_edit && graph.has_focus() && ui.shortcut(Chord::ctrl(Key::D)) {
        panel.duplicate();
    } else if graph.activated.is_some() {
        *panel.to_raise = Some(super::DETAILS);
        if let Some(Meaning::State(state)) = panel.only() {
            panel.desk.to_name = Some((Named::State, state));
        }
    }
    graph.context_menu(ui, |ui| ui.enabled(panel.may_edit, |ui| menu(ui, panel)));
}

fn bar(ui: &mut Ui, panel: &mut Panel) {
    let chart = panel.chart;
    ui.add(Label::new(panel.game.scene().name(chart.object)).bold());
    match (
        &panel.desk.preview,
        panel.live().and_then(Animation::current),
    ) {
        (Some(preview), _) => {
            ui.add(Label::new(format_args!("previewing {}", preview.shown.clip)).dim())
        }
        (None, Some(it)) if !it.state.is_empty() => {
            ui.add(Label::new(format_args!("in {}", it.state)).dim())
        }
        (None, Some(it)) if !it.clip.is_empty() => {
            ui.add(Label::new(format_args!("has no states, and plays {}", it.clip)).dim())
        }
        (None, _) => ui.add(Label::new("at rest").dim()),
    };
    if let Some(first) = chart.problems.first() {
        let problems = counting(chart.problems.len(), "problem");
        let words = format_args!("{problems}");
        let button = ui.add(Button::new(words).icon(icons::WARNING));
        if button.tooltip(ui, &*first.message).clicked() {
            panel.select([]);
            *panel.to_raise = Some(super::DETAILS);
        }
    }
    ui.spacer();
    let add = ui.add(
        Button::new("Add State")
            .icon(icons::PLUS)
            .enabled(panel.may_edit),
    );
    add.menu(ui, |ui| {
        let first_free = chart.animator.entry_position - Animator::default().entry_position;
        if new_states(ui, panel, first_free) {
            panel.desk.graph.frame_all();
        }
    });
    let restart = ui.add(Button::new("Restart").enabled(panel.may_edit));
    if restart.tooltip(ui, super::card::RESTART.help).clicked() {
        panel
            .game
            .call(chart.object, super::card::RESTART_INPUT, None);
    }
    if ui
        .button("Frame All")
        .tooltip(ui, "Brings every state into sight (A)")
        .clicked()
    {
        panel.desk.graph.frame_all();
    }
}

/// The rows that add states from `corner` on. Says whether one did.
fn new_states(ui: &mut Ui, panel: &mut Panel, corner: Vec2) -> bool {
    let (chart, mut wanted) = (panel.chart, Vec::<Arc<str>>::new());
    let clips = panel.game.scene().playable(chart.object);
    if ui.menu_item("Empty State").clicked() {
        wanted.push("".into());
    }
    let names = clips.iter().map(|it| &it.name);
    let unused = names
        .clone()
        .filter(|&name| chart.animator.states.iter().all(|it| it.clip != *name));
    let all = MenuItem::new("A State for Each Unused Clip");
    if ui
        .add(all.enabled(unused.clone().next().is_some()))
        .clicked()
    {
        wanted.extend(unused.cloned());
    }
    MenuItem::new("State from Clip")
        .enabled(!clips.is_empty())
        .submenu(ui, |ui| {
            wanted.extend(
                names
                    .filter(|name| ui.menu_item(&***name).clicked())
                    .cloned(),
            );
        });
    if !wanted.is_empty() {
        panel.add_states(&wanted, corner);
    }
    !wanted.is_empty()
}

fn menu(ui: &mut Ui, panel: &mut Panel) {
    let (chart, graph) = (panel.chart, &panel.desk.graph);
    if graph.selection().is_empty() {
        let point = graph.point();
        new_states(ui, panel, point);
        return;
    }
    let meanings = graph.selection().iter().map(|&it| chart.meaning(it));
    let has_state = meanings.clone().any(|it| matches!(it, Meaning::State(_)));
    let is_fixed = meanings
        .clone()
        .all(|it| matches!(it, Meaning::Entry | Meaning::Any));
    if let [GraphItem::Node(node)] = *graph.selection()
        && !matches!(panel.only(), Some(Meaning::Lost(_)))
    {
        let words = if node == ENTRY {
            "Choose Default State"
        } else {
            "Make Transition"
        };
        if ui.add(MenuItem::new(words).shortcut(Key::C)).clicked() {
            panel.desk.graph.connect_from(node);
        }
    }
    if let Some(Meaning::State(state)) = panel.only() {
        let is_default = chart.animator.first_state() == Some(state);
        if ui
            .add(MenuItem::new("Set as Default").enabled(!is_default))
            .clicked()
        {
            panel.make_default(state);
        }
        if ui.menu_item("Play Now").clicked() {
            (panel.game).play_state(chart.object, &chart.animator.states[state].name, None);
        }
    }
    let duplicate = MenuItem::new("Duplicate").shortcut(Chord::ctrl(Key::D));
    if has_state && ui.add(duplicate).clicked() {
        panel.duplicate();
    }
    let delete = MenuItem::new("Delete").shortcut(Key::Delete);
    if ui.add(delete.enabled(!is_fixed)).clicked() {
        panel.delete_selected();
    }
}
