//! The mark and the word for each kind of object, wherever one is named.

use dh_content::{
    BoxShape, BrushShape, Collider, Described, Description, DocumentKind, Marker, RecordKind,
};
use dh_world::{Object, ObjectKind, Scene};
use halcyon::{Color, Icon, icons};

/// What an object is, as a mark and as a word.
#[derive(Clone, Copy)]
pub(crate) struct Kind<'a> {
    pub(crate) icon: Icon,
    /// The mark's colour, if its component gives it one.
    pub(crate) color: Option<Color>,
    pub(crate) word: &'a str,
}

/// What its components say that an object is, or else what its record does.
pub(crate) fn kind_of<'a>(object: &Object, scene: &'a Scene) -> Kind<'a> {
    by_component(object, scene).unwrap_or_else(|| {
        let (icon, word) = match object.kind() {
            ObjectKind::Folder => (icons::FOLDER, "Folder"),
            ObjectKind::Player => (icons::PERSON, "Player"),
            _ if object.is_empty_spawn() => (icons::PACKAGE, "Asset Instance"),
            _ if object.is_placeholder() => (icons::WARNING, "Missing Source"),
            _ if let Some(source) = object.placed() => match source.document_kind() {
                Some(DocumentKind::Object) => (icons::PACKAGE, "Object Instance"),
                Some(DocumentKind::Avatar) => (icons::PERSON, "Avatar Instance"),
                Some(DocumentKind::Map) => (icons::MAP_TRIFOLD, "Map Instance"),
                None => (icons::PACKAGE, "Model Instance"),
            },
            _ if stated_as(object) == Some(RecordKind::Folder) => (icons::FOLDER, "Folder"),
            _ if stated_as(object).is_some() => (icons::CIRCLE_DASHED, "Object"),
            ObjectKind::Part if object.is_bone() => (icons::BONE, "Bone"),
            ObjectKind::Part if object.shape().is_some() => (icons::CUBE, "Model Part"),
            ObjectKind::Part => (icons::FOLDER, "Model Group"),
            _ => (icons::CIRCLE_DASHED, "Object"),
        };
        let color = None;
        Kind { icon, color, word }
    })
}

/// The kind of a part's record in its object's file.
fn stated_as(object: &Object) -> Option<RecordKind> {
    object.origin()?.kind
}

/// The kind that its marked component gives it.
pub(crate) fn by_component<'a>(object: &Object, scene: &'a Scene) -> Option<Kind<'a>> {
    let marked = marked_component(object, scene);
    if marked.is_none_or(|(it, _)| is_shape(&it.kind)) && is_trigger(object) {
        return Some(Kind {
            icon: icons::BOUNDING_BOX,
            color: None,
            word: "Trigger",
        });
    }
    let (description, marker) = marked?;
    Some(Kind {
        icon: Icon::named(&marker.icon).unwrap_or(icons::PUZZLE_PIECE),
        color: color_of(marker),
        word: &description.label,
    })
}

/// Its first component with a marker. A box or a brush is only a shape, and comes last.
pub(crate) fn marked_component<'a>(
    object: &Object,
    scene: &'a Scene,
) -> Option<(&'a Description, &'a Marker)> {
    let registry = scene.library().registry();
    let marked = object.components().iter().filter_map(|component| {
        let description = registry.get(&component.kind)?;
        Some((description, description.marker.as_ref()?))
    });
    marked.min_by_key(|(it, _)| is_shape(&it.kind))
}

/// Whether a component is a box or a brush.
pub(crate) fn is_shape(kind: &str) -> bool {
    [BoxShape::KIND, BrushShape::KIND].contains(&kind)
}

fn is_trigger(object: &Object) -> bool {
    let collider = (object.components().iter()).find(|it| &*it.kind == Collider::KIND);
    collider.and_then(|it| it.get("state")?.as_str()) == Some("trigger")
}

pub(crate) fn color_of(marker: &Marker) -> Option<Color> {
    let linear = marker.color?.linear();
    Some(Color::linear(linear.x, linear.y, linear.z, 1.0))
}

/// Whether the map stands it somewhere. A folder is only a name, and a player stands where it likes.
pub(crate) fn has_place(object: &Object) -> bool {
    match object.kind() {
        ObjectKind::Folder | ObjectKind::Player => false,
        ObjectKind::Part if let Some(kind) = stated_as(object) => kind != RecordKind::Folder,
        ObjectKind::Part => {
            object.shape().is_some() || !object.components().is_empty() || object.is_jointed()
        }
        _ => true,
    }
}
