//! The Wiring card's list of an object's own outputs, and every edit of it.

use dh_content::wiring::{Action, Argument, Connection, Problem, Signals, Wiring, inputs, outputs};
use dh_world::{Handle, Scene};
use glam::Vec3;
use halcyon::{
    Button, Color, ColorRow, Dropdown, Edges, Icon, IconButton, Label, MenuItem, ScalarCell,
    Segmented, Style, Text, Ui, icons,
};

use super::card::{line, link};
use super::{actions_of, call};
use crate::inspector::rows::{GUTTER, Sheet, notes};
use crate::kinds::kind_of;

const BUTTON: f32 = 20.0;
/// From the card's edge to what stands under a call's arrow.
const INDENT: f32 = 28.0;
const FIRST_WAIT: f32 = 0.5;
const NOBODY_TO_CALL: &str = "Nothing in this map has an input to call";

/// One object's wiring, with what a build would say of it.
pub(super) struct Outbound {
    handle: Handle,
    wiring: Wiring,
    problems: Vec<Problem>,
}

/// An action's place: its connection, and its index there.
#[derive(Clone, Copy, Hash)]
struct At(usize, usize);

impl Outbound {
    pub(super) fn of(handle: Handle, scene: &Scene) -> Self {
        let wiring = scene.get(handle).and_then(|it| it.component());
        let wiring = wiring.unwrap_or_default();
        Self {
            handle,
            problems: scene.wiring_problems(handle, &wiring),
            wiring,
        }
    }

    pub(super) fn show(&self, ui: &mut Ui, sheet: &mut Sheet) {
        ui.keyed("outbound").container(line(), |ui| {
            ui.add(Label::new("Outbound").dim().bold());
            if self.wiring.connections.is_empty() {
                let faint = ui.theme().faint;
                ui.add(Label::new("not wired").color(faint));
            }
            ui.spacer();
            self.add_output(ui, sheet);
        });
        for (index, connection) in self.wiring.connections.iter().enumerate() {
            ui.scope(("connection", index), |ui| {
                self.connection(ui, sheet, index, connection);
            });
        }
    }

    /// Restates the whole list with one change, or says why a build would not take it.
    fn change(&self, sheet: &mut Sheet, change: impl FnOnce(&mut Wiring)) {
        let mut wiring = self.wiring.clone();
        change(&mut wiring);
        if wiring == self.wiring {
            return;
        }
        match sheet.scene.wire(self.handle, &wiring) {
            Ok(edit) => sheet.edit([edit]),
            Err(refusal) => sheet.warn(refusal.to_string()),
        }
    }

    fn restate(&self, sheet: &mut Sheet, At(connection, index): At, action: Action) {
        self.change(sheet, |it| {
            it.connections[connection].actions[index] = action
        });
    }

    fn add_output(&self, ui: &mut Ui, sheet: &mut Sheet) {
        let scene = sheet.scene;
        let components = scene.get(self.handle).map_or(&[][..], |it| it.components());
        let offered = outputs(components, scene.library().registry());
        let button = Button::new("Output").icon(icons::PLUS);
        let button = ui.add(button.enabled(!offered.is_empty()));
        button.menu(ui, |ui| {
            for (index, output) in offered.iter().enumerate() {
                let is_listed =
                    (self.wiring.connections.iter()).any(|it| output.is_spelled(&it.output));
                let dead = is_listed.then_some("It is in the list already");
                let name = sheet.word(output);
                if ui
                    .keyed(index)
                    .add(MenuItem::new(&*name).dead(dead))
                    .clicked()
                {
                    self.change(sheet, |wiring| {
                        actions_of(wiring, output);
                    });
                }
            }
        });
    }

    fn connection(&self, ui: &mut Ui, sheet: &mut Sheet, index: usize, connection: &Connection) {
        let output = &*connection.output;
        ui.separator();
        ui.container(line(), |ui| {
            mark(ui, icons::LIGHTNING);
            ui.add(Label::new(output).bold());
            ui.spacer();
            if small_button(ui, icons::X, format_args!("Cut {output}"), true) {
                self.change(sheet, |it| drop(it.connections.remove(index)));
            }
        });
        self.problem(ui, index, None);
        for (place, action) in connection.actions.iter().enumerate() {
            ui.scope(place, |ui| {
                self.action(ui, sheet, At(index, place), action);
                self.problem(ui, index, Some(place));
            });
        }
        ui.container(indented(), |ui| {
            let label = sheet.word(format_args!("Add Call to {output}"));
            let face = Style::row().grow(1.0).height(BUTTON).gap(4.0);
            let first = pick_target(ui, sheet, &label, face, |ui| {
                mark(ui, icons::PLUS);
                ui.label("Call");
            });
            let first = first.and_then(|target| repointed(&Action::default(), target, sheet.scene));
            let wait = ui.add(Button::new("Wait").icon(icons::PLUS)).clicked();
            if let Some(action) = first.or(wait.then(|| Action::wait(FIRST_WAIT))) {
                self.change(sheet, |it| it.connections[index].actions.push(action));
            }
        });
    }

