//! What a row stands for, and the headings that the lens gathers records under.

use dh_content::{
    BakeZone, BoxShape, CameraLens, Component, Described, Light, PhysicsProp, wiring,
};
use dh_world::{Handle, Object, ObjectKind, Scene};
use halcyon::{Icon, icons};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    /// The map itself.
    Root,
    Heading(Heading),
    Object(Handle),
}

/// In the order shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Heading {
    Boxes,
    Brushes,
    Lights,
    Logic,
    Cameras,
    Probes,
    Objects,
    Folders,
    Spawned,
}

impl Entry {
    pub(super) fn handle(self) -> Option<Handle> {
        match self {
            Self::Object(handle) => Some(handle),
            _ => None,
        }
    }

    /// A dense number of its own.
    pub(super) fn number(self) -> usize {
        match self {
            Self::Root => 0,
            Self::Heading(heading) => 1 + heading as usize,
            Self::Object(handle) => 1 + Heading::ALL.len() + handle.index(),
        }
    }

    /// Sorts siblings: objects in authored order, then headings. It holds until the next edit.
    pub(super) fn sort_key(self, scene: &Scene) -> impl Ord + use<> {
        match self {
            Self::Object(handle) => (0, Some(scene.order_key(handle))),
            _ => (self.number(), None),
        }
    }
}

impl Heading {
    pub(super) const ALL: [Self; 9] = [
        Self::Boxes,
        Self::Brushes,
        Self::Lights,
        Self::Logic,
        Self::Cameras,
        Self::Probes,
        Self::Objects,
        Self::Folders,
        Self::Spawned,
    ];

    /// A record's heading. A box is only a shape, so any other component that has one wins.
    pub(super) fn of(object: &Object, scene: &Scene) -> Self {
        match object.kind() {
            ObjectKind::Folder => return Self::Folders,
            _ if object.is_transient() || object.is_spawned() => return Self::Spawned,
            _ => {}
        }
        let kinds = || object.components().iter().map(|component| &*component.kind);
        let is_box = || kinds().any(|kind| kind == BoxShape::KIND);
        let telling = (object.components().iter()).find_map(|it| Self::of_component(it, scene));
        telling.unwrap_or_else(|| {
            if object.is_brush() {
                Self::Brushes
            } else if is_box() {
                Self::Boxes
            } else {
                Self::Objects
            }
        })
    }

    fn of_component(component: &Component, scene: &Scene) -> Option<Self> {
        let kind = &*component.kind;
        match kind {
            Light::KIND => Some(Self::Lights),
            CameraLens::KIND => Some(Self::Cameras),
            PhysicsProp::KIND => Some(Self::Logic),
            BakeZone::KIND => Some(Self::Probes),
            _ if kind.contains("Probe") => Some(Self::Probes),
            _ => {
                let (alone, registry) =
                    (std::slice::from_ref(component), scene.library().registry());
                let sides = [
                    wiring::inputs(alone, registry),
                    wiring::outputs(alone, registry),
                ];
                let has_signals = sides.iter().any(|signals| !signals.is_empty());
                has_signals.then_some(Self::Logic)
            }
        }
    }

    pub(super) fn look(self) -> (&'static str, Icon) {
        match self {
            Self::Boxes => ("Boxes", icons::CUBE),
            Self::Brushes => ("Brushes", icons::POLYGON),
            Self::Lights => ("Lights", icons::LIGHTBULB),
            Self::Logic => ("Logic", icons::PLUGS),
            Self::Cameras => ("Cameras", icons::VIDEO_CAMERA),
            Self::Probes => ("Probes", icons::SPHERE),
            Self::Objects => ("Objects", icons::CIRCLE_DASHED),
            Self::Folders => ("Folders", icons::FOLDERS),
            Self::Spawned => ("Spawned", icons::SPARKLE),
        }
    }
}
