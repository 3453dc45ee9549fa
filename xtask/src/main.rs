//! Runs and tests the workspace, first installing the system packages that each task lacks.
//!
//! It needs no system library, because it must build on a machine that has nothing but Rust.

mod bench;
mod dist;
mod files;
mod package;
mod packages;
mod process;
mod tasks;

use std::ffi::OsString;
use std::process::ExitCode;

use tasks::TASKS;

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let Some((name, arguments)) = arguments.split_first() else {
        eprint!("{}", usage());
        return ExitCode::from(2);
    };
    if name == "help" || name == "--help" || name == "-h" {
        print!("{}", usage());
        return ExitCode::SUCCESS;
    }
    let Some(task) = TASKS.iter().find(|task| name == task.name) else {
        eprint!("xtask: no task is named {}\n\n{}", name.display(), usage());
        return ExitCode::from(2);
    };
    match (task.run)(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("xtask: {}", failure.message);
            ExitCode::from(failure.status)
        }
    }
}

fn usage() -> String {
    let mut text = String::from("Usage: cargo xtask TASK\n\n");
    for task in TASKS {
        let call = format!("{} {}", task.name, task.arguments);
        text += &format!("  {call:<22}{}\n", task.help);
    }
    text
}
