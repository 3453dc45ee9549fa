//! Describes what surrounds the components in a file: records, overrides and declarations.

use crate::expansion::title;
use crate::{FieldDescription, FieldKind, NumberRange, Properties, Property, RecordKind, Value};

/// One `type` that a declared field may have.
pub(crate) struct DeclaredType {
    pub(crate) word: &'static str,
    /// The keys that go with it.
    pub(crate) keys: &'static [&'static str],
    /// The one of them that it cannot do without.
    pub(crate) required: Option<&'static str>,
    pub(crate) holds: &'static str,
    /// The default of a field that states none.
    pub(crate) plainest: &'static str,
}

#[rustfmt::skip]
pub(crate) const TYPES: &[DeclaredType] = &[
    declared("bool", &[], None, "True or false", "`false`"),
    declared("number", &["min", "max"], None, "A number", "The nearest to 0"),
    declared("integer", &["min", "max"], None, "A whole number", "The nearest to 0"),
    declared("text", &[], None, "Any text", "Empty"),
    declared("vector", &["length", "min", "max"], None, "2, 3 or 4 numbers; 3 if no length is stated", "The nearest to 0"),
    declared("color", &[], None, "Red, green and blue in sRGB, from 0 to 1", "White"),
    declared("choice", &["options"], Some("options"), "One of a list of words", "The first"),
    declared("asset", &[], None, "The path or barcode of a map, a material, a model or a material's picture", "Nothing"),
    declared("slot", &[], None, "The name of one of the map's material slots", "Nothing"),
    declared("object", &[], None, "The id of an object of the same map", "Nothing"),
    declared("list", &["of"], Some("of"), "Any count of one type", "Empty"),
    declared("group", &["fields"], Some("fields"), "An object with fields of its own", "Those of its fields"),
];

const fn declared(
    word: &'static str,
    keys: &'static [&'static str],
    required: Option<&'static str>,
    holds: &'static str,
    plainest: &'static str,
) -> DeclaredType {
    DeclaredType {
        word,
        keys,
        required,
        holds,
        plainest,
    }
}

/// What every record and override may state, besides its components.
pub(super) fn properties() -> Vec<FieldDescription> {
    let vector = || FieldKind::Vector {
        length: 3,
        range: NumberRange::default(),
    };
    let describe = |property: &Property| {
        let (kind, doc) = match property {
            Property::Name => (FieldKind::Text, "What the Hierarchy calls it."),
            Property::Parent => (FieldKind::Text, "The id of what it is filed under."),
            Property::Enabled => (FieldKind::Bool, "Whether it is in the world."),
            Property::SwitchedOn => (
                FieldKind::Bool,
                "Switches on a part that its prefab switches off.",
            ),
            Property::Static => (FieldKind::Bool, "Whether it takes part in a bake."),
            Property::LightmapScale => (
                FieldKind::Number {
                    range: NumberRange::new(Properties::LIGHTMAP_SCALES),
                },
                "A multiplier on its texel density. At 0 it blocks and bounces light, but has no texels.",
            ),
            Property::Locked => (
                FieldKind::Bool,
                "Whether clicks in the view pass through it and all that is filed under it.",
            ),
            Property::Removed => (FieldKind::Bool, "Deletes a part, or an inherited record."),
            Property::Position => (vector(), "Metres, with Y up."),
            Property::Rotation => (vector(), "Degrees about X, then Y, then Z."),
            Property::Scale => (vector(), "A factor along each axis."),
            Property::Component(_) | Property::Field(..) | Property::Tile(_) => return None,
        };
        Some(FieldDescription {
            default: Properties::default().get(property).unwrap_or_default(),
            ..field(property.key(), kind, doc)
        })
    };
    Property::PLAIN.iter().filter_map(describe).collect()
}

pub(super) fn record_doc(kind: RecordKind) -> &'static str {
    match kind {
        RecordKind::Folder => "Something to file records under.",
        RecordKind::Object => "A pose with components.",
        RecordKind::BoxBrush => "An object that states the fields of its `dh.box` beside its id.",
        RecordKind::Brush => "An object that states the fields of its `dh.brush` beside its id.",
        RecordKind::Instance => {
            "A placed model, object, avatar or map: `source` names it, and `children` overrides its parts."
        }
    }
}

/// The words of a declared field's `takes`.
pub(crate) const TAKEN: [(&str, crate::AssetKind); 6] = [
    ("map", crate::AssetKind::Map),
    ("material", crate::AssetKind::Material),
    ("texture", crate::AssetKind::Texture),
    ("model", crate::AssetKind::Model),
    ("sea", crate::AssetKind::Sea),
    ("voxels", crate::AssetKind::Voxels),
];

/// A field with no default.
pub(super) fn field(key: &str, kind: FieldKind, doc: &str) -> FieldDescription {
    FieldDescription {
        key: key.into(),
        label: title(key),
        doc: doc.into(),
        kind,
        default: Value::Null,
        hints: crate::Hints::default(),
    }
}
