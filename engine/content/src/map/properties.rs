//! What a record or a part's override states, addressed one property at a time.

use std::sync::Arc;

use dh_geometry::Pose;
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::terrain::{Tile, Tiles};
use crate::{Component, Described, ObjectId, Property, Value};

/// The editable state of a record or a part. Equality ignores the order of components.
#[derive(Clone, Debug)]
pub struct Properties {
    /// What the Hierarchy calls it.
    pub name: Option<Arc<str>>,
    /// What it is filed under.
    pub parent: Option<ObjectId>,
    /// Whether it is in the world.
    pub enabled: bool,
    /// What counts instead for a part that its prefab switches off.
    pub switched_on: bool,
    /// Whether it takes part in a bake.
    pub is_static: bool,
    /// A multiplier on its texel density. An instance's multiplies those of its parts.
    pub lightmap_scale: f32,
    /// Whether clicks in the view pass through it, and through all that is filed under it.
    pub locked: bool,
    /// Whether a part is deleted. A record never is: it leaves the file.
    pub removed: bool,
    /// A record's pose in its file's frame, or a part's delta from its model.
    pub pose: Pose,
    /// At most one of each kind, which may be a [removal](Component::removal).
    pub components: Vec<Component>,
    /// Its terrain's heights and paint. Only a record has any.
    pub tiles: Tiles,
}

/// These switches share one stored byte, so a pallet that knows only the first still opens.
const REMOVED: u8 = 1;
const LOCKED: u8 = 2;
const SWITCHED_ON: u8 = 4;

/// The first four are written as that byte is, which is all that older pallets hold here.
#[derive(Serialize, Deserialize)]
enum Marks {
    Neither,
    Removed,
    Locked,
    Both,
    WithLightmapScale(u8, f32),
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let marks = (u8::from(self.removed) * REMOVED)
            | (u8::from(self.locked) * LOCKED)
            | (u8::from(self.switched_on) * SWITCHED_ON);
        let marks = match marks {
            _ if self.lightmap_scale != 1.0 || self.switched_on => {
                Marks::WithLightmapScale(marks, self.lightmap_scale)
            }
            0 => Marks::Neither,
            REMOVED => Marks::Removed,
            LOCKED => Marks::Locked,
            _ => Marks::Both,
        };
        let switches = (self.enabled, self.is_static, marks);
        let pose = (self.pose.position, self.pose.rotation, self.pose.scale);
        (
            &self.name,
            &self.parent,
            switches,
            pose,
            &self.components,
            &self.tiles,
        )
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, parent, switches, pose, components, tiles) =
            Deserialize::deserialize(deserializer)?;
        let (enabled, is_static, marks): (bool, bool, Marks) = switches;
        let (marks, lightmap_scale) = match marks {
            Marks::Neither => (0, 1.0),
            Marks::Removed => (REMOVED, 1.0),
            Marks::Locked => (LOCKED, 1.0),
            Marks::Both => (REMOVED | LOCKED, 1.0),
            Marks::WithLightmapScale(marks, scale) => (marks, scale),
        };
        let (position, rotation, scale) = pose;
        Ok(Self {
            name,
            parent,
            enabled,
            switched_on: marks & SWITCHED_ON != 0,
            is_static,
            lightmap_scale,
            locked: marks & LOCKED != 0,
            removed: marks & REMOVED != 0,
            pose: Pose {
                position,
                rotation,
                scale,
            },
            components,
            tiles,
        })
    }
}

impl Default for Properties {
    fn default() -> Self {
        Self {
            name: None,
            parent: None,
            enabled: true,
            switched_on: false,
            is_static: true,
            lightmap_scale: 1.0,
            locked: false,
            removed: false,
            pose: Pose::IDENTITY,
            components: Vec::new(),
            tiles: Tiles::default(),
        }
    }
}

impl Properties {
    /// What a `lightmapScale` may be.
    pub const LIGHTMAP_SCALES: std::ops::RangeInclusive<f64> = 0.0..=64.0;

    /// Whether it is switched on, where its prefab gives it this state.
    pub fn is_on_over(&self, given: bool) -> bool {
        if given {
            self.enabled
        } else {
            self.switched_on
        }
    }

    /// The typed view of a component, if it has one of that kind.
    pub fn component<Type: Described>(&self) -> Option<Type> {
        self.stated(Type::KIND).map(Type::read)
    }

    /// The component of this kind, as stated. A removal is none.
    pub fn stated(&self, kind: &str) -> Option<&Component> {
        self.entry(kind).filter(|found| !found.is_removal())
    }

    /// Whether it takes away the component of this kind that a parent map or a model gives.
    pub fn removes(&self, kind: &str) -> bool {
        self.entry(kind).is_some_and(Component::is_removal)
    }

    /// A property's value. Switches and the pose always have one.
    pub fn get(&self, property: &Property) -> Option<Value> {
        Some(match property {
            Property::Name => self.name.clone()?.into(),
            Property::Parent => self.parent.clone()?.into(),
            Property::Enabled => self.enabled.into(),
            Property::SwitchedOn => self.switched_on.into(),
            Property::Static => self.is_static.into(),
            Property::LightmapScale => self.lightmap_scale.into(),
            Property::Locked => self.locked.into(),
            Property::Removed => self.removed.into(),
            Property::Position => self.pose.position.into(),
            Property::Rotation => self.pose.rotation.into(),
            Property::Scale => self.pose.scale.into(),
            Property::Component(kind) => Value::Object(self.entry(kind)?.fields.clone()),
            Property::Field(kind, key) => self.stated(kind)?.get(key)?.clone(),
            Property::Tile(key) => self.tiles.get(*key)?.text().clone().into(),
        })
    }

