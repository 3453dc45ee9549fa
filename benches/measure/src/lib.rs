//! What every benchmark shares: the clock, the allocation count and the report.

mod allocations;
mod report;

pub use allocations::{Counting, allocations, count_allocation, settle_allocator};
use cpu_time::ThreadTime;
pub use report::{OURS, Report};

/// What each of many runs of one piece of work cost.
#[derive(Default)]
pub struct Samples {
    seconds: Vec<f64>,
    allocations: u64,
}

impl Samples {
    /// Runs `work` once, on the thread's CPU clock, which other programs disturb least.
    pub fn take<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let before = allocations();
        let start = ThreadTime::now();
        let result = std::hint::black_box(work());
        let elapsed = start.elapsed();
        self.allocations += allocations() - before;
        self.seconds.push(elapsed.as_secs_f64());
        result
    }

    /// The time that this fraction of the runs kept within: 0.5 gives the median.
    ///
    /// # Panics
    /// If nothing was run.
    pub fn seconds(&self, fraction: f64) -> f64 {
        let mut sorted = self.seconds.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[((sorted.len() - 1) as f64 * fraction).round() as usize]
    }

    /// The mean allocations in a run. A median would hide the occasional one.
    pub fn allocations(&self) -> f64 {
        self.allocations as f64 / self.seconds.len() as f64
    }
}
