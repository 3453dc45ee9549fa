//! Wires in the editor: their card, their lines in the view, and the drag that makes one.

pub(crate) mod card;
mod diagram;
mod drag;
mod graph;
mod mover;
mod outbound;

use dh_content::wiring::{Action, Argument, Connection, Signal, Wiring};
use dh_content::{Described, ObjectId};
use dh_engine::{Preference, Verb, preferences, reply};
use halcyon::icons;

use crate::features::Feature;
use crate::inspector::components::Extension;
pub(crate) use diagram::Diagram;
pub(crate) use drag::Port;

preferences! {
    const PREFERENCES;
    /// Whether wires are drawn, and the port that a new one is dragged from.
    pub(crate) SHOWN: bool = Preference::switch("client.editor.gizmos.wires.shape", true);
    /// The opacity of a wire that does not touch the selection, while something is selected.
    DIM: f32 = Preference::number("client.editor.wireDim", 0.3, 0.05, 1.0);
    /// The width of a wire, in device pixels.
    THICKNESS: f32 = Preference::number("client.editor.wireThickness", 1.5, 0.5, 8.0);
    /// Whether markers and wires are drawn in play too.
    pub(crate) IN_PLAY: bool = Preference::switch("client.debug.entityGizmos", false);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    verbs: &[Verb {
        name: "editor.wires",
        usage: "",
        help: "Prints the wires that were last drawn.",
        run: |editor, game, _| reply(&editor.viewport.wires.report(game.scene())),
    }],
    cards: &[
        mover::CARD,
        Extension {
            kind: Wiring::KIND,
            icon: Some(icons::FLOW_ARROW),
            ..Extension::PLAIN
        },
    ],
    ..Feature::EMPTY
};

/// A call of `input`. It passes `kept` if the input can take that.
fn call(target: &ObjectId, input: Signal, kept: Option<Argument>) -> Action {
    let value = (input.takes).map(|kind| {
        kept.filter(|it| it.kind() == kind)
            .unwrap_or_else(|| kind.first())
    });
    Action::call(target.clone(), &input.to_string(), value)
}

/// The actions of an output, which gets a connection if it has none.
fn actions_of<'a>(wiring: &'a mut Wiring, output: Signal) -> &'a mut Vec<Action> {
    let all = &mut wiring.connections;
    let known = all.iter().position(|it| output.is_spelled(&it.output));
    let index = known.unwrap_or_else(|| {
        all.push(Connection {
            output: output.to_string().into(),
            actions: Vec::new(),
        });
        all.len() - 1
    });
    &mut all[index].actions
}
