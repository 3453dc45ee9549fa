//! Times the real `dh` from its start to the sample level's first editor frame, beside a program
//! that only clears a picture with wgpu. Both are watched from outside.

mod bare;
mod offscreen;
mod screen;
mod window;

use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::process::{Child, Command};

use measure::{OURS, Report};

/// The size that `dh` opens at.
const SIZE: [u16; 2] = [1600, 900];
/// Starts of each subject that fill the caches of `dh`, the driver and the system.
const WARMING: usize = 2;
const TURNS: usize = 9;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A process that ends when it is dropped.
struct Running(Child);

impl Running {
    fn resident_mib(&self) -> Outcome<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        let kib = line.and_then(|line| line.split_whitespace().next());
        Ok(kib.ok_or("the process has ended")?.parse::<f64>()? / 1024.0)
    }
}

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
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let (first, rest) = (arguments.split_first())
        .ok_or("usage: bench-start PATH-OF-DH [offscreen] [window] [--json]")?;
    match first.to_str() {
        Some(bare::OFFSCREEN) => return bare::offscreen(),
        Some(bare::WINDOW) => return bare::window(),
        _ => eprintln!("The adapter is {}", bare::adapter_name()?),
    }
    let wanted = |scene: &str| {
        rest.iter().any(|word| word == scene) || rest.iter().all(|word| word == "--json")
    };
    let mut report = Report::default();
    if wanted("offscreen") {
        compare(&mut report, "offscreen", first, &mut offscreen::turn)?;
    }
    if wanted("window") {
        let screen = screen::Screen::open()?;
        let mut turn = |ours, bare| window::turn(&screen, ours, bare);
        compare(&mut report, "window", first, &mut turn)?;
    }
    report.print();
    Ok(())
}

/// `turn` starts `dh` and the bare program once each.
fn compare(
    report: &mut Report,
    scene: &'static str,
    dh: &OsStr,
    turn: &mut dyn FnMut(Command, Command) -> Outcome<[Start; 2]>,
) -> Outcome<()> {
    let home = tempfile::tempdir()?;
    let mut turns = Vec::new();
    for _ in 0..WARMING + TURNS {
        let mut ours = Command::new(dh);
        ours.env("DH_HOME", home.path());
        turns.push(turn(ours, Command::new(std::env::current_exe()?))?);
    }
    for (index, subject) in [OURS, "bare"].into_iter().enumerate() {
        let median = |figure: fn(&Start) -> f64| {
            let warm = turns[WARMING..].iter().map(|turn| figure(&turn[index]));
            let mut figures: Vec<f64> = warm.collect();
            figures.sort_by(f64::total_cmp);
            figures[TURNS / 2]
        };
        report.add(scene, subject, "seconds", median(|start| start.seconds));
        report.add(scene, subject, "seconds-first", turns[0][index].seconds);
        let resident = median(|start| start.resident_mib).round();
        report.add(scene, subject, "resident-mib", resident);
    }
    Ok(())
}
