//! Reflection probes in the editor: their card, their mirror balls, and baking them.

mod actions;
mod bake;
pub(crate) mod balls;

use dh_content::{Described, ReflectionProbe, Reflections};

pub(crate) use self::actions::{ROWS, chip};
pub(crate) use self::bake::{Baking, frame};
use crate::features::Feature;
use crate::inspector::components::Extension;

/// The card of the map's own defaults.
pub(crate) const SECTION: Extension = Extension {
    kind: Reflections::KIND,
    icon: Some(halcyon::icons::SPHERE),
    ..Extension::PLAIN
};

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[balls::PREFERENCES],
    actions: &[
        &actions::BAKE_ALL,
        &actions::CLEAR,
        &actions::CANCEL,
        &actions::BAKE_SELECTED,
        &actions::EDIT_CAPTURE_POINT,
    ],
    cards: &[
        Extension {
            kind: ReflectionProbe::KIND,
            foot: &[&actions::EDIT_CAPTURE_POINT, &actions::BAKE_SELECTED],
            map_defaults: &[
                ("resolution", Reflections::KIND),
                ("blendDistance", Reflections::KIND),
            ],
            ..Extension::PLAIN
        },
        SECTION,
    ],
    is_busy: |editor| editor.reflections.is_busy(),
    ..Feature::EMPTY
};
