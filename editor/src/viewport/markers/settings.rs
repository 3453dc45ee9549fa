//! The preferences that tune the markers, whatever their kind.

use dh_engine::{Preference, preferences};
use halcyon::Color;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether markers, their figures and collider wireframes are drawn. The handles always are.
    pub(crate) ENABLED: bool = Preference::switch("client.editor.gizmos.enabled", true);
    /// A multiplier on every dot and label.
    pub(crate) SIZE: f32 = Preference::number("client.editor.gizmos.size", 1.0, 0.5, 2.0);
    /// How far away an object is still marked, in metres.
    pub(crate) SHOW_WITHIN: f32 = Preference::number("client.editor.gizmos.showWithin", 60.0, 5.0, 500.0);
    /// How far away a marker still shows its name, in metres.
    pub(crate) LABELS_WITHIN: f32 = Preference::number("client.editor.gizmoLabelDistance", 30.0, 0.0, 500.0);
    /// Whether markers and labels fade over the last quarter of their reach.
    pub(crate) FADE: bool = Preference::switch("client.editor.gizmos.fade", true);
    /// Whether a label is left off where it would cover a nearer one.
    pub(crate) DECLUTTER: bool = Preference::switch("client.editor.gizmoLabelDeclutter", true);
    /// The least room between two labels, in interface pixels.
    pub(super) LABEL_GAP: f32 = Preference::number("client.editor.gizmoLabelGap", 2.0, 0.0, 32.0);
    /// Whether the selection is outlined. What the pointer is over keeps its outline.
    pub(crate) SELECTION_OUTLINE: bool = Preference::switch("client.editor.gizmos.selectionOutline", true);
    /// The radius of the ball that a light or a pallet's marker is picked by, in metres.
    pub(super) PICK_RADIUS: f32 = Preference::number("client.editor.lightPickRadius", 0.25, 0.01, 5.0);
    /// The side of the box that rings a light, and that a camera is picked by, in metres.
    pub(super) MARKER_SIZE: f32 = Preference::number("client.editor.lightMarkerSize", 0.3, 0.02, 5.0);
    /// How far a camera's frustum reaches, in metres.
    pub(super) CAMERA_CONE: f32 = Preference::number("client.editor.cameraConeMeters", 1.5, 0.1, 100.0);
    /// A light's dot.
    pub(super) LIGHT_COLOR: Color = Preference::color("client.editor.lightMarkerColor", [143, 232, 132, 255]);
    /// A camera's dot and frustum.
    pub(super) CAMERA_COLOR: Color = Preference::color("client.editor.cameraMarkerColor", [226, 230, 240, 255]);
    /// A spawn point's dot and body.
    pub(super) SPAWN_COLOR: Color = Preference::color("client.editor.spawnMarkerColor", [96, 190, 255, 255]);
    /// A logic object's dot.
    pub(super) LOGIC_COLOR: Color = Preference::color("client.editor.logicMarkerColor", [255, 128, 170, 255]);
    /// The dot of a pallet's component that names no colour.
    pub(super) COMPONENT_COLOR: Color = Preference::color("client.editor.componentMarkerColor", [255, 170, 92, 255]);
    /// A bake zone's dot and cage.
    pub(super) ZONE_COLOR: Color = Preference::color("client.editor.zoneMarkerColor", [240, 214, 130, 255]);
    /// A water zone's dot and box.
    pub(super) WATER_COLOR: Color = Preference::color("client.editor.waterMarkerColor", [92, 214, 224, 255]);
    /// The dot and cage of a volume that names no colour.
    pub(super) VOLUME_COLOR: Color = Preference::color("client.editor.volumeMarkerColor", [196, 150, 255, 255]);
}
