//! `dh`: the game with its editor, and the commands that work on maps without a window.

use std::process::ExitCode;

fn main() -> ExitCode {
    end(dh_editor::Program::new("DigitalHeaven").run())
}

/// An abandoned thumbnail or bake may still be inside the graphics driver. The C library's exit
/// would run the driver's destructors under it, and crash.
fn end(status: ExitCode) -> ExitCode {
    #[cfg(unix)]
    if let Some(code) = (0..=u8::MAX).find(|&code| ExitCode::from(code) == status) {
        std::io::Write::flush(&mut std::io::stdout()).ok();
        signal_hook::low_level::exit(code.into());
    }
    status
}
