//! The and, or and not gates. Their inputs begin false, and they fire when their result changes.

crate::component! {
    /// True while both of its inputs are.
    "dh.andGate" => pub struct AndGate {}
    inputs { setA: boolean, setB: boolean }
    outputs { onTrue, onFalse }
    marker { "intersect" }
}

crate::component! {
    /// True while either of its inputs is.
    "dh.orGate" => pub struct OrGate {}
    inputs { setA: boolean, setB: boolean }
    outputs { onTrue, onFalse }
    marker { "unite" }
}

crate::component! {
    /// True while its input is false.
    "dh.notGate" => pub struct NotGate {}
    inputs { set: boolean }
    outputs { onTrue, onFalse }
    marker { "exclude" }
}
