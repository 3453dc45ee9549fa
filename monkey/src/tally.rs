//! How much of the editor a run has reached.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Typed names make labels without end, so their counts share a table of fixed size.
const SLOTS: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct Tally {
    pub steps: u64,
    pub frames: u64,
    /// The steps after which the map was another.
    pub edits: u64,
    /// The Undo and Redo keys that changed it.
    pub undos: u64,
    pub saves: u64,
    /// The Saves whose file was opened and compared with the live map.
    pub reopened: u64,
    /// The builds that came into the world.
    pub builds: u64,
    pub pictures: u64,
    pub quits: u64,
    labels: u64,
    uses: Vec<u8>,
}

impl Tally {
    pub(crate) fn uses_of(&self, label: &str) -> u8 {
        self.uses.get(slot(label)).copied().unwrap_or(0)
    }

    pub(crate) fn note_use(&mut self, label: &str) {
        self.uses.resize(SLOTS, 0);
        let uses = &mut self.uses[slot(label)];
        self.labels += u64::from(*uses == 0);
        *uses = uses.saturating_add(1);
    }
}

/// Labels with digits count as one, since most are ids, counts and times.
fn slot(label: &str) -> usize {
    let mut hasher = DefaultHasher::new();
    let has_digits = label.bytes().any(|byte| byte.is_ascii_digit());
    (!has_digits).then_some(label).hash(&mut hasher);
    hasher.finish() as usize % SLOTS
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let counts = [
            (self.steps, "steps"),
            (self.frames, "frames"),
            (self.labels, "labels"),
            (self.edits, "edits"),
            (self.undos, "undos"),
            (self.saves, "saves"),
            (self.reopened, "reopened"),
            (self.builds, "builds"),
            (self.pictures, "pictures"),
            (self.quits, "quits"),
        ];
        let counts = counts.map(|(count, name)| format!("{count} {name}"));
        out.write_str(&counts.join(", "))
    }
}
