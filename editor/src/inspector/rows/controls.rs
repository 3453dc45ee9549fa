//! The control for each type of field that fits on one line.

use std::sync::Arc;

use dh_content::{Color, FieldKind, NumberRange, Value};
use glam::{Vec3, vec2};
use halcyon::{
    Checkbox, ColorRow, Dropdown, Edges, IconButton, Label, Response, ScalarCell, Segmented, Style,
    TextField, Ui, icons,
};

use super::{Field, Sheet};

pub(super) const MIXED: &str = "Mixed";
const MOST_SEGMENTS: usize = 4;
/// About what a letter of a segment takes.
const LETTER_WIDTH: f32 = 6.4;
/// With less room, a colour is spelled in hexadecimal, and a vector has a line of its own.
const ROOM_FOR_THREE: f32 = 176.0;
/// From a row's edge to its label's first letter.
pub(super) const GUTTER: f32 = 10.0;
const GAP: f32 = 4.0;
/// The width of a number that has a track.
const BESIDE_TRACK: f32 = 48.0;
/// What a ghost leaves of its box to the value.
const ROOM_FOR_VALUE: f32 = 56.0;

fn filling() -> Style {
    Style::new().grow(1.0)
}

impl Sheet<'_> {
    /// The usual control for a type. A lone number is scrubbed by `name`.
    pub(crate) fn control(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        name: &Response,
        kind: &FieldKind,
    ) {
        // These dim themselves: a swatch, a picture or a lit segment would be another colour.
        if matches!(
            kind,
            FieldKind::Color | FieldKind::Asset | FieldKind::Choice(_) | FieldKind::OneOf(_)
        ) {
            return self.undimmed(ui, field, name, kind);
        }
        self.dimmed(ui, field, |ui, sheet| sheet.undimmed(ui, field, name, kind));
    }

    fn undimmed(&mut self, ui: &mut Ui, field: &Field, name: &Response, kind: &FieldKind) {
        match kind {
            FieldKind::Bool => self.switch(ui, field),
            FieldKind::Number { range } => self.number(ui, field, name, range, 3),
            FieldKind::Integer { range } => self.number(ui, field, name, range, 0),
            FieldKind::Vector { length, range } => self.vector(ui, field, *length, range),
            FieldKind::Color => self.color(ui, field),
            FieldKind::Choice(words) => self.choice(ui, field, words),
            FieldKind::OneOf(numbers) => self.one_of(ui, field, numbers),
            FieldKind::Slot => self.slot(ui, field),
            FieldKind::Object => self.reference(ui, field),
            FieldKind::Asset => self.asset(ui, field, false),
            _ => {
                if let Some(text) = typed(ui, field, field.value.as_str(), "") {
                    self.set(field, text);
                }
            }
        }
    }

    /// The control of a field that may hold nothing.
    pub(super) fn optional(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        name: &Response,
        kind: &FieldKind,
    ) {
        if *kind == FieldKind::Asset {
            return self.asset(ui, field, true);
        }
        if matches!(kind, FieldKind::Slot | FieldKind::Object) {
            return self.control(ui, field, name, kind);
        }
        let was_stated = *field.value != Value::Null;
        let mut stated = was_stated;
        let label = format_args!("Use {}", field.label);
        let checkbox = Checkbox::new(&mut stated, label);
        if ui.add(checkbox.bare()).changed() {
            self.change(field, |value| match (stated, &value) {
                (true, Value::Null) => *value = kind.plainest(),
                (true, _) => {}
                (false, _) => *value = Value::Null,
            });
        }
        if was_stated {
            self.control(ui, field, name, kind);
        } else {
            ui.add(Label::new(if field.is_mixed() { MIXED } else { "None" }).dim());
        }
    }

    fn switch(&mut self, ui: &mut Ui, field: &Field) {
        let mut on = *field.value == Value::Bool(true);
        let checkbox = Checkbox::new(&mut on, field.label).bare();
        let checkbox = ui.add(checkbox.mixed(field.is_mixed()));
        if checkbox.changed() {
            self.set(field, on);
        }
        self.offer_thrown(field, &checkbox, on);
        self.ghost(ui, field);
    }

    fn number(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        name: &Response,
        range: &NumberRange,
        decimals: u8,
    ) {
        let mut cell = cell(field, range).decimals(decimals).label(field.label);
        if let (Some(_), Some(least), Some(most)) = (self.material, range.min, range.max) {
            self.track(ui, field, least, most);
            cell = cell.style(Style::new().width(BESIDE_TRACK));
        }
        let cell = ui.add(cell.handle(name));
        if let Some(number) = self.follow(&cell) {
            self.set(field, number);
        }
        if !cell.has_focus() {
            self.ghost(ui, field);
        }
    }

    /// Where a vector's boxes stand: beside the label, or under it if they lack the room. A row
    /// that has had to go under stays there for this selection, so that a drag cannot shake it.
    pub(crate) fn room_for_axes(&mut self, ui: &Ui, field: &Field, per_line: usize) -> Style {
        let axes = field.value.as_list().unwrap_or_default();
        let width = |axis: &Value| {
            let cell = ScalarCell::new(axis.as_f64().unwrap_or(0.0)).axis(0);
            cell.least_width(ui) + GAP
        };
        let mut lines = axes.chunks(per_line.max(1));
        let room = self.split.controls;
        let is_over = lines.any(|line| line.iter().map(width).sum::<f32>() - GAP > room);
        if is_over && !self.rows.under_label.contains(field.property) {
            self.rows.under_label.insert(field.property.clone());
        }
        let style = Style::column().grow(1.0).gap(GAP).padding((0.0, 2.0));
        let is_narrow = per_line > 2 && room < ROOM_FOR_THREE;
        if is_narrow || self.rows.under_label.contains(field.property) {
            let (left, top) = (GUTTER - self.split.label, ui.theme().row_height - GAP);
            return style.margin(Edges::new(left, top, 0.0, 0.0));
        }
        style
    }

    fn vector(&mut self, ui: &mut Ui, field: &Field, length: usize, range: &NumberRange) {
        // Two lines of two, since four boxes do not fit a narrow window.
        let per_line = if length > 3 { 2 } else { length };
        let lines = self.room_for_axes(ui, field, per_line);
        ui.container(lines, |ui| {
            for first in (0..length).step_by(per_line.max(1)) {
                ui.keyed(first).container(Style::row().gap(GAP), |ui| {
                    for axis in first..length.min(first + per_line) {
                        let part = field.element(axis, field.label);
                        let letter = ["X", "Y", "Z", "W"][axis.min(3)];
                        let label = format_args!("{} {letter}", field.label);
                        let cell = ui
                            .keyed(axis)
                            .add(cell(&part, range).axis(axis).label(label));
                        if let Some(number) = self.follow(&cell) {
                            self.set(&part, number);
                        }
                    }
                });
            }
        });
    }

    fn color(&mut self, ui: &mut Ui, field: &Field) {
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

    fn choice(&mut self, ui: &mut Ui, field: &Field, words: &[String]) {
        let current = field.value.as_str().filter(|_| !field.is_mixed());
        let current = words.iter().position(|word| Some(&**word) == current);
        let longest = words.iter().map(String::len).max().unwrap_or(0) as f32;
        let needed = (longest * LETTER_WIDTH + 6.0) * words.len() as f32;
        let (chosen, offered) = if words.len() <= MOST_SEGMENTS && needed <= self.split.controls {
            let titles: [Arc<str>; MOST_SEGMENTS] =
                std::array::from_fn(|index| self.titled(words.get(index).map_or("", |it| it)));
            let choices: [_; MOST_SEGMENTS] = std::array::from_fn(|at| (Some(at), &*titles[at]));
            let mut chosen = current;
            let row = Segmented::new(&mut chosen, &choices[..words.len()]);
            let row = ui.add(row.wide().quiet(field.unstated));
            let pointer = ui
                .input()
                .pointer()
                .filter(|_| row.contains_pointer() && row.enabled());
            let along = pointer.map(|it| (it.x - row.rect.min.x) / row.rect.width());
            (
                chosen.filter(|_| chosen != current),
                along.map(|it| (it * words.len() as f32) as usize),
            )
        } else {
            let dropdown = Dropdown::new(field.label, words.len(), current).placeholder(MIXED);
            let list = self.dimmed(ui, field, |ui, _| {
                dropdown
                    .style(filling())
                    .show(ui, |index| Title(&words[index]))
            });
            (list.changed(), list.offered())
        };
        if let Some(word) = offered.and_then(|index| words.get(index)) {
            let word = self.word(word);
            self.offer(field, word);
        }
        if let Some(index) = chosen {
            self.set(field, words[index].as_str());
        }
    }

    fn one_of(&mut self, ui: &mut Ui, field: &Field, numbers: &[u32]) {
        let is_current = |&number: &u32| Value::from(number) == *field.value && !field.is_mixed();
        let current = numbers.iter().position(is_current);
        let mut chosen = current;
        if numbers.len() <= MOST_SEGMENTS {
            let titles: [Arc<str>; MOST_SEGMENTS] = std::array::from_fn(|index| {
                self.word(format_args!("{}", numbers.get(index).unwrap_or(&0)))
            });
            let choices: [_; MOST_SEGMENTS] = std::array::from_fn(|at| (Some(at), &*titles[at]));
            let row = Segmented::new(&mut chosen, &choices[..numbers.len()]);
            ui.add(row.wide().quiet(field.unstated));
        } else {
            let list = Dropdown::new(field.label, numbers.len(), current).placeholder(MIXED);
            let title = |index: usize| halcyon::Number::new(f64::from(numbers[index]), 0);
            chosen = list.style(filling()).show(ui, title).changed();
        }
        if let Some(index) = chosen.filter(|_| chosen != current) {
            self.set(field, numbers[index]);
        }
    }

    fn slot(&mut self, ui: &mut Ui, field: &Field) {
        let settings = self.scene.settings();
        let stated = field.value.as_str().filter(|name| !name.is_empty());
        let current = match stated {
            _ if field.is_mixed() => None,
            Some(name) => (settings.slots().position(|(slot, _)| &**slot == name)).map(|at| at + 1),
            None => Some(0),
        };
        let slot = |index: usize| Some(settings.slots().nth(index.checked_sub(1)?)?.0);
        // A slot that the map lacks is still named.
        let placeholder = stated.filter(|_| !field.is_mixed()).unwrap_or(MIXED);
        let dropdown = Dropdown::new(field.label, settings.slots().len() + 1, current);
        let dropdown = dropdown.placeholder(placeholder).style(filling());
        let chosen = dropdown.show(ui, |index| slot(index).map_or("None", |name| &**name));
        if let Some(index) = chosen.changed() {
            self.set(
                field,
                slot(index).map_or(nothing(field), |it| it.clone().into()),
            );
        }
    }

    fn reference(&mut self, ui: &mut Ui, field: &Field) {
        let scene = self.scene;
        let id = field.value.as_str().filter(|id| !id.is_empty());
        let handle = id
            .filter(|_| !field.is_mixed())
            .and_then(|id| scene.handle(id));
        let target = handle.and_then(|handle| scene.get(handle));
        let shown = target.map(|object| object.name()).or(id);
        match typed(ui, field, shown, "None").as_deref().map(str::trim) {
            None => {}
            Some("") => self.set(field, nothing(field)),
            Some(text) => match scene.find(text) {
                Ok(found) => self.set(field, scene.id(found).clone()),
                Err(refusal) => self.warn(refusal.to_string()),
            },
        }
        let is_lost = id.is_some() && target.is_none() && !field.is_mixed();
        let button = match is_lost {
            true => IconButton::new(icons::WARNING, "No such object").color(ui.theme().danger),
            false => IconButton::new(icons::CROSSHAIR, "Select it").enabled(target.is_some()),
        };
        if ui.add(button).clicked() && target.is_some() {
            self.asked.select = Some(handle.into_iter().collect());
        }
    }

    /// What the field would inherit, faint at the end of its box, where it moves nothing.
    fn ghost(&self, ui: &mut Ui, field: &Field) {
        let Some(text) = field.ghost else {
            return;
        };
        let place = Style::new().pin(vec2(1.0, 0.5), vec2(-6.0, 0.0));
        let place = place.max_width((self.split.controls - ROOM_FOR_VALUE).max(0.0));
        let label = Label::new(text).size(11.0).color(ui.theme().faint);
        ui.add(label.without_tooltip().style(place));
    }

    /// `mapThumbnail` as `Map Thumbnail`.
    pub(super) fn titled(&mut self, word: &str) -> Arc<str> {
        self.word(Title(word))
    }
}

