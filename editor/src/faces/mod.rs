//! What the faces of brushes wear, and how it lies on them.

mod actions;
mod change;
pub(crate) mod chooser;
mod drag;
mod drawing;
mod keys;
pub(crate) mod lock;
mod picked;
mod plate;
mod tool;
mod wear;

use dh_engine::{Preference, preferences};

pub(crate) use self::change::dressing;
pub(crate) use self::picked::Face;
pub(crate) use self::tool::{EDIT, along_with};
pub(crate) use self::wear::Wear;
pub(crate) use self::{plate::current_row, wear::current};
use crate::features::Feature;

preferences! {
    const PREFERENCES;
    /// How far an arrow key shifts a texture, and the step of a snapped drag of one, in metres.
    STEP: f32 = Preference::number("client.editor.faces.step", 0.125, 0.001, 16.0);
    /// Whether a drag that scales a texture keeps its proportions.
    UNIFORM: bool = Preference::switch("client.editor.faces.uniform", true);
    /// How many times Fit repeats a material across a face.
    REPEATS_U: f32 = Preference::number("client.editor.faces.repeatsU", 1.0, 0.01, 1000.0);
    /// How many times Fit repeats a material down a face.
    REPEATS_V: f32 = Preference::number("client.editor.faces.repeatsV", 1.0, 0.01, 1000.0);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES, lock::PREFERENCES],
    actions: actions::ALL,
    verbs: actions::VERBS,
    modes: &[&tool::MODE],
    tool_rows: &[&actions::MENU, &lock::SWITCH],
    ..Feature::EMPTY
};

/// What outlasts the Faces tool.
#[derive(Default)]
pub(crate) struct Faces {
    /// What was last chosen for new brushes to wear.
    pub chosen: Option<Wear>,
}
