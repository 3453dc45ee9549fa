//! The mark and the word for each kind of object, wherever one is named.

use dh_content::{BoxShape, CameraLens, Described, Light, SpawnPoint};
use dh_world::{Object, ObjectKind};
use halcyon::{Icon, icons};

/// Components that say what their object is. The first that it carries wins.
const BY_COMPONENT: &[(&str, Icon, &str)] = &[
    (BoxShape::KIND, icons::CUBE, "Box"),
    (Light::KIND, icons::LIGHTBULB, "Light"),
    (CameraLens::KIND, icons::VIDEO_CAMERA, "Camera"),
    (SpawnPoint::KIND, icons::PERSON, "Spawn Point"),
];

/// What an object is, as a mark and as a word.
pub(crate) fn kind_of(object: &Object) -> (Icon, &'static str) {
    match object.kind() {
        ObjectKind::Folder => (icons::FOLDER, "Folder"),
        ObjectKind::Instance => (icons::PACKAGE, "Model Instance"),
        ObjectKind::Part if object.shape().is_some() => (icons::CUBE, "Model Part"),
        kind => by_component(object).unwrap_or(match kind {
            ObjectKind::Part => (icons::FOLDER, "Model Group"),
            _ => (icons::CIRCLE_DASHED, "Object"),
        }),
    }
}

/// The kind that an object's components give it, if any does.
pub(crate) fn by_component(object: &Object) -> Option<(Icon, &'static str)> {
    let carried = |kind: &str| {
        object
            .components()
            .iter()
            .any(|component| &*component.kind == kind)
    };
    let found = BY_COMPONENT.iter().find(|(kind, ..)| carried(kind));
    found.map(|(_, icon, word)| (*icon, *word))
}

/// Whether it stands somewhere, as opposed to being only a name that others are filed under.
pub(crate) fn has_place(object: &Object) -> bool {
    match object.kind() {
        ObjectKind::Folder => false,
        ObjectKind::Part => object.shape().is_some() || !object.components().is_empty(),
        _ => true,
    }
}
