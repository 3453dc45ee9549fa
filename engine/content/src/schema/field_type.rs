//! The Rust types that a described field may have.

use std::sync::Arc;

use glam::{DVec2, DVec3, DVec4, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Barcode, FieldKind, NumberRange, ObjectId, Value};

/// A type that [`component!`](crate::component) can describe, read and write.
pub trait FieldType: Sized {
    /// How it is described, given the field's range.
    fn kind(range: NumberRange) -> FieldKind;

    /// Reads it, if `value` is of this type.
    fn from_value(value: &Value) -> Option<Self>;

    /// Writes it.
    fn to_value(&self) -> Value;
}

/// A colour as files state it: sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Color(pub Vec3);

impl Color {
    /// All of every channel.
    pub const WHITE: Self = Self(Vec3::ONE);
    /// None of any.
    pub const BLACK: Self = Self(Vec3::ZERO);

    /// A colour from its sRGB channels.
    pub const fn new(red: f32, green: f32, blue: f32) -> Self {
        Self(Vec3::new(red, green, blue))
    }

    /// The colour of some linear light, clamped to what a file can state.
    pub fn from_linear(linear: Vec3) -> Self {
        Self(linear.map(|channel| match channel {
            1.0.. => 1.0,
            0.003_130_8.. => 1.055 * channel.powf(1.0 / 2.4) - 0.055,
            _ => channel.max(0.0) * 12.92,
        }))
    }

    /// The colour as linear light.
    pub fn linear(self) -> Vec3 {
        self.0.map(|channel| match channel {
            0.040_45.. => ((channel + 0.055) / 1.055).powf(2.4),
            _ => channel / 12.92,
        })
    }
}

/// The name of one of a map's material slots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot(pub Arc<str>);

impl std::ops::Deref for Slot {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

macro_rules! field_type {
    ($type:ty, $kind:expr, $read:expr, $write:expr) => {
        impl FieldType for $type {
            fn kind(range: NumberRange) -> FieldKind {
                $kind(range)
            }

            fn from_value(value: &Value) -> Option<Self> {
                $read(value)
            }

            fn to_value(&self) -> Value {
                $write(<$type>::clone(self))
            }
        }
    };
}

field_type!(bool, |_| FieldKind::Bool, Value::as_bool, Value::from);
field_type!(
    f32,
    |range| FieldKind::Number { range },
    Value::as_f32,
    Value::from
);
field_type!(
    Vec2,
    |range| FieldKind::Vector { length: 2, range },
    Value::as_vec2,
    Value::from
);
field_type!(
    Vec3,
    |range| FieldKind::Vector { length: 3, range },
    Value::as_vec3,
    Value::from
);
field_type!(
    Arc<str>,
    |_| FieldKind::Text,
    |value: &Value| value.as_text().cloned(),
    Value::from
);
field_type!(
    u32,
    |range: NumberRange| FieldKind::Integer {
        range: NumberRange::new(range.min.unwrap_or(0.0)..=range.max.unwrap_or(u32::MAX.into()))
    },
    |value: &Value| value.as_f64().map(|number| number as u32),
    Value::from
);
field_type!(
    Color,
    |_| FieldKind::Color,
    |value: &Value| value.as_vec3().map(Color),
    |color: Color| Value::from(color.0)
);
field_type!(
    Slot,
    |_| FieldKind::Slot,
    |value: &Value| value.as_text().cloned().map(Slot),
    |slot: Slot| Value::Text(slot.0)
);
field_type!(
    ObjectId,
    |_| FieldKind::Object,
    |value: &Value| value.as_text().cloned().map(ObjectId::from),
    Value::from
);
field_type!(
    Barcode,
    |_| FieldKind::Asset,
    |value: &Value| Barcode::parse(value.as_str()?, "").ok(),
    Value::from
);

field_type!(
    f64,
    |range| FieldKind::Number { range },
    Value::as_f64,
    Value::from
);

macro_rules! precise_vector {
    ($type:ty, $length:literal) => {
        field_type!(
            $type,
            |range| FieldKind::Vector {
                length: $length,
                range
            },
            |value: &Value| numbers::<$length>(value).map(<$type>::from),
            |vector: $type| Value::List(vector.to_array().map(Value::from).into())
        );
    };
}

precise_vector!(DVec2, 2);
precise_vector!(DVec3, 3);
precise_vector!(DVec4, 4);

fn numbers<const COUNT: usize>(value: &Value) -> Option<[f64; COUNT]> {
    let elements: &[Value; COUNT] = value.as_list()?.try_into().ok()?;
    let numbers = elements
        .each_ref()
        .map(|it| it.as_f64().unwrap_or(f64::NAN));
    numbers.iter().all(|it| it.is_finite()).then_some(numbers)
}

impl<Inner: FieldType> FieldType for Option<Inner> {
    fn kind(range: NumberRange) -> FieldKind {
        Inner::kind(range)
    }

    fn from_value(value: &Value) -> Option<Self> {
        Some(Inner::from_value(value))
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, Inner::to_value)
    }
}

impl<Element: FieldType> FieldType for Vec<Element> {
    fn kind(range: NumberRange) -> FieldKind {
        FieldKind::List(Box::new(Element::kind(range)))
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.as_list()?.iter().map(Element::from_value).collect()
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(Element::to_value).collect())
    }
}
