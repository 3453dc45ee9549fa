//! The plate beside the pointer that says how far a drag has come.

use std::fmt;

use glam::Vec2;
use halcyon::{Label, Ui};

use super::chassis::Grip;
use super::drag::{Drag, Landing};
use crate::carry::Motion;
use crate::viewport::tools::readout::{SIZE, plate, rounded};

/// How far the plate stands from the middle of the handles, in arrow lengths.
const CLEAR: f32 = 1.25;

/// Shows it under the handles, or over them at the foot of the view.
pub(super) fn show(ui: &mut Ui, drag: &Drag) {
    let chassis = &drag.chassis;
    let view = chassis.view;
    let centre = (chassis.project(chassis.pivot + drag.offset())).unwrap_or(view.center());
    let under = centre.y + chassis.size * CLEAR;
    let top = if under + SIZE.y > view.max.y {
        centre.y - chassis.size * CLEAR - SIZE.y
    } else {
        under
    };
    let corner = Vec2::new(centre.x - 30.0, top);
    plate(ui, view, corner, |ui| match drag.motion {
        Motion::Move(offset) => {
            let free =
                |index: &usize| drag.grip.frees(*index) || drag.landed == Some(Landing::Surface);
            for index in (0..3).filter(free) {
                letter(ui, index);
                let metres = rounded(offset.dot(chassis.axis(index)));
                number(ui, index, format_args!("{metres} m"));
            }
            if let Some(landing) = drag.landed {
                let on = match landing {
                    Landing::Vertex => "on a vertex",
                    Landing::Surface => "on a surface",
                };
                ui.add(Label::new(on).dim());
            }
        }
        Motion::Turn { degrees, .. } => {
            if let Grip::Axis(index) = drag.grip {
                letter(ui, index);
            }
            number(ui, 0, format_args!("{}°", rounded(degrees)));
        }
        Motion::Size { factors, .. } => {
            let mut factor = 1.0;
            for index in (0..3).filter(|index| drag.grip.frees(*index)) {
                letter(ui, index);
                factor = factors[index];
            }
            number(ui, 0, format_args!("{}×", rounded(factor)));
        }
    });
}

fn letter(ui: &mut Ui, index: usize) {
    let color = ui.theme().axes[index];
    ui.keyed(index)
        .add(Label::new(["X", "Y", "Z"][index]).bold().color(color));
}

fn number(ui: &mut Ui, index: usize, text: fmt::Arguments) {
    let color = ui.theme().bright;
    ui.keyed(index + 3).add(Label::new(text).color(color));
}
