//! `cargo xtask monkey`: seeded random input over the whole editor, watched for faults.

mod cage;
mod desk;
mod fault;
mod fence;
mod home;
mod memory;
mod moves;
mod numbers;
mod reopening;
mod run;
mod sabotage;
mod tally;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
// As in `dh`, so that the resident memory is what a user's would be.
#[cfg(target_os = "linux")]
use mimalloc as _;

/// Drives the editor with seeded random input, and stops at the first fault.
#[derive(Parser)]
#[command(bin_name = "cargo xtask monkey")]
struct Arguments {
    /// What chooses the input
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How long it runs
    #[arg(long, value_name = "M", default_value_t = 1.0)]
    minutes: f64,
    /// Runs this many steps, however long they take
    #[arg(long, value_name = "N", conflicts_with = "minutes")]
    steps: Option<u64>,
    /// Starts at this step, on the starting files
    #[arg(long, value_name = "STEP", default_value_t = 0)]
    from: u64,
    /// Draws one step in about this many, or with 0 none
    #[arg(long, value_name = "N", default_value_t = 60)]
    draw_every: u32,
    /// Goes on after a fault, in a new session if it must. The status is still 1
    #[arg(long)]
    keep_going: bool,
    /// Causes a fault, to show that it is noticed
    #[arg(long, value_name = "FAULT")]
    sabotage: Option<sabotage::Sabotage>,
    /// The folder that this process is confined to
    #[arg(long, hide = true)]
    caged: Option<PathBuf>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match &arguments.caged {
        Some(folder) => run::run(&arguments, folder),
        None => cage::run(arguments.seed),
    };
    let has_passed = outcome.inspect_err(|error| eprintln!("{error}"));
    end(u8::from(!has_passed.unwrap_or(false)))
}

/// Ends as `dh` does, with no destructors of a driver that a thumbnail may still be using.
fn end(status: u8) -> ExitCode {
    #[cfg(unix)]
    signal_hook::low_level::exit(status.into());
    #[cfg(not(unix))]
    ExitCode::from(status)
}
