//! The console itself: what it holds, and what its view remembers.

use std::path::Path;

use dh_content::Diagnostics;
use halcyon::Ui;
use serde_json::Value;

use super::logger;
use super::prompt::{self, Prompt};
use super::scrollback::{Line, Scrollback, Severity};
use super::view::View;

/// An answer that is a list shows this many of its items.
const LONGEST_ANSWER: usize = 1_000;

/// The log's lines, toasts' texts and typed lines with their answers.
/// [`Game::show_console`](crate::Game::show_console) is its view.
#[derive(Default)]
pub struct Console {
    pub(super) scrollback: Scrollback,
    pub(super) view: View,
    pub(super) prompt: Prompt,
}

impl Console {
    /// A console whose typed lines are remembered in `folder`.
    pub(crate) fn new(folder: Option<&Path>) -> Self {
        Self {
            prompt: Prompt::new(folder),
            ..Self::default()
        }
    }

    /// Adds a message to the console alone, and not to the log. `channel` may be empty.
    pub fn add(&mut self, severity: Severity, channel: &str, message: &str) {
        self.collect();
        Line::all_of(severity, channel, message).for_each(|line| self.scrollback.push(line));
    }

    /// Adds what a build said, on the `build` channel.
    pub fn add_diagnostics(&mut self, diagnostics: &Diagnostics) {
        for diagnostic in diagnostics {
            let severity = match diagnostic.severity {
                dh_content::Severity::Error => Severity::Error,
                _ => Severity::Warning,
            };
            self.add(severity, "build", &diagnostic.to_string());
        }
    }

    /// How many lines of a severity it holds now.
    pub fn count(&self, severity: Severity) -> usize {
        self.scrollback.count(severity)
    }

    /// Drops every line.
    pub fn clear(&mut self) {
        self.collect();
        self.scrollback.clear();
    }

    /// Gives the prompt the keyboard when it is next shown.
    pub fn focus(&mut self) {
        self.prompt.wants_focus = true;
    }

    /// Puts `text` at the prompt, for the user to finish, and gives it the keyboard.
    pub fn prefill(&mut self, text: &str) {
        self.prompt.prefill(text);
    }

    /// Whether the prompt has the caret, and so keeps every shortcut.
    pub fn has_keyboard(&self, ui: &Ui) -> bool {
        ui.focused() == Some(prompt::id())
    }

    /// Takes in what was logged since the last call.
    pub(crate) fn collect(&mut self) {
        logger::drain(|line| self.scrollback.push(line));
    }

    /// Ends a frame, which showed `shown` as its [`Self::version`]. A later line brings another.
    pub(crate) fn listen(&self, ui: &mut Ui, shown: Version) {
        if logger::wake_with(ui.waker()) || shown != self.version() {
            ui.request_frame();
        }
    }

    pub(crate) fn version(&self) -> Version {
        self.scrollback.serials()
    }

    /// Repeats a line that is about to run.
    pub(crate) fn add_typed(&mut self, line: &str) {
        self.collect();
        for line in Line::all_of(Severity::Info, "", line) {
            self.scrollback.push(Line {
                typed: true,
                ..line
            });
        }
        self.view.to_end = true;
    }

    /// Adds a query's JSON for a person: a text without its quotes, and a table row by row.
    pub fn add_answer(&mut self, json: &str) {
        match serde_json::from_str(json) {
            Ok(Value::String(text)) => self.add(Severity::Info, "", &text),
            Ok(Value::Array(rows)) if rows.iter().any(|row| row.is_array() || row.is_object()) => {
                for row in rows.iter().take(LONGEST_ANSWER) {
                    self.add(Severity::Info, "", &spell_row(row));
                }
                if let more @ 1.. = rows.len().saturating_sub(LONGEST_ANSWER) {
                    self.add(Severity::Info, "", &format!("… and {more} more"));
                }
            }
            _ => self.add(Severity::Info, "", json),
        }
    }

    /// Every line's severity and text, oldest first.
    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        (self.scrollback.serials()).map(|serial| self.scrollback.line(serial))
    }
}

/// Changes whenever the lines do.
pub(crate) type Version = std::ops::Range<u64>;

fn spell_row(row: &Value) -> String {
    let cells = row.as_array().and_then(|cells| {
        let texts = cells.iter().map(Value::as_str);
        texts.collect::<Option<Vec<&str>>>()
    });
    match cells.as_deref() {
        Some([name, "", help]) => format!("{name} — {help}"),
        Some([name, usage, help]) => format!("{name} {usage} — {help}"),
        _ => row.to_string(),
    }
}
