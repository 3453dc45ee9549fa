//! Runs subjects in turn, so that whatever else the machine is doing falls on all of them.

use std::any::Any;
use std::error::Error;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use cpu_time::ProcessTime;
use measure::Report;

use crate::memory;

pub(crate) type Outcome<Made = ()> = Result<Made, Box<dyn Error>>;

/// The CPU seconds that another process spent on a run.
struct Elsewhere(f64);

/// One row of the report, and the work that it stands for.
pub(crate) struct Entrant<'a> {
    scene: &'static str,
    subject: &'static str,
    work: Box<dyn FnMut() -> Outcome<Box<dyn Any>> + 'a>,
    prepare: Box<dyn FnMut() -> Outcome + 'a>,
}

impl<'a> Entrant<'a> {
    /// What `work` makes is dropped after the clock has stopped.
    pub(crate) fn new<Made: 'static>(
        scene: &'static str,
        subject: &'static str,
        mut work: impl FnMut() -> Outcome<Made> + 'a,
    ) -> Self {
        Self {
            scene,
            subject,
            work: Box::new(move || Ok(Box::new(work()?))),
            prepare: Box::new(|| Ok(())),
        }
    }

    /// Runs a program from its start to its exit. It prints the CPU seconds that it took.
    pub(crate) fn apart(scene: &'static str, subject: &'static str, mut command: Command) -> Self {
        Self::new(scene, subject, move || {
            let output = command.stderr(Stdio::inherit()).output()?;
            Ok(Elsewhere(str::from_utf8(&output.stdout)?.trim().parse()?))
        })
    }

    /// Does this before every run, off the clock.
    pub(crate) fn after(mut self, prepare: impl FnMut() -> Outcome + 'a) -> Self {
        self.prepare = Box::new(prepare);
        self
    }

    /// By the wall clock, and of CPU time on all threads.
    fn seconds(&mut self) -> Outcome<[f64; 2]> {
        (self.prepare)()?;
        let (start, cpu_start) = (Instant::now(), ProcessTime::now());
        let made = black_box((self.work)()?);
        let (wall, cpu) = (start.elapsed(), cpu_start.elapsed());
        let elsewhere = made.downcast_ref().map_or(0.0, |Elsewhere(cpu)| *cpu);
        Ok([wall.as_secs_f64(), cpu.as_secs_f64() + elsewhere])
    }
}

/// Reports each entrant's fastest and median run by the wall clock, which sees syncs and other
/// threads, its median CPU time, which a busy machine disturbs least, and then the peak
/// memory of one more run.
pub(crate) fn run(report: &mut Report, rounds: usize, mut entrants: Vec<Entrant>) -> Outcome {
    let mut times = vec![Vec::new(); entrants.len()];
    for _ in 0..rounds {
        for (entrant, times) in entrants.iter_mut().zip(&mut times) {
            times.push(entrant.seconds()?);
        }
    }
    for (entrant, times) in entrants.iter_mut().zip(times) {
        (entrant.prepare)()?;
        let (made, bytes) = memory::peak(&mut entrant.work);
        let [wall, cpu] = [0, 1].map(|clock| {
            let mut times: Vec<f64> = times.iter().map(|run| run[clock]).collect();
            times.sort_by(f64::total_cmp);
            times
        });
        let (scene, subject) = (entrant.scene, entrant.subject);
        report.add(scene, subject, "seconds", wall[0]);
        report.add(scene, subject, "seconds-median", wall[rounds / 2]);
        report.add(scene, subject, "seconds-cpu", cpu[rounds / 2]);
        if !made?.is::<Elsewhere>() {
            report.add(scene, subject, "peak-bytes", bytes as f64);
        }
    }
    Ok(())
}
