//! The timer component.

crate::component! {
    /// Fires `onTimer` a while after it is started. Starting it again starts the count again.
    "dh.timer" => pub struct Timer {
        /// Seconds from start to fire.
        #[range(0.0..)]
        #[unit("s")]
        delay: f32 = 1.0,
    }
    inputs { start, cancel }
    outputs { onTimer }
    marker { "timer" }
}
