//! Which camera speaks for a map, and the role that only one of them holds.

use dh_content::{CameraLens, Described, ObjectId, Property, Value};

use super::{Object, Scene};
use crate::Edit;

impl Object {
    /// Whether it is a camera that takes this map's thumbnail. A role that comes with a placed map
    /// or prefab is that file's own affair.
    pub fn takes_thumbnail(&self) -> bool {
        let stated = self.committed().stated(CameraLens::KIND);
        let is_own = self.node.is_none() || stated.is_some_and(|it| it.get("role").is_some());
        is_own
            && self
                .component()
                .is_some_and(|it: CameraLens| it.takes_thumbnail())
    }
}

impl Scene {
    /// The camera that takes the map's thumbnail, or else its first enabled one, and only then one
    /// of a placed map or prefab. This walks the map.
    pub fn main_camera(&self) -> Option<(&Object, CameraLens)> {
        let usable = (self.cameras()).filter(|(it, _)| it.takes_thumbnail() || it.active());
        usable.min_by_key(|(it, _)| (!it.takes_thumbnail(), it.origin().is_some()))
    }

    /// A batch, with the edits that take the thumbnail role from all but the last that it gives it to.
    pub(crate) fn with_sole_role(&self, mut edits: Vec<Edit>) -> Vec<Edit> {
        let Some(heir) = edits.iter().rev().find_map(heir_of).cloned() else {
            return edits;
        };
        let holders = self.cameras().filter(|(it, _)| it.takes_thumbnail());
        let holders = holders.map(|(object, _)| object.id());
        let others = holders.chain(edits.iter().filter_map(heir_of));
        let role = Property::Field(CameraLens::KIND.into(), "role".into());
        let release = |id: &ObjectId| {
            // Unstated, the role would come back from the parent map or the model.
            let object = self.handle(id).and_then(|it| self.get(it));
            let is_given = object.is_some_and(|it| it.is_given(CameraLens::KIND));
            Edit::Set {
                object: id.clone(),
                property: role.clone(),
                value: is_given.then(|| "none".into()),
            }
        };
        let releases: Vec<Edit> = others.filter(|id| **id != heir).map(release).collect();
        edits.extend(releases);
        edits
    }

    fn cameras(&self) -> impl Iterator<Item = (&Object, CameraLens)> {
        (self.map_objects()).filter_map(|(_, object)| Some((object, object.component()?)))
    }
}

/// The camera that an edit gives the thumbnail role.
fn heir_of(edit: &Edit) -> Option<&ObjectId> {
    let Edit::Set {
        object,
        property,
        value: Some(value),
    } = edit
    else {
        return None;
    };
    let role = match property {
        Property::Field(kind, key) if (&**kind, &**key) == (CameraLens::KIND, "role") => value,
        Property::Component(kind) if &**kind == CameraLens::KIND => {
            value.as_object()?.get("role")?
        }
        _ => return None,
    };
    (Value::as_str(role) == Some("mapThumbnail")).then_some(object)
}