    fn problem(&self, ui: &mut Ui, connection: usize, action: Option<usize>) {
        let is_here = |it: &&Problem| (it.connection, it.action) == (connection, action);
        if let Some(problem) = self.problems.iter().find(is_here) {
            let around = Style::column().padding(Edges::new(INDENT - GUTTER, 0.0, 0.0, 0.0));
            ui.container(around, |ui| notes::warning(ui, &*problem.message));
        }
    }

    fn action(&self, ui: &mut Ui, sheet: &mut Sheet, at: At, action: &Action) {
        let (scene, At(connection, index)) = (sheet.scene, at);
        let Connection { output, actions } = &self.wiring.connections[connection];
        let name = sheet.word(format_args!("{output} {}", index + 1));
        let id = action.target.as_ref();
        let target = (id.and_then(|id| scene.handle(id))).filter(|&it| scene.get(it).is_some());
        ui.container(line(), |ui| {
            match id {
                Some(id) => {
                    mark(ui, icons::ARROW_RIGHT);
                    match target {
                        Some(target) => link(ui, sheet, target),
                        None => {
                            // A deleted object is still known by its name.
                            let lost = scene.handle(id).map_or(id.as_str(), |it| scene.name(it));
                            let faint = ui.theme().faint;
                            ui.add(Label::new(lost).color(faint));
                        }
                    }
                    ui.spacer();
                    let label = sheet.word(format_args!("{name} Target"));
                    let face = Style::row().width(BUTTON).height(BUTTON);
                    let picked = pick_target(ui, sheet, &label, face, |_| {});
                    if let Some(action) = picked.and_then(|it| repointed(action, it, scene)) {
                        self.restate(sheet, at, action);
                    }
                }
                None => self.wait(ui, sheet, at, action, &name),
            }
            let moves = [
                (icons::ARROW_UP, "Up", index.checked_sub(1)),
                (
                    icons::ARROW_DOWN,
                    "Down",
                    Some(index + 1).filter(|&it| it < actions.len()),
                ),
            ];
            for (icon, way, to) in moves {
                let label = format_args!("Move {name} {way}");
                if ui.scope(way, |ui| small_button(ui, icon, label, to.is_some()))
                    && let Some(to) = to
                {
                    self.change(sheet, |it| {
                        it.connections[connection].actions.swap(index, to)
                    });
                }
            }
            if small_button(ui, icons::X, format_args!("Remove {name}"), true) {
                self.change(sheet, |it| {
                    drop(it.connections[connection].actions.remove(index))
                });
            }
        });
        if let Some(id) = id {
            ui.container(indented(), |ui| {
                let offered = inputs_of(target, scene);
                let stated = action.input.as_deref().unwrap_or_default();
                let current = offered.iter().position(|it| it.is_spelled(stated));
                let label = sheet.word(format_args!("{name} Input"));
                let picker = Dropdown::new(&label, offered.iter().count(), current);
                let picker = picker.placeholder(stated).style(Style::new().grow(1.0));
                let spell = |index| Spelled(offered, index);
                let picked = ui.enabled(!offered.is_empty(), |ui| picker.show(ui, spell));
                if let Some(input) = picked.changed().and_then(|it| offered.iter().nth(it)) {
                    self.restate(sheet, at, call(id, input, action.value));
                }
                let label = sheet.word(format_args!("{name} Value"));
                if let Some(value) = action.value.and_then(|it| argument(ui, sheet, &label, it)) {
                    let value = Some(value);
                    self.restate(
                        sheet,
                        at,
                        Action {
                            value,
                            ..action.clone()
                        },
                    );
                }
            });
        }
    }

