//! Every widget, a page for each family: `cargo run --example gallery`.

mod app;

fn main() -> Result<(), halcyon::HostError> {
    let window =
        halcyon::WindowOptions::new("Halcyon gallery").min_size(halcyon::vec2(860.0, 400.0));
    halcyon::run(window, app::Gallery::default())
}
