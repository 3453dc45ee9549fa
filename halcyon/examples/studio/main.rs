//! A small docked application with a look of its own: `cargo run --example studio`.
//!
//! It uses nothing but `halcyon`, so this folder also builds as the `src` of a project of its own.

mod app;

fn main() -> Result<(), halcyon::HostError> {
    let window = halcyon::WindowOptions::new("Studio").size(halcyon::vec2(1100.0, 680.0));
    halcyon::run(window, app::Studio::default())
}
