//! What a component is made of: fields, types, ranges, defaults, tooltips and signals.

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::unknown;
use crate::wiring::Argument;
use crate::{AssetKind, Barcode, FieldType, Fields, Marker, Value};

/// Everything known about one kind of component. It is plain data, so a pallet can carry one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// Its `$type`, or for a section of settings its path.
    pub kind: Arc<str>,
    /// Its title.
    pub label: String,
    /// What it is for.
    pub doc: String,
    /// Its fields, in the order shown.
    pub fields: Vec<FieldDescription>,
    /// The signals that it takes: `open`, or with the type of its value `setOn:boolean`.
    pub inputs: Vec<String>,
    /// The signals that it fires.
    pub outputs: Vec<String>,
    /// How an object that carries it is marked. With one, the component says what its object is.
    pub marker: Option<Marker>,
}

impl Description {
    /// The field at a path such as `range` or `motor.power`.
    pub fn field(&self, path: &str) -> Option<&FieldDescription> {
        self.find(path).ok()
    }

    /// The same, or words that suggest the nearest one.
    pub fn find(&self, path: &str) -> Result<&FieldDescription, String> {
        let mut keys = path.split('.');
        let mut field = find_member(&self.fields, keys.next().unwrap_or_default())?;
        for key in keys {
            let FieldKind::Group(members) = &field.kind else {
                return Err(format!("\"{}\" is not a group of fields", field.key));
            };
            field = find_member(members, key)?;
        }
        Ok(field)
    }

    /// Whether its object is a region: the unturned box that a position and a scale describe.
    pub fn is_region(&self) -> bool {
        (self.marker.as_ref()).is_some_and(|it| it.volume == Some(crate::Volume::Region))
    }

    /// What is stated, with every other field at its default, in groups too.
    pub fn with_defaults(&self, stated: &Fields) -> Fields {
        with_defaults(&self.fields, stated)
    }
}

fn with_defaults(described: &[FieldDescription], stated: &Fields) -> Fields {
    let resolve =
        |field: &FieldDescription| (field.key.clone(), field.or_default(stated.get(&field.key)));
    described.iter().map(resolve).collect()
}

/// Where a description may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// In a record's `components`.
    Component,
    /// As a section of a map's settings.
    Settings,
    /// As a file of its own.
    Asset,
}

/// One field of a [`Description`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldDescription {
    /// Its key in a file.
    pub key: Arc<str>,
    /// Its caption.
    pub label: String,
    /// Its tooltip.
    pub doc: String,
    /// What it holds.
    pub kind: FieldKind,
    /// What it holds when it is not stated; `Null` for nothing.
    pub default: Value,
    /// How its row is shown. A pallet stores these apart, so that older pallets still open.
    #[serde(skip)]
    pub hints: Hints,
}

/// How a field's row is shown. It changes nothing about what the field may hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hints {
    /// What its numbers count, such as `m`.
    pub unit: Option<String>,
    /// The key of a field beside it, and the values of that one for which this one applies.
    pub when: Option<(String, Vec<Value>)>,
    /// The kinds of asset that its picker offers; with none, all. A pallet stores these apart again.
    #[serde(skip)]
    pub takes: Vec<AssetKind>,
}

impl FieldDescription {
    /// What is stated or else the default, with the defaults of a group's members filled in.
    pub fn or_default(&self, stated: Option<&Value>) -> Value {
        self.kind.with_defaults(stated.unwrap_or(&self.default))
    }

    /// Whether it names an asset or none. It may then hold `""`, which is none in spite of what a
    /// base, a parent map or a prefab names.
    pub fn is_optional_asset(&self) -> bool {
        self.kind == FieldKind::Asset && self.default == Value::Null
    }

    pub(crate) fn is_emptied_by(&self, value: &Value) -> bool {
        self.is_optional_asset() && value.as_str() == Some("")
    }

    /// Whether it may hold `value`.
    pub(super) fn check(&self, value: &Value) -> Result<(), String> {
        if self.is_emptied_by(value) {
            return Ok(());
        }
        (self.kind.check(value)).map_err(|why| format!("\"{}\" {why}", self.key))
    }
}

/// The numbers that a field takes, ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NumberRange {
    /// The least.
    pub min: Option<f64>,
    /// The greatest.
    pub max: Option<f64>,
}

impl NumberRange {
    /// The range between the ends of `bounds`.
    pub fn new(bounds: impl RangeBounds<f64>) -> Self {
        let end = |bound: Bound<&f64>| match bound {
            Bound::Included(end) | Bound::Excluded(end) => Some(*end),
            Bound::Unbounded => None,
        };
        Self {
            min: end(bounds.start_bound()),
            max: end(bounds.end_bound()),
        }
    }

    /// The nearest number in the range.
    pub fn clamp(&self, number: f64) -> f64 {
        let raised = self.min.map_or(number, |min| number.max(min));
        self.max.map_or(raised, |max| raised.min(max))
    }

    fn holds(&self, value: &Value) -> bool {
        let finite = value.as_f32().is_some();
        finite
            && value
                .as_f64()
                .is_some_and(|number| self.clamp(number) == number)
    }

    fn words(&self) -> String {
        match (self.min, self.max) {
            (Some(min), Some(max)) => format!(" from {min} to {max}"),
            (Some(min), None) => format!(" of at least {min}"),
            (None, Some(max)) => format!(" of at most {max}"),
            (None, None) => String::new(),
        }
    }
}

