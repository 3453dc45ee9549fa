//! What a preference is: its key, meaning, default and range, stated once.

use std::marker::PhantomData;

use serde_json::{Value, json};

/// Declares preferences as constants, and a list of them to hand to
/// [`Preferences::declare`](crate::Preferences::declare).
///
/// ```
/// use dh_engine::{Preference, preferences};
///
/// preferences! {
///     pub const ALL;
///     /// How far the torch reaches, in metres.
///     pub TORCH_RANGE: f32 = Preference::number("game.torchRange", 8.0, 1.0, 50.0);
/// }
/// assert_eq!(ALL[0].key(), "game.torchRange");
/// ```
#[macro_export]
macro_rules! preferences {
    (
        $list_visibility:vis const $list:ident;
        $($(#[doc = $doc:literal])+ $visibility:vis $name:ident: $type:ty = $preference:expr;)+
    ) => {
        $(
            $(#[doc = $doc])+
            $visibility const $name: $crate::Preference<$type> =
                $preference.documented(module_path!(), concat!($($doc),+));
        )+
        /// Every preference that is declared beside this list.
        $list_visibility const $list: &[$crate::Declaration] = &[$($name.declaration()),+];
    };
}

/// A preference that reads as a `T`.
#[derive(Debug)]
pub struct Preference<T: ?Sized> {
    declaration: Declaration,
    reads_as: PhantomData<fn(&T)>,
}

/// A preference of any type.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    key: &'static str,
    doc: &'static str,
    module: &'static str,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Switch(bool),
    Number {
        default: f64,
        min: f64,
        max: f64,
    },
    Color([u8; 4]),
    Text(&'static str),
    /// The first word is the default, and what any other word reads as.
    Choice(&'static [&'static str]),
}

impl Preference<bool> {
    /// On or off.
    pub const fn switch(key: &'static str, default: bool) -> Self {
        Self::new(key, Kind::Switch(default))
    }
}

impl Preference<f32> {
    /// A number, clamped to `min..=max`.
    pub const fn number(key: &'static str, default: f64, min: f64, max: f64) -> Self {
        Self::new(key, Kind::Number { default, min, max })
    }

    /// What it is clamped to.
    pub fn range(&self) -> std::ops::RangeInclusive<f64> {
        let Kind::Number { min, max, .. } = self.declaration.kind else {
            unreachable!("only `Preference::number` makes a `Preference<f32>`");
        };
        min..=max
    }
}

impl Preference<halcyon::Color> {
    /// An sRGB colour with its alpha, each channel from 0 to 255.
    ///
    /// One whose default is all zeros is unset while its alpha is 0, and then follows the theme.
    pub const fn color(key: &'static str, default: [u8; 4]) -> Self {
        Self::new(key, Kind::Color(default))
    }
}

impl Preference<str> {
    /// Any text.
    pub const fn text(key: &'static str, default: &'static str) -> Self {
        Self::new(key, Kind::Text(default))
    }

    /// One of `words`. The first is the default, and what any other word reads as.
    pub const fn choice(key: &'static str, words: &'static [&'static str]) -> Self {
        Self::new(key, Kind::Choice(words))
    }
}

impl<T: ?Sized> Preference<T> {
    const fn new(key: &'static str, kind: Kind) -> Self {
        Self {
            declaration: Declaration {
                key,
                doc: "",
                module: "",
                kind,
            },
            reads_as: PhantomData,
        }
    }

    /// The same preference, with the module that declares it and the sentence that explains it.
    pub const fn documented(mut self, module: &'static str, doc: &'static str) -> Self {
        self.declaration.module = module;
        self.declaration.doc = doc;
        self
    }

    /// The preference without its type.
    pub const fn declaration(&self) -> Declaration {
        self.declaration
    }
}

impl Declaration {
    /// The name that `set` and `get` know it by.
    pub fn key(&self) -> &'static str {
        self.key
    }

    /// What it does.
    pub fn doc(&self) -> &'static str {
        self.doc.trim()
    }

    /// The path of the Rust module that declares it, by which preferences can be grouped.
    pub fn module(&self) -> &'static str {
        self.module
    }

    /// Its range or its choices, in a few words.
    pub fn takes(&self) -> String {
        match self.kind {
            Kind::Switch(_) => "true or false".to_owned(),
            Kind::Number { min, max, .. } => format!("{min} to {max}"),
            Kind::Color(_) => "RGBA, 0 to 255".to_owned(),
            Kind::Text(_) => "text".to_owned(),
            Kind::Choice(words) => words.join(", "),
        }
    }

    /// What it holds until somebody sets it.
    pub fn default_value(&self) -> Value {
        match self.kind {
            Kind::Switch(default) => json!(default),
            Kind::Number { default, .. } => number(default),
            Kind::Color(default) => json!(default),
            Kind::Text(default) => json!(default),
            Kind::Choice(words) => json!(words[0]),
        }
    }

    /// Reads a word as it is typed in the console.
    pub(super) fn parse(&self, word: &str) -> Value {
        match self.kind {
            Kind::Text(_) | Kind::Choice(_) => json!(word),
            _ if word == "null" => self.default_value(),
            Kind::Number { .. } => {
                serde_json::from_str(&word.replace(',', ".")).unwrap_or_else(|_| json!(word))
            }
            _ => serde_json::from_str(word).unwrap_or_else(|_| json!(word)),
        }
    }

    /// The value brought into range, or what was wanted instead.
    pub(super) fn admit(&self, value: Value) -> Result<Value, String> {
        let (admitted, wanted) = match self.kind {
            Kind::Switch(_) => {
                let on = value.as_bool().or(value.as_u64().map(|bit| bit != 0));
                (on.map(Value::from), "true or false")
            }
            Kind::Number { min, max, .. } => {
                let clamped = value.as_f64().map(|given| number(given.clamp(min, max)));
                (clamped, "a number")
            }
            Kind::Color(_) => {
                let channels = channels(&value).map(|channels| json!(channels));
                (
                    channels,
                    "four channels from 0 to 255, as in [255,128,0,255]",
                )
            }
            Kind::Text(_) => (value.as_str().map(Value::from), "text"),
            Kind::Choice(words) => {
                let known = |word| {
                    if words.contains(&word) {
                        word
                    } else {
                        words[0]
                    }
                };
                (value.as_str().map(known).map(Value::from), "a word")
            }
        };
        admitted.ok_or_else(|| format!("{} takes {wanted}, not {value}", self.key))
    }
}

pub(super) fn channels(value: &Value) -> Option<[u8; 4]> {
    let [red, green, blue, alpha] = value.as_array()?.as_slice() else {
        return None;
    };
    let byte = |channel: &Value| Some(channel.as_f64()?.round() as u8);
    Some([byte(red)?, byte(green)?, byte(blue)?, byte(alpha)?])
}

/// Whole numbers are stored and printed without a point.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 {
        json!(value as i64)
    } else {
        json!(value)
    }
}
