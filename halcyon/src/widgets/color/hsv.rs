//! The ways that people name a colour: hue, saturation and value, and hexadecimal. Both are sRGB.

use std::fmt;

use crate::Color;
use crate::color::encode;

/// Each from 0 to 1.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Hsv {
    pub(super) hue: f32,
    pub(super) saturation: f32,
    pub(super) value: f32,
    pub(super) alpha: f32,
}

impl Hsv {
    pub(super) fn opaque(hue: f32, saturation: f32, value: f32) -> Self {
        Self {
            hue,
            saturation,
            value,
            alpha: 1.0,
        }
    }

    /// Moves to `color`. Grey has no hue and black no saturation, so there they stay as they were.
    pub(super) fn follow(&mut self, color: Color) {
        let [red, green, blue] =
            [color.red, color.green, color.blue].map(|linear| encode(linear).min(1.0));
        let most = red.max(green).max(blue);
        let chroma = most - red.min(green).min(blue);
        (self.value, self.alpha) = (most, color.alpha);
        if most > 0.0 {
            self.saturation = chroma / most;
        }
        if chroma > 0.0 {
            let sixths = if most == red {
                (green - blue) / chroma
            } else if most == green {
                (blue - red) / chroma + 2.0
            } else {
                (red - green) / chroma + 4.0
            };
            self.hue = (sixths / 6.0).rem_euclid(1.0);
        }
    }

    pub(super) fn color(self) -> Color {
        let channel = |offset: f32| {
            let sixths = (offset + self.hue * 6.0) % 6.0;
            let lack = sixths.min(4.0 - sixths).clamp(0.0, 1.0);
            decode(self.value * (1.0 - self.saturation * lack))
        };
        Color::linear(channel(5.0), channel(3.0), channel(1.0), self.alpha)
    }
}

pub(super) fn decode(encoded: f32) -> f32 {
    match encoded {
        ..=0.04045 => encoded / 12.92,
        _ => ((f64::from(encoded) + 0.055) / 1.055).powf(2.4) as f32,
    }
}

/// Spells a colour as `#5fd0b4`, and with `true` its alpha after that.
pub(super) struct Hex(pub(super) Color, pub(super) bool);

impl fmt::Display for Hex {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("#")?;
        let bytes = self.0.to_srgb();
        bytes[..3 + usize::from(self.1)]
            .iter()
            .try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

/// Reads three, four, six or eight digits, with or without a `#`: the colour, and any alpha.
pub(super) fn parse_hex(text: &str) -> Option<(Color, Option<f32>)> {
    let digits = text.trim().trim_start_matches('#');
    let digits: Vec<u32> = digits
        .chars()
        .map(|digit| digit.to_digit(16))
        .collect::<Option<_>>()?;
    let width = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return None,
    };
    let mut bytes = digits
        .chunks(width)
        .map(|byte| (byte[0] * 16 + byte[width - 1]) as u8);
    let color = Color::srgb(bytes.next()?, bytes.next()?, bytes.next()?);
    Some((color, bytes.next().map(|alpha| f32::from(alpha) / 255.0)))
}
