//! The lines that were typed at the prompt, in this session and those before.

use std::path::{Path, PathBuf};

const LONGEST: usize = 200;

#[derive(Default)]
pub(super) struct History {
    /// Oldest first, and each only once.
    lines: Vec<String>,
    file: Option<PathBuf>,
    /// The line that is recalled, and what was being typed before the first recall.
    recalled: Option<(usize, String)>,
}

impl History {
    pub(super) fn open(folder: Option<&Path>) -> Self {
        let file = folder.map(|folder| folder.join("console-history.txt"));
        let bytes = file.as_ref().and_then(|file| std::fs::read(file).ok());
        let (text, ..) = encoding_rs::UTF_8.decode(bytes.as_deref().unwrap_or_default());
        let written = text.lines().filter(|line| !line.trim().is_empty());
        let mut lines: Vec<String> = written.rev().take(LONGEST).map(str::to_owned).collect();
        lines.reverse();
        Self {
            lines,
            file,
            recalled: None,
        }
    }

    pub(super) fn add(&mut self, line: &str) {
        self.recalled = None;
        self.lines.retain(|earlier| earlier != line);
        self.lines.push(line.to_owned());
        self.lines.drain(..self.lines.len().saturating_sub(LONGEST));
        if let Some(file) = &self.file {
            // The write reports a folder that could not be made.
            file.parent().map(std::fs::create_dir_all);
            let text = self.lines.join("\n") + "\n";
            if let Err(problem) = dh_content::write_atomically(file, text.as_bytes()) {
                log::warn!("{problem}; the console's history is not kept");
                self.file = None;
            }
        }
    }

    /// Replaces `text` with the line before the one that is recalled.
    pub(super) fn earlier(&mut self, text: &mut String) {
        let place = self.recalled.as_ref().map_or(self.lines.len(), |it| it.0);
        if let Some(place) = place.checked_sub(1) {
            let replaced = std::mem::replace(text, self.lines[place].clone());
            self.recalled.get_or_insert((place, replaced)).0 = place;
        }
    }

    /// Replaces `text` with the next line, and after the last with what was being typed.
    pub(super) fn later(&mut self, text: &mut String) {
        if let Some((place, draft)) = self.recalled.take() {
            match self.lines.get(place + 1) {
                Some(line) => {
                    text.clone_from(line);
                    self.recalled = Some((place + 1, draft));
                }
                None => *text = draft,
            }
        }
    }

    /// The recalled line is the user's own from here on.
    pub(super) fn leave(&mut self) {
        self.recalled = None;
    }
}
