//! Playing the map's logic by hand, and hearing what it does.

use dh_content::wiring::Argument;
use dh_content::{FieldType, Value};
use dh_world::logic::{Fired, LogicRequest};
use dh_world::{Handle, Request};
use serde::Serialize;

use crate::console::queries::Run;
use crate::{Arguments, Game, Notice, Outcome, Verb, reply};

pub(crate) const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "logic.call",
        usage: "OBJ INPUT [VALUE…]",
        help: "Calls an input, such as mover.open, as a wire would. It is play, and no edit.",
        run: call,
    },
    Verb {
        name: "logic.fire",
        usage: "OBJ OUTPUT",
        help: "Runs the wires of an output, such as onPressed, as if it had fired.",
        run: |game, arguments| {
            let object = game.scene().id(arguments.object(game.scene())?).clone();
            let output = arguments.word()?.to_owned();
            game.send(Request::Logic(LogicRequest::Fire { object, output }));
            Ok(None)
        },
    },
    Verb {
        name: "logic.get",
        usage: "OBJ",
        help: "Prints an object's inputs and outputs, and what play has made of it.",
        run: get,
    },
];

impl Game {
    /// Asks the server to call one of an object's inputs. It is no edit, and cannot be undone.
    pub fn call(&mut self, object: Handle, input: &str, value: Option<Argument>) {
        self.send(Request::Logic(LogicRequest::Call {
            object: self.scene().id(object).clone(),
            input: input.to_owned(),
            value,
        }));
    }

    /// The wired outputs that have fired since the last frame.
    pub fn fired(&self) -> &[Fired] {
        &self.fired
    }

    /// Takes in what the replica has just heard.
    pub(crate) fn hear_logic(&mut self) {
        self.fired.extend_from_slice(self.replica.fired());
        for report in self.replica.take_stopped_loops() {
            self.notify(Notice::Warning, report);
        }
    }
}

fn call(game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let (object, input) = (arguments.object(game.scene())?, arguments.word()?);
    let read = |text: String| {
        let value = Value::parse(&text).ok();
        (value.as_ref().and_then(Argument::from_value)).ok_or_else(|| {
            format!("`{text}` is not true, false, a number or a colour such as [1, 0.5, 0]")
        })
    };
    let value = (!arguments.is_empty()).then(|| read(arguments.rest()));
    game.call(object, input, value.transpose()?);
    Ok(None)
}

fn get(game: &mut Game, arguments: &mut Arguments) -> Outcome {
    #[derive(Serialize)]
    struct Report<'a> {
        inputs: Vec<String>,
        outputs: Vec<String>,
        state: Option<&'a str>,
        on: bool,
        highlighted: bool,
        /// A bake zone's, counted from 0.
        #[serde(skip_serializing_if = "Option::is_none")]
        set: Option<usize>,
    }
    let scene = game.scene();
    let handle = arguments.object(scene)?;
    let object = scene.get(handle).ok_or("it is deleted")?;
    let [inputs, outputs] = [dh_content::wiring::inputs, dh_content::wiring::outputs].map(|side| {
        let signals = side(object.components(), scene.library().registry());
        signals.iter().map(|it| it.to_string()).collect()
    });
    reply(&Report {
        inputs,
        outputs,
        state: object.played().state.as_deref(),
        on: object.played().on != Some(false),
        highlighted: game.view.outlined.usable.contains(&handle),
        set: (object.component::<dh_content::BakeZone>())
            .map(|_| object.played().set.unwrap_or(0) as usize),
    })
}
