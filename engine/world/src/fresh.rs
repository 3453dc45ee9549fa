//! The records that Add makes: their kinds, names and defaults.

use dh_content::{BoxShape, Category, Component, Described, ObjectId, Record, RecordKind};
use glam::Vec3;

use crate::{Refusal, Scene};

/// A new record for `scene`, with a fresh id and a name that nothing else in it wears.
///
/// `kind` is `folder`, `object`, or a component that the scene's library knows, which the record
/// then carries at its defaults. A box is one metre each way, in the map's first material.
pub fn fresh_record(kind: &str, position: Vec3, scene: &Scene) -> Result<Record, Refusal> {
    let mut record = Record::new(ObjectId::mint(), RecordKind::Object);
    let properties = &mut record.properties;
    properties.pose.position = position;
    match kind {
        "object" => {}
        "folder" => {
            record.kind = RecordKind::Folder;
            properties.pose.position = Vec3::ZERO;
        }
        BoxShape::KIND => {
            record.kind = RecordKind::BoxBrush;
            let mut shape = Component::new(kind).with("size", Vec3::ONE);
            let first_slot = scene.settings().slots().next();
            shape.set("material", first_slot.map(|(slot, _)| slot.clone().into()));
            properties.components.push(shape);
        }
        _ => {
            let known = scene.library().registry().find(Category::Component, kind);
            known.map_err(|reason| Refusal::invalid("nothing was made", reason))?;
            properties.components.push(Component::new(kind));
        }
    }
    let stem = kind.rsplit('.').find(|word| !word.is_empty());
    properties.name = Some(scene.unused_name(stem.unwrap_or(kind)).into());
    Ok(record)
}
