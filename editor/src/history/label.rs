//! The words for an act, read off the edits that it made.

use dh_content::terrain::Plane;
use dh_content::wiring::Wiring;
use dh_content::{BrushShape, Described, Property};
use dh_world::{Edit, Handle, Scene};
use rustc_hash::FxHashSet;

use crate::selection::Selection;

/// `1 object`, or `3 objects`.
pub(crate) fn objects(count: usize) -> String {
    crate::dialog::counted(count, "object")
}

pub(super) fn of_selection(selection: &Selection, scene: &Scene) -> String {
    if let Some(material) = selection.material() {
        return format!("Inspect {}", material.relative_to(scene.barcode().pallet()));
    }
    match selection.members() {
        [] if selection.is_root() => format!("Select {}", scene.barcode().name()),
        [] => "Deselect All".to_owned(),
        [only] => format!(
            "Select {}",
            scene.get(*only).map_or("", |object| object.name())
        ),
        many => format!("Select {}", objects(many.len())),
    }
}

/// `Group Bale`, or `Group 3 objects`.
pub(crate) fn of_act(verb: &str, subjects: &[Handle], scene: &Scene) -> String {
    match subjects {
        [only] => format!("{verb} {}", scene.name(*only)),
        many => format!("{verb} {}", objects(many.len())),
    }
}

pub(super) fn of_edits(edits: &[Edit], selection: &Selection, scene: &Scene) -> String {
    if let Some(label) = crate::spawns::label(edits, scene) {
        return label;
    }
    // A turn or a resize of a group also moves its members, and is still named for itself.
    // A first stroke also gives its layer an id, before any tile.
    let is_tile = |it: &&Edit| {
        matches!(
            it,
            Edit::Set {
                property: Property::Tile(_),
                ..
            }
        )
    };
    let telling = edits.last().filter(is_tile).into_iter().chain(edits);
    let verb = telling.map(verb).find(|verb| *verb != "Move");
    format!(
        "{} {}",
        verb.unwrap_or("Move"),
        subjects(edits, selection, scene)
    )
}

/// The name of the one thing that the edits touch, or how many they do. What only came along with
/// its parent is not counted.
pub(super) fn subjects(edits: &[Edit], selection: &Selection, scene: &Scene) -> String {
    let ids = edits.iter().filter_map(Edit::object);
    let touched: FxHashSet<Handle> = ids.filter_map(|id| scene.handle(id)).collect();
    let came_along = |handle: Handle| {
        let parent = scene.last_parent(handle);
        !selection.contains(handle) && parent.is_some_and(|parent| touched.contains(&parent))
    };
    let leaders: Vec<Handle> = touched
        .iter()
        .copied()
        .filter(|it| !came_along(*it))
        .collect();
    match (&leaders[..], edits.first()) {
        ([only], _) => scene.name(*only).to_owned(),
        ([], Some(Edit::Setting { path, .. })) => path.to_string(),
        ([], Some(Edit::Material { material, path, .. })) => match edits.len() {
            1 => format!("{material} {path}"),
            _ => material.to_string(),
        },
        ([], _) => objects(touched.len()),
        (many, _) => objects(many.len()),
    }
}

fn verb(edit: &Edit) -> &'static str {
    match edit {
        Edit::Insert { .. } => "Add",
        Edit::Delete { .. } => "Delete",
        Edit::Reorder { .. } => "Reorder",
        Edit::Material { .. } => "Material",
        Edit::Set {
            property, value, ..
        } => match property {
            Property::Position => "Move",
            Property::Rotation => "Rotate",
            Property::Scale => "Scale",
            Property::Component(kind) if &**kind == Wiring::KIND => "Wire",
            Property::Component(kind) if &**kind == BrushShape::KIND && value.is_some() => {
                "Reshape"
            }
            Property::Field(kind, key) if (&**kind, &**key) == (BrushShape::KIND, "faces") => {
                "Reshape"
            }
            // What a move also states, while texture lock is off.
            Property::Field(_, key) if &**key == "textureOffset" => "Move",
            Property::Tile(key) if key.sheet().plane.is_carved() => "Carve",
            Property::Tile(key) if matches!(key.sheet().plane, Plane::Paint(_)) => "Paint",
            Property::Tile(_) => "Sculpt",
            Property::Name => "Rename",
            Property::Parent => "File",
            Property::Enabled | Property::SwitchedOn if *value == Some(false.into()) => "Disable",
            Property::Enabled | Property::SwitchedOn => "Enable",
            Property::Locked if *value == Some(true.into()) => "Lock",
            Property::Locked => "Unlock",
            _ => "Change",
        },
        _ => "Change",
    }
}
