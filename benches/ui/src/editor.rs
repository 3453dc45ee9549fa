//! The editor that every subject draws, and what a subject must say about its drawing.
//!
//! Under a menu bar stand three panes: a list of a million rows, and two inspectors with a divider
//! between them. An inspector's row is a label, a checkbox and three numbers that share the width.

use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) const WINDOW: [f32; 2] = [1920.0, 1080.0];
pub(crate) const MENUS: [&str; 4] = ["File", "Edit", "View", "Help"];
pub(crate) const LIST_ROWS: usize = 1_000_000;
pub(crate) const LIST_WIDTH: f32 = 320.0;
pub(crate) const INSPECTOR_WIDTH: f32 = 800.0;
pub(crate) const INSPECTOR_ROWS: usize = 45;
pub(crate) const LABEL_WIDTH: f32 = 120.0;
pub(crate) const CONTROL_HEIGHT: f32 = 20.0;
pub(crate) const GAP: f32 = 2.0;
pub(crate) const ROW_PITCH: f32 = CONTROL_HEIGHT + GAP;
pub(crate) const FONT_SIZE: f32 = 12.0;

pub(crate) struct Property {
    pub(crate) name: String,
    pub(crate) enabled: bool,
    pub(crate) values: [f32; 3],
}

/// The application's data.
pub(crate) struct Document {
    pub(crate) inspectors: [Vec<Property>; 2],
    pub(crate) selected: usize,
}

impl Document {
    pub(crate) fn new() -> Self {
        let names = ["Position", "Rotation", "Scale", "Velocity", "Offset"];
        let property = |row: usize| Property {
            name: format!("{} {row}", names[row % names.len()]),
            enabled: row.is_multiple_of(2),
            values: [0.0; 3],
        };
        let mut document = Self {
            inspectors: [0, INSPECTOR_ROWS]
                .map(|first| (first..first + INSPECTOR_ROWS).map(property).collect()),
            selected: 3,
        };
        document.set_numbers(0);
        document
    }

    /// Gives every number a new value between -500 and 500, so that signs and digits come and go.
    pub(crate) fn set_numbers(&mut self, frame: u32) {
        let properties = self.inspectors.iter_mut().flatten();
        for (index, value) in (0..).zip(properties.flat_map(|property| &mut property.values)) {
            let tenths = (index * 3_701 + frame * 137) % 10_000;
            // The last digit is never zero, which one toolkit would show and another would not.
            let hundredths = tenths * 10 + 1 + (index + frame) % 9;
            *value = (hundredths as f32 - 50_000.0) / 100.0;
        }
    }

    /// How many characters with ink the inspectors show.
    pub(crate) fn glyphs(&self) -> usize {
        let of = |property: &Property| {
            let numbers = property.values.map(|value| format!("{value:.2}"));
            property.name.replace(' ', "").len() + numbers.concat().len()
        };
        self.inspectors.iter().flatten().map(of).sum()
    }
}

/// What the user does before one frame.
#[derive(Clone, Copy)]
pub(crate) enum Input {
    None,
    Move([f32; 2]),
    /// The primary button goes down or up at a point where the pointer already is.
    Button([f32; 2], bool),
    /// Pixels towards the end of the list.
    Scroll(f32),
}

/// What one frame really drew.
#[derive(Default)]
pub(crate) struct Census {
    /// Menus, list rows, labels, checkboxes and numbers that are on screen.
    pub(crate) widgets: usize,
    /// Four for each of Halcyon's quads.
    pub(crate) vertices: usize,
    /// A hash of the vertices.
    pub(crate) picture: DefaultHasher,
    pub(crate) first_row: usize,
    /// The middle of the divider between the inspectors.
    pub(crate) divider: f32,
    /// The right edge of the first inspector's first row.
    pub(crate) row_end: f32,
}

impl Census {
    pub(crate) fn add_vertices(&mut self, count: usize, contents: impl Hash) {
        self.vertices += count;
        contents.hash(&mut self.picture);
    }

    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self.picture.finish() == other.picture.finish()
    }
}

/// One toolkit, showing the editor.
pub(crate) trait Subject {
    /// Goes from input to finished vertices. Timed frames are given no census to fill in.
    fn frame(&mut self, input: Input, document: &mut Document, census: Option<&mut Census>);
}
