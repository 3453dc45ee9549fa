//! What a call passes to an input.

use serde::{Deserialize, Serialize};

use crate::{Color, FieldKind, FieldType, NumberRange, Value};

/// What a call passes to an input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    /// `true` or `false`.
    Boolean(bool),
    /// A finite number.
    Number(f32),
    /// Red, green and blue in sRGB, from 0 to 1.
    Color(Color),
}

/// The type of an [`Argument`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    /// Declared as `name:boolean`.
    Boolean,
    /// Declared as `name:number`.
    Number,
    /// Declared as `name:color`.
    Color,
}

impl Argument {
    /// Its type.
    pub fn kind(self) -> ArgumentKind {
        match self {
            Self::Boolean(_) => ArgumentKind::Boolean,
            Self::Number(_) => ArgumentKind::Number,
            Self::Color(_) => ArgumentKind::Color,
        }
    }
}

impl ArgumentKind {
    /// The type that follows the colon in an input's declaration.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "boolean" => Some(Self::Boolean),
            "number" => Some(Self::Number),
            "color" => Some(Self::Color),
            _ => None,
        }
    }

    /// What a new call passes: true, one or white.
    pub fn first(self) -> Argument {
        match self {
            Self::Boolean => Argument::Boolean(true),
            Self::Number => Argument::Number(1.0),
            Self::Color => Argument::Color(Color::WHITE),
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Boolean => "true or false",
            Self::Number => "a number",
            Self::Color => "a colour of 3 numbers from 0 to 1",
        }
    }
}

impl FieldType for Argument {
    fn kind(_: NumberRange) -> FieldKind {
        FieldKind::Argument
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(on) => Some(Self::Boolean(*on)),
            Value::Number(_) => value.as_f32().map(Self::Number),
            _ => {
                FieldKind::Color.check(value).ok()?;
                Color::from_value(value).map(Self::Color)
            }
        }
    }

    fn to_value(&self) -> Value {
        match *self {
            Self::Boolean(on) => on.into(),
            Self::Number(number) => number.into(),
            Self::Color(color) => color.to_value(),
        }
    }
}
