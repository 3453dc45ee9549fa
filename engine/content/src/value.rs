//! A JSON value, as fields hold it and commands carry it.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A JSON value. It prints as compact JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// `null`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A string.
    Text(Arc<str>),
    /// An array.
    List(#[serde(deserialize_with = "crate::pallet::nesting::deeper")] Vec<Value>),
    /// An object.
    Object(#[serde(deserialize_with = "crate::pallet::nesting::deeper")] Fields),
}

impl Value {
    /// Reads JSON, which may have comments and trailing commas.
    pub fn parse(json: &str) -> Result<Self, String> {
        crate::jsonc::parse(json).map_err(|fault| fault.message)
    }

    /// The switch, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(on) => Some(*on),
            _ => None,
        }
    }

    /// The number, if this is one.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The number, if this is one that is finite in single precision.
    pub fn as_f32(&self) -> Option<f32> {
        Some(self.as_f64()? as f32).filter(|number| number.is_finite())
    }

    /// The vector, if this is a list of two finite numbers.
    pub fn as_vec2(&self) -> Option<Vec2> {
        match self.as_list()? {
            [x, y] => Some(Vec2::new(x.as_f32()?, y.as_f32()?)),
            _ => None,
        }
    }

    /// The vector, if this is a list of three finite numbers.
    pub fn as_vec3(&self) -> Option<Vec3> {
        match self.as_list()? {
            [x, y, z] => Some(Vec3::new(x.as_f32()?, y.as_f32()?, z.as_f32()?)),
            _ => None,
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(|text| &**text)
    }

    /// The shared text, if this is a string.
    pub fn as_text(&self) -> Option<&Arc<str>> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The elements, if this is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        match self {
            Self::List(elements) => Some(elements),
            _ => None,
        }
    }

    /// The members, if this is an object.
    pub fn as_object(&self) -> Option<&Fields> {
        match self {
            Self::Object(fields) => Some(fields),
            _ => None,
        }
    }

    /// The value as a message quotes it: whole when short, else by its type.
    pub(crate) fn summary(&self) -> String {
        let printed = self.to_string();
        match self {
            _ if printed.len() <= 48 => printed,
            Self::List(elements) => format!("a list of {}", elements.len()),
            Self::Object(_) => "an object".into(),
            _ => "a long text".into(),
        }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(on) => write!(out, "{on}"),
            Self::Number(number) if *number == 0.0 => out.write_str("0"),
            Self::Number(number) if !number.is_finite() => out.write_str("null"),
            Self::Number(number) if (1e-7..1e16).contains(&number.abs()) => write!(out, "{number}"),
            Self::Number(number) => write!(out, "{number:e}"),
            Self::Text(text) => write!(out, "{}", Quoted(text)),
            Self::List(elements) => {
                out.write_str("[")?;
                for (index, element) in elements.iter().enumerate() {
                    let comma = if index == 0 { "" } else { "," };
                    write!(out, "{comma}{element}")?;
                }
                out.write_str("]")
            }
            Self::Object(fields) => {
                out.write_str("{")?;
                for (index, (key, value)) in fields.iter().enumerate() {
                    let comma = if index == 0 { "" } else { "," };
                    write!(out, "{comma}{}:{value}", Quoted(key))?;
                }
                out.write_str("}")
            }
        }
    }
}

/// Prints text as a JSON string.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&serde_json::to_string(self.0).map_err(|_| fmt::Error)?)
    }
}

impl From<bool> for Value {
    fn from(on: bool) -> Self {
        Self::Bool(on)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for Value {
    /// The shortest decimal that reads back as `number`: 0.1, not 0.10000000149.
    fn from(number: f32) -> Self {
        let exact = f64::from(number);
        if number.fract() == 0.0 && number.abs() < 1e7 {
            return Self::Number(exact);
        }
        // Rounding twice, to double and then to single, can land one step off.
        let short = number.to_string().parse::<f64>().ok();
        let faithful = short.filter(|short| *short as f32 == number);
        Self::Number(faithful.unwrap_or(exact))
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<Vec2> for Value {
    fn from(vector: Vec2) -> Self {
        Self::List(vector.to_array().map(Self::from).into())
    }
}

impl From<Vec3> for Value {
    fn from(vector: Vec3) -> Self {
        Self::List(vector.to_array().map(Self::from).into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<Arc<str>> for Value {
    fn from(text: Arc<str>) -> Self {
        Self::Text(text)
    }
}

/// The members of an object, in the order stated. Equality ignores that order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fields(pub(crate) Vec<(Arc<str>, Value)>);

impl Fields {
    /// No members.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let member = self.0.iter().find(|(name, _)| &**name == key);
        member.map(|(_, value)| value)
    }

    /// The value under `key`, to change.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let member = self.0.iter_mut().find(|(name, _)| &**name == key);
        member.map(|(_, value)| value)
    }

    /// Replaces, appends or (with `None`) removes a member, and returns what it held.
    pub fn set(&mut self, key: &str, value: Option<Value>) -> Option<Value> {
        let index = self.0.iter().position(|(name, _)| &**name == key);
        match (index, value) {
            (Some(index), Some(value)) => Some(std::mem::replace(&mut self.0[index].1, value)),
            (Some(index), None) => Some(self.0.remove(index).1),
            (None, value) => {
                self.0.extend(value.map(|value| (key.into(), value)));
                None
            }
        }
    }

    /// The members in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Arc<str>, &Value)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    /// How many members there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The keys under which the two hold different values.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Arc<str>> {
        let changed = self
            .iter()
            .filter(|(key, value)| other.get(key) != Some(*value));
        let added = other.iter().filter(|(key, _)| self.get(key).is_none());
        changed.chain(added).map(|(key, _)| key)
    }
}

impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || (self.len() == other.len() && self.differences(other).next().is_none())
    }
}

impl<Key: AsRef<str>> FromIterator<(Key, Value)> for Fields {
    fn from_iter<Members: IntoIterator<Item = (Key, Value)>>(members: Members) -> Self {
        let mut fields = Self::new();
        for (key, value) in members {
            fields.set(key.as_ref(), Some(value));
        }
        fields
    }
}
