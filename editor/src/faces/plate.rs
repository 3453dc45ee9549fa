//! The Faces tool's rows: the material, the numbers of the alignment, and its buttons.

use dh_engine::Preference;
use dh_world::Adjustment;
use halcyon::{Button, Icon, IconButton, Label, Property, ScalarCell, Style, Ui, icons};

use super::chooser::{self, Worn};
use super::drag::Motion;
use super::tool::{PAINT, SCALE, Texturing};
use super::{REPEATS_U, REPEATS_V, UNIFORM, Wear, actions, dressing, lock, wear};
use crate::actions::{Action, view::flip};
use crate::dialog::counting;
use crate::viewport::tools::Context;

const NAME_WIDTH: f32 = 66.0;
const CURRENT: &str = "What Paint lays down, and what new brushes wear.";

/// Each row's name and meaning, what a scrub of it is called, and its places among the numbers.
const NUMBERS: [(&str, &str, Motion, &[usize]); 3] = [
    (
        "Shift",
        "Added to the texture's coordinates, which are metres.",
        Motion::Shift,
        &[0, 1],
    ),
    (
        "Scale",
        "How much larger the texture is drawn. A negative number mirrors it.",
        Motion::Stretch,
        &[2, 3],
    ),
    ("Rotation", "Degrees anticlockwise.", Motion::Turn, &[4]),
];
const CELLS: [&str; 5] = [
    "Shift U",
    "Shift V",
    "Texture Scale U",
    "Texture Scale V",
    "Texture Rotation",
];

pub(super) fn show(tool: &mut Texturing, ui: &mut Ui, cx: &mut Context) {
    let count = tool.picked.members().len();
    if count == 0 || cx.subtool() == PAINT {
        let current = wear::chosen(cx.editor, cx.scene());
        row(ui, "Material", CURRENT, |ui, _| {
            choose_current(ui, cx, current)
        });
    } else {
        let help = "What the selected faces wear. A material can be dropped here.";
        row(ui, "Material", help, |ui, _| material(tool, ui, cx));
    }
    ui.enabled(count > 0, |ui| {
        for (name, help, motion, places) in NUMBERS {
            row(ui, name, help, |ui, handle| {
                for &place in places {
                    number(tool, ui.keyed(place), cx, (motion, place), handle);
                }
                if motion == Motion::Turn {
                    icon_buttons(ui, cx, &TURNS);
                }
            });
        }
        let help = "How many times Fit repeats the material over each face.";
        row(ui, "Repeats", help, |ui, _| {
            repeats(ui.keyed(0), cx, 0, &REPEATS_U);
            repeats(ui.keyed(1), cx, 1, &REPEATS_V);
        });
        let help = "Fits, flips or resets the texture of each selected face.";
        row(ui, "Layout", help, |ui, _| icon_buttons(ui, cx, &LAYOUTS));
        row(ui, "Select", "Adds to the selected faces.", |ui, _| {
            for (label, action) in SELECTIONS {
                let button = ui.keyed(label).add(Button::new(label).wide());
                if button.tooltip(ui, action.help).clicked() {
                    cx.invoke(action);
                }
            }
        });
    });
    ui.container(
        Style::row()
            .gap(4.0)
            .padding(halcyon::Edges::new(10.0, 4.0, 0.0, 0.0)),
        |ui| {
            let words = format_args!("{}", counting(count, "face"));
            ui.add(Label::new(words).dim().style(Style::new().grow(1.0)));
            if cx.subtool() == SCALE {
                switch(ui, cx, "Uniform", &UNIFORM);
            }
            switch(ui, cx, "Texture lock", &lock::LOCK);
        },
    );
}

/// A row for another tool's plate, which chooses what new brushes wear.
pub(crate) fn current_row(ui: &mut Ui, cx: &mut Context) {
    let current = wear::chosen(cx.editor, cx.scene());
    let line = Property::new("Material").tooltip(CURRENT);
    let line = line.name_width(crate::viewport::tools::NAME_WIDTH);
    line.show(ui, |ui, _| choose_current(ui, cx, current));
}

