//! The pressure plate component.

crate::component! {
    /// Is pressed while a player or a prop is on it.
    "dh.pressurePlate" => pub struct PressurePlate {}
    outputs { onPressed, onReleased }
    marker { "arrow-line-down" }
}
