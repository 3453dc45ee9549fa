//! The Add menu's Volumes submenu: the regions that light is baked in.

use dh_content::{BakeZone, Described, LightProbeVolume, ReflectionProbe};
use dh_engine::{Preference, preferences};

use super::{ROW, add};
use crate::actions::Action;
use crate::features::Feature;

preferences! {
    const PREFERENCES;
    /// The side of a volume that has just been added, in metres.
    pub(super) SIZE: f32 = Preference::number("client.editor.addVolumeSize", 4.0, 0.1, 1000.0);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    actions: ROWS,
    ..Feature::EMPTY
};

pub(super) const MENU: Action = Action {
    label: "Volumes",
    rows: ROWS,
    ..Action::PLAIN
};

const ROWS: &[&Action] = &[
    &Action {
        verb: "editor.addLightProbeVolume",
        label: "Light Probe Volume",
        help: "Adds a box of probes, which give baked light to what moves through it.",
        run: |editor, game| add(editor, game, LightProbeVolume::KIND, |_| {}),
        ..ROW
    },
    &Action {
        verb: "editor.addReflectionProbe",
        label: "Reflection Probe",
        help: "Adds a box whose surfaces mirror what is around its middle.",
        run: |editor, game| add(editor, game, ReflectionProbe::KIND, |_| {}),
        ..ROW
    },
    &Action {
        verb: "editor.addBakeZone",
        label: "Bake Zone",
        help: "Adds a box with a texel density of its own, and sets of light for logic to pick from.",
        run: |editor, game| add(editor, game, BakeZone::KIND, |_| {}),
        ..ROW
    },
];