/// The type of a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FieldKind {
    /// `true` or `false`.
    Bool,
    /// A finite number.
    Number {
        /// What it may be.
        range: NumberRange,
    },
    /// A whole number.
    Integer {
        /// What it may be.
        range: NumberRange,
    },
    /// Any text.
    Text,
    /// A fixed count of numbers.
    Vector {
        /// How many.
        length: usize,
        /// What each may be.
        range: NumberRange,
    },
    /// Red, green and blue in sRGB, from 0 to 1.
    Color,
    /// One of some words.
    Choice(Vec<String>),
    /// A reference to an asset. In memory it is a whole barcode.
    Asset,
    /// The name of one of the map's material slots.
    Slot,
    /// Any count of one type.
    List(#[serde(deserialize_with = "crate::pallet::nesting::deeper")] Box<FieldKind>),
    /// An object with fields of its own.
    Group(#[serde(deserialize_with = "crate::pallet::nesting::deeper")] Vec<FieldDescription>),
    /// The id of an object of the same map.
    Object,
    /// What a wire passes: a boolean, a number or a colour.
    Argument,
    /// One of some whole numbers.
    OneOf(Vec<u32>),
}

impl FieldKind {
    /// The default of a field that states none.
    pub fn plainest(&self) -> Value {
        match self {
            Self::Bool | Self::Argument => false.into(),
            Self::Number { range } | Self::Integer { range } => range.clamp(0.0).into(),
            Self::Text => "".into(),
            Self::Vector { length, range } => Value::List(vec![range.clamp(0.0).into(); *length]),
            Self::Color => crate::Color::WHITE.0.into(),
            Self::Choice(words) => words.first().map_or(Value::Null, |it| it.as_str().into()),
            Self::OneOf(numbers) => numbers.first().map_or(Value::Null, |&it| it.into()),
            Self::Asset | Self::Slot | Self::Object => Value::Null,
            Self::List(_) => Value::List(Vec::new()),
            Self::Group(_) => Value::Object(Fields::new()),
        }
    }

    /// Whether a field of this type may hold `value`. The error goes after the field's name.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        let numbers = |length: usize, range: &NumberRange| {
            let elements = value.as_list().filter(|list| list.len() == length);
            elements.is_some_and(|list| list.iter().all(|element| range.holds(element)))
        };
        let fits = match (self, value) {
            (Self::Bool, Value::Bool(_))
            | (Self::Text | Self::Slot | Self::Object, Value::Text(_)) => true,
            (Self::Number { range }, _) => range.holds(value),
            (Self::Integer { range }, Value::Number(number)) => {
                number.fract() == 0.0 && range.holds(value)
            }
            (Self::Vector { length, range }, _) => numbers(*length, range),
            (Self::Argument, _) => Argument::from_value(value).is_some(),
            (Self::Color, _) => numbers(3, &NumberRange::new(0.0..=1.0)),
            (Self::Choice(words), Value::Text(text)) => words.iter().any(|word| **word == **text),
            (Self::OneOf(all), Value::Number(number)) => {
                all.iter().any(|&it| f64::from(it) == *number)
            }
            (Self::Asset, Value::Text(text)) => return Barcode::parse(text, "").map(drop),
            (Self::List(kind), Value::List(elements)) => {
                return elements.iter().try_for_each(|element| kind.check(element));
            }
            (Self::Group(fields), Value::Object(members)) => {
                return members
                    .iter()
                    .try_for_each(|(key, member)| check_member(fields, key, member));
            }
            _ => false,
        };
        if fits {
            return Ok(());
        }
        Err(format!("must be {}, not {}", self.words(), value.summary()))
    }

    fn with_defaults(&self, value: &Value) -> Value {
        match (self, value) {
            (Self::Group(fields), Value::Object(members)) => {
                Value::Object(with_defaults(fields, members))
            }
            (Self::List(kind), Value::List(elements)) => {
                Value::List(elements.iter().map(|it| kind.with_defaults(it)).collect())
            }
            _ => value.clone(),
        }
    }

    /// The type in words: "a number from 0 to 1".
    pub fn words(&self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Number { range } => format!("a number{}", range.words()),
            Self::Integer { range } => format!("a whole number{}", range.words()),
            Self::Argument => "true, false, a number or a colour".into(),
            Self::Text => "text".into(),
            Self::Vector { length, range } => format!("{length} numbers{}", range.words()),
            Self::Color => "a colour of 3 numbers from 0 to 1".into(),
            Self::Choice(words) => format!("one of {}", words.join(", ")),
            Self::OneOf(numbers) => {
                let words: Vec<_> = numbers.iter().map(u32::to_string).collect();
                format!("one of {}", words.join(", "))
            }
            Self::Asset => "a path or a barcode".into(),
            Self::Slot => "a material slot's name".into(),
            Self::Object => "an object's id".into(),
            Self::List(kind) => format!("a list, each {}", kind.words()),
            Self::Group(_) => "an object".into(),
        }
    }
}

/// Whether `fields` has `key`, and it may hold `value`.
pub(super) fn check_member(
    fields: &[FieldDescription],
    key: &str,
    value: &Value,
) -> Result<(), String> {
    find_member(fields, key)?.check(value)
}

fn find_member<'a>(
    fields: &'a [FieldDescription],
    key: &str,
) -> Result<&'a FieldDescription, String> {
    let found = fields.iter().find(|field| &*field.key == key);
    found.ok_or_else(|| unknown("field", key, fields.iter().map(|field| &*field.key)))
}
