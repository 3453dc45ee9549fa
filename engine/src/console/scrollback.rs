//! The ring of lines that the console holds, and how many there are of each severity.

use std::collections::VecDeque;
use std::fmt::Write;
use std::ops::Range;

use halcyon::{Icon, icons};

/// The oldest line is dropped to make room past this many.
pub(super) const CAPACITY: usize = 5_000;
/// A line is cut after this many bytes.
const LONGEST_LINE: usize = 8 << 10;

/// How much a line of the console matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// An ordinary line.
    Info,
    /// Something needs a look.
    Warning,
    /// Something was not done.
    Error,
}

impl Severity {
    pub(super) const ALL: [Self; 3] = [Self::Info, Self::Warning, Self::Error];

    pub(super) fn icon(self) -> Icon {
        [icons::INFO, icons::WARNING, icons::WARNING_OCTAGON][self as usize]
    }

    pub(super) fn plural(self) -> &'static str {
        ["Messages", "Warnings", "Errors"][self as usize]
    }
}

/// One line, with no line break in it.
#[derive(Debug)]
pub(super) struct Line {
    pub severity: Severity,
    /// Whether it repeats what was typed at the prompt.
    pub typed: bool,
    /// It begins with its channel in brackets, if it has one.
    pub text: String,
}

impl Line {
    /// A line for each of the message's, with control characters as spaces.
    pub(super) fn all_of<'a>(
        severity: Severity,
        channel: &'a str,
        message: &'a str,
    ) -> impl Iterator<Item = Self> + 'a {
        message.lines().map(move |whole| {
            let (kept, cut) = whole.split_at(whole.floor_char_boundary(LONGEST_LINE));
            let mut text = match channel {
                "" => String::new(),
                channel => format!("[{channel}] "),
            };
            text.extend(
                kept.chars()
                    .map(|it| if it.is_control() { ' ' } else { it }),
            );
            if !cut.is_empty() {
                write!(text, "… and {} more bytes", cut.len()).ok();
            }
            Self {
                severity,
                typed: false,
                text,
            }
        })
    }
}

/// The newest lines. Each has a serial number, which is never given out again.
#[derive(Debug, Default)]
pub(super) struct Scrollback {
    lines: VecDeque<Line>,
    first: u64,
    counts: [usize; 3],
}

impl Scrollback {
    pub(super) fn push(&mut self, line: Line) {
        if self.lines.len() == CAPACITY
            && let Some(oldest) = self.lines.pop_front()
        {
            self.first += 1;
            self.counts[oldest.severity as usize] -= 1;
        }
        self.counts[line.severity as usize] += 1;
        self.lines.push_back(line);
    }

    pub(super) fn clear(&mut self) {
        self.first = self.serials().end;
        self.lines.clear();
        self.counts = [0; 3];
    }

    pub(super) fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }

    pub(super) fn serials(&self) -> Range<u64> {
        self.first..self.first + self.lines.len() as u64
    }

    /// The line with one of [`Self::serials`].
    pub(super) fn line(&self, serial: u64) -> &Line {
        &self.lines[(serial - self.first) as usize]
    }
}
