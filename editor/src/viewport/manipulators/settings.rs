//! The manipulators' preferences.

use dh_engine::{Preference, Preferences, preferences};
use halcyon::Color;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether the selection wears a manipulator.
    pub(super) ENABLED: bool = Preference::switch("client.editor.gizmo.enabled", true);
    /// An arrow's length, in interface pixels.
    pub(crate) SIZE: f32 = Preference::number("client.editor.gizmo.sizePx", 90.0, 16.0, 400.0);
    /// The width of arrows, edges and rings, in interface pixels.
    pub(super) THICKNESS: f32 = Preference::number("client.editor.gizmo.thicknessPx", 2.5, 0.5, 12.0);
    /// How far from a handle the pointer can still take it, in interface pixels.
    pub(crate) GRAB: f32 = Preference::number("client.editor.gizmo.grabPx", 9.0, 1.0, 40.0);
    /// An arrow within this many degrees of your line of sight is not offered.
    pub(super) CULL: f32 = Preference::number("client.editor.gizmo.cullDegrees", 10.0, 0.0, 45.0);
    /// The opacity of a panel's fill.
    pub(super) PLANE_ALPHA: f32 = Preference::number("client.editor.gizmo.planeAlpha", 0.22, 0.0, 1.0);
    /// The opacity of each turn of the wedge that a rotation fills.
    pub(super) WEDGE_ALPHA: f32 = Preference::number("client.editor.gizmo.rotatePieAlpha", 0.2, 0.0, 1.0);
    /// The colour that a hovered or held handle brightens toward.
    pub(crate) HIGHLIGHT: Color = Preference::color("client.editor.gizmo.highlightColor", [255, 235, 130, 255]);
    /// How much of their colour the other handles keep during a drag.
    pub(super) DRAG_DIM: f32 = Preference::number("client.editor.gizmo.dragDim", 0.6, 0.0, 1.0);
    /// Degrees of turn for each arrow length of pointer travel.
    pub(super) ROTATE_GAIN: f32 = Preference::number("client.editor.rotateGain", 30.0, 1.0, 360.0);
    /// What one arrow length of pointer travel adds to the scale factor.
    pub(super) SCALE_GAIN: f32 = Preference::number("client.editor.scaleGain", 1.0, 0.05, 20.0);
    /// Whether the move and rotate handles follow the world's axes or the object's own.
    pub(crate) SPACE: str = Preference::choice("client.editor.handleSpace", &["global", "local"]);
    /// Whether the handles stand on the active object's pivot or in the middle of the selection.
    pub(super) POSITION: str = Preference::choice("client.editor.handlePosition", &["pivot", "center"]);
    /// How near to the pointer another object's vertex catches a drag, in interface pixels.
    pub(super) VERTEX_REACH: f32 = Preference::number("client.editor.snapVertexPx", 32.0, 4.0, 400.0);
    /// Whether drags go in steps. Ctrl inverts it while held.
    pub(crate) SNAP: bool = Preference::switch("client.editor.snap", false);
    /// The grid that a snapped move lands on, in metres.
    pub(crate) SNAP_METRES: f32 = Preference::number("client.editor.snapTranslate", 0.5, 0.001, 100.0);
    /// The step of a snapped turn, in degrees.
    pub(crate) SNAP_DEGREES: f32 = Preference::number("client.editor.snapRotate", 15.0, 0.1, 180.0);
    /// The step of a snapped scale factor.
    pub(crate) SNAP_FACTOR: f32 = Preference::number("client.editor.snapScale", 0.25, 0.001, 10.0);
}

pub(crate) fn is_local(preferences: &Preferences) -> bool {
    preferences.text(&SPACE) == "local"
}

pub(super) fn is_centred(preferences: &Preferences) -> bool {
    preferences.text(&POSITION) == "center"
}
