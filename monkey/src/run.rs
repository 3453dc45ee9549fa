//! The run: its steps, the checks after each, and what it prints.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::desk::Desk;
use crate::fault::{self, Checked, Fault};
use crate::memory::{self, Growth, Sample};
use crate::reopening::Reopening;
use crate::sabotage::Sabotage;
use crate::{Arguments, home, moves};

/// The steps from one return to the starting files to the next.
const ROUND: u64 = 250;
/// Select All and Duplicate would soon make more than this.
const MOST_OBJECTS: usize = 500;
const PATIENCE: Duration = Duration::from_secs(120);
/// A shorter run is still filling its caches at its end.
const SHORTEST_FLAT_RUN: Duration = Duration::from_secs(20 * 60);

/// Whether it met no fault.
pub(crate) fn run(arguments: &Arguments, root: &Path) -> io::Result<bool> {
    let open = || Desk::open(root).map_err(|Fault(text)| io::Error::other(text));
    let mut desk = open()?;
    fault::trap_panics();
    let hangs = arguments.sabotage == Some(Sabotage::Hang);
    let patience = PATIENCE / if hangs { 60 } else { 1 };
    fault::trap_hangs(root.to_owned(), arguments.seed, patience);

    let began = Instant::now();
    let (mut reopening, mut samples) = (Reopening::default(), Vec::new());
    let (mut faults, mut minutes, mut number) = (0, 0, arguments.from);
    while match arguments.steps {
        Some(steps) => number - arguments.from < steps,
        None => began.elapsed().as_secs_f64() < arguments.minutes * 60.0,
    } {
        let attempt = || step(&mut desk, &mut reopening, arguments, number);
        let outcome = catch_unwind(AssertUnwindSafe(attempt));
        // A fault on the way home would come again in each round.
        let is_spoilt = outcome.is_err() || number.is_multiple_of(ROUND);
        if let Err(fault) = outcome.unwrap_or_else(|_| fault::take_panic()) {
            faults += 1;
            report(&fault, &desk, arguments, number)?;
            if !arguments.keep_going {
                return Ok(false);
            }
            number = (number + 1).next_multiple_of(ROUND) - 1;
            if is_spoilt {
                let tally = std::mem::take(&mut desk.tally);
                drop(desk);
                desk = open()?;
                desk.tally = tally;
            }
        }
        number += 1;
        // A count of steps has no use for the clock, and an hour none for a sample of each step.
        if arguments.steps.is_some() || began.elapsed().as_secs() >= samples.len() as u64 {
            samples.push(Sample::now(&mut desk));
        }
        if began.elapsed().as_secs() / 60 > minutes {
            minutes = began.elapsed().as_secs() / 60;
            let memory = Sample::now(&mut desk);
            println!("minute {minutes}: {memory}; {}", desk.tally);
        }
    }

    let (seed, seconds) = (arguments.seed, began.elapsed().as_secs());
    println!("seed {seed}, {seconds} s, {faults} faults: {}", desk.tally);
    if let Some(growth) = Growth::of(&samples) {
        println!("{growth}");
        let leaks = arguments.sabotage == Some(Sabotage::Leak);
        if (leaks || began.elapsed() >= SHORTEST_FLAT_RUN) && !growth.is_flat() {
            eprintln!("FAULT with seed {seed}: the heap keeps growing");
            faults += 1;
        }
    }
    drop(desk);
    let at_the_end = fault::take_panic().map_err(|Fault(text)| eprintln!("FAULT: {text}"));
    Ok(faults == 0 && at_the_end.is_ok())
}

fn step(desk: &mut Desk, reopening: &mut Reopening, arguments: &Arguments, number: u64) -> Checked {
    // Each step has its own seed, so one that a thread has turned aside does not turn all the rest.
    let seed = fastrand::Rng::with_seed(arguments.seed).u64(..) ^ number;
    desk.random = fastrand::Rng::with_seed(seed).fork();
    // The editor mints its ids from this.
    fastrand::seed(desk.random.u64(..));
    desk.tally.steps += 1;
    memory::limit_bakes(desk)?;

    let is_crowded = desk.game().scene().objects().count() > MOST_OBJECTS;
    if number.is_multiple_of(ROUND) || number == arguments.from || is_crowded {
        desk.trail.begin(number, "home");
        *reopening = Reopening::default();
        home::go(desk)?;
    } else if let Some(sabotage) = arguments.sabotage {
        desk.trail.begin(number, "sabotage");
        sabotage.commit(desk)?;
        desk.frames(1)?;
    } else {
        let scene = desk.game().scene();
        let (version, build) = (scene.edit_version(), Arc::downgrade(scene.library()));
        let map = scene.barcode().clone();
        // Drawing has its own lot, so that the input is the same with or without it.
        let mut lot = desk.random.fork();
        if arguments.draw_every > 0 && lot.u32(..arguments.draw_every) == 0 {
            desk.picture_in = Some(lot.u32(..10));
        }
        moves::make(desk, number)?;
        let scene = desk.client.game().scene();
        if *scene.barcode() == map {
            let is_built = build.as_ptr() != Arc::as_ptr(scene.library());
            desk.tally.builds += u64::from(is_built);
            desk.tally.edits += u64::from(!is_built && scene.edit_version() != version);
        }
    }
    desk.check_numbers()?;
    reopening.check(desk)
}

/// Prints a fault, and keeps the workspace as it then was.
fn report(fault: &Fault, desk: &Desk, arguments: &Arguments, number: u64) -> io::Result<()> {
    let (seed, from) = (arguments.seed, (number / ROUND * ROUND).max(arguments.from));
    eprintln!("FAULT with seed {seed} at step {number}: {}", fault.0);
    eprintln!("{}", fault::last_steps(&desk.root));
    let steps = number - from + 1;
    eprintln!("To replay it: cargo xtask monkey --seed {seed} --from {from} --steps {steps}");

    let workspace = desk.workspace.default_workspace();
    for entry in walkdir::WalkDir::new(workspace).into_iter().flatten() {
        let inside = entry
            .path()
            .strip_prefix(workspace)
            .unwrap_or(Path::new(""));
        let copy = desk.root.join(format!("step-{number}")).join(inside);
        match entry.file_type().is_dir() {
            true => std::fs::create_dir_all(copy)?,
            // The editor's threads may be moving it.
            false => drop(std::fs::copy(entry.path(), copy)),
        }
    }
    Ok(())
}
