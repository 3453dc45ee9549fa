//! Every widget, a page for each family: `cargo run --example gallery`.

mod app;

fn main() -> Result<(), halcyon::HostError> {
    let window = halcyon::WindowOptions::new("Halcyon gallery");
    halcyon::run(window, app::Gallery::default())
}
