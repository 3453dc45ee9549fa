//! Times the real `dh --edit` from its start to the sample level on the screen, beside a bare wgpu
//! window. Both are watched from outside, on a display of the benchmark's own.

mod bare;
mod screen;

use std::error::Error;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use measure::{OURS, Report};
use screen::Screen;

/// The size that `dh` opens at.
const SIZE: [u16; 2] = [1600, 900];
/// Starts of each subject that fill the caches of `dh`, the driver and the system.
const WARMING: usize = 2;
const TURNS: usize = 9;
/// How long after its first picture a subject's memory is read. Its threads have finished by then.
const SETTLING: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(120);
/// An interface alone has a few colours in the middle of the window, and a lit level has hundreds.
const COLOURS_OF_A_LEVEL: usize = 200;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A process that ends when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Start {
    seconds: f64,
    resident_mib: f64,
}

fn main() -> Outcome<()> {
    let first = std::env::args_os().nth(1);
    let first = first.ok_or("usage: bench-start PATH-OF-DH [--json]")?;
    if first == "--bare" {
        return bare::run();
    }
    let (screen, home) = (Screen::open()?, tempfile::tempdir()?);
    let mut bare = Command::new(std::env::current_exe()?);
    bare.arg("--bare");
    let mut ours = Command::new(first);
    ours.arg("--edit").env("DH_HOME", home.path());

    let (mut our_starts, mut bare_starts) = (Vec::new(), Vec::new());
    for turn in 0..WARMING + TURNS {
        bare.stderr(if turn == 0 {
            Stdio::inherit()
        } else {
            Stdio::null()
        });
        bare_starts.push(start(&screen, &mut bare, 1, "bare")?);
        our_starts.push(start(&screen, &mut ours, COLOURS_OF_A_LEVEL, "DH.Editor")?);
    }

    let mut report = Report::default();
    for (subject, starts) in [(OURS, our_starts), ("bare", bare_starts)] {
        report.add("first", subject, "seconds", starts[0].seconds);
        let median = |figure: fn(&Start) -> f64| {
            let mut figures: Vec<f64> = starts[WARMING..].iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[TURNS / 2]
        };
        report.add("warm", subject, "seconds", median(|start| start.seconds));
        let resident = median(|start| start.resident_mib);
        report.add("warm", subject, "resident-mib", resident.round());
    }
    report.print();
    Ok(())
}

/// Runs a subject until the middle of its window has that many colours, and then closes it.
fn start(screen: &Screen, command: &mut Command, colours: usize, title: &str) -> Outcome<Start> {
    screen.attach(command);
    until("the last window to go", || Ok(screen.colours()? == 0))?;
    let began = Instant::now();
    let mut subject = Running(command.spawn()?);
    until("a picture", || match subject.0.try_wait()? {
        Some(status) => Err(format!("{:?} ended early: {status}", command.get_program()).into()),
        None => Ok(screen.colours()? >= colours),
    })?;
    let seconds = began.elapsed().as_secs_f64();
    let window = screen.window_titled(title)?;
    let window = window.ok_or_else(|| format!("the first picture was not of \"{title}\""))?;

    std::thread::sleep(SETTLING);
    let resident_mib = resident_mib(&Path::new("/proc").join(subject.0.id().to_string()))?;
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

fn resident_mib(process: &Path) -> Outcome<f64> {
    let status = std::fs::read_to_string(process.join("status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    let kib = line.and_then(|line| line.split_whitespace().next());
    Ok(kib
        .ok_or("the process has no resident size")?
        .parse::<f64>()?
        / 1024.0)
}
