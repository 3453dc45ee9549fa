//! Editing an animator: its graph, its parameters, the selected state or transition, and its card.

mod card;
mod changes;
mod chart;
mod details;
mod graph;
mod panel;
mod parameters;
mod preview;
mod transition;

use std::rc::Rc;

use dh_engine::{Game, Preference, preferences};
use glam::Vec2;
use halcyon::dock::{Side, Spot};
use halcyon::{GraphState, Ui};

use crate::actions::Action;
use crate::editor::Editor;
use crate::features::{Feature, Phase};
use crate::panels::Window;
use crate::viewport::GAME_VIEW;
use chart::Chart;
use panel::Panel;

preferences! {
    const PREFERENCES;
    /// Whether the Animator's graph is open.
    GRAPH_OPEN: bool = Preference::switch("client.editor.animatorOpen", false);
    /// Whether the Animator's Parameters window is open.
    PARAMETERS_OPEN: bool = Preference::switch("client.editor.animatorParametersOpen", false);
    /// Whether the window of the selected state or transition is open.
    DETAILS_OPEN: bool = Preference::switch("client.editor.animatorStateOpen", false);
}

const GRAPH: &str = "animator";
const PARAMETERS: &str = "animatorParameters";
const DETAILS: &str = "animatorState";

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: &[&OPEN],
    verbs: &[preview::VERB],
    windows: &[
        Window {
            name: GRAPH,
            title: "Animator",
            floor: Vec2::new(280.0, 140.0),
            open: Some(&GRAPH_OPEN),
            show: |ui, _, editor, game| Panel::show(ui, editor, game, graph::show),
        },
        Window {
            name: PARAMETERS,
            title: "Parameters",
            floor: Vec2::new(180.0, 80.0),
            open: Some(&PARAMETERS_OPEN),
            show: |ui, _, editor, game| Panel::show(ui, editor, game, parameters::show),
        },
        Window {
            name: DETAILS,
            title: "State",
            floor: Vec2::new(260.0, 120.0),
            open: Some(&DETAILS_OPEN),
            show: |ui, _, editor, game| Panel::show(ui, editor, game, details::show),
        },
    ],
    places: &[
        (GRAPH, || Spot::beside(GAME_VIEW, Side::Bottom, 0.5)),
        (PARAMETERS, || Spot::beside("hierarchy", Side::Bottom, 0.5)),
        (DETAILS, || Spot::beside("inspector", Side::Bottom, 0.55)),
    ],
    cards: &[card::CARD],
    frame: &[(Phase::Finish, end_frame)],
    ..Feature::EMPTY
};

pub(crate) const OPEN: Action = Action {
    verb: "editor.animator",
    label: "Animator…",
    help: "Opens the graph, the parameters and the states of the selected object's animator.",
    run: |editor, game| {
        game.preferences.set(&PARAMETERS_OPEN, true);
        game.preferences.set(&DETAILS_OPEN, true);
        editor.to_raise = Some(GRAPH);
    },
    ..Action::PLAIN
};

/// What the three windows share.
#[derive(Default)]
pub(crate) struct Desk {
    /// The animator that they show. It stays while the selection has none.
    chart: Option<Rc<Chart>>,
    /// The scene's edit version and that of its assets, when the chart was read.
    versions: Option<[u64; 2]>,
    graph: GraphState,
    preview: Option<preview::Preview>,
    /// The clip that is offered for preview while no state is selected.
    browsed: usize,
    /// The name that is to get the caret when it is next shown.
    to_name: Option<(dh_content::animator::Named, usize)>,
    pub is_scrubbing: bool,
}

/// Call it in every frame, whether or not a window was shown.
pub(crate) fn end_frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    editor.animator.is_scrubbing &= editor.history.has_gesture();
    preview::follow(ui, &mut editor.animator.preview, game);
}
