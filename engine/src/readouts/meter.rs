//! Averages what frames cost, into figures that change slowly enough to be read.

use std::time::Duration;

use dh_render::PassTime;

/// Seconds from one reading to the next.
const PERIOD: f64 = 0.25;

/// The figures on show. They stand while nothing is drawn.
#[derive(Default)]
pub(crate) struct Reading {
    /// Frames a second.
    pub rate: Option<f32>,
    pub cpu: Option<Duration>,
    pub passes: Vec<PassTime>,
}

#[derive(Default)]
pub(crate) struct Meter {
    pub reading: Reading,
    /// The processor's time on the last frame, which the frame's parts add to.
    pub(crate) spent: Duration,
    /// When the last frame began, if it was one that counts.
    began: Option<f64>,
    /// The frames since the last reading, and the processor's time on them.
    work: (u32, Duration),
    /// Those of them that another followed at once, and the seconds that they lasted.
    pace: (u32, f64),
    due: f64,
}

impl Meter {
    /// Hears of a frame, which `counts` if it draws the world or plays. Returns the seconds until a
    /// new reading, if there is anything for one to say.
    pub(crate) fn follow(&mut self, now: f64, counts: bool, passes: &[PassTime]) -> Option<f64> {
        let spent = std::mem::take(&mut self.spent);
        if let Some(began) = std::mem::replace(&mut self.began, counts.then_some(now)) {
            self.work = (self.work.0 + 1, self.work.1 + spent);
            // A longer gap than the work explains is a hand at rest, and no slow frame.
            let busy = spent + passes.iter().map(|pass| pass.time).sum::<Duration>();
            let gap = now - began;
            if counts && gap > 0.0 && gap < PERIOD + 2.0 * busy.as_secs_f64() {
                self.pace = (self.pace.0 + 1, self.pace.1 + gap);
            }
        }
        let has_news = self.work.0 > 0 || self.reading.passes != passes;
        if has_news && now >= self.due {
            self.read(passes);
            self.due = now + PERIOD;
            // The device's times come late, so one more frame goes to fetch them.
            return Some(PERIOD);
        }
        (has_news || counts).then(|| (self.due - now).max(0.0))
    }

    fn read(&mut self, passes: &[PassTime]) {
        let (frames, spent) = std::mem::take(&mut self.work);
        self.reading.cpu = spent.checked_div(frames).or(self.reading.cpu);
        let (frames, seconds) = std::mem::take(&mut self.pace);
        if frames > 0 {
            self.reading.rate = Some((f64::from(frames) / seconds) as f32);
        }
        passes.clone_into(&mut self.reading.passes);
    }
}
