//! The one table of gizmo kinds: the menu lists it, and the overlay and picking read it.

use dh_content::{
    BakeZone, CameraLens, Collider, Described, Description, Light, LightProbeVolume,
    ReflectionProbe, SpawnPoint, Visibility, WaterZone,
};
use dh_engine::{Preference, preferences};
use glam::{Affine3A, Vec3};
use halcyon::{Color, Icon, icons};

use super::figures::{self, Subject};
use super::lines::Lines;
use super::{Overlay, bones, colliders, probes, settings};

preferences! {
    pub(super) const PREFERENCES;
    /// Whether buttons, movers, plates, timers and gates are marked.
    LOGIC: bool = Preference::switch("client.editor.gizmos.logic.shape", true);
    /// Whether logic objects show their names.
    LOGIC_NAMES: bool = Preference::switch("client.editor.gizmos.logic.label", true);
    /// Whether lights are marked.
    LIGHTS: bool = Preference::switch("client.editor.gizmos.lights.shape", true);
    /// Whether lights show their names.
    LIGHT_NAMES: bool = Preference::switch("client.editor.gizmos.lights.label", true);
    /// Whether cameras are marked, with their frustums.
    CAMERAS: bool = Preference::switch("client.editor.gizmos.cameras.shape", true);
    /// Whether cameras show their names.
    CAMERA_NAMES: bool = Preference::switch("client.editor.gizmos.cameras.label", true);
    /// Whether spawn points are marked.
    SPAWNS: bool = Preference::switch("client.editor.gizmos.spawnPoints.shape", true);
    /// Whether spawn points show their names.
    SPAWN_NAMES: bool = Preference::switch("client.editor.gizmos.spawnPoints.label", true);
    /// Whether spawned assets are marked.
    SPAWNED: bool = Preference::switch("client.editor.gizmos.spawnedAssets.shape", true);
    /// Whether spawned assets show their names.
    SPAWNED_NAMES: bool = Preference::switch("client.editor.gizmos.spawnedAssets.label", true);
    /// Whether light probe volumes are marked.
    PROBE_VOLUMES: bool = Preference::switch("client.editor.gizmos.probeVolumes.shape", true);
    /// Whether light probe volumes show their names.
    PROBE_VOLUME_NAMES: bool = Preference::switch("client.editor.gizmos.probeVolumes.label", true);
    /// Whether the probes of a volume that is selected, or asked to show them, have their dots.
    PROBE_PREVIEW: bool = Preference::switch("client.editor.gizmos.probePreview.shape", true);
    /// Whether bake zones are marked, with their cages.
    ZONES: bool = Preference::switch("client.editor.gizmos.bakeZones.shape", true);
    /// Whether bake zones show their names.
    ZONE_NAMES: bool = Preference::switch("client.editor.gizmos.bakeZones.label", true);
    /// Whether reflection probes are marked, with their mirror balls.
    MIRRORS: bool = Preference::switch("client.editor.gizmos.reflectionProbes.shape", true);
    /// Whether reflection probes show their names.
    MIRROR_NAMES: bool = Preference::switch("client.editor.gizmos.reflectionProbes.label", true);
    /// Whether water zones are marked, with their boxes.
    WATER: bool = Preference::switch("client.editor.gizmos.waterZones.shape", true);
    /// Whether water zones show their names.
    WATER_NAMES: bool = Preference::switch("client.editor.gizmos.waterZones.label", true);
    /// Whether volumes are marked, with their cages.
    VOLUMES: bool = Preference::switch("client.editor.gizmos.volumes.shape", true);
    /// Whether volumes show their names.
    VOLUME_NAMES: bool = Preference::switch("client.editor.gizmos.volumes.label", true);
    /// Whether triggers and other colliders with nothing drawn are marked, with their shapes.
    BODIES: bool = Preference::switch("client.editor.gizmos.unseenColliders.shape", true);
    /// Whether colliders with nothing drawn show their names.
    BODY_NAMES: bool = Preference::switch("client.editor.gizmos.unseenColliders.label", true);
    /// Whether a pallet's own components are marked.
    COMPONENTS: bool = Preference::switch("client.editor.gizmos.components.shape", true);
    /// Whether a pallet's own components show their objects' names.
    COMPONENT_NAMES: bool = Preference::switch("client.editor.gizmos.components.label", true);
    /// Whether every collider in reach is drawn as a wireframe.
    COLLIDERS: bool = Preference::switch("client.debug.colliderGizmo", false);
    /// Whether the selection's colliders are drawn as wireframes.
    SELECTED_COLLIDERS: bool = Preference::switch("client.editor.gizmos.selectedColliders.shape", true);
    /// Whether the point that the active object turns about is marked.
    PIVOT: bool = Preference::switch("client.editor.gizmos.selectionPivot.shape", true);
}

