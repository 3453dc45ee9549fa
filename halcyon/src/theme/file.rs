//! Reads a theme file, and derives its colours from its seed.

use glam::{Mat3, Vec2, Vec3};
use serde::{Deserialize, Deserializer, de};

use super::Theme;
use crate::{Color, Face, TextStyle};

/// Why a theme file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ThemeError {
    /// The line of the mistake, from 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

impl Theme {
    /// Reads a theme from JSON with comments. The bundled `dark.jsonc` shows the format.
    pub fn parse(text: &str) -> Result<Self, ThemeError> {
        let settings = json_spanned_value::Settings {
            allow_comments: true,
            allow_trailing_comma: true,
            ..Default::default()
        };
        let text = text.trim_start_matches('\u{feff}');
        let file = json_spanned_value::from_str_with_settings::<File>(text, &settings);
        file.map(File::derive).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map(|(cause, _)| cause);
            ThemeError {
                line: error.line().max(1),
                message: cause.unwrap_or(&message).to_owned(),
            }
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(deserialize_with = "read_seed")]
    seed: Color,
    colors: Colors,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Colors {
    accent_hover: Tone,
    on_accent: Tone,
    selection: Tone,
    bar: Tone,
    well: Tone,
    panel: Tone,
    popup: Tone,
    card: Tone,
    hover: Tone,
    heading: Tone,
    control: Tone,
    control_hover: Tone,
    line: Tone,
    faint: Tone,
    dim: Tone,
    ink: Tone,
    bright: Tone,
    warning: Tone,
    danger: Tone,
    axes: [Tone; 3],
    shadow: Tone,
}

#[derive(Clone, Copy)]
enum Tone {
    Fixed(Color),
    OfSeed([f32; 3]),
}

// A visitor of our own fails while the reader is still on the line of the mistake.
impl<'de> Deserialize<'de> for Tone {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ToneVisitor)
    }
}

fn read_seed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Color, D::Error> {
    match Tone::deserialize(deserializer)? {
        Tone::Fixed(color) => Ok(color),
        Tone::OfSeed(_) => Err(de::Error::custom("write the seed as \"#rrggbb\"")),
    }
}

struct ToneVisitor;

impl<'de> de::Visitor<'de> for ToneVisitor {
    type Value = Tone;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("\"#rrggbb\" or [lightness, chroma, turn]")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Tone, E> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6 && !digits.starts_with('+'))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(|rgb| Tone::Fixed(Color::hex(rgb)))
            .ok_or_else(|| E::custom(format!("\"{text}\" is not a colour; write \"#rrggbb\"")))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, numbers: A) -> Result<Tone, A::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(numbers)).map(Tone::OfSeed)
    }
}

impl File {
    fn derive(self) -> Theme {
        let Self { seed, colors } = self;
        let seed_lab = to_oklab(seed);
        let hue = seed_lab.z.atan2(seed_lab.y);
        let color = |tone| match tone {
            Tone::Fixed(color) => color,
            Tone::OfSeed([lightness, chroma, turn]) => {
                let tint = Vec2::from_angle(hue + f32::to_radians(turn)) * chroma;
                from_oklab(Vec3::new(lightness, tint.x, tint.y))
            }
        };
        Theme {
            accent: seed,
            accent_hover: color(colors.accent_hover),
            on_accent: color(colors.on_accent),
            selection: color(colors.selection),
            bar: color(colors.bar),
            well: color(colors.well),
            panel: color(colors.panel),
            popup: color(colors.popup),
            card: color(colors.card),
            hover: color(colors.hover),
            heading: color(colors.heading),
            control: color(colors.control),
            control_hover: color(colors.control_hover),
            line: color(colors.line),
            faint: color(colors.faint),
            dim: color(colors.dim),
            ink: color(colors.ink),
            bright: color(colors.bright),
            warning: color(colors.warning),
            danger: color(colors.danger),
            axes: colors.axes.map(color),
            shadow: color(colors.shadow).with_alpha(0.7),
            scrim: color(colors.shadow).with_alpha(0.7),
            body: TextStyle::new(12.0, Face::Regular),
            strong: TextStyle::new(12.0, Face::Bold),
            small: TextStyle::new(11.0, Face::Regular),
            mono: TextStyle::new(12.0, Face::Mono),
            bar_text: TextStyle::new(13.0, Face::Regular),
            tooltip_text: TextStyle::new(12.0, Face::Regular),
            control_height: 20.0,
            row_height: 24.0,
            list_row_height: 20.0,
            bar_height: 30.0,
            icon_size: 14.0,
            radius: 4.0,
            card_radius: 6.0,
            gap: 4.0,
            tooltip_seconds: 0.5,
            tooltip_width: 320.0,
        }
    }
}

const RGB_TO_CONES: Mat3 = Mat3::from_cols(
    Vec3::new(0.412_221_46, 0.211_903_5, 0.088_302_46),
    Vec3::new(0.536_332_55, 0.680_699_5, 0.281_718_85),
    Vec3::new(0.051_445_995, 0.107_396_96, 0.629_978_7),
);

const CONES_TO_LAB: Mat3 = Mat3::from_cols(
    Vec3::new(0.210_454_26, 1.977_998_5, 0.025_904_037),
    Vec3::new(0.793_617_8, -2.428_592_2, 0.782_771_77),
    Vec3::new(-0.004_072_047, 0.450_593_7, -0.808_675_77),
);

fn to_oklab(color: Color) -> Vec3 {
    let cones = RGB_TO_CONES * Vec3::new(color.red, color.green, color.blue);
    CONES_TO_LAB * cones.map(f32::cbrt)
}

fn from_oklab(lab: Vec3) -> Color {
    let roots = CONES_TO_LAB.inverse() * lab;
    let rgb = RGB_TO_CONES.inverse() * (roots * roots * roots);
    let rgb = rgb.clamp(Vec3::ZERO, Vec3::ONE);
    Color::linear(rgb.x, rgb.y, rgb.z, 1.0)
}
