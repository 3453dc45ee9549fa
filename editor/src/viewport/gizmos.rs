//! The Gizmos button and its menu. Every row is a preference, so the menu holds nothing itself.

use dh_engine::{Game, Preference, Preferences};
use halcyon::{
    Align, Checkbox, Justify, Label, Popover, ScrollArea, Slider, SplitButton, Style, Ui,
};

use super::markers::{GizmoKind, KINDS, settings};

const WIDTH: f32 = 310.0;
const NAME_WIDTH: f32 = 96.0;
const BOX_COLUMN: f32 = 42.0;
/// What the menu leaves free between itself and the window's edge.
const MARGIN: f32 = 10.0;

/// Each with its decimals.
const SLIDERS: [(&str, &Preference<f32>, u8); 3] = [
    ("Gizmo size", &settings::SIZE, 2),
    ("Show within", &settings::SHOW_WITHIN, 0),
    ("Labels within", &settings::LABELS_WITHIN, 0),
];

const SWITCHES: [(&str, &Preference<bool>); 4] = [
    ("Fade with distance", &settings::FADE),
    ("Declutter labels", &settings::DECLUTTER),
    ("Selection outline", &settings::SELECTION_OUTLINE),
    ("Hover names", &super::picking::HOVER_NAMES),
];

/// Adds the button to a row.
pub(crate) fn button(ui: &mut Ui, game: &mut Game) {
    let preferences = &mut game.preferences;
    let on = preferences.on(&settings::ENABLED);
    let button = ui.add(SplitButton::new("Gizmos", "Gizmo options").selected(on));
    if button
        .body
        .tooltip(ui, "Show or hide every gizmo")
        .clicked()
    {
        preferences.set(&settings::ENABLED, !on);
        ui.request_frame();
    }
    let (window, chevron) = (ui.window_rect(), button.chevron.rect);
    let room = (window.max.y - chevron.max.y).max(chevron.min.y - window.min.y) - MARGIN;
    let style = Style::column().width(WIDTH);
    Popover::new(&button.chevron, "Gizmo menu")
        .style(style)
        .show(ui, |ui| {
            let content = Style::column().padding(8.0).gap(2.0).max_height(room);
            ScrollArea::new()
                .style(content)
                .show(ui, |ui| menu(ui, preferences));
        });
}

fn menu(ui: &mut Ui, preferences: &mut Preferences) {
    let row = Style::row().height(ui.theme().row_height - 2.0).gap(6.0);
    for (name, preference, decimals) in SLIDERS {
        ui.keyed(name).container(row, |ui| {
            let label = Label::new(name).dim().style(Style::new().width(NAME_WIDTH));
            ui.add(label).tooltip(ui, preference.declaration().doc());
            let slider = Slider::new(name, preferences.number(preference), preference.range());
            let slider = slider
                .decimals(decimals)
                .with_field()
                .style(Style::row().grow(1.0));
            if let Some(value) = ui.add(slider).changed() {
                preferences.set(preference, value);
            }
        });
    }
    for (name, preference) in SWITCHES {
        ui.keyed(name).container(row, |ui| {
            switch(ui, preferences, preference, |on| Checkbox::new(on, name));
        });
    }
    ui.separator();
    ui.container(row, |ui| {
        ui.add(Label::new("Kinds").bold());
        ui.spacer();
        for heading in ["Shape", "Label"] {
            let label = Label::new(heading).dim().align(Align::Center);
            (ui.keyed(heading)).add(label.style(Style::new().width(BOX_COLUMN)));
        }
    });
    for kind in KINDS {
        (ui.keyed(kind.name)).container(row, |ui| kind_row(ui, kind, preferences));
    }
}

fn kind_row(ui: &mut Ui, kind: &GizmoKind, preferences: &mut Preferences) {
    ui.icon(kind.icon);
    ui.label(kind.name);
    ui.spacer();
    let cell = Style::row().width(BOX_COLUMN).justify(Justify::Center);
    for (word, preference) in [("shape", Some(kind.shape)), ("label", kind.label)] {
        ui.keyed(word).container(cell, |ui| {
            let Some(preference) = preference else { return };
            let name = format_args!("{} {word}", kind.name);
            switch(ui, preferences, preference, |on| {
                Checkbox::new(on, name).bare()
            });
        });
    }
}

fn switch<T: halcyon::Text>(
    ui: &mut Ui,
    preferences: &mut Preferences,
    preference: &Preference<bool>,
    checkbox: impl FnOnce(&mut bool) -> Checkbox<T>,
) {
    let mut on = preferences.on(preference);
    let response = ui.add(checkbox(&mut on));
    if response
        .tooltip(ui, preference.declaration().doc())
        .changed()
    {
        preferences.set(preference, on);
    }
}
