//! `dh`: the game with its editor, and the commands that work on maps without a window.

use std::process::ExitCode;

// It takes `malloc`'s place, for the driver too. glibc's keeps each thread's peak, so a session only grows.
#[cfg(target_os = "linux")]
use mimalloc as _;

fn main() -> ExitCode {
    dh_editor::Program::new("DigitalHeaven").run()
}
