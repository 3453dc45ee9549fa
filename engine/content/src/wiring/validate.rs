//! The one check of a list of connections, for the compiler, the server and the editor.

use super::signals::Side;
use super::{Action, Wiring, inputs, outputs};
use crate::{Component, Registry, Severity};

/// What is known of an object that a wire touches.
#[derive(Clone, Copy, Debug)]
pub enum Holder<'a> {
    /// It has these components.
    With(&'a [Component]),
    /// Its components are in a file that is not at hand: a model, or an inherited map.
    Unknown,
    /// The map has no such object.
    Missing,
}

/// How bad a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    /// It would be wrong in any map. A build fails on it, and the server refuses it.
    Malformed,
    /// The object lacks the signal. An edit of its components can leave this, so a build only warns.
    Mismatched,
    /// The target is gone. The call does nothing, and a build only warns.
    Dangling,
}

/// Something wrong with a wire.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// How bad it is.
    pub kind: ProblemKind,
    /// What is wrong.
    pub message: String,
    /// The index of its connection.
    pub connection: usize,
    /// The index of its action, unless it is the output that is wrong.
    pub action: Option<usize>,
}

impl ProblemKind {
    /// What a build makes of it.
    pub fn severity(self) -> Severity {
        match self {
            Self::Malformed => Severity::Error,
            Self::Mismatched | Self::Dangling => Severity::Warning,
        }
    }
}

type Checked = Result<(), (ProblemKind, String)>;

/// Everything that is wrong with the wiring of the object `id`. `holder` looks an id up.
pub fn validate<'a>(
    id: &str,
    wiring: &Wiring,
    registry: &Registry,
    holder: impl Fn(&str) -> Holder<'a>,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (connection, wire) in wiring.connections.iter().enumerate() {
        let output = (None, check_output(id, &wire.output, registry, holder(id)));
        let actions = (wire.actions.iter().enumerate())
            .map(|(index, action)| (Some(index), check_action(action, registry, &holder)));
        for (action, checked) in std::iter::once(output).chain(actions) {
            problems.extend(checked.err().map(|(kind, message)| Problem {
                kind,
                message,
                connection,
                action,
            }));
        }
    }
    problems
}

fn check_output(id: &str, output: &str, registry: &Registry, holder: Holder) -> Checked {
    if output.is_empty() {
        return Err(malformed("a connection needs an \"output\""));
    }
    (Side::Output.check_anywhere(output, None, registry)).map_err(malformed)?;
    if let Holder::With(components) = holder {
        (outputs(components, registry).resolve(id, output)).map_err(mismatched)?;
    }
    Ok(())
}

fn check_action<'a>(
    action: &Action,
    registry: &Registry,
    holder: impl Fn(&str) -> Holder<'a>,
) -> Checked {
    let (target, input) = match (&action.target, &action.input, action.wait) {
        (Some(target), Some(input), None) => (target, input),
        (None, None, Some(_)) if action.value.is_none() => return Ok(()),
        _ => {
            return Err(malformed(
                "an action is either a \"target\" with an \"input\", or a \"wait\"",
            ));
        }
    };
    (Side::Input.check_anywhere(input, action.value, registry)).map_err(malformed)?;
    match holder(target) {
        Holder::With(components) => (inputs(components, registry).resolve(target, input))
            .and_then(|signal| signal.accepts(action.value))
            .map_err(mismatched),
        Holder::Unknown => Ok(()),
        Holder::Missing => Err((
            ProblemKind::Dangling,
            format!("no object has the id \"{target}\"; the call is kept, and does nothing"),
        )),
    }
}

fn malformed(message: impl Into<String>) -> (ProblemKind, String) {
    (ProblemKind::Malformed, message.into())
}

fn mismatched(message: String) -> (ProblemKind, String) {
    (ProblemKind::Mismatched, message)
}
