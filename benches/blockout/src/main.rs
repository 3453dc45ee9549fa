//! Measures how an import, a face drag and a terrain stroke grow with the map.

mod gesture;
mod import;
mod push;
mod stroke;

use measure::Report;
use session::Outcome;

#[global_allocator]
static ALLOCATOR: measure::Counting = measure::Counting;

fn main() -> Outcome {
    measure::settle_allocator();
    let mut report = Report::default();
    // The figures so far are worth having when a later scene fails.
    let scenes = [import::run, push::run, stroke::run];
    let outcome = scenes.iter().try_for_each(|scene| scene(&mut report));
    report.print();
    outcome
}
