//! The State window: the fields of the state or the transition that the graph has selected.

use std::sync::Arc;

use dh_content::Clip;
use dh_content::animator::{Named, Place};
use halcyon::{
    Checkbox, Dropdown, GraphItem, IconButton, Label, Property, Row, ScalarCell, ScrollArea, Style,
    Text, Ui, icons,
};

use super::chart::{ANY, Meaning, STATES};
use super::panel::{Panel, warning};
use super::{preview, transition};
use crate::inspector::rows::notes::note;

pub(super) fn show(ui: &mut Ui, panel: &mut Panel) {
    let (chart, only) = (panel.chart, panel.only());
    let page = Style::column()
        .grow(1.0)
        .padding(halcyon::Edges::new(0.0, 4.0, 8.0, 4.0));
    let item = panel.desk.graph.selection().first().copied();
    ScrollArea::new().style(page).show(ui.keyed(item), |ui| match only {
        Some(Meaning::State(index)) => {
            ui.enabled(panel.may_edit, |ui| state(ui, panel, index));
            let state = &chart.animator.states[index];
            preview::rows(ui, panel, Some((&state.clip, state.speed)));
            leaving(ui, panel, STATES + index);
        }
        Some(Meaning::Transition(index)) => {
            ui.enabled(panel.may_edit, |ui| transition::show(ui, panel, index));
        }
        Some(Meaning::Any) => {
            note(ui, "A transition from Any State can be taken from every state, also during a fade.");
            leaving(ui, panel, ANY);
        }
        Some(Meaning::Entry) => note(ui, "Entry points at the state that the animator starts in."),
        Some(Meaning::Lost(lost)) => {
            let name = &chart.lost[lost];
            note(ui, format_args!("Transitions name the state \"{name}\", which is gone. Give a state that name, or delete this node to drop them."));
        }
        None => {
            note(ui, "Select one state or transition in the Animator.");
            (chart.problems.iter()).for_each(|it| warning(ui, &it.message));
            preview::rows(ui, panel, None);
        }
    });
}

pub(super) fn heading(ui: &mut Ui, text: impl Text) {
    let around = Style::row().padding(halcyon::Edges::new(10.0, 10.0, 0.0, 4.0));
    ui.container(around, |ui| ui.add(Label::new(text).bold()));
}

/// A row with a switch. Gives its new value.
#[track_caller]
pub(super) fn switch(ui: &mut Ui, label: &str, tooltip: &str, mut on: bool) -> Option<bool> {
    let row = Property::new(label).tooltip(tooltip);
    let switch = row.show(ui, |ui, _| ui.add(Checkbox::new(&mut on, label).bare()));
    switch.changed().then_some(on)
}

/// A choice among the clips and, first, `none`. A clip that is gone is shown faintly.
pub(super) fn clip_picker(ui: &mut Ui, clips: &[Clip], clip: &str, none: &str) -> Option<Arc<str>> {
    let place = clips.iter().position(|it| &*it.name == clip);
    let place = place.map(|it| it + 1).or(clip.is_empty().then_some(0));
    let named = |index: usize| index.checked_sub(1).map(|it| &clips[it].name);
    let picker = Dropdown::new("Clip", clips.len() + 1, place).placeholder(clip);
    let picker = picker.style(Style::row().grow(1.0));
    let chosen = picker.show(ui, |index| named(index).map_or(none, |name| name));
    (chosen.committed()).map(|index| named(index).cloned().unwrap_or_default())
}

fn state(ui: &mut Ui, panel: &mut Panel, index: usize) {
    let chart = panel.chart;
    let state = &chart.animator.states[index];
    let name =
        Property::new("Name").tooltip("What transitions and wires call it. They follow a rename.");
    name.show(ui, |ui, _| {
        panel.name_field(ui, "State Name", (Named::State, index), &state.name)
    });
    let clips = panel.game.scene().playable(chart.object);
    if let Some(clip) = ui.property("Clip", |ui| clip_picker(ui, clips, &state.clip, "None")) {
        panel.change("Set Clip", |it| it.states[index].clip = clip);
    }
    let speed = Property::new("Speed")
        .tooltip("Multiplies the clip's speed. Below zero it plays backwards.");
    let speed = speed.show(ui, |ui, name| {
        let cell = ScalarCell::new(state.speed)
            .label("State Speed")
            .handle(name);
        ui.add(
            cell.range(-100.0..=100.0)
                .step(0.01)
                .style(Style::new().grow(1.0)),
        )
    });
    panel.scrub("Set Speed", &speed, |it, speed| {
        it.states[index].speed = speed
    });
    let tooltip = "Whether the clip starts again at its end. Otherwise it holds its last pose.";
    if let Some(loops) = switch(ui, "Loop", tooltip, state.loops) {
        panel.change("Set Loop", |it| it.states[index].loops = loops);
    }
    panel.problems(ui, Place::State(index));
}

/// The transitions that leave a node, in the order in which they are tried.
fn leaving(ui: &mut Ui, panel: &mut Panel, node: usize) {
    let chart = panel.chart;
    heading(ui, "Transitions");
    let mut previous = None;
    for (edge, &[_, to]) in (chart.edges.iter().enumerate()).filter(|(_, ends)| ends[0] == node) {
        ui.keyed(edge).row(|ui| {
            let words = format_args!("{} → {}", chart.title(node), chart.title(to));
            let line = Style::column().grow(1.0);
            if ui.container(line, |ui| ui.add(Row::new(words)).clicked()) {
                panel.select([GraphItem::Edge(edge)]);
            }
            let label = format_args!("Try {} Sooner", chart.title(to));
            let sooner = IconButton::new(icons::ARROW_UP, label);
            let sooner = ui.add(sooner.enabled(panel.may_edit && previous.is_some()));
            if let Some(previous) = previous.filter(|_| sooner.clicked()) {
                panel.change("Reorder Transitions", |it| {
                    it.transitions.swap(previous, edge)
                });
            }
        });
        previous = Some(edge);
    }
    if previous.is_none() {
        note(
            ui,
            "None. Drag from the port on the node's right to a state.",
        );
    }
}
