//! A gate holds its inputs, and fires when its result changes.

use std::marker::PhantomData;

use dh_content::wiring::Argument;
use dh_content::{AndGate, Described, NotGate, OrGate};

use crate::logic::{Behaviour, Context};

pub(super) trait Rule: Described + Send + 'static {
    fn result(inputs: [bool; 2]) -> bool;
}

impl Rule for AndGate {
    fn result([a, b]: [bool; 2]) -> bool {
        a && b
    }
}

impl Rule for OrGate {
    fn result([a, b]: [bool; 2]) -> bool {
        a || b
    }
}

impl Rule for NotGate {
    fn result([a, _]: [bool; 2]) -> bool {
        !a
    }
}

pub(super) struct Gate<R>([bool; 2], PhantomData<R>);

impl<R: Rule> Behaviour for Gate<R> {
    type Component = R;

    fn new(_: R) -> Self {
        Self([false; 2], PhantomData)
    }

    fn call(&mut self, input: &str, value: Option<Argument>, context: &mut Context) {
        let before = R::result(self.0);
        self.0[usize::from(input == "setB")] = value == Some(Argument::Boolean(true));
        match (before, R::result(self.0)) {
            (false, true) => context.fire("onTrue"),
            (true, false) => context.fire("onFalse"),
            _ => {}
        }
    }
}