/// One thing that the editor draws over the world.
pub(crate) struct GizmoKind {
    pub name: &'static str,
    pub icon: Icon,
    pub shape: &'static Preference<bool>,
    /// Only a kind with names has one.
    pub label: Option<&'static Preference<bool>>,
    pub(super) drawing: Drawing,
}

pub(super) enum Drawing {
    /// A dot on each object that carries a component.
    Marker(MarkerKind),
    /// Lines that are drawn once a frame, under the markers.
    Overlay(fn(&mut Lines, &mut Overlay)),
    /// Its own feature draws it.
    Apart,
}

pub(super) struct MarkerKind {
    /// Whether a component with a marker is of this kind. The first row that says so has it.
    pub claims: fn(&Description) -> bool,
    /// Whether an object that has triangles to be seen by is marked all the same.
    pub marks_solids: bool,
    /// The colour of a marker that names none.
    pub color: &'static Preference<Color>,
    /// Where its dot is, and what it is picked by.
    pub body: fn(&Subject) -> PickShape,
    /// The lines around its dot.
    pub figure: Option<fn(&mut Lines, &Subject)>,
}

/// What a click on a marker lands on. A `world` leads from a unit cube about the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PickShape {
    Ball {
        center: Vec3,
        radius: f32,
    },
    Box {
        world: Affine3A,
    },
    /// A region, which stands behind all that it holds.
    Volume {
        world: Affine3A,
    },
}

