//! `dh`: the game with its editor, and the commands that work on maps without a window.

mod cli;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let arguments = cli::Arguments::parse();
    cli::start_logging();
    match arguments.run() {
        Ok(status) => status,
        Err(refusal) => {
            eprintln!("{}", refusal.to_string().trim_end());
            ExitCode::FAILURE
        }
    }
}
