//! A transition's rows: when it is taken, how long it fades, and its conditions.

use dh_content::animator::{Animator, Condition, Parameter, ParameterKind, Place, Test};
use halcyon::{Button, Dropdown, IconButton, Property, ScalarCell, Style, Ui, icons};

use super::chart::ANY;
use super::details::{heading, switch};
use super::panel::Panel;

pub(super) fn show(ui: &mut Ui, panel: &mut Panel, index: usize) {
    let chart = panel.chart;
    let (way, [from, to]) = (&chart.animator.transitions[index], chart.edges[index]);
    heading(
        ui,
        format_args!("{} → {}", chart.title(from), chart.title(to)),
    );
    let tooltip = "Whether it waits for a point of the clip. Otherwise it is taken as soon as its conditions hold.";
    if let Some(on) = switch(ui, "Has Exit Time", tooltip, way.exit_time.is_some()) {
        panel.change("Set Exit Time", |it| {
            it.transitions[index].exit_time = on.then_some(1.0)
        });
    }
    let mut number = |label: &str, tooltip: &str, value: f32| {
        Property::new(label)
            .tooltip(tooltip)
            .show(ui.keyed(label), |ui, name| {
                let cell = ScalarCell::new(value).label(label).handle(name).step(0.01);
                ui.add(cell.range(0.0..=3600.0).style(Style::new().grow(1.0)))
            })
    };
    if let Some(exit) = way.exit_time {
        let tooltip = "How many passes of the clip go by first: 1 is its end. In a loop, up to 1 comes round in each pass.";
        let cell = number("Exit Time", tooltip, exit);
        panel.scrub("Set Exit Time", &cell, |it, exit| {
            it.transitions[index].exit_time = Some(exit)
        });
    }
    let cell = number("Fade (s)", "Seconds of cross-fade.", way.duration);
    panel.scrub("Set Fade", &cell, |it, seconds| {
        it.transitions[index].duration = seconds
    });
    let tooltip =
        "Whether the new state can be left before the fade is over. Any State never waits.";
    if let Some(on) = switch(ui, "Interruptible", tooltip, way.interruptible) {
        panel.change("Set Interruptible", |it| {
            it.transitions[index].interruptible = on
        });
    }
    let tooltip = "Whether it is also taken while already in its state, which then starts again.";
    if from == ANY
        && let Some(on) = switch(ui, "To Self", tooltip, way.to_self)
    {
        panel.change("Set To Self", |it| it.transitions[index].to_self = on);
    }

    heading(ui, "Conditions");
    let list = Style::column()
        .gap(4.0)
        .padding(halcyon::Edges::new(10.0, 0.0, 0.0, 4.0));
    ui.container(list, |ui| {
        for place in 0..way.conditions.len() {
            let line = Style::row().gap(4.0);
            (ui.keyed(place)).container(line, |ui| condition(ui, panel, [index, place]));
        }
        add(ui, panel, index);
    });
    panel.problems(ui, Place::Transition(index));
}

fn first_test(parameter: &Parameter) -> Condition {
    Condition {
        parameter: parameter.name.clone(),
        test: parameter.kind.tests()[0],
        value: 0.0,
    }
}

fn add(ui: &mut Ui, panel: &mut Panel, index: usize) {
    let parameters = &panel.chart.animator.parameters;
    let button = Button::new("Add Condition").icon(icons::PLUS).wide();
    let button = ui.row(|ui| ui.add(button.enabled(!parameters.is_empty())));
    if parameters.is_empty() {
        button.tooltip(ui, "Add a parameter first, in the Parameters window");
    }
    button.menu(ui, |ui| {
        for parameter in parameters {
            if ui.menu_item(&*parameter.name).clicked() {
                let condition = first_test(parameter);
                panel.change("Add Condition", |it| {
                    it.transitions[index].conditions.push(condition)
                });
            }
        }
    });
}

fn at(animator: &mut Animator, [index, place]: [usize; 2]) -> &mut Condition {
    &mut animator.transitions[index].conditions[place]
}

fn condition(ui: &mut Ui, panel: &mut Panel, address: [usize; 2]) {
    let (animator, [index, place]) = (&panel.chart.animator, address);
    let (condition, parameters) = (
        &animator.transitions[index].conditions[place],
        &animator.parameters,
    );
    let (known, name) = (
        animator.parameter(&condition.parameter),
        &*condition.parameter,
    );
    let picker = Dropdown::new("Condition Parameter", parameters.len(), known).placeholder(name);
    let picker = picker.style(Style::row().grow(1.0).min_width(50.0));
    let chosen = picker.show(ui, |it| &*parameters[it].name).committed();
    if let Some(chosen) = chosen
        .filter(|&it| Some(it) != known)
        .map(|it| &parameters[it])
    {
        panel.change("Set Condition", |it| {
            match chosen.kind.tests().contains(&condition.test) {
                true => at(it, address).parameter = chosen.name.clone(),
                false => *at(it, address) = first_test(chosen),
            }
        });
    }
    let kind = known.map(|it| parameters[it].kind);
    let tests = kind.map_or(&[][..], ParameterKind::tests);
    let test = tests.iter().position(|it| *it == condition.test);
    if tests.len() > usize::from(test.is_some()) {
        let picker =
            Dropdown::new("Condition Test", tests.len(), test).style(Style::row().width(80.0));
        if let Some(chosen) = picker.show(ui, |it| word(tests[it])).committed() {
            panel.change("Set Condition", |it| at(it, address).test = tests[chosen]);
        }
    }
    if kind == Some(ParameterKind::Number) {
        let cell = ScalarCell::new(condition.value).label("Condition Value");
        let cell = ui.add(cell.style(Style::new().width(56.0)));
        panel.scrub("Set Condition", &cell, |it, value| {
            at(it, address).value = value
        });
    }
    if ui
        .add(IconButton::new(
            icons::X,
            format_args!("Remove Condition on {name}"),
        ))
        .clicked()
    {
        panel.change("Remove Condition", |it| {
            drop(it.transitions[index].conditions.remove(place))
        });
    }
}

fn word(test: Test) -> &'static str {
    match test {
        Test::On => "On",
        Test::Off => "Off",
        Test::Greater => "Greater",
        Test::Less => "Less",
        Test::Equal => "Equal",
        Test::Unequal => "Unequal",
    }
}
