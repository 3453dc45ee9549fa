//! A theme file's colours: how they are written, and how a tone follows from the seed.

use glam::{Mat3, Vec2, Vec3};
use serde::{Deserialize, Deserializer, de};

use crate::Color;

/// A seed with less chroma than this is nearly grey, and so are its tones.
const FULL_CHROMA: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) enum Tone {
    Fixed(Color),
    /// Oklch lightness and chroma, and degrees turned from the seed's hue.
    OfSeed([f32; 3]),
}

impl Tone {
    /// The colour, which is as grey as the seed is.
    pub(super) fn of(self, seed: Color) -> Color {
        let chroma = to_oklab(seed).1.length();
        self.with_strength(seed, (chroma / FULL_CHROMA).min(1.0))
    }

    pub(super) fn with_strength(self, seed: Color, strength: f32) -> Color {
        match self {
            Self::Fixed(color) => color,
            Self::OfSeed([lightness, chroma, turn]) => {
                let hue = to_oklab(seed).1.to_angle() + turn.to_radians();
                from_oklab(lightness, Vec2::from_angle(hue) * chroma * strength)
            }
        }
    }
}

/// The seed, made just light or dark enough to lie in the range.
pub(super) fn hold_lightness(seed: Color, [least, most]: [f32; 2]) -> Color {
    let (lightness, tint) = to_oklab(seed);
    if (least..=most).contains(&lightness) {
        return seed.with_alpha(1.0);
    }
    from_oklab(lightness.max(least).min(most), tint)
}

// A visitor of our own fails while the reader is still on the line of the mistake.
impl<'de> Deserialize<'de> for Tone {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ToneVisitor)
    }
}

struct ToneVisitor;

impl<'de> de::Visitor<'de> for ToneVisitor {
    type Value = Tone;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("\"#rrggbb\" or [lightness, chroma, turn]")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Tone, E> {
        let digits = text.strip_prefix('#').filter(|rest| !rest.starts_with('+'));
        let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        match (number, text.len()) {
            (Some(rgb), 7) => Ok(Tone::Fixed(Color::hex(rgb))),
            (Some(rgba), 9) => {
                let alpha = f32::from(rgba as u8) / 255.0;
                Ok(Tone::Fixed(Color::hex(rgba >> 8).with_alpha(alpha)))
            }
            _ => Err(E::custom(format!(
                "\"{text}\" is not a colour; write \"#rrggbb\""
            ))),
        }
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, numbers: A) -> Result<Tone, A::Error> {
        match <[f32; 3]>::deserialize(de::value::SeqAccessDeserializer::new(numbers))? {
            tone @ [0.0..=1.0, 0.0..=0.5, -360.0..=360.0] => Ok(Tone::OfSeed(tone)),
            _ => Err(de::Error::custom(
                "a tone's lightness is 0 to 1, its chroma 0 to 0.5, and its turn -360 to 360",
            )),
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

fn to_oklab(color: Color) -> (f32, Vec2) {
    let cones = RGB_TO_CONES * Vec3::new(color.red, color.green, color.blue);
    let lab = CONES_TO_LAB * cones.map(f32::cbrt);
    (lab.x, Vec2::new(lab.y, lab.z))
}

/// A colour that sRGB cannot show gives up chroma, never lightness, on which contrast rests.
fn from_oklab(lightness: f32, mut tint: Vec2) -> Color {
    let (to_cones, to_rgb) = (CONES_TO_LAB.inverse(), RGB_TO_CONES.inverse());
    loop {
        let roots = to_cones * Vec3::new(lightness, tint.x, tint.y);
        let exact = to_rgb * (roots * roots * roots);
        let rgb = exact.clamp(Vec3::ZERO, Vec3::ONE);
        if rgb.abs_diff_eq(exact, 1e-3) || !(1e-3..1e3).contains(&tint.length()) {
            return Color::linear(rgb.x, rgb.y, rgb.z, 1.0);
        }
        tint *= 0.97;
    }
}
