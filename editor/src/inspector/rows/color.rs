//! The control of a colour: a swatch, and its channels or their hexadecimal spelling.

use dh_content::{Color, NumberRange, Value};
use glam::Vec3;
use halcyon::{ColorRow, Ui};

use super::controls::{ROOM_FOR_THREE, cell, typed};
use super::{Field, Sheet};

impl Sheet<'_> {
    pub(super) fn color(&mut self, ui: &mut Ui, field: &Field) {
        let linear = Color(field.value.as_vec3().unwrap_or(Vec3::ONE)).linear();
        let shown = halcyon::Color::linear(linear.x, linear.y, linear.z, 1.0);
        let swatch = ui.add(ColorRow::new(field.label, shown).bare());
        if let Some(picked) = self.follow(&swatch) {
            let Color(channels) =
                Color::from_linear(Vec3::new(picked.red, picked.green, picked.blue));
            self.set(field, rounded(channels));
        }
        self.dimmed(ui, field, |ui, sheet| sheet.channels(ui, field, shown));
    }

    fn channels(&mut self, ui: &mut Ui, field: &Field, shown: halcyon::Color) {
        if self.split.controls < ROOM_FOR_THREE {
            return self.hexadecimal(ui, field, shown);
        }
        for (axis, letter) in ["R", "G", "B"].into_iter().enumerate() {
            let channel = field.element(axis, field.label);
            let cell = cell(&channel, &NumberRange::new(0.0..=1.0));
            let cell = cell.letter(letter, ui.theme().axes[axis]);
            let cell = ui
                .keyed(axis)
                .add(cell.label(format_args!("{} {letter}", field.label)));
            if let Some(number) = self.follow(&cell) {
                self.set(&channel, number);
            }
        }
    }

    fn hexadecimal(&mut self, ui: &mut Ui, field: &Field, shown: halcyon::Color) {
        let [red, green, blue, _] = shown.to_srgb();
        let digit = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble & 15)];
        let mut spelling = [b'#'; 7];
        for (pair, byte) in spelling[1..].chunks_mut(2).zip([red, green, blue]) {
            pair.copy_from_slice(&[digit(byte >> 4), digit(byte)]);
        }
        let mut named = *field;
        let label = self.word(format_args!("{} Hex", field.label));
        named.label = &label;
        let Some(text) = typed(ui, &named, str::from_utf8(&spelling).ok(), "") else {
            return;
        };
        let digits = text.trim().trim_start_matches('#');
        let is_sound = digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        if is_sound && let Ok(number) = u32::from_str_radix(digits, 16) {
            let [_, bytes @ ..] = number.to_be_bytes();
            self.set(field, rounded(Vec3::from(bytes.map(f32::from)) / 255.0));
        }
    }
}

/// Three decimals tell all 256 levels of a channel apart.
fn rounded(channels: Vec3) -> Value {
    let round = |channel: f32| ((f64::from(channel) * 1000.0).round() / 1000.0).into();
    Value::List(channels.to_array().map(round).into())
}
