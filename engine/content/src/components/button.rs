//! The button component.

crate::component! {
    /// Is pressed with the Use key. It sinks along its thinnest side, and comes back in half a second.
    "dh.button" => pub struct Button {}
    inputs { press }
    outputs { onPressed, onReleased }
    marker { "hand-tap" }
}
