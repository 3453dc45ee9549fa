//! The one way that a number is spelled on screen.

use std::fmt::{self, Write};

use crate::Text;
use crate::text::{Face, TextStyle};

const POWERS_OF_TEN: [f64; 10] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
/// Below this, every whole number is exact in an `f64`.
const EXACT: f64 = 9e15;
/// A spelling longer than this is taken to be the noise of widening an `f32`.
const LONGEST_TYPED: usize = 11;

/// A number rounded to some decimals and shown without trailing zeros: `0`, `0.5`, `2400`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    value: f64,
    decimals: u8,
}

impl Number {
    /// `value` with at most `decimals` decimals, of which nine is the most.
    #[inline]
    pub fn new(value: impl Into<f64>, decimals: u8) -> Self {
        Self {
            value: value.into(),
            decimals: decimals.min(POWERS_OF_TEN.len() as u8 - 1),
        }
    }

    /// The value as it is shown.
    pub fn rounded(self) -> f64 {
        match self.units() {
            Some(0) => 0.0,
            Some(units) => (units as f64 / self.unit_count()).copysign(self.value),
            None => self.value,
        }
    }

    /// A width that the spelling fits in. It allows for every decimal, so a scrub rarely moves it.
    #[inline]
    pub(super) fn room(self, style: TextStyle) -> f32 {
        let [digit, point, minus] = match style.face {
            Face::Mono => [0.6; 3],
            Face::Regular | Face::Bold => [0.65, 0.32, 0.47],
        };
        let magnitude = self.value.abs();
        let (digits, has_point) = if magnitude < EXACT {
            let whole = ((magnitude + 0.5 / self.unit_count()) as u64)
                .max(1)
                .ilog10()
                + 1;
            (
                whole as usize + usize::from(self.decimals),
                self.decimals > 0,
            )
        } else {
            (self.to_string().len(), false)
        };
        let marks = f32::from(has_point) * point + f32::from(self.value < 0.0) * minus;
        (digits as f32 * digit + marks) * style.size
    }

    fn unit_count(self) -> f64 {
        POWERS_OF_TEN[usize::from(self.decimals)]
    }

    /// The magnitude in units of the last decimal, if that is exact.
    fn units(self) -> Option<u64> {
        let scaled = self.value.abs() * self.unit_count();
        (scaled < EXACT).then_some((scaled + 0.5) as u64)
    }

    /// Writes digits directly, since `{:.2}` would be most of the cost of a changing number.
    fn spell(self, out: &mut impl Write) -> fmt::Result {
        let Some(mut units) = self.units() else {
            if self.value.abs() < EXACT {
                return Self::new(self.value, self.decimals - 1).spell(out);
            }
            let rounded = format!("{:.3e}", self.value).parse().unwrap_or(self.value);
            return write!(out, "{rounded:e}");
        };
        if units != 0 && self.value < 0.0 {
            out.write_char('-')?;
        }
        let mut decimals = usize::from(self.decimals);
        while decimals > 0 && units % 10 == 0 {
            units /= 10;
            decimals -= 1;
        }
        let mut digits = [0; 20];
        let mut count = 0;
        while units > 0 || count <= decimals {
            digits[count] = (units % 10) as u8;
            units /= 10;
            count += 1;
        }
        for place in (0..count).rev() {
            if place + 1 == decimals {
                out.write_char('.')?;
            }
            out.write_char(char::from(b'0' + digits[place]))?;
        }
        Ok(())
    }
}

/// The fewest digits that lose nothing of `value`. One that came from an `f32` is spelled as that.
pub(super) fn in_full(value: f64) -> String {
    fn spell(value: impl fmt::Display + fmt::LowerExp, plainly: bool) -> String {
        match plainly {
            true => format!("{value}"),
            false => format!("{value:e}"),
        }
    }
    // Adding zero takes the sign from a negative zero.
    let value = value + 0.0;
    let plainly = value == 0.0 || (1e-6..EXACT).contains(&value.abs());
    let double = spell(value, plainly);
    if f64::from(value as f32) == value && double.len() > LONGEST_TYPED {
        return spell(value as f32, plainly);
    }
    double
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spell(formatter)
    }
}

impl Text for Number {
    fn write(&self, out: &mut String) {
        self.spell(out).expect("writing to a string cannot fail");
    }

    #[inline]
    fn fingerprint(&self) -> Option<u64> {
        // The decimals go where they cannot be mistaken for a nearby value.
        Some(self.value.to_bits() ^ u64::from(self.decimals).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}
