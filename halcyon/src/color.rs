//! Colours in linear light.

use bytemuck::{Pod, Zeroable};

/// A colour in linear light, with straight (not premultiplied) alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red, from 0 to 1.
    pub red: f32,
    /// Green, from 0 to 1.
    pub green: f32,
    /// Blue, from 0 to 1.
    pub blue: f32,
    /// Opacity, from 0 to 1.
    pub alpha: f32,
}

impl Color {
    /// Draws nothing.
    pub const TRANSPARENT: Self = Self::linear(0.0, 0.0, 0.0, 0.0);
    /// Opaque black.
    pub const BLACK: Self = Self::linear(0.0, 0.0, 0.0, 1.0);
    /// Opaque white.
    pub const WHITE: Self = Self::linear(1.0, 1.0, 1.0, 1.0);

    /// A colour from linear channels.
    #[inline]
    pub const fn linear(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        Self {
            red,
            green,
            blue,
            alpha,
        }
    }

    /// An opaque colour from sRGB bytes.
    #[inline]
    pub const fn srgb(red: u8, green: u8, blue: u8) -> Self {
        Self::linear(
            DECODED[red as usize],
            DECODED[green as usize],
            DECODED[blue as usize],
            1.0,
        )
    }

    /// An opaque colour as the web writes it: `Color::hex(0x5fd0b4)`.
    #[inline]
    pub const fn hex(rgb: u32) -> Self {
        Self::srgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
    }

    /// The same colour at another opacity.
    #[inline]
    pub const fn with_alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    /// The colour `amount` of the way to `other`, in linear light.
    #[inline]
    pub fn mix(self, other: Self, amount: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * amount;
        Self::linear(
            mix(self.red, other.red),
            mix(self.green, other.green),
            mix(self.blue, other.blue),
            mix(self.alpha, other.alpha),
        )
    }

    /// How much light the colour gives, from 0 for black to 1 for white. Alpha plays no part.
    #[inline]
    pub fn luminance(self) -> f32 {
        0.2126 * self.red + 0.7152 * self.green + 0.0722 * self.blue
    }

    /// The WCAG contrast ratio of two opaque colours, from 1 to 21. Small text needs 4.5.
    pub fn contrast(self, other: Self) -> f32 {
        let (one, other) = (self.luminance() + 0.05, other.luminance() + 0.05);
        one.max(other) / one.min(other)
    }

    /// Red, green and blue multiplied by alpha, then alpha.
    #[inline]
    pub fn premultiplied(self) -> [f32; 4] {
        let alpha = self.alpha;
        [
            self.red * alpha,
            self.green * alpha,
            self.blue * alpha,
            alpha,
        ]
    }

    /// The nearest sRGB bytes, then alpha.
    pub fn to_srgb(self) -> [u8; 4] {
        let byte = |value: f32| (value * 255.0).round() as u8;
        let [red, green, blue] = [self.red, self.green, self.blue].map(encode);
        [red, green, blue, self.alpha].map(byte)
    }
}

/// From linear light to sRGB.
pub(crate) fn encode(linear: f32) -> f32 {
    match linear.max(0.0) {
        low @ ..=0.003_130_8 => low * 12.92,
        high => (1.055 * f64::from(high).powf(1.0 / 2.4) - 0.055) as f32,
    }
}

/// The linear value of each sRGB byte.
static DECODED: [f32; 256] = {
    let mut table = [0.0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = decode(byte as f64 / 255.0) as f32;
        byte += 1;
    }
    table
};

const fn decode(encoded: f64) -> f64 {
    if encoded <= 0.04045 {
        return encoded / 12.92;
    }
    // `powf` is not const, so x^2.4 is x² times the fifth root of x², by Newton's method.
    let base = (encoded + 0.055) / 1.055;
    let square = base * base;
    let mut root = 1.0;
    let mut step = 0;
    while step < 24 {
        root = (4.0 * root + square / (root * root * root * root)) / 5.0;
        step += 1;
    }
    square * root
}
