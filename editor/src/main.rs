//! `dh`: the game with its editor, and the commands that work on maps without a window.

fn main() -> std::process::ExitCode {
    dh_editor::Program::new("DigitalHeaven").run()
}