/// A word of a file as people read it.
pub(crate) struct Title<'a>(pub &'a str);

impl std::fmt::Display for Title<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut previous = None;
        self.0
            .chars()
            .try_for_each(|letter| match previous.replace(letter) {
                None => write!(out, "{}", letter.to_uppercase()),
                Some(last) if last.is_lowercase() && letter.is_uppercase() => {
                    write!(out, " {letter}")
                }
                Some(_) => write!(out, "{letter}"),
            })
    }
}

impl halcyon::Text for Title<'_> {
    fn write(&self, out: &mut String) {
        format_args!("{self}").write(out);
    }
}

fn cell<'a>(field: &Field, range: &NumberRange) -> ScalarCell<'a> {
    let least = range.min.unwrap_or(f32::MIN.into());
    let cell = ScalarCell::new(field.value.as_f64().unwrap_or(0.0));
    (cell.range(least..=range.max.unwrap_or(f32::MAX.into()))).mixed(field.is_mixed())
}

/// A text box, and the new text that it was left with.
fn typed(ui: &mut Ui, field: &Field, shown: Option<&str>, placeholder: &str) -> Option<String> {
    let (shown, placeholder) = match field.is_mixed() {
        true => ("", MIXED),
        false => (shown.unwrap_or(""), placeholder),
    };
    let text = TextField::new(shown)
        .label(field.label)
        .placeholder(placeholder);
    let text = ui.add(text.select_all_on_focus().style(filling()));
    (text.committed().filter(|text| *text != shown)).map(str::to_owned)
}

/// A list cannot hold a null.
fn nothing(field: &Field) -> Value {
    match field.is_element() {
        true => "".into(),
        false => Value::Null,
    }
}

/// Three decimals tell all 256 levels of a channel apart.
fn rounded(channels: Vec3) -> Value {
    let round = |channel: f32| ((f64::from(channel) * 1000.0).round() / 1000.0).into();
    Value::List(channels.to_array().map(round).into())
}
