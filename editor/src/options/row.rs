//! One preference's row: its name, the control for its type, its changed mark and its reset button.

use std::ops::RangeInclusive;

use dh_engine::{Declaration, Preferences, Setting};
use halcyon::{
    ColorRow, Dropdown, IconButton, Id, Label, Property, Slider, Style, TextField, Toggle, Ui,
    icons,
};

/// A range of whole numbers that is wider than this holds whole numbers only.
const WIDEST_FRACTIONAL: f64 = 20.0;

/// A slider whose ends are this many times apart is logarithmic.
const LOGARITHMIC_RATIO: f64 = 100.0;

pub(crate) struct Row<'a> {
    pub declaration: Declaration,
    pub name: &'a str,
    pub tooltip: &'a str,
    /// The useful part of a number's range, if its slider should keep to that.
    pub span: Option<RangeInclusive<f64>>,
}

impl Row<'_> {
    /// Returns the id of its control.
    pub(super) fn show(&self, ui: &mut Ui, preferences: &mut Preferences) -> Id {
        self.show_split(ui, preferences, name_width(ui))
    }

    /// The same, with a name of this width.
    pub(crate) fn show_split(
        &self,
        ui: &mut Ui,
        preferences: &mut Preferences,
        name_width: f32,
    ) -> Id {
        let changed = preferences.is_changed(&self.declaration);
        let property = Property::new(self.name)
            .tooltip(self.tooltip)
            .marked(changed);
        let property = property.name_width(name_width);
        property.show(ui.keyed(self.declaration.key()), |ui, _| {
            let style = Style::row().grow(1.0).gap(6.0);
            let control = ui.container(style, |ui| self.control(ui, preferences));
            let label = format_args!("Reset {}", self.name);
            let reset =
                ui.add(IconButton::new(icons::ARROW_COUNTER_CLOCKWISE, label).enabled(changed));
            if reset.tooltip(ui, "Back to the default").clicked() {
                preferences.reset(&self.declaration);
            }
            control
        })
    }

    fn control(&self, ui: &mut Ui, preferences: &mut Preferences) -> Id {
        let wide = Style::row().grow(1.0);
        let (id, value) = match preferences.setting(&self.declaration) {
            Setting::Switch(mut on) => {
                let toggle = ui.add(Toggle::new(&mut on, self.name).bare());
                (toggle.id, toggle.changed().then(|| on.into()))
            }
            Setting::Number {
                value,
                default,
                min,
                max,
            } => {
                let span = self.span.clone().unwrap_or(min..=max);
                let (min, max) = (*span.start(), *span.end());
                let mut slider = Slider::new(self.name, value, span).with_field().style(wide);
                if self.span.is_none() && min > 0.0 && max / min >= LOGARITHMIC_RATIO {
                    slider = slider.logarithmic();
                }
                let slider = ui.add(slider.decimals(decimals(default, min, max)));
                (slider.id, slider.changed().map(Into::into))
            }
            Setting::Color(color) => {
                let shown = color.unwrap_or(ui.theme().accent);
                let swatch = ui.add(ColorRow::new(self.name, shown).with_alpha().bare());
                let [red, green, blue, alpha] = shown.to_srgb();
                match color {
                    Some(_) => {
                        let hex = format_args!("#{red:02X}{green:02X}{blue:02X}{alpha:02X}");
                        ui.add(Label::new(hex).mono().dim())
                    }
                    None => ui.add(Label::new("Follows the theme").dim()),
                };
                (
                    swatch.id,
                    swatch
                        .changed()
                        .map(|color| color.to_srgb().to_vec().into()),
                )
            }
            Setting::Text(text) => {
                let field = ui.add(TextField::new(text).label(self.name).style(wide));
                (field.id, field.committed().map(Into::into))
            }
            Setting::Choice { chosen, words } => {
                let dropdown = Dropdown::new(self.name, words.len(), Some(chosen)).style(wide);
                let dropdown = dropdown.show(ui, |index| words[index]);
                (
                    dropdown.id,
                    dropdown.changed().map(|index| words[index].into()),
                )
            }
        };
        if let Some(value) = value {
            preferences.put(&self.declaration, value);
            ui.request_frame();
        }
        id
    }
}

/// The one split between names and controls, on every page.
pub(super) fn name_width(ui: &Ui) -> f32 {
    ((ui.bounds().width() - super::RAIL_WIDTH) * 0.38)
        .round()
        .min(260.0)
}

fn decimals(default: f64, min: f64, max: f64) -> u8 {
    let is_whole = [default, min, max]
        .iter()
        .all(|number| number.fract() == 0.0);
    match max - min {
        width if is_whole && width > WIDEST_FRACTIONAL => 0,
        _ if min > 0.0 && min < 0.001 => 4,
        _ => 3,
    }
}
