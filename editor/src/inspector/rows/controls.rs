//! The control for each type of field that fits on one line.

use dh_content::{FieldKind, NumberRange, Value};
use glam::vec2;
use halcyon::{
    Checkbox, Dropdown, Edges, IconButton, Label, Response, ScalarCell, Style, TextField, Ui, icons,
};

use super::{Field, Sheet};

pub(super) const MIXED: &str = "Mixed";
/// With less room, a colour is spelled in hexadecimal, and a vector has a line of its own.
pub(super) const ROOM_FOR_THREE: f32 = 176.0;
/// From a row's edge to its label's first letter.
pub(crate) const GUTTER: f32 = 10.0;
const GAP: f32 = 4.0;
/// The width of a number that has a track.
const BESIDE_TRACK: f32 = 48.0;
/// What a ghost leaves of its box to the value.
const ROOM_FOR_VALUE: f32 = 56.0;

pub(super) fn filling() -> Style {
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
            FieldKind::Choice(words) => {
                if let Some(word) = self.choice(ui, field, words) {
                    self.set(field, word);
                }
            }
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
}

pub(super) fn cell<'a>(field: &Field, range: &NumberRange) -> ScalarCell<'a> {
    let least = range.min.unwrap_or(f32::MIN.into());
    let cell = ScalarCell::new(field.value.as_f64().unwrap_or(0.0));
    (cell.range(least..=range.max.unwrap_or(f32::MAX.into()))).mixed(field.is_mixed())
}

/// A text box, and the new text that it was left with.
pub(super) fn typed(
    ui: &mut Ui,
    field: &Field,
    shown: Option<&str>,
    placeholder: &str,
) -> Option<String> {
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
