//! Reads a theme file, and lays it over the bundled one that it names as its base.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, de};

use super::tone::{Tone, hold_lightness};
use super::{Scheme, Theme};
use crate::{Color, Face, TextStyle};

const VERSION: u16 = 1;
const LARGEST_FILE: u64 = 1 << 20;
const WHOLE: &str = "a bundled theme gives every colour";

/// Why a theme file was refused. It prints as `file(line): message`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ThemeError {
    /// The file, if the text came from one.
    pub file: Option<PathBuf>,
    /// The line of the mistake, from 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

impl ThemeError {
    pub(super) fn of_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self {
            file: Some(path.to_owned()),
            line: 1,
            message: cause.to_string(),
        }
    }
}

impl fmt::Display for ThemeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, message, .. } = self;
        match &self.file {
            Some(file) => write!(formatter, "{}({line}): {message}", file.display()),
            None => write!(formatter, "line {line}: {message}"),
        }
    }
}

impl Theme {
    /// Reads a theme from JSON with comments. What it leaves out comes from its `base`.
    ///
    /// ```
    /// let text = r##"{ "base": "light", "seed": "#7a3fd0", "sizes": { "radius": 0 } }"##;
    /// assert_eq!(halcyon::Theme::parse(text).unwrap().radius, 0.0);
    /// ```
    pub fn parse(text: &str) -> Result<Self, ThemeError> {
        let file = File::parse(text)?;
        let base = file.base.file();
        Ok(file.over(base))
    }

    /// Reads a theme file once. [`ThemeFile`](super::ThemeFile) follows its changes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ThemeError> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
            .map_err(|error| ThemeError::of_file(path, error))?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(ThemeError::of_file(path, "a theme is at most 1 MiB"));
        }
        Self::parse(&String::from_utf8_lossy(&bytes)).map_err(|error| ThemeError {
            file: Some(path.to_owned()),
            ..error
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a theme in braces")]
pub(super) struct File {
    #[serde(rename = "version")]
    _version: Option<Within<1, VERSION>>,
    base: Scheme,
    #[serde(deserialize_with = "read_seed")]
    seed: Option<Color>,
    accent_lightness: Option<[Within<0, 1>; 2]>,
    colors: Colors,
    sizes: Sizes,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// Declares the keys of a file's sections, and the theme that they make.
macro_rules! keys {
    (colors { $($color:ident),* } sizes { $($size:ident: $range:ty = $default:literal,)* }) => {
        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "colours in braces")]
        struct Colors {
            accent: Option<Tone>,
            $($color: Option<Tone>,)*
            axes: Option<[Tone; 3]>,
            series: Option<[Tone; 6]>,
        }

        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "sizes in braces")]
        struct Sizes {
            text: Option<Within<6, 48>>,
            $($size: Option<$range>,)*
        }

        impl File {
            pub(super) fn over(self, base: Self) -> Theme {
                let Self { colors, sizes, .. } = self;
                let seed = self.seed.or(base.seed).expect(WHOLE);
                let range = self.accent_lightness.or(base.accent_lightness).expect(WHOLE);
                let accent = hold_lightness(seed, range.map(|end| end.0));
                let axes = colors.axes.or(base.colors.axes).expect(WHOLE);
                let series = colors.series.or(base.colors.series).expect(WHOLE);
                let text = sizes.text.map_or(12.0, |size| size.0);
                Theme {
                    accent: colors.accent.map_or(accent, |tone| tone.of(seed)),
                    $($color: colors.$color.or(base.colors.$color).expect(WHOLE).of(seed),)*
                    axes: axes.map(|tone| tone.with_strength(seed, 1.0)),
                    series: series.map(|tone| tone.with_strength(seed, 1.0)),
                    body: TextStyle::new(text, Face::Regular),
                    strong: TextStyle::new(text, Face::Bold),
                    small: TextStyle::new(text - 1.0, Face::Regular),
                    mono: TextStyle::new(text, Face::Mono),
                    bar_text: TextStyle::new(text + 1.0, Face::Regular),
                    tooltip_text: TextStyle::new(text, Face::Regular),
                    $($size: sizes.$size.map_or($default, |size| size.0),)*
                }
            }
        }
    };
}

keys! {
    colors {
        accent_hover, on_accent, selection,
        bar, well, panel, popup, card, hover, heading, control, control_hover, line, divider,
        faint, dim, ink, bright, warning, danger, shadow, scrim
    }
    sizes {
        control_height: Within<8, 200> = 20.0,
        row_height: Within<8, 200> = 24.0,
        list_row_height: Within<8, 200> = 20.0,
        bar_height: Within<8, 200> = 30.0,
        icon_size: Within<6, 96> = 14.0,
        radius: Within<0, 100> = 4.0,
        card_radius: Within<0, 100> = 6.0,
        gap: Within<0, 100> = 4.0,
        tooltip_seconds: Within<0, 60> = 0.5,
        tooltip_width: Within<40, 4000> = 320.0,
        tooltip_opacity: Within<0, 1> = 1.0,
    }
}

impl File {
    pub(super) fn of_seed(seed: Color) -> Self {
        Self {
            seed: Some(seed),
            ..Self::default()
        }
    }

    pub(super) fn parse(text: &str) -> Result<Self, ThemeError> {
        let settings = json_spanned_value::Settings {
            allow_comments: true,
            allow_trailing_comma: true,
            ..Default::default()
        };
        let text = text.trim_start_matches('\u{feff}');
        // This comes first, since a newer file's keys would be taken for mistakes.
        if let Ok(Versioned { version }) =
            json_spanned_value::from_str_with_settings(text, &settings)
            && version > VERSION.into()
        {
            let line = text.lines().position(|line| line.contains("\"version\""));
            return Err(ThemeError {
                file: None,
                line: line.unwrap_or(0) + 1,
                message: format!(
                    "version {version} is newer than this program, which reads version {VERSION}"
                ),
            });
        }
        json_spanned_value::from_str_with_settings(text, &settings).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map(|(cause, _)| cause);
            ThemeError {
                file: None,
                line: error.line().max(1),
                message: cause.unwrap_or(&message).to_owned(),
            }
        })
    }
}

fn read_seed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Color>, D::Error> {
    match Tone::deserialize(deserializer)? {
        Tone::Fixed(color) => Ok(Some(color)),
        Tone::OfSeed(_) => Err(de::Error::custom("write the seed as \"#rrggbb\"")),
    }
}

/// A number in a range. It is its own visitor, to fail on the line of the mistake.
#[derive(Clone, Copy)]
struct Within<const LEAST: u16, const MOST: u16>(f32);

impl<'de, const LEAST: u16, const MOST: u16> Deserialize<'de> for Within<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(Self(0.0))
    }
}

impl<const LEAST: u16, const MOST: u16> de::Visitor<'_> for Within<LEAST, MOST> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a number from {LEAST} to {MOST}")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        if (LEAST.into()..=MOST.into()).contains(&number) {
            return Ok(Self(number as f32));
        }
        Err(E::custom(format!("{number} is not from {LEAST} to {MOST}")))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }
}
