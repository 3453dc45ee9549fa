//! `dh`: the game with its editor, and the commands that work on maps without a window.

use std::process::ExitCode;

fn main() -> ExitCode {
    dh_editor::Program::new("DigitalHeaven").run()
}