    /// States a property, or with `None` returns it to its default. A refusal changes nothing.
    ///
    /// A component's fields are the [`Registry`](crate::Registry)'s to check.
    pub fn set(&mut self, property: &Property, value: Option<Value>) -> Result<(), String> {
        let stated = value.as_ref();
        let text = || typed(property, stated, "text", |value| value.as_text().cloned());
        let switch = || typed(property, stated, "true or false", Value::as_bool);
        let vector = || typed(property, stated, "3 finite numbers", Value::as_vec3);
        match property {
            Property::Name => self.name = text()?,
            Property::Parent => self.parent = text()?.map(ObjectId::from),
            Property::Enabled => self.enabled = switch()?.unwrap_or(true),
            Property::SwitchedOn => self.switched_on = switch()?.unwrap_or(false),
            Property::Static => self.is_static = switch()?.unwrap_or(true),
            Property::LightmapScale => {
                let range = crate::NumberRange::new(Self::LIGHTMAP_SCALES);
                let kind = crate::FieldKind::Number { range };
                let read = |value: &Value| kind.check(value).ok().and(value.as_f32());
                self.lightmap_scale = typed(property, stated, &kind.words(), read)?.unwrap_or(1.0);
            }
            Property::Locked => self.locked = switch()?.unwrap_or(false),
            Property::Removed => self.removed = switch()?.unwrap_or(false),
            Property::Position => self.pose.position = vector()?.unwrap_or(Vec3::ZERO),
            Property::Rotation => self.pose.rotation = vector()?.unwrap_or(Vec3::ZERO),
            Property::Scale => self.pose.scale = vector()?.unwrap_or(Vec3::ONE),
            Property::Tile(key) => self
                .tiles
                .set(*key, text()?.map(Tile::try_from).transpose()?),
            Property::Component(kind) => {
                let fields = typed(property, stated, "an object", |value| {
                    value.as_object().cloned()
                })?;
                let new = fields.map(|fields| Component::stating(kind.clone(), fields));
                match (self.entry_mut(kind), new.transpose()?) {
                    (Some(component), Some(new)) => *component = new,
                    (None, Some(new)) => self.components.push(new),
                    (_, None) => self.components.retain(|found| found.kind != *kind),
                }
            }
            Property::Field(kind, key) => {
                let component = self.entry_mut(kind).filter(|found| !found.is_removal());
                component
                    .ok_or_else(|| format!("it has no {kind}"))?
                    .set(key, value);
            }
        }
        Ok(())
    }

    /// What differs between the two: a component that both have by field, down to the members
    /// of groups, any other whole, and then each tile.
    pub fn differences(&self, other: &Self) -> Vec<Property> {
        let mut found = self.written_differences(other);
        found.extend(
            self.tiles
                .differences(&other.tiles)
                .into_iter()
                .map(Property::Tile),
        );
        found
    }

    /// Those of the differences that a map's text spells out, which are all but the tiles.
    pub fn written_differences(&self, other: &Self) -> Vec<Property> {
        let plain = Property::PLAIN.into_iter().zip(self.plain_matches(other));
        let mut found: Vec<_> = plain
            .filter_map(|(property, same)| (!same).then_some(property))
            .collect();
        for ours in &self.components {
            match other.entry(&ours.kind) {
                Some(theirs) if ours.is_removal() == theirs.is_removal() => {
                    let paths = ours.fields.differing_paths(&theirs.fields).into_iter();
                    found.extend(paths.map(|path| Property::Field(ours.kind.clone(), path)));
                }
                _ => found.push(Property::Component(ours.kind.clone())),
            }
        }
        let added = other
            .components
            .iter()
            .filter(|theirs| self.entry(&theirs.kind).is_none());
        found.extend(added.map(|theirs| Property::Component(theirs.kind.clone())));
        found
    }

    fn entry(&self, kind: &str) -> Option<&Component> {
        self.components.iter().find(|found| &*found.kind == kind)
    }

    fn entry_mut(&mut self, kind: &str) -> Option<&mut Component> {
        self.components
            .iter_mut()
            .find(|found| &*found.kind == kind)
    }

    /// In the order of [`Property::PLAIN`].
    fn plain_matches(&self, other: &Self) -> [bool; 11] {
        [
            self.name == other.name,
            self.parent == other.parent,
            self.enabled == other.enabled,
            self.switched_on == other.switched_on,
            self.is_static == other.is_static,
            self.lightmap_scale == other.lightmap_scale,
            self.locked == other.locked,
            self.removed == other.removed,
            self.pose.position == other.pose.position,
            self.pose.rotation == other.pose.rotation,
            self.pose.scale == other.pose.scale,
        ]
    }
}

impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        self.plain_matches(other) == [true; 11]
            && self.tiles == other.tiles
            && self.components.len() == other.components.len()
            && self
                .components
                .iter()
                .all(|ours| other.entry(&ours.kind) == Some(ours))
    }
}

fn typed<Type>(
    property: &Property,
    value: Option<&Value>,
    wanted: &str,
    read: impl Fn(&Value) -> Option<Type>,
) -> Result<Option<Type>, String> {
    let refusal =
        |value: &Value| format!("\"{property}\" must be {wanted}, not {}", value.summary());
    value
        .map(|value| read(value).ok_or_else(|| refusal(value)))
        .transpose()
}
