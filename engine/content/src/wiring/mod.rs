//! Wires: which inputs an object calls when one of its outputs fires.

mod argument;
mod signals;
mod validate;

use std::sync::Arc;

pub use self::argument::{Argument, ArgumentKind};
pub use self::signals::{Signal, Signals, inputs, outputs};
pub use self::validate::{Holder, Problem, ProblemKind, validate};
use crate::ObjectId;

crate::component! {
    /// What its object does when one of its outputs fires.
    "dh.wiring" => pub struct Wiring {
        /// The wired outputs.
        connections: Vec<Connection> = Vec::new(),
    }
}

crate::component! {
    /// One output, and what it does.
    "connection" => pub struct Connection {
        /// One of the object's outputs, such as `onPressed` or `andGate.onTrue`.
        output: Arc<str> = "".into(),
        /// Calls and waits, which run in order.
        actions: Vec<Action> = Vec::new(),
    }
}

crate::component! {
    /// A call or a wait.
    "action" => pub struct Action {
        /// The object to call.
        target: Option<ObjectId> = None,
        /// One of its inputs, such as `open` or `mover.open`.
        input: Option<Arc<str>> = None,
        /// What to pass, if the input takes something.
        value: Option<Argument> = None,
        /// In place of a call: seconds by which the rest of the list is held up.
        #[range(0.0..)]
        #[unit("s")]
        wait: Option<f32> = None,
    }
}

impl Action {
    /// A call of an input.
    pub fn call(target: impl Into<ObjectId>, input: &str, value: Option<Argument>) -> Self {
        Self {
            target: Some(target.into()),
            input: Some(input.into()),
            value,
            wait: None,
        }
    }

    /// A wait.
    pub fn wait(seconds: f32) -> Self {
        Self {
            wait: Some(seconds),
            ..Self::default()
        }
    }
}
