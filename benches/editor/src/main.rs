//! Measures the editor's panels and its bulk edits in large levels.

mod bulk;
mod rows;
mod steady;

use measure::Report;
use session::Outcome;

#[global_allocator]
static ALLOCATOR: measure::Counting = measure::Counting;

fn main() -> Outcome {
    measure::settle_allocator();
    let mut report = Report::default();
    // The figures so far are worth having when a later scene fails.
    let scenes = [steady::run, bulk::run, rows::run];
    let outcome = scenes.iter().try_for_each(|scene| scene(&mut report));
    report.print();
    outcome
}
