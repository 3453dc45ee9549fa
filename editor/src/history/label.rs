//! The words for an act, read off the edits that it made.

use dh_content::{ObjectId, Property};
use dh_world::{Applied, Edit, Scene};
use rustc_hash::FxHashSet;

use crate::selection::Selection;

/// `1 object`, or `3 objects`.
pub(crate) fn objects(count: usize) -> String {
    format!("{count} object{}", if count == 1 { "" } else { "s" })
}

pub(super) fn of_selection(selection: &Selection, scene: &Scene) -> String {
    match selection.members() {
        [] => "Deselect All".to_owned(),
        [only] => format!(
            "Select {}",
            scene.get(*only).map_or("", |object| object.name())
        ),
        many => format!("Select {}", objects(many.len())),
    }
}

pub(super) fn of_edits(applied: &Applied, scene: &Scene) -> String {
    // A turn or a resize of a group also moves its members, and is still named for itself.
    let verbs = applied.edits.iter().map(verb);
    let verb = verbs.clone().find(|verb| *verb != "Move").unwrap_or("Move");
    format!(
        "{verb} {}",
        subjects(&applied.edits, &applied.inverse, scene)
    )
}

/// The name of the one thing that the edits touch, or how many they do.
pub(super) fn subjects(edits: &[Edit], inverse: &[Edit], scene: &Scene) -> String {
    let ids: FxHashSet<&ObjectId> = edits.iter().filter_map(Edit::object).collect();
    match (ids.len(), ids.iter().next(), edits.first()) {
        (1, Some(id), _) => name(id, inverse, scene).to_owned(),
        (0, _, Some(Edit::Setting { path, .. })) => path.to_string(),
        (count, ..) => objects(count),
    }
}

/// A deleted record's name is found in the edit that would bring it back.
fn name<'a>(id: &'a ObjectId, inverse: &'a [Edit], scene: &'a Scene) -> &'a str {
    let live = scene.handle(id).and_then(|handle| scene.get(handle));
    let deleted = inverse.iter().find_map(|edit| match edit {
        Edit::Insert { record, .. } => record.properties.name.as_deref(),
        _ => None,
    });
    let last_word = id.rsplit('/').next().unwrap_or(id);
    live.map(|object| object.name())
        .or(deleted)
        .unwrap_or(last_word)
}

fn verb(edit: &Edit) -> &'static str {
    match edit {
        Edit::Insert { .. } => "Add",
        Edit::Delete { .. } => "Delete",
        Edit::Set {
            property, value, ..
        } => match property {
            Property::Position => "Move",
            Property::Rotation => "Rotate",
            Property::Scale => "Scale",
            Property::Name => "Rename",
            Property::Parent => "File",
            Property::Enabled if *value == Some(false.into()) => "Disable",
            Property::Enabled => "Enable",
            Property::Locked if *value == Some(true.into()) => "Lock",
            Property::Locked => "Unlock",
            _ => "Change",
        },
        _ => "Change",
    }
}
