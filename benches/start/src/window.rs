//! A start in a window, which ends when the picture is on the screen.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::screen::Screen;
use crate::{Outcome, Running, Start, bare};

/// How long after its first picture a subject's memory is read. Its threads have finished by then.
const SETTLING: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(120);
/// An interface alone has a few colours in the middle of the window, and a lit level has hundreds.
const COLOURS_OF_A_LEVEL: usize = 200;

pub(crate) fn turn(screen: &Screen, mut ours: Command, mut bare: Command) -> Outcome<[Start; 2]> {
    let bare = start(screen, bare.arg(bare::WINDOW), 1, "bare")?;
    let ours = start(screen, ours.arg("--edit"), COLOURS_OF_A_LEVEL, "DH.Editor")?;
    Ok([ours, bare])
}

/// Runs a subject until the middle of its window has that many colours, and then closes it.
fn start(screen: &Screen, command: &mut Command, colours: usize, title: &str) -> Outcome<Start> {
    screen.attach(command);
    until("the last window to go", || Ok(screen.colours()? == 0))?;
    let began = Instant::now();
    let mut subject = Running(command.spawn()?);
    until("a picture", || match subject.0.try_wait()? {
        Some(status) => Err(format!("\"{title}\" showed nothing under Xvfb: {status}").into()),
        None => Ok(screen.colours()? >= colours),
    })?;
    let seconds = began.elapsed().as_secs_f64();
    let window = screen.window_titled(title)?;
    let window = window.ok_or_else(|| format!("the first picture was not of \"{title}\""))?;

    std::thread::sleep(SETTLING);
    let resident_mib = subject.resident_mib()?;
    // A killed editor would meet its next start with the offer to recover.
    screen.close(window)?;
    until("the end", || Ok(subject.0.try_wait()?.is_some()))?;
    Ok(Start {
        seconds,
        resident_mib,
    })
}

fn until(what: &str, mut has_happened: impl FnMut() -> Outcome<bool>) -> Outcome<()> {
    let began = Instant::now();
    while !has_happened()? {
        if began.elapsed() > PATIENCE {
            return Err(format!("gave up waiting for {what}").into());
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}
