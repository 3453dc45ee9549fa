//! The map start component.

crate::component! {
    /// Fires once when the map is loaded, and again each time that play is started from the editor.
    "dh.mapStart" => pub struct MapStart {}
    outputs { onStart }
    marker { "flag" }
}
