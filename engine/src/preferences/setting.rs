//! A preference's value with its type, for an interface that is generated from the declarations.

use halcyon::Color;
use serde_json::Value;

use super::declaration::{Kind, channels};

/// What a preference holds, and what a control for it needs to know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting<'a> {
    /// On or off.
    Switch(bool),
    /// A number in a range.
    Number {
        /// What it holds.
        value: f64,
        /// What it holds until somebody sets it.
        default: f64,
        /// The least that it can hold.
        min: f64,
        /// The most that it can hold.
        max: f64,
    },
    /// A colour, or none while it is unset and follows the theme.
    Color(Option<Color>),
    /// Any text.
    Text(&'a str),
    /// One of some words.
    Choice {
        /// An index of `words`.
        chosen: usize,
        /// What it can hold.
        words: &'static [&'static str],
    },
}

impl<'a> Setting<'a> {
    pub(super) fn of(kind: Kind, stored: Option<&'a Value>) -> Self {
        match kind {
            Kind::Switch(default) => {
                Self::Switch(stored.and_then(Value::as_bool).unwrap_or(default))
            }
            Kind::Number { default, min, max } => Self::Number {
                value: stored.and_then(Value::as_f64).unwrap_or(default),
                default,
                min,
                max,
            },
            Kind::Color(default) => {
                let [red, green, blue, alpha] = stored.and_then(channels).unwrap_or(default);
                let color = Color::srgb(red, green, blue).with_alpha(f32::from(alpha) / 255.0);
                Self::Color((alpha > 0 || default != [0; 4]).then_some(color))
            }
            Kind::Text(default) => Self::Text(stored.and_then(Value::as_str).unwrap_or(default)),
            Kind::Choice(words) => {
                let word = stored.and_then(Value::as_str);
                let chosen = words.iter().position(|known| Some(*known) == word);
                Self::Choice {
                    chosen: chosen.unwrap_or(0),
                    words,
                }
            }
        }
    }
}