pub(crate) static KINDS: &[GizmoKind] = &[
    GizmoKind {
        name: "Lights",
        icon: icons::LIGHTBULB,
        shape: &LIGHTS,
        label: Some(&LIGHT_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: is::<Light>,
            marks_solids: true,
            color: &settings::LIGHT_COLOR,
            body: figures::ball,
            figure: Some(figures::light),
        }),
    },
    GizmoKind {
        name: "Cameras",
        icon: icons::VIDEO_CAMERA,
        shape: &CAMERAS,
        label: Some(&CAMERA_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: is::<CameraLens>,
            marks_solids: true,
            color: &settings::CAMERA_COLOR,
            body: figures::turned_box,
            figure: Some(figures::frustum),
        }),
    },
    GizmoKind {
        name: "Spawn points",
        icon: icons::PERSON,
        shape: &SPAWNS,
        label: Some(&SPAWN_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: is::<SpawnPoint>,
            marks_solids: true,
            color: &settings::SPAWN_COLOR,
            body: figures::hull,
            figure: Some(figures::pawn),
        }),
    },
    GizmoKind {
        name: "Spawned assets",
        icon: icons::SPARKLE,
        shape: &SPAWNED,
        label: Some(&SPAWNED_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            // A spawn has no component of its own to be marked for, so its renderer stands in.
            claims: is::<Visibility>,
            marks_solids: true,
            color: &settings::COMPONENT_COLOR,
            body: figures::ball,
            figure: None,
        }),
    },
    GizmoKind {
        name: "Probe volumes",
        icon: icons::DOTS_NINE,
        shape: &PROBE_VOLUMES,
        label: Some(&PROBE_VOLUME_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: is::<LightProbeVolume>,
            marks_solids: true,
            color: &settings::VOLUME_COLOR,
            body: figures::region,
            figure: Some(probes::cage),
        }),
    },
    GizmoKind {
        name: "Probe preview",
        icon: icons::DOTS_SIX,
        shape: &PROBE_PREVIEW,
        label: None,
        drawing: Drawing::Overlay(probes::preview),
    },
    GizmoKind {
        name: "Bake zones",
        icon: icons::SELECTION_BACKGROUND,
        shape: &ZONES,
        label: Some(&ZONE_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: is::<BakeZone>,
            marks_solids: true,
            color: &settings::ZONE_COLOR,
            body: figures::region,
            figure: Some(figures::cage),
        }),
    },
    GizmoKind {
        name: "Reflection probes",
        icon: icons::SPHERE,
        shape: &MIRRORS,
        label: Some(&MIRROR_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: is::<ReflectionProbe>,
            marks_solids: true,
            color: &settings::VOLUME_COLOR,
            body: figures::region,
            figure: Some(|lines, subject| {
                if subject.selected {
                    figures::cage(lines, subject);
                }
            }),
        }),
    },
    GizmoKind {
        name: "Water zones",
        icon: icons::WAVES,
        shape: &WATER,
        label: Some(&WATER_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: is::<WaterZone>,
            marks_solids: true,
            color: &settings::WATER_COLOR,
            body: figures::ball,
            figure: Some(figures::water_zone),
        }),
    },
    GizmoKind {
        name: "Volumes",
        icon: icons::CUBE_TRANSPARENT,
        shape: &VOLUMES,
        label: Some(&VOLUME_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: |component| (component.marker.iter()).any(|marker| marker.volume.is_some()),
            marks_solids: true,
            color: &settings::VOLUME_COLOR,
            body: figures::region,
            figure: Some(figures::cage),
        }),
    },
    GizmoKind {
        name: "Unseen colliders",
        icon: icons::SELECTION,
        shape: &BODIES,
        label: Some(&BODY_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: is::<Collider>,
            marks_solids: false,
            color: &colliders::TRIGGER,
            body: colliders::region,
            figure: Some(colliders::figure),
        }),
    },
    GizmoKind {
        name: "Logic objects",
        icon: icons::CIRCUITRY,
        shape: &LOGIC,
        label: Some(&LOGIC_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: |it| it.kind.starts_with("dh.") && !it.outputs.is_empty(),
            marks_solids: true,
            color: &settings::LOGIC_COLOR,
            body: figures::ball,
            figure: None,
        }),
    },
    GizmoKind {
        name: "Logic wires",
        icon: icons::FLOW_ARROW,
        shape: &crate::wiring::SHOWN,
        label: None,
        drawing: Drawing::Apart,
    },
    GizmoKind {
        name: "Other components",
        icon: icons::PUZZLE_PIECE,
        shape: &COMPONENTS,
        label: Some(&COMPONENT_NAMES),
        drawing: Drawing::Marker(MarkerKind {
            claims: |_| true,
            marks_solids: false,
            color: &settings::COMPONENT_COLOR,
            body: figures::ball,
            figure: None,
        }),
    },
    GizmoKind {
        name: bones::NAME,
        icon: icons::BONE,
        shape: &bones::SHOWN,
        label: Some(&bones::NAMES),
        drawing: Drawing::Apart,
    },
    GizmoKind {
        name: "Selected colliders",
        icon: icons::CUBE_FOCUS,
        shape: &SELECTED_COLLIDERS,
        label: None,
        drawing: Drawing::Overlay(colliders::selected),
    },
    GizmoKind {
        name: "All colliders",
        icon: icons::BOUNDING_BOX,
        shape: &COLLIDERS,
        label: None,
        drawing: Drawing::Overlay(colliders::near),
    },
    GizmoKind {
        name: "Selection pivot",
        icon: icons::CROSSHAIR_SIMPLE,
        shape: &PIVOT,
        label: None,
        drawing: Drawing::Overlay(figures::pivot),
    },
];

fn is<T: Described>(component: &Description) -> bool {
    &*component.kind == T::KIND
}
