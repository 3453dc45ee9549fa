//! The Animator card: what plays, a lone clip's fields, and the way to the graph.

use dh_content::animator::{Animator, Problem};
use dh_content::{Described, Description};
use halcyon::{Response, Ui, icons};

use super::details::clip_picker;
use super::panel::warning;
use crate::actions::Action;
use crate::dialog::counting;
use crate::inspector::components::Extension;
use crate::inspector::rows::{Field, Sheet};

/// The most problems that the card spells out. The State window lists all.
const MOST_PROBLEMS: usize = 3;

pub(super) const CARD: Extension = Extension {
    kind: Animator::KIND,
    icon: Some(icons::PERSON_SIMPLE_RUN),
    body: Some(body),
    controls: &[("clip", clip)],
    foot: &[&OPEN, &RESTART],
    ..Extension::PLAIN
};

const OPEN: Action = Action {
    label: "Open Animator",
    ..super::OPEN
};

pub(super) const RESTART_INPUT: &str = "dh.animator.restart";

// Its verb only tells the buttons apart: the console has `logic.call`.
pub(super) const RESTART: Action = Action {
    verb: "animator.restart",
    label: "Restart",
    help: "Begins again in the default state, with every parameter as it starts. This is play, and no edit.",
    obstacle: crate::editing::needs_authority,
    run: |editor, game| {
        for &object in editor.selection.members() {
            game.call(object, RESTART_INPUT, None);
        }
    },
    ..Action::PLAIN
};

/// Of the active object's animator.
struct Facts {
    states: usize,
    transitions: usize,
    problems: Vec<Problem>,
}

fn body(ui: &mut Ui, sheet: &mut Sheet, description: &Description) {
    let (scene, active) = (sheet.scene, sheet.owners().last().copied().flatten());
    let Some((handle, object)) = active.and_then(|it| Some((it, scene.get(it)?))) else {
        return;
    };
    let facts = sheet.derived(|_| {
        let animator: Animator = object.component().unwrap_or_default();
        Facts {
            states: animator.states.len(),
            transitions: animator.transitions.len(),
            problems: scene.animator_problems(handle, &animator),
        }
    });
    let is_alone = sheet.owners().len() == 1;
    if is_alone && facts.states > 0 {
        let current = object
            .played()
            .animation
            .as_deref()
            .and_then(|it| it.current());
        let tooltip = "The state that it is in now. The map does not hold this.";
        sheet.figure(ui, "State", tooltip, current.map_or("none", |it| &it.state));
        let (states, ways) = (
            counting(facts.states, "state"),
            counting(facts.transitions, "transition"),
        );
        sheet.figure(
            ui,
            "Graph",
            "Open the Animator to edit it.",
            format_args!("{states}, {ways}"),
        );
    }
    for field in &description.fields {
        if &*field.key == "speed" || (facts.states == 0 && ["clip", "loops"].contains(&&*field.key))
        {
            sheet.members(ui, &description.kind, "", std::slice::from_ref(field));
        }
    }
    for problem in facts
        .problems
        .iter()
        .take(MOST_PROBLEMS)
        .filter(|_| is_alone)
    {
        warning(ui, &problem.message);
    }
}

fn clip(ui: &mut Ui, sheet: &mut Sheet, field: &Field, _: &Response) {
    let active = sheet.owners().last().copied().flatten();
    let clips = active.map_or(&[][..], |it| sheet.scene.playable(it));
    let name = if field.is_mixed() {
        "Mixed"
    } else {
        field.value.as_str().unwrap_or_default()
    };
    if let Some(clip) = clip_picker(ui, clips, name, "First clip") {
        sheet.set(field, clip);
    }
}
