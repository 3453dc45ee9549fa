//! The first page of Options: the few preferences that most people change.

use dh_engine::Preferences;
use halcyon::Ui;

use super::row::Row;

/// A preference's key, its name here, and the ends of its slider if they are not its own.
type Control = (&'static str, &'static str, Option<(f64, f64)>);

const GROUPS: &[(&str, &[Control])] = &[
    (
        "Editor",
        &[
            (
                "client.editor.lookSensitivity",
                "Look Sensitivity",
                Some((0.05, 0.5)),
            ),
            (
                "client.editor.dollyStep",
                "Wheel Dolly Speed",
                Some((0.02, 0.35)),
            ),
            (
                "client.editor.undoDepth",
                "Undo History Depth",
                Some((10.0, 1000.0)),
            ),
            ("client.editor.pickBounds", "Bounding Box Picking", None),
            (
                "client.editor.undoSelection",
                "Undo Selection Changes",
                None,
            ),
        ],
    ),
    (
        "Appearance",
        &[
            ("client.ui.scale", "Interface Scale", None),
            ("client.ui.theme", "Theme", None),
            ("client.ui.themeColor", "Theme Color", None),
        ],
    ),
];

/// What this page calls a preference.
pub(crate) fn name_of(key: &str) -> Option<&'static str> {
    let mut controls = GROUPS.iter().flat_map(|(_, controls)| *controls);
    controls
        .find(|control| control.0 == key)
        .map(|control| control.1)
}

pub(super) fn show(ui: &mut Ui, preferences: &mut Preferences) {
    for (title, controls) in GROUPS {
        super::heading(ui, title);
        for (key, name, span) in *controls {
            let declaration = preferences
                .find(key)
                .expect("this page names declared preferences");
            let row = Row {
                declaration,
                name,
                tooltip: declaration.doc(),
                span: span.map(|(start, end)| start..=end),
            };
            row.show(ui, preferences);
        }
    }
}
