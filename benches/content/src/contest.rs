//! Runs subjects in turn, so that whatever else the machine is doing falls on all of them.

use std::any::Any;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use measure::Report;

use crate::memory;

pub(crate) type Outcome<Made = ()> = Result<Made, Box<dyn Error>>;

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

    /// Does this before every run, off the clock.
    pub(crate) fn after(mut self, prepare: impl FnMut() -> Outcome + 'a) -> Self {
        self.prepare = Box::new(prepare);
        self
    }

    fn seconds(&mut self) -> Outcome<f64> {
        (self.prepare)()?;
        let start = Instant::now();
        let _made = black_box((self.work)()?);
        Ok(start.elapsed().as_secs_f64())
    }
}

/// Reports each entrant's fastest and median run by the wall clock, which sees syncs and other
/// threads, and then the peak memory of one more run.
pub(crate) fn run(report: &mut Report, rounds: usize, mut entrants: Vec<Entrant>) -> Outcome {
    let mut times = vec![Vec::new(); entrants.len()];
    for _ in 0..rounds {
        for (entrant, times) in entrants.iter_mut().zip(&mut times) {
            times.push(entrant.seconds()?);
        }
    }
    for (entrant, times) in entrants.iter_mut().zip(&mut times) {
        (entrant.prepare)()?;
        let (made, bytes) = memory::peak(&mut entrant.work);
        made?;
        times.sort_by(f64::total_cmp);
        let (scene, subject) = (entrant.scene, entrant.subject);
        report.add(scene, subject, "seconds", times[0]);
        report.add(scene, subject, "seconds-median", times[rounds / 2]);
        report.add(scene, subject, "peak-bytes", bytes as f64);
    }
    Ok(())
}
