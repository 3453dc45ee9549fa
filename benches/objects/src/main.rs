//! Measures how prefabs, rigs and voxel worlds grow with their number and their size.

mod prefabs;
mod rigs;
mod voxels;

use measure::Report;
use session::Outcome;

#[global_allocator]
static ALLOCATOR: measure::Counting = measure::Counting;

const SCENES: &[fn(&mut Report) -> Outcome] = &[prefabs::run, rigs::run, voxels::run];

fn main() -> Outcome {
    measure::settle_allocator();
    let mut report = Report::default();
    // The figures so far are worth having when a later scene fails.
    let outcome = SCENES.iter().try_for_each(|scene| scene(&mut report));
    report.print();
    outcome
}