const TURNS: [(Icon, &Action); 2] = [
    (icons::ARROW_COUNTER_CLOCKWISE, &actions::TURN_LEFT),
    (icons::ARROW_CLOCKWISE, &actions::TURN_RIGHT),
];
const LAYOUTS: [(Icon, &Action); 6] = [
    (icons::CORNERS_OUT, &actions::FIT),
    (icons::ARROWS_OUT_LINE_HORIZONTAL, &actions::FIT_U),
    (icons::ARROWS_OUT_LINE_VERTICAL, &actions::FIT_V),
    (icons::FLIP_HORIZONTAL, &actions::FLIP_U),
    (icons::FLIP_VERTICAL, &actions::FLIP_V),
    (icons::ERASER, &actions::RESET),
];
const SELECTIONS: [(&str, &Action); 3] = [
    ("Brush", &actions::SELECT_BRUSH),
    ("Plane", &actions::SELECT_COPLANAR),
    ("Same", &actions::SELECT_SAME),
];

fn row(ui: &mut Ui, name: &str, help: &str, controls: impl FnOnce(&mut Ui, &halcyon::Response)) {
    let line = Property::new(name).tooltip(help).name_width(NAME_WIDTH);
    line.show(ui.keyed(name), controls);
}

fn choose_current(ui: &mut Ui, cx: &mut Context, current: Option<Wear>) {
    let worn = current.as_ref().map_or(Worn::Nothing, Worn::All);
    if let Some(wear) = chooser::show(ui, (cx.editor, cx.game), "Current Material", worn) {
        cx.editor.faces.chosen = Some(wear);
    }
}

fn material(tool: &mut Texturing, ui: &mut Ui, cx: &mut Context) {
    let summary = &tool.picked.summary;
    let slot = summary.slot.clone().map(Wear::Slot);
    let worn = match summary.is_slot_mixed {
        true => Worn::Mixed,
        false => slot.as_ref().map_or(Worn::Nothing, Worn::All),
    };
    if let Some(wear) = chooser::show(ui, (cx.editor, cx.game), "Face Material", worn) {
        tool.commit(cx);
        cx.begin("Dress Faces");
        let edits = dressing(cx.scene(), tool.picked.members(), &wear);
        cx.commit(edits, Vec::new());
        cx.editor.faces.chosen = Some(wear);
    }
}

fn number(
    tool: &mut Texturing,
    ui: &mut Ui,
    cx: &mut Context,
    (motion, place): (Motion, usize),
    name: &halcyon::Response,
) {
    let summary = &tool.picked.summary;
    let cell = ScalarCell::new(summary.numbers[place]).mixed(summary.is_mixed[place]);
    let cell = match motion {
        Motion::Turn => cell.handle(name).decimals(1).step(1.0),
        _ => lettered(ui, cell, place % 2).decimals(3),
    };
    let cell = ui.add(cell.label(CELLS[place]));
    if cell.cancelled() {
        return cx.cancel();
    }
    if let Some(number) = cell.changed().filter(|it| (*it as f32).is_finite()) {
        let mut numbers = [None; 5];
        numbers[place] = Some(number);
        cx.begin(motion.label());
        tool.preview(cx, &Adjustment::State(numbers));
    }
    if cell.committed().is_some() {
        tool.commit(cx);
    }
}

fn repeats(ui: &mut Ui, cx: &mut Context, axis: usize, of: &Preference<f32>) {
    let cell = ScalarCell::new(cx.game.preferences.number(of));
    let cell = lettered(ui, cell, axis).range(0.01..=1000.0).step(1.0);
    if let Some(count) = (ui.add(cell.label(["Repeats U", "Repeats V"][axis]))).changed() {
        cx.game.preferences.set(of, count);
    }
}

fn lettered<'a>(ui: &Ui, cell: ScalarCell<'a>, axis: usize) -> ScalarCell<'a> {
    cell.letter(["U", "V"][axis], ui.theme().axes[axis])
}

fn icon_buttons(ui: &mut Ui, cx: &mut Context, buttons: &[(Icon, &'static Action)]) {
    for &(icon, action) in buttons {
        let button = IconButton::new(icon, action.label).raised();
        if ui.keyed(action.verb).add(button).clicked() {
            cx.invoke(action);
        }
    }
}

fn switch(ui: &mut Ui, cx: &mut Context, label: &str, of: &Preference<bool>) {
    let button = Button::new(label).selected(cx.game.preferences.on(of));
    let button = ui.keyed(label).add(button);
    if button.tooltip(ui, of.declaration().doc()).clicked() {
        flip(cx.game, of);
    }
}
