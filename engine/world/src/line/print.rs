//! An edit's console line.

use std::fmt::{self, Display, Formatter};

use dh_content::{Place, Property, Value};

use super::quote;
use crate::Edit;

impl Display for Edit {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set {
                object,
                property,
                value,
            } => write_set(out, &quote(object.as_str()), property, value.as_ref()),
            Self::Insert { record, follows } => {
                let after = predecessor(follows);
                // With no pallet of its own, every reference is spelled in full.
                write!(out, "scene.insert {} {}", quote(after), record.to_json(""))
            }
            Self::Delete { object } => write!(out, "scene.delete {}", quote(object.as_str())),
            Self::Reorder { object, follows } => {
                write!(
                    out,
                    "scene.reorder {} {}",
                    quote(object),
                    quote(predecessor(follows))
                )
            }
            Self::Setting { path, value } => match value {
                Some(value) => write!(out, "map.set {} {value}", quote(path)),
                None => write!(out, "map.unset {}", quote(path)),
            },
            Self::Material {
                material,
                path,
                value,
            } => {
                let (material, path) = (quote(material.as_str()), quote(path));
                match value {
                    Some(value) => write!(out, "material.set {material} {path} {value}"),
                    None => write!(out, "material.unset {material} {path}"),
                }
            }
        }
    }
}

fn predecessor(place: &Place) -> &str {
    match place {
        Place::First => "",
        Place::After(id) => id,
    }
}

fn write_set(
    out: &mut Formatter<'_>,
    object: &str,
    property: &Property,
    value: Option<&Value>,
) -> fmt::Result {
    let is_number = |value: &Value| matches!(value, Value::Number(_));
    match (property, value) {
        (Property::Name, Some(Value::Text(name))) => {
            write!(out, "scene.rename {object} {}", quote(name))
        }
        (Property::Enabled, Some(Value::Bool(true))) => write!(out, "scene.enable {object}"),
        (Property::Enabled, Some(Value::Bool(false))) => write!(out, "scene.disable {object}"),
        (Property::Locked, Some(Value::Bool(true))) => write!(out, "scene.lock {object}"),
        (Property::Locked, Some(Value::Bool(false))) => write!(out, "scene.unlock {object}"),
        (Property::Position, Some(Value::List(axes)))
            if axes.len() == 3 && axes.iter().all(is_number) =>
        {
            let (x, y, z) = (&axes[0], &axes[1], &axes[2]);
            write!(out, "scene.transform {object} {x} {y} {z}")
        }
        (Property::Tile(key), Some(value)) => write!(out, "terrain.tile {object} {key} {value}"),
        (Property::Tile(key), None) => write!(out, "terrain.tile {object} {key}"),
        (Property::Field(kind, key), _) => {
            let (kind, key) = (quote(kind), quote(key));
            match value {
                Some(value) => write!(out, "scene.set {object} {kind} {key} {value}"),
                None => write!(out, "scene.unset {object} {kind} {key}"),
            }
        }
        (_, Some(value)) => write!(out, "scene.put {object} {} {value}", quote(property.key())),
        (_, None) => write!(out, "scene.unset {object} {}", quote(property.key())),
    }
}
