//! The records that Add makes: their kinds, names and defaults.

use dh_content::brush::{Brush, Finish};
use dh_content::{
    BoxShape, BrushShape, Button, Category, Collider, Component, Described, Mover, ObjectId,
    PhysicsProp, PressurePlate, Record, RecordKind, Slot, Terrain, TerrainMaterial, Visibility,
    WaterBody, WaterPoint,
};
use glam::Vec3;

use crate::{Refusal, Scene};

/// A new record for `scene`, with a fresh id and a name that nothing else in it wears.
///
/// `kind` is `folder`, `object`, `trigger`, or a component that the scene's library knows, which the
/// record then carries at its defaults. A box or a brush is one metre each way, in the map's first material. A
/// button, a door, a pressure plate, a prop and a trigger are boxes too, each of its own size. A water
/// body is a round lake.
pub fn fresh_record(kind: &str, position: Vec3, scene: &Scene) -> Result<Record, Refusal> {
    let mut record = Record::new(ObjectId::mint(), RecordKind::Object);
    let properties = &mut record.properties;
    properties.pose.position = position;
    let stem = kind.rsplit('.').find(|word| !word.is_empty());
    let mut stem = stem.unwrap_or(kind);
    match (kind, boxed(kind)) {
        ("object", _) => {}
        (WaterBody::KIND, _) => {
            let shore = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
            let lake = WaterBody {
                points: shore.map(|way| WaterPoint::at(way * 8.0 + 0.0)).into(),
                ..WaterBody::default()
            };
            properties.components.push(lake.to_component());
        }
        (BrushShape::KIND, _) => {
            let middle = properties.pose.precise_matrix().translation;
            let finish = Finish::of(
                scene
                    .settings()
                    .slots()
                    .next()
                    .map(|(slot, _)| slot.clone()),
            );
            let cube = Brush::cuboid(middle - 0.5, middle + 0.5, finish);
            return scene
                .fresh_brush(&cube.map_err(|why| Refusal::invalid("nothing was made", why))?);
        }
        (Terrain::KIND, _) => {
            let first_slot = scene.settings().slots().next();
            let materials = first_slot.map(|(slot, _)| TerrainMaterial {
                material: Some(Slot(slot.clone())),
                ..TerrainMaterial::default()
            });
            let terrain = Terrain {
                materials: Vec::from_iter(materials),
                ..Terrain::default()
            };
            properties.components.push(terrain.to_component());
        }
        ("folder", _) => {
            record.kind = RecordKind::Folder;
            properties.pose.position = Vec3::ZERO;
        }
        (_, Some((name, size, components))) => {
            record.kind = RecordKind::BoxBrush;
            let mut shape = Component::new(BoxShape::KIND).with("size", Vec3::from(size));
            let first_slot = scene.settings().slots().next();
            shape.set("material", first_slot.map(|(slot, _)| slot.clone().into()));
            properties.components.push(shape);
            properties.components.extend(components);
            stem = name;
        }
        _ => {
            let known = scene.library().registry().find(Category::Component, kind);
            known.map_err(|reason| Refusal::invalid("nothing was made", reason))?;
            properties.components.push(Component::new(kind));
        }
    }
    properties.name = Some(scene.unused_name(stem).into());
    Ok(record)
}

/// The name, the size and the other components of a kind that is made as a box.
fn boxed(kind: &str) -> Option<(&'static str, [f32; 3], Vec<Component>)> {
    let (collider, own) = (Component::new(Collider::KIND), Component::new(kind));
    Some(match kind {
        BoxShape::KIND => ("box", [1.0; 3], Vec::new()),
        Button::KIND => ("button", [0.2, 0.2, 0.1], vec![collider, own]),
        Mover::KIND => {
            let mover = own.with("usable", true);
            ("door", [1.0, 2.0, 0.1], vec![collider, mover])
        }
        PressurePlate::KIND => ("pressurePlate", [1.0, 0.1, 1.0], vec![collider, own]),
        PhysicsProp::KIND => ("physicsProp", [0.5; 3], vec![collider, own]),
        "trigger" => {
            let unseen = Component::new(Visibility::KIND).with("enabled", false);
            let trigger = collider.with("state", "trigger");
            ("trigger", [2.0; 3], vec![trigger, unseen])
        }
        _ => return None,
    })
}