    fn wait(&self, ui: &mut Ui, sheet: &mut Sheet, at: At, action: &Action, name: &str) {
        mark(ui, icons::HOURGLASS);
        let word = ui.label("Wait (s)");
        let cell = number(action.wait.unwrap_or_default()).range(0.0..=f32::MAX.into());
        let cell = ui.add(cell.label(format_args!("{name} Seconds")).handle(&word));
        if let Some(seconds) = sheet.follow(&cell) {
            self.restate(sheet, at, Action::wait(seconds as f32));
        }
    }
}

/// One of an object's signals, by its place.
struct Spelled<'a>(Signals<'a>, usize);

impl Text for Spelled<'_> {
    fn write(&self, out: &mut String) {
        if let Some(signal) = self.0.iter().nth(self.1) {
            format_args!("{signal}").write(out);
        }
    }
}

fn inputs_of(target: Option<Handle>, scene: &Scene) -> Signals<'_> {
    let object = target.and_then(|it| scene.get(it));
    inputs(
        object.map_or(&[], |it| it.components()),
        scene.library().registry(),
    )
}

/// The call on another target: of the same input if that has it, and otherwise of its first.
fn repointed(action: &Action, target: Handle, scene: &Scene) -> Option<Action> {
    let offered = inputs_of(Some(target), scene);
    let same = action.input.as_deref().and_then(|it| offered.find(it));
    let input = same.or_else(|| offered.iter().next())?;
    Some(call(scene.id(target), input, action.value))
}

/// A picker over the objects that have inputs.
fn pick_target(
    ui: &mut Ui,
    sheet: &Sheet,
    label: &str,
    style: Style,
    face: impl FnOnce(&mut Ui),
) -> Option<Handle> {
    let (scene, graph) = (sheet.scene, &sheet.editor.viewport.wires.graph);
    let count = graph.callable_count();
    let name = |index: usize| scene.name(graph.callable()[index]);
    let row = |ui: &mut Ui, index: usize| {
        if let Some(object) = scene.get(graph.callable()[index]) {
            mark(ui, kind_of(object, scene).icon);
            ui.label(object.name());
        }
    };
    let picker = Dropdown::new(label, count, None).filter(true).style(style);
    let picked = ui.enabled(count > 0, |ui| {
        picker.show_described(ui, name, row, |ui, _| face(ui))
    });
    picked.tooltip(
        ui,
        if count > 0 {
            "Choose the object to call"
        } else {
            NOBODY_TO_CALL
        },
    );
    picked.changed().map(|index| graph.callable()[index])
}

/// The control for what a call passes, and what it was changed to.
fn argument(ui: &mut Ui, sheet: &mut Sheet, label: &str, value: Argument) -> Option<Argument> {
    match value {
        Argument::Boolean(was) => {
            let mut on = was;
            ui.add(Segmented::new(&mut on, &[(true, "true"), (false, "false")]));
            (on != was).then_some(Argument::Boolean(on))
        }
        Argument::Number(now) => {
            let cell = number(now).range(f32::MIN.into()..=f32::MAX.into());
            let cell = ui.add(cell.label(label));
            sheet.follow(&cell).map(|it| Argument::Number(it as f32))
        }
        Argument::Color(color) => {
            let Vec3 { x, y, z } = color.linear();
            let swatch = ui.add(ColorRow::new(label, Color::linear(x, y, z, 1.0)).bare());
            let picked = sheet.follow(&swatch)?;
            let linear = Vec3::new(picked.red, picked.green, picked.blue);
            let channels = dh_content::Color::from_linear(linear).0;
            // Three decimals tell all 256 levels of a channel apart.
            let channels = (channels * 1000.0).round() / 1000.0;
            Some(Argument::Color(dh_content::Color(channels)))
        }
    }
}

fn number<'a>(value: f32) -> ScalarCell<'a> {
    ScalarCell::new(value)
        .decimals(3)
        .style(Style::new().grow(1.0))
}

fn indented() -> Style {
    line().padding(Edges::new(INDENT, 0.0, 0.0, 0.0))
}

fn mark(ui: &mut Ui, icon: Icon) {
    let (size, color) = (ui.theme().icon_size, ui.theme().dim);
    ui.icon_with(icon, size, color);
}

fn small_button(ui: &mut Ui, icon: Icon, label: impl Text, enabled: bool) -> bool {
    let button = IconButton::new(icon, label).size(BUTTON);
    ui.add(button.enabled(enabled)).clicked()
}
