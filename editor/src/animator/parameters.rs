//! The Parameters window: each parameter's name, and the value that it has now.

use dh_content::animator::{Named, Parameter, ParameterKind, Place};
use dh_content::wiring::Argument;
use halcyon::{Button, Checkbox, IconButton, ScalarCell, ScrollArea, Style, Ui, icons};

use super::changes::unused;
use super::panel::Panel;
use crate::inspector::rows::notes::note;

const KINDS: [(ParameterKind, &str); 3] = [
    (ParameterKind::Number, "Number"),
    (ParameterKind::Switch, "Switch"),
    (ParameterKind::Trigger, "Trigger"),
];
const VALUE_WIDTH: f32 = 64.0;

pub(super) fn show(ui: &mut Ui, panel: &mut Panel) {
    let parameters = &panel.chart.animator.parameters;
    let list = Style::column().grow(1.0).padding(6.0).gap(4.0);
    ScrollArea::new().style(list).show(ui, |ui| {
        ui.enabled(panel.may_edit, |ui| {
            for (index, parameter) in parameters.iter().enumerate() {
                let line = Style::row().gap(4.0);
                (ui.keyed(index)).container(line, |ui| row(ui, panel, index, parameter));
                panel.problems(ui, Place::Parameter(index));
            }
            add(ui, panel);
        });
        if parameters.is_empty() {
            note(ui, "Wires set parameters, and transitions test them.");
        }
    });
}

fn add(ui: &mut Ui, panel: &mut Panel) {
    let button = ui.row(|ui| ui.add(Button::new("Add Parameter").icon(icons::PLUS).wide()));
    button.menu(ui, |ui| {
        for (kind, word) in KINDS {
            if ui.menu_item(word).clicked() {
                panel.change("Add Parameter", |animator| {
                    animator.parameters.push(Parameter {
                        name: unused(animator, Named::Parameter, &word.to_lowercase()),
                        kind,
                        ..Parameter::default()
                    });
                });
                let place = panel.chart.animator.parameters.len();
                panel.desk.to_name = Some((Named::Parameter, place));
            }
        }
    });
}

fn row(ui: &mut Ui, panel: &mut Panel, index: usize, parameter: &Parameter) {
    let name = &*parameter.name;
    panel.name_field(ui, "Parameter Name", (Named::Parameter, index), name);
    ui.container(Style::row().width(VALUE_WIDTH), |ui| {
        value(ui, panel, index, parameter)
    });
    if ui
        .add(IconButton::new(icons::X, format_args!("Remove {name}")))
        .clicked()
    {
        panel.change("Remove Parameter", |it| drop(it.parameters.remove(index)));
    }
}

/// While editing, a value is what the parameter starts as, which the running animator takes up.
/// In play it is the live value alone.
fn value(ui: &mut Ui, panel: &mut Panel, index: usize, parameter: &Parameter) {
    let (object, name) = (panel.chart.object, &*parameter.name);
    let live = panel
        .live()
        .and_then(|it| it.parameters.get(index).copied());
    let (live, is_play) = (live.unwrap_or(parameter.first()), panel.game.play().playing);
    // What is no edit has to be told to the animator directly.
    let is_told = |value: f32| value != live && (is_play || value == parameter.first());
    match parameter.kind {
        ParameterKind::Number => {
            let label = format_args!("{name} Value");
            let cell = ScalarCell::new(live).label(label);
            let cell = ui.add(cell.style(Style::new().grow(1.0)));
            if let Some(value) = cell.changed().map(|it| it as f32).filter(|&it| is_told(it)) {
                (panel.game).set_parameter(object, name, Some(Argument::Number(value)));
            }
            if !is_play {
                panel.scrub("Set Parameter", &cell, |it, value| {
                    it.parameters[index].value = value
                });
            }
        }
        ParameterKind::Switch => {
            let mut on = live != 0.0;
            if !ui
                .add(Checkbox::new(&mut on, format_args!("{name} Value")).bare())
                .changed()
            {
                return;
            }
            match is_told(on.into()) {
                true => (panel.game).set_parameter(object, name, Some(Argument::Boolean(on))),
                false => panel.change("Set Parameter", |it| it.parameters[index].on = on),
            }
        }
        ParameterKind::Trigger => {
            let label = format_args!("Pull {name}");
            let button = IconButton::new(icons::LIGHTNING, label).raised();
            if ui.add(button.selected(live != 0.0)).clicked() {
                panel.game.set_parameter(object, name, None);
            }
        }
    }
}
