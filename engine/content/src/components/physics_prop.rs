//! The physics prop component.

crate::component! {
    /// Makes an object fall, tumble and give way when pushed. Its pose is where it starts.
    "dh.physicsProp" => pub struct PhysicsProp {
        /// Its mass. Unset, it is what its volume weighs at 200 kg a cubic metre.
        #[range(0.001..=1000000.0)]
        #[unit("kg")]
        mass: Option<f32> = None,
    }
    marker { "package" }
}
