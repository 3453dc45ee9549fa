//! Reads the words after a verb: objects, numbers and JSON values.

use dh_content::{ObjectId, Property, Value};
use glam::DVec3;

use super::verb;
use crate::{Edit, Scene};

pub(super) type Parsed = Result<Vec<Edit>, String>;

pub(super) fn exactly<'a, const N: usize>(
    words: &'a [String],
    name: &str,
) -> Result<&'a [String; N], String> {
    words.try_into().map_err(|_| usage(name))
}

pub(super) fn usage(name: &str) -> String {
    let verb = verb(name).expect("a verb asks for its own usage");
    format!("usage: {name} {}", verb.usage)
        .trim_end()
        .to_owned()
}

pub(super) fn id(word: &str, scene: &Scene) -> Result<ObjectId, String> {
    let handle = scene.find(word).map_err(|refusal| refusal.to_string())?;
    Ok(scene.id(handle).clone())
}

pub(super) fn id_even_if_deleted(word: &str, scene: &Scene) -> Result<ObjectId, String> {
    match scene.handle(word) {
        Some(handle) => Ok(scene.id(handle).clone()),
        None => id(word, scene),
    }
}

pub(super) fn field(kind: &str, key: &str) -> Property {
    Property::Field(kind.into(), key.into())
}

pub(super) fn number(word: &str) -> Result<Value, String> {
    match word.parse::<f64>() {
        Ok(number) if (number as f32).is_finite() => Ok(Value::Number(number)),
        _ => Err(format!("`{word}` is not a finite number")),
    }
}

/// A JSON value. A bare word stands for itself as text, so that `mode baked` needs no quotes.
pub(super) fn json(word: &str) -> Result<Value, String> {
    let is_bare = word.starts_with(char::is_alphabetic) && !word.contains(char::is_whitespace);
    match Value::parse(word) {
        Ok(value) => Ok(value),
        Err(_) if is_bare => Ok(Value::Text(word.into())),
        Err(error) => Err(format!("{word} is not JSON: {error}")),
    }
}

pub(super) fn real(word: &str) -> Result<f64, String> {
    Ok(number(word)?.as_f64().unwrap_or_default())
}

pub(super) fn length(word: &str) -> Result<f64, String> {
    Some(real(word)?)
        .filter(|it| *it > 0.0)
        .ok_or_else(|| format!("`{word}` is not a length above 0"))
}

pub(super) fn vector(words: &[String]) -> Result<DVec3, String> {
    Ok(DVec3::new(
        real(&words[0])?,
        real(&words[1])?,
        real(&words[2])?,
    ))
}
