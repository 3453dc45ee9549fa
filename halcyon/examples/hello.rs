//! A window with a button.

use halcyon::{HostError, Ui, WindowOptions};

fn main() -> Result<(), HostError> {
    let mut clicks = 0;
    halcyon::run(WindowOptions::new("Hello"), |ui: &mut Ui| {
        if ui.button("Click me").clicked() {
            clicks += 1;
        }
        ui.label(format_args!("Clicked {clicks} times"));
    })
}
